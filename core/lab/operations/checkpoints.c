/* Named checkpoints, and restoring. */
#include <string.h>

#include "core/lab/instance.h"
#include "core/lab/instances.h"

typedef struct {
    const char *name;
    cJSON *checkpoint;
    pn_duration at;
} fields;

const pn_param pn_checkpoint_params[] = {
    {PN_PARAM(fields, name, PN_NAME), PN_OPTIONAL, 0, 0,
     "A checkpoint with a name is kept until it is deleted; one without may be thinned."},
    {0},
};

const pn_param pn_restore_params[] = {
    {PN_PARAM(fields, checkpoint, PN_ANY), PN_OPTIONAL, 0, 0, "The name or id of a checkpoint."},
    {PN_PARAM(fields, at, PN_DURATION), PN_OPTIONAL, 0, 0, "Or any past age."},
    {0},
};

/* Under `storage`. */
static bool checkpoint_now(pn_instance *self, const char *cause, const char *name,
                           pn_receipt receipt, cJSON **reply, pn_error *error) {
    if (!pn_instance_hold(self, error))
        return false;
    bool ok = pn_instance_commit(self, &(pn_commit){.lazily = true}, error);
    g_auto(pn_snapshot) snapshot = ok ? pn_instance_snapshot(self, cause) : (pn_snapshot){0};
    pn_instance_leave(self, NULL);
    snapshot.checkpoint.name = (char *)name;
    return ok && pn_instance_store_snapshot(self, &snapshot, receipt, reply, error);
}

cJSON *pn_lab_checkpoint(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_checkpoint_params, &given, error))
        return NULL;
    PN_LOCKED(&self->storage);
    cJSON *reply = NULL;
    checkpoint_now(self, "request", given.name, request->receipt, &reply, error);
    return reply;
}

cJSON *pn_lab_checkpoints(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    g_autoptr(GArray) all = self ? pn_store_checkpoints(lab->store, self->id, error) : NULL;
    cJSON *items = all ? cJSON_CreateArray() : NULL;
    for (guint i = 0; all && i < all->len; i++)
        cJSON_AddItemToArray(items, pn_checkpoint_json(&g_array_index(all, pn_checkpoint, i),
                                                       pn_instance_view(self).clock.tick_us));
    return pn_page_cut(items, request->fields, error);
}

static const pn_checkpoint *find(const GArray *all, const char *name, double id, pn_error *error) {
    for (guint i = 0; all && i < all->len; i++) {
        const pn_checkpoint *checkpoint = &g_array_index(all, pn_checkpoint, i);
        if (name ? g_strcmp0(checkpoint->name, name) == 0 : (double)checkpoint->id == id)
            return checkpoint;
    }
    if (all && name)
        pn_fail(error, PN_NOT_FOUND, "there is no checkpoint named \"%.80s\"", name);
    else if (all)
        pn_fail(error, PN_NOT_FOUND, "there is no checkpoint with the id %.15g", id);
    return NULL;
}

cJSON *pn_lab_delete_checkpoint(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    if (!self)
        return NULL;
    PN_LOCKED(&self->storage);
    g_autoptr(GArray) all = pn_store_checkpoints(lab->store, self->id, error);
    const pn_checkpoint *checkpoint = find(all, request->item, 0, error);
    if (!checkpoint || !pn_store_delete_checkpoint(lab->store, checkpoint->id, error))
        return NULL;
    pn_store_shrink(lab->store);
    return cJSON_CreateObject();
}

/* ---- Restoring ---- */

static bool start_branch(pn_instance *self, void *from, pn_error *error) {
    pn_checkpoint *start = from;
    pn_store *store = self->lab->store;
    return (start->id || pn_store_add_checkpoint(store, start, error)) &&
           pn_store_branch(store, start, self->branch, error) &&
           pn_store_thin(store, self->id, PN_MOST_KEPT, error);
}

