#include "tests/core/lab/calls.h"

/* cmocka can fail only its own thread. */
static void *must(void *result, const pn_error *error) {
    if (!result)
        g_error("%s: %s", error->pointer, error->detail);
    return result;
}

pn_lab *lab_open(const char *data, int workers) {
    pn_lab_settings settings = pn_lab_defaults(data);
    settings.workers = workers;
    settings.memory_mb = 256;
    settings.checkpoint_every = settings.checkpoint_cpu = 20000;
    pn_error error;
    return must(pn_lab_open(&settings, &error), &error);
}

cJSON *ask(pn_lab *lab, pn_operation *operation, const char *name, cJSON *fields) {
    g_autoptr(cJSON) taken = fields ? fields : cJSON_CreateObject();
    pn_error error;
    return must(operation(lab, &(pn_request){name, .fields = taken}, &error), &error);
}

void tell(pn_lab *lab, pn_operation *operation, const char *name, cJSON *fields) {
    cJSON_Delete(ask(lab, operation, name, fields));
}

void advance_to(pn_lab *lab, const char *name, const char *age) {
    tell(lab, pn_lab_advance, name, json("{'to': '%s'}", age));
    pn_error error;
    g_autoptr(cJSON) status = must(pn_lab_wait(lab, name, 300 * PN_US_PER_S, &error), &error);
    g_assert_cmpstr(pn_json_text(status, "state"), ==, "paused");
}

GBytes *export_of(pn_lab *lab, const char *name) {
    g_autoptr(cJSON) fields = cJSON_CreateObject();
    pn_error error;
    return must(pn_lab_export(lab, &(pn_request){name, .fields = fields}, &error), &error);
}
