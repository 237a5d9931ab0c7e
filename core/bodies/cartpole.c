/* A pole hinged on a cart, with the dynamics of Gymnasium's CartPole-v1 and no time limit.
 *
 * With M the total mass, m the pole's mass, l its half-length and F the force:
 *     q       = (F + m l theta'^2 sin(theta)) / M
 *     theta'' = (g sin(theta) - q cos(theta)) / (l (4/3 - m cos(theta)^2 / M))
 *     x''     = q - m l theta'' cos(theta) / M
 * by explicit Euler steps. The observation is the whole state. */
#include "core/base/maths.h"
#include "core/bodies/kinds.h"

#define PERIOD_S 0.02
#define TOTAL_MASS_KG 1.1
#define POLE_SHARE (0.1 / TOTAL_MASS_KG)
#define HALF_POLE_M 0.5
#define GRAVITY_M_S2 9.8
#define MOTOR_N 10.0
#define HALF_TRACK_M 2.4
#define FALLEN_RAD (12 * 2 * PN_PI / 360)

enum { X, X_DOT, THETA, THETA_DOT, VARIABLES };
enum { FELL, LEFT_TRACK };
enum { MASS, GRAVITY, MOTOR_STRENGTH, POLE_LENGTH, PROPERTY_COUNT };

typedef struct {
    pn_body body;
    int starts;
    cJSON *start_lists[PN_STARTS_COUNT];
    double half_widths[VARIABLES];

    /* The knobs, and what follows from them. */
    double factors[PROPERTY_COUNT], push_n;
    double per_mass, gravity, motor_n, half_pole_m;
} cartpole;

static const pn_param params[] = {
    {"narrow_start", PN_REALS, offsetof(cartpole, start_lists[PN_STARTS_NARROW]),
     "[0.05,0.05,0.05,0.05]", VARIABLES, VARIABLES,
     "Half-widths of the uniform start in x, x_dot, theta and theta_dot, for narrow starts."},
    {"wide_start", PN_REALS, offsetof(cartpole, start_lists[PN_STARTS_WIDE]), "[1.8,0.5,0.1,0.5]",
     VARIABLES, VARIABLES, "The same for wide starts."},
    {PN_PARAM(cartpole, starts, PN_CHOICE), "\"narrow\"", 0, 0,
     "Narrow starts are Gymnasium's; wide ones train a network that lasts.", pn_starts_names},
    {0},
};

static const pn_channel observations[] = {
    [X] = {"x", "m", -HALF_TRACK_M, HALF_TRACK_M},
    [X_DOT] = {"x_dot", "m/s", -3, 3},
    [THETA] = {"theta", "rad", -FALLEN_RAD, FALLEN_RAD},
    [THETA_DOT] = {"theta_dot", "rad/s", -3, 3},
};
static const pn_channel actions[] = {{"push", "", -1, 1}};
static const char *const ends[] = {"fell", "left_track", NULL};
static const char *const properties[] = {"mass", "gravity", "motor_strength", "pole_length", NULL};

/* A start must lie within the observations' ranges, so no episode begins already ended. */
static bool read_start(cartpole *self, int starts, pn_error *error) {
    for (int i = 0; i < VARIABLES; i++) {
        double half_width = cJSON_GetArrayItem(self->start_lists[starts], i)->valuedouble;
        if (!(half_width >= 0 && half_width <= observations[i].high)) {
            pn_fail(error, PN_INVALID, "the half-width of %s must be from 0 to %g, not %g",
                    observations[i].name, observations[i].high, half_width);
            pn_error_within_index(error, (size_t)i);
            return pn_error_within(error, params[starts].name);
        }
        if (starts == self->starts)
            self->half_widths[i] = half_width;
    }
    return true;
}

static void scale(pn_body *body, int property, double factor) {
    cartpole *self = (cartpole *)body;
    self->factors[property] = factor;
    self->per_mass = 1 / (TOTAL_MASS_KG * self->factors[MASS]);
    self->gravity = GRAVITY_M_S2 * self->factors[GRAVITY];
    self->motor_n = MOTOR_N * self->factors[MOTOR_STRENGTH];
    self->half_pole_m = HALF_POLE_M * self->factors[POLE_LENGTH];
}

static void push(pn_body *body, const double force_n[3]) {
    ((cartpole *)body)->push_n = force_n[0];
}

