/* The report of a job that is done, from the job as the API shows it. */
#pragma once

#include "core/base/json.h"

/* One page that needs no other file and has no script. */
GBytes *pn_report_html(const cJSON *job);

/* A row for each life or generation. */
GBytes *pn_report_csv(const cJSON *job);
