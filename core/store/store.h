/* The data folder: one SQLite file, perennial.db, and a lock against a second daemon.
 *
 * Any thread may call any function. A change is on disk when its transaction has ended (invariant
 * 5). A full disk gives PN_NO_SPACE and changes nothing. The tables are in schema.c. */
#pragma once

#include "core/base/json.h"

typedef struct pn_store pn_store;

enum { PN_FORMAT_VERSION = 1 };

/* Makes the folder and the file if need be. PN_CONFLICT if another process has them open or the
 * file is of a newer format, PN_DAMAGED if it is not ours. */
pn_store *pn_store_open(const char *folder, pn_error *error);
void pn_store_close(pn_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_store, pn_store_close)

/* Read-only and without the lock, so it works beside a running daemon. */
pn_store *pn_store_inspect(const char *folder, pn_error *error);

/* The bytes of the file that hold data. */
int64_t pn_store_bytes(pn_store *store);

/* The bytes that the file system has left for this user. */
int64_t pn_store_free_bytes(pn_store *store);

/* Gives the rest of the file back to the file system. */
void pn_store_shrink(pn_store *store);

/* Things done once for a folder, such as "demo". */
bool pn_store_has_flag(pn_store *store, const char *flag);
bool pn_store_set_flag(pn_store *store, const char *flag, pn_error *error);

/* Writes a consistent copy of the data folder `from`, which may be in use, as the data folder `to`,
 * which must not hold a store yet. */
bool pn_store_backup(const char *from, const char *to, pn_error *error);

/* Reads everything in a folder, which may be in use, and loads every checkpoint:
 * {"format", "bytes", "instances", "checkpoints", "problems": [sentences]}. */
cJSON *pn_store_check(const char *folder, pn_error *error);
