/* Reads the projections and draws their wiring. */
#include <string.h>

#include "core/base/maths.h"
#include "core/network/parts.h"

enum { MAX_DELAY_TICKS = 1000, UNSET = -1 };

typedef struct {
    const char *rule;
    cJSON *from, *to;
    double probability;
    int delay_ticks, psp;
} settings;

static const char *const psp_names[] = {"excitatory", "inhibitory", NULL};

const pn_param pn_projection_params[] = {
    {PN_PARAM(settings, rule, PN_TEXT), "\"static\"", 0, 0, "How the synapses change."},
    {PN_PARAM(settings, from, PN_NAMES), PN_REQUIRED, 1, 64,
     "The presynaptic population, or a run of stochastic or of Poisson ones."},
    {PN_PARAM(settings, to, PN_NAMES), PN_REQUIRED, 1, 64,
     "The postsynaptic population, or a run of stochastic ones."},
    {PN_PARAM(settings, probability, PN_REAL), "1", 0, 1,
     "The chance that each possible synapse exists. A stochastic neuron has none onto itself."},
    {PN_PARAM(settings, delay_ticks, PN_INT), PN_OPTIONAL, 0, MAX_DELAY_TICKS,
     "The transmission delay. The default is 0 into a later layer and 1 otherwise, which are also "
     "the least allowed."},
    {PN_PARAM(settings, psp, PN_CHOICE), PN_OPTIONAL, 0, 0,
     "The shape of the potential in a stochastic neuron. The default is inhibitory where "
     "`weight_mean` is negative.",
     psp_names},
    {0},
};

static bool read_range(const pn_network *network, const cJSON *names, const char *key,
                       pn_range *range, pn_error *error) {
    for (const cJSON *name = names->child; name; name = name->next) {
        pn_population *population = pn_population_find(network, name->valuestring, key, error);
        if (!population)
            return false;
        if (!range->head)
            *range = (pn_range){population, population->first, population->slot, 0};
        else if (population->first != range->first + range->size ||
                 population->kind->placement != range->head->kind->placement ||
                 population->kind->placement == PN_IN_LAYER)
            return pn_fail_at(error, key,
                              "\"%s\" cannot join this list: it takes stochastic populations, or "
                              "Poisson ones, that follow one another in \"populations\"",
                              population->name);
        range->size += (uint32_t)population->size;
    }
    return true;
}

/* A tick runs the Poisson inputs, the layers in their order, and then the sheet. */
static int least_delay(const pn_projection *projection) {
    const pn_population *from = projection->from.head;
    const pn_population *to = projection->to.head;
    return to->kind->placement == PN_IN_SHEET || from->slot >= to->slot ||
           from->kind->placement == PN_IN_SHEET;
}

static bool connect(pn_projection *projection, const settings *given, cJSON *description,
                    pn_error *error) {
    if (!read_range(projection->network, given->from, "from", &projection->from, error) ||
        !read_range(projection->network, given->to, "to", &projection->to, error))
        return false;
    if (projection->to.head->kind->input)
        return pn_fail_at(error, "to", "\"%s\" is an input, and takes no synapses",
                          projection->to.head->name);
    projection->probability = given->probability;
    projection->delay = given->delay_ticks == UNSET ? least_delay(projection) : given->delay_ticks;
    if (projection->delay < least_delay(projection))
        return pn_fail_at(
            error, "delay_ticks",
            "\"delay_ticks\" can be 0 only from an input or a layer into a later layer");
    pn_json_set(description, "delay_ticks", cJSON_CreateNumber(projection->delay));
    bool inhibits = cJSON_GetNumberValue(pn_json_get(description, "weight_mean")) < 0;
    projection->psp = given->psp == UNSET ? inhibits : given->psp;
    return true;
}

static pn_projection *read_projection(pn_network *network, cJSON *description, pn_error *error) {
    const pn_rule *rule = pn_kind_read(description, "rule", "static", pn_rules, error);
    if (!rule || !pn_name_check(description->string, NULL, error))
        return NULL;
    pn_projection *projection = pn_state_alloc(network->state, 1, rule->storage->struct_size);
    *projection = (pn_projection){
        .rule = rule,
        .network = network,
        .name = description->string,
        .owner = pn_network_owner(network, "projection", description->string),
        .description = description,
        .index = network->projection_count,
        .contacts = 1,
    };
    settings given = {.delay_ticks = UNSET, .psp = UNSET};
    const pn_binding bindings[] = {{pn_projection_params, &given}, {rule->kind.params, projection}};
    bool valid = pn_params_read_all(description, bindings, G_N_ELEMENTS(bindings), error) &&
                 connect(projection, &given, description, error) &&
                 rule->storage->check(projection, description, error);
    return valid ? projection : NULL;
}

