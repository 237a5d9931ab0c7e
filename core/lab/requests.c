/* What all operations share: running once for each idempotency key, and ids in paths. */
#include "core/lab/internal.h"

static void take_turn(pn_lab *lab, const char *key) {
    PN_LOCKED(&lab->lock);
    while (g_hash_table_contains(lab->receipts, key))
        pthread_cond_wait(&lab->receipt_done, &lab->lock);
    g_hash_table_add(lab->receipts, (char *)key);
}

static void end_turn(pn_lab *lab, const char *key) {
    PN_LOCKED(&lab->lock);
    g_hash_table_remove(lab->receipts, key);
    pthread_cond_broadcast(&lab->receipt_done);
}

cJSON *pn_lab_once(pn_lab *lab, pn_operation *operation, const pn_request *request, bool *repeated,
                   pn_error *error) {
    if (!request->receipt.key)
        return operation(lab, request, error);
    take_turn(lab, request->receipt.key);
    cJSON *reply = NULL;
    if (pn_store_find_receipt(lab->store, request->receipt, &reply, error)) {
        if (repeated)
            *repeated = reply != NULL;
        reply = reply ? reply : operation(lab, request, error);
    }
    end_turn(lab, request->receipt.key);
    return reply;
}

bool pn_request_id(const pn_request *request, const char *what, int64_t *id, pn_error *error) {
    const char *text = request->item ? request->item : request->name;
    return g_ascii_string_to_signed(text, 10, 1, INT64_C(1) << 53, id, NULL) ||
           pn_fail(error, PN_NOT_FOUND, "there is no %s \"%s\": its id is a number", what, text);
}
