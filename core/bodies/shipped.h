/* A kind of body may ship its fields as core/presets/bodies/KIND.json. A description is merged over
 * that file, and a member of it that is `false` in place of an object is left out.
 *
 * The result says `"inherit": false`, so it reads back the same whatever the file later holds. */
#pragma once

#include "core/base/param.h"

/* Merges in place, and takes out `inherit`. Does nothing for a kind that has no file. */
bool pn_shipped_merge(cJSON *description, const char *kind, pn_error *error);

/* Puts `inherit` back, once the description has been read. */
void pn_shipped_seal(cJSON *description, const char *kind);

/* Gives the schema of a kind the defaults of its file. */
void pn_shipped_schema(cJSON *schema, const char *kind);
