/* Jobs that start later, or again and again.
 *
 * A schedule is {"start_at", "every", "every_age", "next_at", "next_age_s", "runs", "missed"} and
 * what those are worked out from. Runs by wall time never pile up: of those that fell due while the
 * daemon was down or the last run was unfinished, one is made and the rest count as missed. Runs by
 * age are never missed, since a past age can be lived again; they follow one another. */
#include <math.h>

#include "core/lab/instances.h"
#include "core/lab/jobs/queue.h"
#include "core/store/jobs.h"
#include "core/store/sql.h"

/* Neither a step of the wall clock nor the age of an instance wakes the planner. */
enum { LOOK_US = 200000, LONGEST_SLEEP_US = 10000000 };

static bool read_start(const char *text, int64_t *unix_us, pn_error *error) {
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    if (!time)
        return pn_fail_at(error, "start_at",
                          "\"start_at\" must be a time with its zone, such as "
                          "\"2030-01-31T22:00:00Z\", not \"%s\"",
                          text);
    *unix_us = g_date_time_to_unix(time) * PN_US_PER_S + g_date_time_get_microsecond(time);
    return true;
}

static void set_next_time(cJSON *schedule, int64_t unix_us) {
    pn_json_set_number(schedule, "next_us", (double)unix_us);
    pn_json_set(schedule, "next_at", pn_json_time(unix_us));
}

static bool add_ages(cJSON *schedule, pn_lab *lab, const pn_when_to_run *when, const cJSON *request,
                     pn_error *error) {
    const char *instance = pn_json_text(request, "instance");
    int64_t id = 0;
    int64_t ticks = 0;
    pn_clock clock;
    if (!instance || when->every || pn_json_text(request, "at"))
        return pn_fail_at(error, "every_age",
                          "\"every_age\" needs an \"instance\", and neither \"every\" nor \"at\"");
    if (!pn_lab_clock(lab, instance, &id, &clock, error) ||
        !pn_duration_ticks(when->every_age, &clock, "every_age", &ticks, error))
        return false;
    g_autofree char *every = pn_duration_print(ticks * clock.tick_us);
    int64_t next = (clock.tick / ticks + 1) * ticks;
    pn_json_set_text(schedule, "every_age", every);
    pn_json_set_number(schedule, "instance_id", (double)id);
    pn_json_set_number(schedule, "every_ticks", (double)ticks);
    pn_json_set_number(schedule, "next_tick", (double)next);
    pn_json_set_number(schedule, "next_age_s", pn_clock_seconds(&clock, next));
    return true;
}

cJSON *pn_schedule_make(pn_queue *queue, const pn_when_to_run *when, const cJSON *request,
                        pn_error *error) {
    if (!when->start_at && !when->every && !when->every_age.given)
        return cJSON_CreateNull();
    int64_t next_us = g_get_real_time();
    g_autoptr(cJSON) schedule = cJSON_CreateObject();
    g_autofree char *every = when->every ? pn_duration_print(when->every) : NULL;
    if ((when->start_at && !read_start(when->start_at, &next_us, error)) ||
        (when->every_age.given && !add_ages(schedule, queue->lab, when, request, error)))
        return NULL;
    pn_json_set_text(schedule, "start_at", when->start_at);
    pn_json_set_text(schedule, "every", every);
    pn_json_set_number(schedule, "every_us", (double)when->every);
    set_next_time(schedule, next_us);
    pn_json_set_number(schedule, "keep", when->keep);
    pn_json_set_number(schedule, "runs", 0);
    pn_json_set_number(schedule, "missed", 0);
    return g_steal_pointer(&schedule);
}

static int64_t whole(const cJSON *schedule, const char *key) {
    return (int64_t)fmax(pn_json_number(schedule, key), 0);
}

static void add(cJSON *schedule, const char *key, int64_t amount) {
    pn_json_set_number(schedule, key, (double)(whole(schedule, key) + amount));
}

/* Moves a schedule by age on, if its age has come. PN_NOT_FOUND if its instance is gone. */
static bool take_age(pn_lab *lab, cJSON *schedule, cJSON *request, pn_error *error) {
    int64_t id = 0;
    pn_clock clock;
    int64_t tick = whole(schedule, "next_tick");
    if (!pn_lab_clock(lab, pn_json_text(request, "instance"), &id, &clock, error))
        return false;
    if (id != whole(schedule, "instance_id"))
        return pn_fail(error, PN_NOT_FOUND, "its instance was deleted");
    if (clock.tick < tick)
        return false;
    g_autofree char *age = pn_duration_print(tick * clock.tick_us);
    pn_json_set_text(request, "at", age);
    add(schedule, "next_tick", whole(schedule, "every_ticks"));
    pn_json_set_number(schedule, "next_age_s",
                       pn_clock_seconds(&clock, whole(schedule, "next_tick")));
    return true;
}

