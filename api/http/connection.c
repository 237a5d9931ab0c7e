/* libmicrohttpd's callbacks: a thread for each connection, and the stages of each exchange. */
#include "api/http/exchange.h"

#include <poll.h>
#include <sys/socket.h>

enum {
    SLOWEST_BYTES_PER_S = 16 * 1024,
    DISCARDED_BYTES = 64 * 1024, /* a refused body this small is read, to keep its connection */
    UPLOADS_IN_MEMORY = 4,       /* of the largest size */
};

static pn_deadline *deadline_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static int64_t due_us(const pn_api *api, int64_t from_us, size_t bytes) {
    return from_us + api->settings.request_timeout +
           (int64_t)bytes * PN_US_PER_S / SLOWEST_BYTES_PER_S;
}

static bool check_size(const pn_exchange *exchange, uint64_t bytes, pn_error *error) {
    const pn_api_settings *settings = &exchange->call.api->settings;
    bool large = exchange->call.route->flags & PN_ROUTE_LARGE;
    int limit_mb = large ? settings->max_upload_mb : settings->max_body_mb;
    return bytes <= (uint64_t)limit_mb * PN_MIB ||
           pn_fail(error, PN_TOO_LARGE, "the body is larger than the %d MiB that %s allows",
                   limit_mb, large ? "max_upload_mb" : "max_body_mb");
}

static enum MHD_Result send_reply(pn_exchange *exchange) {
    enum MHD_Result queued = pn_exchange_send(exchange);
    size_t bytes = exchange->reply ? g_bytes_get_size(exchange->reply) : 0;
    pn_deadline_set(deadline_of(exchange->connection),
                    due_us(exchange->call.api, g_get_monotonic_time(), bytes));
    return queued;
}

static pn_exchange *exchange_new(pn_api *api, struct MHD_Connection *connection,
                                 const char *method) {
    pn_exchange *exchange = g_new(pn_exchange, 1);
    *exchange = (pn_exchange){.call = {api->lab, api},
                              .connection = connection,
                              .owned = g_ptr_array_new_with_free_func(g_free),
                              .began_us = g_get_monotonic_time(),
                              .body = g_byte_array_new(),
                              .headers = g_ptr_array_new()};
    exchange->method = pn_exchange_keep(exchange, g_strdup(method));
    return exchange;
}

static void exchange_free(pn_exchange *exchange) {
    pn_api *api = exchange->call.api;
    api->answering -= exchange->dispatched;
    api->body_bytes -= exchange->body->len;
    g_bytes_unref(exchange->call.request.upload);
    g_bytes_unref(exchange->reply);
    g_byte_array_unref(exchange->body);
    cJSON_Delete(exchange->query);
    cJSON_Delete(exchange->json);
    g_ptr_array_unref(exchange->headers);
    g_ptr_array_unref(exchange->owned);
    g_free(exchange);
}

/* A reply can be queued only now or after the whole body, and one queued now ends the connection.
 */
static enum MHD_Result on_headers(pn_exchange *exchange, const char *path) {
    pn_deadline_set(deadline_of(exchange->connection),
                    due_us(exchange->call.api, exchange->began_us, 0));
    const char *length = pn_exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t bytes = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    if (pn_exchange_admit(exchange, path, &exchange->error) &&
        check_size(exchange, bytes, &exchange->error))
        return MHD_YES;
    exchange->cut_short =
        bytes > DISCARDED_BYTES || pn_exchange_header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    return exchange->cut_short ? send_reply(exchange) : MHD_YES;
}

/* What follows a refusal is dropped, and earns no more time. */
static void on_body(pn_exchange *exchange, const char *data, size_t size) {
    pn_api *api = exchange->call.api;
    if (exchange->error.kind != PN_OK ||
        !check_size(exchange, exchange->body->len + size, &exchange->error))
        return;
    if (exchange->body->len >= PN_MIB &&
        api->body_bytes > (int64_t)UPLOADS_IN_MEMORY * api->settings.max_upload_mb * PN_MIB) {
        pn_fail(&exchange->error, PN_UNAVAILABLE, "too many uploads are under way");
        return;
    }
    g_byte_array_append(exchange->body, (const guint8 *)data, size);
    api->body_bytes += (int64_t)size;
    pn_deadline_set(deadline_of(exchange->connection),
                    due_us(api, exchange->began_us, exchange->body->len));
}

