#include "core/store/tokens.h"

#include "core/store/sql.h"

bool pn_store_add_token(pn_store *store, const char *name, const char *role, const char *instance,
                        const char *hash, pn_error *error) {
    int64_t added = 0;
    if (!pn_store_number(store,
                         PN_SQL("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?) RETURNING 1",
                                pn_text(name), pn_text(role), pn_text(instance), pn_text(hash),
                                pn_int(g_get_real_time())),
                         &added, error))
        return false;
    if (added)
        return true;
    pn_fail(error, PN_CONFLICT, "there is already a token named \"%s\"", name);
    return pn_error_within(error, "name");
}

bool pn_store_delete_token(pn_store *store, const char *name, pn_error *error) {
    int64_t deleted = 0;
    return pn_store_number(store,
                           PN_SQL("DELETE FROM tokens WHERE name = ? RETURNING 1", pn_text(name)),
                           &deleted, error) &&
           (deleted || pn_fail(error, PN_NOT_FOUND, "there is no token named \"%.80s\"", name));
}

cJSON *pn_store_tokens(pn_store *store, pn_error *error) {
    static const char *const texts[] = {"name", "role", "instance", "hash"};
    g_autoptr(pn_rows) rows = pn_store_query(
        store, PN_SQL("SELECT name, role, instance, hash, created FROM tokens ORDER BY name"),
        error);
    if (!rows)
        return NULL;
    cJSON *tokens = cJSON_CreateArray();
    for (size_t row = 0; row < pn_rows_count(rows); row++) {
        cJSON *token = cJSON_CreateObject();
        for (int column = 0; column < (int)G_N_ELEMENTS(texts); column++) {
            const char *text = pn_rows_text(rows, row, column);
            pn_json_set(token, texts[column], text ? cJSON_CreateString(text) : cJSON_CreateNull());
        }
        pn_json_set(token, "created", pn_json_time(pn_rows_int(rows, row, 4)));
        cJSON_AddItemToArray(tokens, token);
    }
    return tokens;
}
