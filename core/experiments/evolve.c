/* Evolution. A round is a generation and a task is a mirrored pair, whose members live the same
 * starts. One last round tries the mean itself, which becomes the genome. */
#include <math.h>
#include <string.h>

#include "core/experiments/moments.h"
#include "core/experiments/strategy.h"
#include "core/experiments/subject.h"

enum { MAX_STAGES = 16, MAX_TERMS = 16, TEST_TASKS = 8, CURVE_POINTS = 200 };
enum { BEST, MEAN, DIVERGED, RECORD_COLUMNS };

typedef struct {
    int64_t horizon;
    double share;
} stage;

typedef struct {
    pn_experiment base;
    pn_subject subject;
    const char *name;
    bool replace;
    int64_t horizon;
    int generations, population, lives, starts;
    cJSON *stage_list, *scenarios, *objective;
    double end_penalty;
    pn_strategy strategy;

    stage stages[MAX_STAGES];
    int stage_count, term_count;
    int terms[MAX_TERMS];
    double weights[MAX_TERMS];
    int channels; /* that are normalised */
    double planned_steps;

    /* State. */
    double *normalisation, *moments;
    double *records; /* a row for each generation, then one for the mean */
    int64_t steps;
    double counted_steps; /* of `planned_steps` */
} evolution;

typedef struct {
    double fitness[2];
    int64_t steps;
    double moments[];
} outcome;

static const char *const optimisers[] = {[PN_ADAM] = "adam", [PN_PLAIN] = "plain", NULL};
static const char *const start_names[] = {"body", "narrow", "wide", NULL};

