/* The pass over the synapses that closes a window of synaptic sampling. It takes a batch of groups
 * through several short loops, whose iterations the processor can overlap. */
#include "core/kernels/loops/draws.h"

enum { BATCH = DRAW_LANES / PN_LANES };

/* What a batch needs besides its own state. Each row has an element for each pair. */
typedef struct {
    float sums[PN_TRACES][DRAW_LANES];
    float noise[PN_MAX_CONTACTS][DRAW_LANES];
    float summed[DRAW_LANES];
} batch;

/* One group: its first row and pair, its contacts, and its first lane in the batch. */
typedef struct {
    size_t row, pair, contacts, lane;
} group;

/* The sums of a word's two pairs of bytes, centred and scaled to unit variance. */
INLINE void cheap_normals(words bits, float *first, float *second) {
    const float scale = 1 / 104.510765F;
    words sums = (bits & 0x00FF00FFU) + (bits >> 8 & 0x00FF00FFU);
    AT(first) = line(to_floats(sums & 0xFFFFU), scale, -255 * scale);
    AT(second) = line(to_floats(sums >> 16), scale, -255 * scale);
}

INLINE void draw_noise(const pn_sweep *s, size_t pair, size_t contacts, batch *b) {
    size_t per_draw = s->gaussian ? 4 : 8;
    for (size_t first = 0; first < contacts; first += per_draw) {
        uint32_t bits[4][DRAW_LANES];
        draw_lanes(s->key, s->groups.pairs + pair, s->update, (uint32_t)(first / per_draw), bits[0],
                   DRAW_LANES, DRAW_LANES);
        if (s->gaussian) {
            to_normals((const uint32_t *)bits, (float *)b->noise + first * DRAW_LANES,
                       (size_t)4 * DRAW_LANES);
            continue;
        }
        for (size_t word = 0; word < 4 && first + 2 * word < contacts; word++)
            for (size_t i = 0; i < DRAW_LANES; i += WIDTH)
                cheap_normals(WORDS_AT(bits[word] + i), b->noise[first + 2 * word] + i,
                              b->noise[first + 2 * word + 1] + i);
    }
}

INLINE floats weight_of(const pn_sweep *s, floats theta) {
    return exp2_of(line(theta, LOG2_E, -s->theta_offset * LOG2_E));
}

/* Also clears the traces of synapses that have become dormant. */
INLINE void add_window(const pn_sweep *s, group g, const batch *b) {
    for (size_t lane = 0; lane < PN_LANES; lane += WIDTH) {
        floats to_eligibility = AT(b->sums[PN_ELIGIBILITY] + g.lane + lane);
        floats to_gradient = AT(b->sums[PN_GRADIENT] + g.lane + lane);
        for (size_t row = g.row; row < g.row + g.contacts; row++) {
            size_t i = row * PN_LANES + lane;
            lanes functional = lanes_of((uint32_t)s->functional[row] >> lane);
            floats weight = weight_of(s, AT(s->theta + i));
            floats eligibility = AT(s->trace[PN_ELIGIBILITY] + i);
            floats gradient = scaled_sum(AT(s->trace[PN_GRADIENT] + i), s->decay[PN_GRADIENT],
                                         eligibility * s->carry);
            eligibility *= s->decay[PN_ELIGIBILITY];
            AT(s->trace[PN_GRADIENT] + i) = only(functional, fused(weight, to_gradient, gradient));
            AT(s->trace[PN_ELIGIBILITY] + i) =
                only(functional, fused(weight, to_eligibility, eligibility));
        }
    }
}

/* The prior's pull, before it is scaled. */
INLINE floats towards_mean(const pn_sweep *s, size_t i, floats theta, bool plain) {
    floats way = s->prior_mean - theta;
    if (!plain && s->prior_shift)
        way += AT(s->prior_shift + i);
    return !plain && s->laplace ? choose(less(way, splat(0)), splat(-1), splat(1)) : way;
}

/* Built twice: `plain` is the Gaussian prior with one mean, and no momentum. */
INLINE void move_theta(const pn_sweep *s, group g, const batch *b, bool plain) {
    for (size_t row = g.row; row < g.row + g.contacts; row++) {
        for (size_t lane = 0; lane < PN_LANES; lane += WIDTH) {
            size_t i = row * PN_LANES + lane;
            floats theta = AT(s->theta + i);
            floats pull = clamp(AT(s->trace[PN_GRADIENT] + i) * s->gradient_gain, -s->gradient_clip,
                                s->gradient_clip);
            pull = scaled_sum(towards_mean(s, i, theta, plain), s->prior_precision, pull);
            floats kick = AT(b->noise[row - g.row] + g.lane + lane) * s->noise_sd;
            floats move = scaled_sum(pull, s->step, kick);
            floats speed = !plain && s->momentum ? AT(s->momentum + i) : move;
            if (!plain && s->momentum)
                move = scaled_sum(move - speed, s->momentum_share, speed);
            floats next = clamp(theta + move, s->theta_min, s->theta_max);
            lanes live = lanes_of((uint32_t)s->live[row] >> lane);
            lanes moves = live;
            if (s->hold_wiring)
                moves &= ~(less(splat(0), next) ^ less(splat(0), theta));
            if (!plain && s->momentum) /* what meets a wall bounces */
                AT(s->momentum + i) =
                    choose(moves & ~less(splat(0), magnitude(theta + move - next)), move,
                           choose(live, -move, speed));
            AT(s->theta + i) = choose(moves, next, theta);
        }
    }
}

