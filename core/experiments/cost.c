/* What an experiment will take, for a dry run. */
#include "core/experiments/subject.h"

/* A number takes a little more as compressed text in a result than it does as an outcome. */
enum { RESULT_FACTOR = 2 };

size_t pn_experiment_disk_bytes(const pn_experiment *experiment) {
    size_t outcomes = experiment->outcome_bytes;
    size_t snapshot = experiment->snapshot ? g_bytes_get_size(experiment->snapshot) : 0;
    return (1 + RESULT_FACTOR) * outcomes + 2 * snapshot + 2 * experiment->scratch_size;
}

pn_cost pn_experiment_cost(const pn_experiment *experiment, int64_t (*clock)(void),
                           int64_t probe_us) {
    if (experiment->kind->cost)
        return experiment->kind->cost(experiment, clock, probe_us);
    pn_error never;
    g_autoptr(pn_life) life = pn_life_fork(experiment->subject, SIZE_MAX, &never);
    const pn_clock *ticks = pn_life_clock(life);
    int64_t first = ticks->tick;
    int64_t began_us = clock();
    for (int64_t more = 1; clock() - began_us < probe_us / 2 && !pn_life_cause(life); more *= 2)
        pn_life_run(life, ticks->tick + more);
    double step_s = (double)(clock() - began_us) / 1e6 * ticks->ticks_per_step /
                    (double)MAX(ticks->tick - first, 1);
    return (pn_cost){experiment->most_steps, experiment->most_steps * step_s};
}
