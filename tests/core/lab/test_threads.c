/* A lab with everything going on at once, from several threads. It is written to be run under
 * ThreadSanitizer too. How the threads interleave differs from run to run; the results may not. */
#include "core/lab/jobs.h"
#include "core/lab/link.h"
#include "core/lab/taps.h"
#include "core/life/description.h"
#include "tests/core/lab/calls.h"
#include "tests/support/folder.h"

#include <pthread.h>
#include <stdatomic.h>

#define NETWORK                                                                                    \
    "{'update': '100ms', 'populations': {'input': {'size': 20}}, 'projections': {'input': "        \
    "{'beta_per_s': 0.1}}}"
#define JOB                                                                                        \
    "{'kind': 'evolve', 'preset': 'cartpole-lif-abcd', 'horizon': 60, 'generations': 12, "         \
    "'population': 8}"

enum { ROUNDS = 12 };

/* The instance "paced" runs at ten times real time, "flat" flat out, and "robot" is remote. */
typedef struct {
    pn_lab *lab;
    atomic_bool stopping;
    cJSON *changes; /* the replies of the perturbations of "paced" */
    cJSON *forks;   /* the tick and hash of each of its forks */
    atomic_int records, answers;
} scene;

static void *perturb(void *context) {
    scene *s = context;
    for (int i = 0; i < ROUNDS; i++) {
        cJSON_AddItemToArray(s->changes, ask(s->lab, pn_lab_perturb, "paced",
                                             json("{'kind': 'jolt', 'fraction': 0.1}")));
        tell(s->lab, pn_lab_perturb, "flat",
             json("{'kind': 'silence', 'fraction': 0.2, 'for': '50ms'}"));
        tell(s->lab, i % 2 ? pn_lab_resume : pn_lab_pause, "flat", NULL);
        tell(s->lab, pn_lab_change, "paced", json("{'speed': %d}", 5 + i));
        g_usleep(15000);
    }
    return NULL;
}

static void *fork_and_delete(void *context) {
    scene *s = context;
    for (int i = 0; i < ROUNDS; i++) {
        tell(s->lab, pn_lab_fork, "paced", json("{'name': 'twin', 'paused': true}"));
        cJSON_AddItemToArray(s->forks, ask(s->lab, pn_lab_hash, "twin", NULL));
        tell(s->lab, pn_lab_resume, "twin", NULL);
        tell(s->lab, pn_lab_checkpoint, "flat", NULL);
        if (i % 4 == 3)
            tell(s->lab, pn_lab_restore, "flat", json("{'at': '0s'}"));
        tell(s->lab, pn_lab_delete, "twin", NULL);
    }
    return NULL;
}

static void read_tap(scene *s, pn_tap *tap, int64_t *latest) {
    pn_batch batch;
    if (!pn_tap_read(tap, 4096, &batch))
        return;
    for (size_t i = 0; i < batch.count; *latest = batch.ticks[i++])
        g_assert_cmpint(batch.ticks[i], >=, *latest);
    s->records += (int)batch.count;
}

/* One tap of each topic is read, one is never read, and one comes and goes. */
static void *watch(void *context) {
    scene *s = context;
    pn_error error;
    pn_tap *taps[PN_TOPIC_COUNT + 1] = {[PN_TOPIC_COUNT] = pn_lab_feed(s->lab)};
    int64_t latest[PN_TOPIC_COUNT + 1] = {0};
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
        taps[topic] = pn_lab_tap(s->lab, "paced", topic, &error);
    pn_tap *unread = pn_lab_tap(s->lab, "flat", PN_TOPIC_SPIKES, &error);
    while (!s->stopping || s->records == 0) {
        g_autoptr(pn_tap) passing = pn_lab_tap(s->lab, "twin", PN_TOPIC_REWARD, &error);
        tell(s->lab, pn_lab_list, NULL, NULL);
        tell(s->lab, pn_lab_history, "paced", NULL);
        tell(s->lab, pn_lab_events, "flat", NULL);
        tell(s->lab, pn_lab_jobs, NULL, NULL);
        tell(s->lab, pn_lab_link_status, "robot", NULL);
        pn_lab_measure(s->lab);
        g_assert(pn_lab_alive(s->lab));
        g_usleep(5000);
        for (size_t i = 0; i < G_N_ELEMENTS(taps); i++)
            read_tap(s, taps[i], &latest[i]);
        if (passing)
            read_tap(s, passing, &(int64_t){0});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(taps); i++)
        pn_tap_close(taps[i]);
    pn_tap_close(unread);
    return NULL;
}

static void ignore(G_GNUC_UNUSED void *context) {}

/* A robot in lock-step, which connects again after every few steps. */
static void *drive(void *context) {
    scene *s = context;
    do {
        pn_link *link = pn_lab_link(s->lab, "robot", &(pn_error){0});
        g_assert_cmpint(pn_link_control(link, ignore, NULL), ==, s->answers);
        for (int seq = 0; seq < 10; seq++, s->answers++) {
            pn_link_send(link, seq, (double[]){1, PN_GOES_ON, 0, 0, 0.01 * seq, 0}, NULL, 0);
            g_autofree pn_link_reply *reply = NULL;
            while (!(reply = pn_link_receive(link)))
                g_usleep(500);
            g_assert(reply->kind == PN_REPLY_ACTION && reply->seq == seq);
        }
        pn_link_close(link);
    } while (!s->stopping);
    return NULL;
}

static uint64_t hash_in(const cJSON *reply) {
    return g_ascii_strtoull(pn_json_text(reply, "hash"), NULL, 16);
}

