/* An instance's view, and what follows from it and the record: its mode, state and status. */
#include <math.h>

#include "core/lab/instance.h"
#include "core/lab/instances.h"

enum { HEALTH_US = 200000 };

static const char *const state_names[] = {[PN_RUNNING] = "running",
                                          [PN_PAUSED] = "paused",
                                          [PN_WAITING] = "waiting",
                                          [PN_BROKEN] = "faulted"};

pn_view pn_instance_look(const pn_instance *self, bool thorough) {
    pn_view view = self->view;
    const pn_life *life = self->life;
    view.recovering = self->recovery != NULL;
    if (!life)
        return view;
    view.clock = *pn_life_clock(life);
    view.clock.tick = self->recovery ? self->recovery_tick : view.clock.tick;
    view.branch = self->branch;
    view.episodes = pn_life_body(life)->episodes;
    view.next_perturbation = pn_life_next_change(life);
    bool all_stored = self->events->len == 0 && self->inputs->len == 0;
    view.stored_tick = all_stored ? view.clock.tick : self->stored_tick;
    view.bytes = pn_life_bytes(life);
    view.neurons = pn_network_neuron_count(pn_life_network(life));
    view.body = pn_life_body(life)->kind->kind.name;
    view.remote = self->port != NULL;
    view.driven = self->port && pn_port_is_driven(self->port);
    g_strlcpy(view.fault, pn_life_cause(life) ? pn_life_cause(life) : "", sizeof view.fault);
    if (thorough) {
        pn_network_health health = pn_network_check_health(pn_life_network(life));
        view.potential = health.potential;
        view.functional = health.functional;
    }
    return view;
}

static bool is_advancing(const pn_record *record, const pn_view *view) {
    return record->advance_to > view->clock.tick;
}

static pn_instance_phase state_of(const pn_instance *self, const pn_record *record,
                                  const pn_view *view) {
    if (view->fault[0])
        return PN_BROKEN;
    if (self->lab->disk_full || (record->paused && !is_advancing(record, view)))
        return PN_PAUSED;
    return view->remote && !view->driven ? PN_WAITING : PN_RUNNING;
}

pn_mode pn_instance_mode(const pn_instance *self) {
    const pn_view *view = &self->view;
    if (view->recovering)
        return PN_FLAT_OUT;
    pn_instance_phase state = state_of(self, &self->record, view);
    if (!self->life || state == PN_BROKEN || state == PN_PAUSED)
        return PN_RESTING;
    if (view->remote)
        return PN_LINKED;
    return is_advancing(&self->record, view) || self->record.speed == 0 ? PN_FLAT_OUT : PN_PACED;
}

/* Counting synapses reads every weight, so a running life does it only now and then. */
void pn_instance_publish(pn_instance *self, bool thorough) {
    int64_t now_us = g_get_monotonic_time();
    pn_view view = pn_instance_look(self, false);
    pn_instance_phase state = state_of(self, &self->record, &view);
    bool changed = state != state_of(self, &self->record, &self->view) ||
                   view.recovering != self->view.recovering;
    bool at_rest = thorough && state != PN_RUNNING;
    if (changed || at_rest || now_us >= self->health_due_us) {
        view = pn_instance_look(self, true);
        self->health_due_us = now_us + HEALTH_US;
    }
    pthread_mutex_lock(&self->view_lock);
    self->view = view;
    pthread_mutex_unlock(&self->view_lock);
    if (changed) {
        pn_instance_wake_waiters(self);
        pn_instance_announce(self, "changed");
    }
}

static double age_or_nan(const pn_view *view, int64_t tick, bool known) {
    return known ? pn_clock_seconds(&view->clock, tick) : NAN;
}

static const char *reason_of(const pn_instance *self, const pn_record *record,
                             const pn_view *view) {
    if (view->fault[0])
        return view->fault;
    bool would_run = !record->paused || is_advancing(record, view);
    return self->lab->disk_full && would_run ? "the disk or its quota is full" : record->reason;
}

