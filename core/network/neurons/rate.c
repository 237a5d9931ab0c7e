/* Rate neurons: y = tanh(I), where the current I is the weighted sum of their inputs. */
#include "core/network/parts.h"

typedef struct {
    pn_population common;
    pn_layer layer;
} rate;

static const pn_param params[] = {
    {"size", PN_INT, offsetof(pn_population, size), PN_REQUIRED, 1, 1e6, "The number of neurons."},
    {0},
};

static void build(pn_population *population) {
    ((rate *)population)->layer = pn_population_make_layer(population);
}

static void tick(pn_population *population) {
    pn_network *network = population->network;
    network->diverged |= !network->kernels->fire_rate(&((rate *)population)->layer,
                                                      pn_population_current(population),
                                                      pn_activity_at(network, 0, population->slot));
}

const pn_population_kind pn_rate = {
    {"rate", "Neurons whose output is the tanh of their input.", params},
    sizeof(rate),
    PN_IN_LAYER,
    .build = build,
    .tick = tick,
};
