/* Analysis: one life of a sampling network, watched closely. It takes snapshots of theta, and in
 * the interval before a chosen snapshot averages each neuron's spikes over the trials of its task.
 */
#include <math.h>
#include <string.h>

#include "core/experiments/readings.h"
#include "core/experiments/spines.h"

enum { MAX_INTERVALS = 250, MAX_SYNAPSES = 20000, MAX_NEURONS = 256, TRIAL_BINS = 40 };

typedef struct {
    pn_experiment base;
    pn_subject subject;
    cJSON *perturbations;
    pn_duration length, interval, trials_at, trial_length;
    const char *trigger;

    int intervals, trial_interval, trigger_channel;
    int64_t interval_steps, trial_bin_ticks;
    size_t synapse_count, pair_stride;
    uint8_t *follows;
    int32_t *rows; /* of each neuron among the averages, or -1 */
    int row_count;
} analysis;

typedef struct {
    int64_t trials, trial_tick, triggered;
    uint32_t spikes[MAX_NEURONS][TRIAL_BINS];
    uint32_t visits[TRIAL_BINS]; /* the trials that lasted into each bin */
    pn_tally readings[];         /* and then the snapshots */
} outcome;

#define FIELD(member, type) PN_PARAM(analysis, member, type)
static const pn_param params[] = {
    {PN_SUBJECT_PARAM(analysis, instance, PN_NAME), PN_OPTIONAL, 0, 0,
     "The instance whose fork is watched. It keeps its noise."},
    {PN_SUBJECT_PARAM(analysis, at, PN_DURATION), PN_OPTIONAL, 0, 0,
     "Its age to fork at; by default its present one."},
    {PN_SUBJECT_PARAM(analysis, preset, PN_NAME), PN_OPTIONAL, 0, 0, "Or a newborn of a preset."},
    {PN_SUBJECT_PARAM(analysis, genome, PN_NAME), PN_OPTIONAL, 0, 0, "Or of a genome."},
    {PN_SUBJECT_PARAM(analysis, network, PN_OBJECT), PN_OPTIONAL, 0, 0, "Changes to its network."},
    {PN_SUBJECT_PARAM(analysis, body, PN_OBJECT), PN_OPTIONAL, 0, 0, "Changes to its body."},
    {PN_SUBJECT_PARAM(analysis, seed, PN_SEED), "0", 0, 0, "The seed of a newborn."},
    {FIELD(perturbations, PN_ANY), PN_OPTIONAL, 0, 0, "A perturbation or a protocol for the life."},
    {"for", PN_DURATION, offsetof(analysis, length), "\"24h\"", 1, 0, "How long it lives."},
    {FIELD(interval, PN_DURATION), "\"1h\"", 1, 0, "The time between snapshots of theta."},
    {FIELD(trigger, PN_NAME), PN_OPTIONAL, 0, 0,
     "An observation that rises through 0.5 when a trial starts; by default `cue`, if there is "
     "one."},
    {FIELD(trials_at, PN_DURATION), PN_OPTIONAL, 1, 0,
     "Trials are averaged in the interval that ends after this long; by default in the last."},
    {FIELD(trial_length, PN_DURATION), "\"1.2s\"", 1, 0, "How much of each trial is averaged."},
    {0},
};

/* ---- Planning ---- */

static bool choose(pn_experiment *experiment, const pn_sources *sources, pn_error *error) {
    g_autoptr(cJSON) origin = NULL;
    return pn_subject_find(experiment, &((analysis *)experiment)->subject, sources, &origin, error);
}

/* Walks over the synapses of every `pair_stride`th pair, fills in whichever of the two arrays is
 * not NULL, and returns their number. */
static size_t sample_synapses(const analysis *self, const pn_life *life, float *theta,
                              uint8_t *follows) {
    const pn_network *network = pn_life_network(life);
    size_t count = 0;
    size_t pairs = 0;
    for (int projection = 0; projection < pn_network_projection_count(network); projection++) {
        pn_projection_info info = pn_network_projection(network, projection);
        g_autofree pn_synapse *all = g_new(pn_synapse, info.synapses + 1);
        pn_network_synapses(network, projection, all);
        for (size_t i = 0; info.rewires && i < info.synapses; i++) {
            bool same = i > 0 && all[i].pre == all[i - 1].pre && all[i].post == all[i - 1].post;
            pairs += !same;
            if ((pairs - 1) % self->pair_stride != 0)
                continue;
            if (theta)
                theta[count] = all[i].theta;
            if (follows)
                follows[count] = same;
            count++;
        }
    }
    return count;
}

static bool choose_synapses(analysis *self, pn_error *error) {
    const pn_life *life = self->base.subject;
    self->pair_stride = 1;
    self->pair_stride += sample_synapses(self, life, NULL, NULL) / MAX_SYNAPSES;
    self->synapse_count = sample_synapses(self, life, NULL, NULL);
    self->follows = PN_ALLOC(self->base.state, uint8_t, self->synapse_count);
    return sample_synapses(self, life, NULL, self->follows) > 0 ||
           pn_fail(error, PN_INVALID, "an analysis needs a network with sampling synapses");
}

