/* An instance as one file: the line "perennial instance 1\n", then a zstd frame of an archive
 * (core/base/archive.h) with "manifest" (JSON) and "state/0", "state/1" and so on.
 *
 * The manifest is {"name", "description", "record", "events", "checkpoints"}, with a checkpoint for
 * each state. The last is the life as it was when it was exported. */
#pragma once

#include "core/store/checkpoints.h"

typedef struct {
    cJSON *manifest;
    pn_life *life;       /* loaded from the last state */
    GArray *events;      /* pn_event */
    GArray *checkpoints; /* pn_checkpoint, whose texts belong to the manifest; branch 1 or 2 */
    GPtrArray *states;   /* GBytes, which point into `archive` */
    GBytes *archive;
} pn_export;

/* An imported instance lives in this branch; named checkpoints of other branches, in the first. */
enum { PN_IMPORTED_BRANCH = 2 };

/* `manifest` has the first three members. Of the automatic checkpoints only the first goes along,
 * unless `all`. `present` is at the end of the journal, and holds the state `saved`. */
GBytes *pn_export_write(pn_store *store, cJSON *manifest, const pn_checkpoint *present,
                        GBytes *saved, bool all, pn_error *error);

/* Safe on any bytes: loads every state, and refuses what does not pass as PN_DAMAGED. */
pn_export *pn_export_read(GBytes *file, size_t byte_limit, pn_error *error);
void pn_export_free(pn_export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_export, pn_export_free)
