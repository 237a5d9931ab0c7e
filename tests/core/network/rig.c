#include "tests/core/network/rig.h"

#include "core/base/maths.h"
#include "core/base/noise.h"

static const pn_channel observations[] = {
    {"x", "", -1, 1}, {"y", "", -1, 1}, {"z", "", -1, 1, true}};
static const pn_channel actions[] = {{"u", "", -1, 1}};

rig *rig_try(cJSON *description, int64_t period_us, pn_error *error) {
    g_autoptr(rig) self = g_new0(rig, 1);
    *self = (rig){description,
                  {period_us, RIG_OBSERVATIONS, 1, observations, actions},
                  {.seed = 11},
                  pn_state_new(RIG_BYTES)};
    self->network = pn_network_new(description, &self->interface, &self->clock, self->state, error);
    if (!self->network)
        return NULL;
    rig_rebirth(self, NULL, 0);
    return g_steal_pointer(&self);
}

rig *rig_new(cJSON *description, int64_t period_us) {
    pn_error error;
    rig *self = rig_try(description, period_us, &error);
    assert_ok(self, error);
    return self;
}

void rig_free(rig *self) {
    pn_state_free(self->state);
    cJSON_Delete(self->description);
    g_free(self);
}

double rig_step(rig *self, const double *observation, double reward) {
    unsigned mode = pn_maths_enter();
    double action = 0;
    if (observation)
        pn_network_sense(self->network, observation);
    pn_network_run(self->network, self->clock.ticks_per_step);
    pn_network_act(self->network, &action);
    pn_network_reward(self->network, reward);
    pn_maths_leave(mode);
    return action;
}

void rig_run(rig *self, int steps) {
    for (int i = 0; i < steps; i++)
        rig_step(self, NULL, 0);
}

void rig_rebirth(rig *self, const float *genes, size_t count) {
    size_t own_count = 0;
    float *own = pn_network_genes(self->network, &own_count);
    assert_true(count <= own_count);
    for (size_t i = 0; i < count; i++)
        own[i] = genes[i];
    self->clock.tick = 0;
    pn_network_birth(self->network);
}

GBytes *rig_save(const rig *self) {
    GByteArray *archive = g_byte_array_new();
    pn_network_pause(self->network);
    pn_state_save(self->state, archive);
    return g_byte_array_free_to_bytes(archive);
}

pn_synapse *rig_synapses(const rig *self, int projection, size_t *count) {
    *count = pn_network_projection(self->network, projection).synapses;
    pn_synapse *synapses = g_new0(pn_synapse, *count + 1);
    pn_network_pause(self->network);
    pn_network_synapses(self->network, projection, synapses);
    return synapses;
}

float rig_activity(const rig *self, uint32_t neuron) {
    g_autofree float *activity = g_new0(float, pn_network_neuron_count(self->network));
    pn_network_activity(self->network, activity);
    return activity[neuron];
}

double rig_draw(uint32_t element, uint64_t counter) {
    return 2 * pn_noise_uniform((pn_key){.seed = 99}, element, counter) - 1;
}
