/* The vector loops. Each is written once, in loops/, and built for every instruction set; all
 * builds give the same bits (invariant 2). */
#pragma once

#include <stddef.h>

#include "core/base/noise.h"

/* Arrays are aligned to 64 bytes and padded to a multiple of this many elements. */
enum { PN_LANES = 16 };

/* "avx512", "avx2" or "portable": the widest that the processor has, or the one that the
 * environment variable PERENNIAL_KERNELS names if the processor has that. */
const char *pn_kernels_name(void);

/* Standard normal draws for elements 0 to count - 1. `out` needs no alignment or padding. */
void pn_normals(pn_key key, uint64_t counter, float *out, size_t count);
