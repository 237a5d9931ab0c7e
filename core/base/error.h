/* Errors are values. A function that can fail returns false or NULL and fills a pn_error. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PN_OK,
    PN_MALFORMED,    /* the input cannot be parsed */
    PN_INVALID,      /* it parses, but a value is not allowed */
    PN_TOO_LARGE,    /* it is past a stated limit */
    PN_NOT_FOUND,    /* it names something that does not exist */
    PN_CONFLICT,     /* it does not suit the present state */
    PN_UNAUTHORIZED, /* the caller is unknown */
    PN_FORBIDDEN,    /* the caller may not do this */
    PN_UNAVAILABLE,  /* it may work later */
    PN_NO_SPACE,     /* the disk or the quota is full */
    PN_DAMAGED,      /* stored or imported data fails its checks */
    PN_INTERNAL,
} pn_error_kind;

typedef struct {
    pn_error_kind kind;
    char pointer[256]; /* JSON pointer to the bad field, or empty */
    char detail[512];  /* what was given and what is allowed; always valid UTF-8 */
} pn_error;

/* All four return false, so that a caller can write `return pn_fail(...)`. */

bool pn_fail(pn_error *error, pn_error_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* PN_INVALID, pointing at `key` of the object being read. */
bool pn_fail_at(pn_error *error, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Put one more step in front of the pointer, on the way out of a nested value. */
bool pn_error_within(pn_error *error, const char *key);
bool pn_error_within_index(pn_error *error, size_t index);

/* Refuses `given` at `key` (which may be NULL) as not one of the NULL-ended `known` names of a
 * `what`. The detail suggests the nearest name and lists the rest. */
bool pn_fail_unknown(pn_error *error, const char *key, const char *what, const char *given,
                     const char *const *known);