G_GNUC_NO_INLINE static void report(const pn_sweep *s, size_t pair, uint32_t now, uint32_t before) {
    for (uint32_t changed = now ^ before; changed; changed &= changed - 1) {
        size_t lane = (size_t)__builtin_ctz(changed);
        s->rewired(s->context, s->groups.pairs[pair + lane], now >> lane & 1);
    }
}

/* What the loops add up. */
typedef struct {
    floats squares[PARTS];
    int64_t functional, born, changed;
} census;

INLINE void sum_weights(const pn_sweep *s, const pn_sweep *reporter, group g, batch *b, census *c) {
    floats sums[PARTS];
    for (size_t part = 0; part < PARTS; part++)
        sums[part] = splat(0);
    for (size_t row = g.row; row < g.row + g.contacts; row++) {
        uint32_t now = 0;
        for (size_t part = 0; part < PARTS; part++) {
            floats theta = AT(s->theta + row * PN_LANES + part * WIDTH);
            lanes functional =
                lanes_of((uint32_t)s->live[row] >> part * WIDTH) & less(splat(0), theta);
            floats weight = only(functional, weight_of(s, theta));
            sums[part] += weight;
            c->squares[part] = fused(weight, weight, c->squares[part]);
            now |= bits_of(functional) << part * WIDTH;
        }
        uint32_t before = s->functional[row];
        s->functional[row] = (uint16_t)now;
        c->functional += __builtin_popcount(now);
        c->born += __builtin_popcount(now & ~before);
        c->changed += __builtin_popcount(now ^ before);
        if (reporter && now != before)
            report(reporter, g.pair, now, before);
    }
    for (size_t part = 0; part < PARTS; part++)
        AT(b->summed + g.lane + part * WIDTH) = sums[part];
}

/* Returns the row after the batch's last. */
INLINE size_t sweep_batch(const pn_sweep *s, const pn_sweep *reporter, size_t first, size_t row,
                          census *c) {
    batch b;
    size_t count = MIN(BATCH, s->groups.count - first);
    const uint32_t *cells = s->groups.cells + first * PN_LANES;
    for (size_t lane = 0; s->add_window && lane < DRAW_LANES; lane++)
        for (int k = 0; k < PN_TRACES; k++)
            b.sums[k][lane] = s->sums[k][cells[lane]];
    if (s->move_theta)
        draw_noise(s, first * PN_LANES, s->groups.contacts[first + count - 1], &b);

    group groups[BATCH];
    for (size_t i = 0; i < count; row += groups[i++].contacts)
        groups[i] =
            (group){row, (first + i) * PN_LANES, s->groups.contacts[first + i], i * PN_LANES};
    for (size_t i = 0; s->add_window && i < count; i++)
        add_window(s, groups[i], &b);
    bool plain = !s->laplace && !s->prior_shift && !s->momentum;
    for (size_t i = 0; s->move_theta && plain && i < count; i++)
        move_theta(s, groups[i], &b, true);
    for (size_t i = 0; s->move_theta && !plain && i < count; i++)
        move_theta(s, groups[i], &b, false);
    for (size_t i = 0; i < count; i++)
        sum_weights(s, reporter, groups[i], &b, c);
    for (size_t lane = 0; lane < count * PN_LANES; lane++)
        s->summed[cells[lane]] = b.summed[lane];
    return row;
}

void KERNEL(sweep)(pn_sweep *sweep) {
    const pn_sweep s = *sweep;
    sweep->weighing.squares = 0;
    census c = {0};
    for (size_t first = 0, row = 0; first < s.groups.count; first += BATCH) {
        /* Built twice, since a call within the loops would cost them their registers. */
        row = s.rewired ? sweep_batch(&s, sweep, first, row, &c)
                        : sweep_batch(&s, NULL, first, row, &c);
        sweep->weighing.squares += total(c.squares);
        memset(c.squares, 0, sizeof c.squares);
    }
    sweep->weighing.functional = (size_t)c.functional;
    sweep->born = c.born;
    sweep->retracted = c.changed - c.born;
}
