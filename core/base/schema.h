/* JSON Schemas made from parameter tables. */
#pragma once

#include "core/base/param.h"

cJSON *pn_schema_of_param(const pn_param *param);

/* An object with exactly the fields of `table`, which may be NULL. */
cJSON *pn_schema_of_table(const pn_param *table);

/* Adds the fields of one more table to such an object. */
void pn_schema_extend(cJSON *schema, const pn_param *table);

/* A `oneOf` over the NULL-ended `kinds`, told apart by `key`, each with the `common` fields too. */
cJSON *pn_schema_of_kinds(const char *key, const pn_param *common, const pn_kind *const *kinds);
