/* ABCD that visits only the rows of neurons that spike. pn_lazy has the equations. */
#include "core/kernels/loops/weights.h"

enum { BLOCK = 4 }; /* vectors of columns whose sums stay in registers */

/* Lists the rows whose neuron spiked, and returns their number. */
INLINE size_t list_spikes(const pn_matrix *m, const float *activity) {
    size_t count = 0;
    for (size_t row = 0; row < m->rows; row += WIDTH) {
        uint32_t inside = (1U << MIN(m->rows - row, WIDTH)) - 1;
        count += list_lanes(bits_of(less(splat(0), AT(activity + row))) & inside, (uint32_t)row,
                            m->lazy.spiked + count);
    }
    return count;
}

INLINE void learn_rows(const pn_matrix *m, size_t spikes, const float *post, size_t column,
                       size_t vectors) {
    floats posts[BLOCK];
    for (size_t v = 0; v < vectors; v++)
        posts[v] = AT(post + column + v * WIDTH) * m->rate;
    for (size_t s = 0; s < spikes; s++) {
        size_t row = m->lazy.spiked[s];
        for (size_t v = 0, i = row * m->columns + column; v < vectors; v++, i += WIDTH)
            AT(m->change + i) = scaled_sum(
                AT(m->change + i), m->lazy.left[row],
                fused(AT(m->coefficient[0] + i), posts[v], AT(m->coefficient[2] + i) * m->rate));
    }
}

INLINE void learn_tick(const pn_matrix *m, const float *pre, const float *post) {
    const pn_lazy *lazy = &m->lazy;
    float keep = m->bound == PN_LEAK ? m->keep : 1;
    size_t spikes = list_spikes(m, pre);
    for (size_t row = 0; m->bound == PN_LEAK && row < m->rows; row += WIDTH)
        AT(lazy->left + row) *= keep;
    size_t column = 0;
    for (; column + (size_t)2 * WIDTH <= m->columns; column += (size_t)2 * WIDTH)
        learn_rows(m, spikes, post, column, 2);
    if (column < m->columns)
        learn_rows(m, spikes, post, column, 1);

    for (size_t row = 0; row < m->rows; row += WIDTH)
        AT(lazy->left + row) =
            choose(less(splat(0), AT(pre + row)), splat(1), AT(lazy->left + row));
    for (size_t i = 0; i < m->columns; i += WIDTH)
        AT(lazy->posts + i) = scaled_sum(AT(post + i), m->rate, AT(lazy->posts + i) * keep);
    *lazy->ticks = *lazy->ticks * keep + m->rate;
}

INLINE void add_rows(const pn_matrix *m, size_t spikes, const float *in, float *out, size_t column,
                     size_t vectors) {
    floats sums[BLOCK];
    for (size_t v = 0; v < vectors; v++)
        sums[v] = AT(in + column + v * WIDTH);
    for (size_t s = 0; s < spikes; s++)
        for (size_t v = 0; v < vectors; v++)
            sums[v] += lazy_weights(m, m->lazy.spiked[s], column + v * WIDTH);
    for (size_t v = 0; v < vectors; v++)
        AT(out + column + v * WIDTH) = sums[v];
}

void KERNEL(pass_lazily)(const pn_matrix *matrix, const float *last_pre, const float *last_post,
                         const float *pre, const float *in, float *out) {
    const pn_matrix m = *matrix;
    if (last_pre)
        learn_tick(&m, last_pre, last_post);
    size_t spikes = list_spikes(&m, pre);
    size_t column = 0;
    for (; column + (size_t)BLOCK * WIDTH <= m.columns; column += (size_t)BLOCK * WIDTH)
        add_rows(&m, spikes, in, out, column, BLOCK);
    for (; column + (size_t)2 * WIDTH <= m.columns; column += (size_t)2 * WIDTH)
        add_rows(&m, spikes, in, out, column, 2);
    if (column < m.columns)
        add_rows(&m, spikes, in, out, column, 1);
}

void KERNEL(catch_up)(const pn_matrix *matrix, float *changes) {
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column += WIDTH)
            AT(changes + row * matrix->columns + column) = lazy_changes(matrix, row, column);
}
