/* Opening and closing the lab, and its memory limit. */
#include <unistd.h>

#include "core/lab/instance.h"

enum { MIB = 1 << 20, BACKGROUND_NICENESS = 10, KEEPERS = 2, KEEPER_NICENESS = 2 };
#define STUCK_US (600 * PN_US_PER_S)

#define SETTING(member, type) PN_PARAM(pn_lab_settings, member, type)
const pn_param pn_lab_params[] = {
    {SETTING(data, PN_TEXT), PN_OPTIONAL, 1, 4000,
     "The data folder; by default ~/.local/share/perennial."},
    {SETTING(workers, PN_INT), "0", 0, 1024, "Threads that run lives; 0 for one a processor."},
    {SETTING(max_instances, PN_INT), "2000", 1, 1e6, "The most instances."},
    {SETTING(max_jobs, PN_INT), "2", 1, 1000, "The most jobs that run at once; the rest queue."},
    {SETTING(memory_mb, PN_COUNT), "0", 0, 1e9,
     "The memory for lives and jobs, in MiB; 0 for three quarters of the machine's."},
    {SETTING(quota_mb, PN_COUNT), "20480", 16, 1e9, "The largest size of the data folder, in MiB."},
    {SETTING(checkpoint_every, PN_TIME), "\"10min\"", 0.01, 86400,
     "The wall time after which a life that has changed is checkpointed."},
    {SETTING(checkpoint_cpu, PN_TIME), "\"5s\"", 0.001, 86400,
     "Or the processor time, which bounds the replay after a crash."},
    {SETTING(trash_time, PN_TIME), "\"7d\"", 1, 1e9, "How long a deleted instance is kept."},
    {SETTING(input_time, PN_TIME), "\"1h\"", 0, 1e9,
     "How much of a remote life's age its robot's inputs are kept for, to replay it."},
    PN_NATS_PARAMS(pn_lab_settings),
    {SETTING(local_jobs, PN_BOOL), "true", 0, 0,
     "With --nats, its own threads work on jobs too, unless this is given as =false."},
    {0},
};

pn_lab_settings pn_lab_defaults(const char *data) {
    g_autoptr(cJSON) nothing = cJSON_CreateObject();
    pn_lab_settings settings = {data};
    pn_error never;
    pn_params_read(nothing, pn_lab_params, &settings, &never);
    return settings;
}

static pn_lab_settings resolve(pn_lab_settings settings) {
    settings.workers = pn_threads_for(settings.workers);
    settings.local_jobs |= !settings.nats.url;
    if (settings.memory_mb == 0)
        settings.memory_mb = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MIB * 3 / 4;
    settings.data = g_strdup(settings.data);
    return settings;
}

pn_lab *pn_lab_open(const pn_lab_settings *settings, pn_error *error) {
    pn_store *store = pn_store_open(settings->data, error);
    if (!store)
        return NULL;
    g_autoptr(pn_lab) lab = g_new(pn_lab, 1);
    *lab = (pn_lab){resolve(*settings),
                    store,
                    .feed = pn_source_new(PN_TOPIC_EVENTS),
                    .tidying = PTHREAD_MUTEX_INITIALIZER,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .receipt_done = PTHREAD_COND_INITIALIZER,
                    .instances = g_tree_new_full((GCompareDataFunc)(void (*)(void))g_strcmp0, NULL,
                                                 g_free, NULL),
                    .receipts = g_hash_table_new(g_str_hash, g_str_equal)};
    lab->live = pn_pool_new("live", lab->settings.workers, 0);
    lab->background = pn_pool_new("background", lab->settings.workers, BACKGROUND_NICENESS);
    lab->keepers = pn_pool_new("keeper", KEEPERS, KEEPER_NICENESS);
    lab->housekeeping = pn_work_new(lab->keepers, pn_lab_keep_house, lab, 1);
    lab->catalogue = pn_catalogue_open(store);
    if (!pn_lab_load_instances(lab, error))
        return NULL;
    lab->queue = pn_queue_open(lab, error);
    pn_work_wake(lab->housekeeping);
    return lab->queue ? g_steal_pointer(&lab) : NULL;
}

void pn_lab_interrupt(pn_lab *lab) {
    lab->stopping = true;
    g_autoptr(GPtrArray) all = pn_lab_all(lab, NULL, INT_MAX);
    for (guint i = 0; i < all->len; i++)
        pn_instance_wake_waiters(all->pdata[i]);
    if (lab->queue)
        pn_queue_interrupt(lab->queue);
}

