/* The inside of a pn_store, for the files that call SQLite itself. */
#pragma once

#include <pthread.h>
#include <sqlite3.h>

#include "core/store/sql.h"

struct pn_store {
    char *path;
    int lock_file;         /* or -1 */
    pthread_mutex_t mutex; /* recursive; guards all below */
    sqlite3 *db;
    GHashTable *statements; /* prepared once, by their text */
    int depth;              /* of transactions */
    bool doomed;            /* an inner transaction failed */
    bool lazy;              /* the open transaction does not wait for the disk */
};

/* The path of the file in a data folder. Free with g_free. */
char *pn_store_path(const char *folder);

/* Makes the folder and an empty file, unless they exist, for this user alone. */
bool pn_store_make_file(const char *folder, pn_error *error);

/* Statements without values or results. */
bool pn_store_script(pn_store *store, const char *script, pn_error *error);

/* Describe the latest failure of SQLite or of a system call on `path`, and return false. */
bool pn_fail_sqlite(sqlite3 *db, const char *path, pn_error *error);
bool pn_fail_system(const char *path, pn_error *error);
