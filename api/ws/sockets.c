#include "api/ws/sockets.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    HEADROOM = 8 + LWS_PRE,    /* a message's first byte tells whether it is binary */
    MESSAGE_OVERHEAD = 128,    /* what the queue and the allocator add to each */
    UNSENT_BYTES = 128 * 1024, /* left to the kernel, beyond what is in flight */
    LARGEST_SEND = 1024 * 1024,
    SPARE_DESCRIPTORS = 16, /* the library's own */
    CLOSING_S = 2,          /* for a client to take what is queued and its close frame */
    FAREWELL_US = 250000,   /* the same at shutdown */
};

/* A client that neither answers pings nor takes data for this long is dropped. */
static const lws_retry_bo_t idle_policy = {.secs_since_valid_ping = 30,
                                           .secs_since_valid_hangup = 90};

struct pn_socket {
    pn_sockets *owner;
    int descriptor;
    char *handshake;
    pn_caller caller;
    const pn_socket_kind *kind;
    void *context;

    struct lws *link; /* NULL until the library has it */
    bool established;
    GQueue queue; /* of GBytes */
    size_t backlog;
    GByteArray *incoming; /* the pieces of a message so far, for a kind that receives */
    enum lws_close_status close_status; /* not 0 once it is closing */
    const char *close_reason;
};

struct pn_sockets {
    pn_tokens *tokens;
    int limit;
    struct lws_context *service;
    pthread_t thread;

    atomic_int count;
    atomic_bool recheck, poked, stopping;
    pthread_mutex_t lock; /* of `arrivals` */
    GQueue arrivals;

    /* Only the thread uses these. */
    GHashTable *by_link;
    GPtrArray *pokable;
    pn_socket *adopting; /* until the library has made its link */
    lws_sorted_usec_list_t farewell;
    bool leaving, done;
};

/* ---- One socket ---- */

GString *pn_message_begin(bool binary) {
    const char headroom[HEADROOM] = {(char)binary};
    return g_string_new_len(headroom, sizeof headroom);
}

static size_t cost_of(GBytes *message) {
    return g_bytes_get_size(message) + MESSAGE_OVERHEAD;
}

static void ask_to_write(pn_socket *socket) {
    if (socket->established && (socket->queue.length || socket->close_status))
        lws_callback_on_writable(socket->link);
}

void pn_socket_send(pn_socket *socket, GBytes *message) {
    if (socket->close_status)
        return;
    g_queue_push_tail(&socket->queue, g_bytes_ref(message));
    socket->backlog += cost_of(message);
    ask_to_write(socket);
}

size_t pn_socket_backlog(const pn_socket *socket) {
    return socket->backlog;
}

struct lws_context *pn_socket_service(const pn_socket *socket) {
    return socket->owner->service;
}

static void begin_closing(pn_socket *socket, enum lws_close_status status, const char *reason) {
    if (socket->close_status)
        return;
    socket->close_status = status;
    socket->close_reason = reason;
    if (socket->established)
        lws_set_timeout(socket->link, PENDING_TIMEOUT_CLOSE_SEND, CLOSING_S);
    ask_to_write(socket);
}

void pn_socket_finish(pn_socket *socket, const char *reason) {
    begin_closing(socket, LWS_CLOSE_STATUS_NORMAL, reason);
}

static void drop_queue(pn_socket *socket) {
    g_queue_clear_full(&socket->queue, (GDestroyNotify)g_bytes_unref);
    socket->backlog = 0;
}

static void close_if_unwanted(pn_socket *socket) {
    if (socket->owner->stopping) {
        drop_queue(socket);
        begin_closing(socket, LWS_CLOSE_STATUS_GOINGAWAY, "the daemon is stopping");
    } else if (!pn_tokens_still_hold(socket->owner->tokens, &socket->caller)) {
        drop_queue(socket);
        begin_closing(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION, "the token is revoked");
    }
}

