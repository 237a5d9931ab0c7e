/* Looking at an instance, which never changes it. */
#include <string.h>

#include "core/lab/instance.h"
#include "core/lab/instances.h"

typedef struct {
    cJSON *projection;
    bool functional;
} synapse_fields;

const pn_param pn_synapse_params[] = {
    {PN_PARAM(synapse_fields, projection, PN_NAMES), PN_OPTIONAL, 1, 256,
     "The projections; by default the plastic ones, or all if none is."},
    {PN_PARAM(synapse_fields, functional, PN_BOOL), "false", 0, 0,
     "Only the synapses that carry a weight."},
    {0},
};

cJSON *pn_lab_hash(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self)
        return NULL;
    cJSON *reply = cJSON_CreateObject();
    pn_json_set_number(reply, "tick", (double)pn_life_clock(self->life)->tick);
    pn_json_set(reply, "hash", pn_json_hash(pn_life_hash(self->life)));
    return reply;
}

static void describe_network(cJSON *reply, const pn_network *network) {
    for (int i = 0; i < pn_network_population_count(network); i++) {
        pn_population_info info = pn_network_population(network, i);
        cJSON *item = cJSON_CreateObject();
        pn_json_set_text(item, "name", info.name);
        pn_json_set_text(item, "kind", info.kind);
        pn_json_set_number(item, "first", info.first);
        pn_json_set_number(item, "size", info.size);
        cJSON_AddBoolToObject(item, "spiking", info.spiking);
        cJSON_AddBoolToObject(item, "input", info.input);
        pn_json_append(reply, "populations", item);
    }
    cJSON_AddArrayToObject(reply, "projections");
    for (int i = 0; i < pn_network_projection_count(network); i++) {
        pn_projection_info info = pn_network_projection(network, i);
        cJSON *item = cJSON_CreateObject();
        pn_json_set_text(item, "name", info.name);
        pn_json_set_text(item, "rule", info.rule);
        pn_json_set_number(item, "synapses", (double)info.synapses);
        cJSON_AddBoolToObject(item, "plastic", info.plastic);
        pn_json_append(reply, "projections", item);
    }
}

cJSON *pn_lab_describe(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self)
        return NULL;
    const pn_body *body = pn_life_body(self->life);
    const pn_interface *interface = &body->interface;
    g_autofree char *platform = pn_life_platform(self->life);
    cJSON *reply = cJSON_CreateObject();
    pn_json_set(reply, "description", cJSON_Duplicate(pn_life_description(self->life), true));
    pn_json_set_text(reply, "platform", platform);
    describe_network(reply, pn_life_network(self->life));
    pn_json_set_number(reply, "period_s", (double)interface->period_us / 1e6);
    pn_json_set(reply, "observations",
                pn_channels_json(interface->observations, interface->observation_count));
    pn_json_set(reply, "actions", pn_channels_json(interface->actions, interface->action_count));
    pn_json_set(
        reply, "properties",
        cJSON_CreateStringArray(body->properties, (int)g_strv_length((char **)body->properties)));
    for (int i = 0; i < pn_life_metric_count(self->life); i++) {
        const pn_metric *metric = pn_life_metric(self->life, i);
        cJSON *item = cJSON_CreateObject();
        pn_json_set_text(item, "name", metric->name);
        pn_json_set_text(item, "unit", metric->unit);
        pn_json_set_text(item, "help", metric->help);
        cJSON_AddBoolToObject(item, "of_body",
                              i >= pn_life_metric_count(self->life) - body->metric_count);
        pn_json_append(reply, "metrics", item);
    }
    pn_json_set(reply, "scene", pn_body_scene(body));
    pn_json_set(reply, "pose", pn_pose_json(self->life));
    return reply;
}

