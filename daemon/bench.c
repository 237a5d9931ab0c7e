/* perennial bench: the engine's speed on one core, without the daemon around it. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "core/experiments/experiments.h"
#include "core/kernels/kernels.h"
#include "core/life/description.h"
#include "daemon/command.h"

typedef struct {
    cJSON *only;
    int64_t time;
    bool json;
} options;

static options given;

static const pn_param params[] = {
    {PN_PARAM(options, only, PN_NAMES), PN_OPTIONAL, 1, 64, "The cases to run, with commas."},
    {PN_PARAM(options, time, PN_TIME), "\"1s\"", 0.001, 3600, "The processor time for each."},
    {PN_PARAM(options, json, PN_BOOL), "false", 0, 0, "Prints a JSON object for each case."},
    {0},
};

/* A life is first trained for `warm_s`, since a trained network spikes and rewires otherwise. A
 * case without it is a job. */
typedef struct {
    const char *name, *request;
    int64_t warm_s;
} bench_case;

#define EVOLVE "'kind':'evolve','generations':1e5,'seed':1,"
#define HIDDEN(first, second)                                                                      \
    ",'network':{'populations':{'hidden':{'size':" #first "},'hidden2':{'size':" #second "}}}"

static const bench_case cases[] = {
    {"lever", "{'preset':'lever'}", 6 * 3600},
    {"lever-100ms", "{'preset':'lever','network':{'update':'100ms'}}", 2 * 3600},
    {"routing", "{'preset':'routing'}", 3600},
    {"rover", "{'preset':'rover'}", 1800},
    {"arm", "{'preset':'arm'}", 1800},
    {"evolve-lif", "{" EVOLVE "'preset':'cartpole-lif-abcd'}"},
    {"evolve-rate", "{" EVOLVE "'preset':'cartpole-rate-abcd'}"},
    {"evolve-lif-128-64", "{" EVOLVE "'preset':'cartpole-lif-abcd'" HIDDEN(128, 64) "}"},
    {"evolve-lif-256-256", "{" EVOLVE "'preset':'cartpole-lif-abcd'" HIDDEN(256, 256) "}"},
    {"evolve-ant", "{" EVOLVE "'preset':'ant-lif-abcd-leak'}"},
    {"evolve-ant-rk4", "{" EVOLVE "'preset':'ant-lif-abcd-leak','body':{'integrator':'rk4'}}"},
};

static int64_t cpu_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * PN_US_PER_S + used.tv_nsec / 1000;
}

typedef struct {
    double steps_per_s, speed; /* the second is a multiple of real time, or 0 for a job */
} measure;

static bool time_life(const cJSON *request, int64_t warm_s, measure *result, pn_error *error) {
    g_autoptr(pn_life) life =
        pn_life_of_preset(pn_json_text(request, "preset"), pn_json_get(request, "network"),
                          pn_json_get(request, "body"), 1, SIZE_MAX, error);
    if (!life)
        return false;
    const pn_clock *clock = pn_life_clock(life);
    int64_t second = PN_US_PER_S / clock->tick_us;
    for (int64_t began_us = cpu_us();
         clock->tick < warm_s * second && cpu_us() - began_us < 5 * given.time;)
        pn_life_run(life, clock->tick + second);
    int64_t first = clock->tick;
    int64_t began_us = cpu_us();
    while (cpu_us() - began_us < given.time)
        pn_life_run(life, clock->tick + 5 * second);
    double ticks_per_s = (double)(clock->tick - first) * 1e6 / (double)(cpu_us() - began_us);
    *result = (measure){ticks_per_s / clock->ticks_per_step, ticks_per_s / (double)second};
    return true;
}

static bool time_job(const cJSON *request, measure *result, pn_error *error) {
    g_autoptr(pn_experiment) experiment = pn_experiment_new(request, NULL, SIZE_MAX, error);
    g_autoptr(pn_runner) runner = experiment ? pn_runner_new(experiment, error) : NULL;
    if (!runner)
        return false;
    int64_t began_us = cpu_us();
    while (cpu_us() - began_us < given.time) {
        for (int left = pn_experiment_waiting(experiment); left > 0; left--) {
            pn_task task;
            pn_experiment_take(experiment, &task);
            pn_runner_begin(runner, task, error);
            pn_experiment_give(experiment, task, pn_runner_work(runner, INT32_MAX));
        }
    }
    double took_s = (double)(cpu_us() - began_us) / 1e6;
    g_autoptr(cJSON) status = pn_experiment_status(experiment);
    *result = (measure){pn_json_number(status, "steps") / took_s};
    return true;
}

static bool run_case(const bench_case *one, pn_error *error) {
    g_autofree char *text = g_strdelimit(g_strdup(one->request), "'", '"');
    g_autoptr(cJSON) request = pn_json_parse(text, strlen(text), error);
    measure result;
    if (!(one->warm_s ? time_life(request, one->warm_s, &result, error)
                      : time_job(request, &result, error)))
        return false;
    if (given.json)
        printf("{\"case\":\"%s\",\"kernels\":\"%s\",\"steps_per_s\":%.0f,\"speed\":%.1f}\n",
               one->name, pn_kernels_name(), result.steps_per_s, result.speed);
    else if (one->warm_s)
        printf("%-20s %12.0f %14.0f\n", one->name, result.steps_per_s, result.speed);
    else
        printf("%-20s %12.0f\n", one->name, result.steps_per_s);
    fflush(stdout);
    return true;
}

static bool bench(pn_error *error) {
    const char *names[G_N_ELEMENTS(cases) + 1] = {0};
    bool chosen[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        names[i] = cases[i].name;
        chosen[i] = !given.only;
    }
    for (const cJSON *name = given.only ? given.only->child : NULL; name; name = name->next) {
        if (!g_strv_contains(names, name->valuestring))
            return pn_fail_unknown(error, "only", "case", name->valuestring, names);
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            chosen[i] |= strcmp(names[i], name->valuestring) == 0;
    }
    if (!given.json)
        printf("One core, %s kernels\n%-20s %12s %14s\n", pn_kernels_name(), "case", "steps/s",
               "x real time");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (chosen[i] && !run_case(&cases[i], error))
            return false;
    return true;
}

const pn_command pn_bench_command = {
    "bench",
    "Measure the engine's speed on one core.",
    {{params, &given}},
    .run = bench,
};
