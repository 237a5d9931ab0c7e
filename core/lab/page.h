/* A list is {"items": [...], "next": a cursor or null}, and its request has these fields. */
#pragma once

#include "core/base/param.h"

typedef struct {
    int limit;
    const char *next; /* NULL for the first page */
} pn_page;

extern const pn_param pn_page_params[];

/* Reads the two fields and ignores any others. `number`, unless NULL, receives a cursor that must
 * be a number, or 0. */
bool pn_page_read(cJSON *fields, pn_page *page, int64_t *number, pn_error *error);

/* Takes `items`, which may be NULL, and holds one more than the limit if there is a next page. The
 * cursor is then the member `key` of the last item that is kept. */
cJSON *pn_page_make(cJSON *items, pn_page page, const char *key);

/* Takes the whole of a short list, which may be NULL, and gives the page that `fields` ask for. */
cJSON *pn_page_cut(cJSON *items, cJSON *fields, pn_error *error);
