#include "core/store/checkpoints.h"

#include <inttypes.h>

#include "core/store/inputs.h"
#include "core/store/sql.h"

/* All but the id, the instance, the branch and the name. */
#define CONTENT "tick, seq, created, sealed, blob, bytes, cause, platform"
#define INSERT "INSERT INTO checkpoints (instance, branch, " CONTENT ", name)"

/* Rows of either table that lead to a position. */
#define ANCESTRY " WHERE instance = ?1 AND branch = ?2 AND tick <= ?3 AND seq <= ?4"
#define POSITION(at) pn_int((at).instance), pn_int((at).branch), pn_int((at).tick), pn_int((at).seq)

bool pn_store_add_checkpoint(pn_store *store, pn_checkpoint *checkpoint, pn_error *error) {
    if (!pn_store_number(store,
                         PN_SQL(INSERT " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                                       " ON CONFLICT DO NOTHING RETURNING id",
                                POSITION(checkpoint->at), pn_int(checkpoint->created),
                                pn_int(checkpoint->sealed), pn_int(checkpoint->blob.id),
                                pn_int(checkpoint->blob.bytes), pn_text(checkpoint->cause),
                                pn_text(checkpoint->platform), pn_text(checkpoint->name)),
                         &checkpoint->id, error))
        return false;
    if (checkpoint->id != 0)
        return true;
    pn_fail(error, PN_CONFLICT, "there is already a checkpoint named \"%s\"", checkpoint->name);
    return pn_error_within(error, "name");
}

bool pn_store_delete_checkpoint(pn_store *store, int64_t id, pn_error *error) {
    return pn_store_run(store, PN_SQL("DELETE FROM checkpoints WHERE id = ?", pn_int(id)), error);
}

bool pn_store_drop_automatic(pn_store *store, int64_t id, pn_error *error) {
    return pn_store_run(
        store, PN_SQL("DELETE FROM checkpoints WHERE id = ? AND name IS NULL", pn_int(id)), error);
}

static void clear_checkpoint(void *element) {
    pn_checkpoint *checkpoint = element;
    g_free(checkpoint->cause);
    g_free(checkpoint->platform);
    g_free(checkpoint->name);
}

GArray *pn_store_checkpoints(pn_store *store, int64_t instance, pn_error *error) {
    g_autoptr(pn_rows) rows =
        pn_store_query(store,
                       PN_SQL("SELECT id, branch, " CONTENT ", name FROM checkpoints"
                              " WHERE instance = ? ORDER BY branch, tick, seq, id",
                              pn_int(instance)),
                       error);
    if (!rows)
        return NULL;
    GArray *checkpoints = g_array_new(false, false, sizeof(pn_checkpoint));
    g_array_set_clear_func(checkpoints, clear_checkpoint);
    for (size_t i = 0; i < pn_rows_count(rows); i++) {
        pn_checkpoint checkpoint = {
            .id = pn_rows_int(rows, i, 0),
            .at = {instance, pn_rows_int(rows, i, 1), pn_rows_int(rows, i, 2),
                   pn_rows_int(rows, i, 3)},
            .created = pn_rows_int(rows, i, 4),
            .sealed = pn_rows_int(rows, i, 5),
            .blob = {pn_rows_int(rows, i, 6), pn_rows_int(rows, i, 7)},
            .cause = pn_rows_copy_text(rows, i, 8),
            .platform = pn_rows_copy_text(rows, i, 9),
            .name = pn_rows_text(rows, i, 10) ? pn_rows_copy_text(rows, i, 10) : NULL};
        g_array_append_val(checkpoints, checkpoint);
    }
    return checkpoints;
}

static bool fail_damaged(const pn_checkpoint *checkpoint, pn_error *error) {
    return pn_fail(error, PN_DAMAGED, "the checkpoint at tick %" PRId64 " is damaged: %s",
                   checkpoint->at.tick, error->detail);
}

bool pn_checkpoint_load(const pn_checkpoint *checkpoint, GBytes *saved, pn_life *life,
                        pn_error *error) {
    bool ok =
        pn_life_load(life, saved, error) && (pn_life_clock(life)->tick == checkpoint->at.tick ||
                                             pn_fail(error, PN_DAMAGED, "it holds another tick"));
    return ok || fail_damaged(checkpoint, error);
}

bool pn_store_load_checkpoint(pn_store *store, const pn_checkpoint *checkpoint, pn_life *life,
                              pn_error *error) {
    g_autoptr(GBytes) saved = pn_store_get_blob(store, checkpoint->blob, error);
    if (!saved)
        return error->kind == PN_DAMAGED && fail_damaged(checkpoint, error);
    return pn_checkpoint_load(checkpoint, saved, life, error);
}

static bool copy_journal(pn_store *store, pn_position at, int64_t instance, int64_t branch,
                         pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("INSERT INTO journal SELECT ?5, ?6, seq, tick, role, ordinal, time,"
                               " kind, detail FROM journal" ANCESTRY,
                               POSITION(at), pn_int(instance), pn_int(branch)),
                        error) &&
           pn_store_copy_inputs(store, at, instance, branch, error);
}

bool pn_store_fork(pn_store *store, pn_position at, int64_t instance, pn_error *error) {
    return copy_journal(store, at, instance, 1, error) &&
           pn_store_run(store,
                        PN_SQL(INSERT " SELECT ?5, 1, " CONTENT ", name FROM checkpoints" ANCESTRY
                                      " ORDER BY id",
                               POSITION(at), pn_int(instance)),
                        error);
}

bool pn_store_branch(pn_store *store, const pn_checkpoint *from, int64_t branch, pn_error *error) {
    pn_checkpoint start = *from;
    start.at.branch = branch;
    start.cause = "restore";
    start.name = NULL;
    start.sealed = false;
    /* The old branch keeps its first automatic checkpoint, or a copy, and so its past. */
    int64_t copy = 0;
    return copy_journal(store, from->at, from->at.instance, branch, error) &&
           pn_store_number(store,
                           PN_SQL(INSERT
                                  " SELECT ?1, ?2, " CONTENT ", NULL FROM checkpoints" ANCESTRY
                                  " AND name IS NULL ORDER BY tick, seq LIMIT 1 RETURNING id",
                                  POSITION(from->at)),
                           &copy, error) &&
           pn_store_run(store,
                        PN_SQL("UPDATE checkpoints SET branch = ?5" ANCESTRY " AND id != ?6",
                               POSITION(from->at), pn_int(branch), pn_int(copy)),
                        error) &&
           (!from->name || pn_store_add_checkpoint(store, &start, error));
}
