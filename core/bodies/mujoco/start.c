/* Reading and drawing the start of an episode. */
#include "core/bodies/mujoco/start.h"

#include "core/base/maths.h"

static const pn_param params[] = {
    {PN_PARAM(pn_start, joints, PN_OBJECT), "{}", 0, 256,
     "Positions by joint, where they differ from the model's own."},
    {PN_PARAM(pn_start, position_half_width, PN_REAL), "0", 0, 10,
     "Half-width of the uniform noise on every position."},
    {PN_PARAM(pn_start, velocity_half_width, PN_REAL), "0", 0, 100,
     "Half-width of the uniform noise on every velocity."},
    {PN_PARAM(pn_start, velocity_sd, PN_REAL), "0", 0, 100,
     "Standard deviation of the normal noise on every velocity."},
    {PN_PARAM(pn_start, wide_heading_rad, PN_REAL), "0", 0, PN_PI,
     "Half-width of the uniform heading of a wide start. The root needs a free joint."},
    {0},
};

static bool read_position(pn_start *start, const cJSON *position, const mjModel *model,
                          pn_error *error) {
    const pn_param param = {position->string, PN_REAL, 0, PN_REQUIRED, -1000, 1000, ""};
    int joint = pn_mj_find_scalar_joint(model, position->string, position->string, error);
    if (joint >= 0 && cJSON_IsNull(position))
        return true;
    return joint >= 0 &&
           pn_param_read(start->joints, &param, &start->qpos[model->jnt_qposadr[joint]], error);
}

bool pn_start_read(pn_start *start, cJSON *description, bool wide, const pn_physics *physics,
                   pn_state *state, pn_error *error) {
    const mjModel *model = physics->model;
    if (!pn_params_read(description, params, start, error))
        return false;
    start->qpos = PN_ALLOC(state, mjtNum, (size_t)model->nq);
    mju_copy(start->qpos, model->qpos0, (int)model->nq);
    for (const cJSON *position = start->joints->child; position; position = position->next)
        if (!read_position(start, position, model, error))
            return pn_error_within(error, "joints");

    int joint = model->body_jntadr[physics->root];
    bool turns = start->wide_heading_rad > 0;
    if (turns && (joint < 0 || model->jnt_type[joint] != mjJNT_FREE))
        return pn_fail_at(error, "wide_heading_rad", "the root has no free joint to turn");
    start->turned_index = turns && wide ? model->jnt_qposadr[joint] + 3 : -1;
    return true;
}

static void turn_about_vertical(mjtNum quaternion[4], double angle) {
    const mjtNum turn[4] = {pn_cos(angle / 2), 0, 0, pn_sin(angle / 2)};
    const mjtNum before[4] = {quaternion[0], quaternion[1], quaternion[2], quaternion[3]};
    mju_mulQuat(quaternion, turn, before);
}

void pn_start_apply(const pn_start *start, pn_physics *physics, pn_key key, int64_t episode) {
    const mjModel *model = physics->model;
    mjData *data = physics->data;
    pn_physics_reset(physics);
    uint32_t draw = 0;
    for (int i = 0; i < model->nq; i++)
        data->qpos[i] = start->qpos[i] +
                        start->position_half_width * pn_draw_between(key, draw++, episode, -1, 1);
    for (int i = 0; i < model->nv; i++) {
        data->qvel[i] += start->velocity_half_width * pn_draw_between(key, draw++, episode, -1, 1);
        data->qvel[i] += start->velocity_sd * pn_noise_normal(key, draw++, (uint64_t)episode);
    }
    mj_normalizeQuat(model, data->qpos);
    if (start->turned_index >= 0)
        turn_about_vertical(&data->qpos[start->turned_index],
                            start->wide_heading_rad * pn_draw_between(key, draw, episode, -1, 1));
    pn_physics_settle(physics);
}
