/* The body's channels, as encoders and decoders name them. */
#pragma once

#include "core/network/parts.h"

enum { PN_MAX_CHANNELS = 4096 };

/* -1 if there is none of that name. */
int pn_channel_find(const pn_channel *channels, int count, const char *name);

/* The indices of the channels in `names`, or of all if that is NULL. They are actions if `key`, the
 * field that an error points at, is "actions", and otherwise observations. */
int *pn_channels_choose(pn_network *network, const cJSON *names, const char *key, int *count,
                        pn_error *error);
