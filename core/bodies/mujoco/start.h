/* How an episode starts: a pose, noise about it, and for wide starts a random heading. */
#pragma once

#include "core/bodies/kinds.h"
#include "core/bodies/mujoco/physics.h"

typedef struct {
    cJSON *joints;
    double position_half_width, velocity_half_width, velocity_sd, wide_heading_rad;
    mjtNum *qpos;
    int turned_index; /* in qpos, of the quaternion that a wide start turns; -1 for none */
} pn_start;

bool pn_start_read(pn_start *start, cJSON *description, bool wide, const pn_physics *physics,
                   pn_state *state, pn_error *error);

/* Resets the physics to the start of that episode, and settles it. */
void pn_start_apply(const pn_start *start, pn_physics *physics, pn_key key, int64_t episode);
