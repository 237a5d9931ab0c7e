/* The two passes that close a window of synaptic sampling. */
#include "core/kernels/loops/draws.h"

enum { CHUNK_TICKS = 128 }; /* so that a chunk's filtered values stay in the first-level cache */

typedef struct {
    floats slow[PN_TRACES], fast[PN_TRACES];
} filters;

/* Runs the filters back over the ticks [start, end), keeping what a spike at each would add. */
INLINE void filter_back(const pn_correlation *w, size_t column, size_t start, size_t end,
                        filters *f, floats worth[][PN_TRACES]) {
    for (size_t t = end; t-- > start;) {
        floats surprise = AT(w->surprise + t * w->surprise_stride + column);
        for (int k = 0; k < PN_TRACES; k++) {
            floats input = surprise * w->factor[k][t];
            f->slow[k] = input + f->slow[k] * w->slow_decay;
            f->fast[k] = input + f->fast[k] * w->fast_decay;
            worth[t - start][k] = f->slow[k] - f->fast[k];
        }
    }
}

INLINE void correlate_column(const pn_correlation *w, size_t column) {
    floats worth[CHUNK_TICKS][PN_TRACES];
    filters f = {{splat(0), splat(0)}, {splat(0), splat(0)}};
    size_t left = w->arrival_count;
    for (size_t end = w->ticks; end > 0;) {
        size_t start = end - MIN(end, CHUNK_TICKS);
        filter_back(w, column, start, end, &f, worth);
        for (; left > 0 && w->arrivals[left - 1].stamp >= start; left--) {
            pn_arrival arrival = w->arrivals[left - 1];
            for (int k = 0; k < PN_TRACES; k++)
                AT(w->sums[k] + arrival.pre * w->columns + column) +=
                    worth[arrival.stamp - start][k];
        }
        end = start;
    }
    for (size_t pre = 0; pre < w->rows; pre++) {
        float slow = w->slow[pre] * w->slow_decay;
        float fast = w->fast[pre] * w->fast_decay;
        for (int k = 0; k < PN_TRACES; k++)
            AT(w->sums[k] + pre * w->columns + column) += f.slow[k] * slow - f.fast[k] * fast;
    }
}

void KERNEL(correlate)(const pn_correlation *window) {
    const pn_correlation w = *window;
    for (int k = 0; k < PN_TRACES; k++)
        memset(w.sums[k], 0, w.rows * w.columns * sizeof(float));
    for (size_t column = 0; column < w.columns; column += WIDTH)
        correlate_column(&w, column);
}

/* The sum of a word's four bytes, centred and scaled to unit variance. */
INLINE floats cheap_normal(words bits) {
    words pairs = (bits & 0x00FF00FFU) + (bits >> 8 & 0x00FF00FFU);
    return (to_floats((pairs & 0xFFFFU) + (pairs >> 16)) - 510.0F) * (1.0F / 147.800541F);
}

/* What the synapses of one group need besides their own state. */
typedef struct {
    float sums[PN_TRACES][PN_LANES];
    float noise[PN_MAX_CONTACTS * PN_LANES];
} group_inputs;

INLINE void prepare(const pn_sweep *s, size_t index, bool add_window, bool move_theta,
                    group_inputs *in) {
    const pn_group *group = &s->groups[index];
    for (int lane = 0; add_window && lane < PN_LANES; lane++)
        for (int k = 0; k < PN_TRACES; k++)
            in->sums[k][lane] = s->sums[k][group->cell[lane]];
    for (size_t contact = 0; move_theta && contact < s->contacts[index]; contact += 4) {
        uint32_t bits[4 * PN_LANES];
        float *noise = in->noise + contact * PN_LANES;
        draw_lanes(s->key, group->pair, s->update, (uint32_t)contact / 4, bits, PN_LANES);
        if (s->gaussian)
            to_normals(bits, noise);
        else
            for (size_t i = 0; i < G_N_ELEMENTS(bits); i += WIDTH)
                AT(noise + i) = cheap_normal(WORDS_AT(bits + i));
    }
}

