#include "core/network/encoders/values.h"

#include <math.h>

#define LARGEST_NORMALISED 5.0

bool pn_values_check(pn_values *values, pn_error *error) {
    pn_network *network = values->common.network;
    values->channels =
        pn_channels_choose(network, values->observations, "observations", &values->count, error);
    if (!values->channels)
        return false;
    bool listed = cJSON_IsArray(values->scale);
    bool valid = !listed || cJSON_GetArraySize(values->scale) == values->count;
    values->factors = PN_ALLOC(network->state, double, values->count);
    const cJSON *factor = listed ? values->scale->child : values->scale;
    for (int i = 0; valid && i < values->count; i++, factor = listed ? factor->next : factor) {
        values->factors[i] = cJSON_GetNumberValue(factor);
        valid = fabs(values->factors[i]) <= 1e6;
    }
    return valid || pn_fail_at(error, "scale",
                               "\"scale\" must be a number from -1e6 to 1e6, or an array with one "
                               "for each of the %d observations",
                               values->count);
}

void pn_values_build(pn_population *population) {
    pn_values *values = (pn_values *)population;
    pn_network *network = population->network;
    values->values = PN_ALLOC(network->state, float, population->size);
    if (!values->normalise || network->normalisation)
        return;
    size_t count = (size_t)network->interface->observation_count;
    network->normalisation =
        pn_state_array(network->state, "network", "normalisation", PN_F64, NULL, 2 * count);
    for (size_t i = 0; i < count; i++)
        network->normalisation[count + i] = 1;
}

void pn_values_sense(pn_population *population) {
    const pn_values *values = (pn_values *)population;
    const pn_network *network = population->network;
    for (int i = 0; i < values->count; i++) {
        int channel = values->channels[i];
        double x = network->sensed[channel];
        if (values->normalise) {
            const double *mean = network->normalisation + channel;
            x = (x - *mean) / mean[network->interface->observation_count];
            x = CLAMP(x, -LARGEST_NORMALISED, LARGEST_NORMALISED);
        }
        values->values[i] = (float)(x * values->factors[i]);
    }
}
