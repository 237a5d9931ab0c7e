/* The sheet: the arrays that all stochastic populations share, and their postsynaptic potentials.
 *
 * A spike that arrived s ago adds its weight times
 *
 *   eps(s) = fall / (fall - rise) * (exp(-s / fall) - exp(-s / rise))
 *
 * to the potential, with one pair of time constants for excitatory projections and one for
 * inhibitory ones. */
#pragma once

#include "core/network/parts.h"

extern const pn_param pn_psp_params[];

bool pn_sheet_build(pn_network *network, cJSON *psp, pn_error *error);
