/* Recovery. A first round brings each repeat to the point of the fork; in a second, each arm of
 * each repeat lives on from there. Bodies are reset when they fall, as an instance's is. */
#include <math.h>
#include <string.h>

#include "core/experiments/readings.h"
#include "core/experiments/statistics.h"

enum { TWIN, PERTURBED, FROZEN, WIRING_FROZEN, FRESH_NOISE, ARM_KINDS };
enum { MAX_BINS = 1000, DEFAULT_BINS = 24 };
#define RECOVERED_WITHIN 0.1

static const char *const arm_names[] = {"twin",          "perturbed",   "frozen",
                                        "wiring_frozen", "fresh_noise", NULL};

typedef struct {
    pn_experiment base;
    pn_subject subject;
    cJSON *perturbations, *controls;
    pn_duration warm_up, length, bin;
    int repeats;
    const char *metric;

    int arms[ARM_KINDS], arm_count, bins;
    int64_t warm_up_steps, bin_steps;
    size_t start_size;
    char *starts; /* state: for each repeat, a start */
} recovery;

/* A saved life. */
typedef struct {
    uint64_t size;
    char data[];
} start;

#define FIELD(member, type) PN_PARAM(recovery, member, type)
static const pn_param params[] = {
    {PN_SUBJECT_PARAM(recovery, instance, PN_NAME), PN_OPTIONAL, 0, 0, "The instance to fork."},
    {PN_SUBJECT_PARAM(recovery, at, PN_DURATION), PN_OPTIONAL, 0, 0,
     "Its age to fork at; by default its present one."},
    {PN_SUBJECT_PARAM(recovery, preset, PN_NAME), PN_OPTIONAL, 0, 0, "Or a newborn of a preset."},
    {PN_SUBJECT_PARAM(recovery, genome, PN_NAME), PN_OPTIONAL, 0, 0, "Or of a genome."},
    {PN_SUBJECT_PARAM(recovery, network, PN_OBJECT), PN_OPTIONAL, 0, 0, "Changes to its network."},
    {PN_SUBJECT_PARAM(recovery, body, PN_OBJECT), PN_OPTIONAL, 0, 0, "Changes to its body."},
    {PN_SUBJECT_PARAM(recovery, seed, PN_SEED), "0", 0, 0, "Keys the noise of the repeats."},
    {FIELD(warm_up, PN_DURATION), "\"0s\"", 0, 0, "How long it lives before the fork."},
    {FIELD(perturbations, PN_ANY), PN_REQUIRED, 0, 0,
     "A perturbation or a protocol, whose `after` counts from the fork."},
    {"for", PN_DURATION, offsetof(recovery, length), "\"6h\"", 1, 0, "How long each arm lives."},
    {FIELD(bin, PN_DURATION), PN_OPTIONAL, 1, 0, "The width of a bin; by default a 24th of that."},
    {FIELD(controls, PN_NAMES), "[\"frozen\",\"wiring_frozen\",\"fresh_noise\"]", 0, 3,
     "Perturbed with everything or only the wiring frozen; and untouched with other noise."},
    {FIELD(repeats, PN_INT), "1", 1, 100,
     "Runs with different noise. The first of an instance keeps its own."},
    {FIELD(metric, PN_NAME), "\"reward\"", 0, 0,
     "What the dip and the recovery are judged by. Higher must be better."},
    {0},
};

/* ---- Planning ---- */

static bool choose(pn_experiment *experiment, const pn_sources *sources, pn_error *error) {
    g_autoptr(cJSON) origin = NULL;
    return pn_subject_find(experiment, &((recovery *)experiment)->subject, sources, &origin, error);
}

static bool read_arms(recovery *self, pn_error *error) {
    for (const cJSON *name = self->controls->child; name; name = name->next)
        if (!g_strv_contains(arm_names + FROZEN, name->valuestring))
            return pn_fail_unknown(error, "controls", "control", name->valuestring,
                                   arm_names + FROZEN);
    for (int arm = 0; arm < ARM_KINDS; arm++) {
        bool wanted = arm < FROZEN;
        for (const cJSON *name = self->controls->child; name; name = name->next)
            wanted |= strcmp(name->valuestring, arm_names[arm]) == 0;
        if (wanted)
            self->arms[self->arm_count++] = arm;
    }
    return true;
}

