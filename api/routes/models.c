/* Users' own MuJoCo models, and networks for them. */
#include "core/lab/models.h"

#include "api/http/route.h"

static const pn_route routes[] = {
    {"PUT", "/v1/models/{name}", PN_OPERATOR,
     "Upload an MJCF file, or a zip file with its meshes. Lives keep the model that they have.",
     pn_lab_put_model, NULL, pn_model_params, "application/octet-stream", "Model",
     .flags = PN_ROUTE_LARGE},
    {"GET", "/v1/models", PN_VIEWER, "List the uploaded models.", pn_lab_models, .reply = "Model",
     .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/models/{name}", PN_VIEWER, "What is in one.", pn_lab_model, .reply = "Model"},
    {"DELETE", "/v1/models/{name}", PN_OPERATOR, "Delete one. What uses it goes on working.",
     pn_lab_delete_model},
    {"POST", "/v1/proposals", PN_OPERATOR, "A network for a body, to use or to edit.",
     pn_lab_propose, .body = "NewProposal", .reply = "Proposal"},
    {0},
};

static const pn_member model[] = {
    {"name", "string", "Its name."},
    {"hash", "string", "Of its files."},
    {"created", "string", "When it was uploaded."},
    {"timestep_s", "number", "Its time step."},
    {"bodies", "string[]", "The names of its bodies."},
    {"joints", "string[]", "Of its joints."},
    {"actuators", "string[]", "Of its actuators."},
    {"sites", "string[]", "Of its sites."},
    {"sensors", "string[]", "Of its sensors."},
    {"body", "object", "A body that observes each joint and drives each actuator, with no reward."},
    {0},
};

static const pn_member proposal[] = {
    {"network", "object", "As the schema Network has it."},
    {"evolve?", "object", "The defaults that an evolve job would take."},
    {0},
};

static const pn_shape shapes[] = {
    {"Model", model},
    {"NewProposal", .params = pn_proposal_params},
    {"Proposal", proposal},
    {0},
};

const pn_routes pn_model_routes = {"Models", routes, shapes};
