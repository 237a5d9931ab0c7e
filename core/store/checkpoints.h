/* Checkpoints: saved lives at positions of the journal, and the branches that they start.
 *
 * Every branch has an automatic checkpoint from which its journal is whole, so a named one can
 * always be deleted. Call the functions that write within a transaction. */
#pragma once

#include "core/life/life.h"
#include "core/store/blobs.h"
#include "core/store/journal.h"

/* How many automatic checkpoints thinning leaves: as a rule, and when space is short. */
enum { PN_MOST_KEPT = 32, PN_FEWEST_KEPT = 3 };

typedef struct {
    int64_t id;
    pn_position at;
    int64_t created;
    bool sealed; /* changes after it were dropped: it can be restored, but not replayed from */
    pn_blob blob;
    char *cause;    /* such as "birth", "periodic" or "guard" */
    char *platform; /* pn_life_platform */
    char *name;     /* NULL for an automatic one */
} pn_checkpoint;

/* Sets the id. PN_CONFLICT if the instance has one of that name. */
bool pn_store_add_checkpoint(pn_store *store, pn_checkpoint *checkpoint, pn_error *error);
bool pn_store_delete_checkpoint(pn_store *store, int64_t id, pn_error *error);

/* The same, unless it has a name. */
bool pn_store_drop_automatic(pn_store *store, int64_t id, pn_error *error);

/* An array of all of an instance's, by branch and then position. */
GArray *pn_store_checkpoints(pn_store *store, int64_t instance, pn_error *error);

/* Loads `saved`, which must be at the checkpoint's tick. Any failure is PN_DAMAGED. */
bool pn_checkpoint_load(const pn_checkpoint *checkpoint, GBytes *saved, pn_life *life,
                        pn_error *error);

/* The same from the store. */
bool pn_store_load_checkpoint(pn_store *store, const pn_checkpoint *checkpoint, pn_life *life,
                              pn_error *error);

/* Gives branch 1 of a new instance the events and checkpoints that lead to `at`. */
bool pn_store_fork(pn_store *store, pn_position at, int64_t instance, pn_error *error);

/* Starts `branch` of the same instance at a checkpoint. Those that lead to it move along. */
bool pn_store_branch(pn_store *store, const pn_checkpoint *from, int64_t branch, pn_error *error);

/* Leaves the instance's newest branch `kept` automatic checkpoints, the branch before it a few, and
 * older branches only what their named checkpoints need. */
bool pn_store_thin(pn_store *store, int64_t instance, int kept, pn_error *error);
