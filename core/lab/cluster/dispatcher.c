#include "core/lab/cluster/dispatcher.h"

#include <string.h>

#include "core/bodies/models.h"
#include "core/lab/cluster/wire.h"
#include "core/store/pack.h"

/* The queue delivers a task again after SILENCE_US. Should that fail, it is called back. */
enum { SILENCE_US = 3 * PN_BEAT_US, RECALL_US = 10 * PN_BEAT_US };
enum { BUSY_WAIT_MS = 5, IDLE_WAIT_MS = 100, TASKS_PER_THREAD = 2 };

typedef struct {
    pn_task task;
    int64_t news_us;
    GByteArray *pieces;
} loan;

/* Its round cannot end while it has a loan. */
typedef struct {
    pn_run *run;
    uint64_t id;
    GPtrArray *loans;
    GBytes *plan, *state; /* packed, once a worker has asked */
    int64_t round;        /* of the loans and the state */
} account;

typedef struct {
    int threads;
    int64_t seen_us;
} worker;

struct pn_dispatcher {
    pn_wire *wire;
    natsSubscription *inbox;
    pthread_t thread;
    atomic_bool stopping;
    int64_t declare_at_us; /* when to set the queue up; PN_ASLEEP once it is */
    GHashTable *models;    /* packed, by reference */

    pthread_mutex_t lock; /* of what follows */
    GQueue accounts;
    GHashTable *workers;
    int threads;
    int64_t tasks_done;
};

static void loan_free(void *self) {
    g_byte_array_unref(((loan *)self)->pieces);
    g_free(self);
}

static account *find_account(pn_dispatcher *self, uint64_t id) {
    for (const GList *each = self->accounts.head; each; each = each->next)
        if (((account *)each->data)->id == id)
            return each->data;
    return NULL;
}

static loan *find_loan(const account *job, pn_slip slip) {
    for (guint i = 0; job->round == slip.round && i < job->loans->len; i++)
        if (((loan *)job->loans->pdata[i])->task.index == slip.index)
            return job->loans->pdata[i];
    return NULL;
}

static void reply(pn_dispatcher *self, const natsMsg *request, const char *text) {
    natsConnection_PublishString(self->wire->connection, natsMsg_GetReply(request), text);
}

/* ---- What workers say ---- */

static void hear_hello(pn_dispatcher *self, const natsMsg *message) {
    pn_error ignored;
    g_autoptr(cJSON) hello =
        pn_json_parse(natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message), &ignored);
    const char *id = pn_json_text(hello, "id");
    double threads = pn_json_number(hello, "threads");
    bool accepted = id && threads >= 1 && threads <= 1024 &&
                    g_strcmp0(pn_json_text(hello, "build"), self->wire->build) == 0;
    reply(self, message, accepted ? "" : self->wire->build);
    if (!accepted)
        return;
    const worker seen = {(int)threads, g_get_monotonic_time()};
    PN_LOCKED(&self->lock);
    if (g_hash_table_insert(self->workers, g_strdup(id), g_memdup2(&seen, sizeof seen)))
        g_message("a worker with %d threads has joined", seen.threads);
}

static GBytes *packed(GBytes *archive) {
    G_GNUC_UNUSED g_autoptr(GBytes) taken = archive;
    return pn_pack(g_bytes_get_data(archive, NULL), g_bytes_get_size(archive));
}

static GBytes *model_of(pn_dispatcher *self, const char *reference) {
    pn_error ignored;
    g_autofree char *pinned = NULL;
    g_autoptr(GBytes) compiled = g_hash_table_contains(self->models, reference)
                                     ? NULL
                                     : pn_model_find(reference, &pinned, &ignored);
    if (compiled) {
        GByteArray *archive = g_byte_array_new();
        pn_archive_put(archive, "pinned", PN_U8, pinned, strlen(pinned));
        pn_archive_put_bytes(archive, "compiled", compiled);
        g_hash_table_insert(self->models, g_strdup(reference),
                            packed(g_byte_array_free_to_bytes(archive)));
    }
    return g_hash_table_lookup(self->models, reference);
}

/* Under the lock. */
static GBytes *part_of_job(pn_dispatcher *self, char *const *key) {
    account *job = find_account(self, g_ascii_strtoull(key[1], NULL, 16));
    if (!job || job->loans->len == 0)
        return NULL;
    if (strcmp(key[0], "plan") == 0)
        return job->plan = job->plan ? job->plan : packed(pn_run_plan(job->run));
    if (!key[2] || g_ascii_strtoll(key[2], NULL, 10) != job->round)
        return NULL;
    return job->state = job->state ? job->state : packed(pn_run_save(job->run));
}

