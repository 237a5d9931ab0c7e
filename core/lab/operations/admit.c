#include "core/lab/operations/admit.h"

#include "core/store/instances.h"

typedef struct {
    const pn_arrival *arrival;
    pn_snapshot *snapshot;
    cJSON *reply;
} admission;

static char *claim(pn_lab *lab, const pn_arrival *arrival, pn_error *error) {
    for (int number = 1;; number++) {
        g_autofree char *name = arrival->name ? g_strdup(arrival->name)
                                              : g_strdup_printf("%.50s-%d", arrival->stem, number);
        if (pn_lab_claim(lab, name, error))
            return g_steal_pointer(&name);
        if (arrival->name || !error->pointer[0])
            return NULL;
    }
}

static bool make_record(pn_record *record, const pn_arrival *arrival, const cJSON *fields,
                        const pn_life *life, pn_error *error) {
    g_autoptr(cJSON) base = cJSON_Duplicate(arrival->record, true);
    cJSON_DeleteItemFromObjectCaseSensitive(base, "origin");
    g_autoptr(cJSON) changes = pn_record_changes(fields);
    pn_json_set(changes, "origin", cJSON_Duplicate(arrival->origin, true));
    pn_json_set_number(changes, "created", (double)g_get_real_time());
    pn_json_set_number(changes, "advance_to", 0);
    pn_json_set_text(changes, "reason", NULL);
    return pn_record_make(record, base, changes, life, error);
}

static bool add_rows(pn_instance *self, void *context, pn_error *error) {
    const admission *new = context;
    pn_store *store = self->lab->store;
    if (!pn_store_add_instance(store, self->name, pn_life_description(self->life), &self->id,
                               error))
        return false;
    pn_json_set_number(new->reply, "id", (double)self->id);
    new->snapshot->checkpoint.at.instance = self->id;
    return (!new->arrival->inherit ||
            new->arrival->inherit(store, self->id, new->arrival->context, error)) &&
           pn_store_add_checkpoint(store, &new->snapshot->checkpoint, error);
}

static cJSON *store_new(pn_instance *self, const pn_arrival *arrival, pn_receipt receipt,
                        pn_error *error) {
    self->branch = MAX(arrival->branch, 1);
    self->seq = arrival->seq;
    if (arrival->reseed) {
        if (!pn_change_apply(self->life, "reseed", arrival->reseed, error))
            return NULL;
        pn_instance_note(self, "reseed", cJSON_Duplicate(arrival->reseed, true));
        g_array_index(self->events, pn_event, 0).role = PN_EVENT_CHANGE;
    }
    g_auto(pn_snapshot) snapshot = pn_instance_snapshot(self, arrival->kind);
    pn_view view = pn_instance_look(self, true);
    g_autoptr(cJSON) reply = pn_instance_describe(self, &self->record, &view);
    const pn_commit commit = {
        arrival->kind,     arrival->origin,
        PN_EVENT_NOTE,     &self->record,
        receipt,           reply,
        .first = add_rows, .context = &(admission){arrival, &snapshot, reply}};
    if (pn_snapshot_upload(self->lab, &snapshot, error) && pn_instance_commit(self, &commit, error))
        return g_steal_pointer(&reply);
    pn_store_release_blob(self->lab->store, snapshot.checkpoint.blob);
    return NULL;
}

cJSON *pn_lab_admit(pn_lab *lab, pn_life *life, const pn_arrival *arrival,
                    const pn_request *request, pn_error *error) {
    g_autoptr(pn_life) taken = life;
    G_GNUC_UNUSED g_autoptr(cJSON) origin = arrival->origin;
    g_auto(pn_record) record = {0};
    g_autofree char *name = life && make_record(&record, arrival, request->fields, life, error)
                                ? claim(lab, arrival, error)
                                : NULL;
    if (!name)
        return NULL;
    cJSON *reply = NULL;
    if (pn_lab_reserve(lab, pn_life_bytes(life), error)) {
        g_autoptr(pn_instance) self = pn_instance_new(lab, name, g_steal_pointer(&taken), record);
        record.json = NULL;
        reply = store_new(self, arrival, request->receipt, error);
        if (!reply)
            pn_instance_drop_life(self);
        pn_instance_leave(self, NULL);
        if (reply)
            pn_lab_register(lab, self);
    }
    if (!reply)
        pn_lab_unregister(lab, name);
    return reply;
}
