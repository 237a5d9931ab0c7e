/* Checkpoints, by wall time and by effort. A life is held only while it is copied; a keeper then
 * compresses and writes the copy. */
#include <math.h>

#include "core/lab/instance.h"
#include "core/store/inputs.h"
#include "core/store/instances.h"

enum { AT_REST_US = 5000000, RETRY_US = 5000000, PROGRESS_US = 1000000 };

/* Each instance has its own share of the interval, so that those born together save apart. */
void pn_instance_touch(pn_instance *self, int64_t effort_us) {
    const pn_lab_settings *settings = &self->lab->settings;
    self->effort_us += effort_us;
    if (self->checkpoint_due_us == PN_ASLEEP) {
        double share = 0.5 + 0.5 * fmod((double)self->id * 0.618034, 1);
        self->checkpoint_due_us =
            g_get_monotonic_time() + (int64_t)(share * (double)settings->checkpoint_every);
    }
    if (self->effort_us >= settings->checkpoint_cpu) {
        self->checkpoint_due_us = 0;
        self->effort_us = 0;
    }
}

void pn_instance_plan_upkeep(pn_instance *self, pn_mode mode) {
    int64_t now_us = g_get_monotonic_time();
    if (mode != PN_RESTING && now_us >= self->progress_due_us) {
        self->progress_due_us = (now_us / PROGRESS_US + 1) * PROGRESS_US;
        pn_work_wake_at(self->lab->housekeeping, self->progress_due_us);
    }
    if (mode == PN_RESTING && self->checkpoint_due_us != PN_ASLEEP)
        self->checkpoint_due_us = MIN(self->checkpoint_due_us, now_us + AT_REST_US);
    int64_t due_us = self->alarm.saved ? 0 : MIN(self->flush_due_us, self->checkpoint_due_us);
    if (due_us < self->upkeep_due_us && !self->recovery) {
        self->upkeep_due_us = due_us;
        pn_work_wake_at(self->upkeep, MAX(due_us, now_us));
    }
}

pn_snapshot pn_instance_snapshot(pn_instance *self, const char *cause) {
    int64_t began_us = g_get_monotonic_time();
    pn_snapshot snapshot = {{.at = pn_instance_position(self),
                             .created = g_get_real_time(),
                             .cause = (char *)cause,
                             .platform = pn_life_platform(self->life)},
                            pn_life_save(self->life)};
    double hold_s = (double)(g_get_monotonic_time() - began_us) / 1e6;
    PN_LOCKED(&self->lab->lock);
    pn_lab_statistics *totals = &self->lab->totals;
    totals->hold_s += hold_s;
    totals->longest_hold_s = MAX(totals->longest_hold_s, hold_s);
    return snapshot;
}

void pn_snapshot_clear(pn_snapshot *snapshot) {
    g_clear_pointer(&snapshot->saved, g_bytes_unref);
    g_clear_pointer(&snapshot->checkpoint.platform, g_free);
}

bool pn_snapshot_upload(pn_lab *lab, pn_snapshot *snapshot, pn_error *error) {
    return pn_lab_find_space(lab, (int64_t)g_bytes_get_size(snapshot->saved), error) &&
           pn_store_put_blob(lab->store, snapshot->saved, &snapshot->checkpoint.blob, error);
}

cJSON *pn_checkpoint_json(const pn_checkpoint *checkpoint, int64_t tick_us) {
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "id", (double)checkpoint->id);
    pn_json_set_text(json, "name", checkpoint->name);
    pn_json_set_number(json, "tick", (double)checkpoint->at.tick);
    pn_json_set_number(json, "age_s", (double)(checkpoint->at.tick * tick_us) / 1e6);
    pn_json_set_number(json, "branch", (double)checkpoint->at.branch);
    pn_json_set_text(json, "cause", checkpoint->cause);
    pn_json_set_number(json, "bytes", (double)checkpoint->blob.bytes);
    pn_json_set(json, "created", pn_json_time(checkpoint->created));
    return json;
}

