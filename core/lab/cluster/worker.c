#include "core/lab/cluster/worker.h"

#include <string.h>

#include "core/bodies/models.h"
#include "core/experiments/experiments.h"
#include "core/lab/cluster/wire.h"
#include "core/lab/pool.h"
#include "core/store/pack.h"

enum { REQUEST_MS = 2000, MODEL_MS = 30000, POLL_MS = 500, JOBS_KEPT = 4, FETCHES_KEPT = 8 };

/* A job as one thread holds it. */
typedef struct {
    uint64_t run;
    int64_t round;
    pn_experiment *experiment;
    pn_runner *runner;
} copy;

typedef struct {
    pn_worker *worker;
    pthread_t thread;
    copy copies[JOBS_KEPT]; /* the latest first */
} seat;

struct pn_worker {
    pn_wire *wire;
    char *id;
    int threads;
    seat *seats;
    atomic_bool stopping;
    bool accepted;

    pthread_mutex_t lock; /* of what was last fetched, so that the threads fetch each thing once */
    char *keys[FETCHES_KEPT];
    GBytes *fetched[FETCHES_KEPT];
    int oldest;
};

/* ---- Fetching ---- */

/* PN_NOT_FOUND if the daemon no longer has it, or PN_UNAVAILABLE. */
static GBytes *download(pn_wire *wire, const char *key, int64_t timeout_ms, pn_error *error) {
    g_autofree char *subject = pn_wire_subject(wire, "fetch");
    g_autoptr(GByteArray) pieces = g_byte_array_new();
    for (bool whole = false; !whole;) {
        g_autofree char *request = g_strdup_printf("%u %s", pieces->len, key);
        g_autoptr(natsMsg) piece = NULL;
        natsStatus status =
            natsConnection_RequestString(&piece, wire->connection, subject, request, timeout_ms);
        if (status != NATS_OK || natsMsg_GetDataLength(piece) <= (int)sizeof(pn_slip)) {
            pn_fail(error, status == NATS_OK ? PN_NOT_FOUND : PN_UNAVAILABLE,
                    "the daemon does not send %s", key);
            return NULL;
        }
        whole = pn_pieces_add(pieces, piece);
    }
    g_autoptr(GBytes) packed = g_bytes_new_static(pieces->data, pieces->len);
    return pn_unpack(packed, SIZE_MAX, error);
}

static GBytes *fetch(pn_worker *self, const char *key, int64_t timeout_ms, pn_error *error) {
    PN_LOCKED(&self->lock);
    for (int i = 0; i < FETCHES_KEPT; i++)
        if (g_strcmp0(self->keys[i], key) == 0)
            return g_bytes_ref(self->fetched[i]);
    GBytes *archive = download(self->wire, key, timeout_ms, error);
    if (!archive)
        return NULL;
    int place = self->oldest;
    self->oldest = (place + 1) % FETCHES_KEPT;
    g_free(self->keys[place]);
    g_clear_pointer(&self->fetched[place], g_bytes_unref);
    self->keys[place] = g_strdup(key);
    self->fetched[place] = g_bytes_ref(archive);
    return archive;
}

static GBytes *find_model(void *context, const char *reference, char **pinned, pn_error *error) {
    g_autofree char *key = g_strconcat("model/", reference, NULL);
    g_autoptr(GBytes) archive = fetch(context, key, MODEL_MS, error);
    g_autoptr(GHashTable) entries = archive ? pn_archive_open_bytes(archive, error) : NULL;
    const pn_entry *name = entries ? pn_archive_get(entries, "pinned", PN_U8, error) : NULL;
    const pn_entry *model = name ? pn_archive_get(entries, "compiled", PN_U8, error) : NULL;
    if (!model)
        return NULL;
    *pinned = g_strndup(name->data, name->count);
    return g_bytes_new(model->data, model->count);
}

/* ---- A task ---- */

static void forget(copy *job) {
    pn_runner_free(job->runner);
    pn_experiment_free(job->experiment);
    *job = (copy){0};
}

static copy *recall_job(seat *self, uint64_t run) {
    int place = 0;
    while (place < JOBS_KEPT - 1 && self->copies[place].run != run)
        place++;
    copy found = self->copies[place];
    memmove(self->copies + 1, self->copies, (size_t)place * sizeof found);
    if (found.run != run)
        forget(&found);
    self->copies[0] = found;
    return self->copies;
}

static bool bring_up_to_date(pn_worker *worker, copy *job, pn_slip slip, pn_error *error) {
    if (!job->runner) {
        g_autofree char *key = g_strdup_printf("plan/%" G_GINT64_MODIFIER "x", slip.run);
        g_autoptr(GBytes) plan = fetch(worker, key, REQUEST_MS, error);
        *job = (copy){slip.run, -1, plan ? pn_experiment_open(plan, NULL, SIZE_MAX, error) : NULL};
        job->runner = job->experiment ? pn_runner_new(job->experiment, error) : NULL;
    }
    if (!job->runner || job->round == slip.round)
        return job->runner != NULL;
    g_autofree char *key =
        g_strdup_printf("round/%" G_GINT64_MODIFIER "x/%" G_GINT64_FORMAT, slip.run, slip.round);
    g_autoptr(GBytes) saved = fetch(worker, key, REQUEST_MS, error);
    job->round = slip.round;
    return saved && pn_experiment_load(job->experiment, saved, error);
}

/* Only a daemon that answers can withdraw a task. */
static bool is_wanted(pn_wire *wire, natsMsg *task, pn_slip slip) {
    g_autofree char *subject = pn_wire_subject(wire, "busy");
    g_autoptr(natsMsg) answer = NULL;
    natsMsg_InProgress(task, NULL);
    return natsConnection_Request(&answer, wire->connection, subject, &slip, sizeof slip,
                                  POLL_MS) != NATS_OK ||
           natsMsg_GetDataLength(answer) > 0;
}

