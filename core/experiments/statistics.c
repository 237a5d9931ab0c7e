#include "core/experiments/statistics.h"

#include <stdlib.h>

#include "core/base/maths.h"
#include "core/base/noise.h"

enum { RESAMPLES = 2000, CURVE_POINTS = 500, BOOTSTRAP_STREAM = 1 };
#define ALPHA 0.05

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

GArray *pn_kaplan_meier(const pn_lifespan *lives, size_t count) {
    g_autofree pn_lifespan *sorted = g_memdup2(lives, count * sizeof *lives);
    if (count > 0)
        qsort(sorted, count, sizeof *sorted, by_value);
    GArray *curve = g_array_new(false, false, sizeof(pn_survival_step));
    double survival = 1;
    double greenwood = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        pn_survival_step step = {sorted[first].steps, .at_risk = count - first};
        for (; end < count && sorted[end].steps == step.steps; end++)
            step.ended += !sorted[end].censored;
        if (step.ended == 0)
            continue;
        double left = (double)(step.at_risk - step.ended);
        survival *= left / (double)step.at_risk;
        greenwood += left > 0 ? (double)step.ended / ((double)step.at_risk * left) : 0;
        step.survival = survival;
        step.standard_error = survival * sqrt(greenwood);
        g_array_append_val(curve, step);
    }
    return curve;
}

double pn_restricted_mean(const GArray *curve, double cap) {
    double area = 0;
    pn_survival_step before = {0, 1};
    for (guint i = 0; i < curve->len; i++) {
        pn_survival_step step = g_array_index(curve, pn_survival_step, i);
        if (step.steps > cap)
            break;
        area += before.survival * (step.steps - before.steps);
        before = step;
    }
    return area + before.survival * (cap - before.steps);
}

double pn_median_lifespan(const GArray *curve) {
    for (guint i = 0; i < curve->len; i++)
        if (g_array_index(curve, pn_survival_step, i).survival <= 0.5 + 1e-12)
            return g_array_index(curve, pn_survival_step, i).steps;
    return NAN;
}

/* The chance of at least so many successes. Terms are kept as logarithms, which do not underflow.
 */
static double binomial_tail(int successes, int trials, double chance) {
    double log_term = trials * pn_log(chance);
    double log_odds = pn_log((1 - chance) / chance);
    double tail = 0;
    for (int k = trials; k >= successes; k--) {
        tail += pn_exp(log_term);
        log_term += pn_log((double)k / (trials - k + 1)) + log_odds;
    }
    return tail;
}

double pn_chance_at_least(int successes, int trials) {
    double low = 0;
    double high = 1;
    for (int i = 0; successes > 0 && i < 40; i++) {
        double middle = (low + high) / 2;
        *(binomial_tail(successes, trials, middle) < ALPHA ? &low : &high) = middle;
    }
    return low;
}

pn_interval pn_bootstrap_mean(const double *values, size_t count, uint64_t seed) {
    g_autofree double *known = g_new(double, count + 1);
    size_t n = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            sum += known[n++] = values[i];
    if (n < 2)
        return (pn_interval){n ? sum : NAN, NAN, NAN};

    double means[RESAMPLES];
    pn_key key = {seed, PN_NOISE_TRIAL, BOOTSTRAP_STREAM};
    for (int resample = 0; resample < RESAMPLES; resample++) {
        double drawn = 0;
        for (uint32_t i = 0; i < n; i++)
            drawn += known[pn_noise_bits(key, i, (uint64_t)resample, 0).v[0] * n >> 32];
        means[resample] = drawn / (double)n;
    }
    qsort(means, RESAMPLES, sizeof *means, by_value);
    int outside = (int)(RESAMPLES * ALPHA / 2);
    return (pn_interval){sum / (double)n, means[outside], means[RESAMPLES - 1 - outside]};
}

cJSON *pn_interval_json(pn_interval interval) {
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "estimate", interval.estimate);
    pn_json_set_number(json, "low", interval.low);
    pn_json_set_number(json, "high", interval.high);
    return json;
}

cJSON *pn_survival_json(const GArray *curve) {
    cJSON *json = cJSON_CreateObject();
    pn_json_append(json, "steps", cJSON_CreateNumber(0));
    pn_json_append(json, "survival", cJSON_CreateNumber(1));
    guint stride = curve->len / CURVE_POINTS + 1;
    for (guint i = (curve->len - 1) % stride; i < curve->len; i += stride) {
        const pn_survival_step *step = &g_array_index(curve, pn_survival_step, i);
        pn_json_append(json, "steps", cJSON_CreateNumber(step->steps));
        pn_json_append(json, "survival", cJSON_CreateNumber(step->survival));
    }
    return json;
}