static bool tidy(pn_instance *self, pn_position at, int64_t tick_us, pn_error *error) {
    pn_store *store = self->lab->store;
    pn_position oldest_input = {at.instance, at.branch,
                                at.tick - self->lab->settings.input_time / tick_us};
    return pn_store_trim_journal(store, at, error) &&
           pn_store_trim_inputs(store, oldest_input, error) &&
           pn_store_thin(store, self->id, PN_MOST_KEPT, error);
}

bool pn_instance_store_snapshot(pn_instance *self, pn_snapshot *snapshot, pn_receipt receipt,
                                cJSON **reply, pn_error *error) {
    pn_store *store = self->lab->store;
    pn_checkpoint *checkpoint = &snapshot->checkpoint;
    int64_t tick_us = pn_instance_view(self).clock.tick_us;
    if (!pn_snapshot_upload(self->lab, snapshot, error))
        return false;
    bool ok = (reply ? pn_store_begin : pn_store_begin_lazily)(store, error) &&
              pn_store_add_checkpoint(store, checkpoint, error);
    g_autoptr(cJSON) json = pn_checkpoint_json(checkpoint, tick_us);
    ok = ok && pn_store_set_progress(store, checkpoint->at, error) &&
         pn_store_put_receipt(store, receipt, json, error) &&
         tidy(self, checkpoint->at, tick_us, error);
    if (!pn_store_end(store, ok, error)) {
        pn_store_release_blob(store, checkpoint->blob);
        return false;
    }
    PN_COUNT_UP(self->lab, checkpoints, 1);
    if (reply)
        *reply = g_steal_pointer(&json);
    return true;
}

static void store_unasked(pn_instance *self, pn_snapshot *snapshot) {
    pn_error error;
    if (!snapshot->saved ||
        pn_instance_store_snapshot(self, snapshot, (pn_receipt){0}, NULL, &error))
        return;
    PN_COUNT_UP(self->lab, checkpoint_failures, 1);
    if (error.kind == PN_NO_SPACE)
        pn_lab_run_out(self->lab, (int64_t)g_bytes_get_size(snapshot->saved));
    else
        g_warning("cannot checkpoint \"%s\": %s", self->name, error.detail);
    pn_instance_lock(self);
    self->checkpoint_due_us = g_get_monotonic_time() + RETRY_US;
    pn_instance_leave(self, self->upkeep);
}

/* A checkpoint is stored only after the events that lead to it. */
void pn_instance_keep(pn_instance *self, const char *cause) {
    PN_LOCKED(&self->storage);
    g_auto(pn_snapshot) alarm = {0};
    g_auto(pn_snapshot) present = {0};
    pn_instance_lock(self);
    int64_t now_us = g_get_monotonic_time();
    self->upkeep_due_us = PN_ASLEEP;
    bool due = self->checkpoint_due_us <= (cause ? PN_ASLEEP - 1 : now_us);
    bool ready = self->life && !self->recovery;
    if (ready && (due || self->alarm.saved || self->flush_due_us != PN_ASLEEP))
        pn_instance_flush(self);
    if (ready && self->flush_due_us == PN_ASLEEP) {
        alarm = self->alarm;
        self->alarm = (pn_snapshot){0};
        present = due ? pn_instance_snapshot(self, cause ? cause : "periodic") : present;
        self->checkpoint_due_us = due ? PN_ASLEEP : self->checkpoint_due_us;
        self->effort_us = due ? 0 : self->effort_us;
    } else if (ready) {
        pn_snapshot_clear(&self->alarm);
        self->checkpoint_due_us = MAX(self->checkpoint_due_us, self->flush_due_us);
    }
    pn_instance_leave(self, self->upkeep);
    store_unasked(self, &alarm);
    store_unasked(self, &present);
}

int64_t pn_instance_upkeep(void *context) {
    pn_instance_keep(context, NULL);
    return PN_ASLEEP;
}
