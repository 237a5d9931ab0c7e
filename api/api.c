#include "api/server.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "api/http/exchange.h"

enum { FAREWELL_US = 2000000, FAREWELL_POLL_US = 5000 };

#define SETTING(member, type) PN_PARAM(pn_api_settings, member, type)
const pn_param pn_api_params[] = {
    {SETTING(listen, PN_TEXT), "\"127.0.0.1:7340\"", 0, 255,
     "The address and port to serve on. Port 0 takes any free one."},
    {SETTING(max_body_mb, PN_INT), "1", 1, 256, "The largest request body, in MiB."},
    {SETTING(max_upload_mb, PN_INT), "256", 1, 2000, "The largest import or genome, in MiB."},
    {SETTING(max_connections, PN_INT), "256", 4, 10000,
     "The most HTTP connections at once. Half of them may wait for work to end."},
    {SETTING(max_websockets, PN_INT), "256", 1, 10000, "The most WebSockets at once."},
    {SETTING(request_timeout, PN_TIME), "\"30s\"", 1, 3600,
     "How long a client may take over a request or a reply, beyond a second for each 16 KiB."},
    {0},
};

static struct addrinfo *resolve(const char *address, pn_error *error) {
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL)) {
        pn_fail_at(error, "listen", "cannot listen on \"%s\": give HOST:PORT, such as %s", address,
                   "127.0.0.1:7340 or [::1]:7340");
        return NULL;
    }
    bool bracketed = address[0] == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(address + bracketed, colon - address - 2 * bracketed);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, colon + 1, &hints, &found);
    if (failure)
        pn_fail_at(error, "listen", "cannot listen on %s: %s", address, gai_strerror(failure));
    return found;
}

static int open_listener(const char *address, pn_error *error) {
    struct addrinfo *found = resolve(address, error);
    if (!found)
        return -1;
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool ok = listener >= 0 &&
              setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              bind(listener, found->ai_addr, found->ai_addrlen) == 0 &&
              listen(listener, SOMAXCONN) == 0;
    if (!ok)
        pn_fail(error, PN_UNAVAILABLE, "cannot listen on %s: %s", address, g_strerror(errno));
    if (!ok && listener >= 0)
        close(listener);
    freeaddrinfo(found);
    return ok ? listener : -1;
}

static void note_address(pn_api *api, int listener) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    api->url = g_strdup_printf(strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
    api->cookie_name = g_strconcat("perennial_", port, NULL);
    if (!g_str_has_prefix(host, "127.") && strcmp(host, "::1") != 0)
        g_warning("%s is open to the network, and tokens travel to it unencrypted", api->url);
}

pn_api *pn_api_start(pn_lab *lab, const pn_api_settings *settings, pn_error *error) {
    g_autoptr(pn_api) api = g_new0(pn_api, 1);
    api->lab = lab;
    api->settings = *settings;
    api->started_us = g_get_monotonic_time();
    api->deadlines = pn_deadlines_start();
    api->streams = pn_streams_new();
    api->tokens = pn_tokens_open(pn_lab_store(lab), pn_lab_settings_of(lab)->data, error);
    if (!api->tokens)
        return NULL;
    api->sockets = pn_sockets_start(api->tokens, settings->max_websockets, error);
    int listener = api->sockets ? open_listener(settings->listen, error) : -1;
    if (listener < 0)
        return NULL;
    note_address(api, listener);
    api->http = pn_http_start(api, listener, error);
    return api->http ? g_steal_pointer(&api) : NULL;
}

void pn_api_stop(pn_api *api) {
    api->stopping = true;
    pn_lab_interrupt(api->lab);
    for (int waited_us = 0; api->answering && waited_us < FAREWELL_US;
         waited_us += FAREWELL_POLL_US)
        g_usleep(FAREWELL_POLL_US);
    g_clear_pointer(&api->http, MHD_stop_daemon);
    g_clear_pointer(&api->sockets, pn_sockets_stop);
    g_clear_pointer(&api->tokens, pn_tokens_close);
    pn_streams_free(api->streams);
    pn_deadlines_stop(api->deadlines);
    g_free(api->cookie_name);
    g_free(api->url);
    g_free(api);
}

const char *pn_api_url(const pn_api *api) {
    return api->url;
}
