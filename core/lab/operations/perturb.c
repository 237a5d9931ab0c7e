/* An instance's perturbations. */
#include "core/lab/instance.h"
#include "core/lab/instances.h"

static cJSON *preview(const pn_instance *self, const cJSON *fields, pn_error *error) {
    g_autoptr(cJSON) views = pn_life_preview(self->life, fields, error);
    if (!views || !cJSON_IsArray(fields))
        return views ? cJSON_DetachItemFromArray(views, 0) : NULL;
    cJSON *reply = cJSON_CreateObject();
    pn_json_set(reply, "items", g_steal_pointer(&views));
    return reply;
}

cJSON *pn_lab_preview(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    return self ? preview(self, request->fields, error) : NULL;
}

cJSON *pn_lab_perturb(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    g_autoptr(cJSON) reply = self ? preview(self, request->fields, error) : NULL;
    if (!reply)
        return NULL;
    const cJSON *first = cJSON_IsArray(request->fields) ? reply->child->child : reply;
    g_autoptr(cJSON) detail = cJSON_CreateObject();
    pn_json_set_number(detail, "id", pn_json_number(first, "id"));
    pn_json_set(detail, "request", cJSON_Duplicate(request->fields, true));
    return pn_instance_change(self, "perturbation", detail, request->receipt, reply, error)
               ? g_steal_pointer(&reply)
               : NULL;
}

cJSON *pn_lab_perturbations(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    return self ? pn_page_cut(pn_life_perturbations(self->life), request->fields, error) : NULL;
}

cJSON *pn_lab_cancel(pn_lab *lab, const pn_request *request, pn_error *error) {
    int64_t id = 0;
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self || !pn_request_id(request, "perturbation", &id, error) ||
        !pn_life_can_cancel(self->life, id, error))
        return NULL;
    g_autoptr(cJSON) detail = cJSON_CreateObject();
    pn_json_set_number(detail, "id", (double)id);
    return pn_instance_change(self, "cancel", detail, request->receipt, detail, error)
               ? g_steal_pointer(&detail)
               : NULL;
}
