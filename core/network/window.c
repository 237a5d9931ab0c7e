#include "core/network/window.h"

enum { MAX_TICKS = 60000 };

static bool samples(const pn_network *network) {
    for (int i = 0; i < network->projection_count; i++)
        if (network->projections[i]->rule->storage->close)
            return true;
    return false;
}

bool pn_window_build(pn_network *network, pn_duration update, pn_error *error) {
    pn_window *window = &network->window;
    pn_state *state = network->state;
    int ticks = 0;
    if (samples(network) &&
        !pn_network_ticks(network, update, "update", 1, MAX_TICKS, &ticks, error))
        return false;
    /* A quarter of a byte for each tick and neuron goes to the lists of arrivals. */
    double bytes = ticks * (4.0 * (double)network->sheet.size +
                            0.25 * network->neuron_count * network->projection_count);
    if (!pn_state_afford(state, bytes, error))
        return pn_error_within(error, "update");

    window->ticks = (uint32_t)ticks;
    window->surprise = PN_ALLOC(state, float, (size_t)MAX(ticks, 1) * network->sheet.size);
    window->modulator = PN_ALLOC(state, float, MAX(ticks, 1));
    if (ticks == 0)
        return true;
    pn_state_declare(state, "window", "surprise",
                     (pn_field){.type = PN_F32,
                                .data = window->surprise,
                                .columns = network->sheet_size,
                                .rows = window->ticks,
                                .row_stride = network->sheet.size,
                                .rows_used = &window->filled});
    pn_state_declare(state, "window", "modulator",
                     (pn_field){.type = PN_F32,
                                .data = window->modulator,
                                .columns = 1,
                                .rows = window->ticks,
                                .rows_used = &window->modulator_count});
    return true;
}

void pn_window_clear(pn_network *network) {
    network->window.filled = network->window.modulator_count = 0;
    for (int i = 0; i < network->fanout_count; i++)
        network->fanouts[i].arrival_count = 0;
}

void pn_window_close(pn_network *network, bool move_theta) {
    for (int i = 0; i < network->projection_count; i++) {
        pn_projection *projection = network->projections[i];
        if (projection->rule->storage->close)
            projection->rule->storage->close(projection, move_theta);
    }
    pn_window_clear(network);
}

static bool arrivals_fit(const pn_fanout *fanout, uint32_t filled) {
    for (uint32_t i = 0; i < fanout->arrival_count; i++) {
        const pn_arrival *arrival = &fanout->arrivals[i];
        if (arrival->pre >= fanout->size || arrival->stamp >= filled ||
            (i > 0 && arrival->stamp < arrival[-1].stamp))
            return false;
    }
    return fanout->arrival_count <= fanout->arrival_limit;
}

bool pn_window_check(const pn_network *network, pn_error *error) {
    const pn_window *window = &network->window;
    bool valid =
        window->filled == window->modulator_count && window->filled < MAX(window->ticks, 1);
    for (int i = 0; valid && i < network->fanout_count; i++)
        valid = arrivals_fit(&network->fanouts[i], window->filled);
    return valid || pn_fail(error, PN_DAMAGED, "the saved window of synaptic sampling is damaged");
}
