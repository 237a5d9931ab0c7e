/* Receipts: the replies to requests that carried an idempotency key. */
#pragma once

#include "core/store/store.h"

/* A receipt is kept for a day, and only the latest so many. */
enum { PN_RECEIPT_HOURS = 24, PN_MAX_RECEIPTS = 10000 };

typedef struct {
    const char *key; /* NULL if the request has none */
    uint64_t hash;   /* of all that makes two requests the same */
} pn_receipt;

/* Call within the transaction of the change that `reply` answers. Does nothing without a key. */
bool pn_store_put_receipt(pn_store *store, pn_receipt receipt, const cJSON *reply, pn_error *error);

/* Sets `reply` to the stored one or to NULL. PN_INVALID if the key was used for another request. */
bool pn_store_find_receipt(pn_store *store, pn_receipt receipt, cJSON **reply, pn_error *error);