static double estimate_bytes(const pn_projection *projection) {
    const pn_storage *storage = projection->rule->storage;
    double rows = projection->from.size;
    double synapses = rows * projection->to.size * projection->contacts * projection->probability;
    double routes = projection->to.head->kind->placement == PN_IN_SHEET
                        ? (double)projection->network->slot_count * (sizeof(void *) + 1)
                        : 0;
    return routes + rows * (projection->to.size + 2 * PN_LANES) * (double)storage->bytes_per_pair +
           synapses * (double)storage->bytes_per_synapse;
}

bool pn_projections_read(pn_network *network, cJSON *projections, pn_error *error) {
    size_t count = (size_t)cJSON_GetArraySize(projections);
    network->projections = PN_ALLOC(network->state, pn_projection *, count);
    network->fanouts = PN_ALLOC(network->state, pn_fanout, count);
    double bytes = 0;
    for (cJSON *description = projections->child; description; description = description->next) {
        pn_projection *projection = read_projection(network, description, error);
        bytes += projection ? estimate_bytes(projection) : 0;
        if (!projection || !pn_state_afford(network->state, bytes, error))
            return pn_error_within(error, description->string);
        network->projections[network->projection_count++] = projection;
    }
    return true;
}

pn_key pn_projection_key(const pn_projection *projection, pn_purpose purpose) {
    const pn_network *network = projection->network;
    return (pn_key){purpose == PN_NOISE_SYNAPSE ? network->clock->seed : network->wiring_seed,
                    purpose, pn_noise_stream(projection->name)};
}

/* Each pair's count of synapses is binomial: one draw against the cumulative distribution. */
static void draw_wiring(pn_projection *projection) {
    int contacts = projection->contacts;
    double chance = projection->probability;
    double at_most[PN_MAX_CONTACTS];
    double ways = 1;
    for (int k = 0; k < contacts; k++) {
        at_most[k] =
            (k ? at_most[k - 1] : 0) + ways * pn_pow(chance, k) * pn_pow(1 - chance, contacts - k);
        ways *= (double)(contacts - k) / (k + 1);
    }

    pn_range from = projection->from;
    pn_range to = projection->to;
    pn_key key = pn_projection_key(projection, PN_NOISE_WIRING);
    bool avoids_self = to.head->kind->placement == PN_IN_SHEET;
    projection->pair_contacts =
        PN_ALLOC(projection->network->state, uint8_t, (size_t)from.size * to.size);
    for (uint32_t pre = 0, pair = 0; pre < from.size; pre++) {
        for (uint32_t post = 0; post < to.size; post++, pair++) {
            if (avoids_self && from.first + pre == to.first + post)
                continue;
            double draw = chance < 1 ? pn_noise_uniform(key, pair, 0) : 0;
            int count = 0;
            for (int k = 0; k < contacts; k++)
                count += draw >= at_most[k];
            projection->pair_contacts[pair] = (uint8_t)count;
            projection->synapse_count += (size_t)count;
        }
    }
}

float *pn_projection_make_fanout(pn_projection *projection) {
    pn_network *network = projection->network;
    projection->lead = projection->to.slot % PN_LANES;
    size_t columns = pn_round_up(projection->lead + projection->to.size, PN_LANES);
    /* One spare element takes what the padding lanes of a rule write. */
    float *weights = PN_ALLOC(network->state, float, projection->from.size *columns + 1);
    const pn_psp *psp = &network->sheet.psp[projection->psp];
    projection->fanout = &network->fanouts[network->fanout_count++];
    *projection->fanout = (pn_fanout){
        .first = projection->from.slot,
        .size = projection->from.size,
        .columns = columns,
        .weights = weights,
        .slow = psp->slow + projection->to.slot - projection->lead,
        .fast = psp->fast + projection->to.slot - projection->lead,
    };
    return weights;
}

static void append_input(pn_projection *projection) {
    pn_population *to = projection->to.head;
    pn_projection **end =
        to->kind->placement == PN_IN_SHEET ? &projection->network->sheet_inputs : &to->inputs;
    while (*end)
        end = &(*end)->next_input;
    *end = projection;
}

static size_t gene_count(const pn_projection *projection) {
    const pn_rule *rule = projection->rule;
    return rule->storage->count_genes ? rule->storage->count_genes(projection)
                                      : projection->synapse_count * (size_t)rule->genes;
}

void pn_projections_build(pn_network *network) {
    for (int i = 0; i < network->projection_count; i++) {
        pn_projection *projection = network->projections[i];
        draw_wiring(projection);
        network->gene_count += gene_count(projection);
    }
    network->genes =
        pn_state_array(network->state, "network", "genes", PN_F32, NULL, network->gene_count);

    float *genes = network->genes;
    for (int i = 0; i < network->projection_count; i++) {
        pn_projection *projection = network->projections[i];
        projection->genes = genes;
        genes += gene_count(projection);
        projection->bars = pn_network_dynamic(network, projection->owner, "bars", PN_U8,
                                              projection->synapse_count);
        projection->rule->storage->build(projection);
        if (projection->matrix)
            append_input(projection);
        network->has_learning |= projection->matrix && projection->matrix->change;
    }
}
