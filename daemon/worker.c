/* perennial worker */
#include "core/lab/cluster/worker.h"
#include "core/lab/pool.h"
#include "daemon/command.h"
#include "daemon/log.h"

typedef struct {
    pn_nats_settings nats;
    const char *config;
    int workers;
} options;

static options given;

static const pn_param params[] = {
    PN_NATS_PARAMS(options),
    {PN_PARAM(options, workers, PN_INT), "0", 0, 1024, "Threads; 0 for one a processor."},
    {PN_PARAM(options, config, PN_TEXT), PN_OPTIONAL, 0, 0,
     "A JSON file of these settings, which keeps a password out of the command line."},
    {0},
};

static bool work(pn_error *error) {
    if (!given.nats.url)
        return pn_fail(error, PN_INVALID, "a worker needs --nats URL");
    pn_signals_block();
    pn_log_start(PN_LOG_INFO, PN_LOG_AUTO);
    g_autoptr(pn_worker) worker = pn_worker_open(&given.nats, pn_threads_for(given.workers), error);
    while (worker && pn_worker_greet(worker, error))
        if (pn_signals_wait(PN_US_PER_S))
            return true;
    return false;
}

const pn_command pn_worker_command = {
    "worker",
    "Run the tasks of jobs for a daemon on another machine.",
    {{params, &given}},
    .run = work,
};
