/* What commands need of the operating system: files, the data folder and signals. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "daemon/command.h"

enum { LARGEST_JSON = 256 << 20, BLOCK = 65536 };

GBytes *pn_read_file(const char *path, size_t most, pn_error *error) {
    FILE *file = fopen(path, "rbe");
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 block[BLOCK];
    for (size_t size = 0; file && bytes->len <= most && (size = fread(block, 1, BLOCK, file));)
        g_byte_array_append(bytes, block, (guint)size);
    bool ok = (file && !ferror(file)) ||
              pn_fail(error, PN_NOT_FOUND, "cannot read %s: %s", path, g_strerror(errno));
    if (file)
        fclose(file);
    ok = ok && (bytes->len <= most ||
                pn_fail(error, PN_TOO_LARGE, "%s is larger than %zu bytes", path, most));
    return ok ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

cJSON *pn_read_json(const char *path, pn_error *error) {
    g_autoptr(GBytes) text = pn_read_file(path, LARGEST_JSON, error);
    cJSON *value =
        text ? pn_json_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) : NULL;
    if (text && !value)
        pn_fail(error, error->kind, "%s: %s", path, error->detail);
    return value;
}

char *pn_path_beside(const char *file, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_canonicalize_filename(path, folder);
}

const char *pn_data_folder(const char *given) {
    static char *usual;
    if (!usual)
        usual = g_build_filename(g_get_user_data_dir(), "perennial", NULL);
    return given ? given : usual;
}

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

/* A closed socket or a limit on the size of files is an error to report, not a reason to die. */
void pn_signals_block(void) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int pn_signals_wait(int64_t timeout_us) {
    sigset_t signals = stop_signals();
    const struct timespec timeout = {timeout_us / PN_US_PER_S, timeout_us % PN_US_PER_S * 1000};
    int number = sigtimedwait(&signals, NULL, timeout_us < 0 ? NULL : &timeout);
    return MAX(number, 0);
}
