/* The report of a study. */
#include <math.h>
#include <string.h>

#include "api/report/sections.h"

/* More lines than this in one chart cannot be told apart. */
enum { MOST_LINES = 7 };

static const char *const parts[] = {"estimate", "low", "high"};

static void add_interval(pn_chart *chart, const char *name, const cJSON *x, const cJSON *interval) {
    pn_chart_add(chart, name, x, pn_json_get(interval, parts[0]), pn_json_get(interval, parts[1]),
                 pn_json_get(interval, parts[2]));
}

/* Adds the groups of the arm that starts at `group`, and returns the group after them. */
static const cJSON *add_arm(pn_chart *chart, const cJSON *group, const char *figure) {
    const char *arm = pn_json_text(group, "arm");
    g_autoptr(cJSON) line = cJSON_CreateObject();
    for (; group && strcmp(pn_json_text(group, "arm"), arm) == 0; group = group->next) {
        pn_json_append(line, "horizon", cJSON_CreateNumber(pn_json_number(group, "horizon")));
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            pn_json_append(
                line, parts[i],
                cJSON_CreateNumber(pn_json_number(pn_json_get(group, figure), parts[i])));
    }
    add_interval(chart, arm, pn_json_get(line, "horizon"), line);
    return group;
}

static void draw_lifespans(GString *page, const cJSON *groups) {
    for (const cJSON *group = groups->child; group;) {
        pn_chart *chart = pn_chart_new(
            (pn_chart_style){"Lifespan against training horizon", "horizon (steps)",
                             "restricted mean lifespan (steps)", .log_y = true, .markers = true});
        for (int line = 0; group && line < MOST_LINES; line++)
            group = add_arm(chart, group, "mean_steps");
        pn_chart_finish(chart, page);
    }
}

/* `metric` is NULL for the survival curves. A horizon of NaN takes the groups that have none. */
static void draw_groups(GString *page, const cJSON *groups, double horizon, const char *metric,
                        bool by_hours) {
    g_autofree char *at =
        isnan(horizon) ? g_strdup("") : g_strdup_printf(", horizon %.0f", horizon);
    g_autofree char *title = g_strconcat(metric ? metric : "Survival (Kaplan-Meier)", at, NULL);
    const pn_chart_style style = {title,
                                  by_hours ? "hours since the fork" : "age (steps)",
                                  metric ? metric : "share alive",
                                  .log_x = !by_hours,
                                  .stairs = !metric,
                                  .markers = metric && !by_hours};
    for (const cJSON *group = groups->child; group;) {
        pn_chart *chart = pn_chart_new(style);
        for (int line = 0; group && line < MOST_LINES; group = group->next) {
            const cJSON *axis = pn_json_get(group, "axis");
            double own = pn_json_number(group, "horizon");
            if (!axis || !(by_hours || own == horizon || (isnan(own) && isnan(horizon))))
                continue;
            g_autoptr(cJSON) x = pn_report_scaled(axis, by_hours ? 1.0 / 3600 : 1);
            if (metric)
                add_interval(chart, pn_json_text(group, "arm"), x,
                             pn_json_get(pn_json_get(group, "curves"), metric));
            else
                pn_chart_add_survival(chart, pn_json_text(group, "arm"),
                                      pn_json_get(group, "survival"),
                                      axis->child->prev->valuedouble);
            line++;
        }
        pn_chart_finish(chart, page);
    }
}

static bool is_first_of_its_horizon(const cJSON *groups, const cJSON *group) {
    double horizon = fmax(pn_json_number(group, "horizon"), 0);
    const cJSON *first = groups->child;
    while (fmax(pn_json_number(first, "horizon"), 0) != horizon)
        first = first->next;
    return first == group;
}

void pn_study_section(GString *page, const cJSON *settings, const cJSON *result) {
    static const char *const of_stability[] = {
        "arm",         "horizon",         "seeds",        "lives",
        "survived",    "survived_share",  "median_steps", "mean_steps",
        "mean_reward", "chance_at_least", "fitness",      NULL};
    static const char *const of_recovery[] = {"arm",         "seeds",          "twin_mean",
                                              "dip",         "recovered",      "recovery_s",
                                              "reward_lost", "turnover_per_h", NULL};
    const cJSON *groups = pn_json_get(result, "groups");
    const cJSON *metrics = pn_json_get(settings, "metrics");
    bool recovery = pn_json_get(settings, "recovery");
    g_string_append(page, "<p>Intervals and bands are 95% bootstrap intervals over seeds. ");
    g_string_append(page,
                    recovery ? "A fork that never recovered counts with its whole length.</p>"
                             : "Lives that reached the cap are censored: the mean is restricted to "
                               "the cap, and a dash for the median means that it lies beyond. The "
                               "last bound is on the chance that all lives of a seed reach the cap "
                               "(exact, one-sided, 95%).</p>");
    pn_report_table(page, groups, recovery ? of_recovery : of_stability);
    for (const cJSON *metric = metrics->child; recovery && metric; metric = metric->next)
        draw_groups(page, groups, NAN, metric->valuestring, true);
    if (!recovery && cJSON_GetArraySize(pn_json_get(settings, "horizons")) > 1)
        draw_lifespans(page, groups);
    for (const cJSON *group = groups->child; !recovery && group; group = group->next) {
        if (!is_first_of_its_horizon(groups, group))
            continue;
        draw_groups(page, groups, pn_json_number(group, "horizon"), NULL, false);
        for (const cJSON *metric = metrics->child; metric; metric = metric->next)
            draw_groups(page, groups, pn_json_number(group, "horizon"), metric->valuestring, false);
    }
}
