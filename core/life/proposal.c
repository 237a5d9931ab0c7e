/* For sampling it is the rover's network, made to fit: cells tuned to each observation, and to each
 * pair of them where there are few, with sampling synapses onto two pools for each action. For
 * evolution it is the ant's: normalised inputs, a layer of tanh units and leaky ABCD plasticity. */
#include "core/life/proposal.h"

#include <math.h>
#include <string.h>

#include "core/life/internal.h"

enum { MOST_PAIRED = 4, MOST_TUNED = 40, MOST_POOLED = 20, CELLS_PER_ACTION = 16 };

G_GNUC_PRINTF(3, 4) static void add(cJSON *to, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "'", '"');
    va_end(arguments);
    pn_error never;
    pn_json_set(to, key, pn_json_parse(text, strlen(text), &never));
}

static double reach_of(const pn_channel *action) {
    return fmin(fmax(fabs(action->low), fabs(action->high)), 1e6);
}

static bool check_counts(const pn_interface *body, int observations, int actions, pn_error *error) {
    return (body->observation_count <= observations && body->action_count <= actions) ||
           pn_fail_at(error, "body",
                      "such a network is proposed for up to %d observations and %d actions, and "
                      "this body has %d and %d: give a \"network\"",
                      observations, actions, body->observation_count, body->action_count);
}

/* Ticks of about a millisecond, and updates about every second. */
static void add_timing(cJSON *network, int64_t period_us) {
    int64_t ticks = CLAMP(period_us / 1000, 1, 1000);
    while (period_us % ticks != 0)
        ticks--;
    pn_json_set_number(network, "ticks_per_step", (double)ticks);
    add(network, "update", "'%d steps'", (int)MAX(PN_US_PER_S / period_us, 1));
}

static void add_inputs(cJSON *populations, cJSON *sources, const pn_interface *body) {
    const pn_channel *channels = body->observations;
    for (int i = 0; i < body->observation_count; i++) {
        for (int k = i;
             k < (body->observation_count <= MOST_PAIRED ? body->observation_count : i + 1); k++) {
            g_autofree char *name = k == i ? g_strdup_printf("sense_%d", i + 1)
                                           : g_strdup_printf("sense_%d_%d", i + 1, k + 1);
            if (k == i)
                add(populations, name, "{'kind':'tuned','observations':['%s'],'cells':%d}",
                    channels[i].name, channels[i].wraps ? 24 : 12);
            else
                add(populations, name, "{'kind':'tuned','observations':['%s','%s'],'cells':6}",
                    channels[i].name, channels[k].name);
            cJSON_AddItemToArray(sources, cJSON_CreateString(name));
        }
    }
}

static void propose_sampling(cJSON *network, const pn_interface *body) {
    add_timing(network, body->period_us);
    cJSON *populations = cJSON_AddObjectToObject(network, "populations");
    cJSON *projections = cJSON_AddObjectToObject(network, "projections");
    cJSON *decoders = cJSON_AddObjectToObject(network, "decoders");
    add(projections, "motor", "{'from':[],'to':[],'rule':'sampling','beta_per_s':2e-4}");
    add_inputs(populations, pn_json_get(projections->child, "from"), body);
    for (int i = 0; i < body->action_count; i++) {
        g_autofree char *name = g_strdup_printf("motor_%d", i + 1);
        add(populations, name, "{'kind':'stochastic','size':%d,'homeostasis':'shared'}",
            CELLS_PER_ACTION);
        add(decoders, name, "{'kind':'pools','population':'%s','actions':['%s'],'scale':%.9g}",
            name, body->actions[i].name, reach_of(&body->actions[i]));
        pn_json_append(projections->child, "to", cJSON_CreateString(name));
    }
}

static void propose_evolution(cJSON *proposal, cJSON *network, const pn_interface *body) {
    double reach = INFINITY;
    for (int i = 0; i < body->action_count; i++)
        reach = fmin(reach, reach_of(&body->actions[i]));
    add(network, "populations",
        "{'input':{'kind':'direct','normalise':true,'constant':true},"
        "'hidden':{'kind':'rate','size':32},'output':{'kind':'rate','size':%d}}",
        body->action_count);
    add(network, "projections",
        "{'input':{'from':'input','to':'hidden','rule':'abcd','rate':0.008,'weight_gain':0.5},"
        "'output':{'from':'hidden','to':'output','rule':'abcd','rate':0.008,'weight_gain':0.1}}");
    add(network, "decoders", "{'all_actions':{'kind':'graded','population':'output','scale':%.9g}}",
        reach);
    add(proposal, "evolve", "{'horizon':300,'generations':150,'sigma':0.05,'step':0.02}");
}

cJSON *pn_propose(const cJSON *body, int purpose, size_t byte_limit, pn_error *error) {
    g_autoptr(cJSON) description = cJSON_CreateObject();
    cJSON_AddObjectToObject(description, "network");
    pn_json_set(description, "body", pn_json_merge(NULL, body));
    g_autoptr(pn_life) life = pn_life_embody(description, byte_limit, error);
    const pn_interface *interface = life ? &life->body->interface : NULL;
    if (!life ||
        (purpose == PN_FOR_SAMPLING && !check_counts(interface, MOST_TUNED, MOST_POOLED, error)))
        return NULL;
    cJSON *proposal = cJSON_CreateObject();
    cJSON *network = cJSON_AddObjectToObject(proposal, "network");
    if (purpose == PN_FOR_SAMPLING)
        propose_sampling(network, interface);
    else
        propose_evolution(proposal, network, interface);
    return proposal;
}
