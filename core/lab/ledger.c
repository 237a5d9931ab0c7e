/* An instance's events and commits. */
#include <string.h>

#include "core/lab/instance.h"
#include "core/store/inputs.h"
#include "core/store/instances.h"

enum { FLUSH_US = 250000, SMALL_WRITE_BYTES = 1 << 20 };

cJSON *pn_event_json(const pn_event *event, const pn_clock *clock) {
    pn_error ignored;
    cJSON *detail = pn_json_parse(event->detail, strlen(event->detail), &ignored);
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "id", (double)event->seq);
    pn_json_set_number(json, "tick", (double)event->tick);
    pn_json_set_number(json, "age_s", pn_clock_seconds(clock, event->tick));
    pn_json_set_text(json, "kind", event->kind);
    pn_json_set(json, "time", pn_json_time(event->time));
    pn_json_set(json, "detail", detail ? detail : cJSON_CreateObject());
    return json;
}

static pn_event next_event(const pn_instance *self, pn_event_role role, const char *kind,
                           const cJSON *detail) {
    return (pn_event){.branch = self->branch,
                      .seq = self->seq + 1,
                      .tick = pn_life_clock(self->life)->tick,
                      .role = role,
                      .time = g_get_real_time(),
                      .kind = g_strdup(kind),
                      .detail = detail ? pn_json_print(detail) : g_strdup("{}")};
}

static void tell(pn_instance *self, const pn_event *event) {
    pn_source *source = self->telemetry.sources[PN_TOPIC_EVENTS];
    self->seq = event->seq;
    if (!pn_source_is_tapped(source))
        return;
    if (!pn_source_is_wanted(source)) {
        pn_source_skip(source, event->tick, event->tick);
        return;
    }
    g_autoptr(cJSON) message = pn_event_json(event, pn_life_clock(self->life));
    pn_json_set_text(message, "topic", "events");
    pn_source_tell(source, event->tick, message);
}

/* The journal would drop the oldest anyway. */
static void add_waiting(pn_instance *self, pn_event event) {
    if (self->events->len == 2 * PN_MAX_EVENTS)
        g_array_remove_range(self->events, 0, PN_MAX_EVENTS);
    g_array_append_val(self->events, event);
    tell(self, &event);
    self->flush_due_us = MIN(self->flush_due_us, g_get_monotonic_time() + FLUSH_US);
}

void pn_instance_note(pn_instance *self, const char *kind, cJSON *detail) {
    add_waiting(self, next_event(self, PN_EVENT_NOTE, kind, detail));
    cJSON_Delete(detail);
}

void pn_instance_on_event(void *telemetry, const pn_life_event *event) {
    pn_instance *self = (pn_instance *)((char *)telemetry - offsetof(pn_instance, telemetry));
    if (event->ordinal <= self->stored_ordinal)
        return;
    g_autoptr(cJSON) detail = cJSON_CreateObject();
    if (event->perturbation)
        pn_json_set_number(detail, "id", (double)event->perturbation);
    pn_json_set_text(detail, event->perturbation ? "kind" : "cause", event->detail);
    pn_event raised = next_event(self, PN_EVENT_RAISED, event->kind, detail);
    raised.ordinal = event->ordinal;
    add_waiting(self, raised);
}

static bool store_inputs(pn_instance *self, pn_error *error) {
    pn_position at = pn_instance_position(self);
    int64_t end = at.tick;
    at.tick = self->first_input_tick;
    g_autoptr(GBytes) inputs = g_bytes_new_static(self->inputs->data, self->inputs->len);
    return self->inputs->len == 0 || pn_store_add_inputs(self->lab->store, at, end, inputs, error);
}

