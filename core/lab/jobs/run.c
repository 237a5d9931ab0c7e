/* A running job: the background workers take its tasks, a slice at a time. A task that outlasts its
 * slice waits with its runner for whichever worker comes next. */
#include <math.h>
#include <sched.h>

#include "core/lab/cluster/dispatcher.h"
#include "core/store/pack.h"

enum { SLICE_US = 4000, BOOKMARK_US = 3000000 };

/* At the end of a round a worker waits awake for this long, since waking takes longer than many
 * rounds have left. */
enum { SPIN_US = 400 };

/* A round that is over sooner than this would only be held up by other machines. */
enum { LEND_AFTER_US = 10000 };

typedef struct {
    pn_runner *runner;
    pn_task task;
    pn_stride stride;
    int64_t bookmark_due_us;
} seat;

struct pn_run {
    pn_queue *queue;
    pn_work *work;
    size_t reserved_bytes;
    int64_t began_us;
    double first_progress;

    atomic_llong rounds;  /* completed since it started */
    pthread_mutex_t lock; /* of what follows */
    pn_experiment *experiment;
    int64_t round_began_us;
    GQueue idle, midway; /* seats */
    pn_error error;
};

/* Under the lock. NULL if there is nothing to do. */
static seat *take_seat(pn_run *run, bool *fresh) {
    *fresh = false;
    if (run->error.kind != PN_OK || run->midway.length > 0)
        return run->error.kind == PN_OK ? g_queue_pop_head(&run->midway) : NULL;
    pn_task task;
    if (!pn_experiment_take(run->experiment, &task))
        return NULL;
    seat *taken = run->idle.length > 0 ? g_queue_pop_head(&run->idle) : g_new0(seat, 1);
    taken->task = task;
    *fresh = true;
    return taken;
}

static bool begin_task(pn_run *run, seat *self, pn_error *error) {
    if (!self->runner)
        self->runner = pn_runner_new(run->experiment, error);
    self->bookmark_due_us = g_get_monotonic_time() + BOOKMARK_US;
    if (!self->runner || pn_runner_begin(self->runner, self->task, error))
        return self->runner != NULL;
    g_clear_pointer(&self->runner, pn_runner_free); /* a damaged bookmark: start the task again */
    self->task.bookmark = NULL;
    return begin_task(run, self, error);
}

/* Under the lock. Returns whether that began a round. */
static bool give(pn_run *run, pn_task task, const void *outcome) {
    bool was_exhausted = pn_experiment_waiting(run->experiment) == 0;
    pn_experiment_give(run->experiment, task, outcome);
    if (pn_experiment_finished(run->experiment))
        pn_work_wake(run->queue->clerk);
    if (!was_exhausted || pn_experiment_waiting(run->experiment) == 0)
        return false;
    run->round_began_us = g_get_monotonic_time();
    run->rounds++;
    return true;
}

static void wake(pn_run *run) {
    if (run->queue->lab->settings.local_jobs)
        pn_work_wake(run->work);
}

/* Under the lock. Returns whether that began a round. */
static bool hand_in(pn_run *run, seat *self, const void *outcome, GBytes *bookmark) {
    if (!outcome) {
        pn_experiment_mark(run->experiment, self->task, pn_runner_share(self->runner), bookmark);
        g_queue_push_tail(&run->midway, self);
        return false;
    }
    g_queue_push_head(&run->idle, self);
    return give(run, self->task, outcome);
}

static bool next_round_begins(const pn_run *run, int64_t rounds) {
    int64_t until_us = g_get_monotonic_time() + SPIN_US;
    while (run->rounds == rounds && g_get_monotonic_time() < until_us)
        sched_yield();
    return run->rounds != rounds;
}

/* False if there was nothing to do. */
static bool do_one(pn_run *run, int64_t until_us, int64_t *now_us) {
    bool fresh = false;
    int64_t rounds = run->rounds;
    pthread_mutex_lock(&run->lock);
    seat *self = take_seat(run, &fresh);
    pthread_mutex_unlock(&run->lock);
    if (!self)
        return next_round_begins(run, rounds);

    pn_error error;
    if (fresh && !begin_task(run, self, &error)) {
        PN_LOCKED(&run->lock);
        run->error = error;
        g_queue_push_head(&run->idle, self);
        pn_work_wake(run->queue->clerk);
        return false;
    }
    const void *outcome = pn_stride_work(&self->stride, self->runner, until_us, now_us);
    GBytes *bookmark = NULL;
    if (!outcome && *now_us >= self->bookmark_due_us) {
        bookmark = pn_runner_bookmark(self->runner);
        self->bookmark_due_us = *now_us + BOOKMARK_US + 50 * (g_get_monotonic_time() - *now_us);
    }
    pthread_mutex_lock(&run->lock);
    bool new_round = hand_in(run, self, outcome, bookmark);
    pthread_mutex_unlock(&run->lock);
    if (new_round)
        wake(run);
    return true;
}