INLINE floats moved(const pn_sweep *s, floats theta, floats gradient, floats noise, lanes live) {
    floats pull = (s->prior_mean - theta) * s->prior_precision +
                  clamp(gradient * s->gradient_gain, -s->gradient_clip, s->gradient_clip);
    floats next = clamp(theta + (pull * s->step + noise * s->noise_sd), s->theta_min, s->theta_max);
    if (s->hold_wiring)
        live &= ~(less(splat(0), next) ^ less(splat(0), theta));
    return choose(live, next, theta);
}

/* Updates the synapses in one vector of a row and returns their weights. */
INLINE floats sweep_vector(pn_sweep *s, size_t row, size_t lane, const group_inputs *in,
                           size_t contact, const pn_group *group, bool add_window,
                           bool move_theta) {
    size_t i = row * PN_LANES + lane;
    lanes live = lanes_of((uint32_t)s->live[row] >> lane);
    floats theta = AT(s->theta + i);
    floats weight = AT(s->weight + i);
    floats eligibility = AT(s->trace[PN_ELIGIBILITY] + i);
    floats gradient = AT(s->trace[PN_GRADIENT] + i);
    if (add_window) {
        gradient = (gradient * s->decay[PN_GRADIENT] + eligibility * s->carry) +
                   weight * AT(in->sums[PN_GRADIENT] + lane);
        eligibility =
            eligibility * s->decay[PN_ELIGIBILITY] + weight * AT(in->sums[PN_ELIGIBILITY] + lane);
    }
    if (move_theta) {
        theta = moved(s, theta, gradient, AT(in->noise + contact * PN_LANES + lane), live);
        AT(s->theta + i) = theta;
    }

    lanes functional = live & less(splat(0), theta);
    uint32_t now = bits_of(functional);
    uint32_t before = bits_of(less(splat(0), weight));
    weight = only(functional, exp2_of((theta - s->theta_offset) * LOG2_E));
    AT(s->weight + i) = weight;
    AT(s->trace[PN_ELIGIBILITY] + i) = only(functional, eligibility);
    AT(s->trace[PN_GRADIENT] + i) = only(functional, gradient);

    s->weighing.functional += (size_t)__builtin_popcount(now);
    s->born += __builtin_popcount(now & ~before);
    s->retracted += __builtin_popcount(before & ~now);
    for (uint32_t changed = s->rewired ? now ^ before : 0; changed; changed &= changed - 1) {
        int bit = __builtin_ctz(changed);
        s->rewired(s->context, group->pair[lane + (size_t)bit], now >> bit & 1);
    }
    return weight;
}

INLINE void sweep_all(pn_sweep *s, bool add_window, bool move_theta) {
    group_inputs in;
    size_t row = 0;
    for (size_t index = 0; index < s->group_count; row += s->contacts[index++]) {
        const pn_group *group = &s->groups[index];
        float summed[PN_LANES];
        floats squares[PARTS];
        prepare(s, index, add_window, move_theta, &in);
        for (size_t lane = 0; lane < PN_LANES; lane += WIDTH) {
            floats sum = splat(0);
            floats square = splat(0);
            for (size_t contact = 0; contact < s->contacts[index]; contact++) {
                floats weight = sweep_vector(s, row + contact, lane, &in, contact, group,
                                             add_window, move_theta);
                sum += weight;
                square += weight * weight;
            }
            AT(summed + lane) = sum;
            squares[lane / WIDTH] = square;
        }
        s->weighing.squares += total(squares);
        for (int lane = 0; lane < PN_LANES; lane++)
            s->summed[group->cell[lane]] = summed[lane];
    }
}

void KERNEL(sweep)(pn_sweep *sweep) {
    pn_sweep s = *sweep;
    s.weighing = (pn_weighing){0};
    s.born = s.retracted = 0;
    if (s.add_window && s.move_theta && !s.rewired && !s.hold_wiring && !s.gaussian)
        sweep_all(&s, true, true); /* the usual case, built without its branches */
    else
        sweep_all(&s, s.add_window, s.move_theta);
    *sweep = s;
}
