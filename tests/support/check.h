/* cmocka, with the few helpers that every C test uses. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/json.h"

#define TEST(name) static void name(G_GNUC_UNUSED void **unused)

/* Fails with the error's own words unless `call`, which fills `error`, succeeded. */
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s: %s", (error).pointer, (error).detail);                                   \
            g_assert_not_reached();                                                                \
        }                                                                                          \
    } while (0)

/* `call` must fail, pointing at `where`, with `words` in the detail. */
#define assert_refused(call, error, where, words)                                                  \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_string_equal((error).pointer, where);                                               \
        if (!strstr((error).detail, words))                                                        \
            fail_msg("\"%s\" lacks \"%s\"", (error).detail, words);                                \
    } while (0)

/* A row of a table of such calls. */
typedef struct {
    const char *input, *pointer, *words;
} refusal;

#define assert_near(got, wanted, tolerance)                                                        \
    do {                                                                                           \
        double got_ = (got);                                                                       \
        double wanted_ = (wanted);                                                                 \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                \
            fail_msg("%s is %.12g, not %.12g", #got, got_, wanted_);                               \
    } while (0)

/* Parses JSON written with ' in place of ", after printf formatting. */
G_GNUC_PRINTF(1, 2) static inline cJSON *json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "'", '"');
    va_end(arguments);
    pn_error error;
    cJSON *value = pn_json_parse(text, strlen(text), &error);
    assert_ok(value, error);
    return value;
}
