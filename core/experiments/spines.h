/* Statistics of sampling synapses, or spines, from snapshots of their theta at even intervals. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const float *theta; /* a row for each snapshot */
    size_t snapshots, synapses;
    const uint8_t *follows; /* whether a synapse joins the same two neurons as the one before it */
} pn_spines;

/* Adds arrays with an element for each interval:
 *
 *   functional          the share of synapses that are, at its end
 *   replaced            the share of those at its start that are gone at its end
 *   weight_correlation  of the weights of two functional synapses of one pair, at its end
 *   independent_share   one less the correlation of such synapses' changes of theta: they share
 *                       all their activity, so the rest of their change does not depend on it */
void pn_spines_add_curves(const pn_spines *spines, cJSON *curves);

/* For each count of intervals from 0, the share of new spines that are in every snapshot for that
 * long (Kaplan-Meier, with the last snapshot as censoring). */
cJSON *pn_spines_survival(const pn_spines *spines);

/* {"explained": the share of the variance in each of up to three principal components, "path": for
 * each, the place of every snapshot along it, scaled to theta's root mean square}. */
cJSON *pn_spines_path(const pn_spines *spines);
