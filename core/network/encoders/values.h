/* What the direct and spike encoders share: observations as real values.
 *
 *   value = scale * x,  or with `normalise`  scale * clip((x - mean) / deviation, -5, 5)
 *
 * Evolution keeps the mean and deviation in the genome; they are 0 and 1 until it does. */
#pragma once

#include "core/network/channels.h"

typedef struct {
    pn_population common;
    cJSON *observations, *scale;
    bool normalise;

    int count;
    int *channels;
    double *factors;
    float *values; /* with room for all of the population's neurons */
} pn_values;

#define PN_VALUES_PARAMS                                                                           \
    {PN_PARAM(pn_values, observations, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_CHANNELS,                 \
     "The observations that it carries. The default is all."},                                     \
        {PN_PARAM(pn_values, scale, PN_ANY), "1", 0, 0,                                            \
         "Multiplies them: one number, or an array with one for each."},                           \
    {                                                                                              \
        PN_PARAM(pn_values, normalise, PN_BOOL), "false", 0, 0,                                    \
            "Standardise them with the running mean and deviation that evolution keeps in the "    \
            "genome."                                                                              \
    }

/* Sets `count`. */
bool pn_values_check(pn_values *values, pn_error *error);
void pn_values_build(pn_population *population);
void pn_values_sense(pn_population *population);
