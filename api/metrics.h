/* The daemon's figures, as JSON and in Prometheus's text format. */
#pragma once

#include "api/server.h"

cJSON *pn_metrics_json(pn_api *api);
GBytes *pn_metrics_text(pn_api *api);
