/* Replies, problem documents (RFC 9457) and the log line of each request. */
#include "api/http/exchange.h"

#include "api/http/text.h"

const char *const pn_format_media_types[] = {"application/json", "text/csv; charset=utf-8",
                                             "application/zip"};

static const int statuses[] = {
    [PN_OK] = 500,          [PN_MALFORMED] = 400, [PN_INVALID] = 422,      [PN_TOO_LARGE] = 413,
    [PN_NOT_FOUND] = 404,   [PN_CONFLICT] = 409,  [PN_UNAUTHORIZED] = 401, [PN_FORBIDDEN] = 403,
    [PN_UNAVAILABLE] = 503, [PN_NO_SPACE] = 507,  [PN_DAMAGED] = 500,      [PN_INTERNAL] = 500,
};

void pn_reply_status(pn_call *call, int status) {
    pn_exchange_of(call)->status = status;
}

void pn_reply_header(pn_call *call, const char *name, const char *format, ...) {
    pn_exchange *exchange = pn_exchange_of(call);
    va_list arguments;
    va_start(arguments, format);
    char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(exchange->headers, pn_exchange_keep(exchange, g_strdup(name)));
    g_ptr_array_add(exchange->headers, pn_exchange_keep(exchange, value));
}

bool pn_reply_bytes(pn_call *call, const char *media_type, GBytes *bytes) {
    pn_exchange *exchange = pn_exchange_of(call);
    g_bytes_unref(exchange->reply);
    exchange->media_type = media_type;
    exchange->reply = bytes;
    return bytes != NULL;
}

bool pn_reply_table(pn_call *call, pn_table *table, pn_error *error) {
    g_autoptr(pn_table) taken = table;
    return taken && pn_reply_bytes(call, pn_format_media_types[call->format],
                                   pn_table_write(taken, call->format, error));
}

static GBytes *line_of(const cJSON *value) {
    GString *text = g_string_new(NULL);
    pn_text_json(text, value);
    return g_string_free_to_bytes(g_string_append_c(text, '\n'));
}

bool pn_reply_json(pn_call *call, cJSON *value, pn_error *error) {
    g_autoptr(cJSON) taken = value;
    if (!taken || !call->route->reply)
        return taken != NULL;
    if (call->route->flags & PN_ROUTE_TABLE)
        return pn_reply_table(call, pn_table_of_json(taken), error);
    const char *media_type = pn_format_media_types[call->format];
    if (call->format == PN_AS_JSON)
        return pn_reply_bytes(call, media_type, line_of(taken));
    if (pn_json_text(taken, "next"))
        pn_reply_header(call, "Next", "%s", pn_json_text(taken, "next"));
    return pn_reply_bytes(call, media_type, pn_csv_of_items(pn_json_get(taken, "items")));
}

static int status_of(const pn_exchange *exchange) {
    const pn_route *route = exchange->call.route;
    pn_error_kind kind = exchange->error.kind;
    if (kind == PN_NOT_FOUND && exchange->error.pointer[0])
        return statuses[PN_INVALID]; /* the path exists, and a field names something that does not
                                      */
    if (kind == PN_OK && exchange->status)
        return exchange->status;
    if (kind == PN_OK && route->status)
        return route->status;
    if (kind == PN_OK)
        return route->reply ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
    if (kind == PN_DAMAGED && route && (route->flags & PN_ROUTE_LARGE))
        return statuses[PN_INVALID]; /* it is the upload that is damaged */
    return kind == PN_INVALID && exchange->status >= 400 ? exchange->status : statuses[kind];
}

static void set_problem(pn_exchange *exchange, int status) {
    g_autoptr(cJSON) problem = cJSON_CreateObject();
    cJSON_AddStringToObject(problem, "type", "about:blank");
    cJSON_AddStringToObject(problem, "title", MHD_get_reason_phrase_for(status));
    cJSON_AddNumberToObject(problem, "status", status);
    cJSON_AddStringToObject(problem, "detail", exchange->error.detail);
    if (exchange->error.pointer[0])
        cJSON_AddStringToObject(problem, "pointer", exchange->error.pointer);
    pn_reply_bytes(&exchange->call, "application/problem+json", line_of(problem));
    if (status == MHD_HTTP_UNAUTHORIZED)
        pn_reply_header(&exchange->call, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        pn_reply_header(&exchange->call, MHD_HTTP_HEADER_RETRY_AFTER, "1");
}

/* Of the client's own text only a checked name is logged, so a misplaced token never is. */
static void log_exchange(const pn_exchange *exchange, int status) {
    const pn_route *route = exchange->call.route;
    const char *name = exchange->call.request.name;
    bool routine = status < 400 && strcmp(route->method, "GET") == 0;
    GLogLevelFlags level = routine ? G_LOG_LEVEL_DEBUG : G_LOG_LEVEL_INFO;
    g_autofree char *code = g_strdup_printf("%d", status);
    g_autofree char *took_ms =
        g_strdup_printf("%.3f", (double)(g_get_monotonic_time() - exchange->began_us) / 1000);
    const GLogField fields[] = {
        {"MESSAGE", "request", -1},
        {"METHOD", route ? route->method : "", -1},
        {"ROUTE", route ? route->path : "", -1},
        {"NAME", name ? name : "", -1},
        {"CALLER", exchange->caller.name, -1},
        {"#STATUS", code, -1},
        {"#TOOK_MS", took_ms, -1},
        {"DETAIL", status >= 500 ? exchange->error.detail : "", -1},
    };
    g_log_structured_array(status >= 500 ? G_LOG_LEVEL_WARNING : level, fields,
                           G_N_ELEMENTS(fields));
}

/* The reply's bytes stay with the exchange, which outlives their sending. */
enum MHD_Result pn_exchange_send(pn_exchange *exchange) {
    int status = status_of(exchange);
    if (exchange->error.kind != PN_OK)
        set_problem(exchange, status);
    exchange->call.api->replies[status / 100 - 1]++;
    log_exchange(exchange, status);

    size_t size = 0;
    const void *data = exchange->reply ? g_bytes_get_data(exchange->reply, &size) : NULL;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)data, MHD_RESPMEM_PERSISTENT);
    if (exchange->reply)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, exchange->media_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    for (size_t i = 0; i < exchange->headers->len; i += 2)
        MHD_add_response_header(response, exchange->headers->pdata[i],
                                exchange->headers->pdata[i + 1]);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, status, response);
    MHD_destroy_response(response);
    return queued;
}
