/* Oja's rule. The genes of a synapse are w0 and alpha.
 *
 *   oja         dw = rate * alpha * post * (pre - post * w)
 *   oja_trace   dE = rate * post * (pre - post * E),  w = w0 + alpha E
 *
 * In place, a negative alpha diverges and a positive one forgets w0. The trace does neither; it is
 * kept as alpha E, which is also what a bound (dense.h) acts on. */
#include "core/network/rules/dense.h"

static const pn_param in_place_params[] = {PN_PLASTIC_PARAMS("0.01"), {0}};
static const pn_param trace_params[] = {PN_PLASTIC_PARAMS("0.05"), {0}};

const pn_dense_rule pn_oja = {
    {{"oja", "Oja's rule on the weight itself.", in_place_params},
     &pn_dense_storage,
     pn_plastic_knobs,
     .plastic = true,
     .genes = 2},
    PN_OJA,
};

const pn_dense_rule pn_oja_trace = {
    {{"oja_trace", "Oja's rule on a trace that is added to the birth weight.", trace_params},
     &pn_dense_storage,
     pn_plastic_knobs,
     .plastic = true,
     .genes = 2},
    PN_OJA_TRACE,
};
