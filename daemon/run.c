/* perennial run: one job on a lab of its own, which is kept in the output folder so that the same
 * command resumes it. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "api/report/report.h"
#include "core/lab/instances.h"
#include "core/lab/jobs.h"
#include "core/lab/models.h"
#include "daemon/command.h"
#include "daemon/log.h"

enum { BAR_WIDTH = 30, BEAT_US = 200000, LARGEST_EXPORT = 2000 << 20 };

typedef struct {
    const char *job, *out;
    int workers;
    pn_nats_settings nats;
} options;

static options given;

static const pn_param params[] = {
    {PN_PARAM(options, job, PN_TEXT), PN_REQUIRED, 1, 4000,
     "A JSON file with the body of POST /v1/jobs. It gives genomes and instances as files."},
    {PN_PARAM(options, out, PN_TEXT), PN_REQUIRED, 1, 4000, "The folder for the results."},
    {PN_PARAM(options, workers, PN_INT), "0", 0, 1024, "Threads; 0 for one a processor."},
    PN_NATS_PARAMS(options),
    {0},
};

static bool write_result(const char *name, GBytes *bytes, pn_error *error) {
    g_autoptr(GBytes) taken = bytes;
    g_autofree char *path = g_build_filename(given.out, name, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                               &failure) ||
           pn_fail(error, PN_INTERNAL, "%s", failure->message);
}

static bool write_json(const char *name, const cJSON *value, pn_error *error) {
    g_autofree char *text = pn_json_print_indented(value);
    char *line = g_strconcat(text, "\n", NULL);
    return write_result(name, g_bytes_new_take(line, strlen(line)), error);
}

/* ---- Submitting ---- */

/* The file that a field names goes into the lab as "input". */
static bool import_input(pn_lab *lab, cJSON *request, const char *key, pn_error *error) {
    const char *given_path = pn_json_text(request, key);
    if (!given_path)
        return true;
    g_autofree char *path = pn_path_beside(given.job, given_path);
    g_autoptr(cJSON) reply = NULL;
    if (strcmp(key, "instance") == 0) {
        g_autoptr(GBytes) file = pn_read_file(path, LARGEST_EXPORT, error);
        g_autoptr(cJSON) fields = cJSON_CreateObject();
        pn_json_set_text(fields, "name", "input");
        cJSON_Delete(pn_lab_delete(lab, &(pn_request){"input"}, &(pn_error){0}));
        if (file)
            reply = pn_lab_import(lab, &(pn_request){.fields = fields, .upload = file}, error);
    } else {
        g_autoptr(cJSON) genome = pn_read_json(path, error);
        if (genome)
            reply = pn_lab_put_genome(lab, &(pn_request){"input", .fields = genome}, error);
    }
    pn_json_set_text(request, key, "input");
    return reply || pn_fail(error, error->kind, "\"%s\": %s", key, error->detail);
}

/* A body's `model` with a suffix is a file too. */
static bool import_model(pn_lab *lab, cJSON *body, pn_error *error) {
    const char *given_path = pn_json_text(body, "model");
    if (!given_path ||
        !(g_str_has_suffix(given_path, ".xml") || g_str_has_suffix(given_path, ".zip")))
        return true;
    g_autofree char *path = pn_path_beside(given.job, given_path);
    g_autoptr(GBytes) file = pn_read_file(path, LARGEST_EXPORT, error);
    g_autoptr(cJSON) fields = cJSON_CreateObject();
    g_autoptr(cJSON) summary =
        file ? pn_lab_put_model(lab, &(pn_request){"input", NULL, fields, file}, error) : NULL;
    pn_json_set_text(body, "model", "input");
    return summary != NULL;
}

static bool submit(pn_lab *lab, const cJSON *job, pn_error *error) {
    g_autoptr(cJSON) request = cJSON_Duplicate(job, true);
    bool evolves = g_strcmp0(pn_json_text(job, "kind"), "evolve") == 0;
    if (pn_json_get(job, "every") || pn_json_get(job, "every_age"))
        return pn_fail(error, PN_INVALID, "a job that repeats needs the daemon");
    if (!import_model(lab, pn_json_get(request, "body"), error) ||
        !import_input(lab, request, evolves ? "from_genome" : "genome", error) ||
        !import_input(lab, request, "instance", error))
        return false;
    g_autoptr(cJSON) submitted = pn_lab_submit(lab, &(pn_request){.fields = request}, error);
    return submitted != NULL;
}