cJSON *pn_lab_events(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_page page;
    int64_t after = 0;
    pn_held *self = pn_page_read(request->fields, &page, &after, error)
                        ? pn_lab_hold(lab, request->name, error)
                        : NULL;
    if (!self)
        return NULL;
    if (self->events->len > 0)
        pn_instance_flush(self);
    pn_position first = {self->id, self->branch, .seq = after + 1};
    pn_clock clock = *pn_life_clock(self->life);
    pn_held_release(self);

    g_autoptr(GArray) events = pn_store_events(lab->store, first, page.limit + 1, error);
    cJSON *items = events ? cJSON_CreateArray() : NULL;
    for (guint i = 0; events && i < events->len; i++)
        cJSON_AddItemToArray(items, pn_event_json(&g_array_index(events, pn_event, i), &clock));
    return pn_page_make(items, page, "id");
}

/* ---- Synapses ---- */

static bool choose_projections(const pn_network *network, const cJSON *names, char **known,
                               bool *chosen, pn_error *error) {
    int count = pn_network_projection_count(network);
    bool any_plastic = false;
    for (int i = 0; i < count; i++) {
        known[i] = g_strdup(pn_network_projection(network, i).name);
        any_plastic |= pn_network_projection(network, i).plastic;
    }
    for (int i = 0; i < count; i++) {
        chosen[i] = !names && (pn_network_projection(network, i).plastic || !any_plastic);
        for (const cJSON *name = names ? names->child : NULL; name; name = name->next)
            chosen[i] |= strcmp(name->valuestring, known[i]) == 0;
    }
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next)
        if (!g_strv_contains((const char *const *)known, name->valuestring))
            return pn_fail_unknown(error, "projection", "projection", name->valuestring,
                                   (const char *const *)known);
    return true;
}

static void add_synapses(pn_synapse_table *table, const pn_network *network, int projection,
                         bool functional) {
    size_t count = pn_network_projection(network, projection).synapses;
    g_autofree pn_synapse *synapses = g_new(pn_synapse, count + 1);
    pn_network_synapses(network, projection, synapses);
    for (const pn_synapse *synapse = synapses; synapse < synapses + count; synapse++) {
        if (functional && synapse->weight == 0)
            continue;
        size_t row = table->count++;
        table->projection[row] = (uint32_t)projection;
        table->pre[row] = synapse->pre;
        table->post[row] = synapse->post;
        table->weight[row] = synapse->weight;
        table->theta[row] = synapse->theta;
    }
}

pn_synapse_table *pn_lab_synapses(pn_lab *lab, const pn_request *request, pn_error *error) {
    synapse_fields given = {0};
    g_autoptr(pn_held) self = pn_lab_hold(lab, request->name, error);
    if (!self || !pn_params_read(request->fields, pn_synapse_params, &given, error))
        return NULL;
    const pn_network *network = pn_life_network(self->life);
    int count = pn_network_projection_count(network);
    g_auto(GStrv) names = g_new0(char *, count + 1);
    g_autofree bool *chosen = g_new0(bool, count + 1);
    if (!choose_projections(network, given.projection, names, chosen, error))
        return NULL;
    size_t rows = 1;
    for (int i = 0; i < count; i++)
        rows += chosen[i] ? pn_network_projection(network, i).synapses : 0;
    pn_synapse_table *table = g_new(pn_synapse_table, 1);
    *table = (pn_synapse_table){pn_life_clock(self->life)->tick,
                                0,
                                g_new(uint32_t, rows),
                                g_new(uint32_t, rows),
                                g_new(uint32_t, rows),
                                g_new(float, rows),
                                g_new(float, rows),
                                g_steal_pointer(&names)};
    for (int i = 0; i < count; i++)
        if (chosen[i])
            add_synapses(table, network, i, given.functional);
    return table;
}

void pn_synapse_table_free(pn_synapse_table *table) {
    g_free(table->projection);
    g_free(table->pre);
    g_free(table->post);
    g_free(table->weight);
    g_free(table->theta);
    g_strfreev(table->projection_names);
    g_free(table);
}
