/* A network to start from, for a body that comes without one. */
#pragma once

#include "core/base/json.h"

enum { PN_FOR_SAMPLING, PN_FOR_EVOLUTION };

/* {"network"}, and for evolution also "evolve", as a preset has them. Errors point into /body. */
cJSON *pn_propose(const cJSON *body, int purpose, size_t byte_limit, pn_error *error);
