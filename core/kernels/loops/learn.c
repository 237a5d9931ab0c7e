/* One tick of plasticity on dense weights, fused with the next tick's sums. */
#include "core/kernels/loops/weights.h"

#define LEARN_PARAMETERS                                                                           \
    const pn_matrix *m, const float *last_pre, const float *last_post, const float *pre,           \
        const float *in, float *out
#define LEARNER(update, bound)                                                                     \
    static void learn_##update##_##bound(LEARN_PARAMETERS) {                                       \
        pass_all(m, (pass){true, true, update, bound, last_pre, last_post, pre, in, out});         \
    }
#define LEARNERS(update)                                                                           \
    LEARNER(update, PN_UNBOUNDED) LEARNER(update, PN_CLIP) LEARNER(update, PN_LEAK)

LEARNERS(PN_ABCD)
LEARNERS(PN_OJA)
LEARNERS(PN_OJA_TRACE)
LEARNERS(PN_STDP)

#define BY_BOUND(update)                                                                           \
    [update] = {[PN_UNBOUNDED] = learn_##update##_PN_UNBOUNDED,                                    \
                [PN_CLIP] = learn_##update##_PN_CLIP,                                              \
                [PN_NORMALISE] = learn_##update##_PN_UNBOUNDED,                                    \
                [PN_LEAK] = learn_##update##_PN_LEAK}

static void (*const learners[][PN_LEAK + 1])(LEARN_PARAMETERS) = {
    BY_BOUND(PN_ABCD),
    BY_BOUND(PN_OJA),
    BY_BOUND(PN_OJA_TRACE),
    BY_BOUND(PN_STDP),
};

static void advance_trace(float *trace, const float *activity, size_t count, float keep) {
    for (size_t i = 0; i < count; i += WIDTH)
        AT(trace + i) = AT(trace + i) * keep + AT(activity + i);
}

/* Scales all weights so that the largest has the size of the limit. */
static void normalise(const pn_matrix *m) {
    size_t count = m->size;
    floats largest = splat(0);
    for (size_t i = 0; i < count; i += WIDTH)
        largest = larger(magnitude(AT(m->base + i) + AT(m->change + i)), largest);
    float peak = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        peak = MAX(peak, largest[lane]);
    float factor = peak > 0 ? m->limit / peak : 1;
    for (size_t i = 0; i < count; i += WIDTH)
        AT(m->change + i) = (AT(m->base + i) + AT(m->change + i)) * factor - AT(m->base + i);
}

/* The updates with a pass of their own before or after. `out` may be `in`, which the second sum of
 * a normalised matrix needs unchanged. */
G_GNUC_NO_INLINE static void learn_in_stages(LEARN_PARAMETERS) {
    if (m->update == PN_STDP) {
        advance_trace(m->pre_trace, last_pre, m->transposed ? m->columns : m->rows, m->trace_keep);
        advance_trace(m->post_trace, last_post, m->transposed ? m->rows : m->columns,
                      m->trace_keep);
    }
    learners[m->update][m->bound](m, last_pre, last_post, pre, in,
                                  m->bound == PN_NORMALISE ? m->scratch : out);
    if (m->bound == PN_NORMALISE) {
        normalise(m);
        KERNEL(forward)(m, pre, in, out);
    }
}

void KERNEL(learn)(const pn_matrix *matrix, const float *last_pre, const float *last_post,
                   const float *pre, const float *in, float *out) {
    if (matrix->update == PN_STDP || matrix->bound == PN_NORMALISE)
        learn_in_stages(matrix, last_pre, last_post, pre, in, out);
    else
        learners[matrix->update][matrix->bound](matrix, last_pre, last_post, pre, in, out);
}
