#include "core/store/inputs.h"

#include "core/store/pack.h"
#include "core/store/sql.h"

#define IN_BRANCH " WHERE instance = ?1 AND branch = ?2"
#define POSITION(at) pn_int((at).instance), pn_int((at).branch), pn_int((at).tick)

bool pn_store_add_inputs(pn_store *store, pn_position at, int64_t end, GBytes *inputs,
                         pn_error *error) {
    g_autoptr(GBytes) packed = pn_pack(g_bytes_get_data(inputs, NULL), g_bytes_get_size(inputs));
    return pn_store_run(store,
                        PN_SQL("INSERT OR REPLACE INTO inputs VALUES (?, ?, ?, ?, ?)", POSITION(at),
                               pn_int(end), pn_bytes(packed)),
                        error);
}

GBytes *pn_store_inputs(pn_store *store, pn_position at, int64_t *first, int64_t *end,
                        pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(store,
                                             PN_SQL("SELECT tick, end, data FROM inputs" IN_BRANCH
                                                    " AND tick <= ?3 ORDER BY tick DESC LIMIT 1",
                                                    POSITION(at)),
                                             error);
    if (!rows)
        return NULL;
    if (pn_rows_count(rows) == 0 || pn_rows_int(rows, 0, 1) <= at.tick) {
        pn_fail(error, PN_NOT_FOUND, "the robot's inputs at tick %" G_GINT64_FORMAT " are not kept",
                at.tick);
        return NULL;
    }
    *first = pn_rows_int(rows, 0, 0);
    *end = pn_rows_int(rows, 0, 1);
    return pn_unpack(pn_rows_bytes(rows, 0, 2), G_MAXUINT, error);
}

bool pn_store_copy_inputs(pn_store *store, pn_position at, int64_t instance, int64_t branch,
                          pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("INSERT INTO inputs SELECT ?4, ?5, tick, min(end, ?3), data"
                               " FROM inputs" IN_BRANCH " AND tick < ?3",
                               POSITION(at), pn_int(instance), pn_int(branch)),
                        error);
}

bool pn_store_trim_inputs(pn_store *store, pn_position at, pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("DELETE FROM inputs" IN_BRANCH
                               " AND end <= (SELECT tick FROM checkpoints" IN_BRANCH
                               " AND name IS NULL AND tick <= ?3 ORDER BY tick DESC"
                               " LIMIT 1 OFFSET 1)",
                               POSITION(at)),
                        error);
}
