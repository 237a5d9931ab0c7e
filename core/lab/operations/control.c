/* Reading instances' statuses, and changing how they run. */
#include "core/lab/instance.h"
#include "core/lab/instances.h"

typedef struct {
    pn_duration by, to;
} advance_fields;

const pn_param pn_change_params[] = {PN_RECORD_PARAMS, {0}};

const pn_param pn_advance_params[] = {
    {PN_PARAM(advance_fields, by, PN_DURATION), PN_OPTIONAL, 0, 0,
     "How long to run flat out, counted from the end of any advance under way."},
    {PN_PARAM(advance_fields, to, PN_DURATION), PN_OPTIONAL, 0, 0, "Or the age to run to."},
    {0},
};

cJSON *pn_lab_read(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    pn_error ignored;
    if (self && pn_instance_view(self).recovering && pn_instance_hold(self, &ignored))
        pn_instance_leave(self, NULL);
    return self ? pn_instance_status(self) : NULL;
}

cJSON *pn_lab_list(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_page page;
    if (!pn_page_read(request->fields, &page, NULL, error))
        return NULL;
    g_autoptr(GPtrArray) all = pn_lab_all(lab, page.next, page.limit + 1);
    cJSON *items = cJSON_CreateArray();
    for (guint i = 0; i < all->len; i++)
        cJSON_AddItemToArray(items, pn_instance_status(all->pdata[i]));
    return pn_page_make(items, page, "name");
}

static bool check_sound(const pn_instance *self, pn_error *error) {
    return !pn_life_cause(self->life) ||
           pn_fail(error, PN_CONFLICT,
                   "the instance has faulted (%s): restore or fork it at an earlier age",
                   pn_life_cause(self->life));
}

/* Takes `changes`. Pausing and resuming both end an advance. */
static cJSON *amend(pn_lab *lab, const pn_request *request, cJSON *changes, const char *kind,
                    pn_error *error) {
    G_GNUC_UNUSED g_autoptr(cJSON) taken = changes;
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    const cJSON *paused = pn_json_get(changes, "paused");
    if (!self || (cJSON_IsFalse(paused) && !check_sound(self, error)))
        return NULL;
    if (paused && self->record.advance_to)
        pn_json_set_number(changes, "advance_to", 0);
    if (cJSON_IsFalse(paused) && self->record.reason)
        pn_json_set_text(changes, "reason", NULL);
    return pn_instance_amend(self, changes, kind, request->receipt, error);
}

cJSON *pn_lab_change(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_record_fields given;
    return pn_params_read(request->fields, pn_change_params, &given, error)
               ? amend(lab, request, pn_record_changes(request->fields), "changed", error)
               : NULL;
}

static cJSON *pausing(bool paused) {
    cJSON *changes = cJSON_CreateObject();
    cJSON_AddBoolToObject(changes, "paused", paused);
    return changes;
}

cJSON *pn_lab_pause(pn_lab *lab, const pn_request *request, pn_error *error) {
    return amend(lab, request, pausing(true), "paused", error);
}

cJSON *pn_lab_resume(pn_lab *lab, const pn_request *request, pn_error *error) {
    return amend(lab, request, pausing(false), "resumed", error);
}

static bool find_goal(const pn_instance *self, advance_fields given, int64_t *goal,
                      pn_error *error) {
    const pn_clock *clock = pn_life_clock(self->life);
    const char *key = given.to.given ? "to" : "by";
    if (given.by.given == given.to.given)
        return pn_fail_at(error, key, "give one of \"by\" and \"to\", such as {\"by\": \"1h\"}");
    if (!pn_duration_ticks(given.to.given ? given.to : given.by, clock, key, goal, error))
        return false;
    *goal += given.to.given ? 0 : MAX(clock->tick, self->record.advance_to);
    if (*goal < clock->tick)
        return pn_fail_at(error, key, "\"to\" is in the past: the life is already %.15g s old",
                          pn_clock_seconds(clock, clock->tick));
    return (*goal < INT64_C(1) << 52 && *goal < PN_MAX_US / clock->tick_us) ||
           pn_fail_at(error, key, "\"%s\" is past the greatest age of a life", key);
}

cJSON *pn_lab_advance(pn_lab *lab, const pn_request *request, pn_error *error) {
    advance_fields given = {0};
    int64_t goal = 0;
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_advance_params, &given, error) ||
        !find_goal(self, given, &goal, error) || !check_sound(self, error))
        return NULL;
    if (self->port) {
        pn_fail(error, PN_CONFLICT, "only its robot can advance a life with a remote body");
        return NULL;
    }
    g_autoptr(cJSON) changes = pausing(true);
    pn_json_set_number(changes, "advance_to", (double)goal);
    if (self->record.reason)
        pn_json_set_text(changes, "reason", NULL);
    return pn_instance_amend(self, changes, "advance", request->receipt, error);
}

bool pn_lab_clock(pn_lab *lab, const char *name, int64_t *id, pn_clock *clock, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, name, error);
    if (!self)
        return false;
    *id = self->id;
    *clock = pn_instance_view(self).clock;
    return clock->tick_us > 0 || pn_fail(error, PN_CONFLICT, "the instance cannot be loaded");
}

void pn_lab_note(pn_lab *lab, const char *name, const char *kind, const cJSON *detail) {
    pn_error ignored;
    g_autoptr(pn_held) self = pn_lab_hold(lab, name, &ignored);
    if (self)
        pn_instance_note(self, kind, cJSON_Duplicate(detail, true));
}

pn_tap *pn_lab_tap(pn_lab *lab, const char *name, pn_topic topic, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, name, error);
    return self ? pn_source_tap(self->telemetry.sources[topic]) : NULL;
}
