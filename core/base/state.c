#include "core/base/state.h"

#include <sanitizer/asan_interface.h>
#include <string.h>
#include <xxhash.h>

enum { ALIGNMENT = 64 };

typedef struct {
    char *name;
    pn_field field;
} named_field;

typedef struct {
    pn_refresh *hook;
    void *context;
} refresher;

struct pn_state {
    GArray *fields;     /* named_field */
    GArray *refreshers; /* refresher */
    GPtrArray *blocks;
    size_t bytes, byte_limit;
};

static const named_field *field_at(const pn_state *state, guint index) {
    return &g_array_index(state->fields, named_field, index);
}

pn_state *pn_state_new(size_t byte_limit) {
    pn_state *state = g_new0(pn_state, 1);
    state->fields = g_array_new(false, false, sizeof(named_field));
    state->refreshers = g_array_new(false, false, sizeof(refresher));
    state->blocks = g_ptr_array_new_with_free_func(g_free);
    state->byte_limit = MIN(byte_limit, (size_t)G_MAXUINT); /* an archive holds at most 4 GiB */
    return state;
}

void pn_state_free(pn_state *state) {
    if (!state)
        return;
    g_array_unref(state->fields);
    g_array_unref(state->refreshers);
    g_ptr_array_unref(state->blocks);
    g_free(state);
}

bool pn_state_afford(const pn_state *state, double bytes, pn_error *error) {
    double needed = (double)state->bytes + bytes;
    return needed <= (double)state->byte_limit ||
           pn_fail(error, PN_TOO_LARGE,
                   "this needs at least %.1f MB of memory, and the memory limit leaves %.1f MB",
                   needed / 1e6, (double)state->byte_limit / 1e6);
}

size_t pn_state_bytes(const pn_state *state) {
    return state->bytes;
}

void pn_state_charge(pn_state *state, size_t bytes) {
    state->bytes += bytes;
}

/* calloc leaves the pages of a large block untouched until they are used; an aligned allocation
 * followed by memset would not. */
void *pn_state_alloc(pn_state *state, size_t count, size_t size) {
    g_assert(size == 0 || count <= (SIZE_MAX - ALIGNMENT) / size);
    char *block = g_malloc0(count * size + ALIGNMENT);
    g_ptr_array_add(state->blocks, block);
    state->bytes += count * size + ALIGNMENT;
    size_t skipped = -(uintptr_t)block % ALIGNMENT;
    /* The slack would hide a small overrun from AddressSanitizer. */
    ASAN_POISON_MEMORY_REGION(block, skipped);
    ASAN_POISON_MEMORY_REGION(block + skipped + count * size, ALIGNMENT - skipped);
    return block + skipped;
}

/* The elements that a field spans in memory, whether its rows or its columns lie furthest apart. */
static size_t extent(const pn_field *field) {
    if (field->columns == 0)
        return 0;
    size_t last =
        (field->rows - 1) * field->row_stride + (field->columns - 1) * field->column_stride;
    return MAX(field->rows * field->row_stride, last + 1);
}

void *pn_state_declare(pn_state *state, const char *owner, const char *name, pn_field field) {
    field.rows = MAX(field.rows, 1);
    field.row_stride = field.row_stride ? field.row_stride : field.columns;
    field.column_stride = MAX(field.column_stride, 1);
    if (!field.data)
        field.data = pn_state_alloc(state, extent(&field), pn_scalar_size(field.type));
    named_field named = {g_strconcat(owner, "/", name, NULL), field};
    g_ptr_array_add(state->blocks, named.name);
    g_array_append_val(state->fields, named);
    return field.data;
}

void *pn_state_array(pn_state *state, const char *owner, const char *name, pn_scalar type,
                     void *data, size_t count) {
    return pn_state_declare(state, owner, name,
                            (pn_field){.type = type, .data = data, .columns = count});
}

void pn_state_on_refresh(pn_state *state, pn_refresh *hook, void *context) {
    refresher added = {hook, context};
    g_array_append_val(state->refreshers, added);
}

bool pn_state_refresh(pn_state *state, pn_error *error) {
    for (guint i = 0; i < state->refreshers->len; i++) {
        const refresher *next = &g_array_index(state->refreshers, refresher, i);
        if (!next->hook(next->context, error))
            return false;
    }
    return true;
}

static size_t rows_in_use(const pn_field *field) {
    return field->rows_used ? *field->rows_used : field->rows;
}

/* Copies a field to its canonical order, or from it. */
static void transfer(const pn_field *field, char *canonical, bool saving) {
    size_t size = pn_scalar_size(field->type);
    if (field->reorder) {
        if (rows_in_use(field) > 0)
            field->reorder(field->context, field->data, canonical, size, saving);
        return;
    }
    size_t run = field->column_stride == 1 ? field->columns : 1;
    for (size_t row = 0; row < rows_in_use(field); row++) {
        for (size_t column = 0; column < field->columns; column += run, canonical += run * size) {
            char *live = (char *)field->data +
                         (row * field->row_stride + column * field->column_stride) * size;
            memcpy(saving ? canonical : live, saving ? live : canonical, run * size);
        }
    }
}

static void save_field(const named_field *named, GByteArray *archive) {
    const pn_field *field = &named->field;
    size_t count = rows_in_use(field) * field->columns;
    transfer(field, pn_archive_add(archive, named->name, field->type, count), true);
}

void pn_state_save(const pn_state *state, GByteArray *archive) {
    for (guint i = 0; i < state->fields->len; i++)
        save_field(field_at(state, i), archive);
}

bool pn_state_load(pn_state *state, GHashTable *entries, pn_error *error) {
    for (guint i = 0; i < state->fields->len; i++) {
        const named_field *named = field_at(state, i);
        const pn_field *field = &named->field;
        const pn_entry *entry = pn_archive_get(entries, named->name, field->type, error);
        if (!entry)
            return false;
        if (field->rows_used)
            *field->rows_used = (uint32_t)MIN(entry->count / MAX(field->columns, 1), field->rows);
        if (entry->count != rows_in_use(field) * field->columns)
            return pn_fail(error, PN_DAMAGED, "the saved \"%s\" has %zu elements, not %zu",
                           named->name, entry->count, rows_in_use(field) * field->columns);
        transfer(field, (char *)entry->data, false);
    }
    return pn_state_refresh(state, error);
}

/* A sum of the fields' hashes, so that the order of declaration does not matter. */
uint64_t pn_state_hash(const pn_state *state) {
    g_autoptr(GByteArray) saved = g_byte_array_new();
    uint64_t hash = 0;
    for (guint i = 0; i < state->fields->len; i++) {
        if (field_at(state, i)->field.unhashed)
            continue;
        save_field(field_at(state, i), g_byte_array_set_size(saved, 0));
        hash += XXH3_64bits(saved->data, saved->len);
    }
    return hash;
}
