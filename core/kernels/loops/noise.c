#include "core/kernels/kernels.h"