static bool store_all(pn_instance *self, const pn_commit *commit, const pn_event *event,
                      pn_error *error) {
    pn_store *store = self->lab->store;
    if (commit->first && !commit->first(self, commit->context, error))
        return false;
    for (guint i = 0; i < self->events->len; i++)
        if (!pn_store_add_event(store, self->id, &g_array_index(self->events, pn_event, i), error))
            return false;
    pn_position at = pn_instance_position(self);
    return (!commit->kind || pn_store_add_event(store, self->id, event, error)) &&
           (self->events->len < PN_MAX_EVENTS / 100 || pn_store_trim_journal(store, at, error)) &&
           store_inputs(self, error) && pn_store_set_progress(store, at, error) &&
           (!commit->record || pn_store_update_instance(store, self->id, self->name, 0,
                                                        commit->record->json, error)) &&
           pn_store_put_receipt(store, commit->receipt, commit->reply, error);
}

bool pn_instance_commit(pn_instance *self, const pn_commit *commit, pn_error *error) {
    pn_store *store = self->lab->store;
    g_autoptr(GArray) own = pn_events_new();
    pn_event event = next_event(self, commit->role, commit->kind, commit->detail);
    g_array_append_val(own, event);
    bool ok = (commit->lazily ? pn_store_begin_lazily : pn_store_begin)(store, error) &&
              store_all(self, commit, &event, error);
    if (!pn_store_end(store, ok, error))
        return false;
    g_array_set_size(self->events, 0);
    g_byte_array_set_size(self->inputs, 0);
    self->stored_tick = event.tick;
    self->flush_due_us = PN_ASLEEP;
    if (commit->kind)
        tell(self, &event);
    return true;
}

/* A robot's inputs cannot be lived again, so they wait for the disk. */
void pn_instance_flush(pn_instance *self) {
    pn_error error;
    if (pn_instance_commit(self, &(pn_commit){.lazily = self->inputs->len == 0}, &error))
        return;
    self->flush_due_us = g_get_monotonic_time() + 4 * FLUSH_US;
    if (error.kind == PN_NO_SPACE)
        pn_lab_run_out(self->lab, SMALL_WRITE_BYTES);
    else
        g_warning("cannot write the journal of \"%s\": %s", self->name, error.detail);
}

/* The view changes with it, or a reader could see a pause at an earlier age than the true one. */
void pn_instance_set_record(pn_instance *self, pn_record *record, pn_view view) {
    pthread_mutex_lock(&self->view_lock);
    pn_record_clear(&self->record);
    self->record = *record;
    self->view = view;
    pthread_cond_broadcast(&self->view_changed);
    pthread_mutex_unlock(&self->view_lock);
    record->json = NULL;
    self->anchor_us = 0;
    pn_instance_announce(self, "changed");
}

cJSON *pn_instance_amend(pn_instance *self, const cJSON *changes, const char *kind,
                         pn_receipt receipt, pn_error *error) {
    g_auto(pn_record) record = {0};
    if (!pn_record_make(&record, self->record.json, changes, self->life, error))
        return NULL;
    pn_view view = pn_instance_look(self, true);
    g_autoptr(cJSON) reply = pn_instance_describe(self, &record, &view);
    bool same = cJSON_Compare(record.json, self->record.json, true);
    const pn_commit commit = {same ? NULL : kind, changes, PN_EVENT_NOTE, &record, receipt, reply};
    if (!pn_instance_commit(self, &commit, error))
        return NULL;
    pn_instance_set_record(self, &record, view);
    return g_steal_pointer(&reply);
}

bool pn_instance_change(pn_instance *self, const char *kind, const cJSON *detail,
                        pn_receipt receipt, const cJSON *reply, pn_error *error) {
    const pn_commit commit = {kind, detail, PN_EVENT_CHANGE, NULL, receipt, reply};
    if (!pn_instance_commit(self, &commit, error))
        return false;
    pn_instance_watch(self);
    bool made = pn_change_apply(self->life, kind, detail, error);
    pn_telemetry_finish(&self->telemetry, self->life, 0);
    pn_instance_touch(self, 0);
    return made;
}
