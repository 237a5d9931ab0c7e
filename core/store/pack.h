/* Compression with a checksum: one zstd frame that states its size and ends with an XXH64 sum. */
#pragma once

#include "core/base/json.h"

GBytes *pn_pack(const void *data, size_t size);

/* Safe on any bytes: PN_TOO_LARGE past `byte_limit`, or PN_DAMAGED. Aligned for pn_archive_open. */
GBytes *pn_unpack(GBytes *packed, size_t byte_limit, pn_error *error);

/* The same for the text of a JSON value. */
GBytes *pn_pack_json(const cJSON *value);
cJSON *pn_unpack_json(GBytes *packed, pn_error *error);