static bool choose_neurons(analysis *self, pn_error *error) {
    const pn_network *network = pn_life_network(self->base.subject);
    const pn_interface *body = &pn_life_body(self->base.subject)->interface;
    self->rows = PN_ALLOC(self->base.state, int32_t, pn_network_neuron_count(network));
    for (int i = 0; i < pn_network_population_count(network); i++) {
        pn_population_info info = pn_network_population(network, i);
        for (uint32_t neuron = info.first; neuron < info.first + info.size; neuron++)
            self->rows[neuron] = info.spiking && !info.input && self->row_count < MAX_NEURONS
                                     ? self->row_count++
                                     : -1;
    }
    self->trigger_channel = body->observation_count - 1;
    while (self->trigger_channel >= 0 && strcmp(body->observations[self->trigger_channel].name,
                                                self->trigger ? self->trigger : "cue") != 0)
        self->trigger_channel--;
    return self->trigger_channel >= 0 || !self->trigger ||
           pn_fail_at(error, "trigger", "the body has no observation \"%s\"", self->trigger);
}

static bool read_times(analysis *self, pn_error *error) {
    const pn_life *life = self->base.subject;
    int64_t steps = 0;
    int64_t trials_at = 0;
    int64_t trial_steps = 0;
    if (!pn_steps_of(life, self->length, "for", 1, &steps, error) ||
        !pn_steps_of(life, self->interval, "interval", 1, &self->interval_steps, error) ||
        !pn_steps_of(life, self->trials_at, "trials_at", 0, &trials_at, error) ||
        !pn_steps_of(life, self->trial_length, "trial_length", 1, &trial_steps, error))
        return false;
    int64_t intervals = (steps + self->interval_steps - 1) / self->interval_steps;
    if (intervals < 2 || intervals > MAX_INTERVALS)
        return pn_fail_at(error, "interval", "\"for\" must hold 2 to %d intervals", MAX_INTERVALS);
    self->intervals = (int)intervals;
    self->trial_interval =
        (int)(((trials_at ? trials_at : steps) - 1) / self->interval_steps % (1 << 30));
    self->trial_bin_ticks =
        (trial_steps * pn_life_clock(life)->ticks_per_step + TRIAL_BINS - 1) / TRIAL_BINS;
    return trials_at <= steps || pn_fail_at(error, "trials_at", "\"trials_at\" is after the end");
}

static size_t readings_size(const analysis *self) {
    return ((size_t)self->intervals + 1) * pn_reading_size(self->base.subject);
}

static bool open_analysis(pn_experiment *experiment, pn_error *error) {
    analysis *self = (analysis *)experiment;
    if (!read_times(self, error) || !choose_synapses(self, error) || !choose_neurons(self, error))
        return false;
    if (!pn_protocol_check(experiment->subject, self->perturbations, error))
        return pn_error_within(error, "perturbations");
    experiment->most_steps = (double)self->interval_steps * self->intervals;
    size_t floats = ((size_t)self->intervals + 1) * self->synapse_count;
    return pn_experiment_make_room(
        experiment, 1,
        sizeof(outcome) + readings_size(self) * sizeof(pn_tally) + (floats / 2 + 1) * 8, error);
}

/* ---- Living ---- */

static float *snapshot_of(const analysis *self, const outcome *result, int64_t index) {
    return (float *)(result->readings + readings_size(self)) + (size_t)index * self->synapse_count;
}

static void count_spikes(void *context, int64_t tick, const uint32_t *neurons, size_t count) {
    const pn_runner *runner = context;
    const analysis *self = (const analysis *)runner->experiment;
    outcome *result = runner->outcome;
    int64_t bin = (tick - result->trial_tick) / self->trial_bin_ticks;
    for (size_t i = 0; result->trials > 0 && bin < TRIAL_BINS && i < count; i++)
        if (self->rows[neurons[i]] >= 0)
            result->spikes[self->rows[neurons[i]]][bin]++;
}

static void count_trial(void *context, const pn_step *step) {
    const pn_runner *runner = context;
    const analysis *self = (const analysis *)runner->experiment;
    outcome *result = runner->outcome;
    bool triggered = step->observation[self->trigger_channel] > 0.5;
    if (triggered && result->triggered == 0) {
        int64_t bins =
            result->trials ? (step->tick - result->trial_tick) / self->trial_bin_ticks : TRIAL_BINS;
        for (int64_t bin = 0; bin < TRIAL_BINS; bin++)
            result->visits[bin] += bin <= bins;
        result->trials++;
        result->trial_tick = step->tick;
    }
    result->triggered = triggered;
}

