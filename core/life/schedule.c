#include <string.h>

#include "core/life/internal.h"
#include "core/life/timing.h"

/* ---- Limits ---- */

/* The stretch from its first hold to the end of its last. */
static void find_stretch(const pn_perturbation *self, double *first, double *end) {
    const pn_timing *timing = &self->timing;
    *first = (double)MIN(timing->began, timing->next);
    double last = timing->next == PN_NEVER
                      ? (double)timing->began
                      : (double)timing->next + (double)(timing->times - 1) * (double)timing->every;
    *end = last + (double)timing->length;
}

static bool check_slots(const GPtrArray *entries, const pn_perturbation *self, pn_error *error) {
    double start = 0;
    double first = 0;
    double end = 0;
    find_stretch(self, &start, &end);
    int holding = 0;
    for (guint i = 0; i < entries->len; i++) {
        const pn_perturbation *other = pn_entry_at(entries, i);
        find_stretch(other, &first, &end);
        holding += other->kind == self->kind && other->timing.length > 0 && first <= start &&
                   (start < end || start >= 0x1p53);
    }
    return holding <= self->kind->slots ||
           pn_fail(error, PN_CONFLICT, "at most %d of \"%s\" with \"for\" may overlap in time",
                   self->kind->slots, self->kind->kind.name);
}

bool pn_schedule_check_limits(const GPtrArray *entries, pn_error *error) {
    size_t bytes = 0;
    for (guint i = 0; i < entries->len; i++)
        bytes += strlen(pn_entry_at(entries, i)->text) + 1;
    if (entries->len > PN_MAX_SCHEDULED || bytes > PN_MAX_SCHEDULE_BYTES)
        return pn_fail(error, PN_CONFLICT,
                       "a schedule holds %d perturbations in %d bytes, and this would make it %u "
                       "in %zu; cancel some, or use \"every\"",
                       PN_MAX_SCHEDULED, PN_MAX_SCHEDULE_BYTES, entries->len, bytes);
    for (guint i = 0; i < entries->len; i++) {
        const pn_perturbation *self = pn_entry_at(entries, i);
        if (self->kind->slots > 0 && self->timing.length > 0 && !check_slots(entries, self, error))
            return false;
    }
    return true;
}

/* ---- Keeping the order, the state and the knobs in step with the entries ---- */

static void apply_holds(pn_life *life, bool restoring) {
    const GPtrArray *entries = life->schedule.entries;
    pn_settings *settings = pn_knobs_draft(&life->knobs);
    for (guint i = 0; i < entries->len; i++) {
        const pn_perturbation *self = pn_entry_at(entries, i);
        if (pn_perturbation_holds(self) && self->kind->turn)
            self->kind->turn(life, self, settings);
    }
    pn_knobs_enforce(life, restoring);
}

static int64_t due_tick_of(const pn_life *life, const pn_perturbation *self) {
    if (!pn_perturbation_holds(self))
        return self->timing.next;
    int64_t elapsed = life->clock.tick - self->timing.began;
    int64_t due = pn_perturbation_span(self);
    if (elapsed < self->ramp) {
        int64_t stair = pn_perturbation_stair(life, self);
        due = MIN(due, MIN(self->ramp, (elapsed / stair + 1) * stair));
    }
    return self->timing.began + due;
}

static int by_tick(gconstpointer a, gconstpointer b) {
    const pn_timing *first = &(*(pn_perturbation *const *)a)->timing;
    const pn_timing *second = &(*(pn_perturbation *const *)b)->timing;
    if (first->began != second->began)
        return first->began < second->began ? -1 : 1;
    if (first->began != PN_NEVER)
        return 0;
    return (first->next > second->next) - (first->next < second->next);
}

/* The sort is stable, and puts the finished entries last. */
void pn_schedule_commit(pn_life *life) {
    pn_schedule *schedule = &life->schedule;
    GPtrArray *entries = schedule->entries;
    g_ptr_array_sort(entries, by_tick);
    schedule->due_tick = PN_NEVER;
    schedule->text_bytes = 0;
    guint count = 0;
    for (; count < entries->len; count++) {
        const pn_perturbation *self = pn_entry_at(entries, count);
        if (!pn_perturbation_holds(self) && self->timing.next == PN_NEVER)
            break;
        size_t size = strlen(self->text) + 1;
        memcpy(schedule->texts + schedule->text_bytes, self->text, size);
        schedule->text_bytes += (uint32_t)size;
        schedule->timings[count] = self->timing;
        schedule->ids[count] = self->id;
        schedule->due_tick = MIN(schedule->due_tick, due_tick_of(life, self));
    }
    g_ptr_array_set_size(entries, (gint)count);
    schedule->timing_count = schedule->id_count = count;
}

static bool refresh(void *context, pn_error *error) {
    pn_life *life = context;
    pn_schedule *schedule = &life->schedule;
    g_ptr_array_set_size(schedule->entries, 0);
    schedule->used = true;
    if (schedule->id_count != schedule->timing_count || schedule->last_id < 0 ||
        schedule->last_id >= INT64_C(1) << 53)
        return pn_life_damaged("schedule", error);
    const char *text = schedule->texts;
    const char *end = text + schedule->text_bytes;
    for (uint32_t i = 0; i < schedule->timing_count; i++, text += strlen(text) + 1) {
        if (!memchr(text, 0, (size_t)(end - text)) || schedule->ids[i] < 1 ||
            schedule->ids[i] > schedule->last_id)
            return pn_life_damaged("schedule", error);
        pn_perturbation *self = pn_perturbation_load(life, text, schedule->timings[i], error);
        if (!self)
            return false;
        self->id = schedule->ids[i];
        g_ptr_array_add(schedule->entries, self);
    }
    if (text != end || !pn_schedule_check_limits(schedule->entries, error))
        return pn_life_damaged("schedule", error);
    pn_schedule_commit(life);
    apply_holds(life, true);
    return true;
}

