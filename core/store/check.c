/* Backing up and checking a data folder. Each reads one snapshot, beside any running daemon. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "core/store/checkpoints.h"
#include "core/store/connection.h"
#include "core/store/instances.h"
#include "core/store/models/catalogue.h"
#include "core/store/pack.h"

static bool copy_pages(pn_store *store, const char *path, pn_error *error) {
    sqlite3 *copy = NULL;
    sqlite3_backup *backup = NULL;
    bool ok = sqlite3_open_v2(path, &copy, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
              (backup = sqlite3_backup_init(copy, "main", store->db, "main")) &&
              sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    ok = (sqlite3_backup_finish(backup) == SQLITE_OK && ok) || pn_fail_sqlite(copy, path, error);
    sqlite3_close(copy);
    return ok;
}

bool pn_store_backup(const char *from, const char *to, pn_error *error) {
    g_autoptr(pn_store) store = pn_store_inspect(from, error);
    g_autofree char *path = pn_store_path(to);
    if (!store)
        return false;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return pn_fail(error, PN_CONFLICT, "%s exists already: give a new folder", path);
    if (pn_store_make_file(to, error) && copy_pages(store, path, error))
        return true;
    unlink(path);
    return false;
}

typedef struct {
    pn_store *store;
    cJSON *problems;
    size_t instances, checkpoints;
} inspection;

static void report(inspection *check, const char *subject, const char *problem) {
    g_autofree char *text = g_strdup_printf("%s: %s", subject, problem);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON_AddItemToArray(check->problems, cJSON_CreateString(valid));
}

/* Each row that `sql` gives is a problem. */
static void report_rows(inspection *check, const pn_sql *sql) {
    pn_error error;
    g_autoptr(pn_rows) rows = pn_store_query(check->store, sql, &error);
    if (!rows)
        report(check, "the file", error.detail);
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++)
        report(check, "the file", pn_rows_text(rows, i, 0));
}

/* Each row is a subject and what is stored of it, compressed. */
static void check_packed(inspection *check, const pn_sql *sql) {
    pn_error error;
    g_autoptr(pn_rows) rows = pn_store_query(check->store, sql, &error);
    if (!rows)
        report(check, "the file", error.detail);
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++) {
        g_autoptr(GBytes) data = pn_unpack(pn_rows_bytes(rows, i, 1), G_MAXUINT, &error);
        if (!data)
            report(check, pn_rows_text(rows, i, 0), error.detail);
    }
}

static void check_instance(inspection *check, int64_t id, const char *subject) {
    pn_error error;
    g_autoptr(cJSON) description = pn_store_description(check->store, id, &error);
    g_autoptr(pn_life) life = description ? pn_life_new(description, SIZE_MAX / 2, &error) : NULL;
    g_autoptr(GArray) checkpoints = life ? pn_store_checkpoints(check->store, id, &error) : NULL;
    if (!checkpoints || checkpoints->len == 0) {
        report(check, subject, checkpoints ? "it has no checkpoint" : error.detail);
        return;
    }
    check->checkpoints += checkpoints->len;
    for (guint i = 0; i < checkpoints->len; i++)
        if (!pn_store_load_checkpoint(check->store, &g_array_index(checkpoints, pn_checkpoint, i),
                                      life, &error))
            report(check, subject, error.detail);
}

static void check_instances(inspection *check, bool in_trash) {
    pn_error error;
    g_autoptr(pn_rows) rows = pn_store_instances(check->store, in_trash, 0, -1, &error);
    if (!rows)
        report(check, "the instances", error.detail);
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++) {
        g_autofree char *subject =
            g_strdup_printf("instance \"%s\"%s", pn_rows_text(rows, i, PN_INSTANCE_NAME),
                            in_trash ? " in the trash" : "");
        g_autoptr(cJSON) record = pn_rows_json(rows, i, PN_INSTANCE_RECORD);
        if (!record)
            report(check, subject, "its record is damaged");
        check_instance(check, pn_rows_int(rows, i, PN_INSTANCE_ID), subject);
        check->instances += !in_trash;
    }
}

cJSON *pn_store_check(const char *folder, pn_error *error) {
    g_autoptr(pn_store) store = pn_store_inspect(folder, error);
    if (!store)
        return NULL;
    if (!pn_store_begin(store, error)) {
        pn_store_end(store, false, error);
        return NULL;
    }
    inspection check = {store, cJSON_CreateArray()};
    report_rows(&check,
                PN_SQL("SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"));
    report_rows(&check, PN_SQL("SELECT DISTINCT 'rows of ' || \"table\" || ' refer to missing '"
                               " || parent FROM pragma_foreign_key_check"));
    report_rows(&check, PN_SQL("SELECT 'event ' || seq || ' of instance ' || instance"
                               " || ' is damaged' FROM journal WHERE NOT json_valid(detail)"));
    report_rows(&check, PN_SQL("SELECT 'job ' || id || ' is damaged' FROM jobs"
                               " WHERE NOT json_valid(record)"));
    pn_catalogue *catalogue = pn_catalogue_open(store);
    check_instances(&check, false);
    check_instances(&check, true);
    check_packed(&check, PN_SQL("SELECT 'genome \"' || name || '\"', genome FROM genomes"));
    check_packed(&check, PN_SQL("SELECT 'the ' || name || ' of job ' || job, data FROM job_parts"));
    check_packed(&check, PN_SQL("SELECT 'model ' || hash, data FROM bundles"));
    pn_catalogue_close(catalogue);

    cJSON *result = cJSON_CreateObject();
    cJSON_AddNumberToObject(result, "format", PN_FORMAT_VERSION);
    cJSON_AddNumberToObject(result, "bytes", (double)pn_store_bytes(store));
    cJSON_AddNumberToObject(result, "instances", (double)check.instances);
    cJSON_AddNumberToObject(result, "checkpoints", (double)check.checkpoints);
    pn_json_set(result, "problems", check.problems);
    pn_store_end(store, false, error);
    return result;
}
