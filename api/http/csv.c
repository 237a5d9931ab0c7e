/* CSV after RFC 4180. */
#include "api/http/table.h"

#include <string.h>

#include "api/http/text.h"

/* A spreadsheet would run text that starts like a formula, so such text gets an apostrophe. */
static void append_text(GString *csv, const char *text) {
    const char *first = text + strspn(text, " ");
    bool like_formula = *first && strchr("=+-@\t\r\n", *first);
    if (!like_formula && !strpbrk(text, "\",;\t\r\n")) {
        g_string_append(csv, text);
        return;
    }
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s%s\"", like_formula ? "'" : "", escaped->str);
}

static void end_cell(GString *csv, bool last) {
    g_string_append(csv, last ? "\r\n" : ",");
}

GBytes *pn_table_csv(const pn_table *table) {
    const pn_entry *columns = (const pn_entry *)table->columns->data;
    size_t count = table->columns->len;
    GString *csv = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        append_text(csv, columns[i].name);
        end_cell(csv, i + 1 == count);
    }
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < count; i++) {
            pn_text_element(csv, &columns[i], row, "");
            end_cell(csv, i + 1 == count);
        }
    }
    return g_string_free_to_bytes(csv);
}

/* Puts each value of `object` into `cells` under its dotted key, and new keys into `keys`. */
static void flatten(const cJSON *object, const char *prefix, GHashTable *cells, GPtrArray *keys) {
    for (cJSON *member = object->child; member; member = member->next) {
        g_autofree char *key = g_strconcat(prefix, *prefix ? "." : "", member->string, NULL);
        if (cJSON_IsObject(member)) {
            flatten(member, key, cells, keys);
            continue;
        }
        if (!g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
            g_ptr_array_add(keys, g_strdup(key));
        g_hash_table_insert(cells, g_steal_pointer(&key), member);
    }
}

static void append_value(GString *csv, const cJSON *value) {
    if (!value || cJSON_IsNull(value))
        return;
    g_autofree char *printed = pn_json_print(value);
    if (cJSON_IsString(value) || cJSON_IsArray(value))
        append_text(csv, cJSON_IsString(value) ? value->valuestring : printed);
    else if (strcmp(printed, "null") != 0)
        g_string_append(csv, printed);
}

GBytes *pn_csv_of_items(const cJSON *items) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (const cJSON *item = items->child; item; item = item->next) {
        GHashTable *cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        flatten(item, "", cells, keys);
        g_ptr_array_add(rows, cells);
    }
    GString *csv = g_string_new(NULL);
    for (size_t i = 0; i < keys->len; i++) {
        append_text(csv, keys->pdata[i]);
        end_cell(csv, i + 1 == keys->len);
    }
    for (size_t row = 0; row < rows->len; row++) {
        for (size_t i = 0; i < keys->len; i++) {
            append_value(csv, g_hash_table_lookup(rows->pdata[row], keys->pdata[i]));
            end_cell(csv, i + 1 == keys->len);
        }
    }
    return g_string_free_to_bytes(csv);
}
