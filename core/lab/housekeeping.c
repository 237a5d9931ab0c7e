/* What is done for the lab as a whole: noting how far its lives have come, emptying the trash and
 * keeping within the disk. */
#include "core/lab/instance.h"
#include "core/store/instances.h"

enum { MIB = 1 << 20, RECHECK_US = 1000000 };

/* Left free, on the disk and in the quota, for the write-ahead log and for small changes. */
enum { MARGIN_BYTES = 12 * MIB };

static int64_t quota_bytes(const pn_lab *lab) {
    int64_t quota = lab->settings.quota_mb * MIB;
    return quota - MIN(MARGIN_BYTES, quota / 2);
}

static bool fits(pn_lab *lab, int64_t bytes, pn_error *error) {
    if (pn_store_bytes(lab->store) + bytes > quota_bytes(lab))
        return pn_fail(error, PN_NO_SPACE,
                       "the data folder has reached its quota of %" G_GINT64_FORMAT
                       " MiB: raise quota_mb, or empty the trash, or delete checkpoints or jobs",
                       lab->settings.quota_mb);
    return pn_store_free_bytes(lab->store) >= 2 * bytes + MIB ||
           pn_fail(error, PN_NO_SPACE, "the disk that holds the data folder is full");
}

static void thin_all(pn_lab *lab, bool in_trash, int kept) {
    pn_error error;
    g_autoptr(pn_rows) rows = pn_store_instances(lab->store, in_trash, 0, -1, &error);
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++) {
        bool ok = pn_store_begin_lazily(lab->store, &error) &&
                  pn_store_thin(lab->store, pn_rows_int(rows, i, PN_INSTANCE_ID), kept, &error);
        pn_store_end(lab->store, ok, &error);
    }
}

/* It frees a tenth more than is needed, so that the next checkpoints do not come here too. */
bool pn_lab_find_space(pn_lab *lab, int64_t bytes, pn_error *error) {
    if (fits(lab, bytes, error))
        return true;
    PN_LOCKED(&lab->tidying);
    int64_t spare = pn_store_bytes(lab->store) / 10;
    for (int kept = PN_MOST_KEPT; kept > PN_FEWEST_KEPT && !fits(lab, bytes + spare, error);) {
        kept = MAX(kept * 2 / 3, PN_FEWEST_KEPT);
        thin_all(lab, true, kept);
        thin_all(lab, false, kept);
        if (pn_store_free_bytes(lab->store) < 2 * (bytes + spare) + MIB)
            pn_store_shrink(lab->store);
    }
    return fits(lab, bytes, error);
}

void pn_lab_run_out(pn_lab *lab, int64_t bytes) {
    lab->wanted_bytes = bytes;
    if (!atomic_exchange(&lab->disk_full, true))
        g_warning("the disk or its quota is full: all instances wait until there is room");
    pn_work_wake(lab->housekeeping);
}

static void stir_all(const GPtrArray *all) {
    for (guint i = 0; i < all->len; i++) {
        pn_instance_lock(all->pdata[i]);
        pn_instance_leave(all->pdata[i], NULL);
        pn_instance_wake_waiters(all->pdata[i]);
        pn_instance_announce(all->pdata[i], "changed");
    }
}

static void watch_disk(pn_lab *lab, const GPtrArray *all) {
    pn_error error;
    if (lab->disk_full && lab->told_of_disk && pn_lab_find_space(lab, lab->wanted_bytes, &error)) {
        g_message("there is room on the disk again");
        lab->disk_full = false;
    }
    if (lab->told_of_disk != lab->disk_full) {
        lab->told_of_disk = !lab->told_of_disk;
        stir_all(all);
    }
}

static void store_progress(pn_lab *lab, const GPtrArray *all) {
    g_autoptr(GArray) moved = g_array_new(false, false, sizeof(pn_position));
    for (guint i = 0; i < all->len; i++) {
        pn_instance *instance = all->pdata[i];
        pn_view view = pn_instance_view(instance);
        pn_position at = {instance->id, view.branch, view.stored_tick};
        if (at.tick != instance->progress.tick || at.branch != instance->progress.branch)
            g_array_append_val(moved, at);
        instance->progress = at;
    }
    if (moved->len == 0)
        return;
    pn_error error;
    bool ok = pn_store_begin_lazily(lab->store, &error);
    for (guint i = 0; ok && i < moved->len; i++)
        ok = pn_store_set_progress(lab->store, g_array_index(moved, pn_position, i), &error);
    if (!pn_store_end(lab->store, ok, &error) && error.kind == PN_NO_SPACE)
        pn_lab_run_out(lab, MIB);
}

/* Returns the wall time until the next entry expires. */
static int64_t empty_trash(pn_lab *lab) {
    pn_error error;
    int64_t soonest_us = G_TIME_SPAN_HOUR;
    g_autoptr(pn_rows) rows = pn_store_instances(lab->store, true, 0, -1, &error);
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++) {
        int64_t left_us = pn_rows_int(rows, i, PN_INSTANCE_DELETED) + lab->settings.trash_time -
                          g_get_real_time();
        if (left_us > 0)
            soonest_us = MIN(soonest_us, left_us);
        else if (pn_store_purge_instance(lab->store, pn_rows_int(rows, i, PN_INSTANCE_ID), &error))
            pn_store_shrink(lab->store);
    }
    return soonest_us;
}

int64_t pn_lab_keep_house(void *context) {
    pn_lab *lab = context;
    int64_t now_us = g_get_monotonic_time();
    g_autoptr(GPtrArray) all = pn_lab_all(lab, NULL, INT_MAX);
    store_progress(lab, all);
    watch_disk(lab, all);
    if (now_us >= lab->trash_due_us)
        lab->trash_due_us = now_us + MIN(empty_trash(lab), lab->settings.trash_time);
    return lab->disk_full ? now_us + RECHECK_US : lab->trash_due_us;
}
