/* The recent spikes and activity of every neuron: what is still in flight, and what decoders read.
 */
#include <string.h>

#include "core/network/parts.h"

void pn_ring_need(pn_ring *ring, int ticks) {
    ring->row_bytes = 1; /* wanted; pn_rings_build sets the real size */
    while (ring->mask < ticks)
        ring->mask = 2 * ring->mask + 1;
}

/* The canonical form of the spikes has a byte for each row and neuron. */
static void reorder_spikes(const void *context, G_GNUC_UNUSED void *data, void *canonical,
                           G_GNUC_UNUSED size_t size, bool saving) {
    const pn_network *network = context;
    uint8_t *spiked = canonical;
    for (int64_t row = 0; row <= network->spikes.mask; row++) {
        uint64_t *words = pn_ring_row(&network->spikes, row);
        if (!saving)
            memset(words, 0, network->spikes.row_bytes);
        for (uint32_t neuron = 0; neuron < network->neuron_count; neuron++, spiked++) {
            uint32_t slot = network->slot_of_neuron[neuron];
            if (saving)
                *spiked = words[slot / PN_WORD_BITS] >> slot % PN_WORD_BITS & 1;
            else
                words[slot / PN_WORD_BITS] |= (uint64_t)(*spiked & 1) << slot % PN_WORD_BITS;
        }
    }
}

static void declare_activity(pn_network *network) {
    const pn_ring *ring = &network->activity;
    for (int i = 0; i < network->population_count; i++) {
        const pn_population *population = network->populations[i];
        pn_state_declare(network->state, population->owner, "activity",
                         (pn_field){.type = PN_F32,
                                    .data = (float *)ring->rows + population->slot,
                                    .columns = (size_t)population->size,
                                    .rows = (size_t)ring->mask + 1,
                                    .row_stride = ring->row_bytes / sizeof(float)});
    }
}

bool pn_rings_build(pn_network *network, pn_error *error) {
    pn_ring *spikes = &network->spikes;
    pn_ring *activity = &network->activity;
    size_t spike_rows = (size_t)spikes->mask + 1;
    size_t activity_rows = activity->row_bytes ? (size_t)activity->mask + 1 : 0;
    spikes->row_bytes = network->slot_count / PN_WORD_BITS * sizeof(uint64_t);
    /* A vector may start at the last neuron of the sheet. */
    activity->row_bytes = (network->slot_count + PN_LANES) * sizeof(float);
    size_t activity_bytes = activity_rows * activity->row_bytes;
    if (!pn_state_afford(network->state,
                         (double)(spike_rows * network->slot_count + activity_bytes), error))
        return false;

    spikes->rows = pn_network_dynamic(network, NULL, NULL, PN_U8, spike_rows * spikes->row_bytes);
    pn_state_declare(network->state, "network", "spikes",
                     (pn_field){.type = PN_U8,
                                .data = spikes->rows,
                                .columns = spike_rows * network->neuron_count,
                                .reorder = reorder_spikes,
                                .context = network});
    if (activity_rows > 0) {
        activity->rows = pn_network_dynamic(network, NULL, NULL, PN_U8, activity_bytes);
        declare_activity(network);
    }
    return true;
}
