#include "core/network/modulator.h"

#include "core/base/maths.h"

enum { SIGNED, NON_NEGATIVE };
static const char *const kinds[] = {"signed", "non_negative", NULL};

const pn_param pn_modulator_params[] = {
    {PN_PARAM(pn_modulator, kind, PN_CHOICE), "\"signed\"", 0, 0,
     "`signed` standardises any reward. `non_negative` divides it by its running mean.", kinds},
    {PN_PARAM(pn_modulator, tau_s, PN_REAL), "50", 0.001, 1e6,
     "The time constant of the running averages."},
    {PN_PARAM(pn_modulator, floor, PN_REAL), "0.02", 1e-6, 1e6,
     "The least value of the average that divides."},
    {PN_PARAM(pn_modulator, alpha, PN_REAL), "0.02", -10, 10,
     "Added to the `non_negative` modulator."},
    {PN_PARAM(pn_modulator, baseline, PN_REAL), "1", -10, 10,
     "Taken from the `non_negative` modulator."},
    {0},
};

bool pn_modulator_read(pn_network *network, cJSON *description, pn_error *error) {
    pn_modulator *modulator = &network->modulator;
    if (!pn_params_read(description, pn_modulator_params, modulator, error))
        return false;
    modulator->keep = pn_exp(-network->tick_s * network->clock->ticks_per_step / modulator->tau_s);
    pn_state_array(network->state, "reward", "mean", PN_F64, &modulator->mean, 1);
    pn_state_array(network->state, "reward", "deviation", PN_F64, &modulator->deviation, 1);
    pn_state_array(network->state, "reward", "modulator", PN_F64, &modulator->value, 1);
    return true;
}

void pn_modulator_birth(pn_modulator *modulator) {
    modulator->mean = modulator->kind == SIGNED ? 0 : modulator->floor;
    modulator->deviation = modulator->floor;
    modulator->value = 0;
}

void pn_network_reward(pn_network *network, double reward) {
    if (network->window.ticks == 0)
        return;
    pn_modulator *m = &network->modulator;
    double keep = network->frozen ? 1 : m->keep;
    if (m->kind == SIGNED) {
        m->mean = keep * m->mean + (1 - keep) * reward;
        m->deviation = MAX(m->floor, keep * m->deviation + (1 - keep) * fabs(reward - m->mean));
        m->value = (reward - m->mean) / m->deviation;
    } else {
        reward = MAX(reward, 0);
        m->mean = MAX(m->floor, keep * m->mean + (1 - keep) * reward);
        m->value = reward / m->mean + (m->alpha - m->baseline);
    }
}
