/* A genome: the numbers that evolution tunes, with the network they belong to and the body that
 * they were tuned in. */
#pragma once

#include "core/life/life.h"

typedef struct {
    cJSON *description; /* "network" and "body", with every default written out */
    cJSON *channels;    /* {"observations": [names], "actions": [names]} of that body */
    float *genes;
    size_t gene_count;
    double *normalisation; /* as pn_network_normalisation, or NULL */
    cJSON *training;       /* how it was evolved: any object, or NULL; not hashed */
} pn_genome;

/* A copy of the genes that a life was born with. */
pn_genome *pn_genome_of(const pn_life *life);
void pn_genome_free(pn_genome *genome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_genome, pn_genome_free)

/* Of the genes and the normalisation. */
uint64_t pn_genome_hash(const pn_genome *genome);

/* The form that is stored, exported and imported. Reading it back gives the same bits. */
cJSON *pn_genome_to_json(const pn_genome *genome);

/* Checks, by building it, that the genes fit the network. */
pn_genome *pn_genome_from_json(const cJSON *json, size_t byte_limit, pn_error *error);
cJSON *pn_genome_schema(void);

/* A newborn life of the genome, with `network` and `body` (either may be NULL) merged over its own.
 * A body or network that it does not fit is refused with both shapes named. */
pn_life *pn_genome_start(const pn_genome *genome, const cJSON *network, const cJSON *body,
                         uint64_t seed, size_t byte_limit, pn_error *error);
