/* Blocks of random words and of normal draws. */
#include "core/kernels/loops/draws.h"

INLINE void draw_from(pn_key key, size_t first, uint64_t counter, uint32_t *out, size_t stride,
                      int count) {
    uint32_t elements[DRAW_LANES];
    for (int lane = 0; lane < count; lane++)
        elements[lane] = (uint32_t)first + (uint32_t)lane;
    draw_lanes(key, elements, counter, 0, out, stride, count);
}

void KERNEL(draw_block)(pn_key key, uint64_t counter, uint32_t *out, size_t elements) {
    size_t first = 0;
    for (; elements - first > DRAW_LANES + PN_LANES || elements - first == DRAW_LANES;
         first += DRAW_LANES)
        draw_from(key, first, counter, out + first, elements, DRAW_LANES);
    for (; elements - first >= 3 * PN_LANES; first += 3 * PN_LANES)
        draw_from(key, first, counter, out + first, elements, 3 * PN_LANES);
    for (; elements - first >= 2 * PN_LANES; first += 2 * PN_LANES)
        draw_from(key, first, counter, out + first, elements, 2 * PN_LANES);
    if (first < elements)
        draw_from(key, first, counter, out + first, elements, PN_LANES);
}

void KERNEL(normals)(pn_key key, uint64_t counter, float *out, size_t count) {
    enum { BLOCK = 4 * DRAW_LANES };
    uint32_t bits[BLOCK];
    float last[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        bool whole = count - done >= BLOCK;
        draw_from(key, done / 4, counter, bits, DRAW_LANES, DRAW_LANES);
        to_normals(bits, whole ? out + done : last, BLOCK);
        if (!whole)
            memcpy(out + done, last, (count - done) * sizeof *out);
    }
}
