/* Whole experiments: neither the order of their tasks nor an interruption changes a result. */
#include "core/experiments/experiments.h"
#include "tests/support/check.h"

enum { BYTES = 256 << 20, MOST_TASKS = 64 };

#define TINY_LEVER                                                                                 \
    "'preset': 'lever', 'network': {'update': '100ms', 'populations': {'input': {'size': 9}, "     \
    "'hidden': {'size': 4}}, 'projections': {'input': {'beta_per_s': 0.1, 'scaffold': true}}}"

static const char *const requests[] = {
    "{'kind': 'evolve', 'preset': 'cartpole-lif-abcd', 'horizon': 40, 'generations': 4, "
    "'population': 6, 'lives': 2, 'scenarios': [[], [{'kind': 'push', 'after': '3 steps'}]]}",
    "{'kind': 'evolve', 'preset': 'ant-rate-abcd-leak', 'horizon': 6, 'generations': 2, "
    "'population': 4}",
    "{'kind': 'evolve', " TINY_LEVER ", 'horizon': 300, 'generations': 2, 'population': 4}",
    "{'kind': 'stability', 'preset': 'cartpole-rate-abcd', 'lives': 5, 'steps': 300, 'marks': [5, "
    "10], 'freeze_at': 7}",
    "{'kind': 'recovery', 'preset': 'rover', 'warm_up': '400ms', 'for': '1200ms', 'bin': '400ms', "
    "'repeats': 2, 'perturbations': {'kind': 'swap_actions'}}",
    "{'kind': 'analysis', " TINY_LEVER ", 'for': '9s', 'interval': '3s', 'trial_length': '200ms'}",
    "{'kind': 'study', 'arms': ['cartpole-rate-static', 'cartpole-lif-oja'], 'horizons': [20], "
    "'seeds': 2, 'steps': 100, 'evolve': {'generations': 2, 'population': 4}}",
};

static pn_experiment *experiment_of(const char *text) {
    g_autoptr(cJSON) request = json("%s", text);
    pn_error error;
    pn_experiment *experiment = pn_experiment_new(request, &(pn_sources){0}, BYTES, &error);
    assert_ok(experiment, error);
    return experiment;
}

/* Returns the outcome, or NULL if so many ticks were not enough. */
static const void *work_on(pn_runner *runner, pn_task task, int64_t ticks) {
    pn_error error;
    assert_ok(pn_runner_begin(runner, task, &error), error);
    return pn_runner_work(runner, ticks);
}

static cJSON *result_of(const char *request) {
    g_autoptr(pn_experiment) experiment = experiment_of(request);
    g_autoptr(pn_runner) runner = pn_runner_new(experiment, &(pn_error){0});
    for (pn_task task; pn_experiment_take(experiment, &task);)
        pn_experiment_give(experiment, task, work_on(runner, task, INT64_MAX));
    assert_true(pn_experiment_finished(experiment));
    return pn_experiment_result(experiment);
}

static void assert_same_result(const pn_experiment *experiment, const char *request) {
    g_autoptr(cJSON) result = pn_experiment_result(experiment);
    g_autoptr(cJSON) plain = result_of(request);
    g_autofree char *got = pn_json_print(result);
    g_autofree char *wanted = pn_json_print(plain);
    assert_string_equal(got, wanted);
}

/* Backwards, in short slices, on a runner each, and with every outcome handed in twice. */
TEST(the_order_of_tasks_changes_nothing) {
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autoptr(pn_experiment) experiment = experiment_of(requests[i]);
        while (!pn_experiment_finished(experiment)) {
            pn_task tasks[MOST_TASKS];
            int count = 0;
            while (count < MOST_TASKS && pn_experiment_take(experiment, &tasks[count]))
                count++;
            while (count-- > 0) {
                g_autoptr(pn_runner) runner = pn_runner_new(experiment, &(pn_error){0});
                const void *outcome = work_on(runner, tasks[count], 1);
                while (!outcome)
                    outcome = pn_runner_work(runner, 13);
                pn_experiment_give(experiment, tasks[count], outcome);
                pn_experiment_give(experiment, tasks[count], outcome);
            }
        }
        assert_same_result(experiment, requests[i]);
    }
}

/* Takes a task about half-way if it is new and has bookmarks, and otherwise to its end. */
static void work_a_little(pn_experiment *experiment) {
    g_autoptr(pn_runner) runner = pn_runner_new(experiment, &(pn_error){0});
    pn_task task;
    assert_true(pn_experiment_take(experiment, &task));
    const void *outcome = work_on(runner, task, 3);
    while (!outcome && (task.bookmark || pn_runner_share(runner) < 0.4))
        outcome = pn_runner_work(runner, 7);
    GBytes *bookmark = outcome ? NULL : pn_runner_bookmark(runner);
    if (bookmark)
        pn_experiment_mark(experiment, task, pn_runner_share(runner), bookmark);
    else
        pn_experiment_give(experiment, task, outcome ? outcome : pn_runner_work(runner, INT64_MAX));
}

TEST(saving_and_opening_in_mid_task_changes_nothing) {
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autoptr(pn_experiment) experiment = experiment_of(requests[i]);
        g_autoptr(GBytes) plan = pn_experiment_plan(experiment);
        while (!pn_experiment_finished(experiment)) {
            work_a_little(experiment);
            g_autoptr(GBytes) saved = pn_experiment_save(experiment);
            pn_experiment_free(experiment);
            pn_error error;
            experiment = pn_experiment_open(plan, saved, BYTES, &error);
            assert_ok(experiment, error);
        }
        assert_same_result(experiment, requests[i]);
    }
}

TEST(evolution_learns_to_balance) {
    g_autoptr(cJSON) result = result_of("{'kind': 'evolve', 'preset': 'cartpole-rate-static', "
                                        "'horizon': 100, 'generations': 20, 'population': 32}");
    assert_true(pn_json_get(pn_json_get(result, "curve"), "mean")->child->valuedouble < 60);
    assert_true(pn_json_number(result, "fitness") > 95);
}

#define DIVERGING                                                                                  \
    "'preset': 'cartpole-rate-oja', 'network': {'projections': {'hidden': {'rule': 'oja', "        \
    "'rate': 1000, 'gene_sd': 1000}}}"

TEST(invariant_7_a_life_that_diverges_is_no_survivor_and_the_job_goes_on) {
    g_autoptr(cJSON) tested =
        result_of("{'kind': 'stability', " DIVERGING ", 'lives': 3, 'steps': 1000}");
    assert_near(pn_json_number(tested, "survived"), 0, 0);
    assert_near(pn_json_number(pn_json_get(tested, "ends"), "diverged"), 3, 0);
    g_autoptr(cJSON) evolved =
        result_of("{'kind': 'evolve', " DIVERGING ", 'generations': 2, 'population': 4}");
    assert_true(pn_json_number(evolved, "diverged") >= 8 &&
                isnan(pn_json_number(evolved, "fitness")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_tasks_changes_nothing),
        cmocka_unit_test(saving_and_opening_in_mid_task_changes_nothing),
        cmocka_unit_test(evolution_learns_to_balance),
        cmocka_unit_test(invariant_7_a_life_that_diverges_is_no_survivor_and_the_job_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
