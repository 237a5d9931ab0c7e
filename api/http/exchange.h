/* One request and its reply. connection.c takes it through these stages:
 *
 *     admit     when the headers are in: origin, caller, route, role, query   admit.c, query.c
 *     receive   the body, up to the route's limit                             connection.c
 *     dispatch  parse the body and run the route                              call.c
 *     send      the reply, or a problem document if a stage failed            reply.c */
#pragma once

#include <microhttpd.h>

#include "api/http/route.h"
#include "api/server.h"

typedef struct {
    pn_call call; /* first, so that a handler's call is also its exchange */
    struct MHD_Connection *connection;
    const char *method;
    pn_caller caller; /* its name is empty until it is known */
    GPtrArray *owned; /* what is to be freed with g_free at the end */
    pn_error error;   /* its kind is PN_OK until the request is refused */
    int64_t began_us;

    cJSON *query, *json;
    GByteArray *body;
    bool dispatched;
    bool repeated;    /* the reply comes from a receipt */
    bool handed_over; /* the socket is now a WebSocket */
    bool cut_short;   /* it was refused before its body was read */

    int status; /* 0 until something other than the route's row or the error's kind decides it */
    const char *media_type;
    GBytes *reply;
    GPtrArray *headers; /* names and values in turn, which belong to `owned` */
} pn_exchange;

static inline pn_exchange *pn_exchange_of(pn_call *call) {
    return (pn_exchange *)call;
}

/* Returns `memory`, which the exchange now owns. */
static inline void *pn_exchange_keep(pn_exchange *exchange, void *memory) {
    g_ptr_array_add(exchange->owned, memory);
    return memory;
}

/* NULL if the request has no such header. */
static inline const char *pn_exchange_header(const pn_exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static inline int pn_exchange_descriptor(const pn_exchange *exchange) {
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

/* Takes the listening socket. */
struct MHD_Daemon *pn_http_start(pn_api *api, int listener, pn_error *error);

bool pn_exchange_admit(pn_exchange *exchange, const char *path, pn_error *error);
bool pn_exchange_route(pn_exchange *exchange, const char *path, pn_error *error);
bool pn_exchange_read_query(pn_exchange *exchange, pn_error *error);
bool pn_exchange_dispatch(pn_exchange *exchange, pn_error *error);
enum MHD_Result pn_exchange_send(pn_exchange *exchange);

/* The tables of a route's query keys; any may be NULL. The lab sees only the first two. */
enum { PN_QUERY_OWN, PN_QUERY_PAGE, PN_QUERY_FORMAT, PN_QUERY_WAIT, PN_QUERY_TABLES };
void pn_route_query_tables(const pn_route *route, const pn_param *tables[PN_QUERY_TABLES]);

/* Whether a route's `body` or `reply` is JSON, and not missing or a media type. */
static inline bool pn_type_is_json(const char *type) {
    return type && !strchr(type, '/');
}

/* By pn_format. */
extern const char *const pn_format_names[], *const pn_format_media_types[];
