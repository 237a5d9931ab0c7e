#include "core/store/receipts.h"

#include "core/store/sql.h"

static int64_t oldest_kept(void) {
    return g_get_real_time() - PN_RECEIPT_HOURS * G_TIME_SPAN_HOUR;
}

bool pn_store_put_receipt(pn_store *store, pn_receipt receipt, const cJSON *reply,
                          pn_error *error) {
    if (!receipt.key)
        return true;
    int64_t id = 0;
    bool ok = pn_store_begin(store, error) &&
              pn_store_number(store,
                              PN_SQL("INSERT OR REPLACE INTO receipts (key, hash, reply, created)"
                                     " VALUES (?, ?, ?, ?) RETURNING id",
                                     pn_text(receipt.key), pn_int((int64_t)receipt.hash),
                                     pn_json(reply), pn_int(g_get_real_time())),
                              &id, error) &&
              pn_store_run(store,
                           PN_SQL("DELETE FROM receipts WHERE id <= ? OR created < ?",
                                  pn_int(id - PN_MAX_RECEIPTS), pn_int(oldest_kept())),
                           error);
    return pn_store_end(store, ok, error);
}

bool pn_store_find_receipt(pn_store *store, pn_receipt receipt, cJSON **reply, pn_error *error) {
    *reply = NULL;
    g_autoptr(pn_rows) rows =
        pn_store_query(store,
                       PN_SQL("SELECT hash, reply FROM receipts WHERE key = ? AND created >= ?",
                              pn_text(receipt.key), pn_int(oldest_kept())),
                       error);
    if (!rows || pn_rows_count(rows) == 0)
        return rows != NULL;
    if ((uint64_t)pn_rows_int(rows, 0, 0) != receipt.hash)
        return pn_fail(error, PN_INVALID,
                       "the Idempotency-Key \"%.80s\" was used for a different request",
                       receipt.key);
    *reply = pn_rows_json(rows, 0, 1);
    return *reply || pn_fail(error, PN_DAMAGED, "the stored reply to this request is damaged");
}
