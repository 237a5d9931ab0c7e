/* Retracing a life: a checkpoint, then the journal's changes and a robot's inputs after it. Crash
 * recovery, forks of the past and replays are all this. */
#pragma once

#include "core/store/checkpoints.h"

typedef struct pn_retrace pn_retrace;

/* Loads `life`, which stays the caller's, from the latest checkpoint of the branch that is sound
 * and not after the tick `from`, to be run as far as `goal`. */
pn_retrace *pn_retrace_new(pn_store *store, pn_life *life, pn_position goal, int64_t from,
                           pn_error *error);
void pn_retrace_free(pn_retrace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_retrace, pn_retrace_free)

/* The checkpoint that was loaded, and the ids (int64_t) of later ones that are damaged. */
const pn_checkpoint *pn_retrace_start(const pn_retrace *self);
const GArray *pn_retrace_damaged(const pn_retrace *self);

bool pn_retrace_has_changes(const pn_retrace *self);

/* PN_CONFLICT if the way from that checkpoint was lived on another platform, with other bits. */
bool pn_retrace_check_exact(const pn_retrace *self, pn_error *error);

/* Runs to `tick`, or to a fault, and makes the changes of that tick too. */
bool pn_retrace_run(pn_retrace *self, int64_t tick, pn_error *error);

/* Makes a change, whose kind is "perturbation" {"request"}, "cancel" {"id"} or "reseed" {"seed"}.
 */
bool pn_change_apply(pn_life *life, const char *kind, const cJSON *detail, pn_error *error);
