/* Statistics of lifespans. A life that reached the cap is censored: it is known only to have lasted
 * that long. */
#pragma once

#include <stddef.h>

#include "core/base/json.h"

typedef struct {
    double steps;
    bool censored;
} pn_lifespan;

/* A step of the Kaplan-Meier curve: `ended` of `at_risk` lives ended at `steps`. */
typedef struct {
    double steps, survival;
    double standard_error; /* Greenwood's */
    size_t at_risk, ended;
} pn_survival_step;

/* An array of pn_survival_step. A life censored at some age is still at risk at that age. */
GArray *pn_kaplan_meier(const pn_lifespan *lives, size_t count);

/* The area under the curve up to `cap`: the mean lifespan, with longer lives counted as `cap`. */
double pn_restricted_mean(const GArray *curve, double cap);

/* The first age at which survival is a half or less, or NaN if it never is. */
double pn_median_lifespan(const GArray *curve);

/* The exact one-sided 95% lower bound (Clopper and Pearson) on a chance, from so many successes. */
double pn_chance_at_least(int successes, int trials);

typedef struct {
    double estimate, low, high;
} pn_interval;

/* The mean of `values` with a 95% percentile bootstrap interval, which is NaN for one value. Give a
 * value for each training seed: the lives of one genome are not independent. NaN is left out. */
pn_interval pn_bootstrap_mean(const double *values, size_t count, uint64_t seed);

/* {"estimate", "low", "high"} */
cJSON *pn_interval_json(pn_interval interval);

/* {"steps": [...], "survival": [...]}, from step 0, and thinned if it is long. */
cJSON *pn_survival_json(const GArray *curve);
