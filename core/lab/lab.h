/* The lab: it hosts the instances of one data folder, and the workers that run them and the jobs.
 *
 * Any thread may call any function between open and close. The lab logs through g_log. */
#pragma once

#include "core/lab/cluster/settings.h"
#include "core/lab/page.h"
#include "core/store/receipts.h"

typedef struct pn_lab pn_lab;

/* Read with pn_params_read and pn_lab_params, which gives every field a default but `data`. */
typedef struct {
    const char *data; /* the folder */
    int workers;      /* 0: one for each processor */
    int max_instances, max_jobs;
    int64_t memory_mb; /* for all lives; 0: three quarters of the machine's */
    int64_t quota_mb;
    int64_t checkpoint_every, checkpoint_cpu, trash_time, input_time; /* microseconds */
    pn_nats_settings nats; /* used only while the lab opens */
    bool local_jobs;
} pn_lab_settings;

extern const pn_param pn_lab_params[];

/* The defaults, for that folder. */
pn_lab_settings pn_lab_defaults(const char *data);

/* Returns when every instance is loaded; those that a crash left behind then catch up. */
pn_lab *pn_lab_open(const pn_lab_settings *settings, pn_error *error);

/* Ends every wait, replay and fork of the past, now and later, so that a server can stop. */
void pn_lab_interrupt(pn_lab *lab);

/* Checkpoints every instance. No other call may be under way, and no tap open. */
void pn_lab_close(pn_lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_lab, pn_lab_close)

pn_store *pn_lab_store(pn_lab *lab);

/* With `workers` and `memory_mb` worked out. */
const pn_lab_settings *pn_lab_settings_of(const pn_lab *lab);

/* False if one of the lab's threads has been stuck on one thing for minutes: for a watchdog. */
bool pn_lab_alive(pn_lab *lab);

/* ---- Requests ---- */

typedef struct {
    const char *name;   /* of the instance, job or genome in the path, if any */
    const char *item;   /* a further name or id in the path: a checkpoint, a perturbation */
    cJSON *fields;      /* the body, or the query of a read; never NULL; defaults are written in */
    GBytes *upload;     /* the body of an import */
    pn_receipt receipt; /* an operation stores it with its change */
} pn_request;

/* Gives a new reply, or NULL with an error and no change. */
typedef cJSON *pn_operation(pn_lab *lab, const pn_request *request, pn_error *error);

/* Runs an operation, unless the request's receipt is stored: then gives that reply and sets
 * `repeated`, which may be NULL. Requests with one key take turns. */
cJSON *pn_lab_once(pn_lab *lab, pn_operation *operation, const pn_request *request, bool *repeated,
                   pn_error *error);

/* The id in a request's `item`, or in its `name` if it has no item. PN_NOT_FOUND for anything else.
 */
bool pn_request_id(const pn_request *request, const char *what, int64_t *id, pn_error *error);

/* ---- Statistics ---- */

typedef struct {
    int64_t running, paused, waiting, faulted; /* instances */
    int64_t jobs_running, jobs_queued, jobs_scheduled;
    int64_t memory_bytes, memory_limit_bytes, disk_bytes, quota_bytes;
    bool disk_full;
    int workers, remote_threads;
    /* Totals since the lab was opened. */
    int64_t ticks, checkpoints, checkpoint_failures, faults, guards_fired, remote_tasks;
    uint64_t nats_bytes_in, nats_bytes_out;
    double busy_s;                 /* wall time that workers spent on lives and jobs */
    double slipped_s;              /* wall time that paced instances fell behind and gave up */
    double hold_s, longest_hold_s; /* for which checkpoints held lives */
} pn_lab_statistics;

pn_lab_statistics pn_lab_measure(pn_lab *lab);
