/* Keyed noise, DRAW_LANES elements at a time: one vector alone would wait on its own rounds. */
#pragma once

#include "core/kernels/loops/vector.h"

enum { DRAW_LANES = PN_WORD_BITS };

/* Writes the four words of each element to four rows, `stride` apart. */
INLINE void draw_lanes(pn_key key, const uint32_t *restrict elements, uint64_t counter,
                       uint32_t part, uint32_t *restrict out, size_t stride, int count) {
    uint32_t drawn[4][DRAW_LANES];
    for (int lane = 0; lane < count; lane++) {
        threefry4x32_ctr_t bits = pn_noise_bits(key, elements[lane], counter, part);
        for (int word = 0; word < 4; word++)
            drawn[word][lane] = bits.v[word];
    }
    for (size_t word = 0; word < 4; word++)
        memcpy(out + word * stride, drawn[word], (size_t)count * sizeof *out);
}

/* Box-Muller: two standard normal draws from two words. The tails end near 5.8. */
INLINE void normal_pair(words first, words second, float *a, float *b) {
    floats radius = INTRINSIC(sqrt_ps)(-2.0F * (floats)SLEEF(logf)(1.0F - uniform(first)));
    __auto_type direction = SLEEF(sincospif)(2.0F * uniform(second));
    AT(a) = radius * (floats)direction.x;
    AT(b) = radius * (floats)direction.y;
}

/* `count` words, a multiple of 2 * PN_LANES, into as many standard normal draws. */
INLINE void to_normals(const uint32_t *bits, float *out, size_t count) {
    for (size_t i = 0; i < count / 2; i += WIDTH)
        normal_pair(WORDS_AT(bits + i), WORDS_AT(bits + count / 2 + i), out + i,
                    out + count / 2 + i);
}