/* Gives the instance the life of `past`, and `past` its own. */
static cJSON *switch_to(pn_instance *self, pn_past *past, pn_checkpoint *from, pn_receipt receipt,
                        pn_error *error) {
    g_autoptr(cJSON) changes = cJSON_CreateObject();
    g_auto(pn_record) record = {0};
    pn_json_set_number(changes, "advance_to", 0);
    pn_json_set_text(changes, "reason", NULL);
    if (!pn_record_make(&record, self->record.json, changes, NULL, error) ||
        !pn_instance_commit(self, &(pn_commit){.lazily = true}, error))
        return NULL;
    g_autoptr(cJSON) detail = cJSON_CreateObject();
    pn_json_set_text(detail, "checkpoint", from->name);
    pn_json_set_number(detail, "from_tick", (double)pn_life_clock(self->life)->tick);

    pn_life *before = self->life;
    self->life = past->life;
    self->branch++;
    pn_view view = pn_instance_look(self, true);
    g_autoptr(cJSON) reply = pn_instance_describe(self, &record, &view);
    const pn_commit commit = {"restored", detail, PN_EVENT_NOTE,         &record,
                              receipt,    reply,  .first = start_branch, .context = from};
    if (!pn_instance_commit(self, &commit, error)) {
        self->life = before;
        self->branch--;
        return NULL;
    }
    past->life = before;
    pn_snapshot_clear(&self->alarm);
    pn_instance_set_record(self, &record, view);
    pn_instance_note_platform(self, from->platform, false);
    return g_steal_pointer(&reply);
}

/* The present is checkpointed first, so that a restore can itself be undone. */
static cJSON *restore(pn_instance *self, pn_past *past, pn_checkpoint *from, pn_receipt receipt,
                      pn_error *error) {
    if (!checkpoint_now(self, "before_restore", NULL, (pn_receipt){0}, NULL, error) &&
        error->kind != PN_NO_SPACE)
        return NULL;
    g_autoptr(GArray) kept = pn_store_checkpoints(self->lab->store, self->id, error);
    g_auto(pn_snapshot) snapshot = {0};
    if (!find(kept, NULL, (double)from->id, error)) { /* an age, or it has just been thinned */
        snapshot = (pn_snapshot){*from, pn_life_save(past->life)};
        snapshot.checkpoint.id = 0;
        snapshot.checkpoint.platform = g_strdup(from->platform);
        if (!kept || !pn_snapshot_upload(self->lab, &snapshot, error))
            return NULL;
        from = &snapshot.checkpoint;
    }
    cJSON *reply = NULL;
    if (pn_instance_hold(self, error)) {
        reply = switch_to(self, past, from, receipt, error);
        pn_instance_leave(self, NULL);
        pn_instance_announce(self, "changed");
    }
    if (!reply && snapshot.saved)
        pn_store_release_blob(self->lab->store, snapshot.checkpoint.blob);
    return reply;
}

cJSON *pn_lab_restore(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_restore_params, &given, error))
        return NULL;
    if (given.at.given == (cJSON_IsString(given.checkpoint) || cJSON_IsNumber(given.checkpoint))) {
        pn_fail_at(error, "checkpoint", "give the name or id of a \"checkpoint\", or else \"at\"");
        return NULL;
    }
    PN_LOCKED(&self->storage);
    g_auto(pn_past) past = {0};
    if (!pn_past_open(&past, self, given.at, "at", NULL, error))
        return NULL;
    g_autofree char *platform = pn_life_platform(past.life);
    pn_checkpoint from = {
        .at = past.at, .created = g_get_real_time(), .cause = "restore", .platform = platform};
    from.at.tick = pn_life_clock(past.life)->tick;
    g_autoptr(GArray) all = pn_store_checkpoints(lab->store, self->id, error);
    if (!given.at.given) {
        const pn_checkpoint *named = find(all, cJSON_GetStringValue(given.checkpoint),
                                          cJSON_GetNumberValue(given.checkpoint), error);
        if (!named || !pn_store_load_checkpoint(lab->store, named, past.life, error)) {
            pn_error_within(error, "checkpoint");
            return NULL;
        }
        from = *named;
    }
    return restore(self, &past, &from, request->receipt, error);
}
