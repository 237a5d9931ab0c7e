/* Perturbations of what the network senses. core/life/sensors.c carries them out. */
#include "core/life/perturbations/kinds.h"

typedef struct {
    cJSON *observations;
    double sd, probability;
    pn_duration delay;
    int64_t delay_steps;
} params;

#define OBSERVATIONS_PARAM                                                                         \
    {                                                                                              \
        PN_PARAM(params, observations, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,                   \
            "The observations, by default all."                                                    \
    }

static const pn_param noise_params[] = {
    OBSERVATIONS_PARAM,
    {PN_PARAM(params, sd, PN_REAL), "0.1", 0, PN_MAX_AMOUNT,
     "Standard deviation of the noise, in each observation's own unit."},
    {0},
};

static const pn_param dropout_params[] = {
    OBSERVATIONS_PARAM,
    {PN_PARAM(params, probability, PN_REAL), "0.5", 0, 1,
     "Chance that an observation is lost in a step; 1 blinds the sensor."},
    {0},
};

static const pn_param delay_params[] = {
    OBSERVATIONS_PARAM,
    {PN_PARAM(params, delay, PN_DURATION), "\"100ms\"", 0, 0,
     "Rounded up to whole steps; at most 1 s or 100 steps, whichever is longer."},
    {0},
};

static int count_observations(const pn_life *life) {
    return life->body->interface.observation_count;
}

static const char *name_observation(const pn_life *life, int index) {
    return life->body->interface.observations[index].name;
}

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set observations = {"observations", "observation", "observations",
                                               count_observations, name_observation};
    return pn_targets_find(life, self, &observations, error);
}

static bool prepare_delay(const pn_life *life, pn_perturbation *self, pn_error *error) {
    params *given = self->params;
    int64_t period_us = life->body->interface.period_us;
    given->delay_steps = given->delay.in_steps ? given->delay.amount
                                               : (given->delay.amount + period_us - 1) / period_us;
    if (given->delay_steps > life->sensors.longest_delay) {
        g_autofree char *longest = pn_duration_print(life->sensors.longest_delay * period_us);
        return pn_fail_at(error, "delay", "\"delay\" may be at most %s for this body", longest);
    }
    cJSON_AddNumberToObject(self->shown, "delay_steps", (double)given->delay_steps);
    return prepare(life, self, error);
}

/* A sensor with no noise keeps no seed, and so is exactly as it was built. */
static void set_random(const pn_perturbation *self, double *amounts, double *seeds, double amount) {
    pn_targets_set(self, amounts, amount);
    pn_targets_set(self, seeds, amount > 0 ? (double)self->timing.draw : 0);
}

static void add_noise(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                      pn_settings *settings) {
    set_random(self, settings->of[PN_KNOB_NOISE], settings->of[PN_KNOB_NOISE_SEED],
               ((const params *)self->params)->sd);
}

static void drop(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                 pn_settings *settings) {
    set_random(self, settings->of[PN_KNOB_DROPOUT], settings->of[PN_KNOB_DROPOUT_SEED],
               ((const params *)self->params)->probability);
}

static void delay(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                  pn_settings *settings) {
    pn_targets_set(self, settings->of[PN_KNOB_DELAY],
                   (double)((const params *)self->params)->delay_steps);
}

const pn_perturbation_kind pn_sensor_noise = {
    {"sensor_noise", "Adds Gaussian noise to observations, drawn afresh each step.", noise_params},
    sizeof(params),
    .on_steps = true,
    .random = true,
    .knobs = 1U << PN_KNOB_NOISE | 1U << PN_KNOB_NOISE_SEED,
    .prepare = prepare,
    .turn = add_noise,
};

const pn_perturbation_kind pn_sensor_dropout = {
    {"sensor_dropout", "Makes observations read zero in random steps.", dropout_params},
    sizeof(params),
    .on_steps = true,
    .random = true,
    .knobs = 1U << PN_KNOB_DROPOUT | 1U << PN_KNOB_DROPOUT_SEED,
    .prepare = prepare,
    .turn = drop,
};

const pn_perturbation_kind pn_sensor_delay = {
    {"sensor_delay", "Makes observations arrive late.", delay_params},
    sizeof(params),
    .on_steps = true,
    .knobs = 1U << PN_KNOB_DELAY,
    .prepare = prepare_delay,
    .turn = delay,
};
