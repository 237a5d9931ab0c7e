/* Stochastic spiking neurons.
 *
 *   u = b + the sum of the postsynaptic potentials (sheet.h), at most 11
 *   p = 1 - exp(-tick * exp(u) * 1 Hz), or 0 while refractory
 *   z = 1 with probability p, else 0; a spike does not reset u
 *
 * Homeostasis moves the bias b towards the target rate:
 *
 *   cell     b += bias_step * (target_hz * tick - z)                        in every tick
 *   shared   b += bias_step * (target_hz * period - spikes / size)          in every step
 *
 * A shared bias holds the population's total rate and leaves the differences within it free. */
#include "core/network/parts.h"

#define LARGEST_SHARED_BIAS 11.0F /* a silenced population would raise it for ever */

enum { PER_CELL, SHARED, NO_HOMEOSTASIS };
static const char *const homeostasis_names[] = {"cell", "shared", "none", NULL};

typedef struct {
    pn_population common;
    int homeostasis;
    double bias, target_hz, bias_step, refractory_ms;
} stochastic;

static const pn_param params[] = {
    {"size", PN_INT, offsetof(pn_population, size), PN_REQUIRED, 1, 1e6, "The number of neurons."},
    {PN_PARAM(stochastic, bias, PN_REAL), "-3", -50, 11, "The bias at birth."},
    {PN_PARAM(stochastic, refractory_ms, PN_REAL), "5", 0, 1e4,
     "The time after a spike without another, rounded to whole ticks."},
    {PN_PARAM(stochastic, homeostasis, PN_CHOICE), "\"cell\"", 0, 0,
     "Whether each cell adapts its own bias, all share one, or the bias is fixed.",
     homeostasis_names},
    {PN_PARAM(stochastic, target_hz, PN_REAL), "5", 0, 1000, "The rate that homeostasis aims for."},
    {PN_PARAM(stochastic, bias_step, PN_REAL), "0.02", 0, 1,
     "The fall of the bias for each spike."},
    {0},
};

static bool check(pn_population *population, G_GNUC_UNUSED cJSON *description,
                  G_GNUC_UNUSED pn_error *error) {
    pn_network *network = population->network;
    if (((stochastic *)population)->homeostasis == SHARED) {
        network->has_end_step = true;
        pn_ring_need(&network->spikes, network->clock->ticks_per_step - 1);
    }
    return true;
}

static void birth(pn_population *population) {
    const stochastic *self = (stochastic *)population;
    const pn_network *network = population->network;
    const pn_sheet *sheet = &network->sheet;
    double step = self->homeostasis == PER_CELL ? self->bias_step : 0;
    for (uint32_t k = 0, slot = population->slot; k < (uint32_t)population->size; k++, slot++) {
        sheet->bias[slot] = (float)self->bias;
        sheet->refractory[slot] =
            (float)(int)(self->refractory_ms / (1000 * network->tick_s) + 0.5);
        sheet->bias_rise[slot] = (float)(step * self->target_hz * network->tick_s);
        sheet->bias_fall[slot] = (float)step;
    }
}

static void end_step(pn_population *population) {
    const stochastic *self = (stochastic *)population;
    const pn_network *network = population->network;
    if (self->homeostasis != SHARED || network->frozen)
        return;
    int spikes = pn_spikes_in_step(network, population->slot, (uint32_t)population->size);
    double wanted = self->target_hz * network->tick_s * network->clock->ticks_per_step;
    float *bias = network->sheet.bias + population->slot;
    float moved = bias[0] + (float)(self->bias_step * (wanted - (double)spikes / population->size));
    for (int k = 0; k < population->size; k++)
        bias[k] = MIN(moved, LARGEST_SHARED_BIAS);
}

const pn_population_kind pn_stochastic = {
    {"stochastic", "Spiking neurons whose rate is exponential in their potential.", params},
    sizeof(stochastic),
    PN_IN_SHEET,
    .spiking = true,
    .check = check,
    .birth = birth,
    .end_step = end_step,
};
