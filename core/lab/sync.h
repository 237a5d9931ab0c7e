/* Locks and waits. They are POSIX's, since ThreadSanitizer cannot see into GLib's. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "core/base/duration.h"

/* As a time on the clock of g_get_monotonic_time: never. */
#define PN_ASLEEP INT64_MAX

static inline void pn_unlock_at_exit(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}

typedef pthread_mutex_t *pn_locked;

/* Holds a mutex to the end of the block. */
#define PN_LOCKED(mutex)                                                                           \
    __attribute__((cleanup(pn_unlock_at_exit), unused)) pn_locked G_PASTE(locked_, __LINE__) =     \
        (pthread_mutex_lock(mutex), (mutex))

/* False once the time has come. */
static inline bool pn_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                 int64_t until_us) {
    const struct timespec until = {until_us / PN_US_PER_S, until_us % PN_US_PER_S * 1000};
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until) == 0;
}
