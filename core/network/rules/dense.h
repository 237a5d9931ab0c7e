/* The storage that the static, ABCD, Oja and STDP rules share: one weight for each pair, held in a
 * matrix. A synapse's first gene is its weight at birth, w0.
 *
 * In each tick a rule gives a change dw, and then the bound acts:
 *
 *   none        w += dw
 *   leak        w += dw - leak * (w - w0)
 *   clip        w = clip(w + dw, -limit, limit)
 *   normalise   w += dw, then all weights are scaled so that the largest is `limit` in size
 *
 * A weight is w0 + folded + change. Ticks add to the float `change`. Without a bound it would grow
 * until small additions were lost, so every PN_FOLD_TICKS it is moved into the double `folded`. */
#pragma once

#include "core/network/parts.h"

typedef struct {
    pn_projection common;
    double weight_mean, weight_sd, weight_gain, gene_sd;

    int bound;
    double rate, leak, limit;
    double trace_keep, soft_limit;

    pn_matrix matrix;
    uint32_t *places; /* of each synapse in the matrix */
    double *folded;
    float *parked; /* the change of a barred synapse, whose place in the matrix is all zeros */
    bool folds;
} pn_dense;

typedef struct {
    pn_rule rule;
    pn_update update;
    bool has_gain; /* its second gene multiplies the rest; otherwise each is a coefficient itself */
} pn_dense_rule;

extern const pn_storage pn_dense_storage;
extern const char *const pn_bound_names[], *const pn_plastic_knobs[];

#define PN_WEIGHT_PARAMS                                                                           \
    {PN_PARAM(pn_dense, weight_mean, PN_REAL), "0", -1e6, 1e6,                                     \
     "The mean of the first weights. Unless it is 0, a draw of the other sign becomes 0."},        \
        {PN_PARAM(pn_dense, weight_sd, PN_REAL), PN_OPTIONAL, 0, 1e6,                              \
         "Their deviation. The default is `weight_gain` over the root of a neuron's inputs."},     \
    {                                                                                              \
        PN_PARAM(pn_dense, weight_gain, PN_REAL), "1", 0, 1e6, "See `weight_sd`."                  \
    }

#define PN_PLASTIC_PARAMS(default_rate)                                                            \
    PN_WEIGHT_PARAMS,                                                                              \
        {PN_PARAM(pn_dense, rate, PN_REAL), default_rate, 0, 1000,                                 \
         "The rate of plasticity in a tick."},                                                     \
        {PN_PARAM(pn_dense, gene_sd, PN_REAL), "0.1", 0, 1e6,                                      \
         "The deviation of the rule's genes before evolution."},                                   \
        {PN_PARAM(pn_dense, bound, PN_CHOICE), "\"leak\"",    0, 0,                                \
         "What keeps the weights in bounds.",  pn_bound_names},                                    \
        {PN_PARAM(pn_dense, leak, PN_REAL), "0.02", 0, 1,                                          \
         "The share of the way back to its birth weight that a leaking weight goes in a tick."},   \
    {                                                                                              \
        PN_PARAM(pn_dense, limit, PN_REAL), "1", 1e-6, 1e6,                                        \
            "The largest weight that `clip` and `normalise` allow."                                \
    }
