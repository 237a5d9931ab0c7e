/* Whether a request may go on, judged from its headers alone. */
#include "api/http/exchange.h"

/* A browser names the page that made the request, which must be one that this host served. */
static bool check_origin(const pn_exchange *exchange, pn_error *error) {
    const char *origin = pn_exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    const char *host = pn_exchange_header(exchange, MHD_HTTP_HEADER_HOST);
    if (!origin)
        return true;
    bool over_tls = g_strcmp0(pn_exchange_header(exchange, "X-Forwarded-Proto"), "https") == 0;
    g_autofree char *own = g_strconcat(over_tls ? "https://" : "http://", host, NULL);
    return (host && g_ascii_strcasecmp(origin, own) == 0) ||
           pn_fail(error, PN_FORBIDDEN,
                   "the origin \"%.100s\" is not this server's, \"%.100s\". A proxy must pass on "
                   "Host and set X-Forwarded-Proto",
                   origin, own);
}

static bool authenticate(pn_exchange *exchange, pn_error *error) {
    pn_api *api = exchange->call.api;
    const char *authorization = pn_exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *cookie =
        MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, api->cookie_name);
    static const char scheme[] = "Bearer ";
    if (authorization && g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) == 0) {
        g_autofree char *secret = g_strstrip(g_strdup(authorization + strlen(scheme)));
        return pn_tokens_check(api->tokens, secret, &exchange->caller) ||
               pn_fail(error, PN_UNAUTHORIZED, "the token is unknown or revoked");
    }
    if (cookie)
        return pn_tokens_check_cookie(api->tokens, cookie, &exchange->caller) ||
               pn_fail(error, PN_UNAUTHORIZED, "the cookie has expired or its token is revoked");
    return pn_fail(error, PN_UNAUTHORIZED,
                   "send the header \"Authorization: Bearer TOKEN\"; \"perennial token\" prints "
                   "the admin token");
}

static bool authorise(const pn_exchange *exchange, pn_error *error) {
    static const pn_access reach[] = {
        [PN_ROLE_VIEWER] = PN_VIEWER, [PN_ROLE_OPERATOR] = PN_OPERATOR, [PN_ROLE_ADMIN] = PN_ADMIN};
    const pn_caller *caller = &exchange->caller;
    const pn_route *route = exchange->call.route;
    if (caller->role == PN_ROLE_ROBOT)
        return ((route->flags & PN_ROUTE_ROBOT) &&
                g_strcmp0(exchange->call.request.name, caller->instance) == 0) ||
               pn_fail(error, PN_FORBIDDEN,
                       "this robot token may only read, stream and drive the instance \"%s\"",
                       caller->instance);
    return reach[caller->role] >= route->access ||
           pn_fail(error, PN_FORBIDDEN, "this needs %s token, and the role of \"%s\" is %s",
                   route->access == PN_ADMIN ? "the admin" : "an operator", caller->name,
                   pn_role_names[caller->role]);
}

/* A stranger is told neither which routes exist nor what the limits are. */
bool pn_exchange_admit(pn_exchange *exchange, const char *path, pn_error *error) {
    if (!check_origin(exchange, error))
        return false;
    bool routed = pn_exchange_route(exchange, path, error);
    bool is_public = routed && exchange->call.route->access == PN_ANYONE;
    if (!is_public && !(authenticate(exchange, error) && routed && authorise(exchange, error)))
        return false;
    return pn_exchange_read_query(exchange, error);
}
