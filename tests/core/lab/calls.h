/* Calling the lab as a client would. Each call takes its `fields`, which may be NULL. */
#pragma once

#include "core/lab/instances.h"
#include "tests/support/check.h"

/* With a checkpoint of each running life every 20 ms. */
pn_lab *lab_open(const char *data, int workers);

/* These must succeed, and any thread may make them. */
cJSON *ask(pn_lab *lab, pn_operation *operation, const char *name, cJSON *fields);
void tell(pn_lab *lab, pn_operation *operation, const char *name, cJSON *fields);

/* Returns once the instance is that old, and paused. */
void advance_to(pn_lab *lab, const char *name, const char *age);

GBytes *export_of(pn_lab *lab, const char *name);
