/* The shipped presets. */
#include "api/http/route.h"
#include "core/life/description.h"

static cJSON *named(const char *name, pn_error *error) {
    g_autoptr(cJSON) preset = pn_preset(name, error);
    if (!preset) {
        error->kind = PN_NOT_FOUND;
        error->pointer[0] = '\0';
        return NULL;
    }
    cJSON *shown = cJSON_CreateObject();
    pn_json_set_text(shown, "name", name);
    pn_json_fill(shown, preset);
    return shown;
}

static cJSON *list(G_GNUC_UNUSED pn_lab *lab, const pn_request *request, pn_error *error) {
    g_auto(GStrv) names = pn_preset_names();
    cJSON *items = cJSON_CreateArray();
    for (char **name = names; *name; name++)
        cJSON_AddItemToArray(items, named(*name, error));
    return pn_page_cut(items, request->fields, error);
}

/* The wiring seed is left out, so that a copy of it still follows the seed of its own life. */
static cJSON *read_one(G_GNUC_UNUSED pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(cJSON) preset = named(request->name, error);
    g_autoptr(pn_life) life =
        preset ? pn_life_of_preset(request->name, NULL, NULL, 0, SIZE_MAX, error) : NULL;
    if (!life)
        return NULL;
    cJSON *network = cJSON_Duplicate(pn_json_get(pn_life_description(life), "network"), true);
    cJSON_DeleteItemFromObjectCaseSensitive(network, "wiring_seed");
    pn_json_set(preset, "network", network);
    pn_json_set(preset, "body",
                cJSON_Duplicate(pn_json_get(pn_life_description(life), "body"), true));
    return g_steal_pointer(&preset);
}

static const pn_route routes[] = {
    {"GET", "/v1/presets", PN_VIEWER, "List the presets, as they are written.", list,
     .reply = "Preset", .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/presets/{name}", PN_VIEWER, "Read a preset, with every default.", read_one,
     .reply = "Preset"},
    {0},
};

static const pn_member preset[] = {
    {"name", "string", "Its name."},
    {"summary", "string", "What it is."},
    {"network", "object", "As the schema Network has it."},
    {"body", "object", "As the schema Body has it."},
    {"evolve?", "object", "The defaults of an evolve job."},
    {0},
};

static const pn_shape shapes[] = {{"Preset", preset}, {0}};

const pn_routes pn_preset_routes = {"Presets", routes, shapes};
