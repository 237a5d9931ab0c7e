/* Vectors of the width that this file is being built for, and the few operations that C's own
 * operators lack. Nothing else in the loops knows the instruction set. */
#pragma once

#include <glib.h>
#include <immintrin.h>
#include <sleef.h>
#include <string.h>

#include "core/kernels/kernels.h"

/* KERNEL(name) is this build's function for that member of pn_kernels. */
#define KERNEL(name) G_PASTE(pn_##name##_, PN_ISA)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define DECLARE_KERNEL(result, name, parameters) result KERNEL(name) parameters;
PN_KERNELS(DECLARE_KERNEL)

/* A function that is always inlined: with constant arguments it serves as a template. */
#define INLINE static inline __attribute__((always_inline))

#if defined(__AVX512F__)
#define WIDTH 16
#define INTRINSIC(name) _mm512_##name
#define SLEEF(name) Sleef_cinz_##name##16_u35avx512fnofma
#elif defined(__AVX2__)
#define WIDTH 8
#define INTRINSIC(name) _mm256_##name
#define SLEEF(name) Sleef_cinz_##name##8_u35avx
#else
#define WIDTH 4
#define INTRINSIC(name) _mm_##name
#define SLEEF(name) Sleef_cinz_##name##4_u35sse2
#endif

enum { PARTS = PN_LANES / WIDTH }; /* vectors in PN_LANES */

typedef float floats __attribute__((vector_size(WIDTH * 4), aligned(4)));
typedef int32_t ints __attribute__((vector_size(WIDTH * 4), aligned(4)));
typedef uint32_t words __attribute__((vector_size(WIDTH * 4), aligned(4)));
typedef uint16_t halves __attribute__((vector_size(WIDTH * 4), aligned(4), may_alias));

/* The vector that starts at an element, to read or to assign. */
#define AT(pointer) (*(floats *)(pointer))
#define WORDS_AT(pointer) (*(words *)(pointer))

INLINE floats splat(float value) {
    return INTRINSIC(set1_ps)(value);
}

/* `lanes` is a set of a vector's lanes, and takes &, | and ~. */
#if WIDTH == 16

typedef __mmask16 lanes;

