/* Running a study's cells. A cell that a restart cuts short starts again; finished ones are kept.
 */
#include "core/experiments/study.h"

#include <string.h>

#include "core/bodies/models.h"

enum { UNSTARTED, EVOLVING, TESTING };
enum { MOST_PROBES = 64 };

#define FIELD(member, type) PN_PARAM(pn_study, member, type)
static const pn_param params[] = {
    {FIELD(arms, PN_ARRAY), PN_REQUIRED, 1, 100,
     "Presets, or objects with any of `name`, `preset`, `network`, `body`, `evolve`, `stability` "
     "and `recovery`. An `evolve` of false tests the arm as it is born."},
    {FIELD(horizons, PN_REALS), PN_OPTIONAL, 1, 32,
     "The training horizons; by default each arm's own."},
    {FIELD(seeds, PN_INT), "10", 1, 1000, "Training seeds for each group, from `seed` on."},
    {FIELD(seed, PN_SEED), "1", 0, 0, "The first of them."},
    {FIELD(lives, PN_INT), "2", 1, 1000, "Lives in the test of each genome."},
    {FIELD(steps, PN_COUNT), "100000", 1, 1e12, "The cap on those lives."},
    {FIELD(sweep, PN_OBJECT), "{}", 0, 8,
     "Values by JSON pointer into an arm, such as \"/evolve/sigma\". Each arm is run with every "
     "combination."},
    {FIELD(evolve, PN_ANY), PN_OPTIONAL, 0, 0, "Fields of every arm's evolve job, or false."},
    {FIELD(stability, PN_OBJECT), PN_OPTIONAL, 0, 0, "Fields of every arm's stability job."},
    {FIELD(recovery, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "Tests with this recovery job instead. Only arms with an `evolve` are then evolved."},
    {FIELD(metrics, PN_NAMES), "[\"reward\"]", 1, 8,
     "Those to keep against age: the body's, `reward`, and `weight_norm` or `turnover_per_h`."},
    {0},
};

/* Cells are built later and elsewhere, so each uploaded model is named with its hash now. */
static void pin_models(cJSON *value, bool names_model) {
    pn_error ignored;
    g_autofree char *pinned = NULL;
    g_autoptr(GBytes) found = names_model && cJSON_IsString(value)
                                  ? pn_model_find(value->valuestring, &pinned, &ignored)
                                  : NULL;
    if (found)
        cJSON_SetValuestring(value, pinned);
    for (cJSON *item = value->child; item; item = item->next)
        pin_models(item, item->string ? g_str_has_suffix(item->string, "model") : names_model);
}

static bool open_study(pn_experiment *experiment, pn_error *error) {
    pn_study *self = (pn_study *)experiment;
    if (self->evolve && !cJSON_IsObject(self->evolve) && !cJSON_IsBool(self->evolve))
        return pn_fail_at(error, "evolve", "\"evolve\" must be an object, or false");
    pin_models(experiment->settings, false);
    size_t outcome_size = pn_study_plan(self, error);
    return outcome_size && pn_experiment_make_room(experiment, self->group_count * self->seeds,
                                                   outcome_size, error);
}

static void close_study(pn_experiment *experiment) {
    cJSON_Delete(((pn_study *)experiment)->groups);
}

/* Adds the findings of the inner experiment, or else an error, to the outcome. */
static void write_findings(pn_runner *runner, const pn_error *error) {
    const pn_study *self = (const pn_study *)runner->experiment;
    char *text = runner->outcome;
    pn_error never;
    g_autoptr(cJSON) findings =
        *text ? pn_json_parse(text, strlen(text), &never) : cJSON_CreateObject();
    if (error)
        pn_json_set_text(findings, "error", error->detail);
    else
        pn_findings_add(self, findings, runner->inner->experiment);
    g_autofree char *printed = pn_json_print(findings);
    size_t size = g_strlcpy(text, printed, self->base.shape.outcome_size);
    g_assert(size < self->base.shape.outcome_size);
}

/* False if there is none: the cell is done, or cannot go on. */
static bool begin_next(pn_runner *runner) {
    const pn_study *self = (const pn_study *)runner->experiment;
    pn_error error;
    pn_experiment *next = NULL;
    if (runner->stage == UNSTARTED && pn_json_get(pn_cell_group(self, runner->index), "evolve")) {
        next = pn_cell_evolution(self, runner->index, &error);
        runner->stage = EVOLVING;
    } else if (runner->stage != TESTING) {
        g_autoptr(pn_genome) genome =
            runner->stage == EVOLVING ? pn_experiment_genome(runner->inner->experiment) : NULL;
        next = pn_cell_test(self, runner->index, genome, &error);
        runner->stage = TESTING;
    } else {
        error.kind = PN_OK;
    }
    if (!next && error.kind != PN_OK)
        write_findings(runner, &error);
    pn_runner_nest(runner, next);
    return next != NULL;
}

static bool work(pn_runner *runner) {
    if (runner->stage == UNSTARTED && !begin_next(runner))
        return true;
    while (pn_runner_work_inner(runner)) {
        write_findings(runner, NULL);
        if (!begin_next(runner))
            return true;
    }
    const cJSON *group = pn_cell_group((const pn_study *)runner->experiment, runner->index);
    double first = runner->stage == TESTING && pn_json_get(group, "evolve") ? 0.5 : 0;
    double last = runner->stage == TESTING ? 1 : 0.5;
    runner->share = first + (last - first) * pn_experiment_progress(runner->inner->experiment);
    return false;
}

static pn_cost cost(const pn_experiment *experiment, int64_t (*clock)(void), int64_t probe_us) {
    const pn_study *self = (const pn_study *)experiment;
    pn_cost total = {0};
    for (int cell = 0; cell < experiment->largest.tasks; cell += self->seeds) {
        pn_error never;
        bool evolves = pn_json_get(pn_cell_group(self, cell), "evolve");
        g_autoptr(pn_experiment) evolution = evolves ? pn_cell_evolution(self, cell, &never) : NULL;
        g_autoptr(pn_genome) genome = evolution ? pn_experiment_genome(evolution) : NULL;
        g_autoptr(pn_experiment) test = pn_cell_test(self, cell, genome, &never);
        pn_cost own =
            pn_experiment_cost(test, clock, probe_us / MIN(self->group_count, MOST_PROBES));
        double steps = own.steps + (evolution ? evolution->most_steps : 0);
        total.steps += steps * self->seeds;
        total.seconds += steps * self->seeds * own.seconds / own.steps;
    }
    return total;
}

const pn_experiment_kind pn_study_kind = {
    {"study", "Evolves and tests several arms over many seeds, with statistics.", params},
    sizeof(pn_study),
    (const char *const[]){"groups", "lives", NULL},
    (const char *const[]){"cells", "failed_cells", "least_survived_share", NULL},
    .open = open_study,
    .close = close_study,
    .shape = pn_single_round,
    .work = work,
    .result = pn_study_result,
    .rows = pn_rows_of_lives,
    .cost = cost,
};
