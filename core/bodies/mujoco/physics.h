/* One simulation of a MuJoCo model: its state, its steps and its knobs. It knows no task. */
#pragma once

#include "core/base/state.h"
#include "core/bodies/mujoco/library.h"

enum { PN_PHYSICS_PROPERTIES = 4 };

/* What a task reads beyond positions, and so what is computed after each step. */
typedef enum {
    PN_NEEDS_VELOCITIES = 1,
    PN_NEEDS_CONTACT_LOAD = 2,
    PN_NEEDS_SENSORS = 4,
} pn_needs;

typedef struct {
    /* Set by the task, before pn_physics_start. */
    mjModel *model;
    int substeps;
    unsigned needs;
    int root;     /* the body that is pushed */
    bool *driven; /* for each actuator, whether an action drives it */

    mjData *data;
    mjModel *built; /* `model` before any scaling */
    mjtNum *kept_qpos;
    double contact_load; /* of the latest step, if needed */

    /* Whether a step ends with the first half of the next, and whether that half is done. */
    bool looks_ahead, is_ahead;

    const char *properties[PN_PHYSICS_PROPERTIES + 1];
    double factors[PN_PHYSICS_PROPERTIES]; /* in the order of `properties` */
    double push_n[3];
} pn_physics;

/* Makes the data and declares the state. */
bool pn_physics_start(pn_physics *physics, pn_state *state, pn_error *error);
void pn_physics_free(pn_physics *physics);

/* Back to the model's own pose, at rest. */
void pn_physics_reset(pn_physics *physics);

/* Computes what the task reads, after a change to the positions or velocities. */
void pn_physics_settle(pn_physics *physics);

/* Runs the substeps with the controls in the data, and settles. Returns NULL or what went wrong. */
const char *pn_physics_advance(pn_physics *physics);

/* Between these two, `qpos` may be changed and mj_kinematics called with no effect on the life.
 * Positions then stay as last computed until the next settling or step. */
void pn_physics_keep_positions(const pn_physics *physics);
void pn_physics_restore_positions(const pn_physics *physics);

void pn_physics_scale(pn_physics *physics, int property, double factor);
void pn_physics_push(pn_physics *physics, const double force_n[3]);
