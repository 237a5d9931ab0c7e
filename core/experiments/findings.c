/* What a study keeps of each cell, and its statistics over the seeds of each group.
 *
 * A cell's findings are {"hash", "fitness", "platform", "figures", "axis", "curves", "lives"}. The
 * seed is the unit of every interval, since the lives of one genome are not independent. */
#include <math.h>
#include <string.h>

#include "core/experiments/readings.h"
#include "core/experiments/statistics.h"
#include "core/experiments/study.h"

static void move_member(cJSON *to, const char *new_key, cJSON *from, const char *key) {
    cJSON *member = cJSON_DetachItemFromObjectCaseSensitive(from, key);
    if (member)
        pn_json_set(to, new_key, member);
}

static void keep_curves(const pn_study *study, cJSON *findings, const char *prefix, cJSON *curves) {
    for (const cJSON *name = study->metrics->child; name; name = name->next) {
        g_autofree char *key = g_strconcat(prefix, name->valuestring, NULL);
        move_member(pn_json_get(findings, "curves"), key, curves, name->valuestring);
    }
}

static void keep_stability(const pn_study *study, cJSON *findings, cJSON *result) {
    static const char *const figures[] = {"survived_share", "mean_steps", "mean_reward"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        move_member(pn_json_get(findings, "figures"), figures[i], result, figures[i]);
    move_member(findings, "axis", pn_json_get(result, "by_age"), "to_step");
    keep_curves(study, findings, "", pn_json_get(result, "by_age"));
    for (cJSON *life = pn_json_get(result, "lives")->child; life; life = life->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(life, "means");
        cJSON_DeleteItemFromObjectCaseSensitive(life, "by_age");
        move_member(life, "life_seed", life, "seed");
    }
}

static void keep_recovery(const pn_study *study, cJSON *findings, cJSON *result,
                          const char *const *figures) {
    cJSON *twin = pn_json_get(result, "arms")->child;
    pn_json_set_number(pn_json_get(findings, "figures"), "twin_mean",
                       pn_json_number(pn_json_get(twin, "mean"), "estimate"));
    for (const char *const *figure = figures; *figure; figure++)
        move_member(pn_json_get(findings, "figures"), *figure, result, *figure);
    move_member(findings, "axis", result, "to_s");
    keep_curves(study, findings, "", pn_json_get(twin->next, "curves"));
    keep_curves(study, findings, "twin_", pn_json_get(twin, "curves"));
    for (cJSON *life = pn_json_get(result, "lives")->child; life; life = life->next)
        move_member(life, "fork", life, "arm");
}

void pn_findings_add(const pn_study *study, cJSON *findings, const pn_experiment *finished) {
    g_autoptr(cJSON) result = pn_experiment_result(finished);
    move_member(findings, "platform", result, "platform");
    if (!pn_json_get(findings, "figures"))
        cJSON_AddObjectToObject(findings, "figures");
    if (finished->kind == &pn_evolve_kind) {
        move_member(findings, "hash", result, "hash");
        move_member(pn_json_get(findings, "figures"), "fitness", result, "fitness");
        return;
    }
    cJSON_AddObjectToObject(findings, "curves");
    if (finished->kind == &pn_stability_kind)
        keep_stability(study, findings, result);
    else
        keep_recovery(study, findings, result, finished->kind->figures);
    move_member(findings, "lives", result, "lives");
}

/* ---- The result ---- */

static void add_lives(const pn_study *study, int cell, const cJSON *findings, cJSON *rows) {
    const cJSON *group = pn_cell_group(study, cell);
    for (const cJSON *life = pn_json_get(findings, "lives")->child; life; life = life->next) {
        cJSON *row = cJSON_CreateObject();
        pn_json_set_text(row, "arm", pn_json_text(group, "arm"));
        pn_json_set_number(row, "horizon", pn_json_number(group, "horizon"));
        pn_json_set(row, "seed", pn_json_seed(pn_cell_seed(study, cell)));
        pn_json_set_text(row, "hash", pn_json_text(findings, "hash"));
        pn_json_set_number(row, "fitness",
                           pn_json_number(pn_json_get(findings, "figures"), "fitness"));
        pn_json_fill(row, life);
        cJSON_AddItemToArray(rows, row);
    }
}

/* The bound is on the chance that a seed gives a genome all of whose lives survive. */
static void add_survival(cJSON *summary, const GPtrArray *cells) {
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(pn_lifespan));
    int survived = 0;
    int whole_seeds = 0;
    for (guint i = 0; i < cells->len; i++) {
        whole_seeds +=
            pn_json_number(pn_json_get(cells->pdata[i], "figures"), "survived_share") == 1;
        for (const cJSON *life = pn_json_get(cells->pdata[i], "lives")->child; life;
             life = life->next) {
            pn_lifespan span = {pn_json_number(life, "steps"),
                                strcmp(pn_json_text(life, "end"), "survived") == 0};
            survived += span.censored;
            g_array_append_val(spans, span);
        }
    }
    g_autoptr(GArray) curve = pn_kaplan_meier((const pn_lifespan *)spans->data, spans->len);
    pn_json_set_number(summary, "lives", spans->len);
    pn_json_set_number(summary, "survived", survived);
    pn_json_set_number(summary, "median_steps", pn_median_lifespan(curve));
    pn_json_set_number(summary, "chance_at_least",
                       pn_chance_at_least(whole_seeds, (int)cells->len));
    pn_json_set(summary, "survival", pn_survival_json(curve));
}

