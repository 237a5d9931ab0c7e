#include "core/base/param.h"

#include <math.h>
#include <string.h>

static bool fail_value(const pn_param *param, const cJSON *value, const char *allowed,
                       pn_error *error) {
    g_autofree char *given = pn_json_print(value);
    return pn_fail_at(error, param->name, "\"%s\" must be %s, not %.80s", param->name, allowed,
                      given);
}

static bool fail_range(const pn_param *param, const cJSON *value, const char *what,
                       const char *unit, pn_error *error) {
    g_autofree char *allowed =
        g_strdup_printf("%s %.15g to %.15g%s", what, param->min, param->max, unit);
    return fail_value(param, value, allowed, error);
}

static bool in_range(const pn_param *param, double number) {
    return number >= param->min && number <= param->max;
}

bool pn_name_check(const char *name, const char *key, pn_error *error) {
    size_t length = strlen(name);
    if (length >= 1 && length <= PN_NAME_MAX && !strchr("-.", name[0]) &&
        strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.") == length)
        return true;
    return pn_fail_at(error, key,
                      "\"%.80s\" is not a name: use 1 to %d ASCII letters, digits, '_', '-' and "
                      "'.', and do not start with '-' or '.'",
                      name, PN_NAME_MAX);
}

static bool read_number(const pn_param *param, const cJSON *value, void *to, pn_error *error) {
    double number = cJSON_GetNumberValue(value);
    bool whole = param->type != PN_REAL;
    if (!in_range(param, number) || (whole && number != trunc(number)))
        return fail_range(param, value, whole ? "a whole number from" : "a number from", "", error);
    if (param->type == PN_INT)
        *(int *)to = (int)number;
    else if (param->type == PN_COUNT)
        *(int64_t *)to = (int64_t)number;
    else
        *(double *)to = number;
    return true;
}

/* GLib makes its C locale at the first number that it reads. A thread that waits for that may be
 * left with errno set, and GLib then refuses its number; so read one before there are threads. */
__attribute__((constructor)) static void make_locale(void) {
    g_ascii_strtoull("0", NULL, 10);
}

static bool read_seed(const pn_param *param, const cJSON *value, uint64_t *to, pn_error *error) {
    double number = cJSON_GetNumberValue(value);
    guint64 seed = 0;
    if (number >= 0 && number < 0x1p53 && number == trunc(number))
        seed = (guint64)number;
    else if (!cJSON_IsString(value) ||
             !g_ascii_string_to_unsigned(value->valuestring, 10, 0, G_MAXUINT64, &seed, NULL))
        return fail_value(param, value,
                          "a whole number from 0 to 2^53 - 1, or a decimal string up to 2^64 - 1",
                          error);
    *to = seed;
    return true;
}

static bool read_text(const pn_param *param, const cJSON *value, void *to, pn_error *error) {
    const char *text = cJSON_GetStringValue(value);
    if (!text)
        return fail_value(param, value, "a string", error);
    if (param->type == PN_CHOICE) {
        for (int i = 0; param->choices[i]; i++) {
            if (strcmp(text, param->choices[i]) == 0) {
                *(int *)to = i;
                return true;
            }
        }
        return pn_fail_unknown(error, param->name, param->name, text, param->choices);
    }
    if (param->type == PN_NAME && !pn_name_check(text, param->name, error))
        return false;
    if (param->max > 0 && !in_range(param, (double)strlen(text)))
        return fail_range(param, value, "a string of", " bytes", error);
    *(const char **)to = text;
    return true;
}

static bool read_duration(const pn_param *param, const cJSON *value, void *to, pn_error *error) {
    pn_duration duration;
    if (!cJSON_IsString(value))
        return fail_value(param, value, "a string with a unit, such as \"1.5s\"", error);
    if (!pn_duration_parse(value->valuestring, &duration, error))
        return pn_error_within(error, param->name);
    if (param->type == PN_DURATION) {
        if (param->min > 0 && duration.amount == 0)
            return fail_value(param, value, "longer than zero", error);
        *(pn_duration *)to = duration;
        return true;
    }
    if (duration.in_steps || !in_range(param, (double)duration.amount / (double)PN_US_PER_S))
        return fail_range(param, value, "a time from", " s", error);
    *(int64_t *)to = duration.amount;
    return true;
}

static bool read_list(const pn_param *param, cJSON *value, cJSON **to, pn_error *error) {
    if (!cJSON_IsArray(value) || !in_range(param, cJSON_GetArraySize(value)))
        return fail_range(param, value, "an array of", " items", error);
    for (const cJSON *item = value->child; item; item = item->next) {
        if (param->type == PN_REALS && !cJSON_IsNumber(item))
            return fail_value(param, value, "an array of numbers", error);
        if (param->type == PN_NAMES && !cJSON_IsString(item))
            return fail_value(param, value, "an array of names", error);
        if (param->type == PN_NAMES && !pn_name_check(item->valuestring, param->name, error))
            return false;
    }
    *to = value;
    return true;
}

static bool read_value(const pn_param *param, cJSON *value, void *to, pn_error *error) {
    switch (param->type) {
    case PN_BOOL:
        if (!cJSON_IsBool(value))
            return fail_value(param, value, "true or false", error);
        *(bool *)to = cJSON_IsTrue(value);
        return true;
    case PN_INT:
    case PN_COUNT:
    case PN_REAL:
        return read_number(param, value, to, error);
    case PN_SEED:
        return read_seed(param, value, to, error);
    case PN_TEXT:
    case PN_NAME:
    case PN_CHOICE:
        return read_text(param, value, to, error);
    case PN_DURATION:
    case PN_TIME:
        return read_duration(param, value, to, error);
    case PN_NAMES:
    case PN_REALS:
    case PN_ARRAY:
        return read_list(param, value, to, error);
    case PN_OBJECT:
        if (!cJSON_IsObject(value))
            return fail_value(param, value, "an object", error);
        if (param->max > 0 && !in_range(param, cJSON_GetArraySize(value)))
            return fail_range(param, value, "an object of", " members", error);
        break;
    case PN_ANY:
        break;
    }
    *(cJSON **)to = value;
    return true;
}

static bool check_object(const cJSON *object, pn_error *error) {
    if (cJSON_IsObject(object))
        return true;
    g_autofree char *given = object ? pn_json_print(object) : g_strdup("nothing");
    return pn_fail(error, PN_INVALID, "an object is needed here, not %.80s", given);
}

bool pn_param_read(cJSON *object, const pn_param *param, void *target, pn_error *error) {
    if (!check_object(object, error))
        return false;
    cJSON *value = pn_json_get(object, param->name);
    if (!value || cJSON_IsNull(value)) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, param->name);
        if (param->fallback == PN_REQUIRED)
            return pn_fail_at(error, param->name, "\"%s\" is missing. %s", param->name,
                              param->help);
        if (!param->fallback[0])
            return true;
        value = pn_json_parse(param->fallback, strlen(param->fallback), error);
        cJSON_AddItemToObject(object, param->name, value);
    }
    if (param->type == PN_NAMES && cJSON_IsString(value)) {
        value = cJSON_CreateStringArray((const char *const *)&value->valuestring, 1);
        pn_json_set(object, param->name, value);
    }
    return read_value(param, value, (char *)target + param->offset, error);
}

