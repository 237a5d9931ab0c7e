/* Poisson inputs, the delivery of spikes and stochastic neurons. */
#include "core/kernels/loops/vector.h"

#define POTENTIAL_CAP 11.0F

void KERNEL(tune)(const pn_tuning *tuning, const float *point, float peak_hz) {
    const pn_tuning t = *tuning;
    for (size_t first = 0; first < t.cells; first += PN_LANES) {
        float rate_hz[PN_LANES];
        for (size_t i = 0; i < PN_LANES; i += WIDTH) {
            floats squares = splat(0);
            for (int axis = 0; axis < t.axes; axis++) {
                floats distance = magnitude(AT(t.centres[axis] + first + i) - point[axis]);
                if (t.wraps[axis])
                    distance = smaller(distance, 2.0F - distance);
                distance *= t.sharpness[axis];
                squares += distance * distance;
            }
            AT(rate_hz + i) = t.base_hz + peak_hz * exp_of(-0.5F * squares);
        }
        for (size_t i = 0; i < MIN(PN_LANES, t.cells - first); i++) {
            float chance = (rate_hz[i] + t.drive_hz[first + i]) * (t.tick_s * 65536) + 0.5F;
            chance = chance > 0 ? chance : 0;
            t.chances[first + i] = (uint16_t)(int32_t)(chance < 65535 ? chance : 65535);
        }
    }
}

/* Reads whole words of neurons: the chances past `count` are 0. */
void KERNEL(fire_inputs)(const uint16_t *chances, const uint32_t *noise, size_t count,
                         const uint64_t *audible, uint64_t *spikes) {
    for (size_t first = 0; first < count; first += PN_WORD_BITS) {
        uint64_t word = 0;
        for (size_t i = 0; i < PN_WORD_BITS; i += (size_t)2 * WIDTH)
            word |= (uint64_t)bits_of_less(*(const halves *)(noise + (first + i) / 2),
                                           *(const halves *)(chances + first + i))
                    << i;
        spikes[first / PN_WORD_BITS] = word & audible[first / PN_WORD_BITS];
    }
}

INLINE bool deliver_spike(pn_fanout *const *route, uint32_t slot, uint32_t stamp) {
    bool full = false;
    do {
        pn_fanout *fanout = *route;
        uint32_t pre = slot - fanout->first;
        const size_t columns = fanout->columns;
        const float *row = fanout->weights + pre * columns;
        float *slow = fanout->slow;
        float *fast = fanout->fast;
        for (size_t i = 0; i < columns; i += WIDTH) {
            floats weights = AT(row + i);
            AT(slow + i) += weights;
            AT(fast + i) += weights;
        }
        if (fanout->arrivals)
            fanout->arrivals[fanout->arrival_count++] = (pn_arrival){stamp, pre};
        full |= fanout->arrival_count > fanout->arrival_limit;
    } while (*++route);
    return full;
}

/* Spikes are few and fall anywhere, so one loop takes those of many words: every loop's end costs a
 * wrong guess of the processor. */
bool KERNEL(deliver)(const pn_delivery *delivery, const uint64_t *sent, uint32_t stamp) {
    bool full = false;
    for (size_t first = 0; first < delivery->words; first += PN_WORD_BITS) {
        uint64_t left[PN_WORD_BITS];
        uint64_t busy = 0;
        for (size_t word = MIN(PN_WORD_BITS, delivery->words - first); word-- > 0;) {
            left[word] = sent[first + word] & delivery->senders[first + word];
            busy = 2 * busy + (left[word] != 0);
        }
        while (busy) {
            size_t word = (size_t)__builtin_ctzll(busy);
            size_t slot = (first + word) * PN_WORD_BITS + (size_t)__builtin_ctzll(left[word]);
            left[word] &= left[word] - 1;
            busy &= busy - (left[word] == 0);
            full |= deliver_spike(delivery->routes[slot], (uint32_t)slot, stamp);
        }
    }
    return full;
}

INLINE floats add_psp(const pn_psp *psp, size_t i, floats potential) {
    floats slow = AT(psp->slow + i) * psp->slow_decay;
    floats fast = AT(psp->fast + i) * psp->fast_decay;
    AT(psp->slow + i) = slow;
    AT(psp->fast + i) = fast;
    return scaled_sum(slow - fast, psp->gain, potential);
}

/* 1 - exp(-h). The Pade form keeps its precision for the small h of nearly every tick. */
INLINE floats probability_of(floats h) {
    floats small = h / fused(line(h, 1.0F / 12, 0.5F), h, splat(1));
    lanes large = less(splat(0.25F), h);
    return G_UNLIKELY(bits_of(large)) ? choose(large, 1.0F - exp_of(-h), small) : small;
}

/* Short loops let the processor overlap their iterations. `surprise` carries each loop's result to
 * the next. */
void KERNEL(fire_sheet)(const pn_sheet *sheet, const uint32_t *noise, bool swapped, float *surprise,
                        uint64_t *spikes) {
    const pn_sheet s = *sheet;
    for (size_t i = 0; i < s.size; i += WIDTH) {
        floats potential = add_psp(&s.psp[PN_EXCITATORY], i, AT(s.bias + i) + AT(s.drive + i));
        potential = add_psp(&s.psp[PN_INHIBITORY], i, potential);
        AT(surprise + i) = clamp(potential, -60, POTENTIAL_CAP) * LOG2_E;
    }
    for (size_t i = 0; i < s.size; i += WIDTH)
        AT(surprise + i) =
            only(less(AT(s.resting + i), splat(0.5F)), exp2_of(AT(surprise + i)) * s.tick_s);
    uint64_t word = 0;
    for (size_t i = 0; i < s.size; i += WIDTH) {
        floats probability = probability_of(AT(surprise + i));
        words bits = WORDS_AT(noise + i);
        lanes fired = less(uniform(swapped ? bits << 16 | bits >> 16 : bits), probability);
        AT(surprise + i) = only(fired, splat(1)) - probability;
        AT(s.resting + i) =
            choose(fired, AT(s.refractory + i), larger(AT(s.resting + i) - 1.0F, splat(0)));
        if (!s.frozen)
            AT(s.bias + i) += AT(s.bias_rise + i) - only(fired, AT(s.bias_fall + i));
        word = (i % PN_WORD_BITS ? word : 0) | (uint64_t)bits_of(fired) << i % PN_WORD_BITS;
        spikes[i / PN_WORD_BITS] = word;
    }
}
