#include "core/base/noise.h"

#include <string.h>
#include <xxhash.h>

#include "core/base/maths.h"

static uint64_t join(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static double unit_interval(uint64_t bits) {
    return (double)(bits >> 11) * 0x1p-53;
}

uint32_t pn_noise_stream(const char *name) {
    return XXH32(name, strlen(name), 0);
}

uint64_t pn_noise_seed(pn_key key, uint32_t element, uint64_t counter) {
    threefry4x32_ctr_t bits = pn_noise_bits(key, element, counter, 0);
    return join(bits.v[0], bits.v[1]);
}

double pn_noise_uniform(pn_key key, uint32_t element, uint64_t counter) {
    return unit_interval(pn_noise_seed(key, element, counter));
}

double pn_noise_normal(pn_key key, uint32_t element, uint64_t counter) {
    threefry4x32_ctr_t bits = pn_noise_bits(key, element, counter, 0);
    double radius = sqrt(-2 * pn_log(1 - unit_interval(join(bits.v[0], bits.v[1]))));
    return radius * pn_cos(2 * PN_PI * unit_interval(join(bits.v[2], bits.v[3])));
}
