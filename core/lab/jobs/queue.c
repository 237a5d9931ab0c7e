/* The queue's records: opening them, committing changes, and reading, cancelling and deleting. */
#include "core/lab/jobs/queue.h"

#include <math.h>
#include <string.h>

#include "core/lab/cluster/dispatcher.h"
#include "core/store/jobs.h"
#include "core/store/sql.h"

enum { PLANNER_NICENESS = 10 };

static const char *const states[] = {"scheduled", "queued",    "running", "done",
                                     "failed",    "cancelled", NULL};
enum { FIRST_ENDED = 3 };

typedef struct {
    int state;
    int64_t parent;
} list_fields;

const pn_param pn_job_list_params[] = {
    {PN_PARAM(list_fields, state, PN_CHOICE), PN_OPTIONAL, 0, 0, "Only those in this state.",
     states},
    {PN_PARAM(list_fields, parent, PN_COUNT), PN_OPTIONAL, 1, 9e15, "Only the runs of this job."},
    {0},
};

static void job_free(void *data) {
    pn_job *job = data;
    g_clear_pointer(&job->run, pn_run_free);
    cJSON_Delete(job->record);
    g_free(job);
}

static pn_job *add_job(pn_queue *queue, cJSON *record) {
    pn_job *job = g_new(pn_job, 1);
    *job = (pn_job){(int64_t)pn_json_number(record, "id"), record};
    g_ptr_array_add(queue->open, job);
    return job;
}

pn_queue *pn_queue_open(pn_lab *lab, pn_error *error) {
    g_autoptr(cJSON) records = pn_store_open_jobs(lab->store, error);
    const pn_nats_settings *nats = &lab->settings.nats;
    pn_dispatcher *dispatcher = records && nats->url ? pn_dispatcher_open(nats, error) : NULL;
    if (!records || (nats->url && !dispatcher))
        return NULL;
    pn_queue *queue = g_new(pn_queue, 1);
    *queue = (pn_queue){lab,
                        pn_work_new(lab->keepers, pn_queue_clerk, queue, 1),
                        pn_pool_new("planner", 1, PLANNER_NICENESS),
                        NULL,
                        PTHREAD_MUTEX_INITIALIZER,
                        PTHREAD_COND_INITIALIZER,
                        g_ptr_array_new_with_free_func(job_free),
                        dispatcher};
    queue->planner = pn_work_new(queue->planners, pn_queue_planner, queue, 1);
    while (records->child)
        add_job(queue, cJSON_DetachItemFromArray(records, 0));
    pn_work_wake(queue->clerk);
    pn_work_wake(queue->planner);
    return queue;
}

void pn_queue_interrupt(pn_queue *queue) {
    PN_LOCKED(&queue->lock);
    pthread_cond_broadcast(&queue->ended);
}

void pn_queue_close(pn_queue *queue) {
    pn_pool_stop(queue->planners);
    for (guint i = 0; i < queue->open->len; i++)
        pn_job_save(queue, queue->open->pdata[i]);
    g_ptr_array_unref(queue->open);
    g_clear_pointer(&queue->dispatcher, pn_dispatcher_close);
    pn_work_free(queue->planner);
    pn_work_free(queue->clerk);
    pn_pool_free(queue->planners);
    g_free(queue);
}

bool pn_job_is(const pn_job *job, const char *state) {
    return g_strcmp0(pn_json_text(job->record, "state"), state) == 0;
}

void pn_queue_measure(pn_queue *queue, pn_lab_statistics *statistics) {
    if (queue->dispatcher)
        pn_dispatcher_measure(queue->dispatcher, statistics);
    PN_LOCKED(&queue->lock);
    for (guint i = 0; i < queue->open->len; i++) {
        statistics->jobs_running += pn_job_is(queue->open->pdata[i], "running");
        statistics->jobs_queued += pn_job_is(queue->open->pdata[i], "queued");
        statistics->jobs_scheduled += pn_job_is(queue->open->pdata[i], "scheduled");
    }
}

pn_job *pn_queue_find(const pn_queue *queue, int64_t id) {
    for (guint i = 0; i < queue->open->len; i++)
        if (((pn_job *)queue->open->pdata[i])->id == id)
            return queue->open->pdata[i];
    return NULL;
}

cJSON *pn_job_show(const cJSON *record, pn_run *run, bool brief) {
    cJSON *job = cJSON_Duplicate(record, true);
    cJSON_DeleteItemFromObjectCaseSensitive(job, "request");
    if (run)
        pn_run_show(run, job, brief);
    return job;
}

void pn_job_announce(pn_queue *queue, const pn_job *job) {
    if (!pn_source_is_tapped(queue->lab->feed))
        return;
    g_autoptr(cJSON) message = cJSON_CreateObject();
    pn_json_set_text(message, "topic", "job");
    pn_json_set(message, "job", pn_job_show(job->record, job->run, true));
    pn_lab_announce(queue->lab, message);
}

static bool has_ended(const cJSON *record) {
    return g_strv_contains(states + FIRST_ENDED, pn_json_text(record, "state"));
}

cJSON *pn_job_moved(const cJSON *record, const char *state) {
    cJSON *moved = cJSON_Duplicate(record, true);
    pn_json_set_text(moved, "state", state);
    if (has_ended(moved)) {
        pn_json_set(moved, "ended", pn_json_time(g_get_real_time()));
        pn_json_set_number(moved, "eta_s", strcmp(state, "done") == 0 ? 0 : NAN);
        pn_json_set_text(moved, "status", NULL);
    } else if (strcmp(state, "running") == 0 && !pn_json_text(record, "started")) {
        pn_json_set(moved, "started", pn_json_time(g_get_real_time()));
    }
    return moved;
}

