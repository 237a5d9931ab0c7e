/* Copies of an instance's life, now or at a past age. The instance runs on meanwhile. */
#include "core/lab/instance.h"
#include "core/lab/instances.h"

static bool read_age(pn_duration age, const char *key, const pn_clock *clock, int64_t *tick,
                     pn_error *error) {
    *tick = clock->tick;
    if (age.given && !pn_duration_ticks(age, clock, key, tick, error))
        return false;
    g_autofree char *present = pn_duration_print(clock->tick * clock->tick_us);
    return *tick <= clock->tick ||
           pn_fail_at(error, key, "\"%s\" is in the future: the life is only %s old", key, present);
}

static bool build(pn_past *past, const cJSON *description, pn_error *error) {
    past->life = pn_life_new(description, pn_lab_room(past->lab), error);
    if (!past->life || !pn_lab_reserve(past->lab, pn_life_bytes(past->life), error))
        return false;
    past->reserved_bytes = pn_life_bytes(past->life);
    return true;
}

bool pn_past_open(pn_past *past, pn_instance *self, pn_duration age, const char *key,
                  const pn_duration *to, pn_error *error) {
    *past = (pn_past){self->lab};
    if (!pn_instance_hold(self, error))
        return false;
    const pn_clock *clock = pn_life_clock(self->life);
    int64_t from = 0;
    past->at = pn_instance_position(self);
    bool ok = read_age(age, key, clock, &from, error) &&
              read_age(to ? *to : age, "to", clock, &past->at.tick, error) &&
              (from <= past->at.tick || pn_fail_at(error, "to", "\"to\" is before \"%s\"", key)) &&
              pn_instance_commit(self, &(pn_commit){.lazily = true}, error);
    g_autoptr(GBytes) present = ok && from == clock->tick ? pn_life_save(self->life) : NULL;
    g_autoptr(cJSON) description = cJSON_Duplicate(pn_life_description(self->life), true);
    pn_instance_leave(self, NULL);

    if (!ok || !build(past, description, error))
        return false;
    if (present)
        return pn_life_load(past->life, present, error);
    past->retrace = pn_retrace_new(self->lab->store, past->life, past->at, from, error);
    return past->retrace && pn_retrace_check_exact(past->retrace, error) &&
           pn_past_run(past, from, NULL, error);
}

/* A copy of the present has no journal to retrace, and simply lives on. */
bool pn_past_run(pn_past *past, int64_t tick, const bool *enough, pn_error *error) {
    const pn_clock *clock = pn_life_clock(past->life);
    pn_stride stride = {0};
    for (bool going = true; going;) {
        int64_t began_us = g_get_monotonic_time();
        int64_t next = MIN(tick, clock->tick + pn_stride_ticks(stride));
        if (!pn_lab_goes_on(past->lab, error))
            return false;
        if (!past->retrace)
            pn_life_run(past->life, next);
        else if (!pn_retrace_run(past->retrace, next, error))
            return false;
        pn_stride_adapt(&stride, g_get_monotonic_time() - began_us, true);
        going = clock->tick < tick && !pn_life_cause(past->life) && !(enough && *enough);
    }
    return true;
}

void pn_past_clear(pn_past *past) {
    g_clear_pointer(&past->retrace, pn_retrace_free);
    g_clear_pointer(&past->life, pn_life_free);
    if (past->reserved_bytes)
        pn_lab_release(past->lab, past->reserved_bytes);
    past->reserved_bytes = 0;
}

pn_life *pn_lab_copy_life(pn_lab *lab, const char *name, pn_duration age, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, name, error);
    g_auto(pn_past) past = {0};
    return self && pn_past_open(&past, self, age, "at", NULL, error) ? g_steal_pointer(&past.life)
                                                                     : NULL;
}
