/* Creating, reading, steering and deleting instances. */
#include "core/lab/instances.h"

#include "api/http/route.h"

static bool reply_created(pn_call *call, cJSON *status, pn_error *error) {
    if (status)
        pn_reply_header(call, "Location", "/v1/instances/%s", pn_json_text(status, "name"));
    return pn_reply_json(call, status, error);
}

static bool create(pn_call *call, pn_error *error) {
    return reply_created(call, pn_call_run(call, call->route->operation, error), error);
}

static bool read_one(pn_call *call, pn_error *error) {
    return pn_reply_json(call,
                         call->wait_us ? pn_call_wait(call, pn_lab_wait, call->request.name, error)
                                       : pn_lab_read(call->lab, &call->request, error),
                         error);
}

static bool advance(pn_call *call, pn_error *error) {
    cJSON *status = pn_call_run(call, pn_lab_advance, error);
    if (!status || !call->wait_us)
        return pn_reply_json(call, status, error);
    cJSON_Delete(status);
    return read_one(call, error);
}

static bool export(pn_call *call, pn_error *error) {
    GBytes *file = pn_lab_export(call->lab, &call->request, error);
    if (file)
        pn_reply_header(call, "Content-Disposition", "attachment; filename=\"%s.life\"",
                        call->request.name);
    return pn_reply_bytes(call, "application/octet-stream", file);
}

static const pn_route routes[] = {
    {"POST", "/v1/instances", PN_OPERATOR, "Create an instance.", pn_lab_create, create,
     .body = "NewInstance", .reply = "Instance", .status = 201},
    {"GET", "/v1/instances", PN_VIEWER, "List the instances by name.", pn_lab_list,
     .reply = "Instance", .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/instances/{name}", PN_VIEWER, "Read an instance.", .handle = read_one,
     .reply = "Instance", .flags = PN_ROUTE_ROBOT | PN_ROUTE_WAITS},
    {"PATCH", "/v1/instances/{name}", PN_OPERATOR, "Change its speed, guards or notes.",
     pn_lab_change, .body = "InstanceChange", .reply = "Instance"},
    {"DELETE", "/v1/instances/{name}", PN_OPERATOR, "Move it to the trash.", pn_lab_delete,
     .reply = "TrashEntry"},
    {"POST", "/v1/instances/{name}/pause", PN_OPERATOR, "Pause it, and end any advance.",
     pn_lab_pause, .reply = "Instance"},
    {"POST", "/v1/instances/{name}/resume", PN_OPERATOR, "Let it run on at its speed.",
     pn_lab_resume, .reply = "Instance"},
    {"POST", "/v1/instances/{name}/advance", PN_OPERATOR,
     "Run it flat out for exactly so long, then pause.", .handle = advance, .body = "Advance",
     .reply = "Instance", .flags = PN_ROUTE_WAITS},
    {"POST", "/v1/instances/{name}/fork", PN_OPERATOR, "Copy it, as it is or as it was.",
     pn_lab_fork, create, .body = "Fork", .reply = "Instance", .status = 201},
    {"GET", "/v1/instances/{name}/export", PN_VIEWER, "Download the whole of it as one file.",
     .handle = export, .query = pn_export_params, .reply = "application/octet-stream"},
    {"POST", "/v1/instances/import", PN_OPERATOR, "Make an instance from an exported file.",
     pn_lab_import, create, pn_import_params, "application/octet-stream", "Instance", 201,
     PN_ROUTE_LARGE},
    {"GET", "/v1/trash", PN_VIEWER, "List the deleted instances.", pn_lab_trash,
     .reply = "TrashEntry", .flags = PN_ROUTE_PAGED},
    {"POST", "/v1/trash/{id}/restore", PN_OPERATOR, "Undo a deletion.", pn_lab_undelete,
     .body = "Undelete", .reply = "Instance"},
    {"DELETE", "/v1/trash/{id}", PN_OPERATOR, "Delete it for good.", pn_lab_purge},
    {0},
};

static const pn_member instance[] = {
    {"name", "string", "Its name."},
    {"id", "integer", "A number that no other instance of this data folder ever has."},
    {"state", "string", "running, paused, waiting (for its robot) or faulted."},
    {"reason", "string|null", "Why it is faulted, or why the lab paused it."},
    {"tick", "integer", "The ticks that it has lived."},
    {"age_s", "number", "The same in simulated seconds."},
    {"tick_s", "number", "The length of a tick."},
    {"episodes", "integer", "How often its body has been reset."},
    {"neurons", "integer", "Its neurons, with the inputs."},
    {"synapses", "SynapseCounts", "Of its plastic projections, or of all if none is."},
    {"speed", "number|string", "A multiple of real time, or \"max\"."},
    {"advance_to_s", "number|null", "The age at which an advance under way ends."},
    {"next_perturbation_s", "number|null", "The age at which one next begins or ends."},
    {"recovering", "boolean", "Whether it is still replaying to this age after a crash."},
    {"guards", "Guards", "Its guards."},
    {"notes", "string", "Its owner's text."},
    {"origin", "object", "What it came from: `preset`, `genome`, `fork_of` or `import_of`."},
    {"body", "string|null", "The kind of its body."},
    {"seed", "string", "The seed of its noise."},
    {"branch", "integer", "Rises with each restore."},
    {"created", "string", "When it was created."},
    {"memory_bytes", "integer", "The memory that its life takes."},
    {0},
};

static const pn_member synapse_counts[] = {
    {"potential", "integer", "All of them."},
    {"functional", "integer", "Those that carry a weight."},
    {0},
};

static const pn_member trash_entry[] = {
    {"id", "integer", "The id that the instance had."},
    {"name", "string", "Its name."},
    {"tick", "integer", "Its age in ticks."},
    {"deleted", "string", "When it was deleted."},
    {"expires", "string", "When it goes for good."},
    {0},
};

static const pn_member with_guards[] = {{"guards", "Guards"}, {0}};

static const pn_shape shapes[] = {
    {"Instance", instance},
    {"SynapseCounts", synapse_counts},
    {"TrashEntry", trash_entry},
    {"NewInstance", with_guards, pn_create_params},
    {"InstanceChange", with_guards, pn_change_params},
    {"Advance", .params = pn_advance_params},
    {"Fork", with_guards, pn_fork_params},
    {"Undelete", .params = pn_undelete_params},
    {"Guards", .make = pn_guards_schema},
    {"Network", .make = pn_network_schema},
    {"Body", .make = pn_body_schema},
    {0},
};

const pn_routes pn_instance_routes = {"Instances", routes, shapes};
