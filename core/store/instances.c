#include "core/store/instances.h"

#include <inttypes.h>

bool pn_store_add_instance(pn_store *store, const char *name, const cJSON *description, int64_t *id,
                           pn_error *error) {
    return pn_store_number(store,
                           PN_SQL("INSERT INTO instances (name, deleted, record)"
                                  " VALUES (?, 0, '{}') RETURNING id",
                                  pn_text(name)),
                           id, error) &&
           pn_store_run(
               store,
               PN_SQL("INSERT INTO descriptions VALUES (?, ?)", pn_int(*id), pn_json(description)),
               error);
}

bool pn_store_update_instance(pn_store *store, int64_t id, const char *name, int64_t deleted,
                              const cJSON *record, pn_error *error) {
    return pn_store_run(
        store,
        PN_SQL("UPDATE instances SET name = ?, deleted = ?, record = ? WHERE id = ?", pn_text(name),
               pn_int(deleted), pn_json(record), pn_int(id)),
        error);
}

bool pn_store_set_progress(pn_store *store, pn_position at, pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("INSERT INTO progress SELECT id, ?2, ?3 FROM instances WHERE id = ?1"
                               " ON CONFLICT DO UPDATE SET branch = ?2, tick = ?3"
                               " WHERE (branch, tick) < (?2, ?3)",
                               pn_int(at.instance), pn_int(at.branch), pn_int(at.tick)),
                        error);
}

bool pn_store_progress(pn_store *store, int64_t id, pn_position *at, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store,
        PN_SQL("SELECT p.branch, max(p.tick, j.tick), j.seq FROM progress p JOIN journal j"
               " USING (instance, branch) WHERE instance = ? ORDER BY j.seq DESC LIMIT 1",
               pn_int(id)),
        error);
    if (!rows || pn_rows_count(rows) == 0)
        return rows && pn_fail(error, PN_DAMAGED, "its journal is missing");
    *at = (pn_position){id, pn_rows_int(rows, 0, 0), pn_rows_int(rows, 0, 1),
                        pn_rows_int(rows, 0, 2)};
    return true;
}

pn_rows *pn_store_instances(pn_store *store, bool in_trash, int64_t first_id, int limit,
                            pn_error *error) {
    return pn_store_query(store,
                          PN_SQL("SELECT id, name, deleted, record FROM instances"
                                 " WHERE (deleted != 0) = ? AND id >= ? ORDER BY id LIMIT ?",
                                 pn_int(in_trash), pn_int(first_id), pn_int(limit)),
                          error);
}

cJSON *pn_store_description(pn_store *store, int64_t id, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store, PN_SQL("SELECT description FROM descriptions WHERE instance = ?", pn_int(id)),
        error);
    cJSON *description = rows && pn_rows_count(rows) == 1 ? pn_rows_json(rows, 0, 0) : NULL;
    if (rows && !description)
        pn_fail(error, PN_DAMAGED, "the stored description is missing or damaged");
    return description;
}

bool pn_store_purge_instance(pn_store *store, int64_t id, pn_error *error) {
    int64_t purged = 0;
    return pn_store_number(store,
                           PN_SQL("DELETE FROM instances WHERE id = ? AND deleted != 0 RETURNING 1",
                                  pn_int(id)),
                           &purged, error) &&
           (purged || pn_fail(error, PN_NOT_FOUND, "there is no %" PRId64 " in the trash", id));
}
