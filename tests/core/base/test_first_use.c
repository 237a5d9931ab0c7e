/* Threads that race to read the first number of a process. This is a program of its own, since any
 * earlier test would have been the first. */
#include "core/base/param.h"
#include "tests/support/check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES = 2000, THREADS = 2 };

static atomic_int ready, refusals;

static void *read_seed(G_GNUC_UNUSED void *context) {
    static const pn_param params[] = {{"seed", PN_SEED, 0, PN_REQUIRED}, {0}};
    g_autoptr(cJSON) fields = cJSON_CreateObject();
    cJSON_AddStringToObject(fields, "seed", "7");
    uint64_t seed = 0;
    for (ready++; ready < THREADS;)
        sched_yield();
    refusals += !pn_params_read(fields, params, &seed, &(pn_error){0}) || seed != 7;
    return NULL;
}

static int race(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, read_seed, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return refusals;
}

TEST(every_thread_reads_its_seed) {
    for (int i = 0; i < PROCESSES; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(race());
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_thread_reads_its_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
