/* An instance's history, as means over bins of age. */
#include "core/lab/instance.h"
#include "core/lab/instances.h"

enum { MOST_BINS = 100000, USUAL_BINS = 1000 };

typedef struct {
    cJSON *metrics;
    pn_duration from, to, every;
    int64_t bins;
} fields;

const pn_param pn_history_params[] = {
    {PN_PARAM(fields, metrics, PN_NAMES), PN_OPTIONAL, 1, 128, "The metrics; by default all."},
    {PN_PARAM(fields, from, PN_DURATION), "\"0s\"", 0, 0, "The age at which the first bin starts."},
    {PN_PARAM(fields, to, PN_DURATION), PN_OPTIONAL, 0, 0,
     "The age at which the last ends; by default the present one."},
    {PN_PARAM(fields, every, PN_DURATION), PN_OPTIONAL, 1, 0,
     "The width of a bin, in whole seconds; by default one that gives up to 1,000 bins."},
    {PN_PARAM(fields, bins, PN_INT), PN_OPTIONAL, 1, MOST_BINS,
     "In place of `every`: up to about so many bins, of a round width that the history still has "
     "there. They start at its multiples, so the first may start before `from`."},
    {0},
};

typedef struct {
    int64_t from_s, to_s, every_s;
    size_t count;
} bins;

static int64_t microseconds(pn_duration duration, const pn_life *life) {
    int64_t period_us = pn_life_body(life)->interface.period_us;
    return duration.in_steps ? MIN(duration.amount, PN_MAX_US / period_us) * period_us
                             : duration.amount;
}

static int64_t usual_width_s(const pn_life *life, bins span, int64_t most) {
    static const int64_t widths_s[] = {1,   2,    5,    10,   30,    60,    120,  300,
                                       600, 1800, 3600, 7200, 21600, 43200, 86400};
    int64_t least_s =
        MAX(pn_life_history_grain(life, span.from_s), (span.to_s - span.from_s + most - 1) / most);
    for (size_t i = 0; i < G_N_ELEMENTS(widths_s); i++)
        if (widths_s[i] >= least_s)
            return widths_s[i];
    return (least_s + 86399) / 86400 * 86400;
}

static bool choose_bins(const fields *given, const pn_life *life, bins *span, pn_error *error) {
    const pn_clock *clock = pn_life_clock(life);
    int64_t from_us = microseconds(given->from, life);
    int64_t to_us = given->to.given ? microseconds(given->to, life) : clock->tick * clock->tick_us;
    int64_t every_us = microseconds(given->every, life);
    if (given->to.given && to_us < from_us)
        return pn_fail_at(error, "to", "\"to\" is before \"from\"");
    if (every_us % PN_US_PER_S != 0)
        return pn_fail_at(error, "every", "\"every\" must be a whole number of seconds");
    if (every_us && given->bins)
        return pn_fail_at(error, "bins", "give \"every\" or \"bins\", not both");
    *span = (bins){from_us / PN_US_PER_S, MAX(from_us, to_us) / PN_US_PER_S};
    span->every_s = every_us ? every_us / PN_US_PER_S
                             : usual_width_s(life, *span, given->bins ? given->bins : USUAL_BINS);
    if (given->bins)
        span->from_s -= span->from_s % span->every_s;
    span->count = (size_t)((span->to_s - span->from_s + span->every_s - 1) / span->every_s);
    return span->count <= MOST_BINS ||
           pn_fail_at(error, "every", "that makes %zu bins, and the limit is %d", span->count,
                      MOST_BINS);
}

static bool choose_metrics(const cJSON *names, const pn_life *life, GArray *metrics,
                           pn_error *error) {
    g_autofree const char **known = g_new0(const char *, pn_life_metric_count(life) + 1);
    for (int i = 0; i < pn_life_metric_count(life); i++) {
        known[i] = pn_life_metric(life, i)->name;
        if (!names)
            g_array_append_val(metrics, i);
    }
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        int metric = pn_life_find_metric(life, name->valuestring);
        if (metric < 0)
            return pn_fail_unknown(error, "metrics", "metric", name->valuestring, known);
        g_array_append_val(metrics, metric);
    }
    return true;
}

cJSON *pn_lab_history(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    bins span = {0};
    g_autoptr(GArray) metrics = g_array_new(false, false, sizeof(int));
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_history_params, &given, error) ||
        !choose_bins(&given, self->life, &span, error) ||
        !choose_metrics(given.metrics, self->life, metrics, error))
        return NULL;

    cJSON *reply = cJSON_CreateObject();
    g_autofree double *column = g_new(double, span.count + 1);
    for (size_t i = 0; i < span.count; i++)
        column[i] = (double)(span.from_s + (int64_t)i * span.every_s);
    pn_json_set(reply, "age_s", cJSON_CreateDoubleArray(column, (int)span.count));
    int64_t last_s = span.from_s + ((int64_t)span.count - 1) * span.every_s;
    for (guint i = 0; i < metrics->len; i++) {
        int metric = g_array_index(metrics, int, i);
        pn_life_history(self->life, metric, span.from_s, span.every_s, span.count, column);
        if (span.count > 0)
            pn_life_history(self->life, metric, last_s, span.to_s - last_s, 1,
                            &column[span.count - 1]);
        pn_json_set(reply, pn_life_metric(self->life, metric)->name,
                    cJSON_CreateDoubleArray(column, (int)span.count));
    }
    return reply;
}
