#include "core/lab/guards.h"

#include <math.h>

#include "core/base/schema.h"
#include "core/lab/instances.h"

/* A collapse is judged against so many windows before it, of which the youngest life has fewer. */
enum { BASELINE_WINDOWS = 6, FEWEST_BASELINE_WINDOWS = 3 };

#define GUARD_PARAMS(default_window)                                                               \
    {PN_PARAM(pn_guard, enabled, PN_BOOL), "true", 0, 0, "Whether it is judged."},                 \
        {PN_PARAM(pn_guard, pause, PN_BOOL), "false", 0, 0, "Whether it pauses the instance."}, {  \
        PN_PARAM(pn_guard, window, PN_TIME), default_window, 1, 86400,                             \
            "The stretch of age, in whole seconds, whose mean is judged."                          \
    }

static const pn_param silence_params[] = {
    GUARD_PARAMS("\"60s\""),
    {"below_hz", PN_REAL, offsetof(pn_guard, threshold), "0.1", 0, 1e6, "Fires below this rate."},
    {0},
};

static const pn_param runaway_params[] = {
    GUARD_PARAMS("\"60s\""),
    {"above_hz", PN_REAL, offsetof(pn_guard, threshold), "100", 0, 1e6, "Fires above this rate."},
    {0},
};

static const pn_param collapse_params[] = {
    GUARD_PARAMS("\"10min\""),
    {"below_share", PN_REAL, offsetof(pn_guard, threshold), "0.5", 0, 1,
     "Fires below this share of the mean of the six windows before, if none of those was."},
    {PN_PARAM(pn_guard, metric, PN_NAME), "\"reward\"", 0, 0, "A metric that should stay high."},
    {0},
};

static const pn_param *const tables[] = {silence_params, runaway_params, collapse_params};

static const pn_param params[] = {
    {"silence", PN_ANY, 0, "{}", 0, 0, "The spiking neurons have stopped firing."},
    {"runaway", PN_ANY, sizeof(cJSON *), "{}", 0, 0, "They fire far too fast."},
    {"collapse", PN_ANY, 2 * sizeof(cJSON *), "{}", 0, 0, "The reward has fallen steeply."},
    {0},
};

static bool read_guard(cJSON *given, int which, const pn_life *life, pn_guard *guard,
                       pn_error *error) {
    guard->metric = "rate_hz";
    if (!pn_params_read(given, tables[which], guard, error))
        return false;
    if (guard->window % PN_US_PER_S != 0)
        return pn_fail_at(error, "window", "\"window\" must be a whole number of seconds");
    return !life || pn_life_find_metric(life, guard->metric) >= 0 ||
           pn_fail_at(error, "metric", "this life has no metric \"%s\"", guard->metric);
}

bool pn_guards_read(cJSON *guards, const pn_life *life, pn_guard read[PN_GUARD_COUNT],
                    pn_error *error) {
    cJSON *given[PN_GUARD_COUNT];
    if (!pn_params_read(guards, params, (void *)given, error))
        return false;
    for (int i = 0; i < PN_GUARD_COUNT; i++) {
        if (cJSON_IsBool(given[i])) {
            cJSON *object = cJSON_CreateObject();
            cJSON_AddBoolToObject(object, "enabled", cJSON_IsTrue(given[i]));
            pn_json_set(guards, params[i].name, given[i] = object);
        }
        if (!read_guard(given[i], i, life, &read[i], error))
            return pn_error_within(error, params[i].name);
    }
    return true;
}

cJSON *pn_guards_schema(void) {
    cJSON *schema = pn_schema_of_table(params);
    for (int i = 0; i < PN_GUARD_COUNT; i++) {
        cJSON *guard = pn_schema_of_table(tables[i]);
        pn_json_set(guard, "type",
                    cJSON_CreateStringArray((const char *const[]){"object", "boolean"}, 2));
        pn_json_set_text(guard, "description", params[i].help);
        pn_json_set(pn_json_get(schema, "properties"), params[i].name, guard);
    }
    return schema;
}

/* The windows that have ended with the steps so far. */
static int64_t windows_of(const pn_guard *guard, const pn_life *life) {
    const pn_clock *clock = pn_life_clock(life);
    return clock->tick / clock->ticks_per_step * pn_life_body(life)->interface.period_us /
           guard->window;
}

int64_t pn_guard_due(const pn_guard *guard, const pn_life *life) {
    int64_t period_us = pn_life_body(life)->interface.period_us;
    int64_t step = ((windows_of(guard, life) + 1) * guard->window + period_us - 1) / period_us;
    return guard->enabled ? step * pn_life_clock(life)->ticks_per_step : INT64_MAX;
}

/* NaN unless the baseline is positive and steady. */
static double collapse_level(const double *means, int count, double share) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += means[i];
    double level = share * sum / count;
    for (int i = 0; i < count; i++)
        if (!(means[i] >= level))
            return NAN;
    return count >= FEWEST_BASELINE_WINDOWS && level > 0 ? level : NAN;
}

cJSON *pn_guard_judge(const pn_guard *guard, int which, const pn_life *life) {
    int64_t window_s = guard->window / PN_US_PER_S;
    int64_t windows = windows_of(guard, life);
    int before = (int)MIN(windows - 1, which == PN_COLLAPSE ? BASELINE_WINDOWS : 1);
    int metric = pn_life_find_metric(life, guard->metric);
    double means[BASELINE_WINDOWS + 1];
    if (metric < 0)
        return NULL;
    pn_life_history(life, metric, (windows - 1 - before) * window_s, window_s, (size_t)before + 1,
                    means);
    double level =
        which == PN_COLLAPSE ? collapse_level(means, before, guard->threshold) : guard->threshold;
    double sign = which == PN_RUNAWAY ? -1 : 1;
    if (!(sign * means[before] < sign * level) ||
        (before > 0 && sign * means[before - 1] < sign * level))
        return NULL;
    cJSON *finding = cJSON_CreateObject();
    pn_json_set_text(finding, "guard", params[which].name);
    pn_json_set_text(finding, "metric", guard->metric);
    pn_json_set_number(finding, "value", means[before]);
    pn_json_set_number(finding, "threshold", level);
    pn_json_set_number(finding, "window_s", (double)window_s);
    return finding;
}
