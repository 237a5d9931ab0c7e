/* A pool of threads that runs pieces of work in slices, earliest due first. Work that is always due
 * takes turns evenly, and a pool with nothing due uses no processor time. */
#pragma once

#include "core/experiments/experiments.h"
#include "core/lab/sync.h"

typedef struct pn_pool pn_pool;
typedef struct pn_work pn_work;

/* Does a short part of the work, and returns when it is next due, or PN_ASLEEP. */
typedef int64_t pn_slice(void *context);

/* So many, or for 0 one for each processor. */
int pn_threads_for(int wanted);

pn_pool *pn_pool_new(const char *name, int threads, int niceness);

/* Waits for the slices under way, and starts no more. Work may still be woken and removed. */
void pn_pool_stop(pn_pool *pool);
void pn_pool_free(pn_pool *pool);

/* For how long the oldest slice under way has run, and the time in all slices so far. */
int64_t pn_pool_longest_us(pn_pool *pool);
int64_t pn_pool_busy_us(pn_pool *pool);

/* It starts asleep. Up to `most` threads run its slices at once. */
pn_work *pn_work_new(pn_pool *pool, pn_slice *slice, void *context, int most);

/* Makes it due no later than that. No wake is lost to a slice that is falling asleep. */
void pn_work_wake_at(pn_work *work, int64_t due_us);
void pn_work_wake(pn_work *work);

/* Runs a slice on the calling thread, or wakes it if it has no room for one more. */
void pn_work_help(pn_work *work);

/* Both wait for its slices, so none of those may call them. Waking retired work does nothing. */
void pn_work_retire(pn_work *work);
void pn_work_free(pn_work *work);

/* How many ticks to run at once, so that it takes about a millisecond. */
typedef struct {
    int doublings;
} pn_stride;

static inline int64_t pn_stride_ticks(pn_stride stride) {
    return INT64_C(1) << stride.doublings;
}

/* `whole` is false if the run stopped short of the stride. */
static inline void pn_stride_adapt(pn_stride *stride, int64_t took_us, bool whole) {
    if (took_us > 2000 && stride->doublings > 0)
        stride->doublings--;
    else if (took_us < 700 && whole && stride->doublings < 20)
        stride->doublings++;
}

/* Works on a runner's task until it is done or the time has come, and keeps `now_us` up. */
static inline const void *pn_stride_work(pn_stride *stride, pn_runner *runner, int64_t until_us,
                                         int64_t *now_us) {
    const void *outcome = NULL;
    do {
        int64_t began_us = *now_us;
        outcome = pn_runner_work(runner, pn_stride_ticks(*stride));
        *now_us = g_get_monotonic_time();
        pn_stride_adapt(stride, *now_us - began_us, !outcome);
    } while (!outcome && *now_us < until_us);
    return outcome;
}
