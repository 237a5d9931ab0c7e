/* The reports of recovery and analysis jobs. */
#include <math.h>

#include "api/report/sections.h"

cJSON *pn_report_scaled(const cJSON *numbers, double factor) {
    cJSON *scaled = cJSON_CreateArray();
    for (const cJSON *number = numbers ? numbers->child : NULL; number; number = number->next)
        cJSON_AddItemToArray(scaled, cJSON_CreateNumber(cJSON_GetNumberValue(number) * factor));
    return scaled;
}

void pn_recovery_section(GString *page, const cJSON *settings, const cJSON *result) {
    static const char *const columns[] = {
        "arm", "mean", "dip", "recovered", "recovery_s", "reward_lost", "turnover_per_h", NULL};
    const cJSON *arms = pn_json_get(result, "arms");
    pn_markup(
        page,
        "<p>Each arm against the twin, by %s. The dip is the largest shortfall in a bin, as a "
        "share of the twin's mean; recovery is back within a tenth, and counts as the whole "
        "length where it never came. Intervals are 95%% bootstrap intervals over repeats.</p>",
        pn_json_text(settings, "metric"));
    pn_report_table(page, arms, columns);
    g_autoptr(cJSON) hours = pn_report_scaled(pn_json_get(result, "to_s"), 1.0 / 3600);
    for (const cJSON *curve = pn_json_get(arms->child, "curves")->child; curve;
         curve = curve->next) {
        pn_chart *chart =
            pn_chart_new((pn_chart_style){curve->string, "hours since the fork", curve->string});
        for (const cJSON *arm = arms->child; arm; arm = arm->next)
            pn_chart_add(chart, pn_json_text(arm, "arm"), hours,
                         pn_json_get(pn_json_get(arm, "curves"), curve->string), NULL, NULL);
        pn_chart_finish(chart, page);
    }
}

/* Each row is shaded from its own least rate to its greatest. */
static void draw_row(GString *page, const cJSON *rates, double middle) {
    enum { LEFT = 70, WIDTH = 630 };
    double least = INFINITY;
    double most = 0;
    for (const cJSON *rate = rates->child; rate; rate = rate->next) {
        least = fmin(least, cJSON_GetNumberValue(rate));
        most = fmax(most, cJSON_GetNumberValue(rate));
    }
    double width = (double)WIDTH / cJSON_GetArraySize(rates);
    int bin = 0;
    for (const cJSON *rate = rates->child; rate; rate = rate->next, bin++) {
        double shade = (cJSON_GetNumberValue(rate) - least) / (most - least);
        if (shade > 0.1)
            pn_markup(page, "<path d=\"M%.1f %.1fh%.1f\" opacity=\"%.1f\"/>", LEFT + bin * width,
                      middle, width, shade);
    }
}

static void draw_activity(GString *page, const cJSON *activity) {
    enum { TOP = 36, HEIGHT = 280 };
    const cJSON *rows = pn_json_get(activity, "rates_hz");
    if (!rows)
        return;
    double height = (double)HEIGHT / cJSON_GetArraySize(rows);
    pn_markup(
        page,
        "<figure><svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 360\" role=\"img\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\"><title>Activity</title>"
        "<rect width=\"720\" height=\"360\" fill=\"#fff\"/><text x=\"70\" y=\"20\" "
        "font-size=\"14\" font-weight=\"bold\">Activity averaged over %.0f trials</text>"
        "<text x=\"70\" y=\"332\">0</text><text x=\"700\" y=\"332\" text-anchor=\"end\">%g</text>"
        "<text x=\"385\" y=\"350\" text-anchor=\"middle\">seconds since the trigger; darker is "
        "nearer a neuron's own peak</text><text transform=\"translate(50 176) rotate(-90)\" "
        "text-anchor=\"middle\">neurons by the time of their peak</text>"
        "<g stroke=\"#003a5d\" stroke-width=\"%.2f\">",
        pn_json_number(activity, "trials"),
        pn_json_number(activity, "bin_s") * cJSON_GetArraySize(rows->child), height);
    int index = 0;
    for (const cJSON *row = rows->child; row; row = row->next)
        draw_row(page, row, TOP + height * (index++ + 0.5));
    g_string_append(page, "</g></svg></figure>\n");
}

void pn_analysis_section(GString *page, G_GNUC_UNUSED const cJSON *settings, const cJSON *result) {
    const cJSON *times = pn_json_get(result, "curve")->child;
    g_autoptr(cJSON) hours = pn_report_scaled(times, 1.0 / 3600);
    for (const cJSON *curve = times->next; curve; curve = curve->next) {
        pn_chart *chart = pn_chart_new((pn_chart_style){curve->string, "hours", curve->string});
        pn_chart_add(chart, "in each interval", hours, curve, NULL, NULL);
        pn_chart_finish(chart, page);
    }
    const cJSON *survival = pn_json_get(result, "spine_survival");
    g_autoptr(cJSON) ages = pn_report_scaled(pn_json_get(survival, "steps"),
                                             pn_json_number(result, "interval_s") / 3600);
    pn_chart *chart = pn_chart_new((pn_chart_style){
        "Survival of new spines", "hours since first seen", "share", .stairs = true});
    pn_chart_add(chart, "in every snapshot since", ages, pn_json_get(survival, "survival"), NULL,
                 NULL);
    pn_chart_finish(chart, page);

    const cJSON *components = pn_json_get(result, "components");
    const cJSON *path = pn_json_get(components, "path")->child;
    const cJSON *shares = pn_json_get(components, "explained")->child;
    g_autofree char *first = g_strdup_printf("first component (%.0f%% of the variance)",
                                             100 * cJSON_GetNumberValue(shares));
    g_autofree char *second =
        g_strdup_printf("second (%.0f%%)", 100 * cJSON_GetNumberValue(shares->next));
    chart = pn_chart_new((pn_chart_style){"The path of theta", first, second, .markers = true});
    pn_chart_add(chart, "snapshots", path, path->next, NULL, NULL);
    pn_chart_finish(chart, page);
    draw_activity(page, pn_json_get(result, "activity"));
}
