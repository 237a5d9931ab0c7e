#include "core/experiments/readings.h"

#include <math.h>

#include "core/experiments/statistics.h"

size_t pn_reading_size(const pn_life *life) {
    return 1 + (size_t)pn_trial_metric_count(life);
}

void pn_reading_take(const pn_life *life, pn_tally *reading) {
    const pn_clock *clock = pn_life_clock(life);
    pn_network_health health = pn_network_check_health(pn_life_network(life));
    reading[0] = (pn_tally){(double)(health.born + health.retracted),
                            pn_clock_seconds(clock, clock->tick) / 3600};
    for (int i = 0; i < pn_trial_metric_count(life); i++)
        reading[1 + i] = pn_life_total(life, pn_trial_metric(life, i));
}

void pn_readings_add_curves(cJSON *curves, const pn_life *life, const pn_tally *readings,
                            int count) {
    size_t size = pn_reading_size(life);
    for (size_t column = size; column-- > 0;) {
        size_t own = (size - column) % size; /* turnover comes last */
        const char *name = own ? pn_life_metric(life, pn_trial_metric(life, (int)own - 1))->name
                               : "turnover_per_h";
        for (const pn_tally *from = readings + own; from < readings + (size_t)(count - 1) * size;
             from += size)
            pn_json_append(curves, name,
                           cJSON_CreateNumber((from[size].sum - from->sum) /
                                              (from[size].count - from->count)));
    }
}

cJSON *pn_mean_curve(const cJSON *const *curves, int count, bool intervals) {
    g_autofree const cJSON **next = g_new0(const cJSON *, count);
    g_autofree double *values = g_new(double, count);
    g_autoptr(cJSON) mean = cJSON_CreateObject();
    cJSON_AddArrayToObject(mean, "estimate");
    for (int i = 0; i < count; i++)
        next[i] = curves[i] ? curves[i]->child : NULL;
    while (next[0]) {
        pn_tally tally = {0};
        for (int i = 0; i < count; i++) {
            values[i] = cJSON_GetNumberValue(next[i]);
            next[i] = next[i] ? next[i]->next : NULL;
            tally = isnan(values[i]) ? tally : (pn_tally){tally.sum + values[i], tally.count + 1};
        }
        pn_json_append(mean, "estimate", cJSON_CreateNumber(tally.sum / tally.count));
        if (!intervals)
            continue;
        pn_interval interval = pn_bootstrap_mean(values, (size_t)count, 0);
        pn_json_append(mean, "low", cJSON_CreateNumber(interval.low));
        pn_json_append(mean, "high", cJSON_CreateNumber(interval.high));
    }
    return intervals ? g_steal_pointer(&mean)
                     : cJSON_DetachItemFromObjectCaseSensitive(mean, "estimate");
}
