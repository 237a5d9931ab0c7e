/* Leaky integrate-and-fire neurons. In each tick, with I the weighted sum of their inputs:
 *
 *   v <- v - leak * (v - rest) + resistance * I
 *   if v > threshold: spike, and v <- rest
 *
 * v is 0 at birth, and there is no refractory time. */
#include "core/network/parts.h"

typedef struct {
    pn_population common;
    double leak, threshold, rest, resistance;
    pn_layer layer;
} lif;

static const pn_param params[] = {
    {"size", PN_INT, offsetof(pn_population, size), PN_REQUIRED, 1, 1e6, "The number of neurons."},
    {PN_PARAM(lif, leak, PN_REAL), "0.5", 0, 1, "The share of the way to rest taken in a tick."},
    {PN_PARAM(lif, threshold, PN_REAL), "0.5", -1e6, 1e6, "The potential above which it spikes."},
    {PN_PARAM(lif, rest, PN_REAL), "0", -1e6, 1e6, "The potential at rest and after a spike."},
    {PN_PARAM(lif, resistance, PN_REAL), "1", 0, 1e6, "Multiplies the input current."},
    {0},
};

static void build(pn_population *population) {
    lif *self = (lif *)population;
    self->layer = pn_population_make_layer(population);
    self->layer.leak = (float)self->leak;
    self->layer.threshold = (float)self->threshold;
    self->layer.rest = (float)self->rest;
    self->layer.resistance = (float)self->resistance;
}

static void tick(pn_population *population) {
    pn_network *network = population->network;
    uint64_t *spikes = pn_ring_row(&network->spikes, network->clock->tick);
    spikes += population->slot / PN_WORD_BITS;
    network->diverged |=
        !network->kernels->fire_lif(&((lif *)population)->layer, pn_population_current(population),
                                    pn_activity_at(network, 0, population->slot), spikes);
    for (int word = 0; word * PN_WORD_BITS < population->size; word++)
        network->spike_total += __builtin_popcountll(spikes[word]);
}

const pn_population_kind pn_lif = {
    {"lif", "Leaky integrate-and-fire neurons.", params},
    sizeof(lif),
    PN_IN_LAYER,
    .spiking = true,
    .build = build,
    .tick = tick,
};
