/* Experiments: the computation behind jobs, with no threads, clocks or storage.
 *
 * An experiment goes through rounds, each of independent tasks. A task is only its round and index:
 * its outcome is a pure function of those and of the experiment as saved at any time in that round,
 * so it can run anywhere, and more than once. Outcomes are combined in index order, so neither the
 * number of runners nor the order in which they finish changes a bit.
 *
 * The pn_experiment_ functions of one experiment take turns under the caller's lock. The pn_runner_
 * functions need no lock, but a runner is used by one thread at a time. */
#pragma once

#include "core/life/genome.h"

typedef struct pn_experiment pn_experiment;
typedef struct pn_runner pn_runner;

/* ---- Planning ---- */

/* Finds what a request names. Each gives something new. An age that is not given is the present. */
typedef struct {
    pn_genome *(*genome)(void *context, const char *name, pn_error *error);
    pn_life *(*instance)(void *context, const char *name, pn_duration age, pn_error *error);
    void *context;
} pn_sources;

/* Checks a whole request, such as {"kind": "evolve", "preset": ...}, by building its experiment. */
pn_experiment *pn_experiment_new(const cJSON *request, const pn_sources *sources, size_t byte_limit,
                                 pn_error *error);
void pn_experiment_free(pn_experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_experiment, pn_experiment_free)

/* The JSON Schema of a request that has the `extra` fields too. */
cJSON *pn_experiment_schema(const pn_param *extra);

/* The request with every default written out. */
const cJSON *pn_experiment_settings(const pn_experiment *experiment);

/* The memory that it needs with so many runners. */
size_t pn_experiment_bytes(const pn_experiment *experiment, int runners);

/* About the most that its plan, progress and result take on disk. */
size_t pn_experiment_disk_bytes(const pn_experiment *experiment);

/* NULL-ended: the numbers at the top of its result. */
const char *const *pn_experiment_figures(const pn_experiment *experiment);

/* The most that it simulates, which is when every life lasts. The time comes from running its lives
 * for about `probe_us` of the `clock`'s microseconds. */
typedef struct {
    double steps, seconds;
} pn_cost;

pn_cost pn_experiment_cost(const pn_experiment *experiment, int64_t (*clock)(void),
                           int64_t probe_us);

/* ---- Saving ---- */

/* What never changes, as an archive: the settings, and the genome or instance as it was found. */
GBytes *pn_experiment_plan(const pn_experiment *experiment);

/* How far it has come, as an archive. Tasks under way count as far as their latest bookmarks. */
GBytes *pn_experiment_save(const pn_experiment *experiment);

/* `saved` is NULL to start from the beginning. */
pn_experiment *pn_experiment_open(GBytes *plan, GBytes *saved, size_t byte_limit, pn_error *error);

/* Brings a copy up to date, between the tasks of its runners. After a failure, free it. */
bool pn_experiment_load(pn_experiment *experiment, GBytes *saved, pn_error *error);

/* ---- Handing out tasks ---- */

typedef struct {
    int64_t round;
    int index;
    GBytes *bookmark; /* where an earlier runner had got to, or NULL */
} pn_task;

/* False if every task of the round has been taken. The bookmark lasts until the task is next marked
 * or given. */
bool pn_experiment_take(pn_experiment *experiment, pn_task *task);

/* Lets a task that was taken be taken again. */
void pn_experiment_put_back(pn_experiment *experiment, pn_task task);

/* Notes the share of a task that is done, and takes its new bookmark unless that is NULL. */
void pn_experiment_mark(pn_experiment *experiment, pn_task task, double share, GBytes *bookmark);

/* Hands in an outcome; a repeated one is ignored. The last of a round begins the next. */
void pn_experiment_give(pn_experiment *experiment, pn_task task, const void *outcome);

/* The bytes of each outcome of the present round. */
size_t pn_experiment_outcome_size(const pn_experiment *experiment);

/* How many tasks are there to be taken now. */
int pn_experiment_waiting(const pn_experiment *experiment);

bool pn_experiment_finished(const pn_experiment *experiment);

/* ---- Running tasks ---- */

/* A runner keeps one life for all its tasks. Free it before its experiment. */
pn_runner *pn_runner_new(pn_experiment *experiment, pn_error *error);
void pn_runner_free(pn_runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_runner, pn_runner_free)

/* Fails only on a damaged bookmark. */
bool pn_runner_begin(pn_runner *runner, pn_task task, pn_error *error);

/* Simulates at most `ticks` ticks. Returns the outcome if the task is done, and otherwise NULL. */
const void *pn_runner_work(pn_runner *runner, int64_t ticks);

/* Of the task under way: the share that is done, and a new archive from which it can go on (NULL
 * for a task that can only start again). */
double pn_runner_share(const pn_runner *runner);
GBytes *pn_runner_bookmark(const pn_runner *runner);

/* ---- Figures ---- */

/* From 0 to 1. */
double pn_experiment_progress(const pn_experiment *experiment);

/* A few figures that tell how it is going. */
cJSON *pn_experiment_status(const pn_experiment *experiment);

/* Of a finished experiment. The genome is NULL for a kind that makes none. */
cJSON *pn_experiment_result(const pn_experiment *experiment);
pn_genome *pn_experiment_genome(const pn_experiment *experiment);

/* These take the result of an experiment with those settings, and give something new: the result
 * without its long members, and an array of flat objects, one for each life or generation. */
cJSON *pn_result_brief(const cJSON *settings, const cJSON *result);
cJSON *pn_result_rows(const cJSON *settings, const cJSON *result);
