/* Measurements in which perturbations show. Each runs the life for PROBE_STEPS steps. */
#pragma once

#include "tests/core/life/lives.h"

enum { PROBE_STEPS = 100 };

typedef double probe(pn_life *life);

/* Of the first action: the share of steps in which it is the network's second, among those where
 * the two differ; and its slope against the network's first. */
probe share_swapped, action_gain;

/* Of the first observation as it is sensed: its RMS error, how often it is 0, and its lag in steps.
 */
probe sensor_error, share_dropped, sensor_lag;

/* Of `mixed`: how many plastic projections change, with the biases as one more; and, as 0 or 1,
 * whether synapses come or go, whether its sheet fires, and whether it fires near its limit. */
probe parts_learning, rewires, sheet_fires, sheet_races;

/* Of the fixed projection of `mixed`. */
probe mean_fixed_weight;

/* Of a cart-pole: the force on it that is not its motor's, and its motor's force for an action
 * of 1. */
probe outside_force_n, motor_force_n;

/* As 0 or 1, for a routing task without jitter: whether a cue differs from its newborn twin's. */
probe cue_is_new;

probe mean_reward;
