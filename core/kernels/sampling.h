/* Arguments of the loops for synaptic sampling. core/network/rules/sampling.c has the equations. */
#pragma once

#include "core/base/noise.h"
#include "core/kernels/sheet.h"

enum { PN_MAX_CONTACTS = 32 };

/* The two quantities that a window adds to: eligibility and gradient. */
enum { PN_ELIGIBILITY, PN_GRADIENT, PN_TRACES };

/* correlate: for each pair of neurons and each trace, the sum over a window's ticks of
 * PSP(pre) * surprise(post) * factor. The PSP filter runs backwards in time over the postsynaptic
 * side, so the cost is per neuron and per spike, never per pair and tick. */
typedef struct {
    size_t ticks, rows, columns;
    const float *surprise; /* a row for each tick */
    size_t surprise_stride;
    const float *factor[PN_TRACES]; /* one for each tick */
    float slow_decay, fast_decay;
    const float *slow, *fast; /* the presynaptic traces before the window */
    const pn_arrival *arrivals;
    size_t arrival_count;
    float *sums[PN_TRACES]; /* rows by columns */
} pn_correlation;

/* A group is PN_LANES pairs with the same number of contacts. Their synapses fill that many rows of
 * PN_LANES, which follow those of the group before. */
typedef struct {
    size_t count;            /* the two arrays of pairs are padded to PN_WORD_BITS elements */
    const uint32_t *cells;   /* each pair's place in the matrices of sums and weights */
    const uint32_t *pairs;   /* and the element that keys its noise */
    const uint8_t *contacts; /* of each group, in rising order */
} pn_groups;

/* sweep: one pass over all synapses. It does what the two flags ask, then sets every pair's summed
 * weight from theta. */
typedef struct {
    pn_groups groups;
    const uint16_t *live; /* of each row: the lanes that are neither padding nor barred */
    uint16_t *functional; /* and those of them whose theta was above 0 after the last sweep */
    float *theta, *trace[PN_TRACES];
    float *summed;
    float theta_offset, theta_min, theta_max;

    bool add_window;
    const float *sums[PN_TRACES];
    float decay[PN_TRACES];
    float carry; /* of the old eligibility into the gradient */

    bool move_theta, hold_wiring, gaussian, laplace;
    const float *prior_shift; /* of each synapse, or NULL */
    float *momentum;          /* of each synapse, or NULL */
    float momentum_share;     /* of a move that goes into it */
    pn_key key;
    uint64_t update; /* counts the moves of theta */
    float step, prior_mean, prior_precision, gradient_gain, gradient_clip, noise_sd;

    void (*rewired)(void *context, uint32_t pair, bool born); /* may be NULL */
    void *context;

    /* Results. */
    pn_weighing weighing;
    int64_t born, retracted;
} pn_sweep;
