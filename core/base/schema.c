#include "core/base/schema.h"

#include <math.h>
#include <string.h>

#define NAME_PATTERN "\"pattern\":\"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$\""
#define NAME_SCHEMA "{\"type\":\"string\"," NAME_PATTERN "}"
#define DURATION_SCHEMA "{\"type\":\"string\",\"format\":\"perennial-duration\"}"

/* Each type's schema, and the keywords that carry its range. */
static const struct {
    const char *schema, *min, *max;
} types[] = {
    [PN_BOOL] = {"{\"type\":\"boolean\"}"},
    [PN_INT] = {"{\"type\":\"integer\"}", "minimum", "maximum"},
    [PN_COUNT] = {"{\"type\":\"integer\"}", "minimum", "maximum"},
    [PN_REAL] = {"{\"type\":\"number\"}", "minimum", "maximum"},
    [PN_SEED] = {"{\"type\":[\"integer\",\"string\"],\"minimum\":0,\"maximum\":9007199254740991,"
                 "\"pattern\":\"^[0-9]+$\"}"},
    [PN_TEXT] = {"{\"type\":\"string\"}", "minLength", "maxLength"},
    [PN_NAME] = {NAME_SCHEMA},
    [PN_CHOICE] = {"{\"type\":\"string\"}"},
    [PN_DURATION] = {DURATION_SCHEMA},
    [PN_TIME] = {DURATION_SCHEMA, "x-minimum-s", "x-maximum-s"},
    [PN_NAMES] = {"{\"type\":[\"array\",\"string\"]," NAME_PATTERN ",\"items\":" NAME_SCHEMA "}",
                  "minItems", "maxItems"},
    [PN_REALS] = {"{\"type\":\"array\",\"items\":{\"type\":\"number\"}}", "minItems", "maxItems"},
    [PN_ARRAY] = {"{\"type\":\"array\"}", "minItems", "maxItems"},
    [PN_OBJECT] = {"{\"type\":\"object\"}", "minProperties", "maxProperties"},
    [PN_ANY] = {"{}"},
};

static cJSON *constant(const char *text) {
    pn_error never;
    return pn_json_parse(text, strlen(text), &never);
}

cJSON *pn_schema_of_param(const pn_param *param) {
    cJSON *schema = constant(types[param->type].schema);
    cJSON_AddStringToObject(schema, "description", param->help);
    bool has_range = types[param->type].min && (param->max != 0 || param->min < 0);
    if (has_range && isfinite(param->min))
        cJSON_AddNumberToObject(schema, types[param->type].min, param->min);
    if (has_range && isfinite(param->max))
        cJSON_AddNumberToObject(schema, types[param->type].max, param->max);
    if (param->choices)
        cJSON_AddItemToObject(
            schema, "enum",
            cJSON_CreateStringArray(param->choices, (int)g_strv_length((char **)param->choices)));
    if (param->fallback && param->fallback[0])
        cJSON_AddItemToObject(schema, "default", constant(param->fallback));
    return schema;
}

void pn_schema_extend(cJSON *schema, const pn_param *table) {
    for (const pn_param *param = table; param && param->name; param++) {
        pn_json_set(pn_json_get(schema, "properties"), param->name, pn_schema_of_param(param));
        if (param->fallback == PN_REQUIRED)
            cJSON_AddItemToArray(pn_json_get(schema, "required"), cJSON_CreateString(param->name));
    }
}

cJSON *pn_schema_of_table(const pn_param *table) {
    cJSON *schema = constant(
        "{\"type\":\"object\",\"properties\":{},\"required\":[],\"additionalProperties\":false}");
    pn_schema_extend(schema, table);
    return schema;
}

cJSON *pn_schema_of_kinds(const char *key, const pn_param *common, const pn_kind *const *kinds) {
    cJSON *schema = cJSON_CreateObject();
    cJSON *choices = cJSON_AddArrayToObject(schema, "oneOf");
    for (const pn_kind *const *kind = kinds; *kind; kind++) {
        cJSON *choice = pn_schema_of_table(common);
        pn_schema_extend(choice, (*kind)->params);
        cJSON_AddStringToObject(choice, "title", (*kind)->name);
        cJSON_AddStringToObject(choice, "description", (*kind)->help);
        cJSON *tag = cJSON_CreateObject();
        cJSON_AddStringToObject(tag, "const", (*kind)->name);
        pn_json_set(pn_json_get(choice, "properties"), key, tag);
        cJSON_AddItemToArray(choices, choice);
    }
    return schema;
}
