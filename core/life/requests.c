/* Requests to add, show and cancel perturbations. */
#include <inttypes.h>

#include "core/base/maths.h"
#include "core/life/internal.h"
#include "core/life/timing.h"

static bool read_one(const pn_life *life, const cJSON *item, GPtrArray *added, pn_error *error) {
    pn_perturbation *self = pn_perturbation_read(life, item, error);
    if (!self)
        return false;
    self->id = life->schedule.last_id + 1 + added->len;
    g_ptr_array_add(added, self);
    return true;
}

static bool read_protocol(const pn_life *life, const cJSON *request, GPtrArray *added,
                          pn_error *error) {
    int count = cJSON_GetArraySize(request);
    if (count < 1 || count > PN_MAX_SCHEDULED)
        return pn_fail(error, PN_INVALID, "a protocol has 1 to %d perturbations, not %d",
                       PN_MAX_SCHEDULED, count);
    for (const cJSON *item = request->child; item; item = item->next)
        if (!read_one(life, item, added, error))
            return pn_error_within_index(error, added->len);
    return true;
}

/* What is over as soon as it begins takes no room, so that a full schedule can still be lifted. */
static bool check_room(const pn_life *life, const GPtrArray *added, pn_error *error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, life->schedule.entries, NULL, NULL);
    for (guint i = 0; i < added->len; i++) {
        pn_perturbation *self = pn_entry_at(added, i);
        if (self->timing.next > life->clock.tick || self->timing.every > 0 ||
            pn_perturbation_span(self) > 0)
            g_ptr_array_add(all, self);
    }
    return pn_schedule_check_limits(all, error);
}

static GPtrArray *read_request(const pn_life *life, const cJSON *request, pn_error *error) {
    if (life->fault[0]) {
        pn_fail(error, PN_CONFLICT, "the life has faulted (%s), so it cannot be perturbed",
                life->fault);
        return NULL;
    }
    g_autoptr(GPtrArray) added = pn_entries_new();
    bool read = (cJSON_IsArray(request) ? read_protocol : read_one)(life, request, added, error);
    return read && check_room(life, added, error) ? g_steal_pointer(&added) : NULL;
}

static cJSON *view_all(const pn_life *life, const GPtrArray *entries) {
    cJSON *views = cJSON_CreateArray();
    for (guint i = 0; i < entries->len; i++)
        cJSON_AddItemToArray(views, pn_perturbation_view(life, pn_entry_at(entries, i)));
    return views;
}

cJSON *pn_life_preview(const pn_life *life, const cJSON *request, pn_error *error) {
    g_autoptr(GPtrArray) added = read_request(life, request, error);
    return added ? view_all(life, added) : NULL;
}

cJSON *pn_life_perturb(pn_life *life, const cJSON *request, pn_error *error) {
    GPtrArray *added = read_request(life, request, error);
    if (!added)
        return NULL;
    cJSON *reply = view_all(life, added);
    life->schedule.last_id += added->len;
    g_ptr_array_extend_and_steal(life->schedule.entries, added);
    unsigned mode = pn_maths_enter();
    pn_schedule_arrive(life);
    pn_maths_leave(mode);
    return reply;
}

cJSON *pn_life_perturbations(const pn_life *life) {
    return view_all(life, life->schedule.entries);
}

int64_t pn_life_next_change(const pn_life *life) {
    return life->schedule.due_tick;
}

static pn_perturbation *find_pending(const pn_life *life, int64_t id, pn_error *error) {
    for (guint i = 0; i < life->schedule.entries->len; i++) {
        pn_perturbation *self = pn_entry_at(life->schedule.entries, i);
        if (self->id == id && self->timing.next != PN_NEVER)
            return self;
    }
    if (id < 1 || id > life->schedule.last_id)
        pn_fail(error, PN_NOT_FOUND, "there is no perturbation %" PRId64, id);
    else
        pn_fail(error, PN_CONFLICT,
                "nothing of perturbation %" PRId64 " is still to come; \"lift\" undoes one that "
                "has begun",
                id);
    return NULL;
}

bool pn_life_can_cancel(const pn_life *life, int64_t id, pn_error *error) {
    return find_pending(life, id, error) != NULL;
}

bool pn_life_cancel(pn_life *life, int64_t id, pn_error *error) {
    pn_perturbation *self = find_pending(life, id, error);
    if (!self)
        return false;
    pn_timing_stop(&self->timing);
    pn_schedule_commit(life);
    return true;
}
