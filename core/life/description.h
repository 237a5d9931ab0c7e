/* Presets, and descriptions made from them.
 *
 * A preset is core/presets/NAME.json: {"summary", "network", "body"} and, if it can be evolved,
 * "evolve" with the defaults of that job. It may name another as its "preset" and give only what
 * differs. */
#pragma once

#include "core/life/life.h"

/* Sorted and NULL-ended. Free with g_strfreev. */
char **pn_preset_names(void);

/* The preset merged over those it builds on. An unknown name is refused at /preset. */
cJSON *pn_preset(const char *name, pn_error *error);

/* Merges a request's `network` and `body` over those of `base`, which is a preset, a genome's
 * description or NULL (RFC 7386; a body of another `kind` replaces). Either may be NULL. Refuses a
 * result that lacks one; pn_life_new checks the rest. */
cJSON *pn_description_make(const cJSON *base, const cJSON *network, const cJSON *body,
                           uint64_t seed, pn_error *error);

/* The life of such a description, from a preset that may be NULL. With only a body, the network is
 * the one proposed for sampling. */
pn_life *pn_life_of_preset(const char *preset, const cJSON *network, const cJSON *body,
                           uint64_t seed, size_t byte_limit, pn_error *error);
