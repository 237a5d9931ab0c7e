#include "core/store/schema.h"

#include <stddef.h>

/* Times are microseconds since 1970. */
const char *const pn_store_schema[] = {
    "CREATE TABLE flags (name TEXT PRIMARY KEY) STRICT",

    "CREATE TABLE tokens (name TEXT PRIMARY KEY, role TEXT NOT NULL, instance TEXT,"
    " hash TEXT NOT NULL, created INT NOT NULL) STRICT",

    "CREATE TABLE receipts (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, hash INT NOT NULL,"
    " reply TEXT NOT NULL, created INT NOT NULL) STRICT;"
    "CREATE INDEX receipts_by_time ON receipts (created)",

    NULL,
};
