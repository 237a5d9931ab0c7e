/* The state is time, qpos, qvel, act and the solver's warm start. All else in the data is derived
 * from those within a step, so a step after a load gives the same bits as it would have before.
 *
 * mj_step leaves positions as they were before it integrated, so a task needs them computed again.
 * Where it is exact, a step instead ends with mj_step1, which the next one then skips. */
#include "core/bodies/mujoco/physics.h"

#include <math.h>
#include <string.h>

/* ---- Properties ---- */

static void scale_mass(pn_physics *physics, double factor) {
    mjModel *model = physics->model;
    mju_scl(model->body_mass, model->body_mass, factor, (int)model->nbody);
    mju_scl(model->body_inertia, model->body_inertia, factor, 3 * (int)model->nbody);
    mj_setConst(model, physics->data);
}

static void scale_friction(pn_physics *physics, double factor) {
    mjModel *model = physics->model;
    mju_scl(model->geom_friction, model->geom_friction, factor, 3 * (int)model->ngeom);
    mju_scl(model->pair_friction, model->pair_friction, factor, 5 * (int)model->npair);
}

/* Gain and bias together, so that a servo grows weaker but keeps its aim. */
static void scale_motors(pn_physics *physics, double factor) {
    mjModel *model = physics->model;
    for (int i = 0; i < pn_mj_actuator_count(model); i++) {
        if (!physics->driven[i])
            continue;
        mjtNum *gain = &model->actuator_gainprm[mjNGAIN * i];
        mjtNum *bias = &model->actuator_biasprm[mjNBIAS * i];
        mju_scl3(gain, gain, factor);
        mju_scl3(bias, bias, factor);
    }
}

static void scale_gravity(pn_physics *physics, double factor) {
    mju_scl3(physics->model->opt.gravity, physics->model->opt.gravity, factor);
}

static const struct {
    const char *name;
    void (*scale)(pn_physics *physics, double factor);
    int void_if_disabled; /* the model's flags that leave it without effect */
} properties[PN_PHYSICS_PROPERTIES] = {
    {"mass", scale_mass},
    {"friction", scale_friction, mjDSBL_CONTACT | mjDSBL_CONSTRAINT},
    {"motor_strength", scale_motors},
    {"gravity", scale_gravity, mjDSBL_GRAVITY},
};

static void offer_properties(pn_physics *physics) {
    int offered = 0;
    for (int i = 0; i < PN_PHYSICS_PROPERTIES; i++) {
        physics->factors[i] = 1;
        if (!(physics->model->opt.disableflags & properties[i].void_if_disabled))
            physics->properties[offered++] = properties[i].name;
    }
}

static void apply_factors(void *context) {
    pn_physics *physics = context;
    for (int i = 0, offered = 0; i < PN_PHYSICS_PROPERTIES; i++) {
        if (physics->properties[offered] != properties[i].name)
            continue;
        double factor = physics->factors[offered++];
        if (factor != 1)
            properties[i].scale(physics, factor);
    }
}

/* Starting again from the model as built makes the result depend on the factors alone. Whatever
 * MuJoCo objects to here, it objects to again in the next step. */
void pn_physics_scale(pn_physics *physics, int property, double factor) {
    if (physics->factors[property] == factor)
        return;
    physics->factors[property] = factor;
    mj_copyModel(physics->model, physics->built);
    pn_physics_keep_positions(physics);
    pn_mj_attempt(physics->data, apply_factors, physics);
    pn_physics_restore_positions(physics);
    physics->is_ahead = false;
}

void pn_physics_push(pn_physics *physics, const double force_n[3]) {
    mju_copy3(physics->push_n, force_n);
}

/* ---- State ---- */

static bool forget_derived(void *context, G_GNUC_UNUSED pn_error *error) {
    ((pn_physics *)context)->is_ahead = false;
    return true;
}

static void declare_state(pn_physics *physics, pn_state *state) {
    const mjModel *model = physics->model;
    mjData *data = physics->data;
    pn_state_array(state, "body", "time", PN_F64, &data->time, 1);
    pn_state_array(state, "body", "qpos", PN_F64, data->qpos, (size_t)model->nq);
    pn_state_array(state, "body", "qvel", PN_F64, data->qvel, (size_t)model->nv);
    pn_state_array(state, "body", "act", PN_F64, data->act, (size_t)model->na);
    pn_state_array(state, "body", "warmstart", PN_F64, data->qacc_warmstart, (size_t)model->nv);
    pn_state_on_refresh(state, forget_derived, physics);
}

