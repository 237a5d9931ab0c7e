/* The table of kinds; building an experiment from a request or a plan, and saving it. */
#include <string.h>

#include "core/base/maths.h"
#include "core/base/schema.h"
#include "core/experiments/kind.h"

static const pn_kind *const kinds[] = {&pn_evolve_kind.kind,   &pn_stability_kind.kind,
                                       &pn_recovery_kind.kind, &pn_analysis_kind.kind,
                                       &pn_study_kind.kind,    NULL};

static const pn_param kind_params[] = {
    {"kind", PN_TEXT, 0, PN_REQUIRED, 0, 0, "The kind of job."},
    {0},
};

static const pn_experiment_kind *kind_of(cJSON *settings, pn_error *error) {
    return pn_kind_read(settings, "kind", NULL, kinds, error);
}

/* Takes `settings`. */
static pn_experiment *begin(cJSON *settings, size_t byte_limit, pn_error *error) {
    g_autoptr(cJSON) taken = settings;
    const pn_experiment_kind *kind = taken ? kind_of(taken, error) : NULL;
    if (!kind)
        return NULL;
    pn_experiment *experiment = g_malloc0(kind->size);
    *experiment = (pn_experiment){kind, g_steal_pointer(&taken), byte_limit,
                                  .state = pn_state_new(byte_limit)};
    return experiment;
}

static bool read_settings(pn_experiment *experiment, cJSON *settings, pn_error *error) {
    const char *name = NULL;
    const pn_binding bindings[] = {{kind_params, (void *)&name},
                                   {experiment->kind->kind.params, experiment}};
    return pn_params_read_all(settings, bindings, G_N_ELEMENTS(bindings), error);
}

/* A misspelt key is named before anything is found missing for lack of it. */
static bool check_keys(const pn_experiment *experiment, pn_error *error) {
    g_autofree pn_experiment *scratch = g_malloc0(experiment->kind->size);
    g_autoptr(cJSON) copy = cJSON_Duplicate(experiment->settings, true);
    scratch->kind = experiment->kind;
    return read_settings(scratch, copy, error);
}

static bool complete(pn_experiment *experiment, pn_error *error) {
    if (experiment->subject) {
        experiment->snapshot = pn_life_save(experiment->subject);
        experiment->runner_description =
            cJSON_Duplicate(pn_life_description(experiment->subject), true);
        experiment->runner_bytes = pn_life_bytes(experiment->subject);
        pn_state_charge(experiment->state,
                        experiment->runner_bytes + g_bytes_get_size(experiment->snapshot));
    }
    unsigned mode = pn_maths_enter();
    bool ok = read_settings(experiment, experiment->settings, error) &&
              experiment->kind->open(experiment, error);
    pn_maths_leave(mode);
    if (ok)
        pn_experiment_enter_round(experiment);
    return ok;
}

pn_experiment *pn_experiment_new(const cJSON *request, const pn_sources *sources, size_t byte_limit,
                                 pn_error *error) {
    g_autoptr(pn_experiment) experiment = begin(cJSON_Duplicate(request, true), byte_limit, error);
    bool ok = experiment && check_keys(experiment, error) &&
              (!experiment->kind->choose || experiment->kind->choose(experiment, sources, error)) &&
              complete(experiment, error);
    return ok ? g_steal_pointer(&experiment) : NULL;
}

void pn_experiment_free(pn_experiment *experiment) {
    if (!experiment)
        return;
    if (experiment->kind->close)
        experiment->kind->close(experiment);
    for (int i = 0; i < experiment->largest.tasks; i++)
        g_clear_pointer(&experiment->bookmarks[i], g_bytes_unref);
    g_clear_pointer(&experiment->snapshot, g_bytes_unref);
    cJSON_Delete(experiment->runner_description);
    cJSON_Delete(experiment->settings);
    pn_life_free(experiment->subject);
    pn_state_free(experiment->state);
    g_free(experiment);
}

cJSON *pn_experiment_schema(const pn_param *extra) {
    cJSON *schema = pn_schema_of_kinds("kind", kind_params, kinds);
    for (cJSON *choice = pn_json_get(schema, "oneOf")->child; choice; choice = choice->next)
        pn_schema_extend(choice, extra);
    return schema;
}

const cJSON *pn_experiment_settings(const pn_experiment *experiment) {
    return experiment->settings;
}

size_t pn_experiment_bytes(const pn_experiment *experiment, int runners) {
    return pn_state_bytes(experiment->state) +
           (size_t)MIN(runners, experiment->largest.tasks) *
               (experiment->runner_bytes + experiment->scratch_size +
                experiment->largest.outcome_size);
}

