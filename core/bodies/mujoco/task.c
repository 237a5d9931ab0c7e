/* From a description to a task. */
#include "core/bodies/mujoco/task.h"

#include <string.h>

enum { MAX_CHANNELS = 256, MAX_TERMS = 16 };

typedef struct {
    const char *model, *root;
    int integrator, substeps, starts;
    cJSON *actions, *target, *start;
    cJSON *uses[PN_USE_COUNT];
} fields;

static const char *const integrator_names[] = {"rk4", "fast", "implicit", NULL};
static const int integrators[] = {mjINT_RK4, mjINT_EULER, mjINT_IMPLICIT};

const pn_param pn_task_params[] = {
    {PN_PARAM(fields, model, PN_TEXT), PN_REQUIRED, 0, 0,
     "The name of an uploaded model, or of rover, arm or ant."},
    {PN_PARAM(fields, integrator, PN_CHOICE), PN_OPTIONAL, 0, 0,
     "In place of the model's own. `fast` is MuJoCo's Euler, a quarter of the work of `rk4`.",
     integrator_names},
    {PN_PARAM(fields, substeps, PN_INT), "1", 1, 100, "Time steps of the model in one step."},
    {PN_PARAM(fields, root, PN_TEXT), PN_OPTIONAL, 0, 0,
     "The body that is pushed, and that signals read unless they name one; else the first."},
    {"observations", PN_OBJECT, offsetof(fields, uses[PN_OBSERVATIONS]), PN_REQUIRED, 1,
     MAX_CHANNELS, "Signals by name, each with an optional nominal range `low` to `high`."},
    {PN_PARAM(fields, actions, PN_OBJECT), PN_REQUIRED, 1, MAX_CHANNELS,
     "By name, the `actuator` or `joint` that each drives; else the actuator of that name."},
    {"rewards", PN_OBJECT, offsetof(fields, uses[PN_REWARDS]), "{}", 0, MAX_TERMS,
     "Signals by name, each with a `weight`. Each is recorded as the metric reward_NAME."},
    {"metrics", PN_OBJECT, offsetof(fields, uses[PN_METRICS]), "{}", 0, MAX_TERMS,
     "Further signals to record, by name."},
    {"ends", PN_OBJECT, offsetof(fields, uses[PN_ENDS]), "{}", 0, MAX_TERMS,
     "Signals by name, each of which ends the episode `below` or `above` a value."},
    {PN_PARAM(fields, target, PN_OBJECT), PN_OPTIONAL, 0, 0, "A point for a site to reach."},
    {PN_PARAM(fields, start, PN_OBJECT), "{}", 0, 0,
     "The pose and noise that an episode starts with."},
    {PN_PARAM(fields, starts, PN_CHOICE), "\"narrow\"", 0, 0,
     "Wide starts also draw a heading, within the start's `wide_heading_rad`.", pn_starts_names},
    {0},
};

/* ---- The model ---- */

static bool read_model(pn_task *task, cJSON *description, const fields *given, pn_error *error) {
    pn_physics *physics = &task->world.physics;
    mjModel *model = physics->model = pn_model_open(description, error);
    if (!model)
        return pn_error_within(error, "model");
    if (given->integrator >= 0)
        model->opt.integrator = integrators[given->integrator];
    physics->substeps = given->substeps;
    task->world.period_s = model->opt.timestep * given->substeps;
    task->body.interface.period_us = llround(task->world.period_s * (double)PN_US_PER_S);
    physics->root = given->root ? pn_mj_find(model, mjOBJ_BODY, given->root, "root", error) : 1;
    if (physics->root == 0)
        return pn_fail_at(error, "root", "the root must be a body other than the world");
    return physics->root > 0;
}

/* ---- Actions ---- */

typedef struct {
    const char *actuator, *joint;
} action_fields;

static const pn_param action_params[] = {
    {PN_PARAM(action_fields, actuator, PN_TEXT), PN_OPTIONAL, 0, 0, "An actuator of the model."},
    {PN_PARAM(action_fields, joint, PN_TEXT), PN_OPTIONAL, 0, 0, "Or the joint that one drives."},
    {0},
};

static int find_actuator(cJSON *action, const mjModel *model, pn_error *error) {
    action_fields given = {0};
    if (!pn_params_read(action, action_params, &given, error))
        return -1;
    if (given.actuator && given.joint) {
        pn_fail_at(error, "joint", "give an \"actuator\" or a \"joint\", not both");
        return -1;
    }
    if (!given.joint)
        return pn_mj_find(model, mjOBJ_ACTUATOR, given.actuator ? given.actuator : action->string,
                          "actuator", error);
    int joint = pn_mj_find(model, mjOBJ_JOINT, given.joint, "joint", error);
    for (int i = 0; i < pn_mj_actuator_count(model); i++)
        if (model->actuator_trntype[i] == mjTRN_JOINT && model->actuator_trnid[2 * i] == joint)
            return i;
    if (joint >= 0)
        pn_fail_at(error, "joint", "no actuator drives the joint \"%s\"", given.joint);
    return -1;
}

