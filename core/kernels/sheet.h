/* Arguments of the loops for Poisson inputs, stochastic neurons and the delivery of spikes.
 *
 * draw_block fills four rows of `elements` random words. A Poisson input takes half a word in each
 * tick. A stochastic neuron takes one word for two ticks, the second time with its halves swapped:
 * each use is uniform to 24 bits, and the two are independent to 16. */
#pragma once

#include "core/kernels/lanes.h"

enum { PN_BLOCK_ROWS = 4, PN_MAX_AXES = 3 };

/* tune: each cell's chance to fire in a tick, out of 65,536, from its distance to a point. */
typedef struct {
    size_t cells;
    int axes;
    const float *centres[PN_MAX_AXES]; /* in [-1, 1] */
    float sharpness[PN_MAX_AXES];      /* one over the width */
    bool wraps[PN_MAX_AXES];
    float base_hz, tick_s;
    const float *drive_hz; /* neither this nor `chances` is aligned or padded */
    uint16_t *chances;
} pn_tuning;

/* A postsynaptic potential is gain * (slow - fast), where both traces add up arriving weights. */
typedef struct {
    float slow_decay, fast_decay, gain;
    float *slow, *fast;
} pn_psp;

enum { PN_EXCITATORY, PN_INHIBITORY, PN_PSP_KINDS };

/* fire_sheet: one tick of all stochastic neurons. `surprise` receives each one's spike less its
 * probability. */
typedef struct {
    size_t size; /* padded */
    float tick_s;
    pn_psp psp[PN_PSP_KINDS];
    float *bias;
    float *resting;    /* refractory ticks still to come */
    float *refractory; /* ticks of rest after a spike */
    float *bias_rise;  /* in each tick */
    float *bias_fall;  /* at each spike */
    const float *drive;
    bool frozen;
} pn_sheet;

typedef struct {
    uint32_t stamp; /* the tick within the window */
    uint32_t pre;
} pn_arrival;

/* A projection whose spikes each add one row of `weights` to both traces of a potential. */
typedef struct {
    uint32_t first, size; /* the presynaptic neurons' bits */
    size_t columns;
    const float *weights;
    float *slow, *fast;
    pn_arrival *arrivals;                  /* may be NULL */
    uint32_t arrival_count, arrival_limit; /* the list has room for `size` more than the limit */
} pn_fanout;

/* deliver: passes the spikes that left `delay` ticks ago to the fanouts with that delay. It returns
 * true if a list of arrivals may overflow in the next tick. */
typedef struct {
    int delay;
    size_t words;
    const uint64_t *senders;   /* the bits that have a fanout */
    pn_fanout *const **routes; /* for each of those, its fanouts: NULL-ended */
} pn_delivery;
