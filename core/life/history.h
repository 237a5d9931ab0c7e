/* A life's history: rings of bins that are fine when recent and coarser with age. What is kept
 * depends on age alone, and is unhashed state, so it is the same after a load, fork or replay. */
#pragma once

#include "core/base/channel.h"
#include "core/base/state.h"

typedef struct pn_history pn_history;

/* `metrics` must outlive the history, whose memory belongs to the state. */
pn_history *pn_history_new(const pn_metric *metrics, int count, pn_state *state, pn_error *error);
void pn_history_clear(pn_history *history);

/* Takes over the age of `from`, and its record of the metrics that both have. */
void pn_history_inherit(pn_history *history, const pn_history *from);

/* The second that is open: all before it are closed. */
int64_t pn_history_second(const pn_history *history);

/* Adds to the open second a stretch of `steps` steps, in which each tally rose by `rises`. */
void pn_history_add(pn_history *history, double steps, const pn_tally *rises);

/* Closes every second before this one, which is not before the open one. */
void pn_history_advance(pn_history *history, int64_t second);

/* As pn_life_history and pn_life_history_grain. */
void pn_history_means(const pn_history *history, int metric, int64_t from_s, int64_t every_s,
                      size_t count, double *means);
int64_t pn_history_grain(const pn_history *history, int64_t age_s);
