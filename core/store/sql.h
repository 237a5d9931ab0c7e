/* Statements and transactions, for the files that own tables. Values are always bound:
 *
 *     pn_store_run(store, PN_SQL("DELETE FROM tokens WHERE name = ?", pn_text(name)), error) */
#pragma once

#include "core/store/store.h"

typedef struct {
    enum { PN_SQL_END, PN_SQL_NULL, PN_SQL_INT, PN_SQL_TEXT, PN_SQL_JSON, PN_SQL_BYTES } type;
    int64_t number;
    const void *pointer;
} pn_sql_value;

/* A NULL pointer is stored as NULL. */
static inline pn_sql_value pn_int(int64_t number) {
    return (pn_sql_value){PN_SQL_INT, number, NULL};
}
static inline pn_sql_value pn_text(const char *text) {
    return (pn_sql_value){text ? PN_SQL_TEXT : PN_SQL_NULL, 0, text};
}
static inline pn_sql_value pn_json(const cJSON *json) {
    return (pn_sql_value){json ? PN_SQL_JSON : PN_SQL_NULL, 0, json};
}
static inline pn_sql_value pn_bytes(GBytes *bytes) {
    return (pn_sql_value){bytes ? PN_SQL_BYTES : PN_SQL_NULL, 0, bytes};
}

/* One statement, whose text is a literal, and up to 12 values. */
typedef struct {
    const char *text;
    pn_sql_value values[13];
} pn_sql;
#define PN_SQL(text, ...) (&(const pn_sql){text, {__VA_ARGS__}})

/* Outside a transaction, a statement is one of its own. */
bool pn_store_run(pn_store *store, const pn_sql *sql, pn_error *error);

/* The first column of the first row, or 0 if there is none: a count, or an id from RETURNING. */
bool pn_store_number(pn_store *store, const pn_sql *sql, int64_t *number, pn_error *error);

/* An array of the JSON in the first column. A row that is damaged is left out. */
cJSON *pn_store_values(pn_store *store, const pn_sql *sql, pn_error *error);

/* A copy of all the rows of a result. */
typedef struct pn_rows pn_rows;
pn_rows *pn_store_query(pn_store *store, const pn_sql *sql, pn_error *error);
void pn_rows_free(pn_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_rows, pn_rows_free)

size_t pn_rows_count(const pn_rows *rows);
int64_t pn_rows_int(const pn_rows *rows, size_t row, int column);

/* These two belong to `rows`, and are NULL for NULL. */
const char *pn_rows_text(const pn_rows *rows, size_t row, int column);
GBytes *pn_rows_bytes(const pn_rows *rows, size_t row, int column);

/* Valid UTF-8 and never NULL, whatever a damaged file holds. Free with g_free. */
char *pn_rows_copy_text(const pn_rows *rows, size_t row, int column);

/* A new value, or NULL if the column is NULL or not JSON. */
cJSON *pn_rows_json(const pn_rows *rows, size_t row, int column);

/* A transaction holds the store for its thread, so do nothing slow in it and wait for no life.
 * Transactions nest. Every begin needs its end, even one that failed:
 *
 *     bool ok = pn_store_begin(store, error) && pn_store_run(...) && pn_store_run(...);
 *     return pn_store_end(store, ok, error); */
bool pn_store_begin(pn_store *store, pn_error *error);

/* The same, for what nobody is told of: the commit does not wait for the disk. It survives a crash,
 * and a power cut once any ordinary transaction has followed it. */
bool pn_store_begin_lazily(pn_store *store, pn_error *error);

/* Commits if `ok`, and otherwise rolls back and leaves `error` alone. */
bool pn_store_end(pn_store *store, bool ok, pn_error *error);
