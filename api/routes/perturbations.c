/* An instance's perturbations. */
#include "api/http/route.h"
#include "core/lab/instances.h"

static bool perturb(pn_call *call, pn_error *error) {
    return pn_reply_unless_dry(call, pn_lab_perturb, pn_lab_preview, error);
}

static const pn_route routes[] = {
    {"POST", "/v1/instances/{name}/perturbations", PN_OPERATOR,
     "Schedule a perturbation, or an array of them, whole or not at all.", .handle = perturb,
     .query = pn_dry_run_params, .body = "NewPerturbation|NewPerturbation[]",
     .reply = "Perturbation|Protocol", .status = 201},
    {"GET", "/v1/instances/{name}/perturbations", PN_VIEWER,
     "List those still to begin or to end. The journal has the rest.", pn_lab_perturbations,
     .reply = "Perturbation", .flags = PN_ROUTE_PAGED},
    {"DELETE", "/v1/instances/{name}/perturbations/{id}", PN_OPERATOR,
     "Drop what is still to come of one.", pn_lab_cancel},
    {0},
};

static const pn_member perturbation[] = {
    {"id", "integer", "Its number in this life."},
    {"kind", "string", "What it does."},
    {"state", "string", "pending, holding or done."},
    {"tick", "integer", "The tick at which it begins, or began to hold."},
    {"age_s", "number", "The same in seconds."},
    {"end_tick?", "integer", "The tick at which it is undone."},
    {"next_tick?", "integer", "The tick of its next repeat."},
    {"repeats?", "integer", "How many repeats are left, if they are counted."},
    {"targets", "object", "What it acts on."},
    {"*", "", "Its own fields, with their defaults."},
    {0},
};

static const pn_member protocol[] = {{"items", "Perturbation[]", "In the order given."}, {0}};

static const pn_shape shapes[] = {
    {"NewPerturbation", .make = pn_perturbation_schema},
    {"Perturbation", perturbation},
    {"Protocol", protocol},
    {0},
};

const pn_routes pn_perturbation_routes = {"Perturbations", routes, shapes};
