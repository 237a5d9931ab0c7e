/* perennial serve */
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "api/api.h"
#include "api/tokens.h"
#include "core/lab/instances.h"
#include "daemon/command.h"
#include "daemon/log.h"

typedef struct {
    const char *config;
    bool demo;
    int log_level, log_format;
} options;

static options given;
static pn_lab_settings lab_settings;
static pn_api_settings api_settings;

static const pn_param params[] = {
    {PN_PARAM(options, config, PN_TEXT), PN_OPTIONAL, 0, 0,
     "A JSON file of these settings, such as {\"quota_mb\": 4096}."},
    {PN_PARAM(options, demo, PN_BOOL), "false", 0, 0,
     "Starts a lever and a rover, once for a data folder, and prints a link that signs in."},
    {PN_PARAM(options, log_level, PN_CHOICE), "\"info\"", 0, 0,
     "debug, info or warning: the least that is logged.", pn_log_levels},
    {PN_PARAM(options, log_format, PN_CHOICE), "\"auto\"", 0, 0,
     "text or json; auto is text on a terminal.", pn_log_formats},
    {0},
};

/* Each learns in a few simulated hours, which these speeds make a minute or two. */
static const char *const demos[] = {
    "{\"name\": \"lever\", \"preset\": \"lever\", \"seed\": 1, \"speed\": 300}",
    "{\"name\": \"rover\", \"preset\": \"rover\", \"seed\": 1, \"speed\": 120}",
};

static bool start_demos(pn_lab *lab, pn_error *error) {
    if (pn_store_has_flag(pn_lab_store(lab), "demo"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(demos); i++) {
        g_autoptr(cJSON) fields = pn_json_parse(demos[i], strlen(demos[i]), error);
        g_autoptr(cJSON) status = pn_lab_create(lab, &(pn_request){.fields = fields}, error);
        if (!status && error->kind != PN_CONFLICT)
            return false;
    }
    return pn_store_set_flag(pn_lab_store(lab), "demo", error);
}

/* The token is printed only for a person at a terminal, or one who asked for the demo. */
static void greet(const pn_api *api) {
    pn_error ignored;
    g_autofree char *token = given.demo || isatty(STDOUT_FILENO)
                                 ? pn_token_read_admin(lab_settings.data, &ignored)
                                 : NULL;
    g_message("serving %s on %s", lab_settings.data, pn_api_url(api));
    printf("Listening on %s\n", pn_api_url(api));
    if (token)
        printf("Dashboard: %s/#token=%s\n", pn_api_url(api), token);
    fflush(stdout);
}

static void run_until_signal(pn_lab *lab) {
    uint64_t watchdog_us = 0;
    bool watched = sd_watchdog_enabled(0, &watchdog_us) > 0;
    sd_notify(0, "READY=1");
    while (!pn_signals_wait(watched ? (int64_t)watchdog_us / 3 : -1))
        if (watched && pn_lab_alive(lab))
            sd_notify(0, "WATCHDOG=1");
    sd_notify(0, "STOPPING=1");
    g_message("stopping");
}

/* With a fixed threshold, the buffers of a checkpoint go back to the system when they are freed.
 * Few arenas keep the threads of connections from each holding memory of their own. */
static void prepare_process(void) {
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    mallopt(M_ARENA_MAX, 8);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < 32768) {
        files.rlim_cur = MIN(files.rlim_max, 32768);
        setrlimit(RLIMIT_NOFILE, &files);
    }
    pn_signals_block();
    pn_log_start(given.log_level, given.log_format);
}

static bool serve(pn_error *error) {
    prepare_process();
    lab_settings.data = pn_data_folder(lab_settings.data);
    g_autoptr(pn_lab) lab = pn_lab_open(&lab_settings, error);
    if (!lab || (given.demo && !start_demos(lab, error)))
        return false;
    g_autoptr(pn_api) api = pn_api_start(lab, &api_settings, error);
    if (!api)
        return false;
    greet(api);
    run_until_signal(lab);
    return true;
}

const pn_command pn_serve_command = {
    "serve",
    "Host instances and jobs, with the API and the dashboard on one port.",
    {{params, &given}, {pn_api_params, &api_settings}, {pn_lab_params, &lab_settings}},
    .run = serve,
};