static pn_body *create(cJSON *description, G_GNUC_UNUSED const pn_clock *clock, pn_state *state,
                       pn_error *error) {
    cartpole *self = PN_ALLOC(state, cartpole, 1);
    if (!pn_body_read(description, params, self, error) ||
        !read_start(self, PN_STARTS_NARROW, error) || !read_start(self, PN_STARTS_WIDE, error))
        return NULL;
    pn_body *body = &self->body;
    body->interface = (pn_interface){20000, VARIABLES, 1, observations, actions};
    body->ends = ends;
    body->properties = properties;
    body->pose_count = 3;
    for (int property = 0; property < PROPERTY_COUNT; property++)
        scale(body, property, 1);
    return body;
}

static void reset(pn_body *body) {
    const double *half_widths = ((cartpole *)body)->half_widths;
    for (uint32_t i = 0; i < VARIABLES; i++)
        body->observation[i] = pn_draw_between(pn_body_key(body, PN_DRAW_START), i, body->episodes,
                                               -half_widths[i], half_widths[i]);
}

/* Taylor series, which are exact to double precision at any angle of a pole still standing. */
static inline double small_sin(double x) {
    double x2 = x * x;
    double x4 = x2 * x2;
    double tail = (1.0 / 120 - x2 * (1.0 / 5040)) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800));
    return x + x * x2 * (x2 * tail - 1.0 / 6);
}

static inline double small_cos(double x) {
    double x2 = x * x;
    double x4 = x2 * x2;
    double tail = (1.0 / 24 - x2 * (1.0 / 720)) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800));
    return 1 + (x4 * tail - 0.5 * x2);
}

G_GNUC_NO_INLINE static int explain_end(pn_body *body) {
    const double *now = body->observation;
    if (isfinite(now[X] + now[X_DOT] + now[THETA] + now[THETA_DOT]))
        return fabs(now[THETA]) > FALLEN_RAD ? FELL : LEFT_TRACK;
    g_strlcpy(body->fault, "the cart-pole's state is not finite", sizeof body->fault);
    return PN_BODY_FAULT;
}

static int take_step(pn_body *body, G_GNUC_UNUSED int64_t step, const double *action) {
    const cartpole *self = (const cartpole *)body;
    double *now = body->observation;
    double sine = small_sin(now[THETA]);
    double cosine = small_cos(now[THETA]);
    double arm_m = POLE_SHARE * self->half_pole_m;
    double per_inertia = 1 / (self->half_pole_m * (4.0 / 3 - POLE_SHARE * cosine * cosine));
    double swing = arm_m * now[THETA_DOT] * now[THETA_DOT] * sine;

    double force_n = self->motor_n * CLAMP(action[0], -1, 1) + self->push_n;
    double q = force_n * self->per_mass + swing;
    double theta_acc = (self->gravity * sine - q * cosine) * per_inertia;
    double x_acc = q - arm_m * cosine * theta_acc;

    now[X] += PERIOD_S * now[X_DOT];
    now[X_DOT] += PERIOD_S * x_acc;
    now[THETA] += PERIOD_S * now[THETA_DOT];
    now[THETA_DOT] += PERIOD_S * theta_acc;
    body->reward = 1;
    if (fabs(now[THETA]) <= FALLEN_RAD && fabs(now[X]) <= HALF_TRACK_M && isfinite(x_acc))
        return PN_GOES_ON;
    return explain_end(body);
}

static void describe_scene(G_GNUC_UNUSED const pn_body *body, cJSON *scene) {
    cJSON_AddNumberToObject(scene, "half_track_m", HALF_TRACK_M);
    cJSON_AddNumberToObject(scene, "fallen_rad", FALLEN_RAD);
}

static void write_pose(const pn_body *body, float *pose) {
    pose[0] = (float)body->observation[X];
    pose[1] = (float)body->observation[THETA];
    pose[2] = (float)(2 * ((const cartpole *)body)->half_pole_m);
}

const pn_body_kind pn_cartpole_kind = {
    {"cartpole", "Balance a pole on a cart: Gymnasium's CartPole-v1 with no time limit.", params},
    .create = create,
    .reset = reset,
    .step = take_step,
    .scale = scale,
    .push = push,
    .scene = describe_scene,
    .pose = write_pose,
};
