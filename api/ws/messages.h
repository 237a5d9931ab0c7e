/* The messages of a stream. docs/api.md gives their layouts. */
#pragma once

#include "core/lab/taps.h"

/* Whether a topic's records are JSON texts, each a message of its own, and not numbers. */
static inline bool pn_topic_is_text(pn_topic topic) {
    return topic >= PN_TOPIC_BODY;
}

/* The messages (GBytes) that carry the records of a batch. */
GPtrArray *pn_messages_of_batch(pn_topic topic, const pn_batch *batch, bool binary);

GBytes *pn_message_of_gap(const char *topic, int64_t from_tick, int64_t to_tick);
