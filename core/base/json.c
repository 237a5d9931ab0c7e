#include "core/base/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum { LONGEST_NUMBER = 63 }; /* cJSON reads no further */

static bool fail_syntax(const char *text, const char *at, const char *cause, pn_error *error) {
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xC0) != 0x80);
    }
    return pn_fail(error, PN_MALFORMED, "invalid JSON at line %zu, column %zu: %s", line, column,
                   cause);
}

/* Returns the closing quote, or the end of an unclosed string, or NULL for a bad string. */
static const char *skip_string(const char *text, const char *c, pn_error *error) {
    for (c++; *c && *c != '"'; c++) {
        const char *cause = NULL;
        if ((unsigned char)*c < ' ')
            cause = "a control character in a string must be escaped";
        else if (c[0] == '\\' && strncmp(c + 1, "u0000", 5) == 0)
            cause = "a string cannot hold \\u0000";
        else if (c[0] == '\\' && c[1] == 'u' &&
                 !(g_ascii_isxdigit(c[2]) && g_ascii_isxdigit(c[3]) && g_ascii_isxdigit(c[4]) &&
                   g_ascii_isxdigit(c[5])))
            cause = "\\u needs four hexadecimal digits";
        if (cause) {
            fail_syntax(text, c, cause, error);
            return NULL;
        }
        c += c[0] == '\\' && c[1];
    }
    return c;
}

/* Returns the last character of a number, or NULL for a bad one such as 01, 1. or -.5. */
static const char *skip_number(const char *text, const char *start, pn_error *error) {
    const char *digits = start + (*start == '-');
    size_t whole = strspn(digits, G_CSET_DIGITS);
    size_t length = strspn(start, G_CSET_DIGITS "+-.eE");
    const char *cause = NULL;
    if (whole == 0 || (digits[whole] == '.' && !g_ascii_isdigit(digits[whole + 1])))
        cause = "a number needs a digit after its sign and on each side of its point";
    else if (whole > 1 && *digits == '0')
        cause = "a number cannot have a leading zero";
    else if (length > LONGEST_NUMBER)
        cause = "the number has too many digits";
    if (!cause)
        return start + length - 1;
    fail_syntax(text, start, cause, error);
    return NULL;
}

/* Refuses, before any tree is built, what cJSON would let through. */
static bool check_text(const char *text, size_t length, pn_error *error) {
    const char *c = NULL;
    if (!g_utf8_validate_len(text, length, &c))
        return fail_syntax(text, c, "the text is not UTF-8", error);
    int depth = 0;
    size_t values = 0;
    for (c = text; *c; c += *c != '\0') {
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        values += *c == ',' || *c == '{' || *c == '[';
        if (depth > PN_JSON_MAX_DEPTH)
            return pn_fail(error, PN_INVALID, "JSON nesting is limited to %d levels",
                           PN_JSON_MAX_DEPTH);
        if (values > PN_JSON_MAX_VALUES)
            return pn_fail(error, PN_TOO_LARGE, "JSON is limited to %d values", PN_JSON_MAX_VALUES);
        if ((unsigned char)*c < ' ' && !strchr("\t\r\n", *c))
            return fail_syntax(text, c, "unexpected control character", error);
        if (*c == '"')
            c = skip_string(text, c, error);
        else if (*c == '-' || g_ascii_isdigit(*c))
            c = skip_number(text, c, error);
        if (!c)
            return false;
    }
    return true;
}

static bool check_tree(const cJSON *value, pn_error *error) {
    if (cJSON_IsNumber(value) && !isfinite(value->valuedouble))
        return pn_fail(error, PN_INVALID, "the number is too large");
    g_autoptr(GTree) keys = cJSON_IsObject(value) ? g_tree_new((GCompareFunc)g_strcmp0) : NULL;
    size_t index = 0;
    for (cJSON *item = value->child; item; item = item->next, index++) {
        if (keys && g_tree_lookup(keys, item->string))
            return pn_fail_at(error, item->string, "the key \"%.80s\" is given twice",
                              item->string);
        if (keys)
            g_tree_insert(keys, item->string, item);
        if (!check_tree(item, error))
            return keys ? pn_error_within(error, item->string)
                        : pn_error_within_index(error, index);
    }
    return true;
}

/* cJSON stops at, or just after, the bracket that follows a last comma. */
static void explain_stop(const char *text, const char *end, pn_error *error) {
    const char *bracket = end > text && end[-1] == '}' ? end - 1 : end;
    const char *before = bracket;
    while (before > text && g_ascii_isspace(*--before))
        continue;
    g_autofree char *cause = *end ? g_strdup_printf("unexpected text near '%.20s'", end)
                                  : g_strdup("the text ends too early");
    if (*before == ',' && (*bracket == '}' || *bracket == ']'))
        fail_syntax(text, before, "nothing follows this comma", error);
    else
        fail_syntax(text, end, g_strdelimit(cause, "\r\n\t", ' '), error);
}

