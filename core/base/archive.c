#include "core/base/archive.h"

#include <string.h>

enum { MAX_ENTRIES = 65536 };

typedef struct {
    uint32_t name_size, type;
    uint64_t count;
} entry_head;

static size_t padded(size_t size) {
    return (size + 7) / 8 * 8;
}

size_t pn_scalar_size(pn_scalar type) {
    static const size_t sizes[] = {
        [PN_U8] = 1, [PN_U32] = 4, [PN_I64] = 8, [PN_F32] = 4, [PN_F64] = 8};
    return sizes[type];
}

static void *append(GByteArray *archive, size_t size) {
    size_t start = archive->len;
    g_assert(start + padded(size) <= G_MAXUINT);
    g_byte_array_set_size(archive, (guint)(start + padded(size)));
    memset(archive->data + start + size, 0, padded(size) - size);
    return archive->data + start;
}

void *pn_archive_add(GByteArray *archive, const char *name, pn_scalar type, size_t count) {
    entry_head head = {(uint32_t)strlen(name) + 1, type, count};
    memcpy(append(archive, sizeof head), &head, sizeof head);
    memcpy(append(archive, head.name_size), name, head.name_size);
    return append(archive, count * pn_scalar_size(type));
}

void pn_archive_put(GByteArray *archive, const char *name, pn_scalar type, const void *data,
                    size_t count) {
    void *elements = pn_archive_add(archive, name, type, count);
    if (count > 0)
        memcpy(elements, data, count * pn_scalar_size(type));
}

/* Returns the size of the entry at `at`, or 0 if it does not fit in `left` bytes. */
static size_t read_entry(const char *at, size_t left, pn_entry *entry) {
    entry_head head;
    if (left < sizeof head)
        return 0;
    memcpy(&head, at, sizeof head);
    size_t start = sizeof head + padded(head.name_size);
    if (head.name_size == 0 || start > left || at[sizeof head + head.name_size - 1] != '\0' ||
        head.type >= PN_SCALAR_COUNT || head.count > left)
        return 0;
    *entry = (pn_entry){at + sizeof head, head.type, head.count, at + start};
    size_t size = start + padded(head.count * pn_scalar_size(head.type));
    return size <= left ? size : 0;
}

GHashTable *pn_archive_open(const void *data, size_t size, pn_error *error) {
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (size_t offset = 0; offset < size;) {
        pn_entry entry = {0};
        size_t used = read_entry((const char *)data + offset, size - offset, &entry);
        if (used == 0 || g_hash_table_size(entries) == MAX_ENTRIES ||
            !g_hash_table_insert(entries, (char *)entry.name, g_memdup2(&entry, sizeof entry))) {
            pn_fail(error, PN_DAMAGED, "the saved data is damaged at byte %zu", offset);
            return NULL;
        }
        offset += used;
    }
    return g_steal_pointer(&entries);
}

const pn_entry *pn_archive_get(GHashTable *entries, const char *name, pn_scalar type,
                               pn_error *error) {
    const pn_entry *entry = g_hash_table_lookup(entries, name);
    if (entry && entry->type == type)
        return entry;
    pn_fail(error, PN_DAMAGED, "the saved data has no valid \"%s\"", name);
    return NULL;
}

void pn_archive_put_bytes(GByteArray *archive, const char *name, GBytes *bytes) {
    pn_archive_put(archive, name, PN_U8, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

void pn_archive_put_json(GByteArray *archive, const char *name, const cJSON *value) {
    g_autofree char *text = pn_json_print(value);
    pn_archive_put(archive, name, PN_U8, text, strlen(text));
}

GHashTable *pn_archive_open_bytes(GBytes *archive, pn_error *error) {
    return pn_archive_open(g_bytes_get_data(archive, NULL), g_bytes_get_size(archive), error);
}

GBytes *pn_archive_get_bytes(GHashTable *entries, const char *name, pn_error *error) {
    const pn_entry *entry = pn_archive_get(entries, name, PN_U8, error);
    return entry ? g_bytes_new_static(entry->data, entry->count) : NULL;
}

cJSON *pn_archive_get_json(GHashTable *entries, const char *name, pn_error *error) {
    const pn_entry *entry = pn_archive_get(entries, name, PN_U8, error);
    cJSON *value = entry ? pn_json_parse(entry->data, entry->count, error) : NULL;
    if (!value)
        pn_fail(error, PN_DAMAGED, "the saved data has no valid \"%s\"", name);
    return value;
}