INLINE lanes less(floats a, floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE floats choose(lanes where, floats chosen, floats otherwise) {
    return _mm512_mask_blend_ps(where, otherwise, chosen);
}

INLINE uint32_t bits_of(lanes set) {
    return set;
}

INLINE lanes lanes_of(uint32_t bits) {
    return (lanes)bits;
}

INLINE uint32_t bits_of_less(halves a, halves b) {
    return _mm512_cmplt_epu16_mask((__m512i)a, (__m512i)b);
}

/* Lists `first` plus the number of each set bit, and returns how many. It may write a vector. */
INLINE size_t list_lanes(uint32_t bits, uint32_t first, uint32_t *list) {
    words numbers = (words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + first;
    WORDS_AT(list) = (words)_mm512_maskz_compress_epi32((lanes)bits, (__m512i)numbers);
    return (size_t)__builtin_popcount(bits);
}

#else

typedef ints lanes;

INLINE lanes less(floats a, floats b) {
    return a < b;
}

INLINE floats choose(lanes where, floats chosen, floats otherwise) {
    return (floats)((where & (ints)chosen) | (~where & (ints)otherwise));
}

INLINE uint32_t bits_of(lanes set) {
    return (uint32_t)INTRINSIC(movemask_ps)((floats)set);
}

INLINE lanes lanes_of(uint32_t bits) {
    static const uint32_t bit_of_lane[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (WORDS_AT(bit_of_lane) & bits) != 0;
}

INLINE uint32_t bits_of_less(halves a, halves b) {
    union {
        halves all;
        __m128i half[2];
    } below = {.half = {{0}, {0}}};
    below.all = (halves)(a < b);
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(below.half[0], below.half[1]));
}

INLINE size_t list_lanes(uint32_t bits, uint32_t first, uint32_t *list) {
    size_t count = 0;
    for (uint32_t lane = 0; lane < WIDTH; count += bits >> lane++ & 1)
        list[count] = first + lane;
    return count;
}

#endif

/* a * b + c, rounded once. */
#if WIDTH > 4

INLINE floats fused(floats a, floats b, floats c) {
    return INTRINSIC(fmadd_ps)(a, b, c);
}

#else

/* The product of two floats is exact as a double. An inexact sum is rounded to its odd neighbour,
 * after which rounding to a float gives what one rounding would (Boldo and Melquiond, 2008). */
INLINE floats fused_pair(floats a, floats b, floats c) {
    __m128d product = _mm_cvtps_pd(a) * _mm_cvtps_pd(b);
    __m128d addend = _mm_cvtps_pd(c);
    __m128d sum = product + addend;
    __m128d taken = sum - product;
    __m128d lost = (product - (sum - taken)) + (addend - taken);
    __m128i inexact = (__m128i)_mm_cmpgt_pd(lost * lost, _mm_setzero_pd());
    __m128i too_large = (__m128i)_mm_cmplt_pd(lost * sum, _mm_setzero_pd());
    return _mm_cvtpd_ps((__m128d)(((__m128i)sum + too_large) | (inexact & 1)));
}

INLINE floats fused(floats a, floats b, floats c) {
    return _mm_movelh_ps(fused_pair(a, b, c),
                         fused_pair(_mm_movehl_ps(a, a), _mm_movehl_ps(b, b), _mm_movehl_ps(c, c)));
}

#endif

INLINE floats scaled_sum(floats a, float factor, floats c) {
    return fused(a, splat(factor), c);
}

INLINE floats line(floats x, float slope, float offset) {
    return fused(x, splat(slope), splat(offset));
}

INLINE floats only(lanes where, floats value) {
    return choose(where, value, splat(0));
}

INLINE floats smaller(floats a, floats b) {
    return INTRINSIC(min_ps)(a, b);
}

INLINE floats larger(floats a, floats b) {
    return INTRINSIC(max_ps)(a, b);
}

/* A NaN stays a NaN. */
INLINE floats clamp(floats value, float low, float high) {
    return smaller(splat(high), larger(splat(low), value));
}

INLINE floats magnitude(floats value) {
    return (floats)((words)value & 0x7FFFFFFFU);
}

/* For words below 2^31. */
INLINE floats to_floats(words value) {
    return __builtin_convertvector((ints)value, floats);
}

/* The top 24 bits, as a number in [0, 1). */
INLINE floats uniform(words bits) {
    return to_floats(bits >> 8) * 0x1p-24F;
}

#define LOG2_E 1.44269504F

/* 2^x for |x| < 126, to a relative 3e-7: a polynomial for the fraction, and the whole part added to
 * the exponent's bits. Adding 1.5 * 2^23 rounds x and leaves the whole part in the low bits. */
INLINE floats exp2_of(floats x) {
    floats shifted = x + 0x1.8p23F;
    floats f = x - (shifted - 0x1.8p23F);
    floats f2 = f * f;
    floats low = line(f, 0.693146978F, 1);
    floats middle = line(f, 0.0555073375F, 0.240222421F);
    floats high = line(f, 0.00132647271F, 0.00967151286F);
    floats power = fused(fused(high, f2, middle), f2, low);
    return (floats)((words)power + ((words)shifted << 23));
}

INLINE floats exp_of(floats x) {
    return exp2_of(clamp(x, -80, 80) * LOG2_E);
}

/* The sum of PN_LANES partial sums, by halves. */
INLINE float total(const floats parts[PARTS]) {
    typedef float four __attribute__((vector_size(16)));
    union {
        floats whole[PARTS];
        four quarter[4];
    } sums;
    for (int part = 0; part < PARTS; part++)
        sums.whole[part] = parts[part];
    four sum = (sums.quarter[0] + sums.quarter[2]) + (sums.quarter[1] + sums.quarter[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}