static void summarise(cJSON *summary, const GPtrArray *cells) {
    const cJSON *first = cells->pdata[0];
    g_autofree double *values = g_new(double, cells->len);
    g_autofree const cJSON **each = g_new(const cJSON *, cells->len);
    for (const cJSON *figure = pn_json_get(first, "figures")->child; figure;
         figure = figure->next) {
        for (guint i = 0; i < cells->len; i++)
            values[i] = pn_json_number(pn_json_get(cells->pdata[i], "figures"), figure->string);
        pn_json_set(summary, figure->string,
                    pn_interval_json(pn_bootstrap_mean(values, cells->len, 0)));
    }
    pn_json_set(summary, "axis", cJSON_Duplicate(pn_json_get(first, "axis"), true));
    cJSON *curves = cJSON_AddObjectToObject(summary, "curves");
    for (const cJSON *curve = pn_json_get(first, "curves")->child; curve; curve = curve->next) {
        for (guint i = 0; i < cells->len; i++)
            each[i] = pn_json_get(pn_json_get(cells->pdata[i], "curves"), curve->string);
        pn_json_set(curves, curve->string, pn_mean_curve(each, (int)cells->len, true));
    }
}

static cJSON *describe_group(const pn_study *study, int index, cJSON *result, int *failed) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    cJSON *summary = cJSON_Duplicate(cJSON_GetArrayItem(study->groups, index), true);
    for (int cell = index * study->seeds; cell < (index + 1) * study->seeds; cell++) {
        const char *text = pn_experiment_outcome(&study->base, cell);
        pn_error never;
        g_autoptr(cJSON) findings = pn_json_parse(text, strlen(text), &never);
        if (pn_json_get(findings, "error")) {
            move_member(summary, "error", findings, "error");
            ++*failed;
            continue;
        }
        move_member(result, "platform", findings, "platform");
        add_lives(study, cell, findings, pn_json_get(result, "lives"));
        g_ptr_array_add(cells, g_steal_pointer(&findings));
    }
    pn_json_set_number(summary, "seeds", cells->len);
    if (cells->len > 0)
        summarise(summary, cells);
    if (cells->len > 0 && !study->recovery)
        add_survival(summary, cells);
    return summary;
}

cJSON *pn_study_result(const pn_experiment *experiment) {
    const pn_study *study = (const pn_study *)experiment;
    cJSON *result = cJSON_CreateObject();
    cJSON_AddArrayToObject(result, "groups");
    cJSON_AddArrayToObject(result, "lives");
    int failed = 0;
    double least = NAN;
    for (int index = 0; index < study->group_count; index++) {
        cJSON *summary = describe_group(study, index, result, &failed);
        least = fmin(least, pn_json_number(pn_json_get(summary, "survived_share"), "estimate"));
        pn_json_append(result, "groups", summary);
    }
    pn_json_set_number(result, "cells", experiment->largest.tasks);
    pn_json_set_number(result, "failed_cells", failed);
    pn_json_set_number(result, "least_survived_share", least);
    return result;
}
