#include <errno.h>

#include "core/store/connection.h"

typedef struct {
    int64_t number;
    GBytes *bytes; /* text keeps its NUL */
} cell;

struct pn_rows {
    int columns;
    GArray *cells;
};

static bool means_no_space(int code) {
    return code == ENOSPC || code == EDQUOT || code == EFBIG;
}

bool pn_fail_system(const char *path, pn_error *error) {
    int code = errno;
    return pn_fail(error, means_no_space(code) ? PN_NO_SPACE : PN_INTERNAL, "%s: %s", path,
                   g_strerror(code));
}

bool pn_fail_sqlite(sqlite3 *db, const char *path, pn_error *error) {
    int code = sqlite3_errcode(db) & 0xff;
    int system_code = 0;
    if (code == SQLITE_IOERR)
        system_code = means_no_space(errno) ? errno : sqlite3_system_errno(db);
    if (code == SQLITE_FULL || means_no_space(system_code))
        return pn_fail(error, PN_NO_SPACE, "the disk that holds the data folder is full");
    bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    return pn_fail(error, damaged ? PN_DAMAGED : PN_INTERNAL, "%s: %s", path, sqlite3_errmsg(db));
}

bool pn_store_script(pn_store *store, const char *script, pn_error *error) {
    pthread_mutex_lock(&store->mutex);
    errno = 0;
    bool ok = sqlite3_exec(store->db, script, NULL, NULL, NULL) == SQLITE_OK ||
              pn_fail_sqlite(store->db, store->path, error);
    pthread_mutex_unlock(&store->mutex);
    return ok;
}

/* ---- Statements ---- */

static int bind_value(sqlite3_stmt *statement, int place, const pn_sql_value *value) {
    switch (value->type) {
    case PN_SQL_INT:
        return sqlite3_bind_int64(statement, place, value->number);
    case PN_SQL_TEXT:
        return sqlite3_bind_text(statement, place, value->pointer, -1, SQLITE_STATIC);
    case PN_SQL_JSON:
        return sqlite3_bind_text(statement, place, pn_json_print(value->pointer), -1, g_free);
    case PN_SQL_BYTES: {
        size_t size = 0;
        const void *data = g_bytes_get_data((GBytes *)value->pointer, &size);
        return sqlite3_bind_blob64(statement, place, data ? data : "", size, SQLITE_STATIC);
    }
    default:
        return sqlite3_bind_null(statement, place);
    }
}

static sqlite3_stmt *prepare(pn_store *store, const char *text) {
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, text);
    if (!statement && sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                                         NULL) == SQLITE_OK)
        g_hash_table_insert(store->statements, g_strdup(text), statement);
    return statement;
}

static void copy_row(sqlite3_stmt *statement, pn_rows *rows) {
    rows->columns = sqlite3_column_count(statement);
    for (int i = 0; i < rows->columns; i++) {
        cell value = {0};
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_TEXT) {
            const void *text = sqlite3_column_text(statement, i);
            value.bytes = g_bytes_new(text, (size_t)sqlite3_column_bytes(statement, i) + 1);
        } else if (type == SQLITE_BLOB) {
            const void *data = sqlite3_column_blob(statement, i);
            value.bytes = g_bytes_new(data, (size_t)sqlite3_column_bytes(statement, i));
        } else {
            value.number = sqlite3_column_int64(statement, i);
        }
        g_array_append_val(rows->cells, value);
    }
}

/* `rows` may be NULL. */
static bool execute(pn_store *store, const pn_sql *sql, pn_rows *rows, pn_error *error) {
    pthread_mutex_lock(&store->mutex);
    errno = 0;
    sqlite3_stmt *statement = prepare(store, sql->text);
    int code = statement ? SQLITE_OK : SQLITE_ERROR;
    for (int i = 0; code == SQLITE_OK && sql->values[i].type != PN_SQL_END; i++)
        code = bind_value(statement, i + 1, &sql->values[i]);
    if (code == SQLITE_OK)
        while ((code = sqlite3_step(statement)) == SQLITE_ROW)
            if (rows)
                copy_row(statement, rows);
    bool ok = code == SQLITE_DONE || pn_fail_sqlite(store->db, store->path, error);
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    }
    pthread_mutex_unlock(&store->mutex);
    return ok;
}

