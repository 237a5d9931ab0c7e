/* Line charts as SVG. */
#pragma once

#include "core/base/json.h"

typedef struct pn_chart pn_chart;

typedef struct {
    const char *title, *x_label, *y_label;
    bool log_x, log_y;
    bool stairs;  /* a value holds until the next point */
    bool markers; /* for a few points, each of which is a measurement */
} pn_chart_style;

/* The style's texts must outlive the chart. */
pn_chart *pn_chart_new(pn_chart_style style);

/* Arrays of numbers, in which null leaves a gap. `low` and `high`, which may be NULL, give a band.
 */
void pn_chart_add(pn_chart *chart, const char *name, const cJSON *x, const cJSON *y,
                  const cJSON *low, const cJSON *high);

/* Appends a figure to a page, unless the chart has no point, and frees the chart. */
void pn_chart_finish(pn_chart *chart, GString *page);

/* printf for markup: every string argument is escaped. */
void pn_markup(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
