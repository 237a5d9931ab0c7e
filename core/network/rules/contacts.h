/* Where the synapses of a sampling projection lie in memory. Pairs of neurons with the same number
 * of contacts form groups of PN_LANES, so that no lane waits for a pair with more. */
#pragma once

#include "core/network/parts.h"

typedef struct {
    const pn_projection *projection;
    pn_groups groups;
    size_t row_count;
    uint32_t *places; /* of each pair's first synapse; the next lie PN_LANES apart */
} pn_contacts;

/* The projection must have its fanout. */
pn_contacts pn_contacts_lay_out(const pn_projection *projection);

/* Calls `visit` with the number and the place of each synapse, in order. */
static inline void pn_contacts_visit(const pn_contacts *layout,
                                     void (*visit)(void *context, size_t synapse, size_t place),
                                     void *context) {
    const pn_projection *p = layout->projection;
    size_t pairs = (size_t)p->from.size * p->to.size;
    for (size_t pair = 0, synapse = 0; pair < pairs; pair++)
        for (size_t contact = 0; contact < p->pair_contacts[pair]; contact++)
            visit(context, synapse++, layout->places[pair] + contact * PN_LANES);
}

/* Zeroed memory with a float for each synapse, and a copy between that and the order of synapses.
 */
float *pn_contacts_alloc(const pn_contacts *layout);
void pn_contacts_copy(const pn_contacts *layout, float *placed, float *listed, bool to_list);

/* Declares a float for each synapse as a field of the projection. */
float *pn_contacts_declare(const pn_contacts *layout, const char *name);
