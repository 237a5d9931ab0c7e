/* Blocks of random words and of normal draws. */
#include "core/kernels/loops/draws.h"

INLINE void draw_from(pn_key key, size_t first, uint64_t counter, uint32_t *out, size_t stride) {
    uint32_t elements[PN_LANES];
    for (uint32_t lane = 0; lane < PN_LANES; lane++)
        elements[lane] = (uint32_t)first + lane;
    draw_lanes(key, elements, counter, 0, out, stride);
}

void KERNEL(draw_block)(pn_key key, uint64_t counter, uint32_t *out, size_t elements) {
    for (size_t first = 0; first < elements; first += PN_LANES)
        draw_from(key, first, counter, out + first, elements);
}

void KERNEL(normals)(pn_key key, uint64_t counter, float *out, size_t count) {
    enum { BLOCK = 4 * PN_LANES };
    uint32_t bits[BLOCK];
    float last[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        bool whole = count - done >= BLOCK;
        draw_from(key, done / 4, counter, bits, PN_LANES);
        to_normals(bits, whole ? out + done : last);
        if (!whole)
            memcpy(out + done, last, (count - done) * sizeof *out);
    }
}
