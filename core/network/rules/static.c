/* Fixed weights. The one gene of a synapse is its weight. */
#include "core/network/rules/dense.h"

static const pn_param params[] = {PN_WEIGHT_PARAMS, {0}};
static const char *const no_knobs[] = {NULL};

const pn_dense_rule pn_static = {
    {{"static", "Weights that do not change in a life.", params},
     &pn_dense_storage,
     no_knobs,
     .genes = 1},
};
