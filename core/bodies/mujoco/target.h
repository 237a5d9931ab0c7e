/* A point for a site of the body to reach. It is replaced when reached or when its time is up. */
#pragma once

#include "core/bodies/kinds.h"
#include "core/bodies/mujoco/physics.h"

typedef struct {
    int qpos_index;
    double low, high;
} pn_joint_range;

typedef struct {
    int site;
    double radius_m, min_distance_m, max_distance_m;
    int64_t timeout_steps;
    int joint_count; /* 0 for a target placed around the site */
    pn_joint_range *joints;

    /* State. */
    double position[3];
    int64_t age_steps;
} pn_target;

pn_target *pn_target_new(cJSON *description, const mjModel *model, int64_t period_us,
                         pn_state *state, pn_error *error);

/* Draws a new target. The physics must be settled, and is left so. */
void pn_target_place(pn_target *target, pn_physics *physics, pn_key key, int64_t counter);

double pn_target_distance(const pn_target *target, const mjData *data);

static inline bool pn_target_reached(const pn_target *target, const mjData *data) {
    return pn_target_distance(target, data) < target->radius_m;
}
