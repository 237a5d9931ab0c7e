/* The mean output of an action's neurons over the ticks of the step. */
#include "core/network/parts.h"

static bool check(pn_decoder *decoder, G_GNUC_UNUSED pn_error *error) {
    pn_network *network = decoder->network;
    pn_ring_need(&network->activity, network->clock->ticks_per_step - 1);
    network->sheet_is_read |= decoder->population->kind->placement != PN_IN_LAYER;
    return true;
}

static double decode(pn_decoder *decoder, G_GNUC_UNUSED int index, uint32_t slot) {
    int ticks = decoder->network->clock->ticks_per_step;
    double sum = 0;
    for (int ago = ticks; ago > 0; ago--)
        for (uint32_t i = 0; i < decoder->share; i++)
            sum += *pn_activity_at(decoder->network, ago, slot + i);
    return sum / ((double)ticks * decoder->share);
}

const pn_decoder_kind pn_graded = {
    {"graded", "The mean output of the action's neurons over the step."},
    sizeof(pn_decoder),
    .neurons_per_action = 1,
    check,
    decode,
};
