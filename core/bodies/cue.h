/* What the lever and the routing task share: phases of timed length, in some of which a pattern is
 * shown. A pattern is a point in the unit cube, jittered afresh at each presentation. */
#pragma once

#include "core/bodies/kinds.h"

enum { PN_CUE_OBSERVATIONS = 4 };

/* The start of the struct of either body. */
typedef struct {
    pn_body body;
    double jitter;
    int64_t pause_min_us, pause_max_us;

    uint32_t cue; /* the knob */

    /* State. */
    uint64_t birth_seed; /* keys the patterns, so that a new noise seed leaves them */
    int64_t steps_left;  /* of the phase */
    uint32_t phase;      /* 0 is the pause */

    uint32_t phase_count;
} pn_cued_body;

/* Rows for the parameter table of a struct that starts with a pn_cued_body. */
// clang-format off
#define PN_CUE_PARAMS                                                                              \
    {PN_PARAM(pn_cued_body, jitter, PN_REAL), "0.05", 0, 1,                                        \
     "Standard deviation, on each axis, of the point shown about the pattern."},                   \
    {"pause_min", PN_TIME, offsetof(pn_cued_body, pause_min_us), "\"1s\"", 0.001, 3600,            \
     "The shortest pause between presentations."},                                                 \
    {"pause_max", PN_TIME, offsetof(pn_cued_body, pause_max_us), "\"2s\"", 0.001, 3600,            \
     "The longest pause between presentations."}
// clang-format on

/* Reads the description into `cued` and declares the shared part. Every time in `params` must be a
 * whole number of periods. */
bool pn_cue_create(pn_cued_body *cued, cJSON *description, const pn_param *params,
                   int64_t period_us, uint32_t phase_count, pn_state *state, pn_error *error);

/* Refuses, at `max_key`, a range of times that runs backwards. */
bool pn_cue_check_range(int64_t min_us, int64_t max_us, const char *max_key, pn_error *error);

/* Takes the seed of birth and starts with the shortest pause. */
void pn_cue_reset(pn_cued_body *cued);

/* Enters a phase whose length is uniform from `min_us` to `max_us`. */
void pn_cue_enter(pn_cued_body *cued, int64_t step, uint32_t phase, int64_t min_us, int64_t max_us);

void pn_cue_show(pn_cued_body *cued, int64_t step, uint32_t pattern);
void pn_cue_hide(pn_cued_body *cued);

/* Hides the pattern and enters the pause. */
void pn_cue_pause(pn_cued_body *cued, int64_t step);

/* The `cue` knob. It takes effect at the next presentation. */
void pn_cue_set(pn_body *body, uint32_t cue);
