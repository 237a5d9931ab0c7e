/* Perturbations of learning itself: freezing it, and setting or ramping a rule's parameters. */
#include <string.h>

#include "core/life/perturbations/kinds.h"

static void freeze(G_GNUC_UNUSED const pn_life *life, G_GNUC_UNUSED const pn_perturbation *self,
                   pn_settings *settings) {
    *settings->of[PN_KNOB_FROZEN] = 1;
}

static void freeze_wiring(G_GNUC_UNUSED const pn_life *life,
                          G_GNUC_UNUSED const pn_perturbation *self, pn_settings *settings) {
    *settings->of[PN_KNOB_WIRING_FROZEN] = 1;
}

const pn_perturbation_kind pn_freeze = {
    {"freeze", "Stops every slow variable: weights, wiring, biases and the reward's averages."},
    .knobs = 1U << PN_KNOB_FROZEN,
    .turn = freeze,
};

const pn_perturbation_kind pn_freeze_wiring = {
    {"freeze_wiring", "Lets weights change, but no synapse appear or retract."},
    .knobs = 1U << PN_KNOB_WIRING_FROZEN,
    .turn = freeze_wiring,
};

typedef struct {
    const char *parameter;
    double value;
    cJSON *projection;
    pn_duration over;
} params;

static const pn_param parameter_params[] = {
    {PN_PARAM(params, parameter, PN_NAME), PN_REQUIRED, 0, 0,
     "A numeric parameter of a rule, such as \"temperature\"."},
    {PN_PARAM(params, value, PN_REAL), PN_REQUIRED, -1e300, 1e300,
     "Its new value, within the range that the rule allows."},
    {PN_PARAM(params, projection, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,
     "The projections, by default all whose rule has the parameter."},
    {PN_PARAM(params, over, PN_DURATION), PN_OPTIONAL, 0, 0,
     "Moves it there in a straight line over this long, rather than at once."},
    {0},
};

/* The row of the named parameter in a projection's rule, or -1. Adds the others to `others`. */
static int find_row(const pn_life *life, int projection, const char *name, GPtrArray *others) {
    double built = 0;
    const pn_param *param = NULL;
    for (int row = 0; (param = pn_network_parameter(life->network, projection, row, &built));
         row++) {
        if (strcmp(param->name, name) == 0)
            return row;
        if (others && !g_ptr_array_find_with_equal_func(others, param->name, g_str_equal, NULL))
            g_ptr_array_add(others, (char *)param->name);
    }
    return -1;
}

static bool check_value(const pn_life *life, int projection, int row, double value,
                        pn_error *error) {
    double built = 0;
    const pn_param *param = pn_network_parameter(life->network, projection, row, &built);
    return (value >= param->min && value <= param->max) ||
           pn_fail_at(error, "value", "\"%s\" must be a number from %.15g to %.15g, not %.15g",
                      param->name, param->min, param->max, value);
}

/* Every projection that is named must have the parameter; of the default ones, any. */
static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    const params *given = self->params;
    if (!pn_targets_find_projections(life, self, error))
        return false;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    bool lacking = false;
    for (guint i = self->targets->len; i-- > 0 && !lacking;) {
        if (given->projection)
            g_ptr_array_set_size(known, 0);
        int row = find_row(life, pn_target(self, i), given->parameter, known);
        if (row >= 0 && !check_value(life, pn_target(self, i), row, given->value, error))
            return false;
        if (row < 0) {
            g_array_remove_index(self->targets, i);
            cJSON_DeleteItemFromArray(self->shown->child, (int)i);
            lacking = given->projection || self->targets->len == 0;
        }
    }
    g_ptr_array_add(known, NULL);
    if (lacking)
        return pn_fail_unknown(error, "parameter", "parameter", given->parameter,
                               (const char *const *)known->pdata);
    return pn_duration_ticks(given->over, &life->clock, "over", &self->ramp, error);
}

/* A ramp runs from whatever the parameter would be without it. */
static void set_parameter(const pn_life *life, const pn_perturbation *self, pn_settings *settings) {
    const params *given = self->params;
    int64_t elapsed = life->clock.tick - self->timing.began;
    int64_t climbed = elapsed - elapsed % pn_perturbation_stair(life, self);
    for (guint i = 0; i < self->targets->len; i++) {
        int projection = pn_target(self, i);
        int row = find_row(life, projection, given->parameter, NULL);
        double *value = settings->of[PN_KNOB_PARAMETER] +
                        row * pn_network_projection_count(life->network) + projection;
        if (elapsed < self->ramp)
            *value += (given->value - *value) * ((double)climbed / (double)self->ramp);
        else
            *value = given->value;
    }
}

const pn_perturbation_kind pn_set_parameter = {
    {"set_parameter", "Sets or ramps a parameter of a learning rule.", parameter_params},
    sizeof(params),
    .knobs = 1U << PN_KNOB_PARAMETER,
    .prepare = prepare,
    .turn = set_parameter,
};
