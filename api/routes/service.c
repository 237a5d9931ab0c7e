/* The daemon about itself. */
#include "api/metrics.h"

static cJSON *health(pn_lab *lab, G_GNUC_UNUSED const pn_request *request, pn_error *error) {
    if (!pn_lab_alive(lab)) {
        pn_fail(error, PN_UNAVAILABLE, "a worker is stuck");
        return NULL;
    }
    cJSON *reply = cJSON_CreateObject();
    pn_json_set_text(reply, "status", "ok");
    return reply;
}

static bool lab_figures(pn_call *call, pn_error *error) {
    return pn_reply_json(call, pn_metrics_json(call->api), error);
}

static bool metrics(pn_call *call, G_GNUC_UNUSED pn_error *error) {
    return pn_reply_bytes(call, "text/plain; version=0.0.4; charset=utf-8",
                          pn_metrics_text(call->api));
}

static bool openapi(pn_call *call, pn_error *error) {
    return pn_reply_json(call, pn_openapi(), error);
}

static const pn_route routes[] = {
    {"GET", "/healthz", PN_ANYONE, "Whether the daemon is working.", health, .reply = "object"},
    {"GET", "/v1/lab", PN_VIEWER, "Its version, and the figures of /metrics.",
     .handle = lab_figures, .reply = "object"},
    {"GET", "/metrics", PN_VIEWER, "Figures for Prometheus.", .handle = metrics,
     .reply = "text/plain"},
    {"GET", "/v1/openapi.json", PN_VIEWER, "This document.", .handle = openapi, .reply = "object"},
    {0},
};

const pn_routes pn_service_routes = {"Service", routes};
