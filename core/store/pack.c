#include "core/store/pack.h"

#include <string.h>
#include <zstd.h>

/* Weights hardly compress, so a higher level buys little. */
enum { LEVEL = 1 };

GBytes *pn_pack(const void *data, size_t size) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    void *packed = g_malloc(ZSTD_compressBound(size));
    size_t packed_size = ZSTD_compress2(context, packed, ZSTD_compressBound(size), data, size);
    ZSTD_freeCCtx(context);
    g_assert(!ZSTD_isError(packed_size));
    return g_bytes_new_take(g_realloc(packed, packed_size), packed_size);
}

GBytes *pn_unpack(GBytes *packed, size_t byte_limit, pn_error *error) {
    size_t packed_size = 0;
    const void *frame = packed ? g_bytes_get_data(packed, &packed_size) : NULL;
    unsigned long long size = frame ? ZSTD_getFrameContentSize(frame, packed_size) : 0;
    if (!frame || size >= ZSTD_CONTENTSIZE_ERROR ||
        ZSTD_findFrameCompressedSize(frame, packed_size) != packed_size) {
        pn_fail(error, PN_DAMAGED, "the compressed data is cut short or damaged");
        return NULL;
    }
    g_autofree void *data = size <= byte_limit ? g_try_malloc(size + 1) : NULL;
    if (!data) {
        pn_fail(error, PN_TOO_LARGE, "the data unpacks to %llu bytes, and the limit is %zu", size,
                byte_limit);
        return NULL;
    }
    size_t result = ZSTD_decompress(data, size, frame, packed_size);
    if (result != size) {
        pn_fail(error, PN_DAMAGED, "the compressed data is damaged: %s", ZSTD_getErrorName(result));
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

GBytes *pn_pack_json(const cJSON *value) {
    g_autofree char *text = pn_json_print(value);
    return pn_pack(text, strlen(text));
}

cJSON *pn_unpack_json(GBytes *packed, pn_error *error) {
    g_autoptr(GBytes) text = pn_unpack(packed, G_MAXUINT, error);
    return text ? pn_json_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) : NULL;
}
