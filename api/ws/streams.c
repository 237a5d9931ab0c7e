#include "api/ws/streams.h"

#include <libwebsockets.h>

#include "api/server.h"
#include "api/ws/messages.h"

enum {
    POLL_US = 25000,
    BATCHES_PER_POLL = 3, /* two million records a second, so a life seldom has to record */
    BATCHES_TO_CATCH_UP = 256,
    NUMBERS_PER_BATCH = 16384, /* keeps a message under the 1 MiB that many clients accept */
    TEXTS_PER_BATCH = 128,
};

/* A topic is queued while the client's backlog is below its mark, so spikes are the first to go. */
static const size_t backlog_marks[PN_TOPIC_COUNT] = {
    [PN_TOPIC_SPIKES] = PN_MIB,           [PN_TOPIC_BODY] = PN_MIB,
    [PN_TOPIC_REWIRING] = PN_MIB * 3 / 2, [PN_TOPIC_REWARD] = PN_MIB * 3 / 2,
    [PN_TOPIC_ACTIVITY] = PN_MIB,         [PN_TOPIC_EVENTS] = 2 * PN_MIB,
};

typedef struct viewer viewer;

typedef struct {
    char *key;
    pn_topic topic;
    const char *topic_name;
    pn_tap *tap;
    GPtrArray *subscriptions;
} channel;

typedef struct {
    viewer *viewer;
    pn_tap *tap;      /* opened with the request, and kept until a channel is joined */
    channel *channel; /* NULL before that, and after the instance is deleted */
    bool gap;         /* the viewer is still to be told of these ticks */
    int64_t gap_from_tick, gap_to_tick;
} subscription;

struct viewer {
    pn_streams *streams;
    char *instance; /* NULL for the lab's feed, which is handled as a topic of events */
    bool binary;
    pn_socket *socket;
    int joined; /* how many of the subscriptions have a channel */
    subscription subscriptions[PN_TOPIC_COUNT];
};

/* Only the sockets' thread uses this. */
struct pn_streams {
    GHashTable *channels;        /* by key */
    struct lws_context *service; /* set while there are channels, and so a timer */
    lws_sorted_usec_list_t timer;
};

/* ---- Delivering ---- */

static bool has_room(const subscription *one) {
    return pn_socket_backlog(one->viewer->socket) < backlog_marks[one->channel->topic];
}

/* A restore sends the ticks back, so either end of a gap can move. */
static void note_gap(subscription *one, int64_t from_tick, int64_t to_tick) {
    int64_t first = MIN(from_tick, to_tick);
    int64_t last = MAX(from_tick, to_tick);
    one->gap_from_tick = one->gap ? MIN(one->gap_from_tick, first) : first;
    one->gap_to_tick = one->gap ? MAX(one->gap_to_tick, last) : last;
    one->gap = true;
}

static void tell_gap(subscription *one) {
    if (!one->gap)
        return;
    g_autoptr(GBytes) message =
        pn_message_of_gap(one->channel->topic_name, one->gap_from_tick, one->gap_to_tick);
    pn_socket_send(one->viewer->socket, message);
    one->gap = false;
}

static void deliver(const channel *from, const pn_batch *batch) {
    GPtrArray *by_format[2] = {0};
    for (size_t i = 0; i < from->subscriptions->len; i++) {
        subscription *one = from->subscriptions->pdata[i];
        if (batch->gap)
            note_gap(one, batch->gap_from_tick, batch->gap_to_tick);
        if (batch->count == 0)
            continue;
        if (!has_room(one)) {
            note_gap(one, batch->ticks[0], batch->ticks[batch->count - 1]);
            continue;
        }
        tell_gap(one);
        GPtrArray **messages = &by_format[one->viewer->binary];
        if (!*messages)
            *messages = pn_messages_of_batch(from->topic, batch, one->viewer->binary);
        for (size_t m = 0; m < (*messages)->len; m++)
            pn_socket_send(one->viewer->socket, (*messages)->pdata[m]);
    }
    g_clear_pointer(&by_format[0], g_ptr_array_unref);
    g_clear_pointer(&by_format[1], g_ptr_array_unref);
}

/* Also tells those who have room of their gaps, which may be the last thing to tell. */
static bool anyone_has_room(const channel *from) {
    bool anyone = false;
    for (size_t i = 0; i < from->subscriptions->len; i++) {
        subscription *one = from->subscriptions->pdata[i];
        if (has_room(one)) {
            tell_gap(one);
            anyone = true;
        }
    }
    return anyone;
}

