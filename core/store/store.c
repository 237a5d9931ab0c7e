/* Opening a data folder: its lock, its format and SQLite's settings. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/store/connection.h"
#include "core/store/schema.h"

enum { APPLICATION_ID = 0x504e4c42 /* "PNLB" */, BUSY_TIMEOUT_MS = 5000 };

char *pn_store_path(const char *folder) {
    /* Absolute, so that SQLite cannot take it for a URI. */
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return g_build_filename(absolute, "perennial.db", NULL);
}

bool pn_store_make_file(const char *folder, pn_error *error) {
    g_autofree char *path = pn_store_path(folder);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return pn_fail_system(folder, error);
    /* Closing an existing file would drop the locks that SQLite holds on it in this process. */
    if (access(path, F_OK) == 0)
        return true;
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) || pn_fail_system(path, error);
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

static pn_store *store_new(const char *folder) {
    pn_store *store = g_new(pn_store, 1);
    *store = (pn_store){pn_store_path(folder), -1, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
    store->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    return store;
}

static bool lock_folder(pn_store *store, const char *folder, pn_error *error) {
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    store->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (store->lock_file < 0)
        return pn_fail_system(path, error);
    return flock(store->lock_file, LOCK_EX | LOCK_NB) == 0 ||
           pn_fail(error, PN_CONFLICT,
                   "the data folder %s is locked: another perennial is using it", folder);
}

/* Opens the file and checks, without writing to it, that it is ours or `empty`. */
static bool connect_to(pn_store *store, int flags, bool *empty, pn_error *error) {
    if (sqlite3_open_v2(store->path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return pn_fail_sqlite(store->db, store->path, error);
    sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
    g_autoptr(pn_rows) rows = pn_store_query(
        store,
        PN_SQL("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
               " FROM pragma_application_id, pragma_user_version"),
        error);
    if (!rows)
        return false;
    int64_t application = pn_rows_int(rows, 0, 0);
    int64_t version = pn_rows_int(rows, 0, 1);
    *empty = application == 0 && pn_rows_int(rows, 0, 2) == 0;
    if (*empty && flags == SQLITE_OPEN_READWRITE)
        return true;
    if (application != APPLICATION_ID || version < 1)
        return pn_fail(error, PN_DAMAGED, "%s is not a Perennial store", store->path);
    return version <= PN_FORMAT_VERSION ||
           pn_fail(error, PN_CONFLICT,
                   "%s has the newer format version %" G_GINT64_FORMAT
                   ", and this build reads up to %d: upgrade perennial",
                   store->path, version, PN_FORMAT_VERSION);
}

static bool create_tables(pn_store *store, pn_error *error) {
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, PN_FORMAT_VERSION);
    bool ok = pn_store_begin(store, error) && pn_store_script(store, stamp, error);
    for (const char *const *script = pn_store_schema; ok && *script; script++)
        ok = pn_store_script(store, *script, error);
    return pn_store_end(store, ok, error);
}

pn_store *pn_store_open(const char *folder, pn_error *error) {
    static const char settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                   "PRAGMA journal_size_limit = 8388608; PRAGMA foreign_keys = ON;"
                                   "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY";
    g_autoptr(pn_store) store = store_new(folder);
    bool empty = false;
    if (!pn_store_make_file(folder, error) || !lock_folder(store, folder, error) ||
        !connect_to(store, SQLITE_OPEN_READWRITE, &empty, error) ||
        (empty && !pn_store_script(store, "PRAGMA auto_vacuum = INCREMENTAL", error)) ||
        !pn_store_script(store, settings, error) || (empty && !create_tables(store, error)))
        return NULL;

    /* What a crash left half written. On a full disk this can wait for the next start. */
    pn_error ignored;
    pn_store_script(store, "DELETE FROM blobs WHERE id NOT IN (SELECT blob FROM checkpoints)",
                    &ignored);
    return g_steal_pointer(&store);
}

pn_store *pn_store_inspect(const char *folder, pn_error *error) {
    g_autoptr(pn_store) store = store_new(folder);
    bool empty = false;
    if (!g_file_test(store->path, G_FILE_TEST_EXISTS)) {
        pn_fail(error, PN_NOT_FOUND, "%s is not a data folder: there is no %s", folder,
                store->path);
        return NULL;
    }
    return connect_to(store, SQLITE_OPEN_READONLY, &empty, error) ? g_steal_pointer(&store) : NULL;
}

void pn_store_close(pn_store *store) {
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db);
    if (store->lock_file >= 0)
        close(store->lock_file);
    pthread_mutex_destroy(&store->mutex);
    g_free(store->path);
    g_free(store);
}

int64_t pn_store_bytes(pn_store *store) {
    int64_t bytes = 0;
    pn_error ignored;
    pn_store_number(store,
                    PN_SQL("SELECT (page_count - freelist_count) * page_size"
                           " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"),
                    &bytes, &ignored);
    return bytes;
}

int64_t pn_store_free_bytes(pn_store *store) {
    struct statvfs disk;
    return statvfs(store->path, &disk) == 0 ? (int64_t)(disk.f_bavail * disk.f_frsize) : 0;
}

/* A few megabytes at a time, so that other commits come between. */
void pn_store_shrink(pn_store *store) {
    pn_error ignored;
    int64_t spare = 0;
    pn_store_number(store, PN_SQL("SELECT * FROM pragma_freelist_count"), &spare, &ignored);
    while (spare > 0 && pn_store_script(store, "PRAGMA incremental_vacuum(1024)", &ignored)) {
        spare -= 1024;
        g_usleep(100);
    }
    pn_store_script(store, "PRAGMA wal_checkpoint(PASSIVE)", &ignored);
}

bool pn_store_has_flag(pn_store *store, const char *flag) {
    int64_t found = 0;
    pn_error ignored;
    pn_store_number(store, PN_SQL("SELECT 1 FROM flags WHERE name = ?", pn_text(flag)), &found,
                    &ignored);
    return found;
}

bool pn_store_set_flag(pn_store *store, const char *flag, pn_error *error) {
    return pn_store_run(store, PN_SQL("INSERT OR IGNORE INTO flags VALUES (?)", pn_text(flag)),
                        error);
}
