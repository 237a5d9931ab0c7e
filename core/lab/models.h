/* Uploaded models, whose summaries core/store/models/catalogue.h describes, and proposed networks.
 */
#pragma once

#include "core/lab/lab.h"

pn_operation pn_lab_put_model; /* pn_model_params, and `upload`: an MJCF or zip file */
pn_operation pn_lab_models;    /* pn_page_params */
pn_operation pn_lab_model, pn_lab_delete_model;
pn_operation pn_lab_propose; /* pn_proposal_params; {"network"} and perhaps "evolve" */

extern const pn_param pn_model_params[], pn_proposal_params[];