/* One write each time, or the library would buffer without bound. False closes the socket. */
static bool write_one(pn_socket *socket) {
    g_autoptr(GBytes) message = g_queue_pop_head(&socket->queue);
    if (!message && socket->close_status)
        lws_close_reason(socket->link, socket->close_status, (uint8_t *)socket->close_reason,
                         strlen(socket->close_reason));
    if (!message)
        return !socket->close_status;
    size_t size = 0;
    uint8_t *data = (uint8_t *)g_bytes_get_data(message, &size);
    socket->backlog -= cost_of(message);
    if (lws_write(socket->link, data + HEADROOM, size - HEADROOM,
                  data[0] ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) < 0)
        return false;
    lws_validity_confirmed(socket->link);
    ask_to_write(socket);
    return true;
}

static void take_piece(pn_socket *socket, const void *data, size_t size) {
    if (!socket->incoming || socket->close_status)
        return;
    if (socket->incoming->len + size > PN_LARGEST_MESSAGE) {
        begin_closing(socket, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "a message is at most 256 KiB");
        return;
    }
    g_byte_array_append(socket->incoming, data, (guint)size);
    if (!lws_is_final_fragment(socket->link))
        return;
    socket->kind->receive(socket->context, socket->incoming->data, socket->incoming->len,
                          lws_frame_is_binary(socket->link));
    g_byte_array_set_size(socket->incoming, 0);
}

static void socket_free(void *data) {
    pn_socket *socket = data;
    g_ptr_array_remove_fast(socket->owner->pokable, socket);
    g_clear_pointer(&socket->incoming, g_byte_array_unref);
    socket->kind->close(socket->context);
    pn_sockets_release(socket->owner);
    drop_queue(socket);
    g_free(socket->handshake);
    g_free(socket);
}

/* ---- The thread ---- */

/* The library may call back, and even finish with the socket, before it returns. On failure it has
 * closed the descriptor. */
static void adopt(pn_sockets *sockets, pn_socket *socket) {
    g_autofree char *handshake = g_steal_pointer(&socket->handshake);
    setsockopt(socket->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(socket->descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES},
               sizeof(int));
    socket->incoming = socket->kind->receive ? g_byte_array_new() : NULL;
    if (socket->kind->poke)
        g_ptr_array_add(sockets->pokable, socket);
    socket->kind->open(socket->context, socket);
    sockets->adopting = socket;
    lws_adopt_socket_readbuf(sockets->service, socket->descriptor, handshake, strlen(handshake));
    g_clear_pointer(&sockets->adopting, socket_free);
}

static pn_socket *next_arrival(pn_sockets *sockets) {
    pthread_mutex_lock(&sockets->lock);
    pn_socket *socket = g_queue_pop_head(&sockets->arrivals);
    pthread_mutex_unlock(&sockets->lock);
    return socket;
}

static void end_farewell(lws_sorted_usec_list_t *timer) {
    pn_sockets *sockets = lws_container_of(timer, pn_sockets, farewell);
    sockets->done = true;
    lws_cancel_service(sockets->service);
}

static void *serve(void *context) {
    pn_sockets *sockets = context;
    while (!sockets->done && !(sockets->stopping && sockets->count == 0)) {
        lws_service(sockets->service, 0);
        for (pn_socket *socket = NULL; (socket = next_arrival(sockets));)
            adopt(sockets, socket);
        bool poked = atomic_exchange(&sockets->poked, false);
        for (guint i = 0; poked && i < sockets->pokable->len; i++) {
            const pn_socket *socket = sockets->pokable->pdata[i];
            socket->kind->poke(socket->context);
        }
        if (atomic_exchange(&sockets->recheck, false)) {
            g_autoptr(GList) all = g_hash_table_get_values(sockets->by_link);
            for (const GList *each = all; each; each = each->next)
                close_if_unwanted(each->data);
        }
        if (sockets->stopping && !sockets->leaving) {
            sockets->leaving = true;
            lws_sul_schedule(sockets->service, 0, &sockets->farewell, end_farewell, FAREWELL_US);
        }
    }
    lws_sul_cancel(&sockets->farewell);
    return NULL;
}

/* A socket lives from WSI_CREATE to WSI_DESTROY: CLOSED may come without ESTABLISHED, or not at
 * all. */
