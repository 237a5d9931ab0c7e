/* Finds the row of the route table for a method and a path. */
#include "api/http/exchange.h"

typedef struct {
    const char *start; /* NULL if the route has no such placeholder */
    size_t length;
} span;

/* A placeholder stands for one whole segment. A slash at the end of the path is ignored. */
static bool matches(const char *pattern, const char *path, span *name, span *item) {
    *name = *item = (span){0};
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        span segment = {path, strcspn(path, "/")};
        if (segment.length == 0)
            return false;
        *(g_str_has_prefix(pattern, "{name}") ? name : item) = segment;
        pattern = strchr(pattern, '}') + 1;
        path += segment.length;
    }
    return path[*path == '/'] == '\0';
}

/* Whatever a path can name has a name or a number, so nothing else gets as far as a route. */
static bool read_segment(pn_exchange *exchange, span segment, const char **to, pn_error *error) {
    if (!segment.start)
        return true;
    const char *text = pn_exchange_keep(
        exchange, g_uri_unescape_segment(segment.start, segment.start + segment.length, NULL));
    if (!pn_name_check(text ? text : "%", NULL, error)) {
        error->kind = strcmp(exchange->method, "PUT") == 0 ? PN_INVALID : PN_NOT_FOUND;
        return false;
    }
    *to = text;
    return true;
}

static bool refuse_method(pn_exchange *exchange, const char *allowed, pn_error *error) {
    pn_reply_header(&exchange->call, MHD_HTTP_HEADER_ALLOW, "%s", allowed);
    pn_reply_status(&exchange->call, MHD_HTTP_METHOD_NOT_ALLOWED);
    return pn_fail(error, PN_INVALID, "this path takes %s, not %.20s", allowed, exchange->method);
}

bool pn_exchange_route(pn_exchange *exchange, const char *path, pn_error *error) {
    const char *method = strcmp(exchange->method, "HEAD") == 0 ? "GET" : exchange->method;
    pn_request *request = &exchange->call.request;
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const pn_routes *const *group = pn_route_table; *group; group++) {
        for (const pn_route *route = (*group)->routes; route->path; route++) {
            span name;
            span item;
            if (!matches(route->path, path, &name, &item))
                continue;
            if (strcmp(route->method, method) == 0) {
                exchange->call.route = route;
                return read_segment(exchange, name, &request->name, error) &&
                       read_segment(exchange, item, &request->item, error);
            }
            g_string_append_printf(allowed, "%s%s%s", allowed->len ? ", " : "", route->method,
                                   strcmp(route->method, "GET") == 0 ? ", HEAD" : "");
        }
    }
    if (allowed->len)
        return refuse_method(exchange, allowed->str, error);
    return pn_fail(error, PN_NOT_FOUND, "there is no route %.100s; /v1/openapi.json lists them",
                   path);
}
