/* The arithmetic of evolution strategies (Salimans et al., 2017).
 *
 * A generation tries mean + sigma e_k and mean - sigma e_k for standard normal vectors e_k. With u
 * the centred rank of a member's fitness, from -0.5 to 0.5, and n the members:
 *
 *   g = sum over k of (u_k+ - u_k-) e_k / n - weight_decay * mean
 *
 *   plain   mean += step * g / sigma
 *   adam    mean += step * m / (sqrt(v) + 1e-8), with m and v the unbiased running means of g and
 *           g^2, which keep 0.9 and 0.999 of themselves */
#pragma once

#include "core/base/noise.h"
#include "core/base/state.h"

enum { PN_ADAM, PN_PLAIN };

typedef struct {
    int optimiser;
    double sigma, sigma_decay, step, step_decay, weight_decay;

    uint64_t seed;
    size_t count;
    float *mean, *first_moment, *second_moment; /* state */
    float *noise, *gradient;                    /* scratch */
} pn_strategy;

/* Call once the settings are in. */
bool pn_strategy_start(pn_strategy *strategy, const float *genes, size_t count, uint64_t seed,
                       pn_state *state, pn_error *error);

/* Fills `noise` with e_k. */
void pn_strategy_draw(const pn_strategy *strategy, int64_t generation, int pair, float *noise);

/* `sign` is 1 or -1 for the members of a pair. */
void pn_strategy_member(const pn_strategy *strategy, int64_t generation, const float *noise,
                        float sign, float *genes);

/* Ties share their mean rank, and NaN ranks last. */
void pn_centred_ranks(const double *fitness, int count, double *ranks);

/* Members 2k and 2k + 1 of `fitness` are pair k, with the signs 1 and -1. */
void pn_strategy_update(pn_strategy *strategy, int64_t generation, const double *fitness,
                        int members);
