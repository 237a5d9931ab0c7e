/* From a description to a newborn network. */
#include <string.h>

#include "core/base/schema.h"
#include "core/network/modulator.h"
#include "core/network/neurons/sheet.h"
#include "core/network/window.h"

enum { MAX_PARTS = 64, MAX_TICKS_PER_STEP = 1000, SHORTEST_TICK_US = 10 };

typedef struct {
    cJSON *populations, *projections, *decoders, *psp, *reward;
    int64_t tick_us;
    int ticks_per_step;
    pn_duration update;
    uint64_t wiring_seed;
} settings;

static const pn_param params[] = {
    {PN_PARAM(settings, populations, PN_OBJECT), PN_REQUIRED, 1, MAX_PARTS,
     "The populations by name. Their order numbers the neurons, and layers run in it."},
    {PN_PARAM(settings, projections, PN_OBJECT), "{}", 0, 4 * MAX_PARTS,
     "The projections by name."},
    {PN_PARAM(settings, decoders, PN_OBJECT), PN_REQUIRED, 1, MAX_PARTS,
     "The decoders by name. Together they drive each action once."},
    {"tick", PN_TIME, offsetof(settings, tick_us), PN_OPTIONAL, SHORTEST_TICK_US * 1e-6, 60,
     "The length of a tick, which must divide the body's period. With stochastic neurons the "
     "default is 1ms."},
    {PN_PARAM(settings, ticks_per_step, PN_INT), PN_OPTIONAL, 1, MAX_TICKS_PER_STEP,
     "Ticks in a step of the body, in place of `tick`. Without stochastic neurons the default is "
     "1."},
    {PN_PARAM(settings, update, PN_DURATION), "\"1s\"", 1, 0,
     "The interval at which sampling synapses move their theta."},
    {PN_PARAM(settings, psp, PN_OBJECT), "{}", 0, 0,
     "The postsynaptic potentials of stochastic neurons."},
    {PN_PARAM(settings, reward, PN_OBJECT), "{}", 0, 0,
     "How the reward modulates sampling synapses."},
    {PN_PARAM(settings, wiring_seed, PN_SEED), PN_OPTIONAL, 0, 0,
     "The seed of the wiring, the tuning and the first weights. The default is the life's seed."},
    {0},
};

void *pn_network_dynamic(pn_network *network, const char *owner, const char *name, pn_scalar type,
                         size_t count) {
    size_t bytes = pn_round_up(count, PN_LANES) * pn_scalar_size(type);
    void *data = pn_state_alloc(network->state, bytes, 1);
    if (owner)
        pn_state_array(network->state, owner, name, type, data, count);
    if (network->zeroed_count == network->zeroed_capacity) {
        network->zeroed_capacity = 2 * network->zeroed_capacity + 16;
        pn_block *more = PN_ALLOC(network->state, pn_block, network->zeroed_capacity);
        for (int i = 0; i < network->zeroed_count; i++)
            more[i] = network->zeroed[i];
        network->zeroed = more;
    }
    network->zeroed[network->zeroed_count++] = (pn_block){data, bytes};
    return data;
}

const char *pn_network_owner(pn_network *network, const char *kind, const char *name) {
    size_t size = strlen(kind) + strlen(name) + 2;
    char *owner = PN_ALLOC(network->state, char, size);
    g_snprintf(owner, size, "%s/%s", kind, name);
    return owner;
}

bool pn_network_ticks(const pn_network *network, pn_duration duration, const char *key, int least,
                      int most, int *ticks, pn_error *error) {
    int64_t count = 0;
    if (!pn_duration_ticks(duration, network->clock, key, &count, error))
        return false;
    if (count < least || count > most)
        return pn_fail_at(error, key, "\"%s\" must be %d to %d ticks, not %" G_GINT64_FORMAT, key,
                          least, most, count);
    *ticks = (int)count;
    return true;
}

static bool has_stochastic_neurons(const cJSON *populations) {
    for (const cJSON *population = populations->child; population; population = population->next)
        if (g_strcmp0(pn_json_text(population, "kind"), "stochastic") == 0)
            return true;
    return false;
}

static bool set_clock(pn_network *network, settings given, pn_error *error) {
    int64_t period_us = network->interface->period_us;
    if (given.tick_us && given.ticks_per_step)
        return pn_fail_at(error, "tick", "give \"tick\" or \"ticks_per_step\", not both");
    if (!given.tick_us && !given.ticks_per_step && has_stochastic_neurons(given.populations))
        given.tick_us = 1000;
    int64_t ticks = given.tick_us ? period_us / given.tick_us : MAX(given.ticks_per_step, 1);
    int64_t tick_us = given.tick_us ? given.tick_us : period_us / ticks;
    if (ticks * tick_us != period_us || ticks > MAX_TICKS_PER_STEP || tick_us < SHORTEST_TICK_US) {
        g_autofree char *period = pn_duration_print(period_us);
        return pn_fail_at(error, given.ticks_per_step ? "ticks_per_step" : "tick",
                          "the body's period of %s must divide into 1 to %d ticks, each a whole "
                          "number of microseconds and at least %d",
                          period, MAX_TICKS_PER_STEP, SHORTEST_TICK_US);
    }
    network->clock->tick_us = tick_us;
    network->clock->ticks_per_step = (int)ticks;
    network->tick_s = pn_clock_seconds(network->clock, 1);
    return true;
}