const char *const *pn_experiment_figures(const pn_experiment *experiment) {
    return experiment->kind->figures;
}

/* ---- Saving ---- */

GBytes *pn_experiment_plan(const pn_experiment *experiment) {
    GByteArray *archive = g_byte_array_new();
    pn_archive_put_json(archive, "settings", experiment->settings);
    if (experiment->subject) {
        pn_archive_put_json(archive, "description", pn_life_description(experiment->subject));
        pn_archive_put_bytes(archive, "subject", experiment->snapshot);
    }
    return g_byte_array_free_to_bytes(archive);
}

static char *bookmark_name(int task) {
    return g_strdup_printf("bookmark/%d", task);
}

GBytes *pn_experiment_save(const pn_experiment *experiment) {
    GByteArray *archive = g_byte_array_new();
    pn_state_save(experiment->state, archive);
    for (int i = 0; i < experiment->shape.tasks; i++) {
        g_autofree char *name = experiment->bookmarks[i] ? bookmark_name(i) : NULL;
        if (name)
            pn_archive_put_bytes(archive, name, experiment->bookmarks[i]);
    }
    return g_byte_array_free_to_bytes(archive);
}

static bool load_subject(pn_experiment *experiment, GHashTable *plan, pn_error *error) {
    if (!experiment->kind->choose)
        return true;
    g_autoptr(cJSON) description = pn_archive_get_json(plan, "description", error);
    g_autoptr(GBytes) saved = description ? pn_archive_get_bytes(plan, "subject", error) : NULL;
    experiment->subject = saved ? pn_life_new(description, experiment->byte_limit, error) : NULL;
    return experiment->subject && pn_life_load(experiment->subject, saved, error);
}

bool pn_experiment_load(pn_experiment *experiment, GBytes *saved, pn_error *error) {
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(saved, error);
    if (!entries || !pn_state_load(experiment->state, entries, error))
        return false;
    pn_experiment_enter_round(experiment);
    for (int i = 0; i < experiment->shape.tasks; i++) {
        g_autofree char *name = bookmark_name(i);
        const pn_entry *entry = g_hash_table_lookup(entries, name);
        g_clear_pointer(&experiment->bookmarks[i], g_bytes_unref);
        if (entry)
            experiment->bookmarks[i] = g_bytes_new(entry->data, entry->count);
    }
    return true;
}

pn_experiment *pn_experiment_open(GBytes *plan, GBytes *saved, size_t byte_limit, pn_error *error) {
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(plan, error);
    g_autoptr(pn_experiment) experiment =
        entries ? begin(pn_archive_get_json(entries, "settings", error), byte_limit, error) : NULL;
    bool ok = experiment && load_subject(experiment, entries, error) &&
              complete(experiment, error) &&
              (!saved || pn_experiment_load(experiment, saved, error));
    return ok ? g_steal_pointer(&experiment) : NULL;
}

/* ---- Figures ---- */

cJSON *pn_experiment_status(const pn_experiment *experiment) {
    if (experiment->kind->status)
        return experiment->kind->status(experiment);
    cJSON *status = cJSON_CreateObject();
    pn_json_set_number(status, "tasks", experiment->shape.tasks);
    pn_json_set_number(status, "tasks_done", experiment->shape.tasks - experiment->missing);
    return status;
}

cJSON *pn_experiment_result(const pn_experiment *experiment) {
    cJSON *result = experiment->kind->result(experiment);
    g_autofree char *platform = experiment->subject ? pn_life_platform(experiment->subject) : NULL;
    if (platform)
        pn_json_set_text(result, "platform", platform);
    pn_json_set_text(result, "version", PN_VERSION);
    return result;
}

pn_genome *pn_experiment_genome(const pn_experiment *experiment) {
    return experiment->kind->genome ? experiment->kind->genome(experiment) : NULL;
}

static const pn_experiment_kind *stored_kind(const cJSON *settings) {
    pn_error never;
    return kind_of((cJSON *)settings, &never);
}

cJSON *pn_result_brief(const cJSON *settings, const cJSON *result) {
    const char *const *details = stored_kind(settings)->details;
    cJSON *brief = cJSON_CreateObject();
    for (const cJSON *member = result->child; member; member = member->next)
        if (!g_strv_contains(details, member->string))
            pn_json_set(brief, member->string, cJSON_Duplicate(member, true));
    return brief;
}

cJSON *pn_result_rows(const cJSON *settings, const cJSON *result) {
    return stored_kind(settings)->rows(result);
}
