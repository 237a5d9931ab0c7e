/* What perturbations can do to a network. */
#include "core/network/window.h"

void pn_network_settle(pn_network *network) {
    if (network->window.filled > 0)
        pn_window_close(network, false);
}

void pn_network_set_neuron(pn_network *network, uint32_t neuron, bool silenced, float drive) {
    uint32_t slot = network->slot_of_neuron[neuron];
    uint64_t bit = UINT64_C(1) << slot % PN_WORD_BITS;
    uint64_t *audible = &network->audible[slot / PN_WORD_BITS];
    *audible = silenced ? *audible & ~bit : *audible | bit;
    network->gate[slot] = silenced ? 0.0F : 1.0F;
    network->drive[slot] = drive;
    network->sense_is_stale = true;
}

void pn_network_set_frozen(pn_network *network, bool everything, bool wiring) {
    network->frozen = network->sheet.frozen = everything;
    network->wiring_frozen = wiring;
}

const pn_param *pn_network_parameter(const pn_network *network, int projection, int row,
                                     double *built) {
    const pn_projection *p = network->projections[projection];
    if (row >= (int)g_strv_length((char **)p->rule->knobs))
        return NULL;
    const char *name = p->rule->knobs[row];
    if (built)
        *built = cJSON_GetNumberValue(pn_json_get(p->description, name));
    return pn_param_find(p->rule->kind.params, name);
}

void pn_network_set_parameter(pn_network *network, int projection, int row, double value) {
    pn_projection *p = network->projections[projection];
    double *parameter =
        (double *)((char *)p + pn_network_parameter(network, projection, row, NULL)->offset);
    if (*parameter == value)
        return;
    *parameter = value;
    p->rule->storage->derive(p, false);
}

void pn_network_cut(pn_network *network, int projection, const bool *chosen, uint8_t bar) {
    pn_projection *p = network->projections[projection];
    for (size_t synapse = 0; synapse < p->synapse_count; synapse++)
        p->bars[synapse] |= chosen[synapse] ? bar : 0;
    if (!bar)
        p->rule->storage->edit(p, &(pn_edit){.cut = chosen});
    p->rule->storage->derive(p, true);
}

void pn_network_unbar(pn_network *network, uint8_t bar) {
    for (int i = 0; i < network->projection_count; i++) {
        pn_projection *p = network->projections[i];
        for (size_t synapse = 0; synapse < p->synapse_count; synapse++)
            p->bars[synapse] &= (uint8_t)~bar;
        p->rule->storage->derive(p, true);
    }
}

void pn_network_jolt(pn_network *network, int projection, const float *offsets) {
    pn_projection *p = network->projections[projection];
    p->rule->storage->edit(p, &(pn_edit){.offsets = offsets});
    p->rule->storage->derive(p, true);
}

void pn_network_consolidate(pn_network *network, int projection, double share) {
    pn_projection *p = network->projections[projection];
    p->rule->storage->edit(p, &(pn_edit){.consolidation = share});
}
