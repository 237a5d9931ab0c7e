/* Turns the reward r of each step into the modulator m of synaptic sampling.
 *
 * With q = exp(-period / tau):
 *
 *   non_negative   mean <- max(floor, q mean + (1 - q) r)
 *                  m = r / mean + alpha - baseline            a negative r counts as 0
 *
 *   signed         mean <- q mean + (1 - q) r
 *                  deviation <- max(floor, q deviation + (1 - q) |r - mean|)
 *                  m = (r - mean) / deviation */
#pragma once

#include "core/network/parts.h"

extern const pn_param pn_modulator_params[];

bool pn_modulator_read(pn_network *network, cJSON *description, pn_error *error);
void pn_modulator_birth(pn_modulator *modulator);
