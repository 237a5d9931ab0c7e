#include <glib.h>

#include "core/kernels/kernels.h"

extern const pn_kernels pn_kernels_portable, pn_kernels_avx2, pn_kernels_avx512;

const pn_kernels *pn_kernels_select(void) {
    const char *wanted = g_getenv("PERENNIAL_KERNELS");
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2") || g_strcmp0(wanted, "portable") == 0)
        return &pn_kernels_portable;
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return has_avx512 && g_strcmp0(wanted, "avx2") != 0 ? &pn_kernels_avx512 : &pn_kernels_avx2;
}

const char *pn_kernels_name(void) {
    return pn_kernels_select()->name;
}

void pn_normals(pn_key key, uint64_t counter, float *out, size_t count) {
    pn_kernels_select()->normals(key, counter, out, count);
}
