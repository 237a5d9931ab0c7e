/* The WebSockets that carry telemetry. */
#include "api/ws/streams.h"

#include <string.h>

#include "core/lab/taps.h"

typedef struct {
    cJSON *topics;
    int format;
} options;

static const char *const formats[] = {"json", "binary", NULL};

static const pn_param params[] = {
    {PN_PARAM(options, topics, PN_NAMES), "[\"spikes\",\"reward\"]", 1, 16,
     "Any of spikes, reward, rewiring, body, activity and events."},
    {PN_PARAM(options, format, PN_CHOICE), "\"json\"", 0, 0,
     "The form of the messages of spikes, reward and rewiring.", formats},
    {0},
};

static bool stream_instance(pn_call *call, pn_error *error) {
    const options *given = call->options;
    unsigned topics = 0;
    for (const cJSON *name = given->topics->child; name; name = name->next) {
        if (!g_strv_contains(pn_topic_names, name->valuestring))
            return pn_fail_unknown(error, "topics", "topic", name->valuestring, pn_topic_names);
        for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
            topics |= (unsigned)(strcmp(pn_topic_names[topic], name->valuestring) == 0) << topic;
    }
    return pn_call_stream_instance(call, topics, given->format, error);
}

static const pn_route routes[] = {
    {"GET", "/v1/instances/{name}/stream", PN_VIEWER, "A WebSocket of a life as it happens.",
     .handle = stream_instance, .query = params, .flags = PN_ROUTE_SOCKET | PN_ROUTE_ROBOT},
    {"GET", "/v1/stream", PN_VIEWER, "A WebSocket of changes to instances and jobs.",
     .handle = pn_call_stream_lab, .flags = PN_ROUTE_SOCKET},
    {0},
};

const pn_routes pn_stream_routes = {"Streams", routes};
