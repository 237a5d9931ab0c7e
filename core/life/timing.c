#include "core/life/timing.h"

#include "core/life/internal.h"

enum { BRIEF_US = 200000 };

const pn_param pn_when_params[] = {
    {PN_PARAM(pn_when, at, PN_DURATION), PN_OPTIONAL, 0, 0,
     "The age at which it begins. With neither this nor \"after\", it begins now."},
    {PN_PARAM(pn_when, after, PN_DURATION), PN_OPTIONAL, 0, 0, "How long from now it begins."},
    {"for", PN_DURATION, offsetof(pn_when, length), PN_OPTIONAL, 1, 0,
     "Undoes it after this long. Without this it lasts, but for a push or a pulse."},
    {PN_PARAM(pn_when, every, PN_DURATION), PN_OPTIONAL, 1, 0, "Repeats it at this interval."},
    {PN_PARAM(pn_when, times, PN_COUNT), PN_OPTIONAL, 1, 1e9,
     "How many times it begins, with \"every\". Without this it repeats for ever."},
    {0},
};

static int64_t grid_of(const pn_life *life, const pn_perturbation *self) {
    return self->kind->on_steps ? life->clock.ticks_per_step : 1;
}

static int64_t round_up(int64_t ticks, int64_t grid) {
    return (ticks + grid - 1) / grid * grid;
}

static char *print_ticks(const pn_life *life, int64_t ticks) {
    return pn_duration_print(ticks * life->clock.tick_us);
}

static bool resolve_start(const pn_life *life, pn_perturbation *self, const pn_when *when,
                          pn_error *error) {
    if (when->at.given && when->after.given)
        return pn_fail_at(error, "after", "give \"at\" or \"after\", not both");
    const char *key = when->at.given ? "at" : "after";
    int64_t tick = 0;
    if (!pn_duration_ticks(when->at.given ? when->at : when->after, &life->clock, key, &tick,
                           error))
        return false;
    tick += when->at.given ? 0 : life->clock.tick;
    if (tick < life->clock.tick) {
        g_autofree char *age = print_ticks(life, life->clock.tick);
        return pn_fail_at(error, key, "\"at\" is in the past: the life is already %s old", age);
    }
    self->timing.next = round_up(MIN(tick, life->last_tick + 1), grid_of(life, self));
    return self->timing.next <= life->last_tick ||
           pn_fail_at(error, key, "\"%s\" is past the greatest age of a life", key);
}

static bool resolve_length(const pn_life *life, pn_perturbation *self, const pn_when *when,
                           pn_error *error) {
    int64_t *length = &self->timing.length;
    if (when->length.given && self->kind->instant)
        return pn_fail_at(error, "for", "\"%s\" cannot be undone, so it takes no \"for\"",
                          self->kind->kind.name);
    if (!pn_duration_ticks(when->length, &life->clock, "for", length, error))
        return false;
    if (!when->length.given && self->kind->brief) {
        *length = round_up(BRIEF_US, life->clock.tick_us) / life->clock.tick_us;
        *length = self->timing.every ? MIN(*length, self->timing.every) : *length;
    }
    *length = round_up(*length, grid_of(life, self));
    return *length <= life->last_tick || pn_fail_at(error, "for", "\"for\" is too long");
}

static bool resolve_repeats(const pn_life *life, pn_perturbation *self, const pn_when *when,
                            pn_error *error) {
    pn_timing *timing = &self->timing;
    if (!pn_duration_ticks(when->every, &life->clock, "every", &timing->every, error))
        return false;
    if (timing->every % grid_of(life, self) != 0) {
        g_autofree char *step = print_ticks(life, life->clock.ticks_per_step);
        return pn_fail_at(error, "every", "\"every\" must be a whole number of steps of %s", step);
    }
    if (when->times > 1 && !when->every.given)
        return pn_fail_at(error, "times", "\"times\" needs \"every\"");
    timing->times = when->times ? when->times : (when->every.given ? PN_NEVER : 1);
    timing->every = timing->times > 1 ? timing->every : 0;
    return true;
}

bool pn_timing_resolve(const pn_life *life, pn_perturbation *self, const pn_when *when,
                       pn_error *error) {
    self->timing.began = PN_NEVER;
    return resolve_start(life, self, when, error) && resolve_repeats(life, self, when, error) &&
           resolve_length(life, self, when, error);
}

bool pn_timing_check_span(const pn_perturbation *self, pn_error *error) {
    return self->timing.every == 0 || self->timing.every >= pn_perturbation_span(self) ||
           pn_fail_at(error, "every",
                      "\"every\" is shorter than \"%s\", so it would begin again before it ends",
                      self->timing.length ? "for" : "over");
}

static bool on_grid(const pn_life *life, const pn_perturbation *self, int64_t ticks) {
    return ticks >= 0 && ticks <= life->last_tick && ticks % grid_of(life, self) == 0;
}

bool pn_timing_is_valid(const pn_life *life, const pn_perturbation *self) {
    const pn_timing *timing = &self->timing;
    /* Whatever is due happens on arrival at its tick, unless the life faults there. */
    int64_t earliest = life->clock.tick + (life->fault[0] ? 0 : 1);
    if (!on_grid(life, self, timing->length) || !on_grid(life, self, timing->every) ||
        (timing->length ? self->kind->instant : self->kind->brief) || timing->draw < 0 ||
        timing->draw >= INT64_C(1) << 53)
        return false;
    if (pn_perturbation_holds(self)) {
        if (!on_grid(life, self, timing->began) || timing->began > life->clock.tick ||
            timing->began + pn_perturbation_span(self) < earliest ||
            timing->slot < MIN(self->kind->slots, 1) || timing->slot > self->kind->slots)
            return false;
        earliest = timing->began + pn_perturbation_span(self);
    } else if (timing->slot != 0 || timing->next == PN_NEVER) {
        return false;
    }
    if (timing->next == PN_NEVER)
        return timing->times == 0 && timing->every == 0;
    return on_grid(life, self, timing->next) && timing->next >= earliest && timing->times > 0 &&
           (timing->times == 1 || timing->every > 0);
}

void pn_timing_stop(pn_timing *timing) {
    timing->next = PN_NEVER;
    timing->every = timing->times = 0;
}

void pn_timing_repeat(const pn_life *life, pn_timing *timing) {
    timing->times -= timing->times != PN_NEVER;
    timing->next += timing->every;
    if (timing->times == 0 || timing->next > life->last_tick)
        pn_timing_stop(timing);
}

static void show_duration(const pn_life *life, cJSON *view, const char *key, int64_t ticks) {
    g_autofree char *text = print_ticks(life, ticks);
    if (ticks > 0)
        cJSON_AddStringToObject(view, key, text);
}

void pn_timing_show(const pn_life *life, const pn_perturbation *self, cJSON *view) {
    pn_timing timing = self->timing;
    int64_t tick = MIN(timing.began, timing.next);
    cJSON_AddNumberToObject(view, "tick", (double)tick);
    cJSON_AddNumberToObject(view, "age_s", pn_clock_seconds(&life->clock, tick));
    if (timing.length > 0)
        cJSON_AddNumberToObject(view, "end_tick", (double)(tick + timing.length));
    show_duration(life, view, "for", timing.length);
    show_duration(life, view, "every", timing.every);
    if (!pn_perturbation_holds(self))
        pn_timing_repeat(life, &timing);
    if (timing.next == PN_NEVER)
        return;
    cJSON_AddNumberToObject(view, "next_tick", (double)timing.next);
    if (timing.times != PN_NEVER)
        cJSON_AddNumberToObject(view, "repeats", (double)timing.times);
}