static enum MHD_Result on_end(pn_exchange *exchange) {
    pn_deadline_set(deadline_of(exchange->connection), PN_NO_DEADLINE);
    exchange->dispatched = true;
    exchange->call.api->answering++;
    if (exchange->error.kind == PN_OK && pn_exchange_dispatch(exchange, &exchange->error))
        exchange->error.kind = PN_OK;
    return exchange->handed_over ? MHD_NO : send_reply(exchange);
}

static enum MHD_Result on_request(void *api, struct MHD_Connection *connection, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version,
                                  const char *data, size_t *size, void **exchange) {
    if (!*exchange) {
        *exchange = exchange_new(api, connection, method);
        return on_headers(*exchange, path);
    }
    if (*size == 0)
        return on_end(*exchange);
    on_body(*exchange, data, *size);
    *size = 0;
    return MHD_YES;
}

/* Closing on unread input would reset the connection, and a client that is still sending would
 * never see why. The connection's deadline ends this. */
static void linger(int descriptor) {
    char sink[DISCARDED_BYTES];
    struct pollfd readable = {descriptor, POLLIN};
    shutdown(descriptor, SHUT_WR);
    while (poll(&readable, 1, -1) > 0 && recv(descriptor, sink, sizeof sink, 0) > 0)
        continue;
}

static void on_completed(void *api, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode outcome) {
    pn_exchange *exchange = g_steal_pointer(context);
    if (!exchange)
        return;
    if (exchange->cut_short && outcome == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        linger(pn_exchange_descriptor(exchange));
    if (outcome == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        pn_deadline_set(deadline_of(connection), due_us(api, g_get_monotonic_time(), 0));
    exchange_free(exchange);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **deadline,
                          enum MHD_ConnectionNotificationCode change) {
    pn_api *api = context;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        *deadline = pn_deadline_add(
            api->deadlines,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
        pn_deadline_set(*deadline, due_us(api, g_get_monotonic_time(), 0));
        api->connections++;
    } else {
        pn_deadline_remove(*deadline);
        api->connections--;
    }
}

/* Decoded whole, a path would split at %2F and end at %00. Its parts are decoded later. */
static size_t leave_escaped(G_GNUC_UNUSED void *context,
                            G_GNUC_UNUSED struct MHD_Connection *connection, char *text) {
    return strlen(text);
}

/* The library calls every hand-over an error, and most of the rest is about clients that left. Only
 * the format is logged, since the arguments may quote a request. */
static void on_log(G_GNUC_UNUSED void *context, const char *format,
                   G_GNUC_UNUSED va_list arguments) {
    g_autofree char *message = g_strchomp(g_strdup(format));
    if (strstr(message, "Application reported"))
        return;
    bool ours = strstr(message, "limit") || strstr(message, "thread") || strstr(message, "accept");
    g_log("libmicrohttpd", ours ? G_LOG_LEVEL_WARNING : G_LOG_LEVEL_DEBUG, "%s", message);
}

/* The hand-over to libwebsockets needs poll: epoll would go on watching the socket. */
struct MHD_Daemon *pn_http_start(pn_api *api, int listener, pn_error *error) {
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, api->settings.max_connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, api->settings.request_timeout / PN_US_PER_S + 1, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, api},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, api},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)leave_escaped, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    struct MHD_Daemon *http =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION |
                             MHD_USE_ITC | MHD_USE_ERROR_LOG,
                         0, NULL, NULL, on_request, api, MHD_OPTION_EXTERNAL_LOGGER, on_log, NULL,
                         MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!http)
        pn_fail(error, PN_INTERNAL, "libmicrohttpd cannot start");
    return http;
}
