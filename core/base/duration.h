/* Durations such as "20ms", "1.5 h" or "400 steps", and the clock that turns them into ticks. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

#define PN_US_PER_S INT64_C(1000000)

/* Ages stay below 2^62 microseconds (146,000 years), so the sum of two never overflows. */
#define PN_MAX_US (INT64_C(1) << 62)

typedef struct {
    int64_t amount; /* microseconds, or steps of the body; never negative */
    bool in_steps;
    bool given; /* false for an optional duration that was left out */
} pn_duration;

/* The time base and noise seed that the network and the body of one life share. */
typedef struct {
    int64_t tick;  /* ticks completed; state */
    uint64_t seed; /* keys every draw after birth; state */
    int64_t tick_us;
    int ticks_per_step;
} pn_clock;

bool pn_duration_parse(const char *text, pn_duration *duration, pn_error *error);

/* The shortest exact spelling, such as "90min". Free with g_free. */
char *pn_duration_print(int64_t microseconds);

/* Refuses, at `key`, a duration that is not a whole number of the clock's ticks. */
bool pn_duration_ticks(pn_duration duration, const pn_clock *clock, const char *key, int64_t *ticks,
                       pn_error *error);

static inline double pn_clock_seconds(const pn_clock *clock, int64_t ticks) {
    return (double)(ticks * clock->tick_us) / (double)PN_US_PER_S;
}
