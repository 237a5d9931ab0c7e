#include "core/lab/page.h"

const pn_param pn_page_params[] = {
    {PN_PARAM(pn_page, limit, PN_INT), "1000", 1, 10000, "The most items in the reply."},
    {PN_PARAM(pn_page, next, PN_TEXT), PN_OPTIONAL, 0, 0, "The `next` of the page before."},
    {0},
};

bool pn_page_read(cJSON *fields, pn_page *page, int64_t *number, pn_error *error) {
    *page = (pn_page){0};
    for (const pn_param *param = pn_page_params; param->name; param++)
        if (!pn_param_read(fields, param, page, error))
            return false;
    return !number ||
           g_ascii_string_to_signed(page->next ? page->next : "0", 10, 0, INT64_C(1) << 53, number,
                                    NULL) ||
           pn_fail_at(error, "next", "\"%.80s\" is not the \"next\" of an earlier page",
                      page->next);
}

static cJSON *wrap(cJSON *items, const char *next) {
    cJSON *list = cJSON_CreateObject();
    pn_json_set(list, "items", items);
    pn_json_set_text(list, "next", next);
    return list;
}

cJSON *pn_page_make(cJSON *items, pn_page page, const char *key) {
    if (!items || cJSON_GetArraySize(items) <= page.limit)
        return items ? wrap(items, NULL) : NULL;
    cJSON_DeleteItemFromArray(items, page.limit);
    const cJSON *cursor = pn_json_get(items->child->prev, key);
    g_autofree char *printed = pn_json_print(cursor);
    return wrap(items, cJSON_IsString(cursor) ? cursor->valuestring : printed);
}

cJSON *pn_page_cut(cJSON *items, cJSON *fields, pn_error *error) {
    g_autoptr(cJSON) all = items;
    pn_page page;
    int64_t first = 0;
    if (!all || !pn_page_read(fields, &page, &first, error))
        return NULL;
    cJSON *kept = cJSON_CreateArray();
    for (int64_t i = 0; all->child && i < first + page.limit; i++) {
        if (i < first)
            cJSON_DeleteItemFromArray(all, 0);
        else
            cJSON_AddItemToArray(kept, cJSON_DetachItemFromArray(all, 0));
    }
    g_autofree char *next = g_strdup_printf("%" G_GINT64_FORMAT, first + page.limit);
    return wrap(kept, all->child ? next : NULL);
}
