/* What can be read about a life. */
#include <string.h>

#include "api/http/replay.h"
#include "core/lab/instances.h"

static void copy_column(pn_table *table, const char *name, pn_scalar type, const void *values) {
    memcpy(pn_table_add(table, name, type), values, table->rows * pn_scalar_size(type));
}

static bool synapses(pn_call *call, pn_error *error) {
    g_autoptr(pn_synapse_table) found = pn_lab_synapses(call->lab, &call->request, error);
    if (!found)
        return false;
    pn_table *table = pn_table_new(found->count);
    pn_json_set_number(table->members, "tick", (double)found->tick);
    cJSON *names = cJSON_AddObjectToObject(table->members, "projections");
    for (int i = 0; found->projection_names[i]; i++)
        pn_json_set_number(names, found->projection_names[i], i);
    copy_column(table, "pre", PN_U32, found->pre);
    copy_column(table, "post", PN_U32, found->post);
    copy_column(table, "weight", PN_F32, found->weight);
    copy_column(table, "theta", PN_F32, found->theta);
    copy_column(table, "projection", PN_U32, found->projection);
    return pn_reply_table(call, table, error);
}

static bool replay(pn_call *call, pn_error *error) {
    g_autoptr(pn_replay) window = pn_lab_replay(call->lab, &call->request, error);
    return window && pn_reply_replay(call, window, error);
}

static bool glimpse(pn_call *call, pn_error *error) {
    g_autoptr(pn_replay) window = pn_lab_glimpse(call->lab, &call->request, error);
    return window && pn_reply_replay(call, window, error);
}

static const pn_route routes[] = {
    {"GET", "/v1/instances/{name}/hash", PN_VIEWER, "The hash of all that decides its future.",
     pn_lab_hash, .reply = "Hash"},
    {"GET", "/v1/instances/{name}/description", PN_VIEWER,
     "Its network and body with every default, its channels and its metrics.", pn_lab_describe,
     .reply = "Description", .flags = PN_ROUTE_ROBOT},
    {"GET", "/v1/instances/{name}/history", PN_VIEWER, "Means of its metrics over bins of age.",
     pn_lab_history, .query = pn_history_params, .reply = "History", .flags = PN_ROUTE_TABLE},
    {"GET", "/v1/instances/{name}/events", PN_VIEWER, "Its journal, oldest first.", pn_lab_events,
     .reply = "Event", .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/instances/{name}/synapses", PN_VIEWER, "Its synapses as they are now.",
     .handle = synapses, .query = pn_synapse_params, .reply = "Synapses", .flags = PN_ROUTE_TABLE},
    {"GET", "/v1/instances/{name}/replay", PN_VIEWER,
     "Every spike, observation and action of a past window. As CSV, the steps alone.",
     .handle = replay, .query = pn_replay_params, .reply = "Replay", .flags = PN_ROUTE_TABLE},
    {"GET", "/v1/instances/{name}/glimpse", PN_VIEWER,
     "The same for the moments to come, which a copy of it lives.", .handle = glimpse,
     .query = pn_glimpse_params, .reply = "Replay", .flags = PN_ROUTE_TABLE},
    {0},
};

static const pn_member hash[] = {
    {"tick", "integer", "The tick at which it was taken."},
    {"hash", "string", "Of the life, and not of its name, pace or history."},
    {0},
};

static const pn_member description[] = {
    {"description", "object", "`network`, `body` and `seed`, as they would create it again."},
    {"platform", "string", "Lives with the same text here give the same bits."},
    {"populations", "object[]", "`name`, `kind`, `first`, `size`, `spiking` and `input`."},
    {"projections", "object[]", "`name`, `rule`, `synapses` and `plastic`."},
    {"period_s", "number", "The length of a step."},
    {"observations", "Channel[]", "The body's observations."},
    {"actions", "Channel[]", "The body's actions."},
    {"properties", "string[]", "What a `scale` perturbation can change."},
    {"metrics", "object[]", "`name`, `unit`, `help` and `of_body` of each in its history."},
    {"scene", "object", "What there is to draw of the body."},
    {"pose", "Number[]", "Where that is now."},
    {0},
};

static const pn_member channel[] = {
    {"name", "string", "Its name."},
    {"unit", "string", "Its unit, which may be empty."},
    {"low", "number", "The low end of its nominal range."},
    {"high", "number", "The high end."},
    {"wraps", "boolean", "Whether the two ends are one point."},
    {0},
};

static const pn_member history[] = {
    {"age_s", "number[]", "The age at which each bin starts."},
    {"*", "Number[]", "A metric's mean in each bin, or null where there is none."},
    {0},
};

static const pn_member event[] = {
    {"id", "integer", "Rises with each event."},
    {"tick", "integer", "The tick at which it happened."},
    {"age_s", "number", "The same in seconds."},
    {"kind", "string", "What happened."},
    {"time", "string", "When, by the wall clock."},
    {"detail", "object", "Depends on the kind."},
    {0},
};

static const pn_member synapse_columns[] = {
    {"tick", "integer", "The tick at which they were read."},
    {"projections", "object", "The number of each projection, by name."},
    {"pre", "integer[]", "The presynaptic neuron."},
    {"post", "integer[]", "The postsynaptic neuron."},
    {"weight", "Number[]", "The weight, which is 0 while dormant."},
    {"theta", "Number[]", "Theta, for a sampling synapse."},
    {"projection", "integer[]", "The number of the projection."},
    {0},
};

static const pn_member replay_members[] = {
    {"from_tick", "integer", "Where the window starts."},
    {"to_tick", "integer", "Where it ends."},
    {"hash", "string", "Of the life at its end."},
    {"spikes", "object", "`ticks` and `neurons`."},
    {"steps", "object", "`ticks`, `reward`, and `observations` and `actions` by name."},
    {"rewiring", "object", "`ticks`, `projections`, `pre`, `post` and `born`."},
    {"ends", "object", "`ticks` and `causes` of the episodes that ended."},
    {"frames", "object[]", "`tick`, `pose` and, if some neurons do not spike, `activity`."},
    {0},
};

static cJSON *number_or_null(void) {
    cJSON *schema = cJSON_CreateObject();
    pn_json_set(schema, "type",
                cJSON_CreateStringArray((const char *const[]){"number", "null"}, 2));
    return schema;
}

static const pn_shape shapes[] = {
    {"Hash", hash},
    {"Description", description},
    {"Channel", channel},
    {"History", history},
    {"Event", event},
    {"Synapses", synapse_columns},
    {"Replay", replay_members},
    {"Number", .make = number_or_null},
    {0},
};

const pn_routes pn_record_routes = {"Records", routes, shapes};
