/* Timed phases and jittered patterns, for the lever and the routing task. */
#include "core/bodies/cue.h"

#include <string.h>

enum { AXES = 3 };

static const pn_channel observations[PN_CUE_OBSERVATIONS] = {
    {"cue", "", 0, 1},
    {"cue_x", "", 0, 1},
    {"cue_y", "", 0, 1},
    {"cue_z", "", 0, 1},
};

static bool check_whole_periods(const pn_cued_body *cued, const pn_param *params, int64_t period_us,
                                pn_error *error) {
    for (const pn_param *param = params; param->name; param++)
        if (param->type == PN_TIME &&
            *(const int64_t *)((const char *)cued + param->offset) % period_us != 0)
            return pn_fail_at(error, param->name, "\"%s\" must be a whole number of %g ms steps",
                              param->name, (double)period_us / 1e3);
    return true;
}

bool pn_cue_check_range(int64_t min_us, int64_t max_us, const char *max_key, pn_error *error) {
    return min_us <= max_us ||
           pn_fail_at(error, max_key, "\"%s\" is %g s, which is less than the minimum of %g s",
                      max_key, (double)max_us / 1e6, (double)min_us / 1e6);
}

static bool check_loaded(void *context, pn_error *error) {
    const pn_cued_body *cued = context;
    return (cued->phase < cued->phase_count && cued->steps_left >= 0 &&
            cued->steps_left <= G_MAXINT32) ||
           pn_fail(error, PN_DAMAGED, "the saved phase of the task is out of range");
}

bool pn_cue_create(pn_cued_body *cued, cJSON *description, const pn_param *params,
                   int64_t period_us, uint32_t phase_count, pn_state *state, pn_error *error) {
    if (!pn_body_read(description, params, cued, error) ||
        !check_whole_periods(cued, params, period_us, error) ||
        !pn_cue_check_range(cued->pause_min_us, cued->pause_max_us, "pause_max", error))
        return false;
    cued->phase_count = phase_count;
    cued->body.interface.period_us = period_us;
    cued->body.interface.observations = observations;
    cued->body.interface.observation_count = PN_CUE_OBSERVATIONS;
    pn_state_array(state, "body", "birth_seed", PN_I64, &cued->birth_seed, 1);
    pn_state_array(state, "body", "steps_left", PN_I64, &cued->steps_left, 1);
    pn_state_array(state, "body", "phase", PN_U32, &cued->phase, 1);
    pn_state_on_refresh(state, check_loaded, cued);
    return true;
}

void pn_cue_reset(pn_cued_body *cued) {
    cued->birth_seed = cued->body.clock->seed;
    pn_cue_hide(cued);
    pn_cue_enter(cued, 0, 0, cued->pause_min_us, cued->pause_min_us);
}

void pn_cue_enter(pn_cued_body *cued, int64_t step, uint32_t phase, int64_t min_us,
                  int64_t max_us) {
    int64_t period_us = cued->body.interface.period_us;
    int64_t lengths = (max_us - min_us) / period_us + 1;
    double draw = pn_noise_uniform(pn_body_key(&cued->body, PN_DRAW_PHASE), 0, (uint64_t)step);
    cued->phase = phase;
    cued->steps_left = min_us / period_us + (int64_t)(draw * (double)lengths);
}

void pn_cue_show(pn_cued_body *cued, int64_t step, uint32_t pattern) {
    pn_key points = {cued->birth_seed, PN_NOISE_BODY, PN_DRAW_CUE};
    pn_key jitter = pn_body_key(&cued->body, PN_DRAW_JITTER);
    double *observation = cued->body.observation;
    observation[0] = 1;
    for (uint32_t axis = 0; axis < AXES; axis++)
        observation[1 + axis] = pn_noise_uniform(points, pattern * AXES + axis, cued->cue) +
                                cued->jitter * pn_noise_normal(jitter, axis, (uint64_t)step);
}

void pn_cue_hide(pn_cued_body *cued) {
    memset(cued->body.observation, 0, PN_CUE_OBSERVATIONS * sizeof(double));
}

void pn_cue_pause(pn_cued_body *cued, int64_t step) {
    pn_cue_hide(cued);
    pn_cue_enter(cued, step, 0, cued->pause_min_us, cued->pause_max_us);
}

void pn_cue_set(pn_body *body, uint32_t cue) {
    ((pn_cued_body *)body)->cue = cue;
}
