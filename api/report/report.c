/* The frame of a report: its summary, and what is needed to repeat the job. */
#include "api/report/report.h"

#include <math.h>
#include <string.h>

#include "api/http/table.h"
#include "api/report/sections.h"
#include "core/experiments/experiments.h"

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:56rem;"
    "margin:2rem auto;padding:0 1rem}figure{margin:1.5rem 0}svg{width:100%;max-width:720px}"
    "table{border-collapse:collapse;display:block;overflow-x:auto;font-size:14px}"
    "th,td{text-align:left;padding:.2rem .8rem .2rem 0;border-bottom:1px solid #ddd;"
    "font-variant-numeric:tabular-nums}pre{background:#f5f5f5;padding:1rem;overflow-x:auto}";

static const struct {
    const char *kind;
    pn_section *write;
} sections[] = {{"evolve", pn_evolve_section},
                {"stability", pn_stability_section},
                {"recovery", pn_recovery_section},
                {"analysis", pn_analysis_section},
                {"study", pn_study_section}};

void pn_report_value(GString *page, const cJSON *value) {
    double number = cJSON_GetNumberValue(value);
    if (pn_json_get(value, "estimate")) {
        pn_report_value(page, pn_json_get(value, "estimate"));
        if (isnan(pn_json_number(value, "low")))
            return;
        pn_report_value(g_string_append(page, " ("), pn_json_get(value, "low"));
        pn_report_value(g_string_append(page, " to "), pn_json_get(value, "high"));
        g_string_append_c(page, ')');
    } else if (cJSON_IsString(value)) {
        pn_markup(page, "%s", value->valuestring);
    } else if (isfinite(number)) {
        pn_markup(page, fabs(number) >= 1000 && fabs(number) < 1e15 ? "%.0f" : "%.4g", number);
    } else if (!value || cJSON_IsNull(value) || cJSON_IsNumber(value)) {
        g_string_append(page, "&ndash;");
    } else {
        g_autofree char *text = pn_json_print(value);
        pn_markup(page, "%s", text);
    }
}

static void add_heading(GString *page, const char *key) {
    g_autofree char *words = g_strdelimit(g_strdup(key), "_", ' ');
    pn_markup(page, "<th>%s</th>", words);
}

static void add_cell(GString *page, const cJSON *value) {
    pn_report_value(g_string_append(page, "<td>"), value);
    g_string_append(page, "</td>");
}

void pn_report_table(GString *page, const cJSON *rows, const char *const *keys) {
    g_string_append(page, "<table><tr>");
    for (const char *const *key = keys; *key; key++)
        add_heading(page, *key);
    for (const cJSON *row = rows->child; row; row = row->next) {
        g_string_append(page, "</tr>\n<tr>");
        for (const char *const *key = keys; *key; key++)
            add_cell(page, pn_json_get(row, *key));
    }
    g_string_append(page, "</tr></table>\n");
}

static void add_summary(GString *page, const cJSON *job) {
    static const char *const own[] = {"submitted", "ended", "elapsed_s", "expect", "passed"};
    g_autoptr(cJSON) brief =
        pn_result_brief(pn_json_get(job, "settings"), pn_json_get(job, "result"));
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (!cJSON_IsNull(pn_json_get(job, own[i])))
            pn_json_set(brief, own[i], cJSON_Duplicate(pn_json_get(job, own[i]), true));
    g_string_append(page, "<h2>Summary, versions and hashes</h2><table>");
    for (const cJSON *member = brief->child; member; member = member->next) {
        add_heading(g_string_append(page, "<tr>"), member->string);
        add_cell(page, member);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table>\n");
}

GBytes *pn_report_html(const cJSON *job) {
    const char *kind = pn_json_text(job, "kind");
    g_autofree char *title = g_strdup_printf("Job %.0f: %s", pn_json_number(job, "id"), kind);
    GString *page = g_string_new("<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                                 "<meta name=\"viewport\" content=\"width=device-width\">");
    g_string_append_printf(page, "<style>%s</style>", style);
    pn_markup(page, "<title>%s</title><h1>%s</h1><p>%s</p>\n", title, title,
              pn_json_text(job, "notes"));
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (strcmp(sections[i].kind, kind) == 0)
            sections[i].write(page, pn_json_get(job, "settings"), pn_json_get(job, "result"));
    add_summary(page, job);
    g_autofree char *settings = pn_json_print_indented(pn_json_get(job, "settings"));
    pn_markup(page, "<h2>Settings</h2><pre>%s</pre></html>\n", settings);
    return g_string_free_to_bytes(page);
}

GBytes *pn_report_csv(const cJSON *job) {
    g_autoptr(cJSON) rows =
        pn_result_rows(pn_json_get(job, "settings"), pn_json_get(job, "result"));
    return pn_csv_of_items(rows);
}