static bool read_times(recovery *self, pn_error *error) {
    const pn_life *life = self->base.subject;
    int64_t steps = 0;
    if (!pn_steps_of(life, self->warm_up, "warm_up", 0, &self->warm_up_steps, error) ||
        !pn_steps_of(life, self->length, "for", 1, &steps, error))
        return false;
    self->bin_steps = (steps + DEFAULT_BINS - 1) / DEFAULT_BINS;
    if (self->bin.given && !pn_steps_of(life, self->bin, "bin", 1, &self->bin_steps, error))
        return false;
    self->bins = (int)MIN((steps + self->bin_steps - 1) / self->bin_steps, MAX_BINS + 1);
    return self->bins <= MAX_BINS ||
           pn_fail_at(error, "bin", "that makes more than %d bins", MAX_BINS);
}

/* The fork is at an age that differs from the subject's, so a protocol cannot name one. */
static bool check_perturbations(const recovery *self, pn_error *error) {
    const cJSON *protocol = self->perturbations;
    bool listed = cJSON_IsArray(protocol);
    for (const cJSON *item = listed ? protocol->child : protocol; item;
         item = listed ? item->next : NULL)
        if (pn_json_text(item, "at"))
            return pn_fail(error, PN_INVALID, "give \"after\", from the fork, in place of \"at\"");
    return pn_protocol_check(self->base.subject, protocol, error);
}

static size_t arm_size(const recovery *self) {
    return ((size_t)self->bins + 1) * pn_reading_size(self->base.subject) * sizeof(pn_tally);
}

static bool open_recovery(pn_experiment *experiment, pn_error *error) {
    recovery *self = (recovery *)experiment;
    if (!read_arms(self, error) || !read_times(self, error) ||
        pn_trial_find_metric(experiment->subject, self->metric, "metric", error) < 0 ||
        !(check_perturbations(self, error) || pn_error_within(error, "perturbations")))
        return false;
    /* A saved life is its memory at most, and a name for each field. */
    self->start_size = (experiment->runner_bytes + g_bytes_get_size(experiment->snapshot)) / 8 * 8;
    size_t repeats = (size_t)self->repeats;
    if (!pn_state_afford(experiment->state, (double)(repeats * self->start_size), error))
        return false;
    self->starts = pn_state_array(experiment->state, "recovery", "starts", PN_U8, NULL,
                                  repeats * self->start_size);
    experiment->curve_points = self->bins;
    experiment->most_steps =
        self->repeats *
        ((double)self->warm_up_steps + (double)self->bin_steps * self->bins * self->arm_count);
    return pn_experiment_make_uneven_room(
        experiment,
        (pn_round){self->repeats * self->arm_count, MAX(self->start_size, arm_size(self))},
        repeats * MAX(self->start_size, (size_t)self->arm_count * arm_size(self)), error);
}

static pn_round shape(const pn_experiment *experiment) {
    const recovery *self = (const recovery *)experiment;
    if (experiment->round == 0)
        return (pn_round){self->repeats, self->start_size};
    return (pn_round){experiment->round == 1 ? self->repeats * self->arm_count : 0, arm_size(self)};
}

static void conclude(pn_experiment *experiment) {
    recovery *self = (recovery *)experiment;
    size_t size = (size_t)self->repeats * self->start_size;
    if (experiment->round > 0)
        return;
    memcpy(self->starts, experiment->outcomes, size);
    memset(experiment->outcomes, 0, size);
}

/* ---- Living ---- */

static bool warm_up(pn_runner *runner) {
    const recovery *self = (const recovery *)runner->experiment;
    const pn_clock *clock = pn_life_clock(self->base.subject);
    int64_t first = (clock->tick + clock->ticks_per_step - 1) / clock->ticks_per_step;
    if (!runner->begun)
        pn_subject_start(runner, &self->subject,
                         runner->index ? pn_trial_seed(self->subject.seed, -1, runner->index)
                                       : clock->seed);
    runner->begun = true;
    pn_outcome end = PN_REACHED;
    bool there = pn_runner_live(runner, first + self->warm_up_steps, &end);
    runner->share =
        (double)(pn_steps_lived(runner->life) - first) / ((double)self->warm_up_steps + 1);
    if (!there)
        return false;
    g_autoptr(GBytes) saved = pn_life_save(runner->life);
    start *result = runner->outcome;
    result->size = g_bytes_get_size(saved);
    g_assert(sizeof *result + result->size <= self->start_size);
    memcpy(result->data, g_bytes_get_data(saved, NULL), result->size);
    return true;
}

