/* From a request to a job. */
#include <math.h>

#include "core/lab/instances.h"
#include "core/lab/jobs/queue.h"
#include "core/store/genomes.h"
#include "core/store/jobs.h"
#include "core/store/sql.h"

enum { MOST_OPEN_JOBS = 10000, PROBE_US = 300000 };

typedef struct {
    pn_when_to_run when;
    const char *notes;
    cJSON *expect;
} fields;

#define WHEN(member, type) #member, type, offsetof(fields, when.member)
static const pn_param params[] = {
    {PN_PARAM(fields, notes, PN_TEXT), "\"\"", 0, 4000, "Any text."},
    {WHEN(start_at, PN_TEXT), PN_OPTIONAL, 0, 64, "When to run it, or its first run (RFC 3339)."},
    {WHEN(every, PN_TIME), PN_OPTIONAL, 1, 1e9, "Runs it again at this interval of wall time."},
    {WHEN(every_age, PN_DURATION), PN_OPTIONAL, 1, 0,
     "Runs it on a fork of its `instance` at every multiple of this age."},
    {WHEN(keep, PN_INT), "1000", 1, 1e6, "How many of the ended runs of a schedule are kept."},
    {PN_PARAM(fields, expect, PN_OBJECT), PN_OPTIONAL, 1, 32,
     "{\"at_least\", \"at_most\"} by number of the result, such as \"survived_share\". One that is "
     "missed raises the event threshold_failed."},
    {0},
};

typedef struct {
    double at_least, at_most;
} bounds;

static const pn_param bound_params[] = {
    {PN_PARAM(bounds, at_least, PN_REAL), PN_OPTIONAL, -1e300, 1e300, "The least that passes."},
    {PN_PARAM(bounds, at_most, PN_REAL), PN_OPTIONAL, -1e300, 1e300, "The most that passes."},
    {0},
};

cJSON *pn_job_schema(void) {
    return pn_experiment_schema(params);
}

static bool check_expectations(const pn_experiment *experiment, const cJSON *expect,
                               pn_error *error) {
    const char *const *names = pn_experiment_figures(experiment);
    for (cJSON *bound = expect ? expect->child : NULL; bound; bound = bound->next) {
        bounds unused;
        if (!g_strv_contains(names, bound->string))
            return pn_fail_unknown(error, bound->string, "number of the result", bound->string,
                                   names);
        if (!pn_params_read(bound, bound_params, &unused, error))
            return pn_error_within(error, bound->string);
    }
    return true;
}

bool pn_job_passes(const cJSON *record, const cJSON *result, cJSON *failed) {
    const cJSON *expect = pn_json_get(record, "expect");
    for (cJSON *bound = expect ? expect->child : NULL; bound; bound = bound->next) {
        bounds range = {-INFINITY, INFINITY};
        pn_error never;
        pn_params_read(bound, bound_params, &range, &never);
        double value = pn_json_number(result, bound->string);
        if (!(value >= range.at_least && value <= range.at_most))
            pn_json_set_number(failed, bound->string, value);
    }
    return !failed->child;
}

/* ---- Planning ---- */

static pn_genome *find_genome(void *lab, const char *name, pn_error *error) {
    return pn_store_load_genome(pn_lab_store(lab), name, pn_lab_room(lab), error);
}

static pn_life *find_instance(void *lab, const char *name, pn_duration age, pn_error *error) {
    return pn_lab_copy_life(lab, name, age, error);
}

pn_experiment *pn_queue_plan(pn_queue *queue, const cJSON *request, pn_error *error) {
    pn_lab *lab = queue->lab;
    const pn_sources sources = {find_genome, find_instance, lab};
    g_autoptr(pn_experiment) experiment =
        pn_experiment_new(request, &sources, pn_lab_room(lab), error);
    size_t bytes = experiment ? pn_experiment_bytes(experiment, lab->settings.workers) : 0;
    if (!experiment || !pn_lab_reserve(lab, bytes, error))
        return NULL;
    pn_lab_release(lab, bytes);
    return pn_lab_find_space(lab, (int64_t)pn_experiment_disk_bytes(experiment), error)
               ? g_steal_pointer(&experiment)
               : NULL;
}

bool pn_queue_store_plan(pn_queue *queue, cJSON *record, const pn_experiment *experiment,
                         pn_error *error) {
    pn_store *store = queue->lab->store;
    g_autoptr(GBytes) plan = pn_experiment_plan(experiment);
    pn_json_set_text(record, "state", "queued");
    pn_json_set(record, "settings", cJSON_Duplicate(pn_experiment_settings(experiment), true));
    cJSON_DeleteItemFromObjectCaseSensitive(record, "request");
    return pn_store_put_job(store, record, error) &&
           pn_store_put_part(store, (int64_t)pn_json_number(record, "id"), "plan", plan, error);
}

