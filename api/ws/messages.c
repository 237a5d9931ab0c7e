#include "api/ws/messages.h"

#include <inttypes.h>

#include "api/http/text.h"
#include "api/ws/sockets.h"

/* The record of each numeric topic: its code in a binary frame, and its fields, all of one type. */
static const struct {
    uint32_t code;
    pn_scalar type;
    size_t field_count;
    const char *fields[4];
} records[] = {
    [PN_TOPIC_SPIKES] = {1, PN_U32, 1, {"neurons"}},
    [PN_TOPIC_REWARD] = {2, PN_F64, 1, {"values"}},
    [PN_TOPIC_REWIRING] = {3, PN_U32, 4, {"projections", "pre", "post", "born"}},
};

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(pn_rewiring) == 4 * sizeof(uint32_t));

static GString *as_binary(pn_topic topic, const pn_batch *batch) {
    const uint32_t header[] = {records[topic].code, (uint32_t)batch->count};
    size_t record_size = records[topic].field_count * pn_scalar_size(records[topic].type);
    GString *message = pn_message_begin(true);
    g_string_append_len(message, (const char *)header, sizeof header);
    g_string_append_len(message, (const char *)batch->ticks, batch->count * sizeof(int64_t));
    return g_string_append_len(message, batch->values, batch->count * record_size);
}

static GString *as_json(pn_topic topic, const pn_batch *batch) {
    GString *message = pn_message_begin(false);
    g_string_append_printf(message, "{\"topic\":\"%s\"", pn_topic_names[topic]);
    pn_text_column(message, &(pn_entry){"ticks", PN_I64, batch->count, batch->ticks}, 1);
    pn_scalar type = records[topic].type;
    for (size_t i = 0; i < records[topic].field_count; i++) {
        const pn_entry column = {records[topic].fields[i], type, batch->count,
                                 (const char *)batch->values + i * pn_scalar_size(type)};
        pn_text_column(message, &column, records[topic].field_count);
    }
    return g_string_append_c(message, '}');
}

GPtrArray *pn_messages_of_batch(pn_topic topic, const pn_batch *batch, bool binary) {
    GPtrArray *messages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (!pn_topic_is_text(topic)) {
        GString *message = binary ? as_binary(topic, batch) : as_json(topic, batch);
        g_ptr_array_add(messages, g_string_free_to_bytes(message));
        return messages;
    }
    for (size_t i = 0; i < batch->count; i++) {
        GString *message = g_string_append(pn_message_begin(false), batch->messages[i]);
        g_ptr_array_add(messages, g_string_free_to_bytes(message));
    }
    return messages;
}

GBytes *pn_message_of_gap(const char *topic, int64_t from_tick, int64_t to_tick) {
    GString *message = pn_message_begin(false);
    g_string_append_printf(message,
                           "{\"topic\":\"gap\",\"of\":\"%s\",\"from_tick\":%" PRId64
                           ",\"to_tick\":%" PRId64 "}",
                           topic, from_tick, to_tick);
    return g_string_free_to_bytes(message);
}
