/* Runs the route of a request that has been admitted and read. */
#include "api/http/exchange.h"

#include <poll.h>
#include <xxhash.h>

enum { LONGEST_KEY = 255, WAIT_SLICE_US = 1000000 };

static bool is_blank(const GByteArray *body) {
    for (size_t i = 0; i < body->len; i++)
        if (!g_ascii_isspace(body->data[i]))
            return false;
    return true;
}

static bool read_body(pn_exchange *exchange, pn_error *error) {
    pn_request *request = &exchange->call.request;
    const char *type = exchange->call.route->body;
    const GByteArray *body = exchange->body;
    request->fields = exchange->query;
    if (type && !pn_type_is_json(type)) {
        request->upload = g_bytes_new_static(body->data, body->len);
        return true;
    }
    exchange->json = is_blank(body) ? cJSON_CreateObject()
                                    : pn_json_parse((const char *)body->data, body->len, error);
    if (type)
        request->fields = exchange->json;
    return exchange->json && (type || pn_params_read(exchange->json, NULL, NULL, error));
}

/* Two requests are the same if they differ only in spacing and in how long they wait. */
static uint64_t hash_request(const pn_exchange *exchange) {
    const pn_request *request = &exchange->call.request;
    g_autofree char *query = pn_json_print(exchange->query);
    g_autofree char *json = exchange->json ? pn_json_print(exchange->json) : NULL;
    const char *const parts[] = {exchange->call.route->path, request->name, request->item, query,
                                 json};
    uint64_t hash = request->upload ? XXH3_64bits(exchange->body->data, exchange->body->len) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = XXH3_64bits_withSeed(parts[i], parts[i] ? strlen(parts[i]) : 0, hash);
    return hash;
}

/* Each token has keys of its own, so that no caller can read or block another's reply. */
static bool read_receipt(pn_exchange *exchange, pn_error *error) {
    const char *key = pn_exchange_header(exchange, "Idempotency-Key");
    if (!key || strcmp(exchange->method, "POST") != 0)
        return true;
    if (!*key || strlen(key) > LONGEST_KEY || !g_str_is_ascii(key))
        return pn_fail(error, PN_INVALID, "an Idempotency-Key is 1 to %d ASCII characters",
                       LONGEST_KEY);
    exchange->call.request.receipt =
        (pn_receipt){pn_exchange_keep(exchange, g_strconcat(exchange->caller.name, ":", key, NULL)),
                     hash_request(exchange)};
    return true;
}

bool pn_exchange_dispatch(pn_exchange *exchange, pn_error *error) {
    pn_call *call = &exchange->call;
    if (call->api->stopping)
        return pn_fail(error, PN_UNAVAILABLE, "the daemon is stopping");
    if (!read_body(exchange, error) || !read_receipt(exchange, error))
        return false;

    /* Waits never take every connection, and one too many is refused before it changes anything. */
    bool waits = call->wait_us > 0;
    int most_waiting = call->api->settings.max_connections / 2;
    bool ok = false;
    if (atomic_fetch_add(&call->api->waiting, waits) >= most_waiting && waits)
        pn_fail(error, PN_UNAVAILABLE, "%d requests are waiting already, which is the limit",
                most_waiting);
    else if (call->route->handle)
        ok = call->route->handle(call, error);
    else
        ok = pn_reply_json(call, pn_call_run(call, call->route->operation, error), error);
    call->api->waiting -= waits;
    return ok;
}

cJSON *pn_call_run(pn_call *call, pn_operation *operation, pn_error *error) {
    pn_exchange *exchange = pn_exchange_of(call);
    cJSON *reply = pn_lab_once(call->lab, operation, &call->request, &exchange->repeated, error);
    if (reply && exchange->repeated)
        pn_reply_header(call, "Idempotency-Replayed", "true");
    return reply;
}

static bool client_has_gone(pn_call *call) {
    struct pollfd hung_up = {pn_exchange_descriptor(pn_exchange_of(call)), POLLRDHUP};
    return poll(&hung_up, 1, 0) != 0;
}

/* A waiter that comes back before its slice is over has seen the work end, or the lab stop. */
cJSON *pn_call_wait(pn_call *call, pn_waiter *waiter, const char *name, pn_error *error) {
    int64_t now_us = g_get_monotonic_time();
    const int64_t end_us = now_us + call->wait_us;
    for (;;) {
        int64_t slice_end_us = MIN(now_us + WAIT_SLICE_US, end_us);
        cJSON *reply = waiter(call->lab, name, slice_end_us - now_us, error);
        now_us = g_get_monotonic_time();
        if (!reply || now_us < slice_end_us || now_us >= end_us || client_has_gone(call))
            return reply;
        cJSON_Delete(reply);
    }
}

const pn_param pn_dry_run_params[] = {
    {"dry_run", PN_BOOL, 0, "false", 0, 0, "Shows what would happen, and changes nothing."},
    {0},
};

bool pn_reply_unless_dry(pn_call *call, pn_operation *operation, pn_operation *preview,
                         pn_error *error) {
    if (!*(const bool *)call->options)
        return pn_reply_json(call, pn_call_run(call, operation, error), error);
    pn_reply_status(call, MHD_HTTP_OK);
    return pn_reply_json(call, preview(call->lab, &call->request, error), error);
}