bool pn_queue_commit(pn_queue *queue, pn_job *job, cJSON *record, pn_receipt receipt, bool ok,
                     pn_error *error) {
    pn_store *store = queue->lab->store;
    g_autoptr(cJSON) taken = record;
    ok = ok && pn_store_put_job(store, record, error);
    g_autoptr(cJSON) shown = receipt.key ? pn_job_show(record, NULL, true) : NULL;
    ok = ok && pn_store_put_receipt(store, receipt, shown, error);
    if (ok && has_ended(record))
        ok = pn_store_put_part(store, job->id, "plan", NULL, error) &&
             pn_store_put_part(store, job->id, "progress", NULL, error);
    if (!pn_store_end(store, ok, error))
        return false;

    job = job ? job : add_job(queue, NULL);
    cJSON_Delete(job->record);
    job->record = g_steal_pointer(&taken);
    job->id = (int64_t)pn_json_number(job->record, "id");
    if (has_ended(job->record))
        g_clear_pointer(&job->run, pn_run_free);
    pn_job_announce(queue, job);
    if (has_ended(job->record)) {
        g_ptr_array_remove(queue->open, job);
        pthread_cond_broadcast(&queue->ended);
    }
    pn_work_wake(queue->clerk);
    return true;
}

/* ---- Operations ---- */

static bool add_result(pn_store *store, cJSON *job, int64_t id, pn_error *error) {
    if (strcmp(pn_json_text(job, "state"), "done") != 0)
        return true;
    g_autoptr(GBytes) text = pn_store_part(store, id, "result", error);
    cJSON *result =
        text ? pn_json_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) : NULL;
    if (result)
        pn_json_set(job, "result", result);
    return result != NULL;
}

static cJSON *wait_while_open(pn_queue *queue, int64_t id, int64_t until_us) {
    PN_LOCKED(&queue->lock);
    while (pn_queue_find(queue, id) && !queue->lab->stopping &&
           pn_wait_until(&queue->ended, &queue->lock, until_us))
        continue;
    const pn_job *job = pn_queue_find(queue, id);
    return job ? pn_job_show(job->record, job->run, false) : NULL;
}

cJSON *pn_lab_wait_job(pn_lab *lab, const char *name, int64_t wait_us, pn_error *error) {
    int64_t id = 0;
    if (!pn_request_id(&(pn_request){name}, "job", &id, error))
        return NULL;
    cJSON *open = wait_while_open(lab->queue, id, g_get_monotonic_time() + wait_us);
    if (open)
        return open;
    g_autoptr(cJSON) record = pn_store_job(lab->store, id, error);
    g_autoptr(cJSON) job = record ? pn_job_show(record, NULL, false) : NULL;
    return job && add_result(lab->store, job, id, error) ? g_steal_pointer(&job) : NULL;
}

cJSON *pn_lab_jobs(pn_lab *lab, const pn_request *request, pn_error *error) {
    list_fields given = {-1};
    pn_page page;
    pn_job_filter filter = {0};
    const pn_binding bindings[] = {{pn_job_list_params, &given}, {pn_page_params, &page}};
    if (!pn_params_read_all(request->fields, bindings, G_N_ELEMENTS(bindings), error) ||
        !pn_page_read(request->fields, &page, &filter.before, error))
        return NULL;
    filter.state = given.state < 0 ? NULL : states[given.state];
    filter.parent = given.parent;
    filter.limit = page.limit + 1;
    PN_LOCKED(&lab->queue->lock);
    g_autoptr(cJSON) records = pn_store_jobs(lab->store, filter, error);
    cJSON *items = records ? cJSON_CreateArray() : NULL;
    for (const cJSON *record = records ? records->child : NULL; record; record = record->next) {
        const pn_job *job = pn_queue_find(lab->queue, (int64_t)pn_json_number(record, "id"));
        cJSON_AddItemToArray(items,
                             pn_job_show(job ? job->record : record, job ? job->run : NULL, true));
    }
    return pn_page_make(items, page, "id");
}

/* Cancelling twice is no error. */
cJSON *pn_lab_cancel_job(pn_lab *lab, const pn_request *request, pn_error *error) {
    int64_t id = 0;
    if (!pn_request_id(request, "job", &id, error))
        return NULL;
    PN_LOCKED(&lab->queue->lock);
    pn_job *job = pn_queue_find(lab->queue, id);
    g_autoptr(cJSON) shown = job ? pn_job_show(job->record, job->run, true) : NULL;
    if (job && !pn_queue_commit(lab->queue, job, pn_job_moved(shown, "cancelled"), request->receipt,
                                pn_store_begin(lab->store, error), error))
        return NULL;
    g_autoptr(cJSON) record = pn_store_job(lab->store, id, error);
    if (record && strcmp(pn_json_text(record, "state"), "cancelled") == 0)
        return pn_job_show(record, NULL, true);
    if (record)
        pn_fail(error, PN_CONFLICT, "job %s has already ended: it is %s", request->name,
                pn_json_text(record, "state"));
    return NULL;
}

cJSON *pn_lab_delete_job(pn_lab *lab, const pn_request *request, pn_error *error) {
    int64_t id = 0;
    PN_LOCKED(&lab->queue->lock);
    g_autoptr(cJSON) record =
        pn_request_id(request, "job", &id, error) ? pn_store_job(lab->store, id, error) : NULL;
    if (!record ||
        !(has_ended(record) ||
          pn_fail(error, PN_CONFLICT, "job %s has not ended: cancel it first", request->name)))
        return NULL;
    return pn_store_delete_job(lab->store, id, error) ? cJSON_CreateObject() : NULL;
}