cJSON *pn_instance_describe(const pn_instance *self, const pn_record *record, const pn_view *view) {
    cJSON *status = cJSON_CreateObject();
    pn_json_set_text(status, "name", self->name);
    pn_json_set_number(status, "id", (double)self->id);
    pn_json_set_text(status, "state", state_names[state_of(self, record, view)]);
    pn_json_set_text(status, "reason", reason_of(self, record, view));
    pn_json_set_number(status, "tick", (double)view->clock.tick);
    pn_json_set_number(status, "age_s", pn_clock_seconds(&view->clock, view->clock.tick));
    pn_json_set_number(status, "tick_s", pn_clock_seconds(&view->clock, 1));
    pn_json_set_number(status, "episodes", (double)view->episodes);
    pn_json_set_number(status, "neurons", view->neurons);
    cJSON *synapses = cJSON_AddObjectToObject(status, "synapses");
    pn_json_set_number(synapses, "potential", (double)view->potential);
    pn_json_set_number(synapses, "functional", (double)view->functional);
    pn_json_set(status, "speed", cJSON_Duplicate(pn_json_get(record->json, "speed"), false));
    pn_json_set_number(status, "advance_to_s",
                       age_or_nan(view, record->advance_to, is_advancing(record, view)));
    pn_json_set_number(status, "next_perturbation_s",
                       age_or_nan(view, view->next_perturbation,
                                  view->next_perturbation < INT64_MAX && view->body));
    cJSON_AddBoolToObject(status, "recovering", view->recovering);
    pn_json_set(status, "guards", cJSON_Duplicate(pn_json_get(record->json, "guards"), true));
    pn_json_set_text(status, "notes", record->notes);
    pn_json_set(status, "origin", cJSON_Duplicate(record->origin, true));
    pn_json_set_text(status, "body", view->body);
    pn_json_set(status, "seed", pn_json_seed(view->clock.seed));
    pn_json_set_number(status, "branch", (double)view->branch);
    pn_json_set(status, "created", pn_json_time(record->created));
    pn_json_set_number(status, "memory_bytes", (double)view->bytes);
    return status;
}

pn_view pn_instance_view(pn_instance *self) {
    PN_LOCKED(&self->view_lock);
    return self->view;
}

cJSON *pn_instance_status(pn_instance *self) {
    PN_LOCKED(&self->view_lock);
    return pn_instance_describe(self, &self->record, &self->view);
}

pn_instance_phase pn_instance_state(pn_instance *self) {
    PN_LOCKED(&self->view_lock);
    return state_of(self, &self->record, &self->view);
}

void pn_instance_announce(pn_instance *self, const char *change) {
    if (!pn_source_is_tapped(self->lab->feed))
        return;
    g_autoptr(cJSON) message = cJSON_CreateObject();
    pn_json_set_text(message, "topic", "instance");
    pn_json_set_text(message, "change", change);
    pn_json_set(message, "instance", pn_instance_status(self));
    pn_lab_announce(self->lab, message);
}

void pn_instance_wake_waiters(pn_instance *self) {
    PN_LOCKED(&self->view_lock);
    pthread_cond_broadcast(&self->view_changed);
}

static bool is_busy(const pn_instance *self) {
    const pn_view *view = &self->view;
    return !self->deleted && !self->lab->stopping &&
           (view->recovering || (is_advancing(&self->record, view) &&
                                 state_of(self, &self->record, view) == PN_RUNNING));
}

cJSON *pn_lab_wait(pn_lab *lab, const char *name, int64_t wait_us, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, name, error);
    if (!self)
        return NULL;
    int64_t until_us = g_get_monotonic_time() + wait_us;
    PN_LOCKED(&self->view_lock);
    while (is_busy(self) && pn_wait_until(&self->view_changed, &self->view_lock, until_us))
        continue;
    return pn_instance_describe(self, &self->record, &self->view);
}