/* False if the instance is gone. To `catch_up` is to read even if nobody has room. */
static bool pump(channel *from, bool catch_up) {
    size_t most = pn_topic_is_text(from->topic) ? TEXTS_PER_BATCH : NUMBERS_PER_BATCH;
    for (int i = 0; i < (catch_up ? BATCHES_TO_CATCH_UP : BATCHES_PER_POLL); i++) {
        pn_batch batch;
        if (!(anyone_has_room(from) || catch_up) || !pn_tap_read(from->tap, most, &batch))
            break;
        deliver(from, &batch);
        if (batch.ended)
            return false;
        if (batch.count == 0 && !catch_up)
            break;
    }
    return true;
}

/* ---- Channels ---- */

/* Whoever is still subscribed is so because the instance is gone. */
static void channel_free(void *data) {
    channel *ended = data;
    for (size_t i = 0; i < ended->subscriptions->len; i++) {
        subscription *one = ended->subscriptions->pdata[i];
        tell_gap(one);
        one->channel = NULL;
        if (--one->viewer->joined == 0)
            pn_socket_finish(one->viewer->socket, "the instance was deleted");
    }
    g_ptr_array_unref(ended->subscriptions);
    pn_tap_close(ended->tap);
    g_free(ended->key);
    g_free(ended);
}

static gboolean has_ended(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *context) {
    return !pump(value, false);
}

static void poll_channels(lws_sorted_usec_list_t *timer) {
    pn_streams *streams = lws_container_of(timer, pn_streams, timer);
    g_hash_table_foreach_remove(streams->channels, has_ended, NULL);
    if (g_hash_table_size(streams->channels))
        lws_sul_schedule(streams->service, 0, timer, poll_channels, POLL_US);
    else
        streams->service = NULL;
}

/* A channel that exists is first brought up to date, so that the newcomer gets nothing stale, nor
 * the end of an earlier instance of the same name. */
static void join(subscription *one, pn_topic topic) {
    pn_streams *streams = one->viewer->streams;
    const char *instance = one->viewer->instance;
    const char *topic_name = instance ? pn_topic_names[topic] : "lab";
    g_autofree char *key = g_strconcat(topic_name, "/", instance, NULL);
    channel *shared = g_hash_table_lookup(streams->channels, key);
    if (!shared || !pump(shared, true)) {
        shared = g_new(channel, 1);
        *shared = (channel){g_steal_pointer(&key), topic, topic_name, g_steal_pointer(&one->tap),
                            g_ptr_array_new()};
        g_hash_table_replace(streams->channels, shared->key, shared);
    }
    g_clear_pointer(&one->tap, pn_tap_close);
    g_ptr_array_add(shared->subscriptions, one);
    one->channel = shared;
    one->viewer->joined++;
}

static void leave(subscription *one) {
    GHashTable *channels = one->viewer->streams->channels;
    g_ptr_array_remove_fast(one->channel->subscriptions, one);
    if (one->channel->subscriptions->len == 0)
        g_hash_table_remove(channels, one->channel->key);
}

pn_streams *pn_streams_new(void) {
    pn_streams *streams = g_new0(pn_streams, 1);
    streams->channels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, channel_free);
    return streams;
}

void pn_streams_free(pn_streams *streams) {
    g_hash_table_unref(streams->channels);
    g_free(streams);
}

/* ---- Viewers ---- */

static void viewer_open(void *context, pn_socket *socket) {
    viewer *self = context;
    pn_streams *streams = self->streams;
    self->socket = socket;
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
        if (self->subscriptions[topic].tap)
            join(&self->subscriptions[topic], topic);
    if (!streams->service) {
        streams->service = pn_socket_service(socket);
        lws_sul_schedule(streams->service, 0, &streams->timer, poll_channels, POLL_US);
    }
}

static void viewer_close(void *context) {
    viewer *self = context;
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++) {
        subscription *one = &self->subscriptions[topic];
        g_clear_pointer(&one->tap, pn_tap_close);
        if (one->channel)
            leave(one);
    }
    g_free(self->instance);
    g_free(self);
}

static const pn_socket_kind viewer_kind = {viewer_open, viewer_close};

static viewer *viewer_new(const pn_call *call, bool binary) {
    viewer *self = g_new(viewer, 1);
    *self = (viewer){call->api->streams, g_strdup(call->request.name), binary};
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
        self->subscriptions[topic].viewer = self;
    return self;
}

bool pn_call_stream_instance(pn_call *call, unsigned topics, bool binary, pn_error *error) {
    viewer *self = viewer_new(call, binary);
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++) {
        if (!(topics & 1U << topic))
            continue;
        self->subscriptions[topic].tap = pn_lab_tap(call->lab, self->instance, topic, error);
        if (!self->subscriptions[topic].tap) {
            viewer_close(self);
            return false;
        }
    }
    return pn_call_upgrade(call, &viewer_kind, self, error);
}

bool pn_call_stream_lab(pn_call *call, pn_error *error) {
    viewer *self = viewer_new(call, false);
    self->subscriptions[PN_TOPIC_EVENTS].tap = pn_lab_feed(call->lab);
    return pn_call_upgrade(call, &viewer_kind, self, error);
}
