/* The rows of jobs. A record is what the queue keeps about one, as JSON, with its "id", "state" and
 * "parent". */
#pragma once

#include "core/store/store.h"

/* Gives the record an id if it has none. */
bool pn_store_put_job(pn_store *store, cJSON *record, pn_error *error);

/* PN_NOT_FOUND if there is none. */
cJSON *pn_store_job(pn_store *store, int64_t id, pn_error *error);
bool pn_store_delete_job(pn_store *store, int64_t id, pn_error *error);

/* Which records to list: newest first, below the id `before`; NULL and 0 stand for any. */
typedef struct {
    const char *state;
    int64_t parent, before;
    int limit;
} pn_job_filter;

cJSON *pn_store_jobs(pn_store *store, pn_job_filter filter, pn_error *error);

/* An array of the records of those that have not ended, oldest first. */
cJSON *pn_store_open_jobs(pn_store *store, pn_error *error);

/* Deletes all but the latest `kept` of the ended runs of a schedule. */
bool pn_store_trim_runs(pn_store *store, int64_t parent, int kept, pn_error *error);

/* A part of NULL is deleted. A missing one is PN_NOT_FOUND. */
bool pn_store_put_part(pn_store *store, int64_t id, const char *name, GBytes *part,
                       pn_error *error);
GBytes *pn_store_part(pn_store *store, int64_t id, const char *name, pn_error *error);
