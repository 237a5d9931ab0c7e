/* The part of a report that depends on the kind of job. */
#pragma once

#include "api/report/chart.h"

typedef void pn_section(GString *page, const cJSON *settings, const cJSON *result);

pn_section pn_evolve_section, pn_stability_section, pn_recovery_section, pn_analysis_section,
    pn_study_section;

/* Appends a value as text: a number to four digits, an interval with its bounds, null as a dash. */
void pn_report_value(GString *page, const cJSON *value);

/* A table of an array of objects, with the NULL-ended members `keys` as its columns. */
void pn_report_table(GString *page, const cJSON *rows, const char *const *keys);

/* Adds a survival curve, drawn on to the `cap`. */
void pn_chart_add_survival(pn_chart *chart, const char *name, const cJSON *survival, double cap);

/* A new array of the numbers times a factor. */
cJSON *pn_report_scaled(const cJSON *numbers, double factor);
