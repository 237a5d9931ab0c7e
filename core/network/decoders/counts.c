/* Decoders that count the spikes of a step. Where an action's neurons form two pools, the first
 * half is the positive one; n+ and n- are their counts, and N is the size of a pool.
 *
 *   spikes        the count of all of the action's neurons
 *   spike_count   (n+ - n-) / (N * ticks per step)
 *   pools         f <- k f + (1 - k) (n+ - n-) / (N * period),  k = exp(-period / tau)
 *                 clip(f / full_hz, -1, 1) */
#include "core/base/maths.h"
#include "core/network/parts.h"

typedef struct {
    pn_decoder common;
    double tau_ms, full_hz;
    double period_s, keep;
    double *rates_hz;
} pools;

static const pn_param pools_params[] = {
    {PN_PARAM(pools, tau_ms, PN_REAL), "100", 0.001, 1e6, "The time constant of the filter."},
    {PN_PARAM(pools, full_hz, PN_REAL), "5", 0.001, 1e6,
     "The difference between the pools' rates that gives a command of 1."},
    {0},
};

static double decode_spikes(pn_decoder *decoder, G_GNUC_UNUSED int index, uint32_t slot) {
    return pn_spikes_in_step(decoder->network, slot, decoder->share);
}

/* For each neuron of a pool. */
static double difference(const pn_decoder *decoder, uint32_t slot) {
    uint32_t pool = decoder->share / 2;
    return (double)(pn_spikes_in_step(decoder->network, slot, pool) -
                    pn_spikes_in_step(decoder->network, slot + pool, pool)) /
           pool;
}

static double decode_count(pn_decoder *decoder, G_GNUC_UNUSED int index, uint32_t slot) {
    return difference(decoder, slot) / decoder->network->clock->ticks_per_step;
}

static bool check_pools(pn_decoder *decoder, pn_error *error) {
    pools *self = (pools *)decoder;
    pn_network *network = decoder->network;
    self->period_s = network->tick_s * network->clock->ticks_per_step;
    self->keep = pn_exp(-1000 * self->period_s / self->tau_ms);
    self->rates_hz = pn_network_dynamic(network, decoder->owner, "rates_hz", PN_F64,
                                        (size_t)decoder->action_count);
    return pn_decoder_needs_spikes(decoder, error);
}

static double decode_pools(pn_decoder *decoder, int index, uint32_t slot) {
    const pools *self = (pools *)decoder;
    double *rate_hz = &self->rates_hz[index];
    *rate_hz =
        self->keep * *rate_hz + (1 - self->keep) * difference(decoder, slot) / self->period_s;
    return CLAMP(*rate_hz / self->full_hz, -1, 1);
}

const pn_decoder_kind pn_spikes = {
    {"spikes", "The number of spikes in the step, for a body that filters them itself."},
    sizeof(pn_decoder),
    .neurons_per_action = 1,
    pn_decoder_needs_spikes,
    decode_spikes,
};

const pn_decoder_kind pn_spike_count = {
    {"spike_count", "The difference between two pools' spikes in the step, from -1 to 1."},
    sizeof(pn_decoder),
    .neurons_per_action = 2,
    pn_decoder_needs_spikes,
    decode_count,
};

const pn_decoder_kind pn_pools = {
    {"pools", "The filtered difference between two pools' rates, from -1 to 1.", pools_params},
    sizeof(pools),
    .neurons_per_action = 2,
    check_pools,
    decode_pools,
};
