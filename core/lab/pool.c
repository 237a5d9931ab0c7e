#include "core/lab/pool.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    pn_pool *pool;
    pthread_t thread;
    int64_t began_us; /* of its slice, or 0 */
} worker;

struct pn_pool {
    const char *name;
    int niceness, count;
    worker *workers;
    pthread_mutex_t lock; /* of all that follows, and of every piece of work */
    pthread_cond_t sooner, finished;
    GSequence *queue; /* the work that is awake and has room for a thread, by when it is due */
    int64_t busy_us;
    bool stopping;
};

struct pn_work {
    pn_pool *pool;
    pn_slice *slice;
    void *context;
    int most, active;
    int64_t due_us;
    int64_t wakes;        /* counts them, and the slices that left it awake */
    GSequenceIter *place; /* in the queue, or NULL */
};

static int by_due(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    int64_t first = ((const pn_work *)a)->due_us;
    int64_t second = ((const pn_work *)b)->due_us;
    return (first > second) - (first < second);
}

static void requeue(pn_work *work) {
    g_clear_pointer(&work->place, g_sequence_remove);
    if (work->due_us != PN_ASLEEP && work->active < work->most)
        work->place = g_sequence_insert_sorted(work->pool->queue, work, by_due, NULL);
}

static pn_work *first_of(const pn_pool *pool) {
    GSequenceIter *first = g_sequence_get_begin_iter(pool->queue);
    return g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
}

/* Work with room for another thread stays due, behind whatever else is, until a slice finds nothing
 * to do and nothing has woken it since that slice began. */
static void run_slice(worker *self, pn_work *work, int64_t now_us) {
    pn_pool *pool = self->pool;
    int64_t wakes = work->wakes;
    work->due_us = ++work->active < work->most ? now_us : PN_ASLEEP;
    requeue(work);
    if (first_of(pool))
        pthread_cond_signal(&pool->sooner);
    self->began_us = now_us;
    pthread_mutex_unlock(&pool->lock);
    int64_t due_us = work->slice(work->context);
    pthread_mutex_lock(&pool->lock);
    pool->busy_us += g_get_monotonic_time() - now_us;
    self->began_us = 0;
    work->active--;
    work->due_us = work->wakes == wakes ? due_us : MIN(work->due_us, due_us);
    work->wakes += due_us != PN_ASLEEP;
    requeue(work);
    if (work->most == 0)
        pthread_cond_broadcast(&pool->finished);
}

static void *serve(void *context) {
    worker *self = context;
    pn_pool *pool = self->pool;
    pthread_setname_np(pthread_self(), pool->name);
    if (pool->niceness)
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + pool->niceness);
    PN_LOCKED(&pool->lock);
    while (!pool->stopping) {
        pn_work *work = first_of(pool);
        int64_t now_us = g_get_monotonic_time();
        if (work && work->due_us <= now_us)
            run_slice(self, work, now_us);
        else
            pn_wait_until(&pool->sooner, &pool->lock, work ? work->due_us : PN_ASLEEP);
    }
    return NULL;
}

int pn_threads_for(int wanted) {
    cpu_set_t processors;
    sched_getaffinity(0, sizeof processors, &processors);
    return wanted ? wanted : CPU_COUNT(&processors);
}

pn_pool *pn_pool_new(const char *name, int threads, int niceness) {
    pn_pool *pool = g_new(pn_pool, 1);
    *pool = (pn_pool){name,
                      niceness,
                      threads,
                      g_new0(worker, threads),
                      PTHREAD_MUTEX_INITIALIZER,
                      PTHREAD_COND_INITIALIZER,
                      PTHREAD_COND_INITIALIZER,
                      g_sequence_new(NULL)};
    for (worker *next = pool->workers; next < pool->workers + threads; next++) {
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            g_error("cannot start %d threads", threads);
    }
    return pool;
}

void pn_pool_stop(pn_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    int running = pool->stopping ? 0 : pool->count;
    pool->stopping = true;
    pthread_cond_broadcast(&pool->sooner);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < running; i++)
        pthread_join(pool->workers[i].thread, NULL);
}

void pn_pool_free(pn_pool *pool) {
    pn_pool_stop(pool);
    g_sequence_free(pool->queue);
    g_free(pool->workers);
    g_free(pool);
}

int64_t pn_pool_longest_us(pn_pool *pool) {
    PN_LOCKED(&pool->lock);
    int64_t longest_us = 0;
    for (int i = 0; i < pool->count; i++)
        if (pool->workers[i].began_us)
            longest_us = MAX(longest_us, g_get_monotonic_time() - pool->workers[i].began_us);
    return longest_us;
}

int64_t pn_pool_busy_us(pn_pool *pool) {
    PN_LOCKED(&pool->lock);
    return pool->busy_us;
}

pn_work *pn_work_new(pn_pool *pool, pn_slice *slice, void *context, int most) {
    pn_work *work = g_new(pn_work, 1);
    *work = (pn_work){pool, slice, context, most, .due_us = PN_ASLEEP};
    return work;
}

void pn_work_wake_at(pn_work *work, int64_t due_us) {
    pn_pool *pool = work->pool;
    pthread_mutex_lock(&pool->lock);
    work->wakes++;
    bool sooner = due_us < work->due_us;
    if (sooner) {
        work->due_us = due_us;
        requeue(work);
    }
    bool first = sooner && first_of(pool) == work;
    pthread_mutex_unlock(&pool->lock);
    if (first)
        pthread_cond_signal(&pool->sooner);
}

void pn_work_wake(pn_work *work) {
    pn_work_wake_at(work, g_get_monotonic_time());
}

void pn_work_help(pn_work *work) {
    pn_pool *pool = work->pool;
    pthread_mutex_lock(&pool->lock);
    bool room = !pool->stopping && work->active < work->most;
    if (room)
        run_slice(&(worker){pool}, work, g_get_monotonic_time());
    if (room && first_of(pool) == work)
        pthread_cond_signal(&pool->sooner);
    pthread_mutex_unlock(&pool->lock);
    if (!room)
        pn_work_wake_at(work, 0);
}

void pn_work_retire(pn_work *work) {
    pn_pool *pool = work->pool;
    PN_LOCKED(&pool->lock);
    work->most = 0;
    requeue(work);
    while (work->active > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
}

void pn_work_free(pn_work *work) {
    pn_work_retire(work);
    g_free(work);
}
