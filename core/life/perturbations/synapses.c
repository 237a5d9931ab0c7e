/* Cutting synapses and jolting their weights. These change the network's state, not a knob. */
#include <string.h>

#include "core/life/perturbations/kinds.h"

enum { RANDOM, STRONGEST };
enum { TIMED_BARS = 7 }; /* bit 0 of a synapse's bars is for cuts that last */

typedef struct {
    cJSON *projection;
    double fraction, sd, mean;
    int select;
    bool regrow;
} params;

static const char *const selections[] = {[RANDOM] = "random", [STRONGEST] = "strongest", NULL};

#define PROJECTION_PARAM                                                                           \
    {                                                                                              \
        PN_PARAM(params, projection, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,                     \
            "The projections, by default the plastic ones, or all if none is."                     \
    }

static const pn_param cut_params[] = {
    PROJECTION_PARAM,
    {PN_PARAM(params, fraction, PN_REAL), "1", 0, 1, "The share of each projection's synapses."},
    {PN_PARAM(params, select, PN_CHOICE), "\"random\"", 0, 0,
     "At random among the potential synapses, or the strongest of the functional ones.",
     selections},
    {PN_PARAM(params, regrow, PN_BOOL), PN_OPTIONAL, 0, 0,
     "Whether their rule may grow them again. By default it may, unless \"for\" is given."},
    {0},
};

static const pn_param jolt_params[] = {
    PROJECTION_PARAM,
    {PN_PARAM(params, fraction, PN_REAL), "1", 0, 1,
     "The share of each projection's synapses, chosen at random."},
    {PN_PARAM(params, sd, PN_REAL), "0.5", 0, PN_MAX_AMOUNT, "Standard deviation of the offsets."},
    {PN_PARAM(params, mean, PN_REAL), "0", -PN_MAX_AMOUNT, PN_MAX_AMOUNT, "Mean of the offsets."},
    {0},
};

static bool prepare_cut(const pn_life *life, pn_perturbation *self, pn_error *error) {
    params *given = self->params;
    if (!pn_json_get(self->spec, "regrow")) {
        given->regrow = self->timing.length == 0;
        cJSON_AddBoolToObject(self->spec, "regrow", given->regrow);
    }
    if (given->regrow && self->timing.length != 0)
        return pn_fail_at(error, "regrow",
                          "a cut that regrows cannot be undone: leave out \"regrow\" or \"for\"");
    return pn_targets_find_projections(life, self, error);
}

/* Ranks by falling magnitude, since positive floats sort like their bits. Returns the number of
 * functional synapses. */
static size_t rank_by_strength(const pn_life *life, int projection, size_t count, uint32_t *ranks) {
    g_autofree pn_synapse *synapses = g_new(pn_synapse, count + 1);
    pn_network_synapses(life->network, projection, synapses);
    size_t functional = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &synapses[i].weight, sizeof bits);
        ranks[i] = ~(bits & INT32_MAX);
        functional += ranks[i] != UINT32_MAX;
    }
    return functional;
}

static bool *choose(const pn_life *life, const pn_perturbation *self, int projection) {
    const params *given = self->params;
    pn_projection_info info = pn_network_projection(life->network, projection);
    if (given->select == RANDOM)
        return pn_choose_at_random(pn_target_key(self, info.name), info.synapses, given->fraction);
    g_autofree uint32_t *ranks = g_new(uint32_t, info.synapses + 1);
    size_t functional = rank_by_strength(life, projection, info.synapses, ranks);
    return pn_choose_lowest(ranks, info.synapses, pn_share(given->fraction, functional));
}

static void cut(pn_life *life, const pn_perturbation *self) {
    bool regrow = ((const params *)self->params)->regrow;
    pn_network_settle(life->network);
    for (guint i = 0; i < self->targets->len; i++) {
        g_autofree bool *chosen = choose(life, self, pn_target(self, i));
        pn_network_cut(life->network, pn_target(self, i), chosen,
                       regrow ? 0 : (uint8_t)(1U << self->timing.slot));
    }
}

static void unbar(pn_life *life, int64_t slot) {
    pn_network_settle(life->network);
    pn_network_unbar(life->network, (uint8_t)(1U << slot));
}

static void mend(pn_life *life, const pn_perturbation *self) {
    unbar(life, self->timing.slot);
}

static void mend_lasting(pn_life *life) {
    unbar(life, 0);
}

static void add_offsets(pn_life *life, const pn_perturbation *self, float sign) {
    const params *given = self->params;
    pn_network_settle(life->network);
    for (guint i = 0; i < self->targets->len; i++) {
        pn_projection_info info = pn_network_projection(life->network, pn_target(self, i));
        pn_key key = pn_target_key(self, info.name);
        g_autofree bool *chosen = choose(life, self, pn_target(self, i));
        g_autofree float *offsets = g_new0(float, info.synapses + 1);
        for (uint32_t j = 0; j < info.synapses; j++)
            if (chosen[j])
                offsets[j] = sign * (float)(given->mean + given->sd * pn_noise_normal(key, j, 1));
        pn_network_jolt(life->network, pn_target(self, i), offsets);
    }
}

static void jolt(pn_life *life, const pn_perturbation *self) {
    add_offsets(life, self, 1);
}

static void jolt_back(pn_life *life, const pn_perturbation *self) {
    add_offsets(life, self, -1);
}

/* Which synapses are the strongest, and how many, is known only at its tick. */
static void show(const pn_life *life, const pn_perturbation *self, cJSON *targets) {
    const params *given = self->params;
    size_t count = 0;
    for (guint i = 0; i < self->targets->len; i++)
        count += pn_share(given->fraction,
                          pn_network_projection(life->network, pn_target(self, i)).synapses);
    if (given->select == RANDOM)
        cJSON_AddNumberToObject(targets, "synapse_count", (double)count);
}

const pn_perturbation_kind pn_cut = {
    {"cut", "Takes the weight from synapses, which may regrow or be barred.", cut_params},
    sizeof(params),
    .random = true,
    .slots = TIMED_BARS,
    .prepare = prepare_cut,
    .begin = cut,
    .end = mend,
    .lift = mend_lasting,
    .show = show,
};

const pn_perturbation_kind pn_jolt = {
    {"jolt", "Adds Gaussian offsets to weights, or to theta where a projection rewires.",
     jolt_params},
    sizeof(params),
    .random = true,
    .prepare = pn_targets_find_projections,
    .begin = jolt,
    .end = jolt_back,
    .show = show,
};
