/* The names of a body's channels, by which a network is matched to it. */
#pragma once

#include "core/life/life.h"

/* {"observations": [names], "actions": [names]} */
cJSON *pn_life_channels(const pn_life *life);

/* Refuses, at /body and with both shapes named, a body whose channels are not those `needed` by a
 * `whose`, such as "genome". */
bool pn_life_check_channels(const pn_life *life, const cJSON *needed, const char *whose,
                            pn_error *error);
