/* Silencing and stimulating neurons. */
#include <math.h>

#include "core/life/perturbations/kinds.h"

typedef struct {
    cJSON *population, *neurons;
    double fraction, drive;
    uint32_t first; /* the number in the network of the listed neuron 0 */
} params;

/* Silencing takes all but the first. */
static const pn_param neuron_params[] = {
    {PN_PARAM(params, drive, PN_REAL), "2", -PN_MAX_AMOUNT, PN_MAX_AMOUNT,
     "Added to a neuron's potential or input current, or to a Poisson input's rate in Hz."},
    {PN_PARAM(params, population, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,
     "The populations, by default all that are not inputs."},
    {PN_PARAM(params, fraction, PN_REAL), PN_OPTIONAL, 0, 1,
     "The share of each population, chosen at random; by default all of it."},
    {PN_PARAM(params, neurons, PN_REALS), PN_OPTIONAL, 1, PN_MAX_LISTED,
     "Particular neurons, numbered from 0 in the population if one is named, or else in the "
     "network."},
    {0},
};

static int count_populations(const pn_life *life) {
    return pn_network_population_count(life->network);
}

static const char *name_population(const pn_life *life, int index) {
    return pn_network_population(life->network, index).name;
}

static bool is_not_input(const pn_life *life, int index) {
    return !pn_network_population(life->network, index).input;
}

static bool check_listed(const pn_life *life, pn_perturbation *self, pn_error *error) {
    params *given = self->params;
    if (pn_json_get(self->spec, "fraction"))
        return pn_fail_at(error, "fraction", "give \"fraction\" or \"neurons\", not both");
    if (self->targets->len > 1)
        return pn_fail_at(error, "population", "\"neurons\" are numbered within one population");
    pn_population_info within = {.size = pn_network_neuron_count(life->network)};
    if (given->population)
        within = pn_network_population(life->network, pn_target(self, 0));
    given->first = within.first;
    size_t index = 0;
    for (const cJSON *item = given->neurons->child; item; item = item->next, index++) {
        double neuron = item->valuedouble;
        if (neuron < 0 || neuron >= within.size || neuron != floor(neuron)) {
            pn_fail(error, PN_INVALID, "a neuron must be a whole number from 0 to %u, not %.15g",
                    within.size - 1, neuron);
            pn_error_within_index(error, index);
            return pn_error_within(error, "neurons");
        }
    }
    return true;
}

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set populations = {"population",      "population",    "populations",
                                              count_populations, name_population, is_not_input};
    params *given = self->params;
    if (!pn_json_get(self->spec, "fraction"))
        given->fraction = 1;
    if ((given->population || !given->neurons) && !pn_targets_find(life, self, &populations, error))
        return false;
    return !given->neurons || check_listed(life, self, error);
}

/* The neurons' numbers in the network, as uint32_t. */
static GArray *choose(const pn_life *life, const pn_perturbation *self) {
    const params *given = self->params;
    GArray *neurons = g_array_new(false, false, sizeof(uint32_t));
    for (const cJSON *item = given->neurons ? given->neurons->child : NULL; item;
         item = item->next) {
        uint32_t neuron = given->first + (uint32_t)item->valuedouble;
        g_array_append_val(neurons, neuron);
    }
    for (guint i = 0; !given->neurons && i < self->targets->len; i++) {
        pn_population_info population = pn_network_population(life->network, pn_target(self, i));
        g_autofree bool *chosen = pn_choose_at_random(pn_target_key(self, population.name),
                                                      population.size, given->fraction);
        for (uint32_t neuron = population.first; neuron < population.first + population.size;
             neuron++)
            if (chosen[neuron - population.first])
                g_array_append_val(neurons, neuron);
    }
    return neurons;
}

static void set_chosen(const pn_life *life, const pn_perturbation *self, double *knob,
                       double value) {
    g_autoptr(GArray) neurons = choose(life, self);
    for (guint i = 0; i < neurons->len; i++)
        knob[g_array_index(neurons, uint32_t, i)] = value;
}

static void silence(const pn_life *life, const pn_perturbation *self, pn_settings *settings) {
    set_chosen(life, self, settings->of[PN_KNOB_SILENCED], 1);
}

static void stimulate(const pn_life *life, const pn_perturbation *self, pn_settings *settings) {
    set_chosen(life, self, settings->of[PN_KNOB_DRIVE], ((const params *)self->params)->drive);
}

static void show(const pn_life *life, const pn_perturbation *self, cJSON *targets) {
    g_autoptr(GArray) neurons = choose(life, self);
    cJSON_AddNumberToObject(targets, "neuron_count", neurons->len);
    cJSON *list = cJSON_AddArrayToObject(targets, "neurons");
    for (guint i = 0; i < MIN(neurons->len, PN_MAX_LISTED); i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(g_array_index(neurons, uint32_t, i)));
}

const pn_perturbation_kind pn_silence = {
    {"silence", "Masks the output of neurons.", neuron_params + 1},
    sizeof(params),
    .random = true,
    .knobs = 1U << PN_KNOB_SILENCED,
    .prepare = prepare,
    .turn = silence,
    .show = show,
};

const pn_perturbation_kind pn_stimulate = {
    {"stimulate", "Gives neurons a steady extra drive.", neuron_params},
    sizeof(params),
    .random = true,
    .knobs = 1U << PN_KNOB_DRIVE,
    .prepare = prepare,
    .turn = stimulate,
    .show = show,
};
