/* The vocabulary of signals. A body's own frame has x forward, y to the left and z up. */
#include "core/bodies/mujoco/signals.h"

#include "core/base/maths.h"

/* ---- Readings ---- */

static double joint_position(const pn_signal *signal, const pn_world *world) {
    return world->physics.data->qpos[signal->index];
}

static double joint_velocity(const pn_signal *signal, const pn_world *world) {
    return world->physics.data->qvel[signal->index];
}

static double position(const pn_signal *signal, const pn_world *world) {
    return world->physics.data->xpos[3 * signal->index + signal->axis];
}

/* The body's axes are the columns. */
static const mjtNum *orientation(const pn_signal *signal, const pn_world *world) {
    return &world->physics.data->xmat[9 * signal->index];
}

/* One component of a vector that is given in the world's frame. */
static double component(const pn_signal *signal, const pn_world *world, const double vector[3]) {
    const mjtNum *axis = orientation(signal, world) + signal->axis;
    return signal->in_world_frame ? vector[signal->axis]
                                  : axis[0] * vector[0] + axis[3] * vector[1] + axis[6] * vector[2];
}

static double velocity(const pn_signal *signal, const pn_world *world) {
    mjtNum twist[6];
    mj_objectVelocity(world->physics.model, world->physics.data, mjOBJ_XBODY, signal->index, twist,
                      0);
    return component(signal, world, twist + 3);
}

static double angular_velocity(const pn_signal *signal, const pn_world *world) {
    return component(signal, world, &world->physics.data->cvel[6 * signal->index]);
}

static double up(const pn_signal *signal, const pn_world *world) {
    return orientation(signal, world)[6 + signal->axis];
}

static double heading(const pn_signal *signal, const pn_world *world) {
    const mjtNum *axes = orientation(signal, world);
    return pn_atan2(axes[3], axes[0]);
}

static double heading_sin(const pn_signal *signal, const pn_world *world) {
    return pn_sin(heading(signal, world));
}

static double heading_cos(const pn_signal *signal, const pn_world *world) {
    return pn_cos(heading(signal, world));
}

static void way_to_target(const pn_world *world, double way[3]) {
    const mjtNum *site = &world->physics.data->site_xpos[3 * world->target->site];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = world->target->position[axis] - site[axis];
}

static double target_offset(const pn_signal *signal, const pn_world *world) {
    double way[3];
    way_to_target(world, way);
    return component(signal, world, way);
}

static double target_direction(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    double way[3];
    way_to_target(world, way);
    return pn_atan2(way[1], way[0]);
}

static double target_bearing(const pn_signal *signal, const pn_world *world) {
    const pn_signal ahead = {.index = signal->index, .axis = 0};
    const pn_signal left = {.index = signal->index, .axis = 1};
    return pn_atan2(target_offset(&left, world), target_offset(&ahead, world));
}

static double target_distance(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    return pn_target_distance(world->target, world->physics.data);
}

static double target_reached(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    return pn_target_reached(world->target, world->physics.data);
}

static double sensor(const pn_signal *signal, const pn_world *world) {
    return world->physics.data->sensordata[signal->index];
}

static double alive(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    return !world->ended;
}

static double control_effort(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    const mjtNum *controls = world->physics.data->ctrl;
    return mju_dot(controls, controls, (int)world->physics.model->nu);
}

static double contact_load(G_GNUC_UNUSED const pn_signal *signal, const pn_world *world) {
    return world->physics.contact_load;
}

double pn_signal_rate(const pn_signal *signal, const pn_world *world) {
    double change = signal->read(signal, world) - *signal->previous;
    if (signal->is_angle)
        change -= 2 * PN_PI * floor(change / (2 * PN_PI) + 0.5);
    return change / world->period_s;
}

/* ---- The table ---- */

typedef struct {
    const char *signal, *joint, *body, *sensor;
    int axis, frame, index;
    bool per_second, squared;
} fields;

static const char *const axes[] = {"x", "y", "z", NULL};
static const char *const frames[] = {"body", "world", NULL};

