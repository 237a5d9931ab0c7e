/* What robots sent, in runs of steps: with the journal, all that a remote life's replay needs. */
#pragma once

#include "core/store/journal.h"

/* The inputs of the steps from the tick of `at` up to `end`. */
bool pn_store_add_inputs(pn_store *store, pn_position at, int64_t end, GBytes *inputs,
                         pn_error *error);

/* The run that holds the step at the tick of `at`, with its ticks. PN_NOT_FOUND if none is kept. */
GBytes *pn_store_inputs(pn_store *store, pn_position at, int64_t *first, int64_t *end,
                        pn_error *error);

/* Gives a branch the inputs that lead to `at`. */
bool pn_store_copy_inputs(pn_store *store, pn_position at, int64_t instance, int64_t branch,
                          pn_error *error);

/* Drops the runs that end before the tick of `at`, but none that the last two automatic checkpoints
 * before that tick need. */
bool pn_store_trim_inputs(pn_store *store, pn_position at, pn_error *error);
