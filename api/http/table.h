/* Named columns of numbers, written as JSON, CSV or NumPy's npz without a JSON tree in between. */
#pragma once

#include "core/base/archive.h"
#include "core/base/json.h"

typedef enum { PN_AS_JSON, PN_AS_CSV, PN_AS_NPZ } pn_format;

typedef struct {
    GArray *columns; /* of pn_entry; the table owns their names and data */
    size_t rows;
    cJSON *members; /* an object; they stand before the columns in JSON, and in no other format */
} pn_table;

pn_table *pn_table_new(size_t rows);
void pn_table_free(pn_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_table, pn_table_free)

/* Adds a column and returns its zeroed elements to be filled. NaN stands for an empty cell. */
void *pn_table_add(pn_table *table, const char *name, pn_scalar type);

/* From an object whose arrays hold numbers and nulls, and are all as long. */
pn_table *pn_table_of_json(const cJSON *object);

/* JSON is an object with one array for each column. */
GBytes *pn_table_write(const pn_table *table, pn_format format, pn_error *error);

/* The writers behind it. */
GBytes *pn_table_csv(const pn_table *table);
GBytes *pn_table_npz(const pn_table *table, pn_error *error);

/* An array of objects as CSV, with a column for each key. Nested objects give dotted keys. */
GBytes *pn_csv_of_items(const cJSON *items);
