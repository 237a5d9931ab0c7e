#include "core/store/blobs.h"

#include <string.h>
#include <xxhash.h>

#include "core/store/pack.h"
#include "core/store/sql.h"

enum { CHUNK_BYTES = 512 * 1024 };

static bool write_lazily(pn_store *store, const pn_sql *sql, int64_t *number, pn_error *error) {
    bool ok = pn_store_begin_lazily(store, error) && pn_store_number(store, sql, number, error);
    return pn_store_end(store, ok, error);
}

bool pn_store_put_blob(pn_store *store, GBytes *data, pn_blob *blob, pn_error *error) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(data, &size);
    *blob = (pn_blob){0};
    bool ok = write_lazily(store,
                           PN_SQL("INSERT INTO blobs (size, hash) VALUES (?, ?) RETURNING id",
                                  pn_int(size), pn_int((int64_t)XXH3_64bits(bytes, size))),
                           &blob->id, error);
    if (!ok)
        blob->id = 0;
    for (size_t start = 0; ok && start < size; start += CHUNK_BYTES) {
        g_autoptr(GBytes) chunk = pn_pack(bytes + start, MIN(size - start, CHUNK_BYTES));
        int64_t unused = 0;
        blob->bytes += (int64_t)g_bytes_get_size(chunk);
        ok = write_lazily(store,
                          PN_SQL("INSERT INTO chunks VALUES (?, ?, ?)", pn_int(blob->id),
                                 pn_int(start), pn_bytes(chunk)),
                          &unused, error);
    }
    if (!ok) {
        pn_store_release_blob(store, *blob);
        *blob = (pn_blob){0};
    }
    return ok;
}

/* If this fails too, opening the store tidies up. */
void pn_store_release_blob(pn_store *store, pn_blob blob) {
    pn_error ignored;
    int64_t unused = 0;
    write_lazily(store,
                 PN_SQL("DELETE FROM blobs WHERE id = ?1"
                        " AND NOT EXISTS (SELECT 1 FROM checkpoints WHERE blob = ?1)",
                        pn_int(blob.id)),
                 &unused, &ignored);
}

static bool read_chunk(pn_store *store, pn_blob blob, size_t start, size_t size, char *to,
                       pn_error *error) {
    g_autoptr(pn_rows) rows =
        pn_store_query(store,
                       PN_SQL("SELECT data FROM chunks WHERE blob = ? AND start = ?",
                              pn_int(blob.id), pn_int(start)),
                       error);
    if (!rows)
        return false;
    GBytes *packed = pn_rows_count(rows) == 1 ? pn_rows_bytes(rows, 0, 0) : NULL;
    g_autoptr(GBytes) chunk = packed ? pn_unpack(packed, size, error) : NULL;
    if (!chunk || g_bytes_get_size(chunk) != size)
        return pn_fail(error, PN_DAMAGED, "the saved state is damaged from byte %zu", start);
    memcpy(to, g_bytes_get_data(chunk, NULL), size);
    return true;
}

GBytes *pn_store_get_blob(pn_store *store, pn_blob blob, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store, PN_SQL("SELECT size, hash FROM blobs WHERE id = ?", pn_int(blob.id)), error);
    if (!rows)
        return NULL;
    size_t size = pn_rows_count(rows) == 1 ? (size_t)pn_rows_int(rows, 0, 0) : 0;
    g_autofree char *data = size <= G_MAXUINT ? g_try_malloc(size) : NULL;
    if (!data) {
        pn_fail(error, PN_DAMAGED, "the saved state is missing");
        return NULL;
    }
    for (size_t start = 0; start < size; start += CHUNK_BYTES)
        if (!read_chunk(store, blob, start, MIN(size - start, CHUNK_BYTES), data + start, error))
            return NULL;
    if (XXH3_64bits(data, size) != (uint64_t)pn_rows_int(rows, 0, 1)) {
        pn_fail(error, PN_DAMAGED, "the saved state fails its checksum");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), size);
}