static void send_outcome(pn_wire *wire, pn_slip slip, const void *outcome, size_t size) {
    g_autofree char *subject = pn_wire_subject(wire, "done");
    g_autoptr(GBytes) packed = pn_pack(outcome, size);
    for (; slip.offset < g_bytes_get_size(packed); slip.offset += PN_PIECE_SIZE)
        pn_wire_send_piece(wire, subject, slip, packed);
}

/* False if another worker should have it. */
static bool do_task(seat *self, natsMsg *task) {
    pn_worker *worker = self->worker;
    pn_slip slip;
    pn_error error = {0};
    if (!pn_slip_read(task, &slip))
        return true;
    copy *job = recall_job(self, slip.run);
    if (!bring_up_to_date(worker, job, slip, &error)) {
        forget(job);
        if (error.kind != PN_NOT_FOUND)
            g_warning("cannot take a task: %s", error.detail);
        return error.kind == PN_NOT_FOUND;
    }
    pn_runner_begin(job->runner, (pn_task){slip.round, (int)slip.index}, &error);
    pn_stride stride = {0};
    int64_t now_us = g_get_monotonic_time();
    for (int64_t beat_us = now_us + PN_BEAT_US; !worker->stopping;) {
        const void *outcome = pn_stride_work(&stride, job->runner, beat_us, &now_us);
        if (outcome)
            send_outcome(worker->wire, slip, outcome, pn_experiment_outcome_size(job->experiment));
        slip.share = pn_runner_share(job->runner);
        if (outcome || !is_wanted(worker->wire, task, slip))
            return true;
        beat_us = (now_us = g_get_monotonic_time()) + PN_BEAT_US;
    }
    return false;
}

/* ---- The threads ---- */

static natsSubscription *subscribe(pn_wire *wire) {
    g_autofree char *subject = pn_wire_subject(wire, "tasks.any");
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = options.Consumer = wire->queue;
    natsSubscription *tasks = NULL;
    js_PullSubscribe(&tasks, wire->stream, subject, wire->queue, NULL, &options, NULL);
    return tasks;
}

static void *work(void *context) {
    seat *self = context;
    pn_worker *worker = self->worker;
    natsSubscription *tasks = NULL;
    while (!worker->stopping) {
        tasks = tasks || !pn_wire_is_up(worker->wire) ? tasks : subscribe(worker->wire);
        natsMsgList batch = {0};
        natsStatus status =
            tasks ? natsSubscription_Fetch(&batch, tasks, 1, POLL_MS, NULL) : NATS_ERR;
        if (status == NATS_OK && do_task(self, batch.Msgs[0]))
            natsMsg_Ack(batch.Msgs[0], NULL);
        else if (status == NATS_OK)
            natsMsg_NakWithDelay(batch.Msgs[0], worker->stopping ? 0 : POLL_MS, NULL);
        else if (status != NATS_TIMEOUT)
            nats_Sleep(POLL_MS / 5);
        natsMsgList_Destroy(&batch);
    }
    natsSubscription_Destroy(tasks);
    for (int i = 0; i < JOBS_KEPT; i++)
        forget(&self->copies[i]);
    return NULL;
}

pn_worker *pn_worker_open(const pn_nats_settings *settings, int threads, pn_error *error) {
    pn_wire *wire = pn_wire_open(settings, error);
    if (!wire)
        return NULL;
    pn_worker *self = g_new(pn_worker, 1);
    *self = (pn_worker){wire, g_uuid_string_random(), threads, g_new0(seat, threads),
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    pn_models_use(find_model, self);
    for (seat *each = self->seats; each < self->seats + threads; each++) {
        each->worker = self;
        if (pthread_create(&each->thread, NULL, work, each) != 0)
            g_error("cannot start %d threads", threads);
    }
    return self;
}

bool pn_worker_greet(pn_worker *self, pn_error *error) {
    g_autoptr(cJSON) hello = cJSON_CreateObject();
    pn_json_set_text(hello, "id", self->id);
    pn_json_set_number(hello, "threads", self->threads);
    pn_json_set_text(hello, "build", self->wire->build);
    g_autofree char *text = pn_json_print(hello);
    g_autofree char *subject = g_strconcat(self->wire->name, ".any.hello", NULL);
    g_autoptr(natsMsg) answer = NULL;
    bool answered = pn_wire_is_up(self->wire) &&
                    natsConnection_RequestString(&answer, self->wire->connection, subject, text,
                                                 REQUEST_MS) == NATS_OK;
    if (answered && natsMsg_GetDataLength(answer) > 0)
        return pn_fail(
            error, PN_CONFLICT,
            "the daemon refuses this worker, which would give other bits: it has %.200s; "
            "this one has %s",
            natsMsg_GetData(answer), self->wire->build);
    if (answered != self->accepted)
        g_message(answered ? "working for the daemon" : "waiting for the daemon");
    self->accepted = answered;
    return true;
}

void pn_worker_close(pn_worker *self) {
    self->stopping = true;
    for (int i = 0; i < self->threads; i++)
        pthread_join(self->seats[i].thread, NULL);
    pn_models_use(NULL, NULL);
    pn_wire_close(self->wire);
    for (int i = 0; i < FETCHES_KEPT; i++) {
        g_free(self->keys[i]);
        g_clear_pointer(&self->fetched[i], g_bytes_unref);
    }
    g_free(self->seats);
    g_free(self->id);
    g_free(self);
}
