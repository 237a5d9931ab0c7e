#include "core/store/export.h"

#include <string.h>

#include "core/base/param.h"
#include "core/store/pack.h"

#define MAGIC "perennial instance "
#define HEADER MAGIC "1\n"
#define LARGEST 9e15

enum { MAX_CHECKPOINTS = 10000, MAX_ARCHIVE_BYTES = 2000 * 1000 * 1000 };

/* ---- Writing ---- */

static cJSON *event_json(const pn_event *event) {
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "seq", (double)event->seq);
    pn_json_set_number(json, "tick", (double)event->tick);
    pn_json_set_number(json, "role", event->role);
    pn_json_set_number(json, "ordinal", (double)event->ordinal);
    pn_json_set_number(json, "time", (double)event->time);
    pn_json_set_text(json, "kind", event->kind);
    pn_json_set_text(json, "detail", event->detail);
    return json;
}

static bool add_state(GByteArray *archive, cJSON *manifest, const pn_checkpoint *checkpoint,
                      int64_t branch, GBytes *saved, pn_error *error) {
    if (archive->len + g_bytes_get_size(saved) > MAX_ARCHIVE_BYTES)
        return pn_fail(error, PN_TOO_LARGE, "an export holds at most %d bytes of checkpoints",
                       MAX_ARCHIVE_BYTES);
    g_autofree char *name =
        g_strdup_printf("state/%d", cJSON_GetArraySize(pn_json_get(manifest, "checkpoints")));
    pn_archive_put_bytes(archive, name, saved);
    cJSON *json = cJSON_CreateObject();
    pn_json_set_number(json, "branch", checkpoint->at.branch == branch ? PN_IMPORTED_BRANCH : 1);
    pn_json_set_number(json, "tick", (double)checkpoint->at.tick);
    pn_json_set_number(json, "seq", (double)checkpoint->at.seq);
    pn_json_set_number(json, "created", (double)checkpoint->created);
    cJSON_AddBoolToObject(json, "sealed", checkpoint->sealed || checkpoint->at.branch != branch);
    pn_json_set_text(json, "cause", checkpoint->cause);
    pn_json_set_text(json, "platform", checkpoint->platform);
    pn_json_set_text(json, "name", checkpoint->name);
    pn_json_append(manifest, "checkpoints", json);
    return true;
}

static bool add_stored_states(GByteArray *archive, cJSON *manifest, pn_store *store, pn_position at,
                              bool all, pn_error *error) {
    g_autoptr(GArray) checkpoints = pn_store_checkpoints(store, at.instance, error);
    bool first = true;
    for (guint i = 0; checkpoints && i < checkpoints->len; i++) {
        const pn_checkpoint *checkpoint = &g_array_index(checkpoints, pn_checkpoint, i);
        if (!checkpoint->name && !(checkpoint->at.branch == at.branch && (first || all)))
            continue;
        g_autoptr(GBytes) saved = pn_store_get_blob(store, checkpoint->blob, error);
        if (!saved && error->kind == PN_DAMAGED && !checkpoint->name)
            continue;
        if (!saved || !add_state(archive, manifest, checkpoint, at.branch, saved, error))
            return false;
        first &= checkpoint->name != NULL;
    }
    return checkpoints != NULL;
}

GBytes *pn_export_write(pn_store *store, cJSON *manifest, const pn_checkpoint *present,
                        GBytes *saved, bool all, pn_error *error) {
    pn_position at = present->at;
    g_autoptr(GByteArray) archive = g_byte_array_new();
    g_autoptr(GArray) events =
        pn_store_events(store, (pn_position){at.instance, at.branch}, -1, error);
    if (!events || !add_stored_states(archive, manifest, store, at, all, error) ||
        !add_state(archive, manifest, present, at.branch, saved, error))
        return NULL;
    for (guint i = 0; i < events->len && g_array_index(events, pn_event, i).seq <= at.seq; i++)
        pn_json_append(manifest, "events", event_json(&g_array_index(events, pn_event, i)));
    pn_archive_put_json(archive, "manifest", manifest);

    g_autoptr(GBytes) packed = pn_pack(archive->data, archive->len);
    GString *file = g_string_new(HEADER);
    g_string_append_len(file, g_bytes_get_data(packed, NULL), (gssize)g_bytes_get_size(packed));
    return g_string_free_to_bytes(file);
}

/* ---- Reading ---- */

typedef struct {
    const char *name;
    cJSON *description, *record, *events, *checkpoints;
} manifest_fields;

static const pn_param manifest_params[] = {
    {PN_PARAM(manifest_fields, name, PN_NAME), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(manifest_fields, description, PN_OBJECT), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(manifest_fields, record, PN_OBJECT), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(manifest_fields, events, PN_ARRAY), "[]", 0, 1e6, ""},
    {PN_PARAM(manifest_fields, checkpoints, PN_ARRAY), PN_REQUIRED, 1, MAX_CHECKPOINTS, ""},
    {0},
};

static const pn_param event_params[] = {
    {PN_PARAM(pn_event, seq, PN_COUNT), PN_REQUIRED, 1, LARGEST, ""},
    {PN_PARAM(pn_event, tick, PN_COUNT), PN_REQUIRED, 0, LARGEST, ""},
    {PN_PARAM(pn_event, role, PN_INT), PN_REQUIRED, PN_EVENT_NOTE, PN_EVENT_CHANGE, ""},
    {PN_PARAM(pn_event, ordinal, PN_COUNT), PN_REQUIRED, 0, LARGEST, ""},
    {PN_PARAM(pn_event, time, PN_COUNT), PN_REQUIRED, 0, LARGEST, ""},
    {PN_PARAM(pn_event, kind, PN_NAME), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(pn_event, detail, PN_TEXT), PN_REQUIRED, 0, 0, ""},
    {0},
};

