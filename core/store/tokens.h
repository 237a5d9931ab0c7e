/* Token rows. Only the hash of a secret is stored. A row is
 * {"name", "role", "instance" (or null), "hash", "created" (RFC 3339)}. */
#pragma once

#include "core/store/store.h"

/* `instance` may be NULL. PN_CONFLICT if the name is taken. */
bool pn_store_add_token(pn_store *store, const char *name, const char *role, const char *instance,
                        const char *hash, pn_error *error);

/* PN_NOT_FOUND if there is none of that name. */
bool pn_store_delete_token(pn_store *store, const char *name, pn_error *error);

/* An array of every row, by name. It waits for any commit, so keep a copy for checking requests. */
cJSON *pn_store_tokens(pn_store *store, pn_error *error);
