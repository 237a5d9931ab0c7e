#include "api/http/table.h"

#include "api/http/text.h"

static void clear_column(void *data) {
    pn_entry *column = data;
    g_free((char *)column->name);
    g_free((void *)column->data);
}

pn_table *pn_table_new(size_t rows) {
    pn_table *table = g_new(pn_table, 1);
    *table = (pn_table){g_array_new(false, false, sizeof(pn_entry)), rows, cJSON_CreateObject()};
    g_array_set_clear_func(table->columns, clear_column);
    return table;
}

void pn_table_free(pn_table *table) {
    g_array_unref(table->columns);
    cJSON_Delete(table->members);
    g_free(table);
}

void *pn_table_add(pn_table *table, const char *name, pn_scalar type) {
    void *data = g_malloc0_n(MAX(table->rows, 1), pn_scalar_size(type));
    pn_entry column = {g_strdup(name), type, table->rows, data};
    g_array_append_val(table->columns, column);
    return data;
}

pn_table *pn_table_of_json(const cJSON *object) {
    pn_table *table = pn_table_new(0);
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!cJSON_IsArray(member)) {
            cJSON_AddItemToObject(table->members, member->string, cJSON_Duplicate(member, true));
            continue;
        }
        table->rows = (size_t)cJSON_GetArraySize(member);
        double *cell = pn_table_add(table, member->string, PN_F64);
        for (const cJSON *item = member->child; item; item = item->next)
            *cell++ = cJSON_GetNumberValue(item);
    }
    return table;
}

static GBytes *write_json(const pn_table *table) {
    GString *text = g_string_new(NULL);
    pn_text_json(text, table->members);
    g_string_truncate(text, text->len - 1); /* reopens the object */
    for (size_t i = 0; i < table->columns->len; i++)
        pn_text_column(text, &g_array_index(table->columns, pn_entry, i), 1);
    return g_string_free_to_bytes(g_string_append(text, "}\n"));
}

GBytes *pn_table_write(const pn_table *table, pn_format format, pn_error *error) {
    if (format == PN_AS_NPZ)
        return pn_table_npz(table, error);
    return format == PN_AS_CSV ? pn_table_csv(table) : write_json(table);
}
