/* When a perturbation happens: from the durations of a request to ticks, and back. */
#pragma once

#include "core/life/perturbation.h"

typedef struct {
    pn_duration at, after, length, every;
    int64_t times;
} pn_when;

extern const pn_param pn_when_params[];

/* Fills in the timing of a request made now. */
bool pn_timing_resolve(const pn_life *life, pn_perturbation *self, const pn_when *when,
                       pn_error *error);

/* Refuses one that would begin again before it is over. */
bool pn_timing_check_span(const pn_perturbation *self, pn_error *error);

/* Whether a saved timing is one that the life could have come to. */
bool pn_timing_is_valid(const pn_life *life, const pn_perturbation *self);

/* Moves `next` on past the beginning that is due. */
void pn_timing_repeat(const pn_life *life, pn_timing *timing);

/* Drops every beginning that is still to come. */
void pn_timing_stop(pn_timing *timing);

void pn_timing_show(const pn_life *life, const pn_perturbation *self, cJSON *view);