static void begin_arm(pn_runner *runner) {
    const recovery *self = (const recovery *)runner->experiment;
    int arm = self->arms[runner->index % self->arm_count];
    int repeat = runner->index / self->arm_count;
    const start *from = (const start *)(self->starts + (size_t)repeat * self->start_size);
    g_autoptr(GBytes) saved = g_bytes_new_static(from->data, from->size);
    pn_error never;
    pn_life_load(runner->life, saved, &never);
    pn_reading_take(runner->life, runner->outcome);
    if (arm == FRESH_NOISE)
        pn_life_reseed(runner->life, pn_trial_seed(self->subject.seed, -2, repeat));
    else if (arm != TWIN)
        pn_protocol_apply(runner->life, self->perturbations);
    if (arm == FROZEN || arm == WIRING_FROZEN) {
        g_autoptr(cJSON) freeze = cJSON_CreateObject();
        pn_json_set_text(freeze, "kind", arm == FROZEN ? "freeze" : "freeze_wiring");
        pn_protocol_apply(runner->life, freeze);
    }
    runner->begun = true;
}

/* A life that faults stands still, so its later bins are empty. */
static bool work(pn_runner *runner) {
    const recovery *self = (const recovery *)runner->experiment;
    pn_life_set_trial(runner->life, false);
    if (self->base.round == 0)
        return warm_up(runner);
    if (!runner->begun)
        begin_arm(runner);
    pn_tally *readings = runner->outcome;
    int64_t first = (int64_t)readings[1].count;
    for (; runner->stage < self->bins; runner->stage++) {
        pn_outcome end = PN_REACHED;
        runner->share = (double)runner->stage / self->bins;
        if (!pn_runner_live(runner, first + (runner->stage + 1) * self->bin_steps, &end))
            return false;
        pn_reading_take(runner->life,
                        readings + (size_t)(runner->stage + 1) * pn_reading_size(runner->life));
    }
    return true;
}

/* ---- Figures ---- */

static double progress(const pn_experiment *experiment, double share) {
    const recovery *self = (const recovery *)experiment;
    double warm = self->repeats * (double)self->warm_up_steps / experiment->most_steps;
    return experiment->round == 0 ? warm * share : warm + (1 - warm) * share;
}

static double bin_seconds(const recovery *self) {
    return (double)(self->bin_steps * pn_life_body(self->base.subject)->interface.period_us) / 1e6;
}

static double mean_of(const cJSON *curve) {
    pn_tally tally = {0};
    for (const cJSON *bin = curve->child; bin; bin = bin->next)
        if (!isnan(bin->valuedouble))
            tally = (pn_tally){tally.sum + bin->valuedouble, tally.count + 1};
    return tally.sum / tally.count;
}

/* It has recovered at the end of the first of two bins in a row, from its deepest on, that are
 * within a tenth of the twin. The last bin needs no second. */