static void hear_fetch(pn_dispatcher *self, const natsMsg *message) {
    g_autofree char *text =
        g_strndup(natsMsg_GetData(message), (gsize)natsMsg_GetDataLength(message));
    char *rest = NULL;
    pn_slip slip = {.offset = g_ascii_strtoull(text, &rest, 10)};
    g_auto(GStrv) key = g_strsplit(g_strchug(rest), "/", 3);
    if (g_strv_length(key) < 2)
        return;
    bool is_model = strcmp(key[0], "model") == 0;
    GBytes *whole = is_model ? model_of(self, key[1]) : NULL;
    pthread_mutex_lock(&self->lock);
    whole = is_model ? whole : part_of_job(self, key);
    g_autoptr(GBytes) held = whole ? g_bytes_ref(whole) : NULL;
    pthread_mutex_unlock(&self->lock);
    if (held)
        pn_wire_send_piece(self->wire, natsMsg_GetReply(message), slip, held);
    else
        reply(self, message, "");
}

/* Returns whether the task is still on loan. */
static bool hear_of_task(pn_dispatcher *self, const natsMsg *message, bool done) {
    pn_slip slip = {0};
    PN_LOCKED(&self->lock);
    account *job = pn_slip_read(message, &slip) ? find_account(self, slip.run) : NULL;
    loan *lent = job ? find_loan(job, slip) : NULL;
    if (!lent)
        return false;
    lent->news_us = g_get_monotonic_time();
    if (!done)
        pn_run_mark(job->run, lent->task, CLAMP(slip.share, 0, 1));
    if (!done || !pn_pieces_add(lent->pieces, message))
        return true;
    g_autoptr(GBytes) whole = g_bytes_new_static(lent->pieces->data, lent->pieces->len);
    self->tasks_done += pn_run_settle(job->run, lent->task, whole);
    g_ptr_array_remove_fast(job->loans, lent);
    return false;
}

static void hear(pn_dispatcher *self, const natsMsg *message) {
    const char *subject = natsMsg_GetSubject(message);
    const char *last = strrchr(subject, '.') + 1;
    bool asked = natsMsg_GetReply(message) != NULL;
    bool own = g_str_has_prefix(subject, self->wire->prefix);
    if (asked && strcmp(last, "hello") == 0)
        hear_hello(self, message);
    else if (own && asked && strcmp(last, "fetch") == 0)
        hear_fetch(self, message);
    else if (own && asked && strcmp(last, "busy") == 0)
        reply(self, message, hear_of_task(self, message, false) ? "go on" : "");
    else if (own && strcmp(last, "done") == 0)
        hear_of_task(self, message, true);
}

/* ---- Lending ---- */

/* It lives in the server's memory, and starts empty. */
static bool declare_queue(pn_wire *wire) {
    g_autofree char *tasks = pn_wire_subject(wire, "tasks.any");
    jsStreamConfig stream;
    jsStreamConfig_Init(&stream);
    stream.Name = wire->queue;
    stream.Subjects = (const char *[]){tasks};
    stream.SubjectsLen = 1;
    stream.Retention = js_WorkQueuePolicy;
    stream.Storage = js_MemoryStorage;
    jsConsumerConfig consumer;
    jsConsumerConfig_Init(&consumer);
    consumer.Durable = wire->queue;
    consumer.AckPolicy = js_AckExplicit;
    consumer.DeliverPolicy = js_DeliverAll;
    consumer.ReplayPolicy = js_ReplayInstant;
    consumer.AckWait = (int64_t)SILENCE_US * 1000;
    consumer.MaxAckPending = consumer.MaxWaiting = 1 << 16;
    natsStatus status = js_AddStream(NULL, wire->stream, &stream, NULL, NULL);
    if (status == NATS_OK)
        status = js_PurgeStream(wire->stream, wire->queue, NULL, NULL);
    if (status == NATS_OK)
        status = js_AddConsumer(NULL, wire->stream, wire->queue, &consumer, NULL, NULL);
    if (status != NATS_OK)
        g_warning("cannot set up the work queue; does the NATS server have JetStream on? (%s)",
                  nats_GetLastError(NULL));
    return status == NATS_OK;
}

static void count_threads(pn_dispatcher *self, int64_t now_us) {
    GHashTableIter each;
    void *value = NULL;
    self->threads = 0;
    for (g_hash_table_iter_init(&each, self->workers);
         g_hash_table_iter_next(&each, NULL, &value);) {
        const worker *one = value;
        if (now_us - one->seen_us < SILENCE_US) {
            self->threads += one->threads;
        } else {
            g_message("a worker with %d threads has left", one->threads);
            g_hash_table_iter_remove(&each);
        }
    }
}

/* Calls back the loans with no news since then, and returns how many are left. */
static int recall(account *job, int64_t since_us) {
    for (guint i = job->loans->len; i-- > 0;) {
        const loan *lent = job->loans->pdata[i];
        if (lent->news_us >= since_us)
            continue;
        pn_run_settle(job->run, lent->task, NULL);
        g_ptr_array_remove_index_fast(job->loans, i);
    }
    return (int)job->loans->len;
}

static bool lend_one(account *job, int64_t now_us, GArray *slips) {
    pn_task task;
    if (!pn_run_lend(job->run, &task))
        return false;
    if (task.round != job->round)
        g_clear_pointer(&job->state, g_bytes_unref);
    job->round = task.round;
    const loan lent = {task, now_us, g_byte_array_new()};
    const pn_slip slip = {job->id, task.round, task.index};
    g_ptr_array_add(job->loans, g_memdup2(&lent, sizeof lent));
    g_array_append_val(slips, slip);
    return true;
}

