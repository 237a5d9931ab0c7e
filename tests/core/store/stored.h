/* A store with one instance, whose life a test runs and keeps as the lab would. */
#pragma once

#include "core/store/retrace.h"
#include "core/store/sql.h"
#include "tests/support/check.h"
#include "tests/support/folder.h"

enum { STORED_BYTES = 64 << 20 };

typedef struct {
    folder *folder;
    pn_store *store;
    pn_life *life;
    pn_position at;
} stored;

/* With the checkpoint of its birth. */
stored *stored_new(void);
void stored_free(stored *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored, stored_free)

void stored_run(stored *self, int64_t tick);

/* Makes the change and journals it. */
void stored_perturb(stored *self, const char *request);

/* `name` may be NULL. */
pn_checkpoint stored_checkpoint(stored *self, const char *name);

/* Three checkpoints, at ticks 0, 700 ("middle") and 1500, with changes before, at and after the
 * second, and then some more of life. Returns the last checkpoint. */
pn_checkpoint stored_live(stored *self);

int64_t stored_number(const stored *self, const char *sql);
