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

    /* `deleted` is 0 outside the trash. Descriptions stand apart from the rows that change. */
    "CREATE TABLE instances (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL,"
    " deleted INT NOT NULL, record TEXT NOT NULL) STRICT;"
    "CREATE UNIQUE INDEX instances_by_name ON instances (name) WHERE deleted = 0;"
    "CREATE TABLE descriptions (instance INTEGER PRIMARY KEY REFERENCES instances"
    " ON DELETE CASCADE, description TEXT NOT NULL) STRICT",

    /* How far each life has come. The rows are narrow, as all are rewritten every second. */
    "CREATE TABLE progress (instance INTEGER PRIMARY KEY REFERENCES instances ON DELETE CASCADE,"
    " branch INT NOT NULL, tick INT NOT NULL) STRICT",

    /* What a robot sent for the steps from `tick` up to `end`. */
    "CREATE TABLE inputs (instance INT NOT NULL REFERENCES instances ON DELETE CASCADE,"
    " branch INT NOT NULL, tick INT NOT NULL, end INT NOT NULL, data BLOB NOT NULL,"
    " PRIMARY KEY (instance, branch, tick)) STRICT",

    "CREATE TABLE journal (instance INT NOT NULL REFERENCES instances ON DELETE CASCADE,"
    " branch INT NOT NULL, seq INT NOT NULL, tick INT NOT NULL, role INT NOT NULL,"
    " ordinal INT NOT NULL, time INT NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL,"
    " PRIMARY KEY (instance, branch, seq)) STRICT, WITHOUT ROWID;"
    "CREATE INDEX journal_by_role ON journal (instance, branch, role, seq)",

    "CREATE TABLE blobs (id INTEGER PRIMARY KEY AUTOINCREMENT, size INT NOT NULL,"
    " hash INT NOT NULL) STRICT;"
    "CREATE TABLE chunks (blob INT NOT NULL REFERENCES blobs ON DELETE CASCADE,"
    " start INT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (blob, start)) STRICT",

    /* A blob goes with the last checkpoint that shares it. */
    "CREATE TABLE checkpoints (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " instance INT NOT NULL REFERENCES instances ON DELETE CASCADE, branch INT NOT NULL,"
    " tick INT NOT NULL, seq INT NOT NULL, created INT NOT NULL, sealed INT NOT NULL,"
    " blob INT NOT NULL REFERENCES blobs, bytes INT NOT NULL, cause TEXT NOT NULL,"
    " platform TEXT NOT NULL, name TEXT, UNIQUE (instance, name)) STRICT;"
    "CREATE INDEX checkpoints_by_blob ON checkpoints (blob);"
    "CREATE TRIGGER release_blob AFTER DELETE ON checkpoints"
    " WHEN NOT EXISTS (SELECT 1 FROM checkpoints WHERE blob = old.blob)"
    " BEGIN DELETE FROM blobs WHERE id = old.blob; END",

    "CREATE TABLE genomes (name TEXT PRIMARY KEY, summary TEXT NOT NULL, genome BLOB NOT NULL)"
    " STRICT",

    /* A job's parts are its plan, its progress and its result, each compressed. */
    "CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL,"
    " parent INT NOT NULL, record TEXT NOT NULL) STRICT;"
    "CREATE TABLE job_parts (job INT NOT NULL REFERENCES jobs ON DELETE CASCADE,"
    " name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (job, name)) STRICT",

    /* Uploaded models, by the hash of their files. A name can move; a life keeps the hash. */
    "CREATE TABLE bundles (hash TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT;"
    "CREATE TABLE models (name TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES bundles,"
    " summary TEXT NOT NULL) STRICT",

    NULL,
};
