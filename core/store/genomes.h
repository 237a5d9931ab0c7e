/* Stored genomes. A summary is {"name", "hash", "genes", "body", "model", "created", "training"}.
 */
#pragma once

#include "core/life/genome.h"
#include "core/store/store.h"

/* Replaces any of that name, and returns the summary. */
cJSON *pn_store_put_genome(pn_store *store, const char *name, const pn_genome *genome,
                           pn_error *error);

bool pn_store_has_genome(pn_store *store, const char *name);

/* As pn_genome_to_json gave it. PN_NOT_FOUND if there is none of that name, as for a deletion. */
cJSON *pn_store_genome(pn_store *store, const char *name, pn_error *error);
pn_genome *pn_store_load_genome(pn_store *store, const char *name, size_t byte_limit,
                                pn_error *error);
bool pn_store_delete_genome(pn_store *store, const char *name, pn_error *error);

/* An array of up to `limit` summaries, by name, of those after the name `after`. */
cJSON *pn_store_genomes(pn_store *store, const char *after, int limit, pn_error *error);
