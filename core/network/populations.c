/* Reads the populations, and gives each neuron its number and slot. */
#include <string.h>

#include "core/network/parts.h"

/* Covers the state and scratch arrays of any kind of neuron, but not the rings or the window. */
enum { BYTES_PER_NEURON = 128 };

static pn_population *read_population(pn_network *network, cJSON *description, pn_error *error) {
    const pn_population_kind *kind =
        pn_kind_read(description, "kind", NULL, pn_population_kinds, error);
    if (!kind || !pn_name_check(description->string, NULL, error))
        return NULL;
    pn_population *population = pn_state_alloc(network->state, 1, kind->struct_size);
    *population = (pn_population){
        .kind = kind,
        .network = network,
        .name = description->string,
        .owner = pn_network_owner(network, "population", description->string),
        .first = network->neuron_count,
    };
    static const pn_param tag[] = {{"kind", PN_TEXT, 0, PN_REQUIRED}, {0}};
    const char *name = NULL;
    const pn_binding bindings[] = {{tag, &name}, {kind->kind.params, population}};
    if (!pn_params_read_all(description, bindings, G_N_ELEMENTS(bindings), error) ||
        (kind->check && !kind->check(population, description, error)))
        return NULL;
    network->neuron_count += (uint32_t)population->size;
    if (!pn_state_afford(network->state, (double)network->neuron_count * BYTES_PER_NEURON, error))
        return NULL;
    return population;
}

/* Returns the number of slots that the populations with this placement take. */
static uint32_t place(pn_network *network, pn_placement placement) {
    uint32_t start = network->slot_count;
    uint32_t slot = start;
    for (int i = 0; i < network->population_count; i++) {
        pn_population *population = network->populations[i];
        if (population->kind->placement != placement)
            continue;
        if (placement == PN_IN_LAYER) {
            slot = (uint32_t)pn_round_up(slot, PN_WORD_BITS);
            network->layers[network->layer_count++] = population;
        }
        population->slot = slot;
        slot += (uint32_t)population->size;
    }
    network->slot_count = (uint32_t)pn_round_up(slot, PN_WORD_BITS);
    return slot - start;
}

static void lay_out(pn_network *network) {
    pn_state *state = network->state;
    network->sheet_size = place(network, PN_IN_SHEET);
    network->poisson_slot = network->slot_count;
    network->poisson_size =
        (uint32_t)pn_round_up(place(network, PN_IN_POISSON), (size_t)2 * PN_LANES);
    place(network, PN_IN_LAYER);

    network->neuron_of_slot = PN_ALLOC(state, uint32_t, network->slot_count);
    network->slot_of_neuron = PN_ALLOC(state, uint32_t, network->neuron_count);
    network->fired = PN_ALLOC(state, uint32_t, network->slot_count);
    network->audible = PN_ALLOC(state, uint64_t, network->slot_count / PN_WORD_BITS);
    network->gate = PN_ALLOC(state, float, network->slot_count);
    network->drive = PN_ALLOC(state, float, network->slot_count);
    network->chances = PN_ALLOC(state, uint16_t, network->poisson_size + PN_WORD_BITS);
    network->poisson_noise =
        PN_ALLOC(state, uint32_t, network->poisson_size / 2 * PN_BLOCK_ROWS + PN_WORD_BITS);
    for (int i = 0; i < network->population_count; i++) {
        const pn_population *population = network->populations[i];
        for (uint32_t k = 0; k < (uint32_t)population->size; k++) {
            network->neuron_of_slot[population->slot + k] = population->first + k;
            network->slot_of_neuron[population->first + k] = population->slot + k;
            pn_network_set_neuron(network, population->first + k, false, 0);
        }
    }
    if (network->layer_count > 0)
        pn_ring_need(&network->activity, 0);
}

bool pn_populations_read(pn_network *network, cJSON *populations, pn_error *error) {
    size_t count = (size_t)cJSON_GetArraySize(populations);
    network->populations = PN_ALLOC(network->state, pn_population *, count);
    network->layers = PN_ALLOC(network->state, pn_population *, count);
    for (cJSON *description = populations->child; description; description = description->next) {
        pn_population *population = read_population(network, description, error);
        if (!population)
            return pn_error_within(error, description->string);
        network->populations[network->population_count++] = population;
    }
    lay_out(network);
    return true;
}

pn_population *pn_population_find(const pn_network *network, const char *name, const char *key,
                                  pn_error *error) {
    g_autofree const char **names = g_new0(const char *, network->population_count + 1);
    for (int i = 0; i < network->population_count; i++) {
        names[i] = network->populations[i]->name;
        if (strcmp(names[i], name) == 0)
            return network->populations[i];
    }
    pn_fail_unknown(error, key, "population", name, names);
    return NULL;
}

pn_layer pn_population_make_layer(pn_population *population) {
    pn_network *network = population->network;
    size_t size = (size_t)population->size;
    population->current = PN_ALLOC(network->state, float, pn_round_up(size, PN_LANES));
    population->potential =
        pn_network_dynamic(network, population->owner, "potential", PN_F32, size);
    return (pn_layer){.size = pn_round_up(size, PN_LANES),
                      .gate = network->gate + population->slot,
                      .potential = population->potential};
}
