/* Spike inputs: two neurons for each value (values.h), for its positive and its negative part. In
 * each tick a neuron adds its part, clipped to [0, 1], to a sum; on reaching 1 it spikes and takes
 * 1 away. */
#include "core/network/encoders/values.h"

typedef struct {
    pn_values values;
    float *sums;
} spike_input;

static const pn_param params[] = {PN_VALUES_PARAMS, {0}};

static bool check(pn_population *population, G_GNUC_UNUSED cJSON *description, pn_error *error) {
    pn_values *values = (pn_values *)population;
    if (!pn_values_check(values, error))
        return false;
    population->size = 2 * values->count;
    return true;
}

static void build(pn_population *population) {
    pn_values_build(population);
    ((spike_input *)population)->sums = pn_network_dynamic(
        population->network, population->owner, "sums", PN_F32, (size_t)population->size);
}

static void tick(pn_population *population) {
    const spike_input *self = (spike_input *)population;
    const pn_network *network = population->network;
    float *activity = pn_activity_at(network, 0, population->slot);
    uint64_t *spikes = pn_ring_row(&network->spikes, network->clock->tick);
    for (uint32_t i = 0, slot = population->slot; i < (uint32_t)population->size; i++, slot++) {
        float value = self->values.values[i / 2];
        float part = (i % 2 ? -value : value) + network->drive[slot];
        self->sums[i] += CLAMP(part, 0, 1);
        float fired = self->sums[i] >= 1 ? 1.0F : 0.0F;
        self->sums[i] -= fired;
        activity[i] = fired * network->gate[slot];
        uint64_t *word = &spikes[slot / PN_WORD_BITS];
        *word = (i % PN_WORD_BITS ? *word : 0) | (uint64_t)(activity[i] > 0) << i % PN_WORD_BITS;
    }
}

const pn_population_kind pn_spike_input = {
    {"spike", "Inputs that turn observations into regular spikes, two neurons for each.", params},
    sizeof(spike_input),
    PN_IN_LAYER,
    .spiking = true,
    .input = true,
    .check = check,
    .build = build,
    .sense = pn_values_sense,
    .tick = tick,
};
