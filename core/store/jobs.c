#include "core/store/jobs.h"

#include <inttypes.h>
#include <math.h>

#include "core/store/pack.h"
#include "core/store/sql.h"

#define ENDED " state IN ('done', 'failed', 'cancelled')"

bool pn_store_put_job(pn_store *store, cJSON *record, pn_error *error) {
    int64_t id = (int64_t)fmax(pn_json_number(record, "id"), 0);
    if (id == 0 &&
        !pn_store_number(store, PN_SQL("INSERT INTO jobs VALUES (NULL, '', 0, '') RETURNING id"),
                         &id, error))
        return false;
    pn_json_set_number(record, "id", (double)id);
    return pn_store_run(store,
                        PN_SQL("UPDATE jobs SET state = ?, parent = ?, record = ? WHERE id = ?",
                               pn_text(pn_json_text(record, "state")),
                               pn_int((int64_t)fmax(pn_json_number(record, "parent"), 0)),
                               pn_json(record), pn_int(id)),
                        error);
}

cJSON *pn_store_job(pn_store *store, int64_t id, pn_error *error) {
    g_autoptr(cJSON) records =
        pn_store_values(store, PN_SQL("SELECT record FROM jobs WHERE id = ?", pn_int(id)), error);
    if (records && !records->child)
        pn_fail(error, PN_NOT_FOUND, "there is no job %" PRId64, id);
    return records ? cJSON_DetachItemFromArray(records, 0) : NULL;
}

bool pn_store_delete_job(pn_store *store, int64_t id, pn_error *error) {
    return pn_store_run(store, PN_SQL("DELETE FROM jobs WHERE id = ?", pn_int(id)), error);
}

cJSON *pn_store_jobs(pn_store *store, pn_job_filter filter, pn_error *error) {
    return pn_store_values(store,
                           PN_SQL("SELECT record FROM jobs WHERE coalesce(state = ?1, 1)"
                                  " AND ?2 IN (0, parent) AND id < ?3 ORDER BY id DESC LIMIT ?4",
                                  pn_text(filter.state), pn_int(filter.parent),
                                  pn_int(filter.before ? filter.before : INT64_MAX),
                                  pn_int(filter.limit)),
                           error);
}

cJSON *pn_store_open_jobs(pn_store *store, pn_error *error) {
    return pn_store_values(store, PN_SQL("SELECT record FROM jobs WHERE NOT" ENDED " ORDER BY id"),
                           error);
}

bool pn_store_trim_runs(pn_store *store, int64_t parent, int kept, pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE parent = ?"
                               " AND" ENDED " ORDER BY id DESC LIMIT -1 OFFSET ?)",
                               pn_int(parent), pn_int(kept)),
                        error);
}

bool pn_store_put_part(pn_store *store, int64_t id, const char *name, GBytes *part,
                       pn_error *error) {
    if (!part)
        return pn_store_run(
            store,
            PN_SQL("DELETE FROM job_parts WHERE job = ? AND name = ?", pn_int(id), pn_text(name)),
            error);
    g_autoptr(GBytes) packed = pn_pack(g_bytes_get_data(part, NULL), g_bytes_get_size(part));
    return pn_store_run(store,
                        PN_SQL("INSERT OR REPLACE INTO job_parts VALUES (?, ?, ?)", pn_int(id),
                               pn_text(name), pn_bytes(packed)),
                        error);
}

GBytes *pn_store_part(pn_store *store, int64_t id, const char *name, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store,
        PN_SQL("SELECT data FROM job_parts WHERE job = ? AND name = ?", pn_int(id), pn_text(name)),
        error);
    if (rows && pn_rows_count(rows) == 1)
        return pn_unpack(pn_rows_bytes(rows, 0, 0), G_MAXUINT, error);
    if (rows)
        pn_fail(error, PN_NOT_FOUND, "job %" PRId64 " has no %s", id, name);
    return NULL;
}