/* Jobs take turns. Returns whether any is running. */
static bool plan_loans(pn_dispatcher *self, bool usable, GArray *slips) {
    int64_t now_us = g_get_monotonic_time();
    PN_LOCKED(&self->lock);
    count_threads(self, now_us);
    int room = usable ? TASKS_PER_THREAD * self->threads : 0;
    int64_t since_us = room > 0 ? now_us - RECALL_US : INT64_MAX;
    for (const GList *each = self->accounts.head; each; each = each->next)
        room -= recall(each->data, since_us);
    for (guint refused = 0; room > 0 && refused < self->accounts.length;) {
        account *job = g_queue_pop_head(&self->accounts);
        g_queue_push_tail(&self->accounts, job);
        bool lent = lend_one(job, now_us, slips);
        room -= lent;
        refused = lent ? 0 : refused + 1;
    }
    return self->accounts.length > 0;
}

static bool lend(pn_dispatcher *self) {
    pn_wire *wire = self->wire;
    if (atomic_exchange(&wire->interrupted, false))
        self->declare_at_us = 0;
    bool up = pn_wire_is_up(wire);
    g_autoptr(GArray) slips = g_array_new(false, false, sizeof(pn_slip));
    bool busy = plan_loans(self, up && self->declare_at_us == PN_ASLEEP, slips);
    if (up && g_get_monotonic_time() >= self->declare_at_us)
        self->declare_at_us = declare_queue(wire) ? PN_ASLEEP : g_get_monotonic_time() + RECALL_US;
    g_autofree char *subject = slips->len ? pn_wire_subject(wire, "tasks.any") : NULL;
    for (guint i = 0; i < slips->len; i++)
        natsConnection_Publish(wire->connection, subject, &g_array_index(slips, pn_slip, i),
                               sizeof(pn_slip));
    return busy;
}

static void *dispatch(void *context) {
    pn_dispatcher *self = context;
    pthread_setname_np(pthread_self(), "dispatcher");
    while (!self->stopping) {
        bool busy = lend(self);
        if (!busy)
            g_hash_table_remove_all(self->models);
        g_autoptr(natsMsg) message = NULL;
        natsStatus status =
            natsSubscription_NextMsg(&message, self->inbox, busy ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        if (status == NATS_OK)
            hear(self, message);
        else if (status != NATS_TIMEOUT)
            nats_Sleep(IDLE_WAIT_MS);
    }
    return NULL;
}

pn_dispatcher *pn_dispatcher_open(const pn_nats_settings *settings, pn_error *error) {
    pn_wire *wire = pn_wire_open(settings, error);
    if (!wire)
        return NULL;
    pn_dispatcher *self = g_new(pn_dispatcher, 1);
    *self =
        (pn_dispatcher){wire, .lock = PTHREAD_MUTEX_INITIALIZER,
                        .models = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                        (GDestroyNotify)g_bytes_unref),
                        .workers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *subjects = g_strconcat(wire->name, ".*.*", NULL);
    natsConnection_SubscribeSync(&self->inbox, wire->connection, subjects);
    natsSubscription_SetPendingLimits(self->inbox, -1, -1);
    pthread_create(&self->thread, NULL, dispatch, self);
    return self;
}

void pn_dispatcher_close(pn_dispatcher *self) {
    self->stopping = true;
    pthread_join(self->thread, NULL);
    natsSubscription_Destroy(self->inbox);
    pn_wire_close(self->wire);
    g_hash_table_unref(self->models);
    g_hash_table_unref(self->workers);
    g_free(self);
}

void pn_dispatcher_attach(pn_dispatcher *self, pn_run *run) {
    const account job = {run, (uint64_t)g_random_int() << 32 | g_random_int(),
                         g_ptr_array_new_with_free_func(loan_free)};
    PN_LOCKED(&self->lock);
    g_queue_push_tail(&self->accounts, g_memdup2(&job, sizeof job));
}

void pn_dispatcher_detach(pn_dispatcher *self, pn_run *run) {
    PN_LOCKED(&self->lock);
    GList *place = self->accounts.head;
    while (((account *)place->data)->run != run)
        place = place->next;
    g_autofree account *job = place->data;
    g_queue_delete_link(&self->accounts, place);
    g_ptr_array_unref(job->loans);
    g_clear_pointer(&job->plan, g_bytes_unref);
    g_clear_pointer(&job->state, g_bytes_unref);
}

void pn_dispatcher_measure(pn_dispatcher *self, pn_lab_statistics *statistics) {
    natsStatistics *traffic = NULL;
    natsStatistics_Create(&traffic);
    natsConnection_GetStats(self->wire->connection, traffic);
    natsStatistics_GetCounts(traffic, NULL, &statistics->nats_bytes_in, NULL,
                             &statistics->nats_bytes_out, NULL);
    natsStatistics_Destroy(traffic);
    PN_LOCKED(&self->lock);
    statistics->remote_threads = self->threads;
    statistics->remote_tasks = self->tasks_done;
}