static const pn_param common_params[] = {
    {PN_PARAM(fields, signal, PN_TEXT), PN_REQUIRED, 0, 0, "What is read."},
    {PN_PARAM(fields, per_second, PN_BOOL), "false", 0, 0,
     "Take the change over the step, divided by the period."},
    {PN_PARAM(fields, squared, PN_BOOL), "false", 0, 0, "Then take the square."},
    {0},
};

/* Each of these tables is the tail of the one before it. */
static const pn_param of_vector[] = {
    {PN_PARAM(fields, frame, PN_CHOICE), "\"body\"", 0, 0, "The frame of the axis.", frames},
    {PN_PARAM(fields, axis, PN_CHOICE), PN_REQUIRED, 0, 0, "Give x, y or z.", axes},
    {PN_PARAM(fields, body, PN_TEXT), PN_OPTIONAL, 0, 0, "A body of the model; else the root."},
    {0},
};
#define OF_AXIS (of_vector + 1)
#define OF_BODY (of_vector + 2)

static const pn_param of_joint[] = {
    {PN_PARAM(fields, joint, PN_TEXT), PN_REQUIRED, 0, 0, "A hinge or slide joint of the model."},
    {0},
};

static const pn_param of_sensor[] = {
    {PN_PARAM(fields, sensor, PN_TEXT), PN_REQUIRED, 0, 0, "A sensor of the model."},
    {PN_PARAM(fields, index, PN_INT), "0", 0, 1e6, "Which of its numbers."},
    {0},
};

typedef struct {
    pn_kind kind;
    double (*read)(const pn_signal *signal, const pn_world *world);
    pn_channel channel;
    unsigned needs;
} signal_kind;

