/* Arguments of the loops for rate and LIF neurons and for dense weights. The files of
 * core/network/neurons and core/network/rules have the equations. */
#pragma once

#include "core/kernels/lanes.h"

/* fire_rate, fire_lif: one tick of a population. They return false if a potential is not finite. */
typedef struct {
    size_t size;       /* padded */
    const float *gate; /* 0 for a silenced neuron and for padding, otherwise 1 */
    float *potential;  /* before any reset */
    float leak, threshold, rest, resistance;
} pn_layer;

typedef enum { PN_ABCD, PN_OJA, PN_OJA_TRACE, PN_STDP } pn_update;
typedef enum { PN_UNBOUNDED, PN_CLIP, PN_NORMALISE, PN_LEAK } pn_bound;

enum { PN_MAX_COEFFICIENTS = 4, PN_PANEL = 2 * PN_LANES };

/* Under ABCD a synapse whose presynaptic neuron is silent changes by B post + D, which can be
 * summed for a whole column. So, with no bound or the leak, spikes need visit only their own rows:
 *
 *   the true change = left[row] * change + B * posts[column] + D * ticks
 *
 * The coefficients of such a matrix lack the rate, so that it can change between two visits. */
typedef struct {
    float *left;          /* the share of a row's change that the leak has left since its visit */
    float *posts, *ticks; /* leaky sums of rate * post, and of the rate */
    uint32_t *spiked;     /* scratch for the rows; NULL unless the matrix is lazy */
} pn_lazy;

/* A weight is base + change. A row belongs to a presynaptic neuron, or, to waste no lanes on a few
 * outputs, in a transposed matrix to a postsynaptic one. Absent synapses are all zeros. A pass goes
 * down PN_PANEL columns at a time, so a wide matrix keeps each such panel together in memory.
 *
 * forward: out = in + the weighted sum of `pre`.
 * learn: the last tick's update and the bound, and in the same pass `forward` with the new weights.
 * pass_lazily: `learn` for a lazy matrix, which has no panels; or without `last_pre`, `forward`.
 * catch_up: the true changes of a lazy matrix.
 * place: out[places[s]] = genes[s] * (gains[s] * rate), where no `gains` stand for ones. */
typedef struct {
    size_t rows, columns;
    size_t row_stride, panel_stride, size; /* in floats */
    bool transposed;
    float *base;
    float *change; /* NULL if the weights are fixed */

    pn_update update;
    float *scratch; /* as large as `out` */
    float *coefficient[PN_MAX_COEFFICIENTS];
    float rate;
    float *pre_trace, *post_trace;         /* of STDP, which learn also advances */
    float trace_keep;                      /* the share of those left after a tick */
    float amplitude, amplitude_per_weight; /* of STDP */

    pn_bound bound;
    float limit; /* of clip and normalise */
    float keep;  /* the share of the change that the leak leaves */
    pn_lazy lazy;
} pn_matrix;

static inline size_t pn_matrix_place(const pn_matrix *m, size_t row, size_t column) {
    return column / PN_PANEL * m->panel_stride + row * m->row_stride + column % PN_PANEL;
}