static uint64_t hash_of(pn_lab *lab, const char *name) {
    g_autoptr(cJSON) reply = ask(lab, pn_lab_hash, name, NULL);
    return hash_in(reply);
}

/* Lives "paced" again on this thread alone, up to a reply's tick, and looks for its hash before and
 * after each change at that tick. */
static void assert_is_on_the_path(const scene *s, const cJSON *reply) {
    g_autoptr(cJSON) network = json(NETWORK);
    g_autoptr(cJSON) jolt = json("{'kind': 'jolt', 'fraction': 0.1}");
    pn_error error;
    g_autoptr(pn_life) life = pn_life_of_preset("routing", network, NULL, 3, 64 << 20, &error);
    int64_t tick = (int64_t)pn_json_number(reply, "tick");
    for (const cJSON *change = s->changes->child;; change = change->next) {
        int64_t next = change ? (int64_t)pn_json_number(change, "tick") : INT64_MAX;
        pn_life_run(life, MIN(next, tick));
        if (pn_life_hash(life) == hash_in(reply))
            return;
        if (!change || next > tick)
            break;
        cJSON_Delete(pn_life_perturb(life, jolt, &error));
    }
    fail_msg("the life at tick %" G_GINT64_FORMAT " is not the one that it would be alone", tick);
}

/* Takes the job, and returns the hash of its genome. */
static uint64_t finish(pn_lab *lab, cJSON *submitted) {
    g_autofree char *id = pn_json_print(pn_json_get(submitted, "id"));
    cJSON_Delete(submitted);
    pn_error error;
    g_autoptr(cJSON) job = pn_lab_wait_job(lab, id, 300 * PN_US_PER_S, &error);
    assert_ok(job, error);
    assert_string_equal(pn_json_text(job, "state"), "done");
    return hash_in(pn_json_get(job, "result"));
}

/* Returns the hash of the genome that was evolved meanwhile. */
static uint64_t bustle(scene *s) {
    tell(s->lab, pn_lab_create, NULL,
         json("{'name': 'paced', 'preset': 'routing', 'network': " NETWORK
              ", 'seed': 3, 'speed': 10}"));
    tell(s->lab, pn_lab_create, NULL, json("{'name': 'flat', 'preset': 'rover', 'speed': 'max'}"));
    tell(s->lab, pn_lab_create, NULL,
         json("{'name': 'robot', 'preset': 'cartpole-rate-abcd', 'body': {'kind': 'remote', "
              "'like': 'cartpole'}}"));
    cJSON *job = ask(s->lab, pn_lab_submit, NULL, json(JOB));
    void *(*const parts[])(void *) = {perturb, fork_and_delete, watch, drive};
    pthread_t threads[G_N_ELEMENTS(parts)];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, parts[i], s), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        s->stopping = parts[i] == watch || s->stopping;
        pthread_join(threads[i], NULL);
    }
    return finish(s->lab, job);
}

TEST(invariant_1_one_future_among_neighbours_viewers_and_jobs) {
    g_autoptr(folder) data = folder_new();
    g_autoptr(cJSON) changes = cJSON_CreateArray();
    g_autoptr(cJSON) forks = cJSON_CreateArray();
    scene s = {lab_open(data, 3), .changes = changes, .forks = forks};
    uint64_t genome = bustle(&s);
    tell(s.lab, pn_lab_pause, "paced", NULL);
    cJSON_AddItemToArray(forks, ask(s.lab, pn_lab_hash, "paced", NULL));
    uint64_t paced = hash_of(s.lab, "paced");
    uint64_t robot = hash_of(s.lab, "robot");
    pn_lab_close(s.lab);
    for (const cJSON *fork = forks->child; fork; fork = fork->next)
        assert_is_on_the_path(&s, fork);

    g_autoptr(cJSON) report = pn_store_check(data, &(pn_error){0});
    assert_int_equal(cJSON_GetArraySize(pn_json_get(report, "problems")), 0);
    g_autoptr(pn_lab) lab = lab_open(data, 1);
    assert_int_equal(hash_of(lab, "paced"), paced);
    assert_int_equal(hash_of(lab, "robot"), robot);
    tell(lab, pn_lab_delete, "flat", NULL);
    assert_int_equal(finish(lab, ask(lab, pn_lab_submit, NULL, json(JOB))), genome);
}

TEST(an_import_has_the_same_future_and_the_same_past) {
    g_autoptr(folder) data = folder_new();
    g_autoptr(pn_lab) lab = lab_open(data, 2);
    tell(lab, pn_lab_create, NULL, json("{'name': 'first', 'preset': 'rover', 'paused': true}"));
    advance_to(lab, "first", "333ms");
    tell(lab, pn_lab_perturb, "first", json("{'kind': 'cut', 'fraction': 0.3, 'for': '2s'}"));
    advance_to(lab, "first", "1s");
    uint64_t past = hash_of(lab, "first");
    advance_to(lab, "first", "1501ms");
    g_autoptr(GBytes) file = export_of(lab, "first");
    g_autoptr(cJSON) fields = json("{'name': 'second'}");
    pn_error error;
    g_autoptr(cJSON) status =
        pn_lab_import(lab, &(pn_request){.fields = fields, .upload = file}, &error);
    assert_ok(status, error);
    advance_to(lab, "first", "3s");
    advance_to(lab, "second", "3s");
    assert_int_equal(hash_of(lab, "second"), hash_of(lab, "first"));
    tell(lab, pn_lab_fork, "second", json("{'name': 'earlier', 'at': '1s', 'paused': true}"));
    assert_int_equal(hash_of(lab, "earlier"), past);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariant_1_one_future_among_neighbours_viewers_and_jobs),
        cmocka_unit_test(an_import_has_the_same_future_and_the_same_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