bool pn_store_run(pn_store *store, const pn_sql *sql, pn_error *error) {
    return execute(store, sql, NULL, error);
}

bool pn_store_number(pn_store *store, const pn_sql *sql, int64_t *number, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(store, sql, error);
    *number = rows && pn_rows_count(rows) > 0 ? pn_rows_int(rows, 0, 0) : 0;
    return rows != NULL;
}

cJSON *pn_store_values(pn_store *store, const pn_sql *sql, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(store, sql, error);
    cJSON *values = rows ? cJSON_CreateArray() : NULL;
    for (size_t row = 0; rows && row < pn_rows_count(rows); row++)
        cJSON_AddItemToArray(values, pn_rows_json(rows, row, 0));
    return values;
}

/* ---- Rows ---- */

static void clear_cell(void *value) {
    g_bytes_unref(((cell *)value)->bytes);
}

pn_rows *pn_store_query(pn_store *store, const pn_sql *sql, pn_error *error) {
    g_autoptr(pn_rows) rows = g_new(pn_rows, 1);
    *rows = (pn_rows){1, g_array_new(false, false, sizeof(cell))};
    g_array_set_clear_func(rows->cells, clear_cell);
    return execute(store, sql, rows, error) ? g_steal_pointer(&rows) : NULL;
}

void pn_rows_free(pn_rows *rows) {
    if (rows)
        g_array_unref(rows->cells);
    g_free(rows);
}

size_t pn_rows_count(const pn_rows *rows) {
    return rows->cells->len / (size_t)rows->columns;
}

static const cell *cell_at(const pn_rows *rows, size_t row, int column) {
    g_assert(row < pn_rows_count(rows) && column < rows->columns);
    return &g_array_index(rows->cells, cell, row * rows->columns + column);
}

int64_t pn_rows_int(const pn_rows *rows, size_t row, int column) {
    return cell_at(rows, row, column)->number;
}

GBytes *pn_rows_bytes(const pn_rows *rows, size_t row, int column) {
    return cell_at(rows, row, column)->bytes;
}

const char *pn_rows_text(const pn_rows *rows, size_t row, int column) {
    GBytes *bytes = pn_rows_bytes(rows, row, column);
    size_t size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return size > 0 && text[size - 1] == '\0' ? text : NULL;
}

char *pn_rows_copy_text(const pn_rows *rows, size_t row, int column) {
    const char *text = pn_rows_text(rows, row, column);
    return g_utf8_make_valid(text ? text : "", -1);
}

cJSON *pn_rows_json(const pn_rows *rows, size_t row, int column) {
    const char *text = pn_rows_text(rows, row, column);
    pn_error ignored;
    return text ? pn_json_parse(text, strlen(text), &ignored) : NULL;
}

/* ---- Transactions ---- */

static bool begin(pn_store *store, bool lazy, pn_error *error) {
    pthread_mutex_lock(&store->mutex);
    if (store->depth++ > 0)
        return true;
    store->doomed = false;
    store->lazy = lazy;
    return pn_store_script(store, lazy ? "PRAGMA synchronous = NORMAL; BEGIN" : "BEGIN", error);
}

bool pn_store_begin(pn_store *store, pn_error *error) {
    return begin(store, false, error);
}

bool pn_store_begin_lazily(pn_store *store, pn_error *error) {
    return begin(store, true, error);
}

bool pn_store_end(pn_store *store, bool ok, pn_error *error) {
    if (ok && store->doomed)
        ok = pn_fail(error, PN_INTERNAL, "a part of this transaction failed");
    store->doomed = !ok;
    if (--store->depth == 0) {
        pn_error ignored;
        ok = ok && pn_store_script(store, "COMMIT", error);
        if (!sqlite3_get_autocommit(store->db))
            pn_store_script(store, "ROLLBACK", &ignored);
        if (store->lazy)
            pn_store_script(store, "PRAGMA synchronous = FULL", &ignored);
    }
    pthread_mutex_unlock(&store->mutex);
    return ok;
}
