/* Making, holding and freeing an instance. */
#include "core/lab/instance.h"

pn_instance *pn_instance_new(pn_lab *lab, const char *name, pn_life *life, pn_record record) {
    pn_instance *self = g_new(pn_instance, 1);
    *self = (pn_instance){
        .lab = lab,
        .name = g_strdup(name),
        .references = 1,
        .paced = pn_work_new(lab->live, pn_instance_run_paced, self, 1),
        .flat_out = pn_work_new(lab->background, pn_instance_run_flat_out, self, 1),
        .upkeep = pn_work_new(lab->keepers, pn_instance_upkeep, self, 1),
        .storage = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .life = life,
        .reserved_bytes = life ? pn_life_bytes(life) : 0,
        .stored_ordinal = -1,
        .branch = 1,
        .events = pn_events_new(),
        .inputs = g_byte_array_new(),
        .flush_due_us = PN_ASLEEP,
        .checkpoint_due_us = PN_ASLEEP,
        .upkeep_due_us = PN_ASLEEP,
        .view_lock = PTHREAD_MUTEX_INITIALIZER,
        .view_changed = PTHREAD_COND_INITIALIZER,
        .record = record,
    };
    pn_telemetry_init(&self->telemetry);
    if (life && pn_body_remote(pn_life_body(life)))
        self->port = pn_port_new(self);
    pthread_mutex_lock(&self->lock);
    return self;
}

pn_instance *pn_instance_ref(pn_instance *self) {
    self->references++;
    return self;
}

void pn_instance_drop_life(pn_instance *self) {
    g_clear_pointer(&self->recovery, pn_retrace_free);
    g_clear_pointer(&self->life, pn_life_free);
    pn_lab_release(self->lab, self->reserved_bytes);
    self->reserved_bytes = 0;
}

/* A slice holds no reference, and may wake the instance's other work. */
void pn_instance_unref(pn_instance *self) {
    if (--self->references > 0)
        return;
    pn_work *const works[] = {self->paced, self->flat_out, self->upkeep};
    for (size_t i = 0; i < G_N_ELEMENTS(works); i++)
        pn_work_retire(works[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(works); i++)
        pn_work_free(works[i]);
    pn_instance_drop_life(self);
    g_clear_pointer(&self->port, pn_port_free);
    pn_telemetry_end(&self->telemetry);
    pn_snapshot_clear(&self->alarm);
    pn_record_clear(&self->record);
    g_array_unref(self->events);
    g_byte_array_unref(self->inputs);
    g_free(self->name);
    g_free(self);
}

void pn_instance_lock(pn_instance *self) {
    self->wanted++;
    pthread_mutex_lock(&self->lock);
    self->wanted--;
}

bool pn_instance_try(pn_instance *self) {
    return self->wanted == 0 && pthread_mutex_trylock(&self->lock) == 0;
}

bool pn_instance_hold(pn_instance *self, pn_error *error) {
    pn_instance_lock(self);
    while (self->recovery && !self->lab->stopping)
        pn_instance_recover(self, pn_stride_ticks(self->stride));
    if (self->life && !self->recovery)
        return true;
    if (self->deleted)
        pn_fail(error, PN_NOT_FOUND, "there is no instance named \"%s\"", self->name);
    else if (pn_lab_goes_on(self->lab, error))
        pn_fail(error, PN_CONFLICT, "the instance %s", self->view.fault);
    pn_instance_leave(self, NULL);
    return false;
}

/* A worker that finds the instance held falls asleep, and is woken from here. A port is served in
 * any mode, since its robot may have to be told something. */
pn_mode pn_instance_leave(pn_instance *self, const pn_work *own) {
    pn_instance_publish(self, !own);
    pn_mode mode = pn_instance_mode(self);
    if (mode != PN_PACED)
        self->anchor_us = 0;
    pn_work *needed = mode == PN_FLAT_OUT ? self->flat_out : NULL;
    if (!needed && (mode == PN_PACED || self->port))
        needed = self->paced;
    if (self->life)
        pn_instance_plan_upkeep(self, mode);
    pthread_mutex_unlock(&self->lock);
    if (needed && needed != own)
        pn_work_wake(needed);
    return mode;
}

pn_held *pn_lab_hold(pn_lab *lab, const char *name, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, name, error);
    return self && pn_instance_hold(self, error) ? g_steal_pointer(&self) : NULL;
}

void pn_held_release(pn_held *self) {
    pn_instance_leave(self, NULL);
    pn_instance_unref(self);
}

pn_position pn_instance_position(const pn_instance *self) {
    return (pn_position){self->id, self->branch, pn_life_clock(self->life)->tick, self->seq};
}
