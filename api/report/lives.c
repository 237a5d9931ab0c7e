/* The reports of evolve and stability jobs. */
#include "api/report/sections.h"

enum { MOST_LISTED = 200 };

void pn_evolve_section(GString *page, G_GNUC_UNUSED const cJSON *settings, const cJSON *result) {
    const cJSON *curve = pn_json_get(result, "curve");
    const cJSON *generations = pn_json_get(curve, "generation");
    pn_chart *chart = pn_chart_new((pn_chart_style){"Fitness", "generation", "fitness"});
    pn_chart_add(chart, "mean", generations, pn_json_get(curve, "mean"), NULL, NULL);
    pn_chart_add(chart, "best", generations, pn_json_get(curve, "best"), NULL, NULL);
    pn_chart_finish(chart, page);
}

/* A logarithmic axis has no step 0, so the curve starts at step 10. */
void pn_chart_add_survival(pn_chart *chart, const char *name, const cJSON *survival, double cap) {
    g_autoptr(cJSON) steps = cJSON_Duplicate(pn_json_get(survival, "steps"), true);
    g_autoptr(cJSON) shares = cJSON_Duplicate(pn_json_get(survival, "survival"), true);
    cJSON_AddItemToArray(steps, cJSON_CreateNumber(cap));
    cJSON_AddItemToArray(shares, cJSON_Duplicate(shares->child->prev, false));
    cJSON_SetNumberValue(steps->child, MIN(10, steps->child->next->valuedouble));
    pn_chart_add(chart, name, steps, shares, NULL, NULL);
}

void pn_stability_section(GString *page, const cJSON *settings, const cJSON *result) {
    static const char *const axes[] = {"from_step", "to_step", "alive", NULL};
    static const char *const columns[] = {"seed", "steps", "end", "reward", "weight_growth", NULL};
    double cap = pn_json_number(settings, "steps");
    pn_markup(page,
              "<p>%.0f of %.0f lives reached the cap of %.0f steps, so the chance that a life of "
              "this subject does is at least %.3g (exact one-sided 95%% bound). Nothing is known "
              "beyond the cap.</p>\n",
              pn_json_number(result, "survived"), pn_json_number(settings, "lives"), cap,
              pn_json_number(result, "survival_at_least"));
    pn_chart *chart = pn_chart_new((pn_chart_style){"Survival (Kaplan-Meier)", "age (steps)",
                                                    "share alive", .log_x = true, .stairs = true});
    pn_chart_add_survival(chart, "all lives", pn_json_get(result, "survival"), cap);
    pn_chart_finish(chart, page);

    const cJSON *ages = pn_json_get(result, "by_age");
    for (const cJSON *column = ages->child; column; column = column->next) {
        if (g_strv_contains(axes, column->string))
            continue;
        chart = pn_chart_new((pn_chart_style){column->string, "end of the window of age (steps)",
                                              column->string, .log_x = true, .markers = true});
        pn_chart_add(chart, "lives that completed it", pn_json_get(ages, "to_step"), column, NULL,
                     NULL);
        pn_chart_finish(chart, page);
    }
    if (pn_json_number(settings, "lives") <= MOST_LISTED)
        pn_report_table(g_string_append(page, "<h2>Lives</h2>"), pn_json_get(result, "lives"),
                        columns);
}
