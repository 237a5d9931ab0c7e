/* Jobs and genomes. A job's `name` in a request is its id.
 *
 * A job is {"id", "kind", "state", "notes", "progress", "eta_s", "elapsed_s", "submitted",
 * "started", "ended", "settings", "status", "result", "error", "passed", "schedule", "parent"}. In
 * a list or on the feed, its result lacks its long members. */
#pragma once

#include "core/lab/lab.h"

pn_operation pn_lab_submit;
pn_operation pn_lab_estimate; /* the dry run: {"settings", "memory_bytes", "disk_bytes", ...} */
pn_operation pn_lab_jobs;     /* pn_job_list_params and pn_page_params; newest first */
pn_operation pn_lab_cancel_job;
pn_operation pn_lab_delete_job; /* one that has ended */

/* The job once it has ended, or after so long. */
cJSON *pn_lab_wait_job(pn_lab *lab, const char *name, int64_t wait_us, pn_error *error);

extern const pn_param pn_job_list_params[];

/* The JSON Schema of a request for a job. */
cJSON *pn_job_schema(void);

/* A genome's summary is as core/store/genomes.h has it. */
pn_operation pn_lab_genomes; /* pn_page_params */
pn_operation pn_lab_genome;  /* the whole of one, as pn_lab_put_genome takes it */
pn_operation pn_lab_put_genome;
pn_operation pn_lab_delete_genome;