bool pn_physics_start(pn_physics *physics, pn_state *state, pn_error *error) {
    mjModel *model = physics->model;
    if (!(physics->needs & PN_NEEDS_SENSORS))
        model->opt.disableflags |= mjDSBL_SENSOR;
    pn_mj_spare_work(model);

    /* mj_step2 cannot do RK4, and repeating mj_step1 would normalise a quaternion twice. */
    physics->looks_ahead = model->opt.integrator != mjINT_RK4 && model->nq == model->nv &&
                           !(physics->needs & PN_NEEDS_SENSORS);
    physics->built = mj_copyModel(NULL, model);
    physics->data = mj_makeData(model);
    physics->kept_qpos = PN_ALLOC(state, mjtNum, (size_t)model->nq);
    offer_properties(physics);

    size_t bytes =
        2 * (sizeof *model + (size_t)model->nbuffer) + pn_mj_data_bytes(model, physics->data);
    if (!pn_state_afford(state, (double)bytes, error))
        return false;
    pn_state_charge(state, bytes);
    declare_state(physics, state);
    return true;
}

void pn_physics_free(pn_physics *physics) {
    mj_deleteData(physics->data);
    mj_deleteModel(physics->built);
    mj_deleteModel(physics->model);
}

/* mj_resetData would also clear, and so make resident, 160 KB of solver statistics. */
void pn_physics_reset(pn_physics *physics) {
    const mjModel *model = physics->model;
    mjData *data = physics->data;
    data->time = 0;
    mju_copy(data->qpos, model->qpos0, (int)model->nq);
    mju_zero(data->qvel, (int)model->nv);
    mju_zero(data->act, (int)model->na);
    mju_zero(data->qacc_warmstart, (int)model->nv);
    mju_zero(data->ctrl, (int)model->nu);
    mju_zero(data->xfrc_applied, 6 * (int)model->nbody);
    physics->contact_load = 0;
}

void pn_physics_keep_positions(const pn_physics *physics) {
    mju_copy(physics->kept_qpos, physics->data->qpos, (int)physics->model->nq);
}

void pn_physics_restore_positions(const pn_physics *physics) {
    mju_copy(physics->data->qpos, physics->kept_qpos, (int)physics->model->nq);
}

/* ---- Steps ---- */

static void settle(void *context) {
    pn_physics *physics = context;
    const mjModel *model = physics->model;
    mjData *data = physics->data;
    physics->is_ahead = false;
    if (physics->looks_ahead) {
        mj_step1(model, data);
        physics->is_ahead = true;
    } else if (physics->needs & PN_NEEDS_SENSORS) {
        mj_forward(model, data);
    } else {
        mj_kinematics(model, data);
        if (physics->needs & PN_NEEDS_VELOCITIES) {
            mj_comPos(model, data);
            mj_comVel(model, data);
        }
    }
}

/* A failure is left for the next step to meet again and report. */
void pn_physics_settle(pn_physics *physics) {
    if (pn_mj_attempt(physics->data, settle, physics))
        physics->is_ahead = false;
}

/* The sum of squares of the external force and torque on each body, each clipped to 1. */
static double measure_contact_load(const mjModel *model, mjData *data) {
    mj_rnePostConstraint(model, data);
    double load = 0;
    for (int i = 0; i < 6 * model->nbody; i++)
        load += MIN(data->cfrc_ext[i] * data->cfrc_ext[i], 1);
    return load;
}

static void advance(void *context) {
    pn_physics *physics = context;
    const mjModel *model = physics->model;
    mjData *data = physics->data;
    memcpy(&data->xfrc_applied[6 * physics->root], physics->push_n, sizeof physics->push_n);
    for (int i = 0; i < physics->substeps; i++) {
        if (physics->is_ahead)
            mj_step2(model, data);
        else
            mj_step(model, data);
        physics->is_ahead = false;
    }
    if (physics->needs & PN_NEEDS_CONTACT_LOAD)
        physics->contact_load = measure_contact_load(model, data);
    if (!physics->looks_ahead) { /* mj_step1 checks these itself */
        mj_checkPos(model, data);
        mj_checkVel(model, data);
    }
    settle(physics);
}

const char *pn_physics_advance(pn_physics *physics) {
    const char *trouble = pn_mj_attempt(physics->data, advance, physics);
    if (trouble)
        physics->is_ahead = false;
    return trouble;
}
