#include "core/store/models/compiler.h"

#include <errno.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/bodies/models.h"
#include "core/store/connection.h"
#include "core/store/models/bundle.h"

enum { MOST_SECONDS = 5, MOST_MEMORY_MB = 1536, MOST_RESULT_MB = 256 };
enum { EXIT_REFUSED = 3 };

static bool write_all(int file, const void *data, size_t size) {
    for (ssize_t written = 0; size > 0; size -= (size_t)written) {
        if ((written = write(file, data, size)) < 0)
            return false;
        data = (const char *)data + written;
    }
    return true;
}

static GBytes *read_all(int file) {
    GMappedFile *mapped = g_mapped_file_new_from_fd(file, false, NULL);
    GBytes *bytes = mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
    g_clear_pointer(&mapped, g_mapped_file_unref);
    return bytes;
}

/* ---- The child ---- */

/* Every other call fails as if what it names did not exist, so not even that is revealed. */
static bool confine(void) {
    static const int allowed[] = {
        SCMP_SYS(write),          SCMP_SYS(brk),
        SCMP_SYS(mmap),           SCMP_SYS(munmap),
        SCMP_SYS(mremap),         SCMP_SYS(mprotect),
        SCMP_SYS(madvise),        SCMP_SYS(futex),
        SCMP_SYS(clock_gettime),  SCMP_SYS(sched_yield),
        SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigaction),
        SCMP_SYS(rt_sigreturn),   SCMP_SYS(set_robust_list),
        SCMP_SYS(rseq),           SCMP_SYS(sched_getaffinity),
        SCMP_SYS(exit),           SCMP_SYS(exit_group),
    };
    const struct rlimit memory = {(rlim_t)MOST_MEMORY_MB << 20, (rlim_t)MOST_MEMORY_MB << 20};
    const struct rlimit result = {(rlim_t)MOST_RESULT_MB << 20, (rlim_t)MOST_RESULT_MB << 20};
    alarm(MOST_SECONDS);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOENT));
    bool ok = filter && setrlimit(RLIMIT_AS, &memory) == 0 &&
              setrlimit(RLIMIT_FSIZE, &result) == 0 &&
              setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(allowed); i++)
        ok = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0) == 0;
    /* Threads, but no processes: the C library falls back to the call whose flags can be seen. */
    return ok && seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
           seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
                            SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)) == 0 &&
           seccomp_load(filter) == 0;
}

void pn_compiler_main(void) {
    pn_error error;
    GHashTable *files = pn_archive_open_bytes(read_all(STDIN_FILENO), &error);
    const pn_entry *main = files ? pn_archive_get(files, PN_MAIN_ENTRY, PN_U8, &error) : NULL;
    int output = dup(STDOUT_FILENO); /* MuJoCo may print */
    GBytes *compiled = NULL;
    if (main && !(dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && confine()))
        pn_fail(&error, PN_UNAVAILABLE,
                "this system has no seccomp, so uploads cannot be confined");
    else if (main && g_hash_table_steal(files, PN_MAIN_ENTRY))
        compiled = pn_model_compile(files, main->data, &error);
    if (compiled)
        _exit(!write_all(output, g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled)));
    _exit(write_all(output, &error, sizeof error) ? EXIT_REFUSED : 1);
}

/* ---- The parent ---- */

static bool run_child(int input, int output, int *status, pn_error *error) {
    char *arguments[] = {"/proc/self/exe", PN_COMPILER_FLAG, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "MALLOC_ARENA_MAX", "1", true);
    g_autoptr(GError) failure = NULL;
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, arguments, environment,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                                &child, input, output, -1, &failure))
        return pn_fail(error, PN_UNAVAILABLE, "cannot start the compiler: %s", failure->message);
    while (waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return true;
}

static GBytes *take_result(int output, int status, pn_error *error) {
    g_autoptr(GBytes) result = read_all(output);
    const pn_error *refusal = g_bytes_get_region(result, sizeof *refusal, 0, 1);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return g_steal_pointer(&result);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REFUSED && refusal)
        pn_fail(error, refusal->kind == PN_UNAVAILABLE ? PN_UNAVAILABLE : PN_INVALID, "%.500s",
                refusal->detail);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        pn_fail(error, PN_INVALID, "the model takes more than %d s to compile", MOST_SECONDS);
    else
        pn_fail(error, PN_INVALID,
                "MuJoCo gave up on the model, which may need more than the %d MiB allowed",
                MOST_MEMORY_MB);
    return NULL;
}

GBytes *pn_compile_confined(GBytes *bundle, pn_error *error) {
    int input = memfd_create("bundle", MFD_CLOEXEC);
    int output = memfd_create("model", MFD_CLOEXEC);
    int status = 0;
    bool ready = input >= 0 && output >= 0 &&
                 write_all(input, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle));
    GBytes *compiled =
        (ready || pn_fail_system("the bundle", error)) && run_child(input, output, &status, error)
            ? take_result(output, status, error)
            : NULL;
    close(input);
    close(output);
    return compiled;
}
