#include "api/metrics.h"

#include <string.h>
#include <unistd.h>

#include "core/kernels/kernels.h"
#include "core/lab/instances.h"

typedef struct {
    const char *name; /* a counter's ends with _total */
    double value;
    const char *help;          /* NULL in the later rows of one name */
    const char *label, *which; /* may be NULL */
} figure;

static double count_entries(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    double count = 0;
    while (entries && g_dir_read_name(entries))
        count++;
    return count;
}

static double resident_bytes(void) {
    g_autofree char *text = NULL;
    const char *second =
        g_file_get_contents("/proc/self/statm", &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static double cpu_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static GArray *gather(pn_api *api) {
    pn_lab_statistics lab = pn_lab_measure(api->lab);
    const figure figures[] = {
        {"instances", lab.running, "Instances by state.", "state", "running"},
        {"instances", lab.paused, NULL, "state", "paused"},
        {"instances", lab.waiting, NULL, "state", "waiting"},
        {"instances", lab.faulted, NULL, "state", "faulted"},
        {"jobs", lab.jobs_running, "Jobs that have not ended, by state.", "state", "running"},
        {"jobs", lab.jobs_queued, NULL, "state", "queued"},
        {"jobs", lab.jobs_scheduled, NULL, "state", "scheduled"},
        {"workers", lab.workers, "Threads that run lives."},
        {"remote_threads", lab.remote_threads, "Threads of the workers on other machines."},
        {"remote_tasks_total", lab.remote_tasks, "Tasks of jobs that those have done."},
        {"nats_bytes_total", lab.nats_bytes_in, "Traffic with the NATS server.", "way", "in"},
        {"nats_bytes_total", lab.nats_bytes_out, NULL, "way", "out"},
        {"busy_seconds_total", lab.busy_s, "Wall time that workers spent on lives and jobs."},
        {"ticks_total", lab.ticks, "Ticks that instances have lived."},
        {"slipped_seconds_total", lab.slipped_s, "Wall time that paced instances gave up."},
        {"memory_bytes", lab.memory_bytes, "Memory of lives and jobs."},
        {"memory_limit_bytes", lab.memory_limit_bytes, "The limit of that."},
        {"disk_bytes", lab.disk_bytes, "Data in the store."},
        {"disk_quota_bytes", lab.quota_bytes, "The limit of that."},
        {"disk_full", lab.disk_full, "1 while lives wait for room on the disk."},
        {"checkpoints_total", lab.checkpoints, "Checkpoints written."},
        {"checkpoint_failures_total", lab.checkpoint_failures, "Checkpoints that failed."},
        {"checkpoint_hold_seconds_total", lab.hold_s, "Time for which checkpoints held lives."},
        {"checkpoint_longest_hold_seconds", lab.longest_hold_s, "The longest of those."},
        {"faults_total", lab.faults, "Lives that faulted."},
        {"guards_fired_total", lab.guards_fired, "Guards that fired."},
        {"http_connections", api->connections, "Open HTTP connections."},
        {"websockets", pn_sockets_count(api->sockets), "Open WebSockets."},
        {"http_replies_total", api->replies[1], "Replies by class of status.", "class", "2xx"},
        {"http_replies_total", api->replies[3], NULL, "class", "4xx"},
        {"http_replies_total", api->replies[4], NULL, "class", "5xx"},
        {"uptime_seconds", (double)(g_get_monotonic_time() - api->started_us) / 1e6,
         "Wall time since the start."},
        {"cpu_seconds_total", cpu_seconds(), "Processor time of the process."},
        {"resident_bytes", resident_bytes(), "Its resident memory."},
        {"open_descriptors", count_entries("/proc/self/fd"), "Its file descriptors."},
        {"threads", count_entries("/proc/self/task"), "Its threads."},
    };
    return g_array_append_vals(g_array_new(false, false, sizeof(figure)), figures,
                               G_N_ELEMENTS(figures));
}

cJSON *pn_metrics_json(pn_api *api) {
    g_autoptr(GArray) figures = gather(api);
    cJSON *json = cJSON_CreateObject();
    pn_json_set_text(json, "version", PN_VERSION);
    pn_json_set_text(json, "kernels", pn_kernels_name());
    for (guint i = 0; i < figures->len; i++) {
        const figure *row = &g_array_index(figures, figure, i);
        if (row->label && row->help)
            cJSON_AddObjectToObject(json, row->name);
        pn_json_set_number(row->label ? pn_json_get(json, row->name) : json,
                           row->label ? row->which : row->name, row->value);
    }
    return json;
}

static void append_head(GString *text, const char *name, const char *help) {
    g_string_append_printf(text, "# HELP perennial_%s %s\n# TYPE perennial_%s %s\n", name, help,
                           name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* A label's value is a name, which needs no escaping. */
static void append_figure(GString *text, const figure *row) {
    char digits[PN_JSON_NUMBER_SIZE];
    if (row->help)
        append_head(text, row->name, row->help);
    g_string_append_printf(text, "perennial_%s", row->name);
    if (row->label)
        g_string_append_printf(text, "{%s=\"%s\"}", row->label, row->which);
    g_string_append_printf(text, " %s\n", pn_json_spell(row->value, digits));
}

static void append_ages(GString *text, pn_lab *lab) {
    g_autoptr(cJSON) fields = cJSON_CreateObject();
    pn_json_set_number(fields, "limit", 10000);
    pn_error never;
    g_autoptr(cJSON) list = pn_lab_list(lab, &(pn_request){.fields = fields}, &never);
    append_head(text, "instance_age_seconds", "The simulated age of each instance.");
    for (const cJSON *status = pn_json_get(list, "items")->child; status; status = status->next)
        append_figure(text, &(figure){"instance_age_seconds", pn_json_number(status, "age_s"), NULL,
                                      "name", pn_json_text(status, "name")});
}

GBytes *pn_metrics_text(pn_api *api) {
    g_autoptr(GArray) figures = gather(api);
    GString *text = g_string_new(NULL);
    append_figure(text, &(figure){"build_info", 1, "The version.", "version", PN_VERSION});
    for (guint i = 0; i < figures->len; i++)
        append_figure(text, &g_array_index(figures, figure, i));
    append_ages(text, api->lab);
    return g_string_free_to_bytes(text);
}
