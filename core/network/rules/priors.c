#include "core/network/rules/priors.h"

#include <string.h>

#include "core/base/maths.h"

#define SHIFT_PER_GENE 4.0F
#define LARGEST_LOG_FACTOR 4.0F

static float *shifts_of(pn_priors *priors) {
    if (!priors->shifts)
        priors->shifts = pn_contacts_alloc(priors->layout);
    return priors->shifts;
}

static void reorder(const void *context, G_GNUC_UNUSED void *data, void *canonical,
                    G_GNUC_UNUSED size_t size, bool saving) {
    pn_priors *priors = (pn_priors *)context;
    pn_contacts_copy(priors->layout, shifts_of(priors), canonical, saving);
}

void pn_priors_declare(pn_priors *priors, const pn_contacts *layout) {
    const pn_projection *p = layout->projection;
    priors->layout = layout;
    pn_state_declare(p->network->state, p->owner, "prior_shift",
                     (pn_field){.type = PN_F32,
                                .data = priors,
                                .columns = p->synapse_count,
                                .rows_used = &priors->in_use,
                                .reorder = reorder,
                                .context = priors});
}

void pn_priors_birth(pn_priors *priors, bool from_genes) {
    const pn_projection *p = priors->layout->projection;
    priors->in_use = from_genes && p->synapse_count > 0;
    for (size_t pair = 0; priors->in_use && pair < (size_t)p->from.size * p->to.size; pair++)
        for (size_t contact = 0; contact < p->pair_contacts[pair]; contact++)
            shifts_of(priors)[priors->layout->places[pair] + contact * PN_LANES] =
                SHIFT_PER_GENE * p->genes[PN_FIRST_PAIR_GENE + pair];
}

void pn_priors_consolidate(pn_priors *priors, const float *theta, double prior_mean, double share) {
    size_t count = priors->layout->row_count * PN_LANES;
    float *shifts = shifts_of(priors);
    if (!priors->in_use)
        memset(shifts, 0, count * sizeof *shifts);
    priors->in_use = count > 0;
    for (size_t i = 0; i < count; i++)
        shifts[i] += (float)(share * (theta[i] - prior_mean - shifts[i]));
}

size_t pn_scaffold_genes(const pn_projection *projection) {
    return PN_FIRST_PAIR_GENE + (size_t)projection->from.size * projection->to.size;
}

double pn_scaffold_factor(const pn_projection *projection, int gene) {
    return pn_exp(CLAMP(projection->genes[gene], -LARGEST_LOG_FACTOR, LARGEST_LOG_FACTOR));
}