static bool read_drive(pn_drive *drive, cJSON *action, pn_physics *physics, pn_error *error) {
    const mjModel *model = physics->model;
    int actuator =
        pn_name_check(action->string, NULL, error) ? find_actuator(action, model, error) : -1;
    if (actuator < 0)
        return false;
    if (physics->driven[actuator])
        return pn_fail(error, PN_INVALID, "another action already drives this actuator");
    physics->driven[actuator] = true;
    int control = pn_mj_control_index(model, actuator);
    const mjtNum *range = &model->actuator_ctrlrange[2 * control];
    *drive = model->actuator_ctrllimited[control]
                 ? (pn_drive){control, (range[0] + range[1]) / 2, (range[1] - range[0]) / 2}
                 : (pn_drive){control, 0, 1};
    return true;
}

static bool read_actions(pn_task *task, cJSON *actions, pn_state *state, pn_error *error) {
    pn_physics *physics = &task->world.physics;
    size_t count = (size_t)cJSON_GetArraySize(actions);
    pn_channel *channels = PN_ALLOC(state, pn_channel, count);
    task->drives = PN_ALLOC(state, pn_drive, count);
    physics->driven = PN_ALLOC(state, bool, (size_t)pn_mj_actuator_count(physics->model));
    task->body.interface.actions = channels;
    for (cJSON *action = actions->child; action; action = action->next) {
        int i = task->body.interface.action_count++;
        channels[i] = (pn_channel){action->string, "", -1, 1};
        if (!read_drive(&task->drives[i], action, physics, error))
            return pn_error_within(error, action->string);
    }
    return true;
}

/* ---- Signals in their four uses ---- */

static const pn_param observation_params[] = {
    {"low", PN_REAL, offsetof(pn_term, below), PN_OPTIONAL, -1e9, 1e9, "Of the nominal range."},
    {"high", PN_REAL, offsetof(pn_term, above), PN_OPTIONAL, -1e9, 1e9, "Of the nominal range."},
    {0},
};

static const pn_param reward_params[] = {
    {PN_PARAM(pn_term, weight, PN_REAL), "1", -1e9, 1e9, "The signal's factor in the reward."},
    {0},
};

static const pn_param end_params[] = {
    {PN_PARAM(pn_term, below, PN_REAL), PN_OPTIONAL, -1e9, 1e9, "A lower value ends the episode."},
    {PN_PARAM(pn_term, above, PN_REAL), PN_OPTIONAL, -1e9, 1e9, "A higher value ends the episode."},
    {0},
};

/* An angle wraps only over its whole circle. */
static bool finish_observation(pn_term *term, pn_error *error) {
    pn_channel *channel = &term->signal.channel;
    pn_channel whole = *channel;
    channel->name = term->name;
    channel->low = isfinite(term->below) ? term->below : whole.low;
    channel->high = isfinite(term->above) ? term->above : whole.high;
    channel->wraps = whole.wraps && channel->low == whole.low && channel->high == whole.high;
    return channel->low < channel->high ||
           pn_fail_at(error, isfinite(term->above) ? "high" : "low",
                      "the range from %g to %g is empty", channel->low, channel->high);
}

static bool finish_metric(pn_term *term, pn_error *error) {
    return (!g_str_has_prefix(term->name, "reward") &&
            strcmp(term->name, "targets_per_min") != 0) ||
           pn_fail(error, PN_INVALID,
                   "\"targets_per_min\" and names that start with \"reward\" are taken");
}

static bool finish_end(pn_term *term, pn_error *error) {
    if (strcmp(term->name, "survived") == 0)
        return pn_fail(error, PN_INVALID, "\"survived\" is the end of a life that met no other");
    if (isinf(term->below) && isinf(term->above))
        return pn_fail(error, PN_INVALID, "an end needs \"below\" or \"above\"");
    return term->below < term->above ||
           pn_fail_at(error, "above", "every value is below %g or above %g", term->below,
                      term->above);
}

