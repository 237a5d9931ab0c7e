/* One step of a network. docs/networks.md publishes this order of operations. */
#include <math.h>
#include <string.h>

#include "core/network/window.h"

void pn_network_forget(pn_network *network) {
    network->noise_block = -1;
    network->next_chore = 0;
    network->sense_is_stale = true;
}

void pn_network_observe(pn_network *network, pn_network_observer observer) {
    network->observer = observer;
}

/* Most steps of a cue task show what the step before did, and then the encoders have no work. */
void pn_network_sense(pn_network *network, const double *observation) {
    bool changed = false;
    for (int i = 0; i < network->interface->observation_count; i++) {
        changed |= network->sensed[i] != observation[i];
        network->sensed[i] = observation[i];
    }
    network->sense_is_stale |= changed;
}

static void encode(pn_network *network) {
    for (int i = 0; i < network->population_count; i++)
        if (network->populations[i]->kind->sense)
            network->populations[i]->kind->sense(network->populations[i]);
    network->sense_is_stale = false;
}

static void draw_noise(pn_network *network, int64_t block) {
    uint64_t seed = network->clock->seed;
    network->kernels->draw_block((pn_key){seed, PN_NOISE_FIRING, 0}, (uint64_t)block,
                                 network->sheet_noise, network->sheet.size);
    network->kernels->draw_block((pn_key){seed, PN_NOISE_INPUT, 0}, (uint64_t)block,
                                 network->poisson_noise, network->poisson_size / 2);
    network->noise_block = block;
}

/* Masks the silenced among `count` slots, and returns the number of spikes left. */
static inline int pass_on(const pn_network *network, uint64_t *spikes, uint32_t slot,
                          uint32_t count) {
    int total = 0;
    for (uint32_t word = slot / PN_WORD_BITS; word * PN_WORD_BITS < slot + count; word++) {
        spikes[word] &= network->audible[word];
        total += __builtin_popcountll(spikes[word]);
    }
    if (network->sheet_is_read) {
        float *activity = pn_activity_at(network, 0, 0);
        for (uint32_t i = slot; i < slot + count; i++)
            activity[i] = (float)(spikes[i / PN_WORD_BITS] >> i % PN_WORD_BITS & 1);
    }
    return total;
}

static inline void fire_inputs(pn_network *network, uint64_t *spikes, size_t phase) {
    size_t count = network->poisson_size;
    network->kernels->fire_inputs(network->chances, network->poisson_noise + phase * count / 2,
                                  count, spikes + network->poisson_slot / PN_WORD_BITS);
    pass_on(network, spikes, network->poisson_slot, network->poisson_size);
}

/* Returns true if the window must close. */
static inline bool fire_sheet(pn_network *network, uint64_t *spikes, size_t phase) {
    const pn_kernels *kernels = network->kernels;
    pn_window *window = &network->window;
    size_t size = network->sheet.size;
    bool full = kernels->deliver(network->fanouts, network->fanout_count, &network->spikes,
                                 network->clock->tick, window->filled);
    for (const pn_projection *input = network->sheet_inputs; input; input = input->next_input) {
        float *arriving = network->sheet.psp[input->psp].arriving + input->to.slot;
        kernels->forward(input->matrix, pn_activity_at(network, input->delay, input->from.slot),
                         arriving, arriving);
    }
    kernels->fire_sheet(&network->sheet, network->sheet_noise + phase * size,
                        window->surprise + window->filled * size, spikes);
    network->spike_total += pass_on(network, spikes, 0, network->sheet_size);
    if (window->ticks == 0)
        return false;
    window->modulator[window->filled] = (float)network->modulator.value;
    window->modulator_count = ++window->filled;
    return full || window->filled == window->ticks;
}

static void learn(pn_network *network) {
    for (int i = 0; i < network->projection_count; i++) {
        pn_projection *projection = network->projections[i];
        if (projection->rule->plastic && projection->rule->storage->learn)
            projection->rule->storage->learn(projection);
    }
}

static void report_spikes(const pn_network *network, const uint64_t *spikes) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < network->slot_count; slot += PN_WORD_BITS)
        for (uint64_t word = spikes[slot / PN_WORD_BITS]; word; word &= word - 1)
            network->fired[count++] =
                network->neuron_of_slot[slot + (uint32_t)__builtin_ctzll(word)];
    if (count > 0)
        network->observer.spikes(network->observer.context, network->clock->tick, network->fired,
                                 count);
}

/* The work that keeps to a grid of ticks, whatever else happens. */
static void do_chores(pn_network *network, bool window_is_full) {
    int64_t tick = network->clock->tick;
    int64_t update = network->window.ticks ? network->window.ticks : PN_FOLD_TICKS;
    if (network->window.ticks && (window_is_full || tick % update == 0))
        pn_window_close(network, tick % update == 0);
    for (int i = 0; tick % PN_FOLD_TICKS == 0 && i < network->projection_count; i++) {
        pn_projection *projection = network->projections[i];
        if (projection->rule->storage->fold && !network->frozen)
            projection->rule->storage->fold(projection);
    }
    network->next_chore = tick + MIN(update - tick % update, PN_FOLD_TICKS - tick % PN_FOLD_TICKS);
}

static inline void run_tick(pn_network *network) {
    int64_t tick = network->clock->tick;
    uint64_t *spikes = pn_ring_row(&network->spikes, tick);
    size_t phase = (uint64_t)tick % PN_BLOCK_TICKS;
    int64_t block = (int64_t)((uint64_t)tick / PN_BLOCK_TICKS);
    if ((network->sheet_size | network->poisson_size) && block != network->noise_block)
        draw_noise(network, block);

    if (network->poisson_size)
        fire_inputs(network, spikes, phase);
    for (int i = 0; i < network->layer_count; i++)
        network->layers[i]->kind->tick(network->layers[i]);
    bool window_is_full = network->sheet_size && fire_sheet(network, spikes, phase);
    if (network->has_learning && !network->frozen)
        learn(network);
    if (network->observer.spikes)
        report_spikes(network, spikes);

    network->clock->tick = tick + 1;
    if (window_is_full || tick + 1 >= network->next_chore)
        do_chores(network, window_is_full);
}

void pn_network_run(pn_network *network, int ticks) {
    if (network->sense_is_stale)
        encode(network);
    for (int i = 0; i < ticks; i++)
        run_tick(network);
}

void pn_network_act(pn_network *network, double *action) {
    for (int i = 0; i < network->decoder_count; i++) {
        pn_decoder *decoder = network->decoders[i];
        uint32_t slot = decoder->population->slot;
        for (int k = 0; k < decoder->action_count; k++, slot += decoder->share) {
            double command = decoder->scale * decoder->kind->decode(decoder, k, slot);
            if (decoder->smoothing > 0)
                command += decoder->smoothing * (decoder->previous[k] - command);
            action[decoder->actions[k]] = decoder->previous[k] = command;
        }
    }
    for (int i = 0; network->has_end_step && i < network->population_count; i++)
        if (network->populations[i]->kind->end_step)
            network->populations[i]->kind->end_step(network->populations[i]);
    if (network->diverged)
        action[0] = NAN;
}