static void compare(const recovery *self, const cJSON *curves, const cJSON *twins, cJSON *row) {
    const cJSON *own = pn_json_get(curves, self->metric);
    const cJSON *twin = pn_json_get(twins, self->metric);
    double level = fabs(mean_of(twin));
    double deficits[MAX_BINS + 1] = {0};
    int deepest = 0;
    int bin = 0;
    for (const cJSON *a = own->child, *b = twin->child; a; a = a->next, b = b->next, bin++) {
        deficits[bin] = (b->valuedouble - a->valuedouble) / level;
        deepest = deficits[bin] > deficits[deepest] ? bin : deepest;
    }
    bin = deepest;
    while (bin < self->bins &&
           !(deficits[bin] <= RECOVERED_WITHIN && deficits[bin + 1] <= RECOVERED_WITHIN))
        bin++;
    bool dipped = !(deficits[deepest] <= RECOVERED_WITHIN);
    double length_s = self->bins * bin_seconds(self);
    double reward_gap =
        mean_of(pn_json_get(twins, "reward")) - mean_of(pn_json_get(curves, "reward"));
    pn_json_set_number(row, "mean", mean_of(own));
    pn_json_set_number(row, "dip", MAX(0, deficits[deepest]));
    pn_json_set_number(row, "recovered", !dipped || bin < self->bins);
    pn_json_set_number(row, "recovery_s", dipped * MIN((bin + 1) * bin_seconds(self), length_s));
    pn_json_set_number(row, "reward_lost", reward_gap * self->bins * (double)self->bin_steps);
    pn_json_set_number(row, "turnover_per_h", mean_of(pn_json_get(curves, "turnover_per_h")));
}

static cJSON *curves_of(const recovery *self, int repeat, int place) {
    cJSON *curves = cJSON_CreateObject();
    pn_readings_add_curves(curves, self->base.subject,
                           pn_experiment_outcome(&self->base, repeat * self->arm_count + place),
                           self->bins + 1);
    return curves;
}

static void add_arm(const recovery *self, int place, cJSON *figures) {
    const char *name = arm_names[self->arms[place]];
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    g_autofree const cJSON **each = g_new0(const cJSON *, self->repeats);
    g_autofree double *values = g_new(double, self->repeats);
    for (int repeat = 0; repeat < self->repeats; repeat++) {
        g_autoptr(cJSON) twins = curves_of(self, repeat, 0);
        cJSON *row = cJSON_CreateObject();
        g_ptr_array_add(curves, curves_of(self, repeat, place));
        pn_json_set_text(row, "arm", name);
        pn_json_set_number(row, "repeat", repeat);
        compare(self, curves->pdata[repeat], twins, row);
        pn_json_append(figures, "lives", row);
        each[repeat] = row;
    }
    cJSON *arm = cJSON_CreateObject();
    pn_json_set_text(arm, "arm", name);
    for (const cJSON *figure = pn_json_get(each[0], "mean"); figure; figure = figure->next) {
        for (int repeat = 0; repeat < self->repeats; repeat++)
            values[repeat] = pn_json_number(each[repeat], figure->string);
        pn_interval interval = pn_bootstrap_mean(values, (size_t)self->repeats, 0);
        pn_json_set(arm, figure->string, pn_interval_json(interval));
        if (self->arms[place] == PERTURBED)
            pn_json_set_number(figures, figure->string, interval.estimate);
    }
    cJSON *means = cJSON_AddObjectToObject(arm, "curves");
    for (const cJSON *curve = ((cJSON *)curves->pdata[0])->child; curve; curve = curve->next) {
        for (int repeat = 0; repeat < self->repeats; repeat++)
            each[repeat] = pn_json_get(curves->pdata[repeat], curve->string);
        pn_json_set(means, curve->string, pn_mean_curve(each, self->repeats, false));
    }
    pn_json_append(figures, "arms", arm);
}

static cJSON *result(const pn_experiment *experiment) {
    const recovery *self = (const recovery *)experiment;
    cJSON *figures = cJSON_CreateObject();
    for (int place = 0; place < self->arm_count; place++)
        add_arm(self, place, figures);
    for (int bin = 0; bin < self->bins; bin++)
        pn_json_append(figures, "to_s", cJSON_CreateNumber((bin + 1) * bin_seconds(self)));
    pn_json_set(figures, "subject_hash", pn_json_hash(pn_life_hash(experiment->subject)));
    return figures;
}

const pn_experiment_kind pn_recovery_kind = {
    {"recovery", "Perturbs a fork, and compares it with an untouched twin and controls.", params},
    sizeof(recovery),
    (const char *const[]){"arms", "lives", "to_s", NULL},
    (const char *const[]){"mean", "dip", "recovered", "recovery_s", "reward_lost", "turnover_per_h",
                          NULL},
    .choose = choose,
    .open = open_recovery,
    .shape = shape,
    .conclude = conclude,
    .work = work,
    .progress = progress,
    .result = result,
    .rows = pn_rows_of_lives,
};
