/* Runners: each works through tasks on one life of its own, a bounded number of ticks at a time. */
#include <string.h>

#include "core/base/maths.h"
#include "core/experiments/kind.h"

/* pn_experiment_bytes has counted the runner's memory, so no limit applies here. */
pn_runner *pn_runner_new(pn_experiment *experiment, pn_error *error) {
    g_autoptr(pn_runner) runner = g_new(pn_runner, 1);
    *runner = (pn_runner){experiment, .state = pn_state_new(SIZE_MAX)};
    pn_state_array(runner->state, "task", "stage", PN_I64, &runner->stage, 1);
    pn_state_array(runner->state, "task", "begun", PN_I64, &runner->begun, 1);
    runner->outcome = pn_state_array(runner->state, "task", "outcome", PN_U8, NULL,
                                     experiment->largest.outcome_size);
    runner->scratch = pn_state_alloc(runner->state, experiment->scratch_size, 1);
    if (experiment->subject) {
        runner->life = pn_life_new(experiment->runner_description, SIZE_MAX, error);
        if (!runner->life)
            return NULL;
        pn_life_set_trial(runner->life, true);
    }
    return g_steal_pointer(&runner);
}

void pn_runner_free(pn_runner *runner) {
    if (!runner)
        return;
    pn_runner_nest(runner, NULL);
    pn_life_free(runner->life);
    pn_state_free(runner->state);
    g_free(runner);
}

GBytes *pn_runner_bookmark(const pn_runner *runner) {
    if (!runner->life)
        return NULL;
    GByteArray *archive = g_byte_array_new();
    g_autoptr(GBytes) life = pn_life_save(runner->life);
    pn_state_save(runner->state, archive);
    pn_archive_put_bytes(archive, "life", life);
    return g_byte_array_free_to_bytes(archive);
}

static bool load_bookmark(pn_runner *runner, GBytes *bookmark, pn_error *error) {
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(bookmark, error);
    g_autoptr(GBytes) life = entries ? pn_archive_get_bytes(entries, "life", error) : NULL;
    return life && pn_state_load(runner->state, entries, error) &&
           pn_life_load(runner->life, life, error);
}

bool pn_runner_begin(pn_runner *runner, pn_task task, pn_error *error) {
    runner->index = task.index;
    runner->stage = runner->begun = 0;
    runner->share = 0;
    runner->scratch_ready = false;
    memset(runner->outcome, 0, runner->experiment->largest.outcome_size);
    return !task.bookmark || load_bookmark(runner, task.bookmark, error);
}

const void *pn_runner_work(pn_runner *runner, int64_t ticks) {
    runner->ticks_left = ticks;
    unsigned mode = pn_maths_enter();
    bool done = runner->experiment->kind->work(runner);
    pn_maths_leave(mode);
    return done ? runner->outcome : NULL;
}

double pn_runner_share(const pn_runner *runner) {
    return runner->share;
}

bool pn_runner_live(pn_runner *runner, int64_t steps, pn_outcome *outcome) {
    const pn_clock *clock = pn_life_clock(runner->life);
    int64_t start = clock->tick;
    int64_t goal = steps * clock->ticks_per_step;
    if (runner->ticks_left <= 0)
        return false;
    *outcome = pn_life_run(runner->life, start + MIN(goal - start, runner->ticks_left));
    runner->ticks_left -= MAX(clock->tick - start, 1);
    return *outcome != PN_REACHED || clock->tick >= goal;
}

void pn_runner_nest(pn_runner *runner, pn_experiment *inner) {
    pn_experiment *earlier = runner->inner ? runner->inner->experiment : NULL;
    g_clear_pointer(&runner->inner, pn_runner_free);
    pn_experiment_free(earlier);
    pn_error error;
    runner->inner_busy = false;
    runner->inner = inner ? pn_runner_new(inner, &error) : NULL;
    g_assert(runner->inner || !inner); /* its subject was built from the same description */
}

bool pn_runner_work_inner(pn_runner *runner) {
    pn_runner *inner = runner->inner;
    pn_experiment *experiment = inner->experiment;
    while (!pn_experiment_finished(experiment) && runner->ticks_left > 0) {
        pn_error never;
        if (!runner->inner_busy && pn_experiment_take(experiment, &runner->inner_task))
            pn_runner_begin(inner, runner->inner_task, &never);
        const void *outcome = pn_runner_work(inner, runner->ticks_left);
        runner->ticks_left = inner->ticks_left;
        runner->inner_busy = !outcome;
        if (outcome)
            pn_experiment_give(experiment, runner->inner_task, outcome);
        else
            pn_experiment_mark(experiment, runner->inner_task, inner->share, NULL);
    }
    return pn_experiment_finished(experiment);
}
