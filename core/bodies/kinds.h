/* The kinds of body, and what their files share. Nothing outside this folder includes it. */
#pragma once

#include "core/base/noise.h"
#include "core/bodies/remote.h"

extern const pn_body_kind pn_lever_kind, pn_routing_kind, pn_cartpole_kind, pn_remote_kind;
extern const pn_body_kind pn_mujoco_kind, pn_rover_kind, pn_arm_kind, pn_ant_kind;

/* The choices of `starts`. */
enum { PN_STARTS_NARROW, PN_STARTS_WIDE, PN_STARTS_COUNT };
extern const char *const pn_starts_names[];

/* pn_params_read for a description, which has its `kind` beside the fields of `table`. */
bool pn_body_read(cJSON *description, const pn_param *table, void *target, pn_error *error);

/* Two texts as one, which is freed with the state. */
const char *pn_join_text(pn_state *state, const char *first, const char *second);

/* The streams of a body's noise. The numbers are part of every life's future: add at the end. */
typedef enum {
    PN_DRAW_START,
    PN_DRAW_CUE,
    PN_DRAW_JITTER,
    PN_DRAW_PHASE,
    PN_DRAW_PATTERN,
    PN_DRAW_FIRST_TARGET,
    PN_DRAW_TARGET,
} pn_draw;

static inline pn_key pn_body_key(const pn_body *body, pn_draw draw) {
    return (pn_key){body->clock->seed, PN_NOISE_BODY, draw};
}

static inline double pn_draw_between(pn_key key, uint32_t element, int64_t counter, double low,
                                     double high) {
    return low + (high - low) * pn_noise_uniform(key, element, (uint64_t)counter);
}

static inline void pn_tally_event(pn_tally *tally, double value) {
    tally->sum += value;
    tally->count++;
}
