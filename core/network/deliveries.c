/* Finds, for each delay and neuron, the fanouts that its spikes go to. */
#include "core/network/parts.h"

static bool carries(const pn_projection *projection, int delay, uint32_t slot) {
    return projection->fanout && projection->delay == delay &&
           slot - projection->from.slot < projection->from.size;
}

static pn_fanout *const *list_fanouts(const pn_network *network, int delay, uint32_t slot) {
    int count = 0;
    for (int i = 0; i < network->projection_count; i++)
        count += carries(network->projections[i], delay, slot);
    pn_fanout **route = count ? PN_ALLOC(network->state, pn_fanout *, count + 1) : NULL;
    for (int i = 0, listed = 0; listed < count; i++)
        if (carries(network->projections[i], delay, slot))
            route[listed++] = network->projections[i]->fanout;
    return route;
}

static pn_delivery route_spikes(const pn_network *network, int delay) {
    size_t words = network->slot_count / PN_WORD_BITS;
    uint64_t *senders = PN_ALLOC(network->state, uint64_t, words);
    pn_fanout *const **routes = PN_ALLOC(network->state, pn_fanout *const *, network->slot_count);
    for (int i = 0; i < network->population_count; i++) {
        const pn_population *population = network->populations[i];
        pn_fanout *const *route = list_fanouts(network, delay, population->slot);
        uint32_t end = population->slot + (uint32_t)population->size;
        for (uint32_t slot = population->slot; route && slot < end; slot++) {
            routes[slot] = route;
            senders[slot / PN_WORD_BITS] |= UINT64_C(1) << slot % PN_WORD_BITS;
        }
    }
    return (pn_delivery){delay, words, senders, routes};
}

void pn_deliveries_build(pn_network *network) {
    network->deliveries = PN_ALLOC(network->state, pn_delivery, network->fanout_count);
    for (int i = 0; i < network->projection_count; i++) {
        const pn_projection *projection = network->projections[i];
        bool wanted = projection->fanout != NULL;
        for (int k = 0; k < network->delivery_count; k++)
            wanted &= network->deliveries[k].delay != projection->delay;
        if (wanted)
            network->deliveries[network->delivery_count++] =
                route_spikes(network, projection->delay);
    }
}
