/* Bringing instances back from the store, and catching up with their journals after a crash. */
#include <string.h>

#include "core/lab/instance.h"
#include "core/store/instances.h"

static pn_life *build(pn_lab *lab, int64_t id, pn_error *error) {
    g_autoptr(cJSON) description = pn_store_description(lab->store, id, error);
    g_autoptr(pn_life) life =
        description ? pn_life_new(description, pn_lab_room(lab), error) : NULL;
    return life && pn_lab_reserve(lab, pn_life_bytes(life), error) ? g_steal_pointer(&life) : NULL;
}

static void give_up(pn_instance *self, const pn_error *error) {
    g_warning("\"%s\" cannot be loaded: %s", self->name, error->detail);
    pn_instance_drop_life(self);
    pn_error cause;
    pn_fail(&cause, error->kind, "cannot be loaded: %.200s", error->detail);
    PN_LOCKED(&self->view_lock);
    g_strlcpy(self->view.fault, cause.detail, sizeof self->view.fault);
}

/* A named checkpoint is for its owner to delete. */
static void report_damage(pn_instance *self, const GArray *damaged) {
    for (guint i = 0; i < damaged->len; i++) {
        int64_t id = g_array_index(damaged, int64_t, i);
        g_warning("checkpoint %" G_GINT64_FORMAT " of \"%s\" is damaged; an earlier one was used",
                  id, self->name);
        cJSON *detail = cJSON_CreateObject();
        pn_json_set_number(detail, "checkpoint", (double)id);
        pn_instance_note(self, "checkpoint_damaged", detail);
        pn_error ignored;
        pn_store_drop_automatic(self->lab->store, id, &ignored);
    }
}

/* The life is checkpointed at once, so that what follows can be replayed. */
void pn_instance_note_platform(pn_instance *self, const char *earlier, bool inexact) {
    g_autofree char *platform = pn_life_platform(self->life);
    if (strcmp(earlier, platform) == 0)
        return;
    cJSON *detail = cJSON_CreateObject();
    pn_json_set_text(detail, "from", earlier);
    pn_json_set_text(detail, "to", platform);
    cJSON_AddBoolToObject(detail, "inexact", inexact);
    pn_instance_note(self, "platform_changed", detail);
    self->alarm = pn_instance_snapshot(self, "platform");
}

static void finish_recovery(pn_instance *self) {
    g_autoptr(pn_retrace) recovery = g_steal_pointer(&self->recovery);
    const pn_checkpoint *start = pn_retrace_start(recovery);
    bool replayed = start->at.tick != self->recovery_tick;
    self->stored_ordinal = -1;
    if (replayed || pn_retrace_has_changes(recovery) || pn_retrace_damaged(recovery)->len > 0)
        pn_instance_touch(self, 0);
    report_damage(self, pn_retrace_damaged(recovery));
    pn_instance_note_platform(self, start->platform, replayed);
}

void pn_instance_recover(pn_instance *self, int64_t ticks) {
    const pn_clock *clock = pn_life_clock(self->life);
    int64_t began_us = g_get_monotonic_time();
    pn_error error;
    if (!pn_retrace_run(self->recovery, MIN(self->recovery_tick, clock->tick + ticks), &error)) {
        give_up(self, &error);
        return;
    }
    int64_t took_us = g_get_monotonic_time() - began_us;
    pn_stride_adapt(&self->stride, took_us, true);
    self->effort_us += took_us;
    if (clock->tick >= self->recovery_tick || pn_life_cause(self->life))
        finish_recovery(self);
}

static bool begin_recovery(pn_instance *self, pn_position at, pn_error *error) {
    pn_store *store = self->lab->store;
    self->recovery = pn_retrace_new(store, self->life, at, at.tick, error);
    if (!self->recovery || !pn_store_last_ordinal(store, at, &self->stored_ordinal, error))
        return false;
    self->seq = MAX(at.seq, pn_retrace_start(self->recovery)->at.seq);
    pn_life_observe(self->life,
                    (pn_observer){.event = pn_instance_on_event, .context = &self->telemetry});
    pn_instance_recover(self, 0);
    return true;
}

pn_instance *pn_instance_load(pn_lab *lab, int64_t id, const char *name, const cJSON *record) {
    g_autoptr(cJSON) nothing = cJSON_CreateObject();
    pn_error error;
    pn_record read;
    if (!record || !pn_record_make(&read, record, nothing, NULL, &error)) {
        g_warning("the record of \"%s\" is damaged, so it starts paused", name);
        cJSON_AddTrueToObject(nothing, "paused");
        pn_record_make(&read, NULL, nothing, NULL, &error);
    }
    pn_position at = {id, 1};
    bool known = pn_store_progress(lab->store, id, &at, &error);
    pn_instance *self = pn_instance_new(lab, name, known ? build(lab, id, &error) : NULL, read);
    self->id = id;
    self->branch = at.branch;
    self->progress = at;
    self->recovery_tick = self->stored_tick = at.tick;
    if (!self->life || !begin_recovery(self, at, &error))
        give_up(self, &error);
    return self;
}

typedef struct {
    pn_lab *lab;
    pn_rows *rows;
    atomic_size_t next;
} loading;

static void *load_some(void *context) {
    loading *all = context;
    for (size_t i = 0; (i = all->next++) < pn_rows_count(all->rows);) {
        g_autofree char *name = pn_rows_copy_text(all->rows, i, PN_INSTANCE_NAME);
        g_autoptr(cJSON) record = pn_rows_json(all->rows, i, PN_INSTANCE_RECORD);
        g_autoptr(pn_instance) self =
            pn_instance_load(all->lab, pn_rows_int(all->rows, i, PN_INSTANCE_ID), name, record);
        pn_instance_leave(self, NULL);
        pn_lab_register(all->lab, self);
    }
    return NULL;
}

bool pn_lab_load_instances(pn_lab *lab, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_instances(lab->store, false, 0, -1, error);
    if (!rows)
        return false;
    loading all = {lab, rows};
    g_autofree pthread_t *threads = g_new(pthread_t, lab->settings.workers);
    int started = 0;
    while (started + 1 < lab->settings.workers &&
           pthread_create(&threads[started], NULL, load_some, &all) == 0)
        started++;
    load_some(&all);
    while (started-- > 0)
        pthread_join(threads[started], NULL);
    return true;
}
