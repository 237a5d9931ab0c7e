/* Running one test on each instruction set. */
#pragma once

#include "core/kernels/kernels.h"

/* Selects the `index`th set, from the portable one up, for whatever is built next. Returns false,
 * and selects the default again, once the processor has no more. */
static inline bool select_kernels(size_t index) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    if (index < G_N_ELEMENTS(names) && g_setenv("PERENNIAL_KERNELS", names[index], true) &&
        g_str_equal(pn_kernels_name(), names[index]))
        return true;
    g_unsetenv("PERENNIAL_KERNELS");
    return false;
}
