/* What a life measures about itself: running totals, read into its history once a second. */
#pragma once

#include "core/life/history.h"
#include "core/life/life.h"

typedef struct {
    double reward;    /* state, unhashed: the sum since birth */
    int64_t due_tick; /* of the next reading */

    pn_metric *list; /* the life's own, one for each end of the body, then the body's */
    int count, first_of_body;
    bool has_bias;
    pn_history *history;
    pn_tally *rises; /* scratch */

    /* State, unhashed. */
    pn_tally *totals;  /* of the network's metrics and the ends */
    pn_tally *earlier; /* every total at the latest reading */
    int64_t earlier_step;
} pn_metrics;

bool pn_metrics_init(pn_life *life, pn_error *error);
void pn_metrics_clear(pn_life *life);

/* Takes over the history and the life's own totals from the same life in another body. */
void pn_metrics_inherit(pn_life *life, const pn_life *from);

/* Sets `due_tick` from the clock. */
void pn_metrics_plan(pn_life *life);

/* Takes the reading that is due, and faults a network that has diverged. */
void pn_metrics_read(pn_life *life);

void pn_metrics_count_end(pn_life *life, int end);