// clang-format off
#define ANGLE {NULL, "rad", -PN_PI, PN_PI, true}
#define SIGNAL(name, params, help, ...)                                                            \
    &(const signal_kind){{#name, help, params}, name, __VA_ARGS__}.kind

static const pn_kind *const kinds[] = {
    SIGNAL(joint_position, of_joint, "Position of a joint.", {NULL, "rad", -PN_PI, PN_PI}),
    SIGNAL(joint_velocity, of_joint, "Velocity of a joint.", {NULL, "rad/s", -10, 10}),
    SIGNAL(position, OF_AXIS, "Position along an axis of the world.", {NULL, "m", -1, 1}),
    SIGNAL(velocity, of_vector, "Velocity along an axis.", {NULL, "m/s", -3, 3},
           PN_NEEDS_VELOCITIES),
    SIGNAL(angular_velocity, of_vector, "Rate of turn about an axis.", {NULL, "rad/s", -6, 6},
           PN_NEEDS_VELOCITIES),
    SIGNAL(up, OF_AXIS, "The upward direction along one of the body's axes; z is 1 when upright.",
           {NULL, "", -1, 1}),
    SIGNAL(heading, OF_BODY, "Angle of the body's x axis about the vertical.", ANGLE),
    SIGNAL(heading_sin, OF_BODY, "Sine of the heading.", {NULL, "", -1, 1}),
    SIGNAL(heading_cos, OF_BODY, "Cosine of the heading.", {NULL, "", -1, 1}),
    SIGNAL(target_offset, of_vector, "The way to the target along an axis.", {NULL, "m", -2, 2}),
    SIGNAL(target_direction, NULL, "Angle of the way to the target, in the world's frame.", ANGLE),
    SIGNAL(target_bearing, OF_BODY, "Angle of the way to the target, in the body's frame.", ANGLE),
    SIGNAL(target_distance, NULL, "Distance to the target.", {NULL, "m", 0, 2}),
    SIGNAL(target_reached, NULL, "1 in a step that reaches the target.", {NULL, "", 0, 1}),
    SIGNAL(sensor, of_sensor, "A sensor of the model.", {NULL, "", -1, 1}, PN_NEEDS_SENSORS),
    SIGNAL(alive, NULL, "1, except in a step that ends the episode.", {NULL, "", 0, 1}),
    SIGNAL(control_effort, NULL, "Sum of the squared controls.", {NULL, "", 0, 1}),
    SIGNAL(contact_load, NULL, "Sum of the squared outside forces and torques, each clipped to 1.",
           {NULL, "", 0, 10}, PN_NEEDS_CONTACT_LOAD),
    NULL,
};
// clang-format on

/* ---- Descriptions ---- */

static bool find_joint(pn_signal *signal, const char *name, const mjModel *model, pn_error *error) {
    int joint = pn_mj_find_scalar_joint(model, name, "joint", error);
    if (joint < 0)
        return false;
    bool is_position = signal->read == joint_position;
    signal->index = is_position ? model->jnt_qposadr[joint] : model->jnt_dofadr[joint];
    if (model->jnt_type[joint] == mjJNT_SLIDE)
        signal->channel.unit = is_position ? "m" : "m/s";
    if (is_position && model->jnt_limited[joint]) {
        signal->channel.low = model->jnt_range[2 * joint];
        signal->channel.high = model->jnt_range[2 * joint + 1];
    }
    return true;
}

static bool find_sensor(pn_signal *signal, const fields *given, const mjModel *model,
                        pn_error *error) {
    int id = pn_mj_find(model, mjOBJ_SENSOR, given->sensor, "sensor", error);
    if (id < 0)
        return false;
    signal->index = model->sensor_adr[id] + given->index;
    return given->index < model->sensor_dim[id] ||
           pn_fail_at(error, "index", "the sensor \"%s\" has the indices 0 to %d, not %d",
                      given->sensor, model->sensor_dim[id] - 1, given->index);
}

static bool find_subject(pn_signal *signal, const fields *given, const pn_world *world,
                         pn_error *error) {
    const mjModel *model = world->physics.model;
    if (g_str_has_prefix(given->signal, "target_") && !world->target)
        return pn_fail_at(error, "signal", "\"%s\" needs a \"target\"", given->signal);
    if (given->joint)
        return find_joint(signal, given->joint, model, error);
    if (given->sensor)
        return find_sensor(signal, given, model, error);
    signal->index = given->body ? pn_mj_find(model, mjOBJ_BODY, given->body, "body", error)
                                : world->physics.root;
    return signal->index >= 0;
}

/* The unit and nominal range of a rate or a square. */
static void derive_channel(pn_signal *signal, pn_state *state) {
    pn_channel *channel = &signal->channel;
    double span = channel->high - channel->low;
    if (signal->per_second)
        *channel = (pn_channel){NULL, pn_join_text(state, channel->unit, "/s"), -span, span};
    double largest = MAX(fabs(channel->low), fabs(channel->high));
    if (signal->squared)
        *channel = (pn_channel){NULL, "", 0, largest * largest};
}

bool pn_signal_read(pn_signal *signal, cJSON *description, pn_binding use, pn_world *world,
                    pn_state *state, pn_error *error) {
    const signal_kind *kind = pn_kind_read(description, "signal", NULL, kinds, error);
    if (!kind)
        return false;
    fields given = {0};
    const pn_binding bindings[] = {{common_params, &given}, {kind->kind.params, &given}, use};
    if (!pn_params_read_all(description, bindings, G_N_ELEMENTS(bindings), error))
        return false;
    *signal = (pn_signal){
        .read = kind->read,
        .axis = given.axis,
        .in_world_frame = given.frame == 1,
        .is_angle = kind->channel.wraps,
        .per_second = given.per_second,
        .squared = given.squared,
        .channel = kind->channel,
        .help = kind->kind.help,
    };
    if (!find_subject(signal, &given, world, error))
        return false;
    derive_channel(signal, state);
    if (given.per_second)
        signal->help = pn_join_text(state, "The rate of change of this: ", signal->help);
    if (given.squared)
        signal->help = pn_join_text(state, "The square of this: ", signal->help);
    world->physics.needs |= kind->needs;
    return true;
}