static const pn_param checkpoint_params[] = {
    {"branch", PN_COUNT, offsetof(pn_checkpoint, at.branch), PN_REQUIRED, 1, PN_IMPORTED_BRANCH,
     ""},
    {"tick", PN_COUNT, offsetof(pn_checkpoint, at.tick), PN_REQUIRED, 0, LARGEST, ""},
    {"seq", PN_COUNT, offsetof(pn_checkpoint, at.seq), PN_REQUIRED, 0, LARGEST, ""},
    {PN_PARAM(pn_checkpoint, created, PN_COUNT), PN_REQUIRED, 0, LARGEST, ""},
    {PN_PARAM(pn_checkpoint, sealed, PN_BOOL), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(pn_checkpoint, cause, PN_NAME), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(pn_checkpoint, platform, PN_TEXT), PN_REQUIRED, 0, 255, ""},
    {PN_PARAM(pn_checkpoint, name, PN_NAME), PN_OPTIONAL, 0, 0, ""},
    {0},
};

static bool read_states(pn_export *export, GHashTable *entries, cJSON *list, pn_error *error) {
    for (cJSON *json = list->child; json; json = json->next) {
        pn_checkpoint checkpoint = {0};
        g_autofree char *name = g_strdup_printf("state/%u", export->states->len);
        GBytes *saved = pn_archive_get_bytes(entries, name, error);
        if (!saved)
            return false;
        g_ptr_array_add(export->states, saved);
        if (!pn_params_read(json, checkpoint_params, &checkpoint, error) ||
            !pn_checkpoint_load(&checkpoint, saved, export->life, error))
            return false;
        g_array_append_val(export->checkpoints, checkpoint);
    }
    return true;
}

/* Nothing may lie past the present, where the imported life will write its own. */
static bool read_events(pn_export *export, cJSON *list, pn_error *error) {
    const pn_checkpoint *all = (const pn_checkpoint *)export->checkpoints->data;
    pn_position present = all[export->checkpoints->len - 1].at;
    bool ordered = present.branch == PN_IMPORTED_BRANCH;
    for (guint i = 0; i < export->checkpoints->len; i++)
        ordered &= all[i].at.branch == PN_IMPORTED_BRANCH
                       ? all[i].at.tick <= present.tick && all[i].at.seq <= present.seq
                       : all[i].sealed && all[i].name;
    pn_event last = {0};
    for (cJSON *json = list->child; json; json = json->next) {
        pn_event event = {.branch = PN_IMPORTED_BRANCH};
        g_autoptr(cJSON) detail = pn_params_read(json, event_params, &event, error)
                                      ? pn_json_parse(event.detail, strlen(event.detail), error)
                                      : NULL;
        if (!detail)
            return false;
        ordered &= event.seq > last.seq && event.tick >= last.tick && cJSON_IsObject(detail);
        last = event;
        event.kind = g_strdup(event.kind);
        event.detail = pn_json_print(detail);
        g_array_append_val(export->events, event);
    }
    return (ordered && last.seq <= present.seq && last.tick <= present.tick) ||
           pn_fail(error, PN_DAMAGED, "its journal is out of order");
}

static bool read_archive(pn_export *export, size_t byte_limit, pn_error *error) {
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(export->archive, error);
    manifest_fields given = {0};
    export->manifest = entries ? pn_archive_get_json(entries, "manifest", error) : NULL;
    if (!export->manifest || !pn_params_read(export->manifest, manifest_params, &given, error))
        return false;
    export->life = pn_life_new(given.description, byte_limit, error);
    return export->life && read_states(export, entries, given.checkpoints, error) &&
           read_events(export, given.events, error);
}

static bool check_header(GBytes *file, pn_error *error) {
    const char *start = g_bytes_get_region(file, 1, 0, strlen(HEADER));
    if (!start || memcmp(start, MAGIC, strlen(MAGIC)) != 0)
        return pn_fail(error, PN_DAMAGED,
                       "this is not an exported instance; with curl, send it with --data-binary");
    return memcmp(start, HEADER, strlen(HEADER)) == 0 ||
           pn_fail(error, PN_DAMAGED, "this export is of a newer format: upgrade perennial");
}

pn_export *pn_export_read(GBytes *file, size_t byte_limit, pn_error *error) {
    if (!check_header(file, error))
        return NULL;
    g_autoptr(GBytes) packed =
        g_bytes_new_from_bytes(file, strlen(HEADER), g_bytes_get_size(file) - strlen(HEADER));
    g_autoptr(pn_export) export = g_new(pn_export, 1);
    *export = (pn_export){
        .events = pn_events_new(),
        .checkpoints = g_array_new(false, false, sizeof(pn_checkpoint)),
        .states = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .archive = pn_unpack(packed, MIN(byte_limit, MAX_ARCHIVE_BYTES + (size_t)2e8), error)};
    if (export->archive && read_archive(export, byte_limit, error))
        return g_steal_pointer(&export);
    if (error->kind != PN_TOO_LARGE && error->kind != PN_NOT_FOUND)
        pn_fail(error, PN_DAMAGED, "the export is damaged: %s", error->detail);
    return NULL;
}

void pn_export_free(pn_export *export) {
    if (!export)
        return;
    g_ptr_array_unref(export->states);
    g_array_unref(export->checkpoints);
    g_array_unref(export->events);
    pn_life_free(export->life);
    cJSON_Delete(export->manifest);
    g_bytes_unref(export->archive);
    g_free(export);
}
