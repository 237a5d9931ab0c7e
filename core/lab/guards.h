/* Guards. Each is judged from the life's history at the end of each of its windows of age, so it
 * has no state, and fires at the same tick at any pace. It fires when a trouble begins, and not
 * again while that lasts. */
#pragma once

#include "core/life/life.h"

enum { PN_SILENCE, PN_RUNAWAY, PN_COLLAPSE, PN_GUARD_COUNT };

typedef struct {
    bool enabled, pause;
    int64_t window; /* microseconds */
    double threshold;
    const char *metric;
} pn_guard;

/* Writes the defaults into `guards`. `life` may be NULL, and then no metric is checked. */
bool pn_guards_read(cJSON *guards, const pn_life *life, pn_guard read[PN_GUARD_COUNT],
                    pn_error *error);

/* The next tick at which the guard is judged. */
int64_t pn_guard_due(const pn_guard *guard, const pn_life *life);

/* Call at that tick. NULL, or {"guard", "metric", "value", "threshold", "window_s"} if it fires. */
cJSON *pn_guard_judge(const pn_guard *guard, int which, const pn_life *life);
