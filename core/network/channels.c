#include "core/network/channels.h"

#include <string.h>

int pn_channel_find(const pn_channel *channels, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(channels[i].name, name) == 0)
            return i;
    return -1;
}

int *pn_channels_choose(pn_network *network, const cJSON *names, const char *key, int *count,
                        pn_error *error) {
    const pn_interface *body = network->interface;
    bool actions = strcmp(key, "actions") == 0;
    const pn_channel *channels = actions ? body->actions : body->observations;
    int available = actions ? body->action_count : body->observation_count;

    *count = names ? cJSON_GetArraySize(names) : available;
    int *chosen = PN_ALLOC(network->state, int, *count);
    const cJSON *name = names ? names->child : NULL;
    for (int i = 0; i < *count; i++) {
        chosen[i] = name ? pn_channel_find(channels, available, name->valuestring) : i;
        if (name && chosen[i] < 0) {
            g_autofree const char **known = g_new0(const char *, available + 1);
            for (int k = 0; k < available; k++)
                known[k] = channels[k].name;
            pn_fail_unknown(error, key, actions ? "action" : "observation", name->valuestring,
                            known);
            return NULL;
        }
        name = name ? name->next : NULL;
    }
    return chosen;
}
