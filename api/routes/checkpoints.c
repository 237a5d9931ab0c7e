/* An instance's checkpoints. */
#include "api/http/route.h"
#include "core/lab/instances.h"

static const pn_route routes[] = {
    {"POST", "/v1/instances/{name}/checkpoints", PN_OPERATOR, "Checkpoint it now.",
     pn_lab_checkpoint, .body = "NewCheckpoint", .reply = "Checkpoint", .status = 201},
    {"GET", "/v1/instances/{name}/checkpoints", PN_VIEWER, "List them by branch and age.",
     pn_lab_checkpoints, .reply = "Checkpoint", .flags = PN_ROUTE_PAGED},
    {"DELETE", "/v1/instances/{name}/checkpoints/{checkpoint}", PN_OPERATOR,
     "Delete a named checkpoint.", pn_lab_delete_checkpoint},
    {"POST", "/v1/instances/{name}/restore", PN_OPERATOR,
     "Go back to a checkpoint or an age, on a new branch.", pn_lab_restore, .body = "Restore",
     .reply = "Instance"},
    {0},
};

static const pn_member checkpoint[] = {
    {"id", "integer", "Its number."},
    {"name", "string|null", "Null for an automatic one."},
    {"tick", "integer", "The tick that it holds."},
    {"age_s", "number", "The same in seconds."},
    {"branch", "integer", "The branch that it is on."},
    {"cause", "string", "Why it was taken, such as periodic, guard or request."},
    {"bytes", "integer", "Its size on disk."},
    {"created", "string", "When it was taken."},
    {0},
};

static const pn_shape shapes[] = {
    {"NewCheckpoint", .params = pn_checkpoint_params},
    {"Restore", .params = pn_restore_params},
    {"Checkpoint", checkpoint},
    {0},
};

const pn_routes pn_checkpoint_routes = {"Checkpoints", routes, shapes};
