/* The life of a MuJoCo body. A step drives the motors and advances the physics; then tests the ends
 * and scores; only then replaces a target that is done, so that no reward jumps; and observes. */
#include "core/bodies/mujoco/task.h"

static void destroy(pn_body *body) {
    pn_physics_free(&((pn_task *)body)->world.physics);
}

static pn_body *create(cJSON *description, G_GNUC_UNUSED const pn_clock *clock, pn_state *state,
                       pn_error *error) {
    pn_task *task = PN_ALLOC(state, pn_task, 1);
    if (pn_task_read(task, description, state, error))
        return &task->body;
    destroy(&task->body);
    return NULL;
}

static void observe(pn_task *task) {
    const pn_terms *list = &task->uses[PN_OBSERVATIONS];
    for (int i = 0; i < list->count; i++)
        task->body.observation[i] = pn_signal_value(&list->terms[i].signal, &task->world);
}

static void remember(pn_task *task) {
    for (int i = 0; i < task->rate_count; i++)
        *task->rates[i]->previous = task->rates[i]->read(task->rates[i], &task->world);
}

static void reset(pn_body *body) {
    pn_task *task = (pn_task *)body;
    pn_world *world = &task->world;
    world->ended = false;
    pn_start_apply(&task->start, &world->physics, pn_body_key(body, PN_DRAW_START), body->episodes);
    if (world->target)
        pn_target_place(world->target, &world->physics, pn_body_key(body, PN_DRAW_FIRST_TARGET),
                        body->episodes);
    remember(task);
    observe(task);
}

static void drive(pn_task *task, const double *action) {
    for (int i = 0; i < task->body.interface.action_count; i++) {
        const pn_drive *to = &task->drives[i];
        task->world.physics.data->ctrl[to->control] =
            to->centre + to->half_range * CLAMP(action[i], -1, 1);
    }
}

static int find_end(pn_task *task) {
    const pn_terms *list = &task->uses[PN_ENDS];
    task->world.ended = false;
    for (int i = 0; i < list->count; i++) {
        double value = pn_signal_value(&list->terms[i].signal, &task->world);
        if (value < list->terms[i].below || value > list->terms[i].above) {
            task->world.ended = true;
            return i;
        }
    }
    return PN_GOES_ON;
}

static void score(pn_task *task) {
    const pn_terms *rewards = &task->uses[PN_REWARDS];
    const pn_terms *metrics = &task->uses[PN_METRICS];
    pn_tally *tally = task->body.tallies;
    task->body.reward = 0;
    for (int i = 0; i < rewards->count; i++) {
        const pn_term *term = &rewards->terms[i];
        double earned = term->weight * pn_signal_value(&term->signal, &task->world);
        task->body.reward += earned;
        tally++->sum += earned;
    }
    for (int i = 0; i < metrics->count; i++)
        tally++->sum += pn_signal_value(&metrics->terms[i].signal, &task->world);
}

static void renew_target(pn_task *task, int64_t step) {
    pn_world *world = &task->world;
    pn_target *target = world->target;
    bool reached = pn_target_reached(target, world->physics.data);
    if (reached)
        task->body.tallies[task->body.metric_count - 1].sum += 60 / world->period_s;
    if (reached || ++target->age_steps >= target->timeout_steps)
        pn_target_place(target, &world->physics, pn_body_key(&task->body, PN_DRAW_TARGET), step);
}

static int take_step(pn_body *body, int64_t step, const double *action) {
    pn_task *task = (pn_task *)body;
    drive(task, action);
    const char *trouble = pn_physics_advance(&task->world.physics);
    if (trouble) {
        g_snprintf(body->fault, sizeof body->fault, "MuJoCo: %s", trouble);
        g_strdelimit(body->fault, "\n", ' ');
        return PN_BODY_FAULT;
    }
    int end = find_end(task);
    score(task);
    if (task->world.target)
        renew_target(task, step);
    observe(task);
    remember(task);
    return end;
}

static void scale(pn_body *body, int property, double factor) {
    pn_physics_scale(&((pn_task *)body)->world.physics, property, factor);
}

static void push(pn_body *body, const double force_n[3]) {
    pn_physics_push(&((pn_task *)body)->world.physics, force_n);
}

#define MUJOCO_KIND(name, help)                                                                    \
    {                                                                                              \
        {name, help, pn_task_params}, .create = create, .destroy = destroy, .reset = reset,        \
                                      .step = take_step, .scale = scale, .push = push,             \
                                      .scene = pn_task_scene, .pose = pn_task_pose,                \
                                      .platform = pn_mj_platform,                                  \
    }

const pn_body_kind pn_mujoco_kind =
    MUJOCO_KIND("mujoco", "A MuJoCo model, with a task that is declared in data.");

/* These differ only by their files in core/presets/bodies (see shipped.h). */
const pn_body_kind pn_rover_kind = MUJOCO_KIND("rover", "Drive a two-wheeled rover to targets.");
const pn_body_kind pn_arm_kind = MUJOCO_KIND("arm", "Touch targets with a two-link arm.");
const pn_body_kind pn_ant_kind = MUJOCO_KIND("ant", "Walk on four legs, as in Gymnasium's Ant-v5.");
