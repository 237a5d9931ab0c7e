/* Descriptions merged over the shipped file of their kind. */
#include "core/bodies/shipped.h"

#include "core/base/schema.h"
#include "core/presets/files.h"

static const pn_param params[] = {
    {"inherit", PN_BOOL, 0, "true", 0, 0,
     "Whether the description is merged over the shipped one. A stored description says false."},
    {0},
};

static const pn_file *find_file(const char *kind) {
    g_autofree char *path = g_strdup_printf("bodies/%s.json", kind);
    return pn_preset_file(path);
}

static cJSON *parse_file(const pn_file *file) {
    pn_error never;
    return pn_json_parse(file->text, (size_t)(file->end - file->text), &never);
}

/* A null would not do for this: it is used up by the merge of a request over a preset. */
static void leave_out_false(cJSON *object, const cJSON *shipped) {
    for (const cJSON *part = shipped->child; part && cJSON_IsObject(object); part = part->next) {
        cJSON *member = cJSON_IsObject(part) ? pn_json_get(object, part->string) : NULL;
        if (cJSON_IsFalse(member))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        else if (member)
            leave_out_false(member, part);
    }
}

bool pn_shipped_merge(cJSON *description, const char *kind, pn_error *error) {
    const pn_file *file = find_file(kind);
    bool inherit = false;
    if (!file)
        return true;
    if (!pn_param_read(description, params, &inherit, error))
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(description, "inherit");
    g_autoptr(cJSON) shipped = parse_file(file);
    if (inherit) {
        cJSON *base = cJSON_CreateObject();
        cJSON_AddStringToObject(base, "kind", kind);
        g_autoptr(cJSON) merged = pn_json_merge(pn_json_merge(base, shipped), description);
        cJSON *given = description->child;
        description->child = merged->child;
        merged->child = given;
    }
    leave_out_false(description, shipped);
    return true;
}

void pn_shipped_seal(cJSON *description, const char *kind) {
    if (find_file(kind))
        cJSON_AddFalseToObject(description, "inherit");
}

void pn_shipped_schema(cJSON *schema, const char *kind) {
    const pn_file *file = find_file(kind);
    if (!file)
        return;
    g_autoptr(cJSON) shipped = parse_file(file);
    for (const cJSON *field = shipped->child; field; field = field->next)
        pn_json_set(pn_json_get(pn_json_get(schema, "properties"), field->string), "default",
                    cJSON_Duplicate(field, true));
    pn_json_set(schema, "required", cJSON_CreateStringArray((const char *[]){"kind"}, 1));
    pn_schema_extend(schema, params);
}