static const struct {
    const char *key;
    const pn_param *params;
    bool (*finish)(pn_term *term, pn_error *error);
} uses[PN_USE_COUNT] = {
    [PN_OBSERVATIONS] = {"observations", observation_params, finish_observation},
    [PN_REWARDS] = {"rewards", reward_params},
    [PN_METRICS] = {"metrics", NULL, finish_metric},
    [PN_ENDS] = {"ends", end_params, finish_end},
};

static bool read_terms(pn_task *task, pn_use use, cJSON *object, pn_state *state, pn_error *error) {
    pn_terms *list = &task->uses[use];
    list->terms = PN_ALLOC(state, pn_term, (size_t)cJSON_GetArraySize(object));
    for (cJSON *member = object->child; member; member = member->next) {
        pn_term *term = &list->terms[list->count++];
        *term = (pn_term){member->string, .below = -INFINITY, .above = INFINITY};
        pn_binding binding = {uses[use].params, term};
        if (!pn_name_check(term->name, NULL, error) ||
            !pn_signal_read(&term->signal, member, binding, &task->world, state, error) ||
            (uses[use].finish && !uses[use].finish(term, error)))
            return pn_error_within(error, term->name);
        task->rate_count += term->signal.per_second;
    }
    return true;
}

static void declare_rates(pn_task *task, pn_state *state) {
    size_t count = (size_t)task->rate_count;
    double *previous = pn_state_array(state, "body", "previous", PN_F64, NULL, count);
    pn_signal **rate = task->rates = PN_ALLOC(state, pn_signal *, count);
    for (pn_terms *list = task->uses; list < task->uses + PN_USE_COUNT; list++) {
        for (pn_term *term = list->terms; term < list->terms + list->count; term++) {
            if (term->signal.per_second) {
                term->signal.previous = previous++;
                *rate++ = &term->signal;
            }
        }
    }
}

/* ---- What the body shows of them ---- */

static void list_observations(pn_task *task, pn_state *state) {
    const pn_terms *list = &task->uses[PN_OBSERVATIONS];
    pn_channel *channels = PN_ALLOC(state, pn_channel, (size_t)list->count);
    for (int i = 0; i < list->count; i++)
        channels[i] = list->terms[i].signal.channel;
    task->body.interface.observations = channels;
    task->body.interface.observation_count = list->count;
}

static void list_metrics(pn_task *task, pn_state *state) {
    const pn_terms *rewards = &task->uses[PN_REWARDS];
    const pn_terms *others = &task->uses[PN_METRICS];
    task->body.metric_count = rewards->count + others->count + (task->world.target != NULL);
    pn_metric *metric = PN_ALLOC(state, pn_metric, (size_t)task->body.metric_count);
    task->body.metrics = metric;
    for (const pn_term *term = rewards->terms; term < rewards->terms + rewards->count; term++)
        *metric++ = (pn_metric){pn_join_text(state, "reward_", term->name), "",
                                "One weighted term of the reward."};
    for (const pn_term *term = others->terms; term < others->terms + others->count; term++)
        *metric++ = (pn_metric){term->name, term->signal.channel.unit, term->signal.help};
    if (task->world.target)
        *metric = (pn_metric){"targets_per_min", "/min", "Targets reached in a minute."};
}

static void list_ends(pn_task *task, pn_state *state) {
    const pn_terms *list = &task->uses[PN_ENDS];
    const char **names = PN_ALLOC(state, const char *, (size_t)list->count + 1);
    for (int i = 0; i < list->count; i++)
        names[i] = list->terms[i].name;
    task->body.ends = names;
}

bool pn_task_read(pn_task *task, cJSON *description, pn_state *state, pn_error *error) {
    pn_world *world = &task->world;
    fields given = {.integrator = -1};
    if (!pn_body_read(description, pn_task_params, &given, error) ||
        !read_model(task, description, &given, error))
        return false;
    if (!read_actions(task, given.actions, state, error))
        return pn_error_within(error, "actions");
    if (!pn_start_read(&task->start, given.start, given.starts == PN_STARTS_WIDE, &world->physics,
                       state, error))
        return pn_error_within(error, "start");
    if (given.target) {
        world->target = pn_target_new(given.target, world->physics.model,
                                      task->body.interface.period_us, state, error);
        if (!world->target)
            return pn_error_within(error, "target");
    }
    for (pn_use use = 0; use < PN_USE_COUNT; use++)
        if (!read_terms(task, use, given.uses[use], state, error))
            return pn_error_within(error, uses[use].key);

    declare_rates(task, state);
    list_observations(task, state);
    list_metrics(task, state);
    list_ends(task, state);
    task->body.properties = world->physics.properties;
    task->body.pose_count = pn_task_pose_count(task);
    return pn_physics_start(&world->physics, state, error);
}
