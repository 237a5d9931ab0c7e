/* Jobs. */
#include "core/lab/jobs.h"

#include <string.h>

#include "api/http/route.h"
#include "api/report/report.h"
#include "core/experiments/experiments.h"

enum { AS_HTML, AS_CSV };
static const char *const report_formats[] = {"html", "csv", NULL};

static const pn_param report_params[] = {
    {"format", PN_CHOICE, 0, "\"html\"", 0, 0,
     "One self-contained page, or a row for each life or generation.", report_formats},
    {0},
};

static bool submit(pn_call *call, pn_error *error) {
    if (*(const bool *)call->options)
        return pn_reply_unless_dry(call, pn_lab_submit, pn_lab_estimate, error);
    g_autoptr(cJSON) job = pn_call_run(call, pn_lab_submit, error);
    if (!job)
        return false;
    g_autofree char *id = pn_json_print(pn_json_get(job, "id"));
    pn_reply_header(call, "Location", "/v1/jobs/%s", id);
    return pn_reply_json(call,
                         call->wait_us ? pn_call_wait(call, pn_lab_wait_job, id, error)
                                       : g_steal_pointer(&job),
                         error);
}

static bool read_one(pn_call *call, pn_error *error) {
    return pn_reply_json(call, pn_call_wait(call, pn_lab_wait_job, call->request.name, error),
                         error);
}

static bool report(pn_call *call, pn_error *error) {
    g_autoptr(cJSON) job = pn_lab_wait_job(call->lab, call->request.name, 0, error);
    if (!job)
        return false;
    if (strcmp(pn_json_text(job, "state"), "done") != 0)
        return pn_fail(error, PN_CONFLICT, "job %s has no report, since it is %s",
                       call->request.name, pn_json_text(job, "state"));
    if (*(const int *)call->options == AS_CSV)
        return pn_reply_bytes(call, "text/csv; charset=utf-8", pn_report_csv(job));
    pn_reply_header(call, "Content-Security-Policy",
                    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'");
    return pn_reply_bytes(call, "text/html; charset=utf-8", pn_report_html(job));
}

static const pn_route routes[] = {
    {"POST", "/v1/jobs", PN_OPERATOR, "Submit or schedule a job.", .handle = submit,
     .query = pn_dry_run_params, .body = "NewJob", .reply = "Job|Estimate", .status = 201,
     .flags = PN_ROUTE_WAITS},
    {"GET", "/v1/jobs", PN_VIEWER, "List the jobs, newest first, with brief results.", pn_lab_jobs,
     .query = pn_job_list_params, .reply = "Job", .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/jobs/{name}", PN_VIEWER, "Read the job with this id.", .handle = read_one,
     .reply = "Job", .flags = PN_ROUTE_WAITS},
    {"POST", "/v1/jobs/{name}/cancel", PN_OPERATOR, "Cancel it, or end its schedule.",
     pn_lab_cancel_job, .reply = "Job"},
    {"DELETE", "/v1/jobs/{name}", PN_OPERATOR, "Delete one that has ended, with its result.",
     pn_lab_delete_job},
    {"GET", "/v1/jobs/{name}/report", PN_VIEWER, "The report of one that is done.",
     .handle = report, .query = report_params, .reply = "text/html"},
    {0},
};

static const pn_member job[] = {
    {"id", "integer", "Its number."},
    {"kind", "string", "evolve, stability, recovery, analysis or study."},
    {"state", "string", "scheduled, queued, running, done, failed or cancelled."},
    {"notes", "string", "Its owner's text."},
    {"progress", "number", "From 0 to 1."},
    {"eta_s", "number|null", "The wall time that it still needs, once that can be told."},
    {"elapsed_s", "number", "The wall time that it has run for."},
    {"submitted", "string", "When it was submitted."},
    {"started", "string|null", "When it began to run."},
    {"ended", "string|null", "When it ended."},
    {"settings", "object", "The request with every default."},
    {"status", "object|null", "How it is going, while it runs."},
    {"result", "object|null", "Depends on the kind."},
    {"error", "string|null", "Why it failed."},
    {"expect", "object|null", "The thresholds for its result."},
    {"passed", "boolean|null", "Whether it met them."},
    {"schedule", "object|null", "When it runs next, and its `runs` and `missed` runs so far."},
    {"parent", "integer|null", "The job whose schedule made it."},
    {0},
};

static const pn_member estimate[] = {
    {"settings", "object", "The request with every default."},
    {"schedule", "object|null", "When it would run."},
    {"most_steps", "number", "The steps that it simulates if every life lasts."},
    {"most_cpu_s", "number", "The processor time for those, from a short trial."},
    {"most_wall_s", "number", "The same on all workers."},
    {"memory_bytes", "integer", "The memory that it needs."},
    {"disk_bytes", "integer", "About the most that it stores."},
    {0},
};

static const pn_shape shapes[] = {
    {"NewJob", .make = pn_job_schema},
    {"Job", job},
    {"Estimate", estimate},
    {0},
};

const pn_routes pn_job_routes = {"Jobs", routes, shapes};
