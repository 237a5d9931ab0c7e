/* The pattern routing of Kappel et al. (2018). One of two patterns is shown at a time, and the
 * group of neurons that belongs to it should fire more than the other.
 *
 * With `lead` the summed rate of the right group less that of the wrong one, over the window:
 *     reward = logistic((lead - margin) / softness) if a pattern is on and lead > 0, else 0 */
#include <string.h>

#include "core/base/maths.h"
#include "core/bodies/cue.h"

enum { PERIOD_US = 10000 };
enum { PAUSING, SHOWING_FIRST, SHOWING_SECOND, PHASE_COUNT };

typedef struct {
    pn_cued_body cued;
    double margin_hz, softness_hz;
    int64_t pattern_min_us, pattern_max_us, window_us;
    size_t window_steps;
    double *recent; /* state: a ring, by step, of the spikes of `first` less those of `second` */
} routing;

static const pn_param params[] = {
    {PN_PARAM(routing, margin_hz, PN_REAL), "25", 0, 1e6,
     "The lead in summed rate that earns a reward of one half."},
    {PN_PARAM(routing, softness_hz, PN_REAL), "5", 0.001, 1e6,
     "The width of the reward's rise about that margin."},
    {"window", PN_TIME, offsetof(routing, window_us), "\"500ms\"", 0.01, 10,
     "Rates are taken over this long."},
    {"pattern_min", PN_TIME, offsetof(routing, pattern_min_us), "\"750ms\"", 0.01, 3600,
     "The shortest presentation."},
    {"pattern_max", PN_TIME, offsetof(routing, pattern_max_us), "\"1500ms\"", 0.01, 3600,
     "The longest presentation."},
    PN_CUE_PARAMS,
    {0},
};

static const pn_channel actions[] = {{"first", "spikes", 0, 20}, {"second", "spikes", 0, 20}};

static const pn_metric metrics[] = {
    {"pattern_reward", "", "Mean reward while a pattern is on.", true},
};

static pn_body *create(cJSON *description, G_GNUC_UNUSED const pn_clock *clock, pn_state *state,
                       pn_error *error) {
    routing *self = PN_ALLOC(state, routing, 1);
    if (!pn_cue_create(&self->cued, description, params, PERIOD_US, PHASE_COUNT, state, error) ||
        !pn_cue_check_range(self->pattern_min_us, self->pattern_max_us, "pattern_max", error))
        return NULL;
    self->window_steps = (size_t)(self->window_us / PERIOD_US);
    self->recent = pn_state_array(state, "body", "recent", PN_F64, NULL, self->window_steps);

    pn_body *body = &self->cued.body;
    body->interface.actions = actions;
    body->interface.action_count = G_N_ELEMENTS(actions);
    body->metrics = metrics;
    body->metric_count = G_N_ELEMENTS(metrics);
    body->pose_count = 2;
    return body;
}

static void reset(pn_body *body) {
    routing *self = (routing *)body;
    memset(self->recent, 0, self->window_steps * sizeof(double));
    pn_cue_reset(&self->cued);
}

static double lead_of_first_hz(const routing *self) {
    double spikes = 0;
    for (size_t i = 0; i < self->window_steps; i++)
        spikes += self->recent[i];
    return spikes * (double)PN_US_PER_S / (double)self->window_us;
}

static double pattern_reward(const routing *self) {
    double lead_hz = lead_of_first_hz(self) * (self->cued.phase == SHOWING_FIRST ? 1 : -1);
    return lead_hz > 0 ? 1 / (1 + pn_exp((self->margin_hz - lead_hz) / self->softness_hz)) : 0;
}

static void show_pattern(routing *self, int64_t step) {
    pn_key key = pn_body_key(&self->cued.body, PN_DRAW_PATTERN);
    uint32_t pattern = pn_noise_uniform(key, 0, (uint64_t)step) < 0.5;
    pn_cue_show(&self->cued, step, pattern);
    pn_cue_enter(&self->cued, step, SHOWING_FIRST + pattern, self->pattern_min_us,
                 self->pattern_max_us);
}

static int take_step(pn_body *body, int64_t step, const double *action) {
    routing *self = (routing *)body;
    self->recent[(uint64_t)step % self->window_steps] = action[0] - action[1];
    bool showing = self->cued.phase != PAUSING;
    body->reward = showing ? pattern_reward(self) : 0;
    if (showing)
        pn_tally_event(&body->tallies[0], body->reward);

    if (--self->cued.steps_left > 0)
        return PN_GOES_ON;
    if (showing)
        pn_cue_pause(&self->cued, step);
    else
        show_pattern(self, step);
    return PN_GOES_ON;
}

static void describe_scene(const pn_body *body, cJSON *scene) {
    static const char *const phases[] = {"pausing", "first", "second"};
    cJSON_AddNumberToObject(scene, "margin_hz", ((const routing *)body)->margin_hz);
    cJSON_AddItemToObject(scene, "phases", cJSON_CreateStringArray(phases, PHASE_COUNT));
}

static void write_pose(const pn_body *body, float *pose) {
    const routing *self = (const routing *)body;
    pose[0] = (float)lead_of_first_hz(self);
    pose[1] = (float)self->cued.phase;
}

const pn_body_kind pn_routing_kind = {
    {"routing", "Answer each of two patterns with its own group of neurons.", params},
    .create = create,
    .reset = reset,
    .step = take_step,
    .cue = pn_cue_set,
    .scene = describe_scene,
    .pose = write_pose,
};
