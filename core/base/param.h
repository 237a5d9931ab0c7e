/* Parameter tables. One row gives a field's name, type, default, range and help, and so drives its
 * validation, its schema in the OpenAPI document and its line in the reference. */
#pragma once

#include "core/base/duration.h"
#include "core/base/json.h"

/* The C type that receives the value stands beside each. Pointers lead into the JSON. */
typedef enum {
    PN_BOOL,     /* bool */
    PN_INT,      /* int, from min to max */
    PN_COUNT,    /* int64_t, from min to max */
    PN_REAL,     /* double, from min to max */
    PN_SEED,     /* uint64_t, from a whole number or a decimal string */
    PN_TEXT,     /* const char *, of min to max bytes if max is not 0 */
    PN_NAME,     /* const char *, as pn_name_check allows */
    PN_CHOICE,   /* int, an index into choices */
    PN_DURATION, /* pn_duration, in any unit; not zero if min is not 0 */
    PN_TIME,     /* int64_t microseconds, from a duration not in steps; min and max in seconds */
    PN_NAMES,    /* cJSON *, an array of min to max names; one name alone is made an array */
    PN_REALS,    /* cJSON *, an array of min to max numbers */
    PN_ARRAY,    /* cJSON *, of min to max items */
    PN_OBJECT,   /* cJSON *, of min to max members if max is not 0 */
    PN_ANY,      /* cJSON * */
} pn_type;

#define PN_REQUIRED NULL
#define PN_OPTIONAL "" /* no default: if the field is left out, its target is not touched */

/* A table is an array of these that ends with {0}. */
typedef struct {
    const char *name;
    pn_type type;
    size_t offset;        /* of the value in the target struct */
    const char *fallback; /* the default as JSON text, or PN_REQUIRED or PN_OPTIONAL */
    double min, max;
    const char *help;
    const char *const *choices; /* NULL-ended */
} pn_param;

/* Starts a row whose JSON name is that of its struct member. */
#define PN_PARAM(struct_type, member, type) #member, type, offsetof(struct_type, member)

typedef struct {
    const pn_param *table; /* may be NULL */
    void *target;
} pn_binding;

/* Reads `object`, whose keys must all be in the tables. Defaults are written into `object`, so that
 * what is stored afterwards means the same under any later default. A null is a field left out. */
bool pn_params_read_all(cJSON *object, const pn_binding *bindings, size_t count, pn_error *error);
bool pn_params_read(cJSON *object, const pn_param *table, void *target, pn_error *error);

/* Reads one field and ignores the other keys: for a `kind` that decides which tables apply. */
bool pn_param_read(cJSON *object, const pn_param *param, void *target, pn_error *error);

/* The row called `name`, or NULL. */
const pn_param *pn_param_find(const pn_param *table, const char *name);

/* The JSON value that `text` from a query or a command line stands for. Text that does not suit the
 * type stays a string, for pn_params_read to refuse. Lists are separated by commas. */
cJSON *pn_param_from_text(const pn_param *param, const char *text);

/* A name is 1 to PN_NAME_MAX letters, digits, '_', '-' and '.', and starts with one of the first
 * three, so it is safe in a path, a header and a CSV cell. */
enum { PN_NAME_MAX = 64 };
bool pn_name_check(const char *name, const char *key, pn_error *error);

/* Finds the row named by `key` of `object` in a NULL-ended array of pointers to kinds, each of
 * which starts with a pn_kind. `fallback` is the name to use and write when the key is left out. */
typedef struct {
    const char *name;
    const char *help;
    const pn_param *params;
} pn_kind;
const void *pn_kind_read(cJSON *object, const char *key, const char *fallback,
                         const pn_kind *const *kinds, pn_error *error);
