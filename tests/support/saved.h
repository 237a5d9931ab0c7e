/* Reading and rewriting the fields of a saved state. */
#pragma once

#include "core/base/archive.h"
#include "tests/support/check.h"

/* The elements of a field, which point into `saved`. `count` may be NULL. */
static inline void *saved_field(GBytes *saved, const char *name, pn_scalar type, size_t *count) {
    pn_error error;
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(saved, &error);
    assert_ok(entries, error);
    const pn_entry *entry = pn_archive_get(entries, name, type, &error);
    assert_ok(entry, error);
    if (count)
        *count = entry->count;
    return (void *)entry->data;
}
