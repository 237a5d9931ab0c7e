/* Reading dense weights. */
#include "core/kernels/loops/vector.h"

INLINE floats weights_at(const pn_matrix *m, size_t i, bool plastic) {
    return plastic ? AT(m->base + i) + AT(m->change + i) : AT(m->base + i);
}

/* `count` vectors of columns. Even and odd rows add up apart, to shorten the chain of additions. */
INLINE void forward_columns(const pn_matrix *m, size_t column, int count, const float *pre,
                            const float *in, float *out, bool plastic) {
    floats even[2] = {splat(0), splat(0)};
    floats odd[2] = {splat(0), splat(0)};
    size_t row = 0;
    size_t i = column;
    for (; row + 1 < m->rows; row += 2, i += 2 * m->columns) {
        for (size_t v = 0; v < (size_t)count; v++) {
            even[v] += weights_at(m, i + v * WIDTH, plastic) * pre[row];
            odd[v] += weights_at(m, i + m->columns + v * WIDTH, plastic) * pre[row + 1];
        }
    }
    for (size_t v = 0; v < (size_t)count; v++) {
        if (row < m->rows)
            even[v] += weights_at(m, i + v * WIDTH, plastic) * pre[row];
        AT(out + column + v * WIDTH) = (even[v] + odd[v]) + AT(in + column + v * WIDTH);
    }
}

/* There are fewer than PN_LANES rows, whose sums make up one whole vector for the next reader. */
INLINE void forward_transposed(const pn_matrix *m, const float *pre, const float *in, float *out,
                               bool plastic) {
    floats sums[PARTS];
    for (size_t part = 0; part < PARTS; part++)
        sums[part] = AT(in + part * WIDTH);
    for (size_t row = 0; row < m->rows; row++) {
        floats parts[PARTS];
        for (size_t part = 0; part < PARTS; part++) {
            parts[part] = splat(0);
            for (size_t i = part * WIDTH; i < m->columns; i += PN_LANES)
                parts[part] += weights_at(m, row * m->columns + i, plastic) * AT(pre + i);
        }
        floats *sum = &sums[row / WIDTH];
        *sum = choose(lanes_of(1U << row % WIDTH), *sum + total(parts), *sum);
    }
    for (size_t part = 0; part < PARTS; part++)
        AT(out + part * WIDTH) = sums[part];
}

INLINE void forward_all(const pn_matrix *m, const float *pre, const float *in, float *out,
                        bool plastic) {
    if (m->transposed) {
        forward_transposed(m, pre, in, out, plastic);
        return;
    }
    size_t column = 0;
    for (; column + WIDTH < m->columns; column += (size_t)2 * WIDTH)
        forward_columns(m, column, 2, pre, in, out, plastic);
    if (column < m->columns)
        forward_columns(m, column, 1, pre, in, out, plastic);
}

void KERNEL(forward)(const pn_matrix *matrix, const float *pre, const float *in, float *out) {
    if (matrix->change)
        forward_all(matrix, pre, in, out, true);
    else
        forward_all(matrix, pre, in, out, false);
}

pn_weighing KERNEL(weigh)(const pn_matrix *matrix) {
    pn_weighing weighing = {0};
    for (size_t row = 0; row < matrix->rows; row++) {
        floats squares[PARTS];
        for (size_t part = 0; part < PARTS; part++) {
            squares[part] = splat(0);
            for (size_t i = part * WIDTH; i < matrix->columns; i += PN_LANES) {
                floats weight = weights_at(matrix, row * matrix->columns + i, matrix->change);
                squares[part] += weight * weight;
                weighing.functional +=
                    (size_t)__builtin_popcount(bits_of(less(splat(0), magnitude(weight))));
            }
        }
        weighing.squares += total(squares);
    }
    return weighing;
}
