/* Prior means of single sampling synapses, kept as shifts from the projection's `prior_mean`. Most
 * projections have none, so their memory is taken when they first do.
 *
 * A scaffold's genes are the logarithms of the factors of beta and of T, and then for each pair of
 * neurons a quarter of its synapses' shift. They are also born that much higher. */
#pragma once

#include "core/network/rules/contacts.h"

enum { PN_BETA_GENE, PN_TEMPERATURE_GENE, PN_FIRST_PAIR_GENE };

typedef struct {
    const pn_contacts *layout;
    float *shifts;
    uint32_t in_use; /* 0 or 1 */
} pn_priors;

void pn_priors_declare(pn_priors *priors, const pn_contacts *layout);

/* Call once the network's arrays have been zeroed. */
void pn_priors_birth(pn_priors *priors, bool from_genes);

static inline const float *pn_priors_shifts(const pn_priors *priors) {
    return priors->in_use ? priors->shifts : NULL;
}

/* Moves each mean by a share of its way to theta. */
void pn_priors_consolidate(pn_priors *priors, const float *theta, double prior_mean, double share);

size_t pn_scaffold_genes(const pn_projection *projection);
double pn_scaffold_factor(const pn_projection *projection, int gene);
