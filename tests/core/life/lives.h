/* The lives that the tests of this layer share. Their JSON is written with ' for ". */
#pragma once

#include "core/life/description.h"
#include "tests/support/saved.h"

enum { LIFE_BYTES = 256 << 20 };

/* A preset, and what is merged over its network and its body; either may be NULL. */
typedef struct {
    const char *preset, *network, *body;
} subject;

/* A cart-pole whose small network has every kind of neuron, several rules, and delays. */
extern const subject mixed;
enum { MIXED_TICKS_PER_STEP = 20 };
enum { MIXED_TUNED, MIXED_DIRECT, MIXED_SPIKE, MIXED_SHEET, MIXED_APART, MIXED_LIF, MIXED_RATE };
enum { MIXED_SAMPLING, MIXED_MOMENTUM, MIXED_FIXED, MIXED_STDP, MIXED_ABCD };

/* `mixed`, then one of each body and of each family of network. NULL-ended. */
extern const subject *const subjects[];

pn_life *life_of(const subject *kind, uint64_t seed);
pn_life *life_fork(const pn_life *life);

/* Both fail the test unless the life gets there. */
void run_ticks(pn_life *life, int64_t ticks);
void run_steps(pn_life *life, int64_t steps);

/* Takes the request, which must be accepted. */
void perturb(pn_life *life, cJSON *request);

/* Of the whole state, with the history that the hash leaves out. */
void assert_same_state(const pn_life *one, const pn_life *other);

/* Free with g_free. */
pn_synapse *synapses_of(const pn_life *life, int projection, size_t *count);

/* Runs a life, and returns a checksum of when the neurons of one population fired, or 0 if none
 * did. */
uint64_t spikes_during(pn_life *life, int population, int64_t ticks);

/* Makes a newborn life `tick` ticks old, which is a whole number of steps. */
void set_age(pn_life *life, int64_t tick);

/* Reads all that a viewer can. */
void look_at(const pn_life *life);
