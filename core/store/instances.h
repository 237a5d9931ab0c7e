/* The rows of instances. A record is what the lab keeps about one, as JSON. */
#pragma once

#include "core/store/journal.h"
#include "core/store/sql.h"

bool pn_store_add_instance(pn_store *store, const char *name, const cJSON *description, int64_t *id,
                           pn_error *error);

/* `deleted` is the time at which it went to the trash, or 0. */
bool pn_store_update_instance(pn_store *store, int64_t id, const char *name, int64_t deleted,
                              const cJSON *record, pn_error *error);

/* Notes how far a life has come, unless it is known to have come further. */
bool pn_store_set_progress(pn_store *store, pn_position at, pn_error *error);

/* That position, or that of the branch's latest event if it is later. */
bool pn_store_progress(pn_store *store, int64_t id, pn_position *at, pn_error *error);

/* The columns of pn_store_instances. */
enum { PN_INSTANCE_ID, PN_INSTANCE_NAME, PN_INSTANCE_DELETED, PN_INSTANCE_RECORD };

/* Those in the trash, or the others, by id from `first_id`. A `limit` of -1 is none. */
pn_rows *pn_store_instances(pn_store *store, bool in_trash, int64_t first_id, int limit,
                            pn_error *error);

cJSON *pn_store_description(pn_store *store, int64_t id, pn_error *error);

/* Removes an instance that is in the trash, with all that is stored of it. PN_NOT_FOUND if it is
 * not there. */
bool pn_store_purge_instance(pn_store *store, int64_t id, pn_error *error);
