/* The ABCD rule. The genes of a synapse are w0, alpha, A, B, C and D.
 *
 *   dw = rate * alpha * (A pre post + B post + C pre + D)
 *
 * pre and post are rates, or spikes as 0 and 1. dense.h has the bounds. */
#include "core/network/rules/dense.h"

static const pn_param params[] = {PN_PLASTIC_PARAMS("0.1"), {0}};

const pn_dense_rule pn_abcd = {
    {{"abcd", "A Hebbian rule with four evolved coefficients for each synapse.", params},
     &pn_dense_storage,
     pn_plastic_knobs,
     .plastic = true,
     .genes = 6},
    PN_ABCD,
    .has_gain = true,
};
