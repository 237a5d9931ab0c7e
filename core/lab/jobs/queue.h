/* The job queue.
 *
 * A job is `scheduled` until its time, `queued` once its plan is stored, `running` while its
 * experiment is in memory, and ends as `done`, `failed` or `cancelled`. One that repeats stays
 * scheduled, and adds a job for each run.
 *
 * 1. A record changes under the queue's lock, and is stored before anybody sees the change.
 * 2. A plan holds all that the job needs, so what happens to its genome or instance later does not
 *    touch it. Progress is saved every few seconds, and what a crash loses is simply done again. */
#pragma once

#include "core/experiments/experiments.h"
#include "core/lab/internal.h"
#include "core/lab/jobs.h"

typedef struct pn_run pn_run;
typedef struct pn_dispatcher pn_dispatcher;

typedef struct {
    int64_t id;
    cJSON *record;
    pn_run *run; /* while it is running */
    int64_t save_due_us;
} pn_job;

struct pn_queue {
    pn_lab *lab;
    pn_work *clerk;
    pn_pool *planners; /* for schedules, which may replay a life */
    pn_work *planner;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    GPtrArray *open;           /* pn_job: those that have not ended, oldest first */
    pn_dispatcher *dispatcher; /* NULL without NATS */
};

/* ---- queue.c: under the lock ---- */

pn_job *pn_queue_find(const pn_queue *queue, int64_t id);
bool pn_job_is(const pn_job *job, const char *state);

/* The record as it is shown, with the figures of any run. */
cJSON *pn_job_show(const cJSON *record, pn_run *run, bool brief);
void pn_job_announce(pn_queue *queue, const pn_job *job);

/* Call within a transaction, which this ends: stores `record` if `ok`, and takes it. It becomes the
 * record of `job`, or of a new job if that is NULL. A job that has ended is freed. */
bool pn_queue_commit(pn_queue *queue, pn_job *job, cJSON *record, pn_receipt receipt, bool ok,
                     pn_error *error);

/* A copy of a record in another state, with the time of it. */
cJSON *pn_job_moved(const cJSON *record, const char *state);

/* ---- clerk.c ---- */

pn_slice pn_queue_clerk;

/* Under the lock. */
void pn_job_fail(pn_queue *queue, pn_job *job, const pn_error *cause);
void pn_job_save(pn_queue *queue, pn_job *job);

/* ---- submit.c ---- */

/* The experiment of a request that has none of the queue's own fields. */
pn_experiment *pn_queue_plan(pn_queue *queue, const cJSON *request, pn_error *error);

/* Within a transaction: stores the plan, and makes the record that of a queued job. */
bool pn_queue_store_plan(pn_queue *queue, cJSON *record, const pn_experiment *experiment,
                         pn_error *error);

/* Whether a result meets the `expect` of its record; `failed` receives the names that do not. */
bool pn_job_passes(const cJSON *record, const cJSON *result, cJSON *failed);

/* ---- schedules.c ---- */

typedef struct {
    const char *start_at;
    int64_t every;
    pn_duration every_age;
    int keep;
} pn_when_to_run;

/* The `schedule` of a record, which is null for a job that runs at once. */
cJSON *pn_schedule_make(pn_queue *queue, const pn_when_to_run *when, const cJSON *request,
                        pn_error *error);
pn_slice pn_queue_planner;

/* ---- run.c ---- */

/* Takes the experiment, reserves its memory and sets the workers to it. */
pn_run *pn_run_start(pn_queue *queue, pn_experiment *experiment, pn_error *error);
void pn_run_free(pn_run *run);

/* Its experiment once that is finished, or else NULL, with `error` set if it has failed. */
const pn_experiment *pn_run_outcome(pn_run *run, pn_error *error);

/* Sets "progress", "eta_s" and "status" of a job, and adds to its "elapsed_s". */
void pn_run_show(pn_run *run, cJSON *job, bool brief);

/* As pn_experiment_save, with the tasks that no worker is at bookmarked. */
GBytes *pn_run_save(pn_run *run);
GBytes *pn_run_plan(pn_run *run);

/* Takes a task for another machine, which may tell its share. Every loan is settled: with the
 * packed outcome, or else by putting the task back. Settling returns whether the outcome was taken.
 */
bool pn_run_lend(pn_run *run, pn_task *task);
void pn_run_mark(pn_run *run, pn_task task, double share);
bool pn_run_settle(pn_run *run, pn_task task, GBytes *packed);
