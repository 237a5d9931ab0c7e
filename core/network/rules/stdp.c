/* Pair-based STDP. The genes of a synapse are w0, A+ and A-, of either sign.
 *
 *   x <- trace_keep * x + pre,  y <- trace_keep * y + post
 *   dw = rate * (A+ x post - A- y pre)
 *
 * With a soft limit L the amplitudes depend on the weight: A+ (L - w) and A- (L + w). That bounds
 * the weight only where the amplitudes and the activity are not negative. On rate neurons the same
 * formulas run, but say nothing about timing. dense.h has the other bounds. */
#include "core/network/rules/dense.h"

static const pn_param params[] = {
    PN_PLASTIC_PARAMS("0.01"),
    {PN_PARAM(pn_dense, trace_keep, PN_REAL), "0.8", 0, 0.9999,
     "The share of a spike's trace that is left after a tick."},
    {PN_PARAM(pn_dense, soft_limit, PN_REAL), "0", 0, 1e6,
     "If not 0, the weight at which potentiation ends; depression ends at its negative."},
    {0},
};

static const char *const knobs[] = {"rate", "leak", "limit", "trace_keep", "soft_limit", NULL};

const pn_dense_rule pn_stdp = {
    {{"stdp", "Pair-based spike-timing-dependent plasticity.", params},
     &pn_dense_storage,
     knobs,
     .plastic = true,
     .genes = 3},
    PN_STDP,
};
