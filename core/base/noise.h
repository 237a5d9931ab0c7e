/* Keyed noise (invariant 3). A draw is a pure function of a key, an element and a counter, so there
 * is no generator to save and no draw shifts another. The bits are Threefry4x32 with 12 rounds. */
#pragma once

#include <Random123/threefry.h>
#include <stdint.h>

enum { PN_NOISE_ROUNDS = 12 };

/* The numbers are part of every life's future: add at the end. */
typedef enum {
    PN_NOISE_WIRING = 1,
    PN_NOISE_BIRTH,
    PN_NOISE_TUNING,
    PN_NOISE_INPUT,
    PN_NOISE_FIRING,
    PN_NOISE_SYNAPSE,
    PN_NOISE_BODY,
    PN_NOISE_SENSOR,
    PN_NOISE_PERTURBATION,
    PN_NOISE_EVOLUTION,
    PN_NOISE_TRIAL,
} pn_purpose;

typedef struct {
    uint64_t seed;
    uint32_t purpose;
    uint32_t stream; /* tells apart the users of one purpose */
} pn_key;

/* 128 bits. `part` numbers further blocks for the same element and counter. */
static inline __attribute__((always_inline)) threefry4x32_ctr_t
pn_noise_bits(pn_key key, uint32_t element, uint64_t counter, uint32_t part) {
    threefry4x32_key_t words = {
        {(uint32_t)key.seed, (uint32_t)(key.seed >> 32), key.purpose, key.stream}};
    threefry4x32_ctr_t place = {{element, (uint32_t)counter, (uint32_t)(counter >> 32), part}};
    return threefry4x32_R(PN_NOISE_ROUNDS, place, words);
}

/* The stream of a named thing, which stays the same when other things are added beside it. */
uint32_t pn_noise_stream(const char *name);

/* These three read the same block, so give each use an element or counter of its own. */
uint64_t pn_noise_seed(pn_key key, uint32_t element, uint64_t counter);
double pn_noise_uniform(pn_key key, uint32_t element, uint64_t counter); /* in [0, 1) */
double pn_noise_normal(pn_key key, uint32_t element, uint64_t counter);
