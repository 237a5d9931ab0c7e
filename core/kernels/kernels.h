/* The vector loops. Each is written once, in loops/, and built for every instruction set; all
 * builds give the same bits (invariant 2). To that end a multiply is fused with an add only where
 * the source says so, and a sum across lanes always runs over PN_LANES partial sums in one order.
 */
#pragma once

#include "core/base/noise.h"
#include "core/kernels/layers.h"
#include "core/kernels/sampling.h"
#include "core/kernels/sheet.h"

/* X(result, name, parameters). The headers above describe the arguments. */
#define PN_KERNELS(X)                                                                              \
    X(void, normals, (pn_key key, uint64_t counter, float *out, size_t count))                     \
    X(void, draw_block, (pn_key key, uint64_t counter, uint32_t * out, size_t elements))           \
    X(void, tune, (const pn_tuning *tuning, const float *point, float peak_hz))                    \
    X(void, fire_inputs,                                                                           \
      (const uint16_t *chances, const uint32_t *noise, size_t count, const uint64_t *audible,      \
       uint64_t *spikes))                                                                          \
    X(bool, deliver, (const pn_delivery *delivery, const uint64_t *sent, uint32_t stamp))          \
    X(void, fire_sheet,                                                                            \
      (const pn_sheet *sheet, const uint32_t *noise, bool swapped, float *surprise,                \
       uint64_t *spikes))                                                                          \
    X(void, correlate, (const pn_correlation *window))                                             \
    X(void, sweep, (pn_sweep * sweep))                                                             \
    X(void, forward, (const pn_matrix *matrix, const float *pre, const float *in, float *out))     \
    X(void, learn,                                                                                 \
      (const pn_matrix *matrix, const float *last_pre, const float *last_post, const float *pre,   \
       const float *in, float *out))                                                               \
    X(void, pass_lazily,                                                                           \
      (const pn_matrix *matrix, const float *last_pre, const float *last_post, const float *pre,   \
       const float *in, float *out))                                                               \
    X(void, catch_up, (const pn_matrix *matrix, float *changes))                                   \
    X(void, place,                                                                                 \
      (const pn_matrix *matrix, const uint32_t *places, size_t count, const float *genes,          \
       const float *gains, float rate, float *out))                                                \
    X(pn_weighing, weigh, (const pn_matrix *matrix))                                               \
    X(bool, fire_rate, (const pn_layer *layer, const float *current, float *activity))             \
    X(bool, fire_lif,                                                                              \
      (const pn_layer *layer, const float *current, float *activity, uint64_t *spikes))

typedef struct {
    const char *name; /* "avx512", "avx2" or "portable" */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define PN_KERNEL_MEMBER(result, name, parameters) result(*name) parameters;
    PN_KERNELS(PN_KERNEL_MEMBER)
} pn_kernels;

/* The widest set that the processor has, or the one that the environment variable PERENNIAL_KERNELS
 * names if the processor has that. */
const pn_kernels *pn_kernels_select(void);
const char *pn_kernels_name(void);

/* Standard normal draws for elements 0 to count - 1. `out` needs no alignment or padding. */
void pn_normals(pn_key key, uint64_t counter, float *out, size_t count);
