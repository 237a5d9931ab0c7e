#include "core/store/journal.h"

#include "core/store/sql.h"

#define SELECT_EVENTS "SELECT branch, seq, tick, role, ordinal, time, kind, detail FROM journal"
#define IN_BRANCH " WHERE instance = ?1 AND branch = ?2"

static void clear_event(void *element) {
    pn_event *event = element;
    g_free(event->kind);
    g_free(event->detail);
}

GArray *pn_events_new(void) {
    GArray *events = g_array_new(false, false, sizeof(pn_event));
    g_array_set_clear_func(events, clear_event);
    return events;
}

bool pn_store_add_event(pn_store *store, int64_t instance, const pn_event *event, pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                               pn_int(instance), pn_int(event->branch), pn_int(event->seq),
                               pn_int(event->tick), pn_int(event->role), pn_int(event->ordinal),
                               pn_int(event->time), pn_text(event->kind), pn_text(event->detail)),
                        error);
}

static GArray *select_events(pn_store *store, const pn_sql *sql, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(store, sql, error);
    if (!rows)
        return NULL;
    GArray *events = pn_events_new();
    for (size_t i = 0; i < pn_rows_count(rows); i++) {
        pn_event event = {.branch = pn_rows_int(rows, i, 0),
                          .seq = pn_rows_int(rows, i, 1),
                          .tick = pn_rows_int(rows, i, 2),
                          .role = (int)pn_rows_int(rows, i, 3),
                          .ordinal = pn_rows_int(rows, i, 4),
                          .time = pn_rows_int(rows, i, 5),
                          .kind = pn_rows_copy_text(rows, i, 6),
                          .detail = pn_rows_copy_text(rows, i, 7)};
        g_array_append_val(events, event);
    }
    return events;
}

GArray *pn_store_events(pn_store *store, pn_position first, int limit, pn_error *error) {
    return select_events(store,
                         PN_SQL(SELECT_EVENTS IN_BRANCH " AND seq >= ? ORDER BY seq LIMIT ?",
                                pn_int(first.instance), pn_int(first.branch), pn_int(first.seq),
                                pn_int(limit)),
                         error);
}

GArray *pn_store_changes(pn_store *store, pn_position after, int64_t tick, pn_error *error) {
    return select_events(store,
                         PN_SQL(SELECT_EVENTS IN_BRANCH
                                " AND role = ? AND seq > ? AND tick <= ? ORDER BY seq",
                                pn_int(after.instance), pn_int(after.branch),
                                pn_int(PN_EVENT_CHANGE), pn_int(after.seq), pn_int(tick)),
                         error);
}

bool pn_store_last_ordinal(pn_store *store, pn_position branch, int64_t *ordinal, pn_error *error) {
    return pn_store_number(store,
                           PN_SQL("SELECT coalesce((SELECT ordinal FROM journal" IN_BRANCH
                                  " AND role = ? ORDER BY seq DESC LIMIT 1), -1)",
                                  pn_int(branch.instance), pn_int(branch.branch),
                                  pn_int(PN_EVENT_RAISED)),
                           ordinal, error);
}

/* The seq of the newest event of a role that is past the limit, or 0. */
static bool find_surplus(pn_store *store, pn_position branch, pn_event_role role, int64_t *seq,
                         pn_error *error) {
    return pn_store_number(store,
                           PN_SQL("SELECT seq FROM journal" IN_BRANCH
                                  " AND role = ? ORDER BY seq DESC LIMIT 1 OFFSET ?",
                                  pn_int(branch.instance), pn_int(branch.branch), pn_int(role),
                                  pn_int(PN_MAX_EVENTS)),
                           seq, error);
}

/* Lowers `last`, the newest change to drop, to what recovery can spare, and retires the checkpoints
 * that come before it. */
static bool give_up_the_past(pn_store *store, pn_position branch, int64_t *last, pn_error *error) {
    pn_sql_value instance = pn_int(branch.instance);
    pn_sql_value number = pn_int(branch.branch);
    return pn_store_number(store,
                           PN_SQL("SELECT max(seq) FROM journal" IN_BRANCH " AND role = ?3"
                                  " AND seq <= min(?4, (SELECT seq FROM checkpoints" IN_BRANCH
                                  " AND name IS NULL ORDER BY seq DESC LIMIT 1 OFFSET 1))",
                                  instance, number, pn_int(PN_EVENT_CHANGE), pn_int(*last)),
                           last, error) &&
           pn_store_run(store,
                        PN_SQL("DELETE FROM checkpoints" IN_BRANCH " AND seq < ? AND name IS NULL",
                               instance, number, pn_int(*last)),
                        error) &&
           pn_store_run(store,
                        PN_SQL("UPDATE checkpoints SET sealed = 1" IN_BRANCH " AND seq < ?",
                               instance, number, pn_int(*last)),
                        error);
}

bool pn_store_trim_journal(pn_store *store, pn_position branch, pn_error *error) {
    for (pn_event_role role = PN_EVENT_NOTE; role <= PN_EVENT_CHANGE; role++) {
        int64_t last = 0;
        if (!find_surplus(store, branch, role, &last, error))
            return false;
        if (last == 0)
            continue;
        if ((role == PN_EVENT_CHANGE && !give_up_the_past(store, branch, &last, error)) ||
            !pn_store_run(store,
                          PN_SQL("DELETE FROM journal" IN_BRANCH " AND role = ? AND seq <= ?",
                                 pn_int(branch.instance), pn_int(branch.branch), pn_int(role),
                                 pn_int(last)),
                          error))
            return false;
    }
    return true;
}