static void take_time(cJSON *schedule, int64_t now_us) {
    int64_t every_us = whole(schedule, "every_us");
    int64_t missed = every_us ? (now_us - whole(schedule, "next_us")) / every_us : 0;
    add(schedule, "missed", missed);
    set_next_time(schedule, whole(schedule, "next_us") + (missed + 1) * every_us);
}

static bool has_open_run(const pn_queue *queue, int64_t id) {
    for (guint i = 0; i < queue->open->len; i++)
        if (pn_json_number(((pn_job *)queue->open->pdata[i])->record, "parent") == (double)id)
            return true;
    return false;
}

/* Under the lock. A copy of the record of a job whose run is due, with its schedule moved on. */
static cJSON *take_due(pn_queue *queue, pn_job *job, int64_t *sleep_us) {
    int64_t now_us = g_get_real_time();
    int64_t left_us = whole(pn_json_get(job->record, "schedule"), "next_us") - now_us;
    *sleep_us = MIN(*sleep_us, left_us > 0 ? MIN(left_us, LONGEST_SLEEP_US) : LOOK_US);
    if (left_us > 0 || has_open_run(queue, job->id))
        return NULL;
    g_autoptr(cJSON) record = cJSON_Duplicate(job->record, true);
    cJSON *schedule = pn_json_get(record, "schedule");
    pn_error error = {0};
    if (!pn_json_get(schedule, "every_ticks")) {
        take_time(schedule, now_us);
    } else if (!take_age(queue->lab, schedule, pn_json_get(record, "request"), &error)) {
        if (error.kind != PN_OK)
            pn_job_fail(queue, job, &error);
        return NULL;
    }
    add(schedule, "runs", 1);
    return g_steal_pointer(&record);
}

static cJSON *find_due(pn_queue *queue, int64_t *sleep_us) {
    PN_LOCKED(&queue->lock);
    for (guint i = queue->open->len; i-- > 0;) {
        pn_job *job = queue->open->pdata[i];
        cJSON *record = pn_job_is(job, "scheduled") ? take_due(queue, job, sleep_us) : NULL;
        if (record)
            return record;
    }
    return NULL;
}

/* Under the lock. A run that cannot be planned is a failed job, and the schedule goes on. */
static bool add_run(pn_queue *queue, pn_job *job, cJSON *record, const pn_experiment *experiment,
                    const pn_error *cause) {
    pn_store *store = queue->lab->store;
    const cJSON *schedule = pn_json_get(record, "schedule");
    bool repeats = whole(schedule, "every_us") || whole(schedule, "every_ticks");
    cJSON *run = cJSON_Duplicate(record, true);
    pn_error error;
    bool ok = pn_store_begin(store, &error);
    if (repeats) {
        pn_json_set_number(run, "id", 0);
        pn_json_set_number(run, "parent", (double)job->id);
        pn_json_set_text(run, "schedule", NULL);
        pn_json_set_text(run, "state", "queued");
        pn_json_set(run, "submitted", pn_json_time(g_get_real_time()));
        ok = ok && pn_store_put_job(store, record, &error) &&
             pn_store_trim_runs(store, job->id, (int)whole(schedule, "keep") - 1, &error);
    }
    ok = ok && (!experiment || pn_queue_store_plan(queue, run, experiment, &error));
    if (!pn_queue_commit(queue, repeats ? NULL : job, run, (pn_receipt){0}, ok, &error))
        return false;
    if (repeats) {
        cJSON_Delete(job->record);
        job->record = cJSON_Duplicate(record, true);
        pn_job_announce(queue, job);
    }
    if (!experiment)
        pn_job_fail(queue, pn_queue_find(queue, whole(run, "id")), cause);
    return true;
}

int64_t pn_queue_planner(void *context) {
    pn_queue *queue = context;
    int64_t sleep_us = PN_ASLEEP;
    g_autoptr(cJSON) record = find_due(queue, &sleep_us);
    if (record) {
        pn_error error;
        g_autoptr(pn_experiment) experiment =
            pn_queue_plan(queue, pn_json_get(record, "request"), &error);
        PN_LOCKED(&queue->lock);
        pn_job *job = pn_queue_find(queue, whole(record, "id"));
        if (!queue->lab->stopping && (!job || add_run(queue, job, record, experiment, &error)))
            sleep_us = 0;
    }
    return sleep_us == PN_ASLEEP ? PN_ASLEEP : g_get_monotonic_time() + sleep_us;
}