static bool check_genome_name(pn_queue *queue, const cJSON *settings, pn_error *error) {
    const char *name = pn_json_text(settings, "genome");
    if (!name || !cJSON_IsFalse(pn_json_get(settings, "replace")) ||
        !pn_store_has_genome(queue->lab->store, name))
        return true;
    pn_fail(error, PN_CONFLICT,
            "there is already a genome named \"%s\": give another name, or \"replace\": true",
            name);
    return pn_error_within(error, "genome");
}

static cJSON *new_record(const fields *given, const cJSON *settings, cJSON *schedule) {
    static const char *const unknown[] = {"eta_s", "started", "ended",  "status", "result",
                                          "error", "expect",  "passed", "parent"};
    cJSON *record = cJSON_CreateObject();
    pn_json_set_number(record, "id", 0);
    pn_json_set_text(record, "kind", pn_json_text(settings, "kind"));
    pn_json_set_text(record, "state", "scheduled");
    pn_json_set_text(record, "notes", given->notes);
    pn_json_set_number(record, "progress", 0);
    pn_json_set_number(record, "elapsed_s", 0);
    pn_json_set(record, "submitted", pn_json_time(g_get_real_time()));
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        cJSON_AddNullToObject(record, unknown[i]);
    if (given->expect)
        pn_json_set(record, "expect", cJSON_Duplicate(given->expect, true));
    pn_json_set(record, "schedule", schedule);
    pn_json_set(record, "settings", cJSON_Duplicate(settings, true));
    return record;
}

/* Checks a whole request, and gives its record and its experiment as it would be now. */
static cJSON *prepare(pn_queue *queue, cJSON *whole, pn_experiment **experiment, pn_error *error) {
    fields given = {0};
    for (const pn_param *param = params; param->name; param++)
        if (!pn_param_read(whole, param, &given, error))
            return NULL;
    g_autoptr(cJSON) request = cJSON_Duplicate(whole, true);
    for (const pn_param *param = params; param->name; param++)
        cJSON_DeleteItemFromObjectCaseSensitive(request, param->name);
    *experiment = pn_queue_plan(queue, request, error);
    const cJSON *settings = *experiment ? pn_experiment_settings(*experiment) : NULL;
    if (!settings || !check_genome_name(queue, settings, error) ||
        !(check_expectations(*experiment, given.expect, error) || pn_error_within(error, "expect")))
        return NULL;
    cJSON *schedule = pn_schedule_make(queue, &given.when, request, error);
    cJSON *record = schedule ? new_record(&given, settings, schedule) : NULL;
    if (record)
        pn_json_set(record, "request", g_steal_pointer(&request));
    return record;
}

cJSON *pn_lab_submit(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_queue *queue = lab->queue;
    g_autoptr(pn_experiment) experiment = NULL;
    cJSON *record = prepare(queue, request->fields, &experiment, error);
    if (!record)
        return NULL;
    bool scheduled = cJSON_IsObject(pn_json_get(record, "schedule"));
    PN_LOCKED(&queue->lock);
    bool ok =
        pn_store_begin(lab->store, error) &&
        (queue->open->len < MOST_OPEN_JOBS ||
         pn_fail(error, PN_CONFLICT, "%d jobs are waiting, which is the limit", MOST_OPEN_JOBS)) &&
        (scheduled || pn_queue_store_plan(queue, record, experiment, error));
    if (!pn_queue_commit(queue, NULL, record, request->receipt, ok, error))
        return NULL;
    pn_work_wake(queue->planner);
    return pn_job_show(record, NULL, true);
}

cJSON *pn_lab_estimate(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_experiment) experiment = NULL;
    g_autoptr(cJSON) record = prepare(lab->queue, request->fields, &experiment, error);
    if (!record)
        return NULL;
    int workers = lab->settings.workers;
    pn_cost cost = pn_experiment_cost(experiment, g_get_monotonic_time, PROBE_US);
    cJSON *estimate = cJSON_CreateObject();
    pn_json_set(estimate, "settings", cJSON_Duplicate(pn_experiment_settings(experiment), true));
    pn_json_set(estimate, "schedule", cJSON_DetachItemFromObjectCaseSensitive(record, "schedule"));
    pn_json_set_number(estimate, "most_steps", cost.steps);
    pn_json_set_number(estimate, "most_cpu_s", cost.seconds);
    pn_json_set_number(estimate, "most_wall_s",
                       cost.seconds / MIN(workers, pn_experiment_waiting(experiment)));
    pn_json_set_number(estimate, "memory_bytes", (double)pn_experiment_bytes(experiment, workers));
    pn_json_set_number(estimate, "disk_bytes", (double)pn_experiment_disk_bytes(experiment));
    return estimate;
}
