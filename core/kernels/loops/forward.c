/* Reading and writing dense weights, without learning. */
#include "core/kernels/loops/weights.h"

void KERNEL(forward)(const pn_matrix *matrix, const float *pre, const float *in, float *out) {
    if (matrix->change)
        pass_all(matrix, (pass){.plastic = true, .pre = pre, .in = in, .out = out});
    else
        pass_all(matrix, (pass){.pre = pre, .in = in, .out = out});
}

INLINE bool are_in_a_row(const uint32_t *places) {
    static const uint32_t lane[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    words astray = (WORDS_AT(places) - WORDS_AT(lane)) ^ places[0];
    return !bits_of(less(splat(0), to_floats(astray & INT32_MAX)));
}

/* Unless the matrix is transposed, most places follow the one before. */
void KERNEL(place)(const pn_matrix *matrix, const uint32_t *places, size_t count,
                   const float *genes, const float *gains, float rate, float *out) {
    for (size_t s = 0; s < count;) {
        if (!matrix->transposed && s + WIDTH <= count && are_in_a_row(places + s)) {
            AT(out + places[s]) = AT(genes + s) * (gains ? AT(gains + s) * rate : splat(rate));
            s += WIDTH;
        } else {
            out[places[s]] = genes[s] * (gains ? gains[s] * rate : rate);
            s++;
        }
    }
}

pn_weighing KERNEL(weigh)(const pn_matrix *matrix) {
    pn_weighing weighing = {0};
    for (size_t row = 0; row < matrix->rows; row++) {
        floats squares[PARTS];
        for (size_t part = 0; part < PARTS; part++) {
            squares[part] = splat(0);
            for (size_t i = part * WIDTH; i < matrix->columns; i += PN_LANES) {
                floats weight =
                    matrix->lazy.spiked
                        ? lazy_weights(matrix, row, i)
                        : weights_at(matrix, (pass){.plastic = matrix->change},
                                     pn_matrix_place(matrix, row, i), (side){0}, (side){0});
                squares[part] += weight * weight;
                weighing.functional +=
                    (size_t)__builtin_popcount(bits_of(less(splat(0), magnitude(weight))));
            }
        }
        weighing.squares += total(squares);
    }
    return weighing;
}