cJSON *pn_json_parse(const char *text, size_t length, pn_error *error) {
    g_autoptr(GString) copy = g_string_new_len(text, (gssize)length);
    if (g_str_has_prefix(copy->str, "\xEF\xBB\xBF"))
        g_string_erase(copy, 0, 3);
    if (!check_text(copy->str, copy->len, error))
        return NULL;
    const char *end = NULL;
    /* cJSON allows parses in several threads, as long as nobody calls cJSON_GetErrorPtr. */
    g_autoptr(cJSON) value = cJSON_ParseWithLengthOpts(copy->str, copy->len + 1, &end, true);
    if (!value) {
        explain_stop(copy->str, end, error);
        return NULL;
    }
    return check_tree(value, error) ? g_steal_pointer(&value) : NULL;
}

/* With the fewest of 15 or 17 digits that keep its bits. */
char *pn_json_spell(double number, char text[PN_JSON_NUMBER_SIZE]) {
    if (fabs(number) < 0x1p53 && number == trunc(number) && !(number == 0 && signbit(number)))
        g_snprintf(text, PN_JSON_NUMBER_SIZE, "%" PRId64, (int64_t)number);
    else if (g_ascii_strtod(g_ascii_formatd(text, PN_JSON_NUMBER_SIZE, "%.15g", number), NULL) !=
             number)
        g_ascii_dtostr(text, PN_JSON_NUMBER_SIZE, number);
    return text;
}

/* Turns each number into raw text. */
static void spell_numbers(cJSON *value) {
    for (cJSON *item = value->child; item; item = item->next)
        spell_numbers(item);
    if (!cJSON_IsNumber(value) || !isfinite(value->valuedouble))
        return;
    value->valuestring = pn_json_spell(value->valuedouble, cJSON_malloc(PN_JSON_NUMBER_SIZE));
    value->type = cJSON_Raw | (value->type & cJSON_StringIsConst);
}

static char *print(const cJSON *value, bool indented) {
    g_autoptr(cJSON) copy = value ? cJSON_Duplicate(value, true) : cJSON_CreateNull();
    spell_numbers(copy);
    return cJSON_PrintBuffered(copy, 1024, indented);
}

char *pn_json_print(const cJSON *value) {
    return print(value, false);
}

char *pn_json_print_indented(const cJSON *value) {
    return print(value, true);
}

cJSON *pn_json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *pn_json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(pn_json_get(object, key));
}

void pn_json_set(cJSON *object, const char *key, cJSON *value) {
    if (pn_json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

cJSON *pn_json_seed(uint64_t seed) {
    g_autofree char *text = g_strdup_printf("%" PRIu64, seed);
    return cJSON_CreateString(text);
}

cJSON *pn_json_hash(uint64_t hash) {
    g_autofree char *text = g_strdup_printf("%016" PRIx64, hash);
    return cJSON_CreateString(text);
}

/* Members keep their places, since the order of populations numbers the neurons. cJSON's own merge
 * moves each patched member to the end, and takes quadratic time. */
cJSON *pn_json_merge(cJSON *target, const cJSON *patch) {
    if (!cJSON_IsObject(patch)) {
        cJSON_Delete(target);
        return cJSON_Duplicate(patch, true);
    }
    g_autoptr(cJSON) old = target;
    g_autoptr(GTree) changes = g_tree_new((GCompareFunc)g_strcmp0);
    for (cJSON *change = patch->child; change; change = change->next)
        g_tree_insert(changes, change->string, change);

    cJSON *merged = cJSON_CreateObject();
    while (old && cJSON_IsObject(old) && old->child) {
        cJSON *member = cJSON_DetachItemViaPointer(old, old->child);
        g_autofree char *key = g_strdup(member->string);
        const cJSON *change = g_tree_lookup(changes, key);
        g_tree_remove(changes, key);
        if (cJSON_IsNull(change))
            cJSON_Delete(member);
        else
            cJSON_AddItemToObject(merged, key, change ? pn_json_merge(member, change) : member);
    }
    for (const cJSON *change = patch->child; change; change = change->next)
        if (g_tree_lookup(changes, change->string) && !cJSON_IsNull(change))
            cJSON_AddItemToObject(merged, change->string, pn_json_merge(NULL, change));
    return merged;
}

double pn_json_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(pn_json_get(object, key));
}

void pn_json_set_number(cJSON *object, const char *key, double number) {
    pn_json_set(object, key, isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

void pn_json_set_text(cJSON *object, const char *key, const char *text) {
    pn_json_set(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void pn_json_fill(cJSON *object, const cJSON *defaults) {
    for (const cJSON *member = defaults ? defaults->child : NULL; member; member = member->next) {
        const cJSON *own = pn_json_get(object, member->string);
        if (!own || cJSON_IsNull(own))
            pn_json_set(object, member->string, cJSON_Duplicate(member, true));
    }
}

void pn_json_append(cJSON *object, const char *key, cJSON *item) {
    cJSON *array = pn_json_get(object, key);
    cJSON_AddItemToArray(array ? array : cJSON_AddArrayToObject(object, key), item);
}

cJSON *pn_json_time(int64_t unix_us) {
    time_t seconds = unix_us / G_USEC_PER_SEC;
    struct tm parts = {0};
    char text[64];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &parts));
    return cJSON_CreateString(text);
}
