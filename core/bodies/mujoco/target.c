/* Reading and placing a target. */
#include "core/bodies/mujoco/target.h"

#include "core/base/maths.h"

enum { MAX_JOINTS = 64, MAX_DRAWS = 100 };

typedef struct {
    const char *site;
    double radius_m, min_distance_m, max_distance_m;
    int64_t timeout_us;
    cJSON *joints;
} fields;

static const pn_param params[] = {
    {PN_PARAM(fields, site, PN_TEXT), PN_REQUIRED, 0, 0, "The site that must reach the target."},
    {PN_PARAM(fields, radius_m, PN_REAL), "0.1", 1e-6, 1000, "It is reached within this distance."},
    {"timeout", PN_TIME, offsetof(fields, timeout_us), "\"20s\"", 0.001, 1e9,
     "A target that is not reached is replaced after this long."},
    {PN_PARAM(fields, min_distance_m, PN_REAL), "0.5", 0, 1000,
     "The least distance of a new target from the site; more than the radius."},
    {PN_PARAM(fields, max_distance_m, PN_REAL), "1.5", 0, 1000, "The greatest such distance."},
    {PN_PARAM(fields, joints, PN_OBJECT), "{}", 0, MAX_JOINTS,
     "Ranges [low, high] by joint. With any, a target is where the site would be for positions "
     "drawn from them; with none, it lies level with the site in any direction."},
    {0},
};

static bool read_range(const cJSON *pair, const mjModel *model, pn_joint_range *range,
                       pn_error *error) {
    int joint = pn_mj_find_scalar_joint(model, pair->string, pair->string, error);
    if (joint < 0)
        return false;
    *range = (pn_joint_range){model->jnt_qposadr[joint],
                              cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0)),
                              cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1))};
    bool ordered = -1000 <= range->low && range->low <= range->high && range->high <= 1000;
    return (cJSON_IsArray(pair) && cJSON_GetArraySize(pair) == 2 && ordered) ||
           pn_fail_at(error, pair->string, "a range must be [low, high], within -1000 to 1000");
}

static bool read_target(pn_target *target, cJSON *description, const mjModel *model,
                        int64_t period_us, pn_state *state, pn_error *error) {
    fields given;
    if (!pn_params_read(description, params, &given, error))
        return false;
    if (given.min_distance_m <= given.radius_m)
        return pn_fail_at(error, "min_distance_m", "a target must start beyond its radius of %g m",
                          given.radius_m);
    if (given.max_distance_m < given.min_distance_m)
        return pn_fail_at(error, "max_distance_m", "this is less than the least distance of %g m",
                          given.min_distance_m);
    *target = (pn_target){
        .site = pn_mj_find(model, mjOBJ_SITE, given.site, "site", error),
        .radius_m = given.radius_m,
        .min_distance_m = given.min_distance_m,
        .max_distance_m = given.max_distance_m,
        .timeout_steps = (given.timeout_us + period_us - 1) / period_us,
        .joints = PN_ALLOC(state, pn_joint_range, (size_t)cJSON_GetArraySize(given.joints)),
    };
    if (target->site < 0)
        return false;
    for (const cJSON *pair = given.joints->child; pair; pair = pair->next)
        if (!read_range(pair, model, &target->joints[target->joint_count++], error))
            return pn_error_within(error, "joints");
    return true;
}

static bool check_loaded(void *context, pn_error *error) {
    const pn_target *target = context;
    return (target->age_steps >= 0 && target->age_steps < target->timeout_steps) ||
           pn_fail(error, PN_DAMAGED, "the saved age of the target is out of range");
}

pn_target *pn_target_new(cJSON *description, const mjModel *model, int64_t period_us,
                         pn_state *state, pn_error *error) {
    pn_target *target = PN_ALLOC(state, pn_target, 1);
    if (!read_target(target, description, model, period_us, state, error))
        return NULL;
    pn_state_array(state, "body", "target", PN_F64, target->position, 3);
    pn_state_array(state, "body", "target_age", PN_I64, &target->age_steps, 1);
    pn_state_on_refresh(state, check_loaded, target);
    return target;
}

double pn_target_distance(const pn_target *target, const mjData *data) {
    return mju_dist3(target->position, &data->site_xpos[3 * target->site]);
}

static void place_around(pn_target *target, const mjData *data, pn_key key, int64_t counter) {
    double angle = pn_draw_between(key, 0, counter, -PN_PI, PN_PI);
    double distance =
        pn_draw_between(key, 1, counter, target->min_distance_m, target->max_distance_m);
    const double offset[3] = {distance * pn_cos(angle), distance * pn_sin(angle), 0};
    mju_add3(target->position, &data->site_xpos[3 * target->site], offset);
}

/* Draws poses until the site would be at an allowed distance; failing that, the last one stands. */
static void place_within_reach(pn_target *target, pn_physics *physics, pn_key key,
                               int64_t counter) {
    const mjtNum *site = &physics->data->site_xpos[3 * target->site];
    const double now[3] = {site[0], site[1], site[2]};
    pn_physics_keep_positions(physics);
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
        for (int i = 0; i < target->joint_count; i++) {
            const pn_joint_range *range = &target->joints[i];
            physics->data->qpos[range->qpos_index] = pn_draw_between(
                key, (uint32_t)(draw * MAX_JOINTS + i), counter, range->low, range->high);
        }
        mj_kinematics(physics->model, physics->data);
        double distance = mju_dist3(site, now);
        if (distance >= target->min_distance_m && distance <= target->max_distance_m)
            break;
    }
    mju_copy3(target->position, site);
    pn_physics_restore_positions(physics);
    pn_physics_settle(physics);
}

void pn_target_place(pn_target *target, pn_physics *physics, pn_key key, int64_t counter) {
    target->age_steps = 0;
    if (target->joint_count)
        place_within_reach(target, physics, key, counter);
    else
        place_around(target, physics->data, key, counter);
}
