/* The clerk starts queued jobs, saves their progress and stores their results. */
#include <string.h>

#include "core/lab/instances.h"
#include "core/lab/jobs/queue.h"
#include "core/store/genomes.h"
#include "core/store/jobs.h"
#include "core/store/sql.h"

enum { ROUND_US = 500000, SAVE_US = 2000000, SAVE_COST_FACTOR = 50 };

static void tell_instance(pn_queue *queue, const cJSON *record, const char *kind, cJSON *detail) {
    const char *instance = pn_json_text(pn_json_get(record, "settings"), "instance");
    pn_json_set_number(detail, "job", pn_json_number(record, "id"));
    if (instance)
        pn_lab_note(queue->lab, instance, kind, detail);
    pn_json_set_text(detail, "topic", kind);
    pn_json_set_text(detail, "instance", instance);
    pn_lab_announce(queue->lab, detail);
}

void pn_job_fail(pn_queue *queue, pn_job *job, const pn_error *cause) {
    g_warning("job %" G_GINT64_FORMAT " has failed: %s", job->id, cause->detail);
    cJSON *record = pn_job_moved(job->record, "failed");
    pn_json_set_text(record, "error", cause->detail);
    pn_error error;
    pn_queue_commit(queue, job, record, (pn_receipt){0}, pn_store_begin(queue->lab->store, &error),
                    &error);
}

/* Progress that cannot be saved is only work to do again. */
void pn_job_save(pn_queue *queue, pn_job *job) {
    if (!job->run)
        return;
    pn_store *store = queue->lab->store;
    int64_t began_us = g_get_monotonic_time();
    g_autoptr(GBytes) progress = pn_run_save(job->run);
    g_autoptr(cJSON) record = pn_job_show(job->record, job->run, true);
    pn_error error;
    if (pn_lab_find_space(queue->lab, (int64_t)g_bytes_get_size(progress), &error)) {
        bool ok = pn_store_begin_lazily(store, &error) &&
                  pn_store_put_part(store, job->id, "progress", progress, &error) &&
                  pn_store_put_job(store, record, &error);
        pn_store_end(store, ok, &error);
    }
    int64_t now_us = g_get_monotonic_time();
    job->save_due_us = now_us + MAX(SAVE_US, SAVE_COST_FACTOR * (now_us - began_us));
}

/* A genome that took the name while the job ran is not overwritten. */
static bool store_genome(pn_queue *queue, const pn_job *job, const pn_experiment *experiment,
                         cJSON *result, pn_error *error) {
    pn_store *store = queue->lab->store;
    const cJSON *settings = pn_experiment_settings(experiment);
    g_autoptr(pn_genome) genome = pn_experiment_genome(experiment);
    if (!genome)
        return true;
    const char *wanted = pn_json_text(settings, "genome");
    bool replace = cJSON_IsTrue(pn_json_get(settings, "replace"));
    g_autofree char *name =
        wanted && (replace || !pn_store_has_genome(store, wanted))
            ? g_strdup(wanted)
            : g_strdup_printf("%.40s-%" G_GINT64_FORMAT, wanted ? wanted : "job", job->id);
    pn_json_set_text(result, "genome", name);
    pn_json_set_number(genome->training, "job", (double)job->id);
    g_autoptr(cJSON) summary = pn_store_put_genome(store, name, genome, error);
    return summary != NULL;
}

/* If the result cannot be stored, the job stays as it is and this is tried again. */
static void finish(pn_queue *queue, pn_job *job, const pn_experiment *experiment) {
    pn_store *store = queue->lab->store;
    g_autoptr(cJSON) shown = pn_job_show(job->record, job->run, true);
    g_autoptr(cJSON) result = pn_experiment_result(experiment);
    g_autoptr(cJSON) missed = cJSON_CreateObject();
    cJSON *record = pn_job_moved(shown, "done");
    bool passes = pn_job_passes(record, result, cJSON_AddObjectToObject(missed, "failed"));
    if (cJSON_IsObject(pn_json_get(record, "expect")))
        pn_json_set(record, "passed", cJSON_CreateBool(passes));

    pn_error error;
    bool ok = pn_store_begin(store, &error) && store_genome(queue, job, experiment, result, &error);
    pn_json_set(record, "result", pn_result_brief(pn_experiment_settings(experiment), result));
    char *printed = pn_json_print(result);
    g_autoptr(GBytes) text = g_bytes_new_take(printed, strlen(printed));
    ok = ok && pn_store_put_part(store, job->id, "result", text, &error);
    if (pn_queue_commit(queue, job, record, (pn_receipt){0}, ok, &error) && !passes) {
        g_warning("job %.0f did not meet what was expected of it", pn_json_number(shown, "id"));
        tell_instance(queue, shown, "threshold_failed", missed);
    }
}

/* Damaged progress is done again. */
static pn_experiment *reopen(pn_queue *queue, int64_t id, pn_error *error) {
    pn_lab *lab = queue->lab;
    g_autoptr(GBytes) plan = pn_store_part(lab->store, id, "plan", error);
    g_autoptr(GBytes) saved = plan ? pn_store_part(lab->store, id, "progress", error) : NULL;
    pn_experiment *resumed =
        saved ? pn_experiment_open(plan, saved, pn_lab_room(lab), error) : NULL;
    return resumed || !plan ? resumed : pn_experiment_open(plan, NULL, pn_lab_room(lab), error);
}

/* It may have to wait, for the memory of another job or for the disk. */
static void start(pn_queue *queue, pn_job *job, bool alone) {
    pn_error error;
    pn_experiment *experiment = reopen(queue, job->id, &error);
    job->run = experiment ? pn_run_start(queue, experiment, &error) : NULL;
    if (!job->run && (alone || error.kind != PN_TOO_LARGE)) {
        pn_job_fail(queue, job, &error);
        return;
    }
    job->save_due_us = g_get_monotonic_time() + SAVE_US;
    if (job->run &&
        !pn_queue_commit(queue, job, pn_job_moved(job->record, "running"), (pn_receipt){0},
                         pn_store_begin_lazily(queue->lab->store, &error), &error))
        g_clear_pointer(&job->run, pn_run_free);
}

static void attend(pn_queue *queue, pn_job *job) {
    pn_error error;
    const pn_experiment *finished = pn_run_outcome(job->run, &error);
    if (finished) {
        finish(queue, job, finished);
    } else if (error.kind != PN_OK) {
        pn_job_fail(queue, job, &error);
    } else {
        pn_job_announce(queue, job);
        if (g_get_monotonic_time() >= job->save_due_us)
            pn_job_save(queue, job);
    }
}

int64_t pn_queue_clerk(void *context) {
    pn_queue *queue = context;
    PN_LOCKED(&queue->lock);
    GPtrArray *open = queue->open;
    for (guint i = open->len; i-- > 0;)
        if (((pn_job *)open->pdata[i])->run)
            attend(queue, open->pdata[i]);

    int running = 0;
    pn_job *next = NULL;
    for (guint i = open->len; i-- > 0;) {
        pn_job *job = open->pdata[i];
        running += job->run != NULL;
        next = job->run || pn_job_is(job, "scheduled") ? next : job;
    }
    if (next && running < queue->lab->settings.max_jobs)
        start(queue, next, running == 0);
    return next || running ? g_get_monotonic_time() + ROUND_US : PN_ASLEEP;
}
