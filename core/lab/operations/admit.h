/* The last step of every way in which an instance comes to be. */
#pragma once

#include "core/lab/instance.h"

typedef struct {
    const char *name; /* NULL for the first free one of `stem`-1, `stem`-2 and so on */
    const char *stem;
    const cJSON *record; /* to start from, or NULL */
    cJSON *origin;       /* is taken */
    const char *kind;    /* of its first event */
    int64_t branch, seq; /* 0 for a new journal */
    const cJSON *reseed; /* the detail of that change, or NULL */

    /* Adds the past that it starts with, within the transaction. May be NULL. */
    bool (*inherit)(pn_store *store, int64_t id, void *context, pn_error *error);
    void *context;
} pn_arrival;

/* Takes `life`, which may be NULL, and replies with the status. The record's fields of the request
 * are merged over the arrival's. */
cJSON *pn_lab_admit(pn_lab *lab, pn_life *life, const pn_arrival *arrival,
                    const pn_request *request, pn_error *error);
