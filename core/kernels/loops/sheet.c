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

/* `count` is padded to 2 * PN_LANES. */
void KERNEL(fire_inputs)(const uint16_t *chances, const uint32_t *noise, size_t count,
                         uint64_t *spikes) {
    for (size_t first = 0; first < count; first += PN_WORD_BITS) {
        uint64_t word = 0;
        for (size_t i = first; i < MIN(first + PN_WORD_BITS, count); i += (size_t)2 * WIDTH) {
            uint64_t fired =
                bits_of_less(*(const halves *)(noise + i / 2), *(const halves *)(chances + i));
            word |= fired << (i - first);
        }
        spikes[first / PN_WORD_BITS] = word;
    }
}

INLINE void deliver_word(pn_fanout *fanout, uint64_t spikes, uint32_t first_pre, uint32_t stamp) {
    for (; spikes; spikes &= spikes - 1) {
        uint32_t pre = first_pre + (uint32_t)__builtin_ctzll(spikes);
        const float *row = fanout->weights + pre * fanout->columns;
        float *arriving = fanout->arriving;
        for (size_t i = 0; i < fanout->columns; i += WIDTH)
            AT(arriving + i) += AT(row + i);
        if (fanout->arrivals)
            fanout->arrivals[fanout->arrival_count++] = (pn_arrival){stamp, pre};
    }
}

bool KERNEL(deliver)(pn_fanout *fanouts, int count, const pn_ring *spikes, int64_t tick,
                     uint32_t stamp) {
    bool full = false;
    for (pn_fanout *fanout = fanouts; fanout < fanouts + count; fanout++) {
        const uint64_t *sent = pn_ring_row(spikes, tick - fanout->delay);
        uint32_t first = fanout->first;
        uint32_t end = first + fanout->size;
        for (uint32_t word = first / PN_WORD_BITS; word * PN_WORD_BITS < end; word++)
            if (sent[word])
                deliver_word(fanout, sent[word] & pn_word_mask(word, first, end),
                             word * PN_WORD_BITS - first, stamp);
        full |= fanout->arrival_count > fanout->arrival_limit;
    }
    return full;
}

/* What arrives adds the same to both traces, so it leaves this tick's potential as it is. */
INLINE floats advance_psp(const pn_psp *psp, size_t i) {
    floats slow = AT(psp->slow + i) * psp->slow_decay;
    floats fast = AT(psp->fast + i) * psp->fast_decay;
    floats arriving = AT(psp->arriving + i);
    AT(psp->slow + i) = slow + arriving;
    AT(psp->fast + i) = fast + arriving;
    AT(psp->arriving + i) = splat(0);
    return (slow - fast) * psp->gain;
}

/* 1 - exp(-h). The series keeps its precision for the small h of nearly every tick. */
INLINE floats probability_of(floats h) {
    floats h2 = h * h;
    floats series = h + h2 * ((h * (1.0F / 6) - 0.5F) + h2 * (h * (1.0F / 120) - 1.0F / 24));
    lanes large = less(splat(0.25F), h);
    return G_UNLIKELY(bits_of(large)) ? choose(large, 1.0F - exp_of(-h), series) : series;
}

INLINE uint32_t fire_vector(const pn_sheet *s, size_t i, const uint32_t *noise, float *surprise) {
    floats bias = AT(s->bias + i);
    floats potential =
        (advance_psp(&s->psp[PN_EXCITATORY], i) + advance_psp(&s->psp[PN_INHIBITORY], i)) +
        (bias + AT(s->drive + i));
    floats hazard = exp2_of(clamp(potential, -60, POTENTIAL_CAP) * LOG2_E) * s->tick_s;
    floats resting = AT(s->resting + i);
    floats probability = probability_of(only(less(resting, splat(0.5F)), hazard));
    lanes fired = less(uniform(WORDS_AT(noise + i)), probability);

    AT(surprise + i) = only(fired, splat(1)) - probability;
    AT(s->resting + i) = choose(fired, AT(s->refractory + i), larger(resting - 1.0F, splat(0)));
    if (!s->frozen)
        AT(s->bias + i) = bias + (AT(s->bias_rise + i) - only(fired, AT(s->bias_fall + i)));
    return bits_of(fired);
}

void KERNEL(fire_sheet)(const pn_sheet *sheet, const uint32_t *noise, float *surprise,
                        uint64_t *spikes) {
    const pn_sheet s = *sheet;
    uint64_t word = 0;
    for (size_t i = 0; i < s.size; i += WIDTH) {
        uint64_t fired = fire_vector(&s, i, noise, surprise);
        word = (i % PN_WORD_BITS ? word : 0) | fired << i % PN_WORD_BITS;
        spikes[i / PN_WORD_BITS] = word;
    }
}
