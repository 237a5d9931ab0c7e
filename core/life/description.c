#include "core/life/description.h"

#include <string.h>

#include "core/life/proposal.h"
#include "core/presets/files.h"

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **pn_preset_names(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const pn_file *file = pn_preset_files; file->path; file++)
        if (!strchr(file->path, '/') && g_str_has_suffix(file->path, ".json"))
            g_ptr_array_add(names, g_strndup(file->path, strlen(file->path) - strlen(".json")));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

/* Merges `patch` over the member `key` of `whole`, unless it is left out. */
static void merge_part(cJSON *whole, const char *key, const cJSON *patch) {
    if (!patch || cJSON_IsNull(patch))
        return;
    const cJSON *old = pn_json_get(whole, key);
    const char *kind = pn_json_text(patch, "kind");
    bool replaces = strcmp(key, "body") == 0 && kind && g_strcmp0(kind, pn_json_text(old, "kind"));
    pn_json_set(whole, key, pn_json_merge(replaces ? NULL : cJSON_Duplicate(old, true), patch));
}

cJSON *pn_preset(const char *name, pn_error *error) {
    g_auto(GStrv) names = pn_preset_names();
    if (!g_strv_contains((const char *const *)names, name)) {
        pn_fail_unknown(error, "preset", "preset", name, (const char *const *)names);
        return NULL;
    }
    g_autofree char *path = g_strconcat(name, ".json", NULL);
    const pn_file *file = pn_preset_file(path);
    g_autoptr(cJSON) own = pn_json_parse(file->text, (size_t)(file->end - file->text), error);
    if (!pn_json_text(own, "preset"))
        return g_steal_pointer(&own);
    cJSON *merged = pn_preset(pn_json_text(own, "preset"), error);
    for (const cJSON *part = own->child; merged && part; part = part->next)
        if (strcmp(part->string, "preset") != 0)
            merge_part(merged, part->string, part);
    return merged;
}

static bool add_part(cJSON *description, const cJSON *base, const char *key, const cJSON *patch,
                     pn_error *error) {
    merge_part(description, key, pn_json_get(base, key));
    merge_part(description, key, patch);
    return pn_json_get(description, key) ||
           pn_fail_at(error, key, "\"%s\" is missing: give one, or a \"preset\" or \"genome\"",
                      key);
}

cJSON *pn_description_make(const cJSON *base, const cJSON *network, const cJSON *body,
                           uint64_t seed, pn_error *error) {
    g_autoptr(cJSON) description = cJSON_CreateObject();
    if (!add_part(description, base, "network", network, error) ||
        !add_part(description, base, "body", body, error))
        return NULL;
    pn_json_set(description, "seed", pn_json_seed(seed));
    return g_steal_pointer(&description);
}

pn_life *pn_life_of_preset(const char *preset, const cJSON *network, const cJSON *body,
                           uint64_t seed, size_t byte_limit, pn_error *error) {
    bool proposed = !preset && !network && body;
    g_autoptr(cJSON) base = proposed ? pn_propose(body, PN_FOR_SAMPLING, byte_limit, error) : NULL;
    base = preset ? pn_preset(preset, error) : base;
    g_autoptr(cJSON) description = base || !(preset || proposed)
                                       ? pn_description_make(base, network, body, seed, error)
                                       : NULL;
    return description ? pn_life_new(description, byte_limit, error) : NULL;
}
