/* NumPy's npz: a zip archive with one npy file (format 1.0) for each column. */
#include "api/http/table.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* A header of 128 bytes: magic, version, the length of the rest, then a padded Python literal. */
enum { PREAMBLE_SIZE = 10, HEADER_SIZE = 128 };
static const char preamble[PREAMBLE_SIZE] = "\x93NUMPY\x01\x00\x76\x00";

static const char *const dtypes[PN_SCALAR_COUNT] = {
    [PN_U8] = "|u1", [PN_U32] = "<u4", [PN_I64] = "<i8", [PN_F32] = "<f4", [PN_F64] = "<f8"};

static bool add_column(zip_t *zip, const pn_entry *column) {
    size_t size = column->count * pn_scalar_size(column->type);
    g_autofree char *literal =
        g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (%zu,)}",
                        dtypes[column->type], column->count);
    char *file = g_malloc(HEADER_SIZE + size + 1);
    memcpy(file, preamble, PREAMBLE_SIZE);
    g_snprintf(file + PREAMBLE_SIZE, HEADER_SIZE - PREAMBLE_SIZE + 1, "%-*s\n",
               HEADER_SIZE - PREAMBLE_SIZE - 1, literal);
    memcpy(file + HEADER_SIZE, column->data, size);

    g_autofree char *name = g_strconcat(column->name, ".npy", NULL);
    zip_source_t *source = zip_source_buffer(zip, file, HEADER_SIZE + size, true);
    zip_int64_t index = zip_file_add(zip, name, source, ZIP_FL_ENC_UTF_8);
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0;
}

static GBytes *read_back(zip_source_t *memory) {
    zip_stat_t stat;
    zip_source_stat(memory, &stat);
    void *data = g_malloc(stat.size);
    zip_source_open(memory);
    zip_source_read(memory, data, stat.size);
    zip_source_close(memory);
    return g_bytes_new_take(data, stat.size);
}

GBytes *pn_table_npz(const pn_table *table, pn_error *error) {
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    bool added = true;
    for (size_t i = 0; added && i < table->columns->len; i++)
        added = add_column(zip, &g_array_index(table->columns, pn_entry, i));

    GBytes *bytes = NULL;
    if (added && zip_close(zip) == 0) {
        bytes = read_back(memory);
    } else {
        pn_fail(error, PN_INTERNAL, "cannot write the npz file: %s", zip_strerror(zip));
        zip_discard(zip);
    }
    zip_source_free(memory);
    return bytes;
}
