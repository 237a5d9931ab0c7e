/* A choice between two pools of rate or LIF neurons: +1 if the first has the larger summed
 * potential in the step's last tick, and -1 if the second has. A LIF potential is read before its
 * reset, and a rate neuron's is its input. A tie reverses the previous action. */
#include "core/network/parts.h"

static bool check(pn_decoder *decoder, pn_error *error) {
    const pn_population_kind *kind = decoder->population->kind;
    return (kind->placement == PN_IN_LAYER && !kind->input) ||
           pn_fail_at(error, "population",
                      "a potential decoder reads rate or LIF neurons, and \"%s\" is %s",
                      decoder->population->name, kind->kind.name);
}

static double decode(pn_decoder *decoder, int index, uint32_t slot) {
    const float *potential = decoder->population->potential + (slot - decoder->population->slot);
    const float *gate = decoder->network->gate + slot;
    uint32_t pool = decoder->share / 2;
    float lead = 0;
    for (uint32_t i = 0; i < pool; i++)
        lead += potential[i] * gate[i] - potential[pool + i] * gate[pool + i];
    if (G_UNLIKELY(lead == 0))
        return decoder->previous[index] * decoder->scale > 0 ? -1 : 1;
    return __builtin_copysign(1, lead);
}

const pn_decoder_kind pn_potential = {
    {"potential", "+1 or -1, by which of two neurons or pools has the larger potential."},
    sizeof(pn_decoder),
    .neurons_per_action = 2,
    check,
    decode,
};
