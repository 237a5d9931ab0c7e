/* The two ways in which a result becomes a table. */
#include "core/experiments/kind.h"

cJSON *pn_rows_of_curve(const cJSON *result) {
    cJSON *rows = cJSON_CreateArray();
    for (const cJSON *column = pn_json_get(result, "curve")->child; column; column = column->next) {
        cJSON *row = rows->child;
        for (const cJSON *cell = column->child; cell; cell = cell->next, row = row->next) {
            if (!row)
                cJSON_AddItemToArray(rows, row = cJSON_CreateObject());
            pn_json_set(row, column->string, cJSON_Duplicate(cell, false));
        }
    }
    return rows;
}

cJSON *pn_rows_of_lives(const cJSON *result) {
    cJSON *rows = cJSON_Duplicate(pn_json_get(result, "lives"), true);
    for (cJSON *row = rows->child; row; row = row->next)
        cJSON_DeleteItemFromObjectCaseSensitive(row, "by_age");
    return rows;
}
