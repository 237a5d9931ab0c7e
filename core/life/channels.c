#include "core/life/channels.h"

#include <string.h>

static void add_names(cJSON *object, const char *key, const pn_channel *channels, int count) {
    cJSON *names = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(channels[i].name));
}

cJSON *pn_life_channels(const pn_life *life) {
    const pn_interface *interface = &pn_life_body(life)->interface;
    cJSON *channels = cJSON_CreateObject();
    add_names(channels, "observations", interface->observations, interface->observation_count);
    add_names(channels, "actions", interface->actions, interface->action_count);
    return channels;
}

static int count_of(const cJSON *channels, const char *key) {
    return cJSON_GetArraySize(pn_json_get(channels, key));
}

static char *describe_shape(const cJSON *channels) {
    int observations = count_of(channels, "observations");
    int actions = count_of(channels, "actions");
    return g_strdup_printf("%d observation%s and %d action%s", observations,
                           observations == 1 ? "" : "s", actions, actions == 1 ? "" : "s");
}

bool pn_life_check_channels(const pn_life *life, const cJSON *needed, const char *whose,
                            pn_error *error) {
    g_autoptr(cJSON) channels = pn_life_channels(life);
    if (cJSON_Compare(needed, channels, true))
        return true;
    g_autofree char *wanted = describe_shape(needed);
    g_autofree char *found = describe_shape(channels);
    g_autofree char *wanted_names = pn_json_print(needed);
    g_autofree char *found_names = pn_json_print(channels);
    bool same_counts = strcmp(wanted, found) == 0;
    return pn_fail_at(error, "body", "the %s is for a body with %.200s, and \"%s\" has %.200s",
                      whose, same_counts ? wanted_names : wanted,
                      pn_life_body(life)->kind->kind.name, same_counts ? found_names : found);
}
