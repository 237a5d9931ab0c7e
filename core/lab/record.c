#include "core/lab/record.h"

#define SLOWEST 1e-3
#define FASTEST 1e6

typedef struct {
    pn_record_fields given;
    pn_record record;
} fields;

#define STORED(member, type) #member, type, offsetof(fields, record.member)
static const pn_param params[] = {
    PN_RECORD_PARAMS,
    {STORED(advance_to, PN_COUNT), "0", 0, 9e15, ""},
    {STORED(reason, PN_TEXT), PN_OPTIONAL, 0, 255, ""},
    {STORED(origin, PN_OBJECT), "{}", 0, 0, ""},
    {STORED(created, PN_COUNT), "0", 0, 9e15, ""},
    {0},
};

static bool read_speed(const cJSON *speed, double *multiple, pn_error *error) {
    *multiple = cJSON_IsNumber(speed) ? speed->valuedouble : 0;
    if ((*multiple >= SLOWEST && *multiple <= FASTEST) ||
        g_strcmp0(cJSON_GetStringValue(speed), "max") == 0)
        return true;
    g_autofree char *given = pn_json_print(speed);
    return pn_fail_at(error, "speed",
                      "\"speed\" must be a number from %g to %.0f, or \"max\", not %.80s", SLOWEST,
                      FASTEST, given);
}

bool pn_record_make(pn_record *record, const cJSON *base, const cJSON *changes, const pn_life *life,
                    pn_error *error) {
    g_autoptr(cJSON) json = pn_json_merge(cJSON_Duplicate(base, true), changes);
    if (!pn_json_get(json, "speed"))
        pn_json_set_number(json, "speed", 1);
    if (!pn_json_get(json, "guards"))
        cJSON_AddObjectToObject(json, "guards");
    fields read = {.given.notes = ""};
    if (!pn_params_read(json, params, &read, error) ||
        !read_speed(read.given.speed, &read.record.speed, error))
        return false;
    if (!pn_guards_read(read.given.guards, life, read.record.guards, error))
        return pn_error_within(error, "guards");
    *record = read.record;
    record->json = g_steal_pointer(&json);
    record->paused = read.given.paused;
    record->notes = read.given.notes;
    return true;
}

void pn_record_clear(pn_record *record) {
    g_clear_pointer(&record->json, cJSON_Delete);
}

cJSON *pn_record_changes(const cJSON *given) {
    static const pn_param settable[] = {PN_RECORD_PARAMS, {0}};
    cJSON *changes = cJSON_CreateObject();
    for (const cJSON *field = given->child; field; field = field->next)
        if (pn_param_find(settable, field->string))
            pn_json_set(changes, field->string, cJSON_Duplicate(field, true));
    return changes;
}
