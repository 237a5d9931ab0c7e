#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

/* A cut can land inside a character, and quoted input may be any bytes. */
static void copy_text(char *to, size_t size, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *end = NULL;
    g_strlcpy(to, valid, size);
    g_utf8_validate(to, -1, &end);
    to[end - to] = '\0';
}

G_GNUC_PRINTF(3, 0)
static void describe(pn_error *error, pn_error_kind kind, const char *format, va_list arguments) {
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    error->kind = kind;
    error->pointer[0] = '\0';
    copy_text(error->detail, sizeof error->detail, detail);
}

bool pn_fail(pn_error *error, pn_error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, kind, format, arguments);
    va_end(arguments);
    return false;
}

bool pn_fail_at(pn_error *error, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, PN_INVALID, format, arguments);
    va_end(arguments);
    return key ? pn_error_within(error, key) : false;
}

bool pn_error_within(pn_error *error, const char *key) {
    /* Only so much of the key can show, and escaping a long one takes quadratic time. */
    g_autoptr(GString) pointer = g_string_new_len(key, (gssize)strnlen(key, sizeof error->pointer));
    g_string_replace(pointer, "~", "~0", 0);
    g_string_replace(pointer, "/", "~1", 0);
    g_string_prepend_c(pointer, '/');
    g_string_append(pointer, error->pointer);
    copy_text(error->pointer, sizeof error->pointer, pointer->str);
    return false;
}

bool pn_error_within_index(pn_error *error, size_t index) {
    g_autofree char *key = g_strdup_printf("%zu", index);
    return pn_error_within(error, key);
}

/* Levenshtein distance over the first LONGEST_COMPARED bytes, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t columns = MIN(strlen(b), LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= LONGEST_COMPARED; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[columns];
}

bool pn_fail_unknown(pn_error *error, const char *key, const char *what, const char *given,
                     const char *const *known) {
    if (!known[0])
        return pn_fail_at(error, key, "unknown %s \"%.80s\"; there are none here", what, given);
    const char *nearest = known[0];
    for (const char *const *name = known; *name; name++)
        if (edit_distance(given, *name) < edit_distance(given, nearest))
            nearest = *name;
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    return pn_fail_at(error, key, "unknown %s \"%.80s\"; did you mean \"%s\"? Known: %s", what,
                      given, nearest, all);
}
