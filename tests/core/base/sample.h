/* A parameter table with a row of each type, and two kinds. */
#pragma once

#include "core/base/param.h"

typedef struct {
    const char *name, *note;
    bool paused;
    int size, colour;
    int64_t steps, every;
    double rate;
    uint64_t seed;
    pn_duration by;
    cJSON *names, *range, *items, *members, *extra;
} sample;

extern const pn_param sample_params[];
extern const pn_kind *const sample_kinds[];
