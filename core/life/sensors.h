/* Perturbed observations: delayed, then made noisy, then dropped. */
#pragma once

#include "core/life/life.h"

typedef struct {
    int longest_delay; /* in steps */

    /* State: a ring of the observations since a delay began, kept only while one holds. */
    double *past;
    uint32_t rows_used;
    int64_t recorded;
} pn_sensors;

bool pn_sensors_init(pn_life *life, pn_error *error);
void pn_sensors_forget(pn_sensors *sensors);

/* The observation of the step that begins. Call it once a step. */
const double *pn_sensors_read(pn_life *life);