/* The folder's job.json tells which job its results and its state belong to. */
static bool check_folder(const cJSON *job, pn_error *error) {
    g_autofree char *path = g_build_filename(given.out, "job.json", NULL);
    g_autoptr(cJSON) earlier = pn_read_json(path, error);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || cJSON_Compare(earlier, job, true) ||
           pn_fail(error, PN_CONFLICT, "%s holds another job: give a new folder", given.out);
}

/* ---- Following ---- */

static void show_progress(const cJSON *job, int *last_percent) {
    bool terminal = isatty(STDERR_FILENO);
    double progress = pn_json_number(job, "progress");
    int percent = (int)(100 * progress);
    if (!terminal && percent / 10 == *last_percent / 10)
        return;
    *last_percent = percent;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(progress * BAR_WIDTH) ? '#' : '.';
    double eta_s = pn_json_number(job, "eta_s");
    g_autofree char *left = g_strdup_printf(", %.0f s left", eta_s);
    fprintf(stderr, "%s[%s] %3d%%%s%s", terminal ? "\r\033[K" : "", bar, percent,
            eta_s > 0 ? left : "", terminal && percent < 100 ? "" : "\n");
}

static cJSON *follow(pn_lab *lab, pn_error *error) {
    int last_percent = -10;
    while (!pn_signals_wait(0)) {
        g_autoptr(cJSON) job = pn_lab_wait_job(lab, "1", BEAT_US, error);
        if (!job)
            return NULL;
        show_progress(job, &last_percent);
        if (pn_json_text(job, "ended"))
            return g_steal_pointer(&job);
    }
    fputc('\n', stderr);
    pn_fail(error, PN_UNAVAILABLE, "interrupted; the same command goes on from here");
    return NULL;
}

static bool write_results(pn_lab *lab, const cJSON *job, pn_error *error) {
    if (pn_json_text(job, "error"))
        return pn_fail(error, PN_INTERNAL, "the job failed: %s", pn_json_text(job, "error"));
    const cJSON *result = pn_json_get(job, "result");
    const char *name = pn_json_text(result, "genome");
    g_autoptr(cJSON) genome = name ? pn_lab_genome(lab, &(pn_request){name}, error) : NULL;
    return (!name || (genome && write_json("genome.json", genome, error))) &&
           write_result("report.html", pn_report_html(job), error) &&
           write_result("table.csv", pn_report_csv(job), error) &&
           write_json("result.json", result, error);
}

static bool run_job(pn_error *error) {
    pn_signals_block();
    pn_log_start(PN_LOG_WARNING, PN_LOG_TEXT);
    g_autoptr(cJSON) request = pn_read_json(given.job, error);
    if (!request || !check_folder(request, error))
        return false;
    g_autofree char *state = g_build_filename(given.out, "state", NULL);
    pn_lab_settings settings = pn_lab_defaults(state);
    settings.workers = given.workers;
    settings.nats = given.nats;
    g_autoptr(pn_lab) lab = pn_lab_open(&settings, error);
    g_autoptr(cJSON) earlier = lab ? pn_lab_wait_job(lab, "1", 0, error) : NULL;
    if (!lab || !(earlier || submit(lab, request, error)) ||
        !write_json("job.json", request, error))
        return false;
    g_autoptr(cJSON) job = follow(lab, error);
    if (!job || !write_results(lab, job, error))
        return false;
    printf("The results are in %s\n", given.out);
    return !cJSON_IsFalse(pn_json_get(job, "passed")) ||
           pn_fail(error, PN_INVALID, "the result does not meet what \"expect\" asks for");
}

const pn_command pn_run_command = {
    "run",
    "Run one job in the foreground. The same command resumes it.",
    {{params, &given}},
    "job",
    run_job,
};
