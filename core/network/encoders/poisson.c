/* Poisson inputs tuned to a point. Each observation is scaled from its range to [-1, 1] and
 * clipped; a cell then fires in a tick with probability rate * tick, to 16 bits, where
 *
 *   rate = base_hz + gate * peak_hz * exp(-0.5 * sum over axes of ((x - centre) / width)^2)
 *
 * `tuned` cells stand on a grid, and the width is its spacing. `scattered` cells stand at random.
 */
#include "core/network/channels.h"

typedef struct {
    pn_population common;
    cJSON *observations, *cells;
    const char *gate;
    double base_hz, peak_hz, width;

    int *channels;
    int gate_channel; /* -1 if there is none */
    int along[PN_MAX_AXES];
    pn_tuning tuning;
} poisson;

#define POISSON_PARAMS                                                                             \
    {PN_PARAM(poisson, observations, PN_NAMES), PN_REQUIRED, 1, PN_MAX_AXES,                       \
     "The observation along each axis."},                                                          \
        {PN_PARAM(poisson, gate, PN_NAME), PN_OPTIONAL, 0, 0,                                      \
         "An observation, clipped to [0, 1], that multiplies the tuned part of the rate."},        \
        {PN_PARAM(poisson, base_hz, PN_REAL), "2", 0, 1000, "The rate far from a cell's centre."}, \
    {                                                                                              \
        PN_PARAM(poisson, peak_hz, PN_REAL), "60", 0, 1000, "What is added to it at the centre."   \
    }

static const pn_param tuned_params[] = {
    POISSON_PARAMS,
    {PN_PARAM(poisson, cells, PN_ANY), PN_REQUIRED, 0, 0,
     "The cells along each axis, 2 to 1,000: one number for all axes, or an array."},
    {0},
};

static const pn_param scattered_params[] = {
    POISSON_PARAMS,
    {"size", PN_INT, offsetof(pn_population, size), PN_REQUIRED, 1, 1e6, "The number of cells."},
    {PN_PARAM(poisson, width, PN_REAL), "0.2", 0.001, 10,
     "The width of the tuning, as a share of each observation's range."},
    {0},
};

static bool check_channels(pn_population *population, G_GNUC_UNUSED cJSON *description,
                           pn_error *error) {
    poisson *self = (poisson *)population;
    pn_network *network = population->network;
    self->channels =
        pn_channels_choose(network, self->observations, "observations", &self->tuning.axes, error);
    if (!self->channels)
        return false;
    for (int axis = 0; axis < self->tuning.axes; axis++) {
        const pn_channel *channel = &network->interface->observations[self->channels[axis]];
        if (!(channel->high - channel->low > 1e-30 && channel->high - channel->low < 1e30))
            return pn_fail_at(error, "observations", "\"%s\" has no range to tune cells to",
                              channel->name);
        self->tuning.wraps[axis] = channel->wraps;
    }
    self->gate_channel = -1;
    if (!self->gate)
        return true;
    int one = 0;
    g_autoptr(cJSON) name = cJSON_CreateStringArray(&self->gate, 1);
    const int *gate = pn_channels_choose(network, name, "gate", &one, error);
    self->gate_channel = gate ? *gate : -1;
    return gate != NULL;
}

static bool check_grid(pn_population *population, cJSON *description, pn_error *error) {
    poisson *self = (poisson *)population;
    if (!check_channels(population, description, error))
        return false;
    bool listed = cJSON_IsArray(self->cells);
    bool valid = !listed || cJSON_GetArraySize(self->cells) == self->tuning.axes;
    double size = 1;
    for (int axis = 0; valid && axis < self->tuning.axes; axis++) {
        double cells =
            cJSON_GetNumberValue(listed ? cJSON_GetArrayItem(self->cells, axis) : self->cells);
        valid = cells >= 2 && cells <= 1000 && cells == (int)cells && size * cells <= 1e6;
        self->along[axis] = valid ? (int)cells : 0;
        size *= self->along[axis];
    }
    population->size = (int)size;
    return valid || pn_fail_at(error, "cells",
                               "\"cells\" must be a whole number from 2 to 1000, or an array with "
                               "one for each of the %d observations, and make at most 1e6 cells",
                               self->tuning.axes);
}

static float *make_centres(poisson *self, int axis) {
    const pn_population *population = &self->common;
    pn_network *network = population->network;
    self->tuning.cells = (size_t)population->size;
    self->tuning.base_hz = (float)self->base_hz;
    self->tuning.tick_s = (float)network->tick_s;
    self->tuning.drive_hz = network->drive + population->slot;
    self->tuning.chances = network->chances + (population->slot - network->poisson_slot);
    float *centres = PN_ALLOC(network->state, float, pn_round_up(self->tuning.cells, PN_LANES));
    self->tuning.centres[axis] = centres;
    return centres;
}

/* The last axis runs fastest. */
static void build_grid(pn_population *population) {
    poisson *self = (poisson *)population;
    int repeat = population->size;
    for (int axis = 0; axis < self->tuning.axes; axis++) {
        float *centres = make_centres(self, axis);
        int cells = self->along[axis];
        double spacing = 2.0 / (self->tuning.wraps[axis] ? cells : cells - 1);
        repeat /= cells;
        for (int cell = 0; cell < population->size; cell++)
            centres[cell] = (float)(spacing * (cell / repeat % cells) - 1);
        self->tuning.sharpness[axis] = (float)(1 / spacing);
    }
}

static void build_scatter(pn_population *population) {
    poisson *self = (poisson *)population;
    pn_key key = {population->network->wiring_seed, PN_NOISE_TUNING,
                  pn_noise_stream(population->name)};
    for (int axis = 0; axis < self->tuning.axes; axis++) {
        float *centres = make_centres(self, axis);
        for (int cell = 0; cell < population->size; cell++)
            centres[cell] = (float)(2 * pn_noise_uniform(key, (uint32_t)cell, (uint64_t)axis) - 1);
        self->tuning.sharpness[axis] = (float)(1 / (2 * self->width));
    }
}

static void sense(pn_population *population) {
    const poisson *self = (poisson *)population;
    const pn_network *network = population->network;
    float point[PN_MAX_AXES];
    for (int axis = 0; axis < self->tuning.axes; axis++) {
        const pn_channel *channel = &network->interface->observations[self->channels[axis]];
        double share =
            (network->sensed[self->channels[axis]] - channel->low) / (channel->high - channel->low);
        if (channel->wraps && (share < 0 || share > 1))
            share -= __builtin_floor(share);
        point[axis] = (float)(2 * CLAMP(share, 0, 1) - 1);
    }
    double gate = self->gate_channel < 0 ? 1 : network->sensed[self->gate_channel];
    network->kernels->tune(&self->tuning, point, (float)(self->peak_hz * CLAMP(gate, 0, 1)));
}

const pn_population_kind pn_tuned = {
    {"tuned", "Poisson inputs on a regular grid over one to three observations.", tuned_params},
    sizeof(poisson),
    PN_IN_POISSON,
    .spiking = true,
    .input = true,
    .check = check_grid,
    .build = build_grid,
    .sense = sense,
};

const pn_population_kind pn_scattered = {
    {"scattered", "Poisson inputs tuned to random points of one to three observations.",
     scattered_params},
    sizeof(poisson),
    PN_IN_POISSON,
    .spiking = true,
    .input = true,
    .check = check_channels,
    .build = build_scatter,
    .sense = sense,
};
