#include "api/http/deadlines.h"

#include <pthread.h>
#include <sys/socket.h>

#include "core/base/duration.h"

struct pn_deadlines {
    pthread_mutex_t lock; /* of all that follows, and of every deadline */
    pthread_cond_t changed;
    GHashTable *all;
    int64_t wake_us;
    bool stopping;
    pthread_t thread;
};

struct pn_deadline {
    pn_deadlines *owner;
    int descriptor;
    int64_t due_us;
};

/* Returns the earliest deadline that is left. */
static int64_t cut_overdue(pn_deadlines *deadlines) {
    int64_t now_us = g_get_monotonic_time();
    int64_t earliest_us = PN_NO_DEADLINE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, deadlines->all);
    for (void *key = NULL; g_hash_table_iter_next(&each, &key, NULL);) {
        pn_deadline *deadline = key;
        if (deadline->due_us <= now_us) {
            shutdown(deadline->descriptor, SHUT_RDWR);
            deadline->due_us = PN_NO_DEADLINE;
        }
        earliest_us = MIN(earliest_us, deadline->due_us);
    }
    return earliest_us;
}

static void *watch(void *context) {
    pn_deadlines *deadlines = context;
    pthread_mutex_lock(&deadlines->lock);
    while (!deadlines->stopping) {
        deadlines->wake_us = cut_overdue(deadlines);
        const struct timespec wake = {deadlines->wake_us / PN_US_PER_S,
                                      deadlines->wake_us % PN_US_PER_S * 1000};
        pthread_cond_timedwait(&deadlines->changed, &deadlines->lock, &wake);
    }
    pthread_mutex_unlock(&deadlines->lock);
    return NULL;
}

pn_deadlines *pn_deadlines_start(void) {
    pn_deadlines *deadlines = g_new(pn_deadlines, 1);
    *deadlines = (pn_deadlines){PTHREAD_MUTEX_INITIALIZER, .all = g_hash_table_new(NULL, NULL)};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&deadlines->changed, &monotonic);
    pthread_create(&deadlines->thread, NULL, watch, deadlines);
    return deadlines;
}

void pn_deadlines_stop(pn_deadlines *deadlines) {
    pthread_mutex_lock(&deadlines->lock);
    deadlines->stopping = true;
    pthread_cond_signal(&deadlines->changed);
    pthread_mutex_unlock(&deadlines->lock);
    pthread_join(deadlines->thread, NULL);
    g_hash_table_unref(deadlines->all);
    g_free(deadlines);
}

pn_deadline *pn_deadline_add(pn_deadlines *deadlines, int descriptor) {
    pn_deadline *deadline = g_new(pn_deadline, 1);
    *deadline = (pn_deadline){deadlines, descriptor, PN_NO_DEADLINE};
    pthread_mutex_lock(&deadlines->lock);
    g_hash_table_add(deadlines->all, deadline);
    pthread_mutex_unlock(&deadlines->lock);
    return deadline;
}

void pn_deadline_remove(pn_deadline *deadline) {
    pthread_mutex_lock(&deadline->owner->lock);
    g_hash_table_remove(deadline->owner->all, deadline);
    pthread_mutex_unlock(&deadline->owner->lock);
    g_free(deadline);
}

void pn_deadline_set(pn_deadline *deadline, int64_t due_us) {
    pn_deadlines *deadlines = deadline->owner;
    pthread_mutex_lock(&deadlines->lock);
    deadline->due_us = due_us;
    if (due_us < deadlines->wake_us)
        pthread_cond_signal(&deadlines->changed);
    pthread_mutex_unlock(&deadlines->lock);
}
