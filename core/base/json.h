/* Strict JSON over cJSON. Every text is parsed and printed here, never by cJSON directly: alone it
 * accepts duplicate keys and bad UTF-8, cuts strings at \u0000 and prints some doubles wrongly. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "core/base/error.h"

enum { PN_JSON_MAX_DEPTH = 32, PN_JSON_MAX_VALUES = 4000000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* A byte order mark is allowed. A syntax error gives its line and column. */
cJSON *pn_json_parse(const char *text, size_t length, pn_error *error);

/* Every finite number reads back to the same bits; the others print as null. Free with g_free. */
char *pn_json_print(const cJSON *value);
char *pn_json_print_indented(const cJSON *value);

/* Writes one finite number as pn_json_print would, and returns `text`. */
enum { PN_JSON_NUMBER_SIZE = G_ASCII_DTOSTR_BUF_SIZE };
char *pn_json_spell(double number, char text[PN_JSON_NUMBER_SIZE]);

/* A member by exact name, or NULL. `object` may be NULL. */
cJSON *pn_json_get(const cJSON *object, const char *key);

/* A string member, or NULL. */
const char *pn_json_text(const cJSON *object, const char *key);

/* Adds or replaces a member, taking `value`. */
void pn_json_set(cJSON *object, const char *key, cJSON *value);

/* A number member, or NaN. */
double pn_json_number(const cJSON *object, const char *key);

/* The same for a number and for a string, which may be NULL and is then null. */
void pn_json_set_number(cJSON *object, const char *key, double number);
void pn_json_set_text(cJSON *object, const char *key, const char *text);

/* Gives `object` a copy of each member of `defaults` that it lacks. */
void pn_json_fill(cJSON *object, const cJSON *defaults);

/* Appends to the array `key` of `object`, which is made if need be. */
void pn_json_append(cJSON *object, const char *key, cJSON *item);

/* Seeds are written as decimal strings and hashes as 16 hexadecimal digits. */
cJSON *pn_json_seed(uint64_t seed);
cJSON *pn_json_hash(uint64_t hash);

/* Microseconds since 1970 as an RFC 3339 string. */
cJSON *pn_json_time(int64_t unix_us);

/* RFC 7386. Takes `target`, which may be NULL, and returns the result. */
cJSON *pn_json_merge(cJSON *target, const cJSON *patch);
