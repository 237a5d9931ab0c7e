/* Consolidation: the priors of sampling synapses move towards what has been learnt. */
#include "core/life/perturbations/kinds.h"

typedef struct {
    cJSON *projection;
    double share;
} params;

static const pn_param consolidate_params[] = {
    {PN_PARAM(params, projection, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,
     "The projections, by default all that sample."},
    {PN_PARAM(params, share, PN_REAL), "1", 0, 1, "How much of its way to theta each mean moves."},
    {0},
};

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    if (!pn_targets_find_projections(life, self, error))
        return false;
    for (guint i = self->targets->len; i-- > 0;) {
        pn_projection_info info = pn_network_projection(life->network, pn_target(self, i));
        if (info.rewires)
            continue;
        if (((const params *)self->params)->projection || self->targets->len == 1)
            return pn_fail_at(error, "projection", "\"%s\" does not sample, so it has no prior",
                              info.name);
        g_array_remove_index(self->targets, i);
        cJSON_DeleteItemFromArray(self->shown->child, (int)i);
    }
    return true;
}

static void consolidate(pn_life *life, const pn_perturbation *self) {
    for (guint i = 0; i < self->targets->len; i++)
        pn_network_consolidate(life->network, pn_target(self, i),
                               ((const params *)self->params)->share);
}

const pn_perturbation_kind pn_consolidate = {
    {"consolidate", "Moves the prior mean of each sampling synapse towards its present theta.",
     consolidate_params},
    sizeof(params),
    .instant = true,
    .prepare = prepare,
    .begin = consolidate,
};
