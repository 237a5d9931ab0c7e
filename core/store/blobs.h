/* Blobs: saved lives, compressed and checksummed. They are written and read a chunk at a time, so
 * that a large one holds up no other commit. */
#pragma once

#include "core/store/store.h"

typedef struct {
    int64_t id;    /* 0 for none */
    int64_t bytes; /* as stored */
} pn_blob;

/* Call outside any transaction. The blob lasts only if a checkpoint then refers to it. */
bool pn_store_put_blob(pn_store *store, GBytes *data, pn_blob *blob, pn_error *error);

/* Deletes the blob unless a checkpoint refers to it. */
void pn_store_release_blob(pn_store *store, pn_blob blob);

/* PN_DAMAGED if it is missing or fails its checksum. */
GBytes *pn_store_get_blob(pn_store *store, pn_blob blob, pn_error *error);
