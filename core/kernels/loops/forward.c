/* Reading and writing dense weights, without learning. */
#include "core/kernels/loops/weights.h"

void KERNEL(forward)(const pn_matrix *matrix, const float *pre, const float *in, float *out) {
    if (matrix->change)
        pass_all(matrix, (pass){.plastic = true, .pre = pre, .in = in, .out = out});
    else
        pass_all(matrix, (pass){.pre = pre, .in = in, .out = out});
}

/* Unless the matrix is transposed the places rise, and mostly by one. */
void KERNEL(place)(const pn_matrix *matrix, const uint32_t *places, size_t count,
                   const float *genes, const float *gains, float rate, float *out) {
    for (size_t s = 0; s < count;) {
        if (!matrix->transposed && s + WIDTH <= count &&
            places[s + WIDTH - 1] - places[s] == WIDTH - 1) {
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
                floats weight = weights_at(matrix, (pass){.plastic = matrix->change},
                                           row * matrix->columns + i, (side){0}, (side){0});
                squares[part] += weight * weight;
                weighing.functional +=
                    (size_t)__builtin_popcount(bits_of(less(splat(0), magnitude(weight))));
            }
        }
        weighing.squares += total(squares);
    }
    return weighing;
}
