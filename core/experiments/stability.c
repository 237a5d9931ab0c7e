/* Stability: many unbroken lives, each a task, measured in windows of age that end at marks. Ages
 * count from birth, or from the fork. */
#include <math.h>
#include <string.h>

#include "core/experiments/statistics.h"
#include "core/experiments/subject.h"

enum { MAX_MARKS = 64, MAX_NUMBERS = 1000000 };
enum { SURVIVED = -1, DIVERGED = -2 };

typedef struct {
    pn_experiment base;
    pn_subject subject;
    int lives;
    int64_t steps, freeze_at;
    bool freeze;
    cJSON *mark_list, *perturbations;

    int64_t marks[MAX_MARKS + 1];
    int mark_count, metric_count;
    cJSON *protocol; /* the perturbations with the freeze, or NULL */
} stability;

/* Reading 0 is taken at the start, reading w + 1 at the end of window w or of the life in it. Each
 * has the weight norm, and then the total of each metric. */
typedef struct {
    int64_t steps, end, readings;
    pn_tally values[];
} outcome;

#define FIELD(member, type) PN_PARAM(stability, member, type)
static const pn_param params[] = {
    {PN_SUBJECT_PARAM(stability, genome, PN_NAME), PN_OPTIONAL, 0, 0,
     "Each life is a newborn of this genome."},
    {PN_SUBJECT_PARAM(stability, instance, PN_NAME), PN_OPTIONAL, 0, 0,
     "Or a fork of this instance, with noise of its own."},
    {PN_SUBJECT_PARAM(stability, at, PN_DURATION), PN_OPTIONAL, 0, 0,
     "The age of the instance to fork at; by default its present one."},
    {PN_SUBJECT_PARAM(stability, preset, PN_NAME), PN_OPTIONAL, 0, 0,
     "Or a newborn of this preset, with genes that have not been evolved."},
    {PN_SUBJECT_PARAM(stability, network, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "Changes to the network of the genome or preset."},
    {PN_SUBJECT_PARAM(stability, body, PN_OBJECT), PN_OPTIONAL, 0, 0, "Changes to its body."},
    {PN_SUBJECT_PARAM(stability, seed, PN_SEED), "0", 0, 0, "Keys the lives' starts and noise."},
    {FIELD(lives, PN_INT), "20", 1, 10000, "How many lives."},
    {FIELD(steps, PN_COUNT), "100000", 1, 1e12, "A life that lasts so many steps has survived."},
    {FIELD(freeze, PN_BOOL), "false", 0, 0, "Stops plasticity at the genome's training horizon."},
    {FIELD(freeze_at, PN_COUNT), PN_OPTIONAL, 0, 1e12, "Or after so many steps."},
    {"marks", PN_REALS, offsetof(stability, mark_list), PN_OPTIONAL, 1, MAX_MARKS,
     "The rising steps at which windows of age end; by default 100, 200, 500, 1000 and so on."},
    {FIELD(perturbations, PN_ARRAY), PN_OPTIONAL, 0, 255,
     "A protocol for every life. `after` counts from its start."},
    {0},
};

/* ---- Planning ---- */

static bool choose(pn_experiment *experiment, const pn_sources *sources, pn_error *error) {
    g_autoptr(cJSON) origin = NULL;
    cJSON *settings = experiment->settings;
    if (!pn_subject_find(experiment, &((stability *)experiment)->subject, sources, &origin, error))
        return false;
    if (!cJSON_IsTrue(pn_json_get(settings, "freeze")) ||
        cJSON_IsNumber(pn_json_get(settings, "freeze_at")))
        return true;
    double horizon = pn_json_number(pn_json_get(origin, "evolve"), "horizon");
    pn_json_set_number(settings, "freeze_at", horizon);
    return !isnan(horizon) ||
           pn_fail_at(error, "freeze", "there is no training horizon here: give \"freeze_at\"");
}

static bool read_marks(stability *self, pn_error *error) {
    double last = 0;
    for (const cJSON *mark = self->mark_list ? self->mark_list->child : NULL; mark;
         mark = mark->next) {
        if (mark->valuedouble <= last || mark->valuedouble != floor(mark->valuedouble))
            return pn_fail_at(error, "marks", "\"marks\" must be whole numbers that rise from 1");
        last = mark->valuedouble;
        if (last < (double)self->steps)
            self->marks[self->mark_count++] = (int64_t)last;
    }
    for (int64_t mark = 100; !self->mark_list && mark < self->steps;
         mark = self->mark_count % 3 == 2 ? mark / 2 * 5 : mark * 2)
        self->marks[self->mark_count++] = mark;
    self->marks[self->mark_count++] = self->steps;
    return true;
}

static bool make_protocol(stability *self, pn_error *error) {
    if (!pn_protocol_check(self->base.subject, self->perturbations, error))
        return pn_error_within(error, "perturbations");
    self->protocol = cJSON_Duplicate(self->perturbations, true);
    if (!pn_json_get(self->base.settings, "freeze_at"))
        return true;
    cJSON *freeze = cJSON_CreateObject();
    g_autofree char *after = g_strdup_printf("%" G_GINT64_FORMAT " steps", self->freeze_at);
    pn_json_set_text(freeze, "kind", "freeze");
    pn_json_set_text(freeze, "after", after);
    self->protocol = self->protocol ? self->protocol : cJSON_CreateArray();
    cJSON_AddItemToArray(self->protocol, freeze);
    return pn_protocol_check(self->base.subject, self->protocol, error) ||
           pn_fail_at(error, "freeze_at", "%s", error->detail);
}

static size_t reading_size(const stability *self) {
    return 1 + (size_t)self->metric_count;
}

static bool open_stability(pn_experiment *experiment, pn_error *error) {
    stability *self = (stability *)experiment;
    self->metric_count = pn_trial_metric_count(experiment->subject);
    if (!read_marks(self, error) || !make_protocol(self, error))
        return false;
    experiment->curve_points = self->mark_count;
    experiment->most_steps = (double)self->lives * (double)self->steps;
    size_t values = ((size_t)self->mark_count + 1) * reading_size(self);
    if (values * (size_t)self->lives > MAX_NUMBERS)
        return pn_fail_at(error, "lives",
                          "the result would hold more than %d numbers: give fewer lives or marks",
                          MAX_NUMBERS);
    return pn_experiment_make_room(experiment, self->lives,
                                   sizeof(outcome) + values * sizeof(pn_tally), error);
}

static void close_stability(pn_experiment *experiment) {
    cJSON_Delete(((stability *)experiment)->protocol);
}

/* ---- A life ---- */

static uint64_t seed_of(const stability *self, int index) {
    return pn_trial_seed(self->subject.seed, -1, index);
}

/* Returns the weight norm. */
static double take_reading(pn_runner *runner) {
    const stability *self = (const stability *)runner->experiment;
    outcome *result = runner->outcome;
    pn_tally *reading = result->values + (size_t)result->readings++ * reading_size(self);
    reading[0].sum = pn_network_check_health(pn_life_network(runner->life)).weight_norm;
    for (int i = 0; i < self->metric_count; i++)
        reading[1 + i] = pn_life_total(runner->life, pn_trial_metric(runner->life, i));
    return reading[0].sum;
}

static void start_life(pn_runner *runner) {
    const stability *self = (const stability *)runner->experiment;
    pn_subject_start(runner, &self->subject, seed_of(self, runner->index));
    pn_protocol_apply(runner->life, self->protocol);
    take_reading(runner);
    runner->begun = true;
}

static int64_t end_of(const pn_life *life) {
    int64_t end = 0;
    while (pn_life_body(life)->ends[end] != pn_life_cause(life))
        end++;
    return end;
}

static bool work(pn_runner *runner) {
    const stability *self = (const stability *)runner->experiment;
    outcome *result = runner->outcome;
    int64_t start = pn_steps_lived(self->base.subject);
    if (!runner->begun)
        start_life(runner);
    result->end = SURVIVED;
    for (; runner->stage < self->mark_count && result->end == SURVIVED; runner->stage++) {
        pn_outcome end = PN_REACHED;
        bool stopped = pn_runner_live(runner, start + self->marks[runner->stage], &end);
        result->steps = pn_steps_lived(runner->life) - start;
        runner->share = (double)result->steps / (double)self->steps;
        if (!stopped)
            return false;
        if (!isfinite(take_reading(runner)) || end == PN_FAULTED)
            result->end = DIVERGED;
        else if (end == PN_ENDED)
            result->end = end_of(runner->life);
    }
    return true;
}

/* ---- Figures ---- */

static const char *column_name(const stability *self, int column) {
    const pn_life *life = self->base.subject;
    return column ? pn_life_metric(life, pn_trial_metric(life, column - 1))->name : "weight_norm";
}

/* A metric's mean between two readings, or the weight norm at the second. */
static double mean_between(const stability *self, const outcome *life, int column, int64_t first,
                           int64_t last) {
    pn_tally from = life->values[(size_t)first * reading_size(self) + (size_t)column];
    pn_tally to = life->values[(size_t)last * reading_size(self) + (size_t)column];
    return column ? (to.sum - from.sum) / (to.count - from.count) : to.sum;
}

/* Only a life that completed a window counts in it. */
static double in_window(const stability *self, const outcome *life, int column, int window) {
    bool completed = window + 1 < life->readings - (life->end != SURVIVED);
    return completed ? mean_between(self, life, column, window, window + 1) : NAN;
}

static const char *end_name(const stability *self, int64_t end) {
    if (end >= 0)
        return pn_life_body(self->base.subject)->ends[end];
    return end == SURVIVED ? "survived" : "diverged";
}

static cJSON *describe_life(const stability *self, int index) {
    const outcome *life = pn_experiment_outcome(&self->base, index);
    int64_t last = life->readings - 1;
    cJSON *json = cJSON_CreateObject();
    pn_json_set(json, "seed", pn_json_seed(seed_of(self, index)));
    pn_json_set_number(json, "steps", (double)life->steps);
    pn_json_set_text(json, "end", end_name(self, life->end));
    pn_json_set_number(json, "reward",
                       life->values[(size_t)last * reading_size(self) + 1].sum -
                           life->values[1].sum);
    pn_json_set_number(json, "weight_growth",
                       mean_between(self, life, 0, 0, last) / mean_between(self, life, 0, 0, 0));
    cJSON *means = cJSON_AddObjectToObject(json, "means");
    cJSON *by_age = cJSON_AddObjectToObject(json, "by_age");
    for (int column = 0; column <= self->metric_count; column++) {
        const char *name = column_name(self, column);
        if (column > 0)
            pn_json_set_number(means, name, mean_between(self, life, column, 0, last));
        for (int window = 0; window < self->mark_count; window++)
            pn_json_append(by_age, name, cJSON_CreateNumber(in_window(self, life, column, window)));
    }
    return json;
}

static cJSON *describe_ages(const stability *self) {
    cJSON *ages = cJSON_CreateObject();
    for (int window = 0; window < self->mark_count; window++) {
        pn_json_append(ages, "from_step",
                       cJSON_CreateNumber(window ? (double)self->marks[window - 1] : 0));
        pn_json_append(ages, "to_step", cJSON_CreateNumber((double)self->marks[window]));
        for (int column = 0; column <= self->metric_count; column++) {
            pn_tally tally = {0};
            for (int i = 0; i < self->lives; i++) {
                double value =
                    in_window(self, pn_experiment_outcome(&self->base, i), column, window);
                tally = isnan(value) ? tally : (pn_tally){tally.sum + value, tally.count + 1};
            }
            if (column == 0)
                pn_json_append(ages, "alive", cJSON_CreateNumber(tally.count));
            pn_json_append(ages, column_name(self, column),
                           cJSON_CreateNumber(tally.sum / tally.count));
        }
    }
    return ages;
}

/* A life that is under way counts as censored at the age that it has reached. */
static cJSON *status(const pn_experiment *experiment) {
    const stability *self = (const stability *)experiment;
    g_autofree pn_lifespan *spans = g_new(pn_lifespan, self->lives);
    double oldest = 0;
    for (int i = 0; i < self->lives; i++) {
        const outcome *life = pn_experiment_outcome(experiment, i);
        spans[i] = experiment->given[i] || pn_experiment_finished(experiment)
                       ? (pn_lifespan){(double)life->steps, life->end == SURVIVED}
                       : (pn_lifespan){floor(experiment->shares[i] * (double)self->steps), true};
        oldest = fmax(oldest, spans[i].steps);
    }
    g_autoptr(GArray) curve = pn_kaplan_meier(spans, (size_t)self->lives);
    cJSON *figures = cJSON_CreateObject();
    pn_json_set_number(figures, "lives_done", self->lives - experiment->missing);
    pn_json_set_number(figures, "oldest_steps", oldest);
    pn_json_set(figures, "survival", pn_survival_json(curve));
    return figures;
}

static cJSON *result(const pn_experiment *experiment) {
    const stability *self = (const stability *)experiment;
    g_autofree pn_lifespan *spans = g_new(pn_lifespan, self->lives);
    cJSON *lives = cJSON_CreateArray();
    cJSON *ends = cJSON_CreateObject();
    int survived = 0;
    pn_tally reward = {0};
    for (int i = 0; i < self->lives; i++) {
        const outcome *life = pn_experiment_outcome(experiment, i);
        const char *end = end_name(self, life->end);
        cJSON *json = describe_life(self, i);
        cJSON_AddItemToArray(lives, json);
        spans[i] = (pn_lifespan){(double)life->steps, life->end == SURVIVED};
        survived += spans[i].censored;
        reward.sum += pn_json_number(json, "reward");
        reward.count += spans[i].steps;
        pn_json_set_number(ends, end, 1 + fmax(pn_json_number(ends, end), 0));
    }
    g_autoptr(GArray) curve = pn_kaplan_meier(spans, (size_t)self->lives);
    cJSON *figures = cJSON_CreateObject();
    pn_json_set_number(figures, "survived", survived);
    pn_json_set_number(figures, "survived_share", (double)survived / self->lives);
    pn_json_set_number(figures, "survival_at_least", pn_chance_at_least(survived, self->lives));
    pn_json_set_number(figures, "median_steps", pn_median_lifespan(curve));
    pn_json_set_number(figures, "mean_steps", pn_restricted_mean(curve, (double)self->steps));
    pn_json_set_number(figures, "mean_reward", reward.sum / reward.count);
    pn_json_set_number(figures, "steps", reward.count);
    pn_json_set(figures, "ends", ends);
    pn_json_set(figures, "subject_hash", pn_json_hash(pn_life_hash(experiment->subject)));
    pn_json_set(figures, "survival", pn_survival_json(curve));
    pn_json_set(figures, "by_age", describe_ages(self));
    pn_json_set(figures, "lives", lives);
    return figures;
}

const pn_experiment_kind pn_stability_kind = {
    {"stability", "Runs many unbroken lives, and reports how they fare with age.", params},
    sizeof(stability),
    (const char *const[]){"survival", "by_age", "lives", NULL},
    (const char *const[]){"survived", "survived_share", "survival_at_least", "median_steps",
                          "mean_steps", "mean_reward", "steps", NULL},
    .choose = choose,
    .open = open_stability,
    .close = close_stability,
    .shape = pn_single_round,
    .work = work,
    .status = status,
    .result = result,
    .rows = pn_rows_of_lives,
};
