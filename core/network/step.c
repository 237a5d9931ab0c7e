/* One step of a network. docs/networks.md publishes this order of operations. */
#include <math.h>
#include <string.h>

#include "core/network/window.h"

void pn_network_forget(pn_network *network) {
    network->noise_is_stale = true;
    network->learning_is_due = false;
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

/* Draws a block when its first row is needed. */
static inline const uint32_t *noise_row(const pn_network *network, pn_purpose purpose,
                                        uint32_t *block, size_t words, uint64_t ticks_per_row) {
    uint64_t tick = (uint64_t)network->clock->tick;
    if (tick % (ticks_per_row * PN_BLOCK_ROWS) == 0 || network->noise_is_stale)
        network->kernels->draw_block((pn_key){network->clock->seed, purpose, 0},
                                     tick / (ticks_per_row * PN_BLOCK_ROWS), block, words);
    return block + tick / ticks_per_row % PN_BLOCK_ROWS * words;
}

G_GNUC_NO_INLINE static void show_as_activity(const pn_network *network, const uint64_t *spikes,
                                              uint32_t slot, uint32_t count) {
    float *activity = pn_activity_at(network, 0, 0);
    for (uint32_t i = slot; i < slot + count; i++)
        activity[i] = (float)(spikes[i / PN_WORD_BITS] >> i % PN_WORD_BITS & 1);
}

static inline void fire_inputs(pn_network *network, uint64_t *spikes) {
    size_t count = network->poisson_size;
    size_t word = network->poisson_slot / PN_WORD_BITS;
    network->kernels->fire_inputs(
        network->chances, noise_row(network, PN_NOISE_INPUT, network->poisson_noise, count / 2, 1),
        count, network->audible + word, spikes + word);
    if (network->sheet_is_read)
        show_as_activity(network, spikes, network->poisson_slot, network->poisson_size);
}

G_GNUC_NO_INLINE static void deliver_activity(pn_network *network) {
    float *current = network->sheet_current;
    for (const pn_projection *input = network->sheet_inputs; input; input = input->next_input) {
        const pn_psp *psp = &network->sheet.psp[input->psp];
        memset(current, 0, pn_round_up(input->to.size, PN_LANES) * sizeof *current);
        pn_projection_forward(input, current, current);
        for (uint32_t i = 0; i < input->to.size; i++) {
            psp->slow[input->to.slot + i] += current[i];
            psp->fast[input->to.slot + i] += current[i];
        }
    }
}

/* What arrives adds the same to both traces of a potential, so it counts from the next tick.
 * Returns true if the window must close. */
static inline bool fire_sheet(pn_network *network, uint64_t *spikes) {
    const pn_kernels *kernels = network->kernels;
    pn_window *window = &network->window;
    size_t size = network->sheet.size;
    int64_t tick = network->clock->tick;
    kernels->fire_sheet(&network->sheet,
                        noise_row(network, PN_NOISE_FIRING, network->sheet_noise, size, 2),
                        tick % 2, window->surprise + window->filled * size, spikes);
    bool full = false;
    for (int i = 0; i < network->delivery_count; i++) {
        const pn_delivery *delivery = &network->deliveries[i];
        full |= kernels->deliver(delivery, pn_ring_row(&network->spikes, tick - delivery->delay),
                                 window->filled);
    }
    if (network->sheet_inputs)
        deliver_activity(network);
    for (uint32_t word = 0; word * PN_WORD_BITS < size; word++) {
        spikes[word] &= network->audible[word];
        network->spike_total += __builtin_popcountll(spikes[word]);
    }
    if (network->sheet_is_read)
        show_as_activity(network, spikes, 0, network->sheet_size);
    if (window->ticks == 0)
        return false;
    window->modulator[window->filled] = (float)network->modulator.value;
    window->modulator_count = ++window->filled;
    return full || window->filled == window->ticks;
}

void pn_network_pause(pn_network *network) {
    for (int i = 0; network->learning_is_due && i < network->projection_count; i++) {
        const pn_projection *projection = network->projections[i];
        const pn_matrix *matrix = projection->matrix;
        if (matrix && matrix->change)
            pn_projection_forward(projection, matrix->scratch, matrix->scratch);
    }
    network->learning_is_due = false;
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
    pn_network_pause(network);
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
    if (network->poisson_size)
        fire_inputs(network, spikes);
    for (int i = 0; i < network->layer_count; i++)
        network->layers[i]->kind->tick(network->layers[i]);
    bool window_is_full = network->sheet_size && fire_sheet(network, spikes);
    network->learning_is_due = network->has_learning && !network->frozen;
    network->noise_is_stale = false;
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
