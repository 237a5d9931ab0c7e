/* The window of synaptic sampling. Between two moves of theta the weights stand still, so a tick
 * only records each neuron's surprise, the modulator and the arriving spikes. Closing the window
 * adds those ticks to every synapse's traces, exactly. It closes at each move of theta, when a list
 * of arrivals fills, and before a change from outside; saving or reading a life never closes it. */
#pragma once

#include "core/network/parts.h"

/* Call once the projections are read. */
bool pn_window_build(pn_network *network, pn_duration update, pn_error *error);

void pn_window_clear(pn_network *network);
void pn_window_close(pn_network *network, bool move_theta);

/* Checks a loaded window. */
bool pn_window_check(const pn_network *network, pn_error *error);