void pn_lab_close(pn_lab *lab) {
    pn_lab_interrupt(lab);
    pn_pool_stop(lab->live);
    pn_pool_stop(lab->background);
    pn_pool_stop(lab->keepers);
    g_clear_pointer(&lab->queue, pn_queue_close);
    GPtrArray *all = pn_lab_all(lab, NULL, INT_MAX);
    for (guint i = 0; i < all->len; i++) {
        pn_instance *instance = all->pdata[i];
        pn_instance_keep(instance, "shutdown");
        pn_lab_unregister(lab, instance->name);
    }
    g_ptr_array_unref(all);
    pn_work_free(lab->housekeeping);
    pn_pool_free(lab->live);
    pn_pool_free(lab->background);
    pn_pool_free(lab->keepers);
    pn_source_end(lab->feed);
    pn_catalogue_close(lab->catalogue);
    pn_store_close(lab->store);
    g_tree_unref(lab->instances);
    g_hash_table_unref(lab->receipts);
    g_free((char *)lab->settings.data);
    g_free(lab);
}

pn_store *pn_lab_store(pn_lab *lab) {
    return lab->store;
}

const pn_lab_settings *pn_lab_settings_of(const pn_lab *lab) {
    return &lab->settings;
}

bool pn_lab_alive(pn_lab *lab) {
    return pn_pool_longest_us(lab->live) < STUCK_US &&
           pn_pool_longest_us(lab->background) < STUCK_US &&
           pn_pool_longest_us(lab->keepers) < STUCK_US;
}

bool pn_lab_goes_on(pn_lab *lab, pn_error *error) {
    return !lab->stopping || pn_fail(error, PN_UNAVAILABLE, "the daemon is stopping");
}

static size_t room(const pn_lab *lab) {
    size_t limit = (size_t)lab->settings.memory_mb * MIB;
    return limit - MIN(limit, lab->memory_bytes);
}

size_t pn_lab_room(pn_lab *lab) {
    PN_LOCKED(&lab->lock);
    return room(lab);
}

bool pn_lab_reserve(pn_lab *lab, size_t bytes, pn_error *error) {
    PN_LOCKED(&lab->lock);
    if (bytes > room(lab))
        return pn_fail(error, PN_TOO_LARGE,
                       "this needs %.1f MB of memory, and the memory limit leaves %.1f MB",
                       (double)bytes / 1e6, (double)room(lab) / 1e6);
    lab->memory_bytes += bytes;
    return true;
}

void pn_lab_release(pn_lab *lab, size_t bytes) {
    PN_LOCKED(&lab->lock);
    lab->memory_bytes -= bytes;
}

pn_tap *pn_lab_feed(pn_lab *lab) {
    return pn_source_tap(lab->feed);
}

void pn_lab_announce(pn_lab *lab, const cJSON *message) {
    if (pn_source_is_tapped(lab->feed))
        pn_source_tell(lab->feed, PN_NEXT_IN_TURN, message);
}

pn_lab_statistics pn_lab_measure(pn_lab *lab) {
    pthread_mutex_lock(&lab->lock);
    pn_lab_statistics now = lab->totals;
    now.memory_bytes = (int64_t)lab->memory_bytes;
    pthread_mutex_unlock(&lab->lock);
    now.memory_limit_bytes = lab->settings.memory_mb * MIB;
    now.disk_bytes = pn_store_bytes(lab->store);
    now.quota_bytes = lab->settings.quota_mb * MIB;
    now.disk_full = lab->disk_full;
    now.workers = lab->settings.workers;
    now.busy_s = (double)(pn_pool_busy_us(lab->live) + pn_pool_busy_us(lab->background)) / 1e6;
    int64_t *const counts[] = {[PN_RUNNING] = &now.running,
                               [PN_PAUSED] = &now.paused,
                               [PN_WAITING] = &now.waiting,
                               [PN_BROKEN] = &now.faulted};
    g_autoptr(GPtrArray) all = pn_lab_all(lab, NULL, INT_MAX);
    for (guint i = 0; i < all->len; i++)
        ++*counts[pn_instance_state(all->pdata[i])];
    pn_queue_measure(lab->queue, &now);
    return now;
}
