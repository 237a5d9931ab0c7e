/* Rate and LIF neurons. */
#include "core/kernels/loops/vector.h"

INLINE uint32_t nonfinite(floats value) {
    return bits_of((lanes)~less(magnitude(value), splat(__builtin_inff())));
}

/* To an absolute 2e-7. Past 9 it rounds to 1 anyway. */
INLINE floats tanh_of(floats x) {
    floats grown = exp2_of(clamp(x, -9, 9) * (2 * LOG2_E));
    return (grown - 1.0F) / (grown + 1.0F);
}

bool KERNEL(fire_rate)(const pn_layer *layer, const float *current, float *activity) {
    uint32_t diverged = 0;
    for (size_t i = 0; i < layer->size; i += WIDTH) {
        floats potential = AT(current + i);
        AT(activity + i) = tanh_of(potential) * AT(layer->gate + i);
        AT(layer->potential + i) = potential;
        diverged |= nonfinite(potential);
    }
    return !diverged;
}

/* The reset of a neuron that fired waits until here, so that a decoder can read what it reached. */
bool KERNEL(fire_lif)(const pn_layer *layer, const float *current, float *activity,
                      uint64_t *spikes) {
    const pn_layer l = *layer;
    uint32_t diverged = 0;
    uint64_t word = 0;
    for (size_t i = 0; i < l.size; i += WIDTH) {
        floats potential = AT(l.potential + i);
        potential = choose(less(splat(l.threshold), potential), splat(l.rest), potential);
        potential = scaled_sum(AT(current + i), l.resistance,
                               scaled_sum(potential - l.rest, -l.leak, potential));
        lanes fired = less(splat(l.threshold), potential) & less(splat(0), AT(l.gate + i));
        AT(activity + i) = only(fired, splat(1));
        AT(l.potential + i) = potential;
        diverged |= nonfinite(potential);
        word = (i % PN_WORD_BITS ? word : 0) | (uint64_t)bits_of(fired) << i % PN_WORD_BITS;
        spikes[i / PN_WORD_BITS] = word;
    }
    return !diverged;
}
