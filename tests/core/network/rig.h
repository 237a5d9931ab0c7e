/* A network without a body: a test supplies the observations and the reward. */
#pragma once

#include "core/network/network.h"
#include "tests/support/saved.h"

/* The observations are "x", "y" and the angle "z", all from -1 to 1. The action is "u". */
enum { RIG_OBSERVATIONS = 3, RIG_BYTES = 64 << 20 };

typedef struct {
    cJSON *description;
    pn_interface interface;
    pn_clock clock;
    pn_state *state;
    pn_network *network;
} rig;

/* Both take `description`. */
rig *rig_try(cJSON *description, int64_t period_us, pn_error *error);
rig *rig_new(cJSON *description, int64_t period_us);
void rig_free(rig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_free)

/* One whole step, which returns the action. Without an observation the last one stays. */
double rig_step(rig *self, const double *observation, double reward);
void rig_run(rig *self, int steps);

/* Starts again at tick 0, with these as the first genes. */
void rig_rebirth(rig *self, const float *genes, size_t count);

GBytes *rig_save(const rig *self);

/* Free with g_free. */
pn_synapse *rig_synapses(const rig *self, int projection, size_t *count);

/* One neuron's output in the latest tick. */
float rig_activity(const rig *self, uint32_t neuron);

/* A test's own noise, from -1 to 1. */
double rig_draw(uint32_t element, uint64_t counter);
