/* The hand-over of a connection from libmicrohttpd to libwebsockets, which lets both share a port.
 *
 * libmicrohttpd has read the request and answered nothing. We keep a copy of its descriptor and put
 * an unconnected socket under its number, so that it shuts down and closes only that. */
#include "api/http/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { KEY_LENGTH = 24 }; /* 16 bytes in base 64 */

static bool check_handshake(pn_exchange *exchange, const char *key, pn_error *error) {
    const char *upgrade = pn_exchange_header(exchange, MHD_HTTP_HEADER_UPGRADE);
    const char *version = pn_exchange_header(exchange, "Sec-WebSocket-Version");
    if (strcmp(exchange->method, "GET") != 0 || !upgrade ||
        g_ascii_strcasecmp(upgrade, "websocket") != 0 || g_strcmp0(version, "13") != 0) {
        pn_reply_status(&exchange->call, MHD_HTTP_UPGRADE_REQUIRED);
        pn_reply_header(&exchange->call, MHD_HTTP_HEADER_UPGRADE, "websocket");
        pn_reply_header(&exchange->call, "Sec-WebSocket-Version", "13");
        return pn_fail(error, PN_INVALID, "this route is a WebSocket, of version 13");
    }
    return (key && strlen(key) == KEY_LENGTH &&
            strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/=") == KEY_LENGTH) ||
           pn_fail(error, PN_MALFORMED, "Sec-WebSocket-Key must be 16 bytes in base 64");
}

static int take_descriptor(int original, pn_error *error) {
    int dummy = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int copy = dummy < 0 ? -1 : fcntl(original, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        pn_fail(error, PN_UNAVAILABLE, "cannot open a WebSocket: %s", g_strerror(errno));
    else
        dup3(dummy, original, O_CLOEXEC);
    if (dummy >= 0)
        close(dummy);
    return copy;
}

bool pn_call_upgrade(pn_call *call, const pn_socket_kind *kind, void *context, pn_error *error) {
    pn_exchange *exchange = pn_exchange_of(call);
    pn_sockets *sockets = call->api->sockets;
    const char *key = pn_exchange_header(exchange, "Sec-WebSocket-Key");
    if (check_handshake(exchange, key, error) && pn_sockets_reserve(sockets, error)) {
        int descriptor = take_descriptor(pn_exchange_descriptor(exchange), error);
        if (descriptor >= 0) {
            pn_sockets_adopt(sockets, descriptor, key, &exchange->caller, kind, context);
            exchange->handed_over = true;
            return true;
        }
        pn_sockets_release(sockets);
    }
    kind->close(context);
    return false;
}
