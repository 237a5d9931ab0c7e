/* This build's table of loops. */
#include "core/kernels/loops/vector.h"

#define ROW(result, name, parameters) .name = KERNEL(name),

const pn_kernels KERNEL(kernels) = {.name = G_STRINGIFY(PN_ISA), PN_KERNELS(ROW)};
