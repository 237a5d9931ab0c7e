/* Keyed noise, PN_LANES elements at a time. */
#pragma once

#include "core/kernels/loops/vector.h"

/* Writes the four words of each element to four rows, `stride` apart. The compiler vectorises it.
 */
INLINE void draw_lanes(pn_key key, const uint32_t *restrict elements, uint64_t counter,
                       uint32_t part, uint32_t *restrict out, size_t stride) {
    uint32_t drawn[4][PN_LANES];
    for (int lane = 0; lane < PN_LANES; lane++) {
        threefry4x32_ctr_t bits = pn_noise_bits(key, elements[lane], counter, part);
        for (int word = 0; word < 4; word++)
            drawn[word][lane] = bits.v[word];
    }
    for (size_t word = 0; word < 4; word++)
        memcpy(out + word * stride, drawn[word], sizeof drawn[word]);
}

/* Box-Muller: two standard normal draws from two words. The tails end near 5.8. */
INLINE void normal_pair(words first, words second, float *a, float *b) {
    floats radius = INTRINSIC(sqrt_ps)(-2.0F * (floats)SLEEF(logf)(1.0F - uniform(first)));
    __auto_type direction = SLEEF(sincospif)(2.0F * uniform(second));
    AT(a) = radius * (floats)direction.x;
    AT(b) = radius * (floats)direction.y;
}

/* Four rows of words into four rows of standard normal draws. */
INLINE void to_normals(const uint32_t *bits, float *out) {
    for (size_t row = 0; row < 4; row += 2)
        for (size_t i = row * PN_LANES; i < (row + 1) * PN_LANES; i += WIDTH)
            normal_pair(WORDS_AT(bits + i), WORDS_AT(bits + i + PN_LANES), out + i,
                        out + i + PN_LANES);
}
