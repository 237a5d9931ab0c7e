/* Running instances: at a pace on the live workers, or flat out in the background. */
#include "core/lab/instance.h"

/* A paced life catches up with the clock so often. All share one grid, and so one wake-up. */
enum { BEAT_US = 50000, WATCHED_BEAT_US = 25000 };
enum { SLICE_US = 1000, LONGEST_LAG_US = 1000000, ALARM_GAP_US = 10000000 };

void pn_instance_watch(pn_instance *self) {
    pn_observer observer = pn_telemetry_begin(&self->telemetry, self->life);
    observer.event = pn_instance_on_event;
    pn_life_observe(self->life, observer);
}

static void pause_for(pn_instance *self, const char *guard) {
    g_autofree char *reason = g_strdup_printf("the %s guard fired", guard);
    g_autoptr(cJSON) changes = cJSON_CreateObject();
    cJSON_AddTrueToObject(changes, "paused");
    pn_json_set_number(changes, "advance_to", 0);
    pn_json_set_text(changes, "reason", reason);
    pn_error error;
    g_autoptr(cJSON) status = pn_instance_amend(self, changes, "paused", (pn_receipt){0}, &error);
    pn_record unstored;
    if (!status && pn_record_make(&unstored, self->record.json, changes, NULL, &error))
        pn_instance_set_record(self, &unstored, pn_instance_look(self, true));
}

/* A guard that keeps firing in a fast life is not checkpointed each time; a fork finds the rest. */
static void sound_alarm(pn_instance *self, const cJSON *finding, bool pause, int64_t now_us) {
    g_message("the %s guard of \"%s\" fired", pn_json_text(finding, "guard"), self->name);
    pn_instance_note(self, "guard", cJSON_Duplicate(finding, true));
    PN_COUNT_UP(self->lab, guards_fired, 1);
    if (pause || now_us >= self->next_alarm_us) {
        pn_snapshot_clear(&self->alarm);
        self->alarm = pn_instance_snapshot(self, "guard");
        self->next_alarm_us = now_us + ALARM_GAP_US;
    }
    if (pause)
        pause_for(self, pn_json_text(finding, "guard"));
}

void pn_instance_run(pn_instance *self, int64_t tick) {
    const pn_clock *clock = pn_life_clock(self->life);
    int64_t start = clock->tick;
    int64_t dues[PN_GUARD_COUNT];
    for (int i = 0; i < PN_GUARD_COUNT; i++) {
        dues[i] = pn_guard_due(&self->record.guards[i], self->life);
        tick = MIN(tick, dues[i]);
    }
    int64_t began_us = g_get_monotonic_time();
    pn_instance_watch(self);
    pn_outcome outcome = pn_life_run(self->life, tick);
    int64_t now_us = g_get_monotonic_time();
    pn_telemetry_finish(&self->telemetry, self->life, now_us);
    pn_stride_adapt(&self->stride, now_us - began_us,
                    clock->tick - start >= pn_stride_ticks(self->stride));
    pn_instance_touch(self, now_us - began_us);
    PN_COUNT_UP(self->lab, ticks, clock->tick - start);

    for (int i = 0; outcome == PN_REACHED && i < PN_GUARD_COUNT; i++) {
        const pn_guard *guard = &self->record.guards[i];
        g_autoptr(cJSON) finding =
            clock->tick == dues[i] ? pn_guard_judge(guard, i, self->life) : NULL;
        if (finding)
            sound_alarm(self, finding, guard->pause, now_us);
    }
    if (outcome == PN_FAULTED) {
        g_warning("\"%s\" has faulted: %s", self->name, pn_life_cause(self->life));
        PN_COUNT_UP(self->lab, faults, 1);
    }
    if (outcome == PN_FAULTED || clock->tick == self->record.advance_to)
        pn_instance_flush(self);
}

/* Returns whether it got there. */
static bool run_slice(pn_instance *self, int64_t goal) {
    const pn_clock *clock = pn_life_clock(self->life);
    const cJSON *record = self->record.json; /* a guard that pauses replaces it */
    int64_t until_us = g_get_monotonic_time() + SLICE_US;
    do
        pn_instance_run(self, MIN(goal, clock->tick + pn_stride_ticks(self->stride)));
    while (clock->tick < goal && !pn_life_cause(self->life) && self->record.json == record &&
           self->wanted == 0 && g_get_monotonic_time() < until_us);
    return clock->tick >= goal;
}

int64_t pn_instance_run_flat_out(void *context) {
    pn_instance *self = context;
    if (!pn_instance_try(self))
        return PN_ASLEEP;
    if (self->recovery)
        pn_instance_recover(self, pn_stride_ticks(self->stride));
    else if (pn_instance_mode(self) == PN_FLAT_OUT)
        run_slice(self, self->record.paused ? self->record.advance_to : INT64_MAX);
    return pn_instance_leave(self, self->flat_out) == PN_FLAT_OUT ? g_get_monotonic_time()
                                                                  : PN_ASLEEP;
}

/* A life that falls far behind gives the time up, rather than race to make it good. */
static int64_t keep_pace(pn_instance *self) {
    const pn_clock *clock = pn_life_clock(self->life);
    double ticks_per_us = self->record.speed / (double)clock->tick_us;
    int64_t now_us = g_get_monotonic_time();
    double lag_us = (double)(now_us - self->anchor_us) -
                    (double)(clock->tick + 1 - self->anchor_tick) / ticks_per_us;
    if (self->anchor_us && lag_us > LONGEST_LAG_US)
        PN_COUNT_UP(self->lab, slipped_s, lag_us / 1e6);
    if (!self->anchor_us || lag_us > LONGEST_LAG_US) {
        self->anchor_us = now_us;
        self->anchor_tick = clock->tick;
    }
    int64_t goal = self->anchor_tick + (int64_t)((double)(now_us - self->anchor_us) * ticks_per_us);
    if (goal > clock->tick && !run_slice(self, goal))
        return g_get_monotonic_time();
    int64_t beat_us = pn_telemetry_is_watched(&self->telemetry) ? WATCHED_BEAT_US : BEAT_US;
    return (now_us / beat_us + 1) * beat_us;
}

int64_t pn_instance_run_paced(void *context) {
    pn_instance *self = context;
    if (!pn_instance_try(self))
        return PN_ASLEEP;
    pn_mode mode = pn_instance_mode(self);
    int64_t due_us = PN_ASLEEP;
    if (self->port && !self->recovery)
        due_us = pn_port_serve(self->port, mode);
    else if (mode == PN_PACED)
        due_us = keep_pace(self);
    pn_instance_leave(self, self->paced);
    return due_us;
}
