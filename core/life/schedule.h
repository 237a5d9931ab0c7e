/* The perturbations of a life that hold or are still to come.
 *
 * Holds stand first, in the order in which they began, then the others by their next tick, and
 * ties in the order in which they came. One that is finished leaves. So the state says nothing of
 * when or how a perturbation was requested. */
#pragma once

#include "core/life/perturbation.h"

enum { PN_MAX_SCHEDULED = 256, PN_MAX_SCHEDULE_BYTES = 65536 };

typedef struct {
    int64_t due_tick;   /* the next at which anything begins, ends or ramps; or PN_NEVER */
    GPtrArray *entries; /* pn_perturbation */
    bool used;          /* since birth, as far as is known */

    /* State: the entries as they are saved, written after every change. */
    pn_timing *timings;
    char *texts;  /* one after another, each with its NUL */
    int64_t *ids; /* unhashed, like `last_id` */
    int64_t last_id;
    uint32_t timing_count, text_bytes, id_count;
} pn_schedule;

void pn_schedule_init(pn_life *life);
void pn_schedule_free(pn_schedule *schedule);

/* Drops and undoes every perturbation, before a birth. */
void pn_schedule_clear(pn_life *life);

/* After a change to the entries: drops those that are finished, and writes the state. */
void pn_schedule_commit(pn_life *life);

/* Ends, ramps and begins whatever is due at the present tick. */
void pn_schedule_arrive(pn_life *life);

/* Undoes the lasting perturbations of a kind, and ends its holds. */
void pn_schedule_lift(pn_life *life, const pn_perturbation_kind *kind);

/* Refuses `entries` if they are more than a schedule holds, now or at any later tick. */
bool pn_schedule_check_limits(const GPtrArray *entries, pn_error *error);

static inline pn_perturbation *pn_entry_at(const GPtrArray *entries, guint index) {
    return g_ptr_array_index(entries, index);
}

static inline GPtrArray *pn_entries_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)pn_perturbation_free);
}
