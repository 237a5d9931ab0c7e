/* The daemon's one port: HTTP and WebSockets in front of a lab. It logs through g_log. */
#pragma once

#include "core/lab/lab.h"

typedef struct pn_api pn_api;

/* Read with pn_params_read and pn_api_params. */
typedef struct {
    const char *listen;
    int max_body_mb, max_upload_mb;
    int max_connections, max_websockets;
    int64_t request_timeout; /* microseconds */
} pn_api_settings;

extern const pn_param pn_api_params[];

/* Serves until it is stopped. The first start for a data folder writes its admin token. */
pn_api *pn_api_start(pn_lab *lab, const pn_api_settings *settings, pn_error *error);

/* Interrupts the lab, lets the replies under way go out and closes every connection. */
void pn_api_stop(pn_api *api);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_api, pn_api_stop)

/* With the port that is really in use, such as "http://127.0.0.1:7340". */
const char *pn_api_url(const pn_api *api);
