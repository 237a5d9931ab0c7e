/* What the parts of the API share. */
#pragma once

#include <stdatomic.h>

#include "api/api.h"
#include "api/http/deadlines.h"
#include "api/tokens.h"
#include "api/ws/sockets.h"
#include "api/ws/streams.h"

enum { PN_MIB = 1 << 20 };

struct pn_api {
    pn_lab *lab;
    pn_api_settings settings;
    char *url;
    char *cookie_name; /* holds the port, since a browser shares cookies among a host's ports */
    int64_t started_us;

    pn_tokens *tokens;
    pn_deadlines *deadlines;
    pn_sockets *sockets;
    pn_streams *streams;
    struct MHD_Daemon *http;

    atomic_bool stopping;
    atomic_int connections;
    atomic_int answering;    /* requests that have been read and whose reply is not yet out */
    atomic_int waiting;      /* those of them held by `wait` */
    atomic_llong body_bytes; /* of requests, held in memory */
    atomic_llong replies[5]; /* totals by the first digit of the status, less one */
};
