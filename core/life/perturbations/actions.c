/* Perturbations of the wiring from the network's outputs to the body's motors. */
#include "core/life/perturbations/kinds.h"

typedef struct {
    cJSON *actions;
} params;

static const pn_param pair_params[] = {
    {PN_PARAM(params, actions, PN_NAMES), PN_OPTIONAL, 2, 2,
     "The two actions to exchange. A body with only two needs none named."},
    {0},
};

static const pn_param list_params[] = {
    {PN_PARAM(params, actions, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_LISTED,
     "The actions, by default all."},
    {0},
};

static int count_actions(const pn_life *life) {
    return life->body->interface.action_count;
}

static const char *name_action(const pn_life *life, int index) {
    return life->body->interface.actions[index].name;
}

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set actions = {"actions", "action", "actions", count_actions,
                                          name_action};
    return pn_targets_find(life, self, &actions, error);
}

static bool prepare_pair(const pn_life *life, pn_perturbation *self, pn_error *error) {
    if (!prepare(life, self, error))
        return false;
    g_autofree char *all = pn_json_print(self->shown->child);
    return self->targets->len == 2 ||
           pn_fail_at(error, "actions", "name the two actions to exchange; this body has %s", all);
}

static void swap(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                 pn_settings *settings) {
    double *source = settings->of[PN_KNOB_SOURCE];
    double first = source[pn_target(self, 0)];
    source[pn_target(self, 0)] = source[pn_target(self, 1)];
    source[pn_target(self, 1)] = first;
}

static void invert(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                   pn_settings *settings) {
    double *inverted = settings->of[PN_KNOB_INVERTED];
    for (guint i = 0; i < self->targets->len; i++)
        inverted[pn_target(self, i)] = inverted[pn_target(self, i)] == 0;
}

static void disable(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                    pn_settings *settings) {
    pn_targets_set(self, settings->of[PN_KNOB_DISABLED], 1);
}

const pn_perturbation_kind pn_swap_actions = {
    {"swap_actions", "Exchanges two actions. Doing it again puts them back.", pair_params},
    sizeof(params),
    .on_steps = true,
    .knobs = 1U << PN_KNOB_SOURCE,
    .prepare = prepare_pair,
    .turn = swap,
};

const pn_perturbation_kind pn_invert_actions = {
    {"invert_actions",
     "Mirrors actions about the middle of their range. Doing it again puts them back.",
     list_params},
    sizeof(params),
    .on_steps = true,
    .knobs = 1U << PN_KNOB_INVERTED,
    .prepare = prepare,
    .turn = invert,
};

const pn_perturbation_kind pn_disable_actions = {
    {"disable_actions", "Holds actions at zero, or at the end of their range nearest to it.",
     list_params},
    sizeof(params),
    .on_steps = true,
    .knobs = 1U << PN_KNOB_DISABLED,
    .prepare = prepare,
    .turn = disable,
};
