/* Looking at a network, which never changes it. */
#include <math.h>

#include "core/network/parts.h"

int pn_network_population_count(const pn_network *network) {
    return network->population_count;
}

int pn_network_projection_count(const pn_network *network) {
    return network->projection_count;
}

uint32_t pn_network_neuron_count(const pn_network *network) {
    return network->neuron_count;
}

pn_population_info pn_network_population(const pn_network *network, int population) {
    const pn_population *p = network->populations[population];
    return (pn_population_info){p->name,           p->kind->kind.name, p->first,
                                (uint32_t)p->size, p->kind->spiking,   p->kind->input};
}

pn_projection_info pn_network_projection(const pn_network *network, int projection) {
    const pn_projection *p = network->projections[projection];
    return (pn_projection_info){p->name, p->rule->kind.name, p->synapse_count, p->rule->plastic,
                                p->rule->rewires};
}

void pn_network_synapses(const pn_network *network, int projection, pn_synapse *synapses) {
    const pn_projection *p = network->projections[projection];
    pn_synapse *next = synapses;
    const uint8_t *contacts = p->pair_contacts;
    for (uint32_t pre = 0; pre < p->from.size; pre++)
        for (uint32_t post = 0; post < p->to.size; post++, contacts++)
            for (int contact = 0; contact < *contacts; contact++)
                *next++ = (pn_synapse){p->from.first + pre, p->to.first + post, 0, NAN};
    p->rule->storage->read(p, synapses);
}

void pn_network_activity(const pn_network *network, float *activity) {
    const uint64_t *spikes = pn_ring_row(&network->spikes, network->clock->tick - 1);
    for (int i = 0; i < network->population_count; i++) {
        const pn_population *p = network->populations[i];
        for (uint32_t k = 0, slot = p->slot; k < (uint32_t)p->size; k++, slot++)
            activity[p->first + k] =
                p->kind->spiking ? (float)(spikes[slot / PN_WORD_BITS] >> slot % PN_WORD_BITS & 1)
                                 : *pn_activity_at(network, 1, slot);
    }
}

static double mean_bias(const pn_network *network) {
    double sum = 0;
    for (uint32_t slot = 0; slot < network->sheet_size; slot++)
        sum += network->sheet.bias[slot];
    return network->sheet_size ? sum / network->sheet_size : NAN;
}

pn_network_health pn_network_check_health(const pn_network *network) {
    pn_network_health health = {.spikes = network->spike_total,
                                .born = network->born,
                                .retracted = network->retracted,
                                .mean_bias = mean_bias(network)};
    for (int i = 0; i < network->population_count; i++) {
        const pn_population *p = network->populations[i];
        health.spiking_neurons += p->kind->spiking && !p->kind->input ? (uint32_t)p->size : 0;
    }
    bool any_plastic = false;
    for (int i = 0; i < network->projection_count; i++)
        any_plastic |= network->projections[i]->rule->plastic;
    double squares = 0;
    for (int i = 0; i < network->projection_count; i++) {
        const pn_projection *p = network->projections[i];
        if (any_plastic && !p->rule->plastic)
            continue;
        pn_weighing weighing = p->rule->storage->weigh(p);
        health.potential += p->synapse_count;
        health.functional += weighing.functional;
        squares += weighing.squares;
    }
    health.weight_norm = sqrt(squares);
    return health;
}

float *pn_network_genes(const pn_network *network, size_t *count) {
    *count = network->gene_count;
    return network->genes;
}

double *pn_network_normalisation(const pn_network *network) {
    return network->normalisation;
}