const pn_param *pn_param_find(const pn_param *table, const char *name) {
    for (const pn_param *param = table; param && param->name; param++)
        if (strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

bool pn_params_read_all(cJSON *object, const pn_binding *bindings, size_t count, pn_error *error) {
    if (!check_object(object, error))
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        for (const pn_param *param = bindings[i].table; param && param->name; param++)
            g_ptr_array_add(names, (char *)param->name);
    g_ptr_array_add(names, NULL);
    const char *const *known = (const char *const *)names->pdata;
    for (const cJSON *member = object->child; member; member = member->next)
        if (!g_strv_contains(known, member->string))
            return pn_fail_unknown(error, member->string, "key", member->string, known);

    for (size_t i = 0; i < count; i++)
        for (const pn_param *param = bindings[i].table; param && param->name; param++)
            if (!pn_param_read(object, param, bindings[i].target, error))
                return false;
    return true;
}

bool pn_params_read(cJSON *object, const pn_param *table, void *target, pn_error *error) {
    return pn_params_read_all(object, &(pn_binding){table, target}, 1, error);
}

/* People type numbers that JSON does not allow, such as .5 and +2. */
static cJSON *number_from_text(const char *text) {
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    bool is_number = end != text && !*end && isfinite(number) && !strpbrk(text, "xX");
    return is_number ? cJSON_CreateNumber(number) : cJSON_CreateString(text);
}

static cJSON *list_from_text(const char *text, cJSON *(*item_from_text)(const char *)) {
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    cJSON *list = cJSON_CreateArray();
    for (char **item = items; *item; item++)
        cJSON_AddItemToArray(list, item_from_text(g_strstrip(*item)));
    return list;
}

/* A null would count as a field left out, so it stays text. */
static cJSON *json_from_text(const char *text) {
    pn_error ignored;
    g_autoptr(cJSON) value = pn_json_parse(text, strlen(text), &ignored);
    return value && !cJSON_IsNull(value) ? g_steal_pointer(&value) : cJSON_CreateString(text);
}

cJSON *pn_param_from_text(const pn_param *param, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    switch (param->type) {
    case PN_INT:
    case PN_COUNT:
    case PN_REAL:
        return number_from_text(g_strstrip(valid));
    case PN_NAMES:
        return list_from_text(valid, cJSON_CreateString);
    case PN_REALS:
        return list_from_text(valid, number_from_text);
    case PN_BOOL:
    case PN_ARRAY:
    case PN_OBJECT:
    case PN_ANY:
        return json_from_text(valid);
    default:
        return cJSON_CreateString(valid);
    }
}

const void *pn_kind_read(cJSON *object, const char *key, const char *fallback,
                         const pn_kind *const *kinds, pn_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const pn_kind *const *kind = kinds; *kind; kind++)
        g_ptr_array_add(names, (char *)(*kind)->name);
    g_ptr_array_add(names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    g_autofree char *help = g_strconcat("Give one of: ", all, NULL);
    g_autofree char *quoted = fallback ? g_strdup_printf("\"%s\"", fallback) : NULL;
    const pn_param param = {key, PN_CHOICE, 0, quoted, 0, 0, help, (const char **)names->pdata};
    int index = 0;
    return pn_param_read(object, &param, &index, error) ? kinds[index] : NULL;
}
