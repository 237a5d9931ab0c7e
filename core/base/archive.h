/* A sequence of named, typed arrays: the form in which lives, jobs and exports are saved.
 *
 * Each entry is, little-endian: u32 name length with its NUL, u32 type, u64 element count, the
 * name, the elements. The name and the elements are each padded with zeros to a multiple of 8
 * bytes. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

/* The numbers are stored: add at the end. */
typedef enum { PN_U8, PN_U32, PN_I64, PN_F32, PN_F64, PN_SCALAR_COUNT } pn_scalar;

size_t pn_scalar_size(pn_scalar type);

typedef struct {
    const char *name;
    pn_scalar type;
    size_t count;
    const void *data;
} pn_entry;

/* Appends an entry and returns its elements to be filled, which the next append may move. */
void *pn_archive_add(GByteArray *archive, const char *name, pn_scalar type, size_t count);
void pn_archive_put(GByteArray *archive, const char *name, pn_scalar type, const void *data,
                    size_t count);

/* A table from name to pn_entry, pointing into `data`, which must be aligned to 8 bytes. */
GHashTable *pn_archive_open(const void *data, size_t size, pn_error *error);

/* PN_DAMAGED if there is no such entry of that type. */
const pn_entry *pn_archive_get(GHashTable *entries, const char *name, pn_scalar type,
                               pn_error *error);

/* Bytes and JSON as entries of PN_U8. The bytes that are got point into the archive's data. */
void pn_archive_put_bytes(GByteArray *archive, const char *name, GBytes *bytes);
void pn_archive_put_json(GByteArray *archive, const char *name, const cJSON *value);
GHashTable *pn_archive_open_bytes(GBytes *archive, pn_error *error);
GBytes *pn_archive_get_bytes(GHashTable *entries, const char *name, pn_error *error);
cJSON *pn_archive_get_json(GHashTable *entries, const char *name, pn_error *error);
