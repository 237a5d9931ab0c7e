/* The lever press of Kappel et al. (2018). While a cue is shown, the lever must pass +threshold and
 * then -threshold. That ends the cue and earns a reward of 1 for a while.
 *
 * The lever is never reset. Its position is the spikes of `up` less those of `down`, filtered by
 *     fall / (fall - rise) * (exp(-t / fall) - exp(-t / rise)) */
#include "core/base/maths.h"
#include "core/bodies/cue.h"

enum { PERIOD_US = 1000 };
enum { PAUSING, RAISING, PRESSING, REWARDING, PHASE_COUNT };
enum { COMPLETION, SUCCESS };

typedef struct {
    pn_cued_body cued;
    double threshold;
    int64_t rise_us, fall_us, timeout_us, reward_us;
    double slow_decay, fast_decay, gain;
    double slow, fast; /* state: the filter's two sums */
} lever;

static const pn_param params[] = {
    {PN_PARAM(lever, threshold, PN_REAL), "5", 0.001, 1e6,
     "The lever must pass this position, and then its negative."},
    {"rise", PN_TIME, offsetof(lever, rise_us), "\"50ms\"", 0.001, 3600,
     "Rise time constant of the lever's response to a spike."},
    {"fall", PN_TIME, offsetof(lever, fall_us), "\"500ms\"", 0.001, 3600,
     "Fall time constant of that response; longer than the rise."},
    {"timeout", PN_TIME, offsetof(lever, timeout_us), "\"10s\"", 0.001, 3600,
     "A trial fails after this long, which is then its completion time."},
    {"reward_for", PN_TIME, offsetof(lever, reward_us), "\"400ms\"", 0.001, 3600,
     "How long the reward of a success lasts."},
    PN_CUE_PARAMS,
    {0},
};

static const pn_channel actions[] = {{"up", "spikes", 0, 10}, {"down", "spikes", 0, 10}};

static const pn_metric metrics[] = {
    [COMPLETION] = {"completion_s", "s", "Time from cue to press; a failure counts as the timeout.",
                    true},
    [SUCCESS] = {"success", "", "Share of trials that end in a press.", true},
};

static pn_body *create(cJSON *description, G_GNUC_UNUSED const pn_clock *clock, pn_state *state,
                       pn_error *error) {
    lever *self = PN_ALLOC(state, lever, 1);
    if (!pn_cue_create(&self->cued, description, params, PERIOD_US, PHASE_COUNT, state, error))
        return NULL;
    if (self->fall_us <= self->rise_us) {
        pn_fail_at(error, "fall", "\"fall\" must be longer than \"rise\", which is %g ms",
                   (double)self->rise_us / 1e3);
        return NULL;
    }
    self->slow_decay = pn_exp(-PERIOD_US / (double)self->fall_us);
    self->fast_decay = pn_exp(-PERIOD_US / (double)self->rise_us);
    self->gain = (double)self->fall_us / (double)(self->fall_us - self->rise_us);
    pn_state_array(state, "body", "slow", PN_F64, &self->slow, 1);
    pn_state_array(state, "body", "fast", PN_F64, &self->fast, 1);

    pn_body *body = &self->cued.body;
    body->interface.actions = actions;
    body->interface.action_count = G_N_ELEMENTS(actions);
    body->metrics = metrics;
    body->metric_count = G_N_ELEMENTS(metrics);
    body->pose_count = 2;
    return body;
}

static void reset(pn_body *body) {
    lever *self = (lever *)body;
    self->slow = self->fast = 0;
    pn_cue_reset(&self->cued);
}

static double position(const lever *self) {
    return self->gain * (self->slow - self->fast);
}

static void end_trial(lever *self, bool success) {
    int64_t took_us = self->timeout_us - self->cued.steps_left * PERIOD_US;
    pn_tally_event(&self->cued.body.tallies[COMPLETION], (double)took_us / (double)PN_US_PER_S);
    pn_tally_event(&self->cued.body.tallies[SUCCESS], success);
}

G_GNUC_NO_INLINE static void succeed(lever *self, int64_t step) {
    end_trial(self, true);
    pn_cue_hide(&self->cued);
    pn_cue_enter(&self->cued, step, REWARDING, self->reward_us, self->reward_us);
}

G_GNUC_NO_INLINE static void run_out(lever *self, int64_t step) {
    if (self->cued.phase == PAUSING) {
        pn_cue_show(&self->cued, step, 0);
        pn_cue_enter(&self->cued, step, RAISING, self->timeout_us, self->timeout_us);
        return;
    }
    if (self->cued.phase != REWARDING)
        end_trial(self, false);
    pn_cue_pause(&self->cued, step);
}

static int take_step(pn_body *body, int64_t step, const double *action) {
    lever *self = (lever *)body;
    double net = action[0] - action[1];
    self->slow = self->slow * self->slow_decay + net;
    self->fast = self->fast * self->fast_decay + net;

    self->cued.steps_left--;
    if (self->cued.phase == PRESSING && position(self) < -self->threshold)
        succeed(self, step);
    else if (self->cued.steps_left <= 0)
        run_out(self, step);
    else if (self->cued.phase == RAISING && position(self) > self->threshold)
        self->cued.phase = PRESSING;
    body->reward = self->cued.phase == REWARDING;
    return PN_GOES_ON;
}

static void describe_scene(const pn_body *body, cJSON *scene) {
    static const char *const phases[] = {"pausing", "raising", "pressing", "rewarding"};
    cJSON_AddNumberToObject(scene, "threshold", ((const lever *)body)->threshold);
    cJSON_AddItemToObject(scene, "phases", cJSON_CreateStringArray(phases, PHASE_COUNT));
}

static void write_pose(const pn_body *body, float *pose) {
    const lever *self = (const lever *)body;
    pose[0] = (float)position(self);
    pose[1] = (float)self->cued.phase;
}

const pn_body_kind pn_lever_kind = {
    {"lever", "On a cue, raise a lever and then press it, with two pools of neurons.", params},
    .create = create,
    .reset = reset,
    .step = take_step,
    .cue = pn_cue_set,
    .scene = describe_scene,
    .pose = write_pose,
};