static void take_snapshot(pn_runner *runner, int64_t index) {
    const analysis *self = (const analysis *)runner->experiment;
    outcome *result = runner->outcome;
    pn_reading_take(runner->life, result->readings + (size_t)index * pn_reading_size(runner->life));
    sample_synapses(self, runner->life, snapshot_of(self, result, index), NULL);
}

static bool work(pn_runner *runner) {
    const analysis *self = (const analysis *)runner->experiment;
    pn_life_set_trial(runner->life, false);
    if (!runner->begun) {
        pn_subject_start(runner, &self->subject, pn_life_clock(self->base.subject)->seed);
        pn_protocol_apply(runner->life, self->perturbations);
        take_snapshot(runner, 0);
        ((outcome *)runner->outcome)->triggered = true;
        runner->begun = true;
    }
    for (; runner->stage < self->intervals; take_snapshot(runner, ++runner->stage)) {
        const pn_observer watcher = {{count_spikes, .context = runner}, count_trial, NULL, runner};
        bool watched = runner->stage == self->trial_interval && self->trigger_channel >= 0;
        pn_life_observe(runner->life, watched ? watcher : (pn_observer){0});
        pn_outcome end = PN_REACHED;
        runner->share = (double)runner->stage / self->intervals;
        int64_t goal =
            pn_steps_lived(self->base.subject) + (runner->stage + 1) * self->interval_steps;
        if (!pn_runner_live(runner, goal, &end))
            return false;
    }
    return true;
}

/* ---- Figures ---- */

static int peak_of(const double *rates_hz) {
    int peak = 0;
    for (int bin = 1; bin < TRIAL_BINS; bin++)
        peak = rates_hz[bin] > rates_hz[peak] ? bin : peak;
    return peak;
}

/* {"trials", "bin_s", "neurons", "rates_hz"}, with the neurons in the order of their peaks. */
static cJSON *describe_trials(const analysis *self, const outcome *result) {
    const pn_life *life = self->base.subject;
    double bin_s = pn_clock_seconds(pn_life_clock(life), self->trial_bin_ticks);
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "trials", (double)result->trials);
    pn_json_set_number(json, "bin_s", bin_s);
    for (int peak = 0; result->trials > 0 && peak < TRIAL_BINS; peak++) {
        for (uint32_t neuron = 0; neuron < pn_network_neuron_count(pn_life_network(life));
             neuron++) {
            double rates_hz[TRIAL_BINS] = {0};
            for (int bin = 0; self->rows[neuron] >= 0 && bin < TRIAL_BINS; bin++)
                rates_hz[bin] =
                    result->spikes[self->rows[neuron]][bin] / bin_s / result->visits[bin];
            if (self->rows[neuron] < 0 || peak_of(rates_hz) != peak)
                continue;
            pn_json_append(json, "neurons", cJSON_CreateNumber(neuron));
            pn_json_append(json, "rates_hz", cJSON_CreateDoubleArray(rates_hz, TRIAL_BINS));
        }
    }
    return json;
}

static cJSON *result(const pn_experiment *experiment) {
    const analysis *self = (const analysis *)experiment;
    const outcome *life = pn_experiment_outcome(experiment, 0);
    const pn_spines spines = {snapshot_of(self, life, 0), (size_t)self->intervals + 1,
                              self->synapse_count, self->follows};
    double interval_s =
        (double)(self->interval_steps * pn_life_body(experiment->subject)->interface.period_us) /
        1e6;
    cJSON *curves = cJSON_CreateObject();
    for (int i = 1; i <= self->intervals; i++)
        pn_json_append(curves, "to_s", cJSON_CreateNumber(i * interval_s));
    pn_readings_add_curves(curves, experiment->subject, life->readings, self->intervals + 1);
    pn_spines_add_curves(&spines, curves);

    cJSON *figures = cJSON_CreateObject();
    for (const char *const *name = experiment->kind->figures; *name; name++)
        pn_json_set_number(figures, *name, pn_json_get(curves, *name)->child->prev->valuedouble);
    pn_json_set_number(figures, "interval_s", interval_s);
    pn_json_set_number(figures, "synapses_sampled", (double)self->synapse_count);
    pn_json_set(figures, "subject_hash", pn_json_hash(pn_life_hash(experiment->subject)));
    pn_json_set(figures, "curve", curves);
    pn_json_set(figures, "spine_survival", pn_spines_survival(&spines));
    pn_json_set(figures, "components", pn_spines_path(&spines));
    pn_json_set(figures, "activity", describe_trials(self, life));
    return figures;
}

const pn_experiment_kind pn_analysis_kind = {
    {"analysis", "Watches the spines, theta and activity of one life of a sampling network.",
     params},
    sizeof(analysis),
    (const char *const[]){"curve", "spine_survival", "components", "activity", NULL},
    (const char *const[]){"reward", "functional", "replaced", "weight_correlation",
                          "independent_share", NULL},
    .choose = choose,
    .open = open_analysis,
    .shape = pn_single_round,
    .work = work,
    .result = result,
    .rows = pn_rows_of_curve,
};