static int on_event(struct lws *link, enum lws_callback_reasons event, G_GNUC_UNUSED void *user,
                    void *data, size_t size) {
    pn_sockets *sockets = lws_context_user(lws_get_context(link));
    if (event == LWS_CALLBACK_WSI_CREATE && sockets->adopting) {
        sockets->adopting->link = link;
        g_hash_table_insert(sockets->by_link, link, g_steal_pointer(&sockets->adopting));
    }
    pn_socket *socket = g_hash_table_lookup(sockets->by_link, link);
    if (!socket)
        return 0;
    switch (event) {
    case LWS_CALLBACK_ESTABLISHED:
        socket->established = true;
        close_if_unwanted(socket);
        ask_to_write(socket);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return write_one(socket) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        lws_validity_confirmed(link);
        take_piece(socket, data, size);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        g_hash_table_remove(sockets->by_link, link);
        return 0;
    default:
        return 0;
    }
}

/* ---- Other threads ---- */

/* The library calls every adoption with bytes already read an error. */
static void on_log(int level, const char *line) {
    g_autofree char *message = g_strchomp(g_strdup(line));
    if (!strstr(message, "adopt_socket_readbuf"))
        g_log("libwebsockets", level == LLL_ERR ? G_LOG_LEVEL_WARNING : G_LOG_LEVEL_DEBUG, "%s",
              message);
}

static void sockets_free(pn_sockets *sockets) {
    g_hash_table_unref(sockets->by_link);
    g_ptr_array_unref(sockets->pokable);
    g_free(sockets);
}

pn_sockets *pn_sockets_start(pn_tokens *tokens, int limit, pn_error *error) {
    static const struct lws_protocols protocols[] = {
        {.name = "perennial", .callback = on_event, .tx_packet_size = LARGEST_SEND}, {0}};
    pn_sockets *sockets = g_new(pn_sockets, 1);
    *sockets = (pn_sockets){tokens, limit, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .by_link = g_hash_table_new_full(NULL, NULL, NULL, socket_free),
                            .pokable = g_ptr_array_new()};
    lws_set_log_level(LLL_ERR | LLL_WARN, on_log);
    const struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .gid = -1,
        .uid = -1,
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8,
        .user = sockets,
        .fd_limit_per_thread = limit + SPARE_DESCRIPTORS,
        .retry_and_idle_policy = &idle_policy,
    };
    sockets->service = lws_create_context(&info);
    if (!sockets->service) {
        pn_fail(error, PN_INTERNAL, "libwebsockets cannot start");
        sockets_free(sockets);
        return NULL;
    }
    pthread_create(&sockets->thread, NULL, serve, sockets);
    return sockets;
}

void pn_sockets_stop(pn_sockets *sockets) {
    sockets->stopping = true;
    pn_sockets_recheck(sockets);
    pthread_join(sockets->thread, NULL);
    lws_context_destroy(sockets->service);
    sockets_free(sockets);
}

int pn_sockets_count(const pn_sockets *sockets) {
    return sockets->count;
}

bool pn_sockets_reserve(pn_sockets *sockets, pn_error *error) {
    if (atomic_fetch_add(&sockets->count, 1) < sockets->limit)
        return true;
    pn_sockets_release(sockets);
    return pn_fail(error, PN_UNAVAILABLE, "%d WebSockets are open, which is max_websockets",
                   sockets->limit);
}

void pn_sockets_release(pn_sockets *sockets) {
    sockets->count--;
}

void pn_sockets_adopt(pn_sockets *sockets, int descriptor, const char *key, const pn_caller *caller,
                      const pn_socket_kind *kind, void *context) {
    char *handshake = g_strdup_printf("GET / HTTP/1.1\r\nHost: perennial\r\nUpgrade: websocket\r\n"
                                      "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                      "Sec-WebSocket-Key: %s\r\n\r\n",
                                      key);
    pn_socket *socket = g_new(pn_socket, 1);
    *socket = (pn_socket){sockets, descriptor, handshake, *caller, kind, context};
    pthread_mutex_lock(&sockets->lock);
    g_queue_push_tail(&sockets->arrivals, socket);
    pthread_mutex_unlock(&sockets->lock);
    lws_cancel_service(sockets->service);
}

void pn_sockets_recheck(pn_sockets *sockets) {
    sockets->recheck = true;
    lws_cancel_service(sockets->service);
}

void pn_sockets_poke(void *context) {
    pn_sockets *sockets = context;
    if (!atomic_exchange(&sockets->poked, true))
        lws_cancel_service(sockets->service);
}
