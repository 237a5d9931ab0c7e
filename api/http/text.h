/* Numbers and JSON appended straight to text, for replies and messages too large for a tree. */
#pragma once

#include "core/base/archive.h"
#include "core/base/json.h"

void pn_text_integer(GString *text, int64_t number);

/* One element, so that it reads back to the same bits; `missing` if it is not finite. */
void pn_text_element(GString *text, const pn_entry *column, size_t row, const char *missing);

/* One JSON member, "name":[...], after a comma unless it is the first of its object. Its elements
 * lie `stride` apart. */
void pn_text_column(GString *text, const pn_entry *column, size_t stride);

void pn_text_json(GString *text, const cJSON *value);
