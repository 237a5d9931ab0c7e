/* Keyed noise, DRAW_LANES elements at a time: one vector alone would wait on its own rounds. */
#pragma once

#include "core/kernels/loops/vector.h"

enum { DRAW_LANES = PN_WORD_BITS };

/* One round of Threefry4x32. Every fourth ends by adding the key. */
INLINE void mix(words x[4], int round, const uint32_t keys[5]) {
    static const int turns[][2] = {{R_32x4_0_0, R_32x4_0_1}, {R_32x4_1_0, R_32x4_1_1},
                                   {R_32x4_2_0, R_32x4_2_1}, {R_32x4_3_0, R_32x4_3_1},
                                   {R_32x4_4_0, R_32x4_4_1}, {R_32x4_5_0, R_32x4_5_1},
                                   {R_32x4_6_0, R_32x4_6_1}, {R_32x4_7_0, R_32x4_7_1}};
    for (int half = 0; half < 2; half++) {
        words *sum = &x[half ? 2 : 0];
        words *mixed = &x[half == round % 2 ? 1 : 3];
        int turn = turns[round % 8][half];
        *sum += *mixed;
        *mixed = (*mixed << turn | *mixed >> (32 - turn)) ^ *sum;
    }
    if (round % 4 < 3)
        return;
    int injection = (round + 1) / 4;
    for (int word = 0; word < 4; word++)
        x[word] += keys[(word + injection) % 5] + (word == 3 ? (uint32_t)injection : 0);
}

/* pn_noise_bits for `count` vectors of elements. Random123 has Threefry only for scalars, which no
 * compiler both vectorises and interleaves. */
INLINE void draw_vectors(pn_key key, const uint32_t *elements, uint64_t counter, uint32_t part,
                         uint32_t *out, size_t stride, size_t count) {
    uint32_t keys[5] = {(uint32_t)key.seed, (uint32_t)(key.seed >> 32), key.purpose, key.stream};
    keys[4] = SKEIN_KS_PARITY32 ^ keys[0] ^ keys[1] ^ keys[2] ^ keys[3];
    const uint32_t place[4] = {0, (uint32_t)counter, (uint32_t)(counter >> 32), part};
    words x[4][4];
    for (size_t v = 0; v < count; v++)
        for (size_t word = 0; word < 4; word++)
            x[v][word] =
                (word ? (words){0} : WORDS_AT(elements + v * WIDTH)) + (place[word] + keys[word]);
#pragma GCC unroll 12
    for (int round = 0; round < PN_NOISE_ROUNDS; round++)
#pragma GCC unroll 4
        for (size_t v = 0; v < count; v++)
            mix(x[v], round, keys);
    for (size_t v = 0; v < count; v++)
        for (size_t word = 0; word < 4; word++)
            WORDS_AT(out + word * stride + v * WIDTH) = x[v][word];
}

/* Writes the four words of `count` elements to four rows, `stride` apart. */
INLINE void draw_lanes(pn_key key, const uint32_t *elements, uint64_t counter, uint32_t part,
                       uint32_t *out, size_t stride, int count) {
    int at_once = WIDTH == PN_LANES ? count / WIDTH : 2; /* what the registers hold */
    for (int first = 0; first < count; first += at_once * WIDTH)
        draw_vectors(key, elements + first, counter, part, out + first, stride, (size_t)at_once);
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
