/* Exporting and importing a whole instance. */
#include "core/lab/instances.h"
#include "core/lab/operations/admit.h"
#include "core/store/export.h"

typedef struct {
    const char *name;
    bool paused;
    int checkpoints;
} fields;

static const char *const checkpoint_choices[] = {"named", "all", NULL};

const pn_param pn_export_params[] = {
    {PN_PARAM(fields, checkpoints, PN_CHOICE), "\"named\"", 0, 0,
     "Which go along with the first and the present. Either way the whole past can be replayed.",
     checkpoint_choices},
    {0},
};

const pn_param pn_import_params[] = {
    {PN_PARAM(fields, name, PN_NAME), PN_OPTIONAL, 0, 0, "By default the one that it had."},
    {PN_PARAM(fields, paused, PN_BOOL), "true", 0, 0, "Whether it starts paused."},
    {0},
};

GBytes *pn_lab_export(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_export_params, &given, error))
        return NULL;
    PN_LOCKED(&self->storage);
    if (!pn_instance_hold(self, error))
        return NULL;
    if (self->events->len > 0)
        pn_instance_flush(self);
    g_auto(pn_snapshot) present = pn_instance_snapshot(self, "export");
    g_autoptr(cJSON) manifest = cJSON_CreateObject();
    pn_json_set_text(manifest, "name", self->name);
    pn_json_set(manifest, "description", cJSON_Duplicate(pn_life_description(self->life), true));
    pn_json_set(manifest, "record", cJSON_Duplicate(self->record.json, true));
    pn_instance_leave(self, NULL);
    return pn_export_write(lab->store, manifest, &present.checkpoint, present.saved,
                           given.checkpoints, error);
}

static pn_checkpoint *checkpoint_at(const pn_export *export, guint index) {
    return &g_array_index(export->checkpoints, pn_checkpoint, index);
}

/* The last state becomes the new instance's own first checkpoint. */
static bool inherit_past(pn_store *store, int64_t id, void *context, pn_error *error) {
    const pn_export *export = context;
    for (guint i = 0; i < export->events->len; i++)
        if (!pn_store_add_event(store, id, &g_array_index(export->events, pn_event, i), error))
            return false;
    for (guint i = 0; i + 1 < export->checkpoints->len; i++) {
        checkpoint_at(export, i)->at.instance = id;
        if (!pn_store_add_checkpoint(store, checkpoint_at(export, i), error))
            return false;
    }
    return true;
}

cJSON *pn_lab_import(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_export) export = pn_params_read(request->fields, pn_import_params, &given, error)
                                      ? pn_export_read(request->upload, pn_lab_room(lab), error)
                                      : NULL;
    if (!export)
        return NULL;
    guint past = export->checkpoints->len - 1;
    bool ok = true;
    for (guint i = 0; ok && i < past; i++) {
        pn_snapshot snapshot = {.saved = export->states->pdata[i]};
        ok = pn_snapshot_upload(lab, &snapshot, error);
        checkpoint_at(export, i)->blob = snapshot.checkpoint.blob;
    }
    const char *name = pn_json_text(export->manifest, "name");
    const pn_arrival arrival = {.name = given.name ? given.name : name,
                                .record = pn_json_get(export->manifest, "record"),
                                .origin = cJSON_CreateObject(),
                                .kind = "imported",
                                .branch = PN_IMPORTED_BRANCH,
                                .seq = checkpoint_at(export, past)->at.seq,
                                .inherit = inherit_past,
                                .context = export};
    pn_json_set_text(arrival.origin, "import_of", name);
    pn_json_set_text(arrival.origin, "platform", checkpoint_at(export, past)->platform);
    cJSON *reply =
        pn_lab_admit(lab, ok ? g_steal_pointer(&export->life) : NULL, &arrival, request, error);
    for (guint i = 0; !reply && i < past; i++)
        pn_store_release_blob(lab->store, checkpoint_at(export, i)->blob);
    return reply;
}