static void declare_state(pn_network *network) {
    pn_state *state = network->state;
    network->sensed = pn_network_dynamic(network, "network", "sensed", PN_F64,
                                         (size_t)network->interface->observation_count);
    pn_state_array(state, "network", "diverged", PN_U32, &network->diverged, 1);
    const struct {
        const char *name;
        int64_t *total;
    } totals[] = {{"spike_total", &network->spike_total},
                  {"born", &network->born},
                  {"retracted", &network->retracted}};
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        pn_state_declare(
            state, "network", totals[i].name,
            (pn_field){.type = PN_I64, .data = totals[i].total, .columns = 1, .unhashed = true});
}

static bool refresh(void *context, pn_error *error) {
    pn_network *network = context;
    if (!pn_window_check(network, error))
        return false;
    if (MIN(network->spike_total, MIN(network->born, network->retracted)) < 0 ||
        MAX(network->spike_total, MAX(network->born, network->retracted)) > PN_MAX_US)
        return pn_fail(error, PN_DAMAGED, "the saved totals of the network are damaged");
    for (int i = 0; i < network->projection_count; i++)
        network->projections[i]->rule->storage->derive(network->projections[i], false);
    pn_network_forget(network);
    return true;
}

/* Every check comes before the wiring, which is what takes time and memory. */
static bool read_parts(pn_network *network, const settings *given, pn_error *error) {
    if (!pn_populations_read(network, given->populations, error))
        return pn_error_within(error, "populations");
    if (!pn_sheet_build(network, given->psp, error))
        return pn_error_within(error, "psp");
    if (!pn_modulator_read(network, given->reward, error))
        return pn_error_within(error, "reward");
    if (!pn_decoders_read(network, given->decoders, error))
        return pn_error_within(error, "decoders");
    if (!pn_projections_read(network, given->projections, error))
        return pn_error_within(error, "projections");
    if (!pn_rings_build(network, error))
        return pn_error_within(error, "populations");
    return pn_window_build(network, given->update, error);
}

pn_network *pn_network_new(cJSON *description, const pn_interface *interface, pn_clock *clock,
                           pn_state *state, pn_error *error) {
    settings given = {.wiring_seed = clock->seed};
    if (!pn_params_read(description, params, &given, error))
        return NULL;
    pn_json_set(description, "wiring_seed", pn_json_seed(given.wiring_seed));

    pn_network *network = PN_ALLOC(state, pn_network, 1);
    *network = (pn_network){.kernels = pn_kernels_select(),
                            .interface = interface,
                            .clock = clock,
                            .state = state,
                            .wiring_seed = given.wiring_seed};
    if (!set_clock(network, given, error) || !read_parts(network, &given, error))
        return NULL;
    declare_state(network);
    for (int i = 0; i < network->population_count; i++)
        if (network->populations[i]->kind->build)
            network->populations[i]->kind->build(network->populations[i]);
    pn_projections_build(network);
    pn_deliveries_build(network);
    pn_state_on_refresh(state, refresh, network);
    return network;
}

void pn_network_birth(pn_network *network) {
    for (int i = 0; i < network->zeroed_count; i++)
        memset(network->zeroed[i].data, 0, network->zeroed[i].bytes);
    network->spike_total = network->born = network->retracted = 0;
    network->diverged = 0;
    pn_window_clear(network);
    pn_modulator_birth(&network->modulator);
    for (int i = 0; i < network->population_count; i++)
        if (network->populations[i]->kind->birth)
            network->populations[i]->kind->birth(network->populations[i]);
    for (int i = 0; i < network->projection_count; i++)
        network->projections[i]->rule->storage->birth(network->projections[i]);
    pn_network_forget(network);
}

cJSON *pn_network_schema(void) {
    cJSON *schema = pn_schema_of_table(params);
    const cJSON *fields = pn_json_get(schema, "properties");
    pn_json_set(pn_json_get(fields, "populations"), "additionalProperties",
                pn_schema_of_kinds("kind", NULL, pn_population_kinds));
    pn_json_set(pn_json_get(fields, "projections"), "additionalProperties",
                pn_schema_of_kinds("rule", pn_projection_params, pn_rules));
    pn_json_set(pn_json_get(fields, "decoders"), "additionalProperties",
                pn_schema_of_kinds("kind", pn_decoder_params, pn_decoder_kinds));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(pn_json_get(fields, "psp"), "allOf"),
                         pn_schema_of_table(pn_psp_params));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(pn_json_get(fields, "reward"), "allOf"),
                         pn_schema_of_table(pn_modulator_params));
    return schema;
}
