/* A tap has two buffers. The source fills one until it is full, and from then on only widens a gap;
 * the reader empties the other and then swaps them. */
#include "core/lab/source.h"

#include <string.h>

#include "core/lab/sync.h"

enum { MOST_NUMBERS = 1 << 18, MOST_TEXTS = 4096, MOST_SAMPLES = 8 };

const char *const pn_topic_names[] = {"spikes",   "reward", "rewiring", "body",
                                      "activity", "events", NULL};

typedef struct {
    pn_records records;
    bool gap; /* after the records */
    int64_t gap_from_tick, gap_to_tick;
} buffer;

struct pn_source {
    pn_topic topic;
    atomic_int tap_count;
    pthread_mutex_t lock; /* of what follows, and of every tap's `filling` */
    GPtrArray *taps;
    int64_t told; /* messages that were numbered in turn */
    bool ended;
};

struct pn_tap {
    pn_source *source;
    buffer filling, reading;
    size_t taken; /* of `reading` */
};

pn_records pn_records_new(pn_topic topic) {
    static const struct {
        size_t capacity, size;
    } shapes[PN_TOPIC_COUNT] = {
        [PN_TOPIC_SPIKES] = {MOST_NUMBERS, sizeof(uint32_t)},
        [PN_TOPIC_REWARD] = {MOST_NUMBERS / 2, sizeof(double)},
        [PN_TOPIC_REWIRING] = {MOST_NUMBERS / 4, sizeof(pn_rewiring)},
        [PN_TOPIC_BODY] = {MOST_SAMPLES, sizeof(char *)},
        [PN_TOPIC_ACTIVITY] = {MOST_SAMPLES, sizeof(char *)},
        [PN_TOPIC_EVENTS] = {MOST_TEXTS, sizeof(char *)},
    };
    size_t capacity = shapes[topic].capacity;
    return (pn_records){topic,
                        0,
                        capacity,
                        shapes[topic].size,
                        g_new(int64_t, capacity),
                        g_malloc_n(capacity, shapes[topic].size)};
}

static void empty(pn_records *records) {
    for (size_t i = 0; records->topic >= PN_TOPIC_BODY && i < records->count; i++)
        g_free(((char **)records->values)[i]);
    records->count = 0;
}

void pn_records_free(pn_records *records) {
    empty(records);
    g_free(records->ticks);
    g_free(records->values);
    *records = (pn_records){0};
}

/* ---- Writing ---- */

pn_source *pn_source_new(pn_topic topic) {
    pn_source *source = g_new(pn_source, 1);
    *source = (pn_source){topic, 0, PTHREAD_MUTEX_INITIALIZER, g_ptr_array_new()};
    return source;
}

/* Call with its lock held. */
static void let_go(pn_source *source) {
    bool unused = source->ended && source->taps->len == 0;
    pthread_mutex_unlock(&source->lock);
    if (unused) {
        g_ptr_array_unref(source->taps);
        g_free(source);
    }
}

void pn_source_end(pn_source *source) {
    pthread_mutex_lock(&source->lock);
    source->ended = true;
    let_go(source);
}

bool pn_source_is_tapped(const pn_source *source) {
    return source->tap_count > 0;
}

static buffer *filling_of(const pn_source *source, guint tap) {
    return &((pn_tap *)source->taps->pdata[tap])->filling;
}

static size_t room_in(const buffer *to) {
    return to->gap ? 0 : to->records.capacity - to->records.count;
}

bool pn_source_is_wanted(pn_source *source) {
    PN_LOCKED(&source->lock);
    for (guint i = 0; i < source->taps->len; i++)
        if (room_in(filling_of(source, i)) > 0)
            return true;
    return false;
}

static void widen_gap(buffer *to, int64_t from_tick, int64_t to_tick) {
    to->gap_from_tick = to->gap ? MIN(to->gap_from_tick, from_tick) : from_tick;
    to->gap_to_tick = to->gap ? MAX(to->gap_to_tick, to_tick) : to_tick;
    to->gap = true;
}

/* Takes all of the records or none. */
static bool append(buffer *to, const int64_t *ticks, const void *values, size_t count) {
    pn_records *records = &to->records;
    if (count > room_in(to)) {
        widen_gap(to, ticks[0], ticks[count - 1]);
        return false;
    }
    memcpy(records->ticks + records->count, ticks, count * sizeof *ticks);
    memcpy(records->values + records->count * records->size, values, count * records->size);
    records->count += count;
    return true;
}

void pn_source_write(pn_source *source, const pn_records *records) {
    PN_LOCKED(&source->lock);
    for (guint i = 0; i < source->taps->len; i++)
        append(filling_of(source, i), records->ticks, records->values, records->count);
}

void pn_source_tell(pn_source *source, int64_t tick, const cJSON *message) {
    g_autofree char *text = pn_json_print(message);
    PN_LOCKED(&source->lock);
    tick = tick == PN_NEXT_IN_TURN ? ++source->told : tick;
    for (guint i = 0; i < source->taps->len; i++) {
        char *copy = g_strdup(text);
        if (!append(filling_of(source, i), &tick, (const void *)&copy, 1))
            g_free(copy);
    }
}

void pn_source_skip(pn_source *source, int64_t from_tick, int64_t to_tick) {
    PN_LOCKED(&source->lock);
    for (guint i = 0; i < source->taps->len; i++)
        widen_gap(filling_of(source, i), from_tick, to_tick);
}

/* ---- Reading ---- */

pn_tap *pn_source_tap(pn_source *source) {
    pn_tap *tap = g_new(pn_tap, 1);
    *tap = (pn_tap){source, {pn_records_new(source->topic)}, {pn_records_new(source->topic)}};
    PN_LOCKED(&source->lock);
    g_ptr_array_add(source->taps, tap);
    source->tap_count++;
    return tap;
}

bool pn_tap_read(pn_tap *tap, size_t most, pn_batch *batch) {
    buffer *from = &tap->reading;
    *batch = (pn_batch){0};
    if (tap->taken == from->records.count) {
        *batch = (pn_batch){from->gap, from->gap_from_tick, from->gap_to_tick};
        buffer spent = {from->records};
        empty(&spent.records);
        PN_LOCKED(&tap->source->lock);
        *from = tap->filling;
        tap->filling = spent;
        tap->taken = 0;
        batch->ended = tap->source->ended && from->records.count == 0 && !from->gap;
    }
    batch->count = MIN(most, from->records.count - tap->taken);
    batch->ticks = from->records.ticks + tap->taken;
    batch->values = from->records.values + tap->taken * from->records.size;
    tap->taken += batch->count;
    return batch->count > 0 || batch->gap || batch->ended;
}

void pn_tap_close(pn_tap *tap) {
    pn_source *source = tap->source;
    pthread_mutex_lock(&source->lock);
    g_ptr_array_remove_fast(source->taps, tap);
    source->tap_count--;
    let_go(source);
    pn_records_free(&tap->filling.records);
    pn_records_free(&tap->reading.records);
    g_free(tap);
}
