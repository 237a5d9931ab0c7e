/* Deleting an instance, and undoing that. In the trash it is as after a crash: it has its
 * checkpoints and its journal, and is replayed to where it was if it comes back. */
#include "core/lab/instance.h"
#include "core/lab/instances.h"
#include "core/store/instances.h"

const pn_param pn_undelete_params[] = {
    {"name", PN_NAME, 0, PN_OPTIONAL, 0, 0, "A new name, if its own has been taken."},
    {0},
};

static cJSON *entry_json(pn_lab *lab, int64_t id, const char *name, int64_t deleted) {
    pn_position at = {0};
    pn_error ignored;
    pn_store_progress(lab->store, id, &at, &ignored);
    cJSON *entry = cJSON_CreateObject();
    pn_json_set_number(entry, "id", (double)id);
    pn_json_set_text(entry, "name", name);
    pn_json_set_number(entry, "tick", (double)at.tick);
    pn_json_set(entry, "deleted", pn_json_time(deleted));
    pn_json_set(entry, "expires", pn_json_time(deleted + lab->settings.trash_time));
    return entry;
}

static bool move_to_trash(pn_instance *self, int64_t now, pn_error *error) {
    if (self->deleted)
        return pn_fail(error, PN_NOT_FOUND, "there is no instance named \"%s\"", self->name);
    if (self->life && !self->recovery &&
        !pn_instance_commit(self, &(pn_commit){"deleted", .lazily = true}, error))
        return false;
    if (!pn_store_update_instance(self->lab->store, self->id, self->name, now, self->record.json,
                                  error))
        return false;
    pn_instance_drop_life(self);
    pn_telemetry_end(&self->telemetry);
    pn_telemetry_init(&self->telemetry);
    PN_LOCKED(&self->view_lock);
    self->deleted = true;
    pthread_cond_broadcast(&self->view_changed);
    return true;
}

cJSON *pn_lab_delete(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    if (!self)
        return NULL;
    PN_LOCKED(&self->storage);
    int64_t now = g_get_real_time();
    pn_instance_lock(self);
    bool moved = move_to_trash(self, now, error);
    pn_instance_leave(self, NULL);
    if (!moved)
        return NULL;
    pn_lab_unregister(lab, self->name);
    pn_instance_announce(self, "deleted");
    return entry_json(lab, self->id, self->name, now);
}

cJSON *pn_lab_trash(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_page page;
    int64_t after = 0;
    g_autoptr(pn_rows) rows =
        pn_page_read(request->fields, &page, &after, error)
            ? pn_store_instances(lab->store, true, after + 1, page.limit + 1, error)
            : NULL;
    cJSON *items = rows ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; rows && i < pn_rows_count(rows); i++)
        cJSON_AddItemToArray(items, entry_json(lab, pn_rows_int(rows, i, PN_INSTANCE_ID),
                                               pn_rows_text(rows, i, PN_INSTANCE_NAME),
                                               pn_rows_int(rows, i, PN_INSTANCE_DELETED)));
    return pn_page_make(items, page, "id");
}

static cJSON *bring_back(pn_lab *lab, int64_t id, const char *name, const cJSON *record,
                         pn_receipt receipt, pn_error *error) {
    g_autoptr(pn_instance) self = pn_instance_load(lab, id, name, record);
    while (self->recovery && !lab->stopping)
        pn_instance_recover(self, pn_stride_ticks(self->stride));
    pn_view view = pn_instance_look(self, true);
    g_autoptr(cJSON) reply = pn_instance_describe(self, &self->record, &view);
    const pn_commit commit = {"undeleted", NULL, PN_EVENT_NOTE, &self->record, receipt, reply};
    bool ok = pn_lab_goes_on(lab, error) &&
              (self->life || pn_fail(error, PN_CONFLICT, "the instance %s", view.fault)) &&
              pn_instance_commit(self, &commit, error);
    if (!ok)
        pn_instance_drop_life(self);
    pn_instance_leave(self, NULL);
    if (ok)
        pn_lab_register(lab, self);
    return ok ? g_steal_pointer(&reply) : NULL;
}

cJSON *pn_lab_undelete(pn_lab *lab, const pn_request *request, pn_error *error) {
    int64_t id = 0;
    const char *name = NULL;
    if (!pn_request_id(request, "entry of the trash", &id, error) ||
        !pn_params_read(request->fields, pn_undelete_params, (void *)&name, error))
        return NULL;
    PN_LOCKED(&lab->tidying);
    g_autoptr(pn_rows) rows = pn_store_instances(lab->store, true, id, 1, error);
    if (!rows)
        return NULL;
    if (pn_rows_count(rows) == 0 || pn_rows_int(rows, 0, PN_INSTANCE_ID) != id) {
        pn_fail(error, PN_NOT_FOUND, "there is no %s in the trash", request->item);
        return NULL;
    }
    name = name ? name : pn_rows_text(rows, 0, PN_INSTANCE_NAME);
    if (!pn_lab_claim(lab, name, error))
        return NULL;
    g_autoptr(cJSON) record = pn_rows_json(rows, 0, PN_INSTANCE_RECORD);
    cJSON *reply = bring_back(lab, id, name, record, request->receipt, error);
    if (!reply)
        pn_lab_unregister(lab, name);
    return reply;
}

cJSON *pn_lab_purge(pn_lab *lab, const pn_request *request, pn_error *error) {
    int64_t id = 0;
    PN_LOCKED(&lab->tidying);
    if (!pn_request_id(request, "entry of the trash", &id, error) ||
        !pn_store_purge_instance(lab->store, id, error))
        return NULL;
    pn_store_shrink(lab->store);
    return cJSON_CreateObject();
}
