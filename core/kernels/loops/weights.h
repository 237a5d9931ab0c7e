/* One pass over dense weights, which sums them and may first let them learn. The functions are
 * templates over a `pass`, so that each combination is built as a loop without branches, and all of
 * them add up in the same order. */
#pragma once

#include "core/kernels/loops/vector.h"

typedef struct {
    bool plastic, learns;
    pn_update update;
    pn_bound bound;
    const float *last_pre, *last_post;
    const float *pre, *in;
    float *out;
} pass;

/* The activity and the STDP trace of the neurons on one side of a vector of synapses. */
typedef struct {
    floats activity, trace;
} side;

INLINE side one_neuron(pass p, const float *activity, const float *traces, size_t i) {
    return (side){splat(p.learns ? activity[i] : 0),
                  splat(p.learns && p.update == PN_STDP ? traces[i] : 0)};
}

INLINE side many_neurons(pass p, const float *activity, const float *traces, size_t i) {
    return (side){p.learns ? AT(activity + i) : splat(0),
                  p.learns && p.update == PN_STDP ? AT(traces + i) : splat(0)};
}

/* `kept` plus this tick's dw. */
INLINE floats updated(const pn_matrix *m, pn_update update, size_t i, side pre, side post,
                      floats kept) {
    floats first = AT(m->coefficient[0] + i);
    floats change = AT(m->change + i);
    switch (update) {
    case PN_ABCD:
        return fused(fused(first, post.activity, AT(m->coefficient[2] + i)), pre.activity,
                     fused(AT(m->coefficient[1] + i), post.activity, AT(m->coefficient[3] + i))) +
               kept;
    case PN_OJA:
        return fused(first * post.activity,
                     fused(-post.activity, AT(m->base + i) + change, pre.activity), kept);
    case PN_OJA_TRACE:
        return fused(post.activity, fused(post.activity * -m->rate, change, first * pre.activity),
                     kept);
    case PN_STDP:
        break;
    }
    floats weight = AT(m->base + i) + change;
    floats rise = first * line(weight, -m->amplitude_per_weight, m->amplitude);
    floats fall = AT(m->coefficient[1] + i) * line(weight, m->amplitude_per_weight, m->amplitude);
    return fused(rise, pre.trace * post.activity, fused(-fall, post.trace * pre.activity, kept));
}

INLINE floats weights_at(const pn_matrix *m, pass p, size_t i, side pre, side post) {
    floats base = AT(m->base + i);
    if (!p.plastic)
        return base;
    floats change = AT(m->change + i);
    if (!p.learns)
        return base + change;
    change = updated(m, p.update, i, pre, post, p.bound == PN_LEAK ? change * m->keep : change);
    if (p.bound == PN_CLIP)
        change = clamp(base + change, -m->limit, m->limit) - base;
    AT(m->change + i) = change;
    return base + change;
}

INLINE floats lazy_changes(const pn_matrix *m, size_t row, size_t column) {
    size_t i = row * m->columns + column;
    return scaled_sum(AT(m->change + i), m->lazy.left[row],
                      fused(AT(m->coefficient[1] + i), AT(m->lazy.posts + column),
                            AT(m->coefficient[3] + i) * *m->lazy.ticks));
}

INLINE floats lazy_weights(const pn_matrix *m, size_t row, size_t column) {
    return AT(m->base + row * m->columns + column) + lazy_changes(m, row, column);
}

INLINE void add_row(const pn_matrix *m, pass p, size_t row, size_t column, size_t count,
                    const side *posts, floats *sums) {
    side pre = one_neuron(p, p.last_pre, m->pre_trace, row);
    floats input = splat(p.pre[row]);
    for (size_t v = 0; v < count; v++)
        sums[v] =
            fused(weights_at(m, p, pn_matrix_place(m, row, column) + v * WIDTH, pre, posts[v]),
                  input, sums[v]);
}

/* `count` vectors of columns. Even and odd rows add up apart, to shorten the chain of additions. */
INLINE void pass_columns(const pn_matrix *m, pass p, size_t column, size_t count) {
    floats even[2] = {splat(0), splat(0)};
    floats odd[2] = {splat(0), splat(0)};
    side posts[2];
    for (size_t v = 0; v < count; v++)
        posts[v] = many_neurons(p, p.last_post, m->post_trace, column + v * WIDTH);
    size_t row = 0;
    for (; row + 1 < m->rows; row += 2) {
        add_row(m, p, row, column, count, posts, even);
        add_row(m, p, row + 1, column, count, posts, odd);
    }
    if (row < m->rows)
        add_row(m, p, row, column, count, posts, even);
    for (size_t v = 0; v < count; v++)
        AT(p.out + column + v * WIDTH) = (even[v] + odd[v]) + AT(p.in + column + v * WIDTH);
}

/* There are fewer than PN_LANES rows, whose sums make up one whole vector for the next reader. */
INLINE void pass_transposed(const pn_matrix *m, pass p) {
    floats sums[PARTS];
    for (size_t part = 0; part < PARTS; part++)
        sums[part] = AT(p.in + part * WIDTH);
    for (size_t row = 0; row < m->rows; row++) {
        side post = one_neuron(p, p.last_post, m->post_trace, row);
        floats parts[PARTS];
        for (size_t part = 0; part < PARTS; part++) {
            parts[part] = splat(0);
            for (size_t i = part * WIDTH; i < m->columns; i += PN_LANES)
                parts[part] = fused(weights_at(m, p, row * m->columns + i,
                                               many_neurons(p, p.last_pre, m->pre_trace, i), post),
                                    AT(p.pre + i), parts[part]);
        }
        floats *sum = &sums[row / WIDTH];
        *sum = choose(lanes_of(1U << row % WIDTH), *sum + total(parts), *sum);
    }
    for (size_t part = 0; part < PARTS; part++)
        AT(p.out + part * WIDTH) = sums[part];
}

INLINE void pass_all(const pn_matrix *m, pass p) {
    if (m->transposed) {
        pass_transposed(m, p);
        return;
    }
    size_t column = 0;
    for (; column + WIDTH < m->columns; column += (size_t)2 * WIDTH)
        pass_columns(m, p, column, 2);
    if (column < m->columns)
        pass_columns(m, p, column, 1);
}
