/* What a window of synaptic sampling adds to the traces of each pair. */
#include "core/kernels/loops/vector.h"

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
            f->slow[k] = scaled_sum(f->slow[k], w->slow_decay, input);
            f->fast[k] = scaled_sum(f->fast[k], w->fast_decay, input);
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
