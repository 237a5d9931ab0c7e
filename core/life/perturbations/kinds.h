/* The kinds of perturbation, and what they share for finding their targets. */
#pragma once

#include "core/base/noise.h"
#include "core/life/internal.h"

extern const pn_perturbation_kind pn_swap_actions, pn_invert_actions, pn_disable_actions;
extern const pn_perturbation_kind pn_sensor_noise, pn_sensor_dropout, pn_sensor_delay;
extern const pn_perturbation_kind pn_freeze, pn_freeze_wiring, pn_set_parameter;
extern const pn_perturbation_kind pn_silence, pn_stimulate, pn_cut, pn_jolt, pn_consolidate;
extern const pn_perturbation_kind pn_push, pn_scale, pn_new_cue, pn_reward_pulse, pn_lift;

enum { PN_MAX_LISTED = 1024 }; /* names or neurons in one request */

/* Things that a request can name. */
typedef struct {
    const char *key;        /* of the field that names them */
    const char *one, *many; /* what they are called */
    int (*count)(const pn_life *life);
    const char *(*name)(const pn_life *life, int index);
    bool (*by_default)(const pn_life *life, int index); /* NULL for all */
} pn_target_set;

/* Fills in the targets from the field that names them, or by default if it is left out. Refuses a
 * name that is unknown or given twice, and a default that is empty. */
bool pn_targets_find(const pn_life *life, pn_perturbation *self, const pn_target_set *set,
                     pn_error *error);

/* The same for projections, which are by default the plastic ones, or else all. */
bool pn_targets_find_projections(const pn_life *life, pn_perturbation *self, pn_error *error);

static inline int pn_target(const pn_perturbation *self, guint index) {
    return g_array_index(self->targets, int, index);
}

/* Sets one knob of each target. */
void pn_targets_set(const pn_perturbation *self, double *knob, double value);

/* Keys the draws for the elements of a named population or projection. */
static inline pn_key pn_target_key(const pn_perturbation *self, const char *name) {
    return (pn_key){(uint64_t)self->timing.draw, PN_NOISE_PERTURBATION, pn_noise_stream(name)};
}

/* A fraction of a count, to the nearest whole, and not none unless it is none. */
size_t pn_share(double fraction, size_t count);

/* Marks the `wanted` elements of lowest rank, the earlier of equals first. Free with g_free. */
bool *pn_choose_lowest(const uint32_t *ranks, size_t count, size_t wanted);

/* Marks a share at random. With the same key, a larger share includes a smaller. */
bool *pn_choose_at_random(pn_key key, size_t count, double fraction);
