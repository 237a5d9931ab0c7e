/* The uploaded models of a store. Their files are what is kept; they are compiled when they are
 * needed, since a compiled model belongs to one version of MuJoCo. */
#pragma once

#include "core/store/store.h"

typedef struct pn_catalogue pn_catalogue;

/* Until it is closed, this is where the process's bodies find their models. */
pn_catalogue *pn_catalogue_open(pn_store *store);
void pn_catalogue_close(pn_catalogue *self);

/* Compiles a bundle and stores it in place of any of that name. The summary that it returns is as
 * pn_model_summarise gives it, with "name", "hash" and "created". */
cJSON *pn_catalogue_put(pn_catalogue *self, const char *name, GBytes *bundle, pn_error *error);

/* An array of summaries: of that name, or of all if it is NULL. */
cJSON *pn_catalogue_list(pn_catalogue *self, const char *name, pn_error *error);

/* The files stay while an instance, a genome or a job may need them. */
bool pn_catalogue_delete(pn_catalogue *self, const char *name, pn_error *error);