#define FIELD(member, type) PN_PARAM(evolution, member, type)
#define STRATEGY(member, type) #member, type, offsetof(evolution, strategy.member)
static const pn_param params[] = {
    {PN_SUBJECT_PARAM(evolution, preset, PN_NAME), PN_OPTIONAL, 0, 0,
     "The network and body to evolve, with defaults that suit them for the fields below."},
    {"from_genome", PN_NAME, offsetof(evolution, subject.genome), PN_OPTIONAL, 0, 0,
     "Goes on from a stored genome, with the settings that it was evolved with as defaults."},
    {PN_SUBJECT_PARAM(evolution, network, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "A network, or changes to that of the preset."},
    {PN_SUBJECT_PARAM(evolution, body, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "A body, or changes to that of the preset."},
    {PN_SUBJECT_PARAM(evolution, seed, PN_SEED), "0", 0, 0,
     "Keys the first genes, the mutations and the starts."},
    {"genome", PN_NAME, offsetof(evolution, name), PN_OPTIONAL, 0, 0,
     "The name to store the result under; by default job-ID."},
    {FIELD(replace, PN_BOOL), "false", 0, 0, "Whether a genome of that name may be overwritten."},
    {FIELD(horizon, PN_COUNT), "400", 1, 1e9, "The steps at which a training life is cut."},
    {"stages", PN_ARRAY, offsetof(evolution, stage_list), "[]", 0, MAX_STAGES,
     "Shorter horizons to begin with, each {\"horizon\", \"share\"} for that share of the "
     "generations. `horizon` caps them."},
    {FIELD(generations, PN_INT), "150", 1, 1e6, "How many generations."},
    {FIELD(population, PN_INT), "64", 2, 65536, "Members in each, an even number."},
    {FIELD(lives, PN_INT), "1", 1, 1000, "Lives of each member, whose fitness is their mean."},
    {FIELD(starts, PN_CHOICE), "\"body\"", 0, 0,
     "The body's starts in training. The genome's body keeps its own.", start_names},
    {FIELD(scenarios, PN_ARRAY), "[]", 0, 1000,
     "Protocols of perturbations, which a member's lives take in turn; [] is one of none."},
    {FIELD(objective, PN_OBJECT), "{\"reward\":1}", 1, MAX_TERMS,
     "Weights by metric. Fitness is the weighted sum of the metrics' totals over a life."},
    {FIELD(end_penalty, PN_REAL), "0", 0, 1e9, "Taken from the fitness of a life that ends early."},
    {STRATEGY(optimiser, PN_CHOICE), "\"adam\"", 0, 0, "How the mean follows the gradient.",
     optimisers},
    {STRATEGY(sigma, PN_REAL), "0.1", 1e-9, 1000, "The deviation of the mutations."},
    {STRATEGY(sigma_decay, PN_REAL), "0.999", 0.9, 1, "Its factor in each generation."},
    {STRATEGY(step, PN_REAL), "0.03", 0, 1000, "The optimiser's step."},
    {STRATEGY(step_decay, PN_REAL), "0.999", 0.5, 1, "Its factor in each generation."},
    {STRATEGY(weight_decay, PN_REAL), "0", 0, 1, "Pulls the genes towards zero."},
    {0},
};

/* The rows from here on are settings of training, which a genome records. */
enum { FIRST_TRAINING_ROW = 7 };

static const pn_param stage_params[] = {
    {PN_PARAM(stage, horizon, PN_COUNT), PN_REQUIRED, 1, 1e9, "The stage's horizon in steps."},
    {PN_PARAM(stage, share, PN_REAL), PN_REQUIRED, 0, 1, "Its share of the generations."},
    {0},
};

/* ---- Planning ---- */

static bool choose(pn_experiment *experiment, const pn_sources *sources, pn_error *error) {
    g_autoptr(cJSON) origin = NULL;
    if (!pn_subject_find(experiment, &((evolution *)experiment)->subject, sources, &origin, error))
        return false;
    pn_json_fill(experiment->settings, pn_json_get(origin, "evolve"));
    return true;
}

static bool read_stages(evolution *self, pn_error *error) {
    double shares = 0;
    for (cJSON *item = self->stage_list->child; item; item = item->next) {
        stage *next = &self->stages[self->stage_count];
        if (!pn_params_read(item, stage_params, next, error))
            return pn_error_within_index(error, (size_t)self->stage_count);
        shares += next->share;
        self->stage_count++;
    }
    return shares <= 1 + 1e-9 ||
           pn_fail(error, PN_INVALID, "the shares add up to %g, which is more than 1", shares);
}

static bool read_objective(evolution *self, pn_error *error) {
    for (const cJSON *term = self->objective->child; term; term = term->next) {
        int metric = pn_trial_find_metric(self->base.subject, term->string, term->string, error);
        if (metric < 0)
            return false;
        if (!(fabs(cJSON_GetNumberValue(term)) <= 1e9))
            return pn_fail_at(error, term->string, "a weight must be a number from -1e9 to 1e9");
        self->terms[self->term_count] = metric;
        self->weights[self->term_count++] = term->valuedouble;
    }
    return true;
}

static bool check_scenarios(const evolution *self, pn_error *error) {
    size_t index = 0;
    for (const cJSON *protocol = self->scenarios->child; protocol;
         protocol = protocol->next, index++)
        if (!pn_protocol_check(self->base.subject, protocol, error))
            return pn_error_within_index(error, index);
    return true;
}

static bool set_starts(evolution *self, pn_error *error) {
    cJSON *body = pn_json_get(self->base.runner_description, "body");
    if (self->starts == 0)
        return true;
    if (!pn_json_get(body, "starts"))
        return pn_fail_at(error, "starts", "the body \"%s\" has no choice of starts",
                          pn_json_text(body, "kind"));
    pn_json_set_text(body, "starts", start_names[self->starts]);
    return true;
}

static int64_t horizon_at(const evolution *self, int64_t generation) {
    double shares = 0;
    for (int i = 0; i < self->stage_count; i++) {
        shares += self->stages[i].share;
        if ((double)generation + 0.5 < shares * self->generations)
            return MIN(self->stages[i].horizon, self->horizon);
    }
    return self->horizon;
}

static void declare_state(evolution *self) {
    pn_state *state = self->base.state;
    const double *normalisation = pn_network_normalisation(pn_life_network(self->base.subject));
    if (normalisation) {
        self->channels = pn_life_body(self->base.subject)->interface.observation_count;
        size_t count = 2 * (size_t)self->channels;
        self->normalisation = pn_state_array(state, "evolve", "normalisation", PN_F64, NULL, count);
        memcpy(self->normalisation, normalisation, count * sizeof *normalisation);
    }
    self->moments =
        pn_state_array(state, "evolve", "moments", PN_F64, NULL, pn_moment_count(self->channels));
    self->records = pn_state_array(state, "evolve", "records", PN_F64, NULL,
                                   ((size_t)self->generations + 1) * RECORD_COLUMNS);
    pn_state_array(state, "evolve", "steps", PN_I64, &self->steps, 1);
    pn_state_array(state, "evolve", "counted_steps", PN_F64, &self->counted_steps, 1);
}

static bool open_evolution(pn_experiment *experiment, pn_error *error) {
    evolution *self = (evolution *)experiment;
    size_t count = 0;
    const float *genes = pn_network_genes(pn_life_network(experiment->subject), &count);
    if (count == 0)
        return pn_fail_at(
            error, "network",
            "the network has no genes to evolve; a sampling rule has some with \"scaffold\": true");
    if (self->population % 2)
        return pn_fail_at(error, "population", "\"population\" must be even, for mirrored pairs");
    if (!read_stages(self, error))
        return pn_error_within(error, "stages");
    if (!read_objective(self, error))
        return pn_error_within(error, "objective");
    if (!check_scenarios(self, error))
        return pn_error_within(error, "scenarios");
    if (!set_starts(self, error) ||
        !pn_strategy_start(&self->strategy, genes, count, self->subject.seed, experiment->state,
                           error))
        return false;
    declare_state(self);
    for (int generation = 0; generation <= self->generations; generation++)
        self->planned_steps += (double)horizon_at(self, generation);
    experiment->most_steps = self->planned_steps * self->population * self->lives;
    experiment->scratch_size = 2 * count * sizeof(float);
    return pn_experiment_make_room(
        experiment, MAX(self->population / 2, TEST_TASKS),
        sizeof(outcome) + pn_moment_count(self->channels) * sizeof(double), error);
}

static bool is_testing(const evolution *self) {
    return self->base.round == self->generations;
}

static pn_round shape(const pn_experiment *experiment) {
    const evolution *self = (const evolution *)experiment;
    int tasks = is_testing(self) ? TEST_TASKS : self->population / 2;
    return (pn_round){experiment->round > self->generations ? 0 : tasks,
                      experiment->largest.outcome_size};
}

/* ---- A pair ---- */

static void note_observation(void *context, const pn_step *step) {
    const pn_runner *runner = context;
    pn_moments_add(((outcome *)runner->outcome)->moments, step->observation,
                   ((const evolution *)runner->experiment)->channels);
}

/* Stage 2 l + m is life l of member m. */
static void give_birth(pn_runner *runner) {
    const evolution *self = (const evolution *)runner->experiment;
    const pn_strategy *strategy = &self->strategy;
    int64_t round = self->base.round;
    int start = runner->index * 2 * self->lives + (int)runner->stage;
    const float *genes = strategy->mean;
    if (!is_testing(self)) {
        float *noise = runner->scratch;
        if (!runner->scratch_ready)
            pn_strategy_draw(strategy, round, runner->index, noise);
        runner->scratch_ready = true;
        pn_strategy_member(strategy, round, noise, start % 2 ? -1 : 1, noise + strategy->count);
        genes = noise + strategy->count;
        start /= 2;
    }
    pn_life_rebirth(runner->life, pn_trial_seed(self->subject.seed, round, start), genes,
                    self->normalisation);
    int scenarios = cJSON_GetArraySize(self->scenarios);
    if (scenarios > 0)
        pn_protocol_apply(runner->life, cJSON_GetArrayItem(
                                            self->scenarios,
                                            (int)((round * self->lives +
                                                   (is_testing(self) ? start : runner->stage / 2)) %
                                                  scenarios)));
    runner->begun = true;
}

static double fitness_of(const evolution *self, const pn_life *life, pn_outcome end) {
    double fitness = end == PN_ENDED ? -self->end_penalty : 0;
    for (int i = 0; i < self->term_count; i++)
        fitness += self->weights[i] * pn_life_total(life, self->terms[i]).sum;
    bool sound = end != PN_FAULTED && isfinite(fitness) &&
                 isfinite(pn_network_check_health(pn_life_network(life)).weight_norm);
    return sound ? fitness : NAN;
}

static bool work(pn_runner *runner) {
    const evolution *self = (const evolution *)runner->experiment;
    outcome *result = runner->outcome;
    int64_t horizon = horizon_at(self, self->base.round);
    if (self->channels)
        pn_life_observe(runner->life, (pn_observer){.step = note_observation, .context = runner});
    for (; runner->stage < 2 * self->lives; runner->stage++, runner->begun = false) {
        if (!runner->begun)
            give_birth(runner);
        pn_outcome end = PN_REACHED;
        if (!pn_runner_live(runner, horizon, &end)) {
            double lived = (double)pn_steps_lived(runner->life) / (double)horizon;
            runner->share = ((double)runner->stage + lived) / (2 * self->lives);
            return false;
        }
        result->fitness[runner->stage % 2] += fitness_of(self, runner->life, end) / self->lives;
        result->steps += pn_steps_lived(runner->life);
    }
    return true;
}

/* ---- A generation ---- */

static double *record_of(const evolution *self, int64_t generation) {
    return self->records + generation * RECORD_COLUMNS;
}

static void keep_record(evolution *self, const double *fitness, int members) {
    double *record = record_of(self, self->base.round);
    record[BEST] = NAN;
    for (int i = 0; i < members; i++) {
        record[BEST] = fmax(record[BEST], fitness[i]);
        record[MEAN] += isnan(fitness[i]) ? 0 : fitness[i];
        record[DIVERGED] += isnan(fitness[i]) != 0;
    }
    record[MEAN] /= members - record[DIVERGED];
}

static void conclude(pn_experiment *experiment) {
    evolution *self = (evolution *)experiment;
    int members = 2 * experiment->shape.tasks;
    g_autofree double *fitness = g_new0(double, members);
    for (int pair = 0; pair < members / 2; pair++) {
        const outcome *result = pn_experiment_outcome(experiment, pair);
        memcpy(&fitness[2 * pair], result->fitness, sizeof result->fitness);
        self->steps += result->steps;
        pn_moments_merge(self->moments, result->moments, self->channels);
    }
    keep_record(self, fitness, members);
    self->counted_steps += (double)horizon_at(self, experiment->round);
    if (is_testing(self))
        return;
    pn_strategy_update(&self->strategy, experiment->round, fitness, members);
    pn_moments_normalise(self->moments, self->channels, self->normalisation);
}

/* ---- Figures ---- */

static double progress(const pn_experiment *experiment, double share) {
    const evolution *self = (const evolution *)experiment;
    return (self->counted_steps + share * (double)horizon_at(self, experiment->round)) /
           self->planned_steps;
}

/* Every `stride`th of the generations so far, and the latest. */
static cJSON *curve(const evolution *self, int64_t stride) {
    int64_t done = MIN(self->base.round, self->generations);
    cJSON *columns = cJSON_CreateObject();
    for (int64_t generation = (done - 1) % stride; done > 0 && generation < done;
         generation += stride) {
        const double *record = record_of(self, generation);
        const struct {
            const char *name;
            double value;
        } cells[] = {{"generation", (double)generation + 1},
                     {"horizon", (double)horizon_at(self, generation)},
                     {"mean", record[MEAN]},
                     {"best", record[BEST]},
                     {"diverged", record[DIVERGED]}};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            pn_json_append(columns, cells[i].name, cJSON_CreateNumber(cells[i].value));
    }
    return columns;
}

static cJSON *status(const pn_experiment *experiment) {
    const evolution *self = (const evolution *)experiment;
    int64_t done = MIN(experiment->round, self->generations);
    cJSON *figures = cJSON_CreateObject();
    pn_json_set_number(figures, "generation", (double)done);
    pn_json_set_number(figures, "steps", (double)self->steps);
    pn_json_set_number(figures, "fitness", done ? record_of(self, done - 1)[MEAN] : NAN);
    pn_json_set(figures, "curve", curve(self, done / CURVE_POINTS + 1));
    return figures;
}

static pn_genome *make_genome(const pn_experiment *experiment) {
    const evolution *self = (const evolution *)experiment;
    pn_genome *genome = pn_genome_of(experiment->subject);
    memcpy(genome->genes, self->strategy.mean, genome->gene_count * sizeof(float));
    if (self->normalisation)
        memcpy(genome->normalisation, self->normalisation,
               2 * (size_t)self->channels * sizeof(double));
    genome->training = cJSON_CreateObject();
    pn_json_set_text(genome->training, "preset", self->subject.preset);
    pn_json_set(genome->training, "seed", pn_json_seed(self->subject.seed));
    pn_json_set_number(genome->training, "fitness", record_of(self, self->generations)[MEAN]);
    cJSON *settings = cJSON_AddObjectToObject(genome->training, "evolve");
    for (const pn_param *param = params + FIRST_TRAINING_ROW; param->name; param++)
        pn_json_set(settings, param->name,
                    cJSON_Duplicate(pn_json_get(experiment->settings, param->name), true));
    return genome;
}

static cJSON *result(const pn_experiment *experiment) {
    const evolution *self = (const evolution *)experiment;
    g_autoptr(pn_genome) genome = make_genome(experiment);
    const double *test = record_of(self, self->generations);
    cJSON *figures = cJSON_CreateObject();
    pn_json_set_text(figures, "genome", self->name);
    pn_json_set(figures, "hash", pn_json_hash(pn_genome_hash(genome)));
    pn_json_set_number(figures, "fitness", test[DIVERGED] > 0 ? NAN : test[MEAN]);
    pn_json_set_number(figures, "steps", (double)self->steps);
    pn_json_set_number(figures, "genes", (double)genome->gene_count);
    double diverged = 0;
    for (int generation = 0; generation <= self->generations; generation++)
        diverged += record_of(self, generation)[DIVERGED];
    pn_json_set_number(figures, "diverged", diverged);
    pn_json_set(figures, "curve", curve(self, self->generations / (500 * CURVE_POINTS) + 1));
    return figures;
}

const pn_experiment_kind pn_evolve_kind = {
    {"evolve", "Tunes birth weights and rule coefficients by evolution strategies.", params},
    sizeof(evolution),
    (const char *const[]){"curve", NULL},
    (const char *const[]){"fitness", "steps", "diverged", NULL},
    .choose = choose,
    .open = open_evolution,
    .shape = shape,
    .conclude = conclude,
    .work = work,
    .progress = progress,
    .status = status,
    .result = result,
    .genome = make_genome,
    .rows = pn_rows_of_curve,
};
