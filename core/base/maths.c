#include "core/base/maths.h"

#include <pmmintrin.h>
#include <sleef.h>

double pn_exp(double x) {
    return Sleef_cinz_expd1_u10purec(x);
}

double pn_log(double x) {
    return Sleef_cinz_logd1_u10purec(x);
}

double pn_pow(double x, double y) {
    return Sleef_cinz_powd1_u10purec(x, y);
}

double pn_sin(double x) {
    return Sleef_cinz_sind1_u35purec(x);
}

double pn_cos(double x) {
    return Sleef_cinz_cosd1_u35purec(x);
}

double pn_atan2(double y, double x) {
    return Sleef_cinz_atan2d1_u35purec(y, x);
}

unsigned pn_maths_enter(void) {
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
}

void pn_maths_leave(unsigned mode) {
    _mm_setcsr(mode);
}