void pn_schedule_init(pn_life *life) {
    pn_schedule *schedule = &life->schedule;
    schedule->entries = pn_entries_new();
    schedule->due_tick = PN_NEVER;
    pn_field timings = {.type = PN_I64,
                        .columns = sizeof(pn_timing) / sizeof(int64_t),
                        .rows = PN_MAX_SCHEDULED,
                        .rows_used = &schedule->timing_count};
    pn_field texts = {.type = PN_U8,
                      .columns = 1,
                      .rows = PN_MAX_SCHEDULE_BYTES,
                      .rows_used = &schedule->text_bytes};
    pn_field ids = {.type = PN_I64,
                    .columns = 1,
                    .rows = PN_MAX_SCHEDULED,
                    .rows_used = &schedule->id_count,
                    .unhashed = true};
    schedule->timings = pn_state_declare(life->state, "schedule", "timings", timings);
    schedule->texts = pn_state_declare(life->state, "schedule", "texts", texts);
    schedule->ids = pn_state_declare(life->state, "schedule", "ids", ids);
    pn_life_record(life->state, "schedule", "last_id", PN_I64, &schedule->last_id, 1);
    pn_state_on_refresh(life->state, refresh, life);
}

void pn_schedule_free(pn_schedule *schedule) {
    g_clear_pointer(&schedule->entries, g_ptr_array_unref);
}

void pn_schedule_clear(pn_life *life) {
    pn_schedule *schedule = &life->schedule;
    if (!schedule->used)
        return;
    schedule->used = false;
    schedule->last_id = 0;
    g_ptr_array_set_size(schedule->entries, 0);
    pn_schedule_commit(life);
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++)
        pn_knobs_restore(&life->knobs, knob);
    apply_holds(life, true);
    pn_network_unbar(life->network, UINT8_MAX);
}

/* ---- Beginning and ending ---- */

static void release(pn_perturbation *self) {
    self->timing.began = PN_NEVER;
    self->timing.draw = self->timing.slot = 0;
}

static void undo_hold(pn_life *life, pn_perturbation *self) {
    if (self->kind->end)
        self->kind->end(life, self);
    release(self);
    pn_life_raise(life, "perturbation_ended", self->id, self->kind->kind.name);
}

static void make_lasting(pn_life *life, pn_perturbation *self) {
    if (self->kind->turn)
        self->kind->turn(life, self, &life->knobs.lasting);
    release(self);
}

static int64_t free_slot(const GPtrArray *entries, const pn_perturbation *self) {
    unsigned taken = 1;
    for (guint i = 0; i < entries->len; i++)
        if (pn_entry_at(entries, i)->kind == self->kind)
            taken |= 1U << pn_entry_at(entries, i)->timing.slot;
    return g_bit_nth_lsf(~taken, -1);
}

static void begin(pn_life *life, pn_perturbation *self) {
    pn_timing *timing = &self->timing;
    timing->draw = pn_perturbation_draw(life, self);
    timing->began = life->clock.tick;
    if (self->kind->slots > 0 && timing->length > 0)
        timing->slot = free_slot(life->schedule.entries, self);
    pn_timing_repeat(life, timing);
    pn_life_raise(life, "perturbation_began", self->id, self->kind->kind.name);
    if (self->kind->begin)
        self->kind->begin(life, self);
    if (pn_perturbation_span(self) == 0)
        make_lasting(life, self);
}

/* Each beginning takes effect before the next, as if they had been requested one by one. */
void pn_schedule_arrive(pn_life *life) {
    GPtrArray *entries = life->schedule.entries;
    int64_t now = life->clock.tick;
    life->schedule.used = true;
    for (guint i = 0; i < entries->len; i++) {
        pn_perturbation *self = pn_entry_at(entries, i);
        if (pn_perturbation_holds(self) && self->timing.began + pn_perturbation_span(self) == now)
            (self->timing.length > 0 ? undo_hold : make_lasting)(life, self);
    }
    g_ptr_array_sort(entries, by_tick);
    apply_holds(life, false);
    for (guint i = 0; i < entries->len; i++) {
        if (pn_entry_at(entries, i)->timing.next == now) {
            begin(life, pn_entry_at(entries, i));
            apply_holds(life, false);
        }
    }
    pn_schedule_commit(life);
}

void pn_schedule_lift(pn_life *life, const pn_perturbation_kind *kind) {
    const GPtrArray *entries = life->schedule.entries;
    for (guint i = 0; i < entries->len; i++)
        if (pn_entry_at(entries, i)->kind == kind && pn_perturbation_holds(pn_entry_at(entries, i)))
            undo_hold(life, pn_entry_at(entries, i));
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++)
        if (kind->knobs & 1U << knob)
            pn_knobs_restore(&life->knobs, knob);
    if (kind->lift)
        kind->lift(life);
}