static int64_t compute(void *context) {
    int64_t now_us = g_get_monotonic_time();
    for (int64_t until_us = now_us + SLICE_US; now_us < until_us; now_us = g_get_monotonic_time())
        if (!do_one(context, until_us, &now_us))
            return PN_ASLEEP;
    return now_us;
}

pn_run *pn_run_start(pn_queue *queue, pn_experiment *experiment, pn_error *error) {
    pn_lab *lab = queue->lab;
    size_t bytes = pn_experiment_bytes(experiment, lab->settings.workers);
    if (!pn_lab_reserve(lab, bytes, error)) {
        pn_experiment_free(experiment);
        return NULL;
    }
    pn_run *run = g_new(pn_run, 1);
    *run = (pn_run){queue,
                    pn_work_new(lab->background, compute, run, lab->settings.workers),
                    bytes,
                    g_get_monotonic_time(),
                    pn_experiment_progress(experiment),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .experiment = experiment};
    wake(run);
    if (queue->dispatcher)
        pn_dispatcher_attach(queue->dispatcher, run);
    return run;
}

static void seat_free(void *self) {
    pn_runner_free(((seat *)self)->runner);
    g_free(self);
}

void pn_run_free(pn_run *run) {
    if (run->queue->dispatcher)
        pn_dispatcher_detach(run->queue->dispatcher, run);
    pn_work_free(run->work);
    g_queue_clear_full(&run->idle, seat_free);
    g_queue_clear_full(&run->midway, seat_free);
    pn_experiment_free(run->experiment);
    pn_lab_release(run->queue->lab, run->reserved_bytes);
    g_free(run);
}

const pn_experiment *pn_run_outcome(pn_run *run, pn_error *error) {
    PN_LOCKED(&run->lock);
    *error = run->error;
    return pn_experiment_finished(run->experiment) ? run->experiment : NULL;
}

void pn_run_show(pn_run *run, cJSON *job, bool brief) {
    double elapsed_s = (double)(g_get_monotonic_time() - run->began_us) / 1e6;
    PN_LOCKED(&run->lock);
    double progress = pn_experiment_progress(run->experiment);
    double gained = progress - run->first_progress;
    cJSON *status = pn_experiment_status(run->experiment);
    if (brief) {
        g_autoptr(cJSON) whole = status;
        status = pn_result_brief(pn_experiment_settings(run->experiment), whole);
    }
    pn_json_set_number(job, "progress", progress);
    pn_json_set_number(job, "eta_s", gained > 0 ? elapsed_s * (1 - progress) / gained : NAN);
    pn_json_set_number(job, "elapsed_s", pn_json_number(job, "elapsed_s") + elapsed_s);
    pn_json_set(job, "status", status);
}

GBytes *pn_run_save(pn_run *run) {
    PN_LOCKED(&run->lock);
    for (const GList *each = run->midway.head; each; each = each->next) {
        const seat *self = each->data;
        pn_experiment_mark(run->experiment, self->task, pn_runner_share(self->runner),
                           pn_runner_bookmark(self->runner));
    }
    return pn_experiment_save(run->experiment);
}

/* ---- Tasks for other machines ---- */

GBytes *pn_run_plan(pn_run *run) {
    PN_LOCKED(&run->lock);
    return pn_experiment_plan(run->experiment);
}

bool pn_run_lend(pn_run *run, pn_task *task) {
    PN_LOCKED(&run->lock);
    bool early = g_get_monotonic_time() < run->round_began_us + LEND_AFTER_US;
    return !(early && run->queue->lab->settings.local_jobs) &&
           pn_experiment_take(run->experiment, task);
}

void pn_run_mark(pn_run *run, pn_task task, double share) {
    PN_LOCKED(&run->lock);
    pn_experiment_mark(run->experiment, task, share, NULL);
}

bool pn_run_settle(pn_run *run, pn_task task, GBytes *packed) {
    PN_LOCKED(&run->lock);
    size_t size = pn_experiment_outcome_size(run->experiment);
    pn_error ignored;
    g_autoptr(GBytes) outcome = packed ? pn_unpack(packed, size, &ignored) : NULL;
    bool whole = outcome && g_bytes_get_size(outcome) == size;
    if (!whole)
        pn_experiment_put_back(run->experiment, task);
    if (!whole || give(run, task, g_bytes_get_data(outcome, NULL)))
        wake(run);
    return whole;
}
