/* Direct inputs: one neuron puts out each value (values.h). After them may come the network's own
 * last actions, a constant 1, and the sine and cosine of a clock for a gait to keep time by. */
#include "core/base/maths.h"
#include "core/network/encoders/values.h"

typedef struct {
    pn_values values;
    bool last_actions, constant;
    int clock_steps;
    double clock_amplitude;
    float (*clock)[2];
} direct;

static const pn_param params[] = {
    PN_VALUES_PARAMS,
    {PN_PARAM(direct, last_actions, PN_BOOL), "false", 0, 0,
     "Add the actions of the step before, as the network gave them."},
    {PN_PARAM(direct, constant, PN_BOOL), "false", 0, 0, "Add an input that is always 1."},
    {PN_PARAM(direct, clock_steps, PN_INT), "0", 0, 10000,
     "If not 0, add a sine and a cosine with a period of so many steps."},
    {PN_PARAM(direct, clock_amplitude, PN_REAL), "1.5", 0, 1e6, "The amplitude of those two."},
    {0},
};

static int fed_back(const direct *self) {
    return self->last_actions ? self->values.common.network->interface->action_count : 0;
}

static bool check(pn_population *population, G_GNUC_UNUSED cJSON *description, pn_error *error) {
    direct *self = (direct *)population;
    if (!pn_values_check(&self->values, error))
        return false;
    population->size =
        self->values.count + fed_back(self) + self->constant + (self->clock_steps ? 2 : 0);
    return true;
}

static void build(pn_population *population) {
    direct *self = (direct *)population;
    pn_values_build(population);
    if (self->constant)
        self->values.values[self->values.count + fed_back(self)] = 1;
    self->clock =
        pn_state_alloc(population->network->state, (size_t)self->clock_steps, sizeof *self->clock);
    for (int step = 0; step < self->clock_steps; step++) {
        double phase = 2 * PN_PI * step / self->clock_steps;
        self->clock[step][0] = (float)(self->clock_amplitude * pn_sin(phase));
        self->clock[step][1] = (float)(self->clock_amplitude * pn_cos(phase));
    }
}

static void tick(pn_population *population) {
    const direct *self = (direct *)population;
    const pn_network *network = population->network;
    float *values = self->values.values;
    if (self->clock_steps) {
        int64_t step = network->clock->tick / network->clock->ticks_per_step % self->clock_steps;
        values[population->size - 2] = self->clock[step][0];
        values[population->size - 1] = self->clock[step][1];
    }
    for (int i = 0; self->last_actions && i < network->decoder_count; i++) {
        const pn_decoder *decoder = network->decoders[i];
        for (int k = 0; k < decoder->action_count; k++)
            values[self->values.count + decoder->actions[k]] = (float)decoder->previous[k];
    }
    float *activity = pn_activity_at(network, 0, population->slot);
    const float *gate = network->gate + population->slot;
    const float *drive = network->drive + population->slot;
    for (int i = 0; i < population->size; i++)
        activity[i] = (values[i] + drive[i]) * gate[i];
}

const pn_population_kind pn_direct = {
    {"direct", "Inputs that pass observations on as real values.", params},
    sizeof(direct),
    PN_IN_LAYER,
    .input = true,
    .check = check,
    .build = build,
    .sense = pn_values_sense,
    .tick = tick,
};
