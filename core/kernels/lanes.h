/* The padding that every vector loop relies on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Arrays are aligned to 64 bytes and padded to a multiple of this many elements. */
enum { PN_LANES = 16 };

/* Sets of neurons are bit sets in words of this many bits. */
enum { PN_WORD_BITS = 64 };

static inline size_t pn_round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/* The latest rows of a quantity that has one row for each tick. */
typedef struct {
    char *rows;
    size_t row_bytes;
    int64_t mask; /* the number of rows, a power of two, less one */
} pn_ring;

static inline void *pn_ring_row(const pn_ring *ring, int64_t tick) {
    return ring->rows + (size_t)(tick & ring->mask) * ring->row_bytes;
}

typedef struct {
    size_t functional; /* weights that are not zero */
    double squares;
} pn_weighing;
