/* What a body and a network exchange, and what each reports about itself. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One named observation or action. The range is nominal: values may leave it. */
typedef struct {
    const char *name;
    const char *unit; /* empty if there is none */
    double low, high;
    bool wraps; /* an angle: low and high are the same point */
} pn_channel;

typedef struct {
    int64_t period_us; /* of one step */
    int observation_count, action_count;
    const pn_channel *observations, *actions;
} pn_interface;

/* A quantity whose mean over any stretch of a life can be asked for. */
typedef struct {
    const char *name;
    const char *unit;
    const char *help;
    bool per_event; /* a mean over events such as trials; otherwise over steps */
} pn_metric;

/* Running totals since birth. The mean between two readings is the rise in `sum` over the rise in
 * `count`. A body keeps `count` only for a metric per event. */
typedef struct {
    double sum, count;
} pn_tally;
