/* Hands out the tasks of a round, gathers their outcomes, and moves on to the next round. */
#include <string.h>

#include "core/base/maths.h"
#include "core/experiments/kind.h"

bool pn_experiment_make_room(pn_experiment *experiment, int tasks, size_t outcome_size,
                             pn_error *error) {
    return pn_experiment_make_uneven_room(experiment, (pn_round){tasks, outcome_size},
                                          (size_t)tasks * outcome_size, error);
}

bool pn_experiment_make_uneven_room(pn_experiment *experiment, pn_round largest, size_t total_size,
                                    pn_error *error) {
    pn_state *state = experiment->state;
    size_t tasks = (size_t)largest.tasks;
    if (!pn_state_afford(state, (double)total_size, error))
        return false;
    experiment->largest = largest;
    experiment->outcome_bytes = total_size;
    pn_state_array(state, "round", "number", PN_I64, &experiment->round, 1);
    experiment->given = pn_state_array(state, "round", "given", PN_U8, NULL, tasks);
    experiment->outcomes = pn_state_array(state, "round", "outcomes", PN_U8, NULL, total_size);
    experiment->bookmarks = PN_ALLOC(state, GBytes *, tasks);
    experiment->taken = PN_ALLOC(state, bool, tasks);
    experiment->shares = PN_ALLOC(state, double, tasks);
    return true;
}

void pn_experiment_enter_round(pn_experiment *experiment) {
    experiment->shape = experiment->kind->shape(experiment);
    experiment->next_task = experiment->missing = 0;
    for (int i = 0; i < experiment->shape.tasks; i++) {
        experiment->missing += !experiment->given[i];
        experiment->taken[i] = experiment->given[i];
        experiment->shares[i] = experiment->given[i] ? 1 : 0;
    }
    experiment->waiting = experiment->missing;
}

pn_round pn_single_round(const pn_experiment *experiment) {
    return experiment->round == 0 ? experiment->largest
                                  : (pn_round){0, experiment->largest.outcome_size};
}

size_t pn_experiment_outcome_size(const pn_experiment *experiment) {
    return experiment->shape.outcome_size;
}

int pn_experiment_waiting(const pn_experiment *experiment) {
    return experiment->waiting;
}

bool pn_experiment_finished(const pn_experiment *experiment) {
    return experiment->shape.tasks == 0;
}

bool pn_experiment_take(pn_experiment *experiment, pn_task *task) {
    if (experiment->waiting == 0)
        return false;
    while (experiment->taken[experiment->next_task])
        experiment->next_task++;
    int index = experiment->next_task++;
    experiment->taken[index] = true;
    experiment->waiting--;
    *task = (pn_task){experiment->round, index, experiment->bookmarks[index]};
    return true;
}

void pn_experiment_put_back(pn_experiment *experiment, pn_task task) {
    experiment->taken[task.index] = false;
    experiment->next_task = MIN(experiment->next_task, task.index);
    experiment->waiting++;
}

void pn_experiment_mark(pn_experiment *experiment, pn_task task, double share, GBytes *bookmark) {
    experiment->shares[task.index] = share;
    if (bookmark) {
        g_clear_pointer(&experiment->bookmarks[task.index], g_bytes_unref);
        experiment->bookmarks[task.index] = bookmark;
    }
}

static void end_round(pn_experiment *experiment) {
    if (experiment->kind->conclude) {
        unsigned mode = pn_maths_enter();
        experiment->kind->conclude(experiment);
        pn_maths_leave(mode);
    }
    memset(experiment->given, 0, (size_t)experiment->shape.tasks);
    experiment->round++;
    pn_experiment_enter_round(experiment);
}

void pn_experiment_give(pn_experiment *experiment, pn_task task, const void *outcome) {
    if (task.round != experiment->round || experiment->given[task.index])
        return;
    memcpy(pn_experiment_outcome(experiment, task.index), outcome, experiment->shape.outcome_size);
    g_clear_pointer(&experiment->bookmarks[task.index], g_bytes_unref);
    experiment->given[task.index] = true;
    experiment->shares[task.index] = 1;
    if (--experiment->missing == 0)
        end_round(experiment);
}

double pn_experiment_progress(const pn_experiment *experiment) {
    if (pn_experiment_finished(experiment))
        return 1;
    double done = 0;
    for (int i = 0; i < experiment->shape.tasks; i++)
        done += experiment->shares[i];
    done /= experiment->shape.tasks;
    return experiment->kind->progress ? experiment->kind->progress(experiment, done) : done;
}
