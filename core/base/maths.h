/* Elementary functions that give the same bits on every processor, which libm does not promise.
 * Anything that a life's future depends on uses these. sqrt, fabs and floor are exact anyway. */
#pragma once

#include <math.h>

#define PN_PI 3.14159265358979323846

double pn_exp(double x);
double pn_log(double x);
double pn_pow(double x, double y);
double pn_sin(double x);
double pn_cos(double x);
double pn_atan2(double y, double x);

/* Makes this thread flush subnormal numbers to zero, as all code that changes a life must: a
 * decaying trace would otherwise crawl. Returns the mode to give back to pn_maths_leave. */
unsigned pn_maths_enter(void);
void pn_maths_leave(unsigned mode);
