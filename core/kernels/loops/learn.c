/* One tick of plasticity on dense weights. The functions are templates over the update, the bound
 * and the layout, so that each combination is built as a loop without branches. */
#include "core/kernels/loops/vector.h"

/* The activity and the STDP trace of the neurons on one side of a vector of synapses. */
typedef struct {
    floats activity, trace;
} side;

INLINE floats update_of(const pn_matrix *m, pn_update update, size_t i, side pre, side post) {
    floats first = AT(m->coefficient[0] + i);
    floats change = AT(m->change + i);
    switch (update) {
    case PN_ABCD:
        return (first * post.activity + AT(m->coefficient[2] + i)) * pre.activity +
               (AT(m->coefficient[1] + i) * post.activity + AT(m->coefficient[3] + i));
    case PN_OJA:
        return first * post.activity * (pre.activity - post.activity * (AT(m->base + i) + change));
    case PN_OJA_TRACE:
        return post.activity * (first * pre.activity - post.activity * m->rate * change);
    case PN_STDP:
        break;
    }
    floats shift = (AT(m->base + i) + change) * m->amplitude_per_weight;
    return first * (m->amplitude - shift) * (pre.trace * post.activity) -
           AT(m->coefficient[1] + i) * (m->amplitude + shift) * (post.trace * pre.activity);
}

INLINE void learn_vector(const pn_matrix *m, pn_update update, pn_bound bound, size_t i, side pre,
                         side post) {
    floats change = AT(m->change + i);
    change = (bound == PN_LEAK ? change * m->keep : change) + update_of(m, update, i, pre, post);
    if (bound == PN_CLIP)
        change = clamp(AT(m->base + i) + change, -m->limit, m->limit) - AT(m->base + i);
    AT(m->change + i) = change;
}

/* `count` vectors of columns, whose side stays in registers down the rows. */
INLINE void learn_columns(const pn_matrix *m, pn_update update, pn_bound bound, bool transposed,
                          size_t column, int count, const float *pre, const float *post) {
    const float *of_rows = transposed ? post : pre;
    const float *row_traces = transposed ? m->post_trace : m->pre_trace;
    side columns[2];
    for (size_t v = 0; v < (size_t)count; v++) {
        size_t i = column + v * WIDTH;
        columns[v].activity = AT((transposed ? pre : post) + i);
        columns[v].trace =
            update == PN_STDP ? AT((transposed ? m->pre_trace : m->post_trace) + i) : splat(0);
    }
    for (size_t row = 0, i = column; row < m->rows; row++, i += m->columns) {
        side along = {splat(of_rows[row]), splat(update == PN_STDP ? row_traces[row] : 0)};
        for (size_t v = 0; v < (size_t)count; v++)
            learn_vector(m, update, bound, i + v * WIDTH, transposed ? columns[v] : along,
                         transposed ? along : columns[v]);
    }
}

INLINE void learn_layout(const pn_matrix *m, pn_update update, pn_bound bound, bool transposed,
                         const float *pre, const float *post) {
    size_t column = 0;
    for (; column + WIDTH < m->columns; column += (size_t)2 * WIDTH)
        learn_columns(m, update, bound, transposed, column, 2, pre, post);
    if (column < m->columns)
        learn_columns(m, update, bound, transposed, column, 1, pre, post);
}

INLINE void learn_bounded(const pn_matrix *m, pn_update update, pn_bound bound, const float *pre,
                          const float *post) {
    if (m->transposed)
        learn_layout(m, update, bound, true, pre, post);
    else
        learn_layout(m, update, bound, false, pre, post);
}

INLINE void learn_update(const pn_matrix *m, pn_update update, const float *pre,
                         const float *post) {
    if (m->bound == PN_LEAK)
        learn_bounded(m, update, PN_LEAK, pre, post);
    else if (m->bound == PN_CLIP)
        learn_bounded(m, update, PN_CLIP, pre, post);
    else
        learn_bounded(m, update, PN_UNBOUNDED, pre, post);
}

static void advance_trace(float *trace, const float *activity, size_t count, float keep) {
    for (size_t i = 0; i < count; i += WIDTH)
        AT(trace + i) = AT(trace + i) * keep + AT(activity + i);
}

/* Scales all weights so that the largest has the size of the limit. */
static void normalise(const pn_matrix *m) {
    size_t count = m->rows * m->columns;
    floats largest = splat(0);
    for (size_t i = 0; i < count; i += WIDTH)
        largest = larger(magnitude(AT(m->base + i) + AT(m->change + i)), largest);
    float peak = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        peak = MAX(peak, largest[lane]);
    float factor = peak > 0 ? m->limit / peak : 1;
    for (size_t i = 0; i < count; i += WIDTH)
        AT(m->change + i) = (AT(m->base + i) + AT(m->change + i)) * factor - AT(m->base + i);
}

void KERNEL(learn)(const pn_matrix *matrix, const float *pre, const float *post) {
    switch (matrix->update) {
    case PN_ABCD:
        learn_update(matrix, PN_ABCD, pre, post);
        break;
    case PN_OJA:
        learn_update(matrix, PN_OJA, pre, post);
        break;
    case PN_OJA_TRACE:
        learn_update(matrix, PN_OJA_TRACE, pre, post);
        break;
    case PN_STDP:
        advance_trace(matrix->pre_trace, pre, matrix->transposed ? matrix->columns : matrix->rows,
                      matrix->trace_keep);
        advance_trace(matrix->post_trace, post, matrix->transposed ? matrix->rows : matrix->columns,
                      matrix->trace_keep);
        learn_update(matrix, PN_STDP, pre, post);
        break;
    }
    if (matrix->bound == PN_NORMALISE)
        normalise(matrix);
}
