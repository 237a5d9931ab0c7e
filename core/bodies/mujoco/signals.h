/* A signal is one number read from the simulation. Observations, reward terms, metrics and ends are
 * all signals, so a new row in the table of signals.c serves as any of them. */
#pragma once

#include "core/bodies/mujoco/target.h"

/* What signals are read from. */
typedef struct {
    pn_physics physics;
    pn_target *target; /* or NULL */
    double period_s;
    bool ended; /* in the latest step */
} pn_world;

typedef struct pn_signal pn_signal;
struct pn_signal {
    double (*read)(const pn_signal *signal, const pn_world *world);
    int index; /* of a body, or in qpos, qvel or the sensors' data */
    int axis;
    bool in_world_frame, is_angle, per_second, squared;
    double *previous; /* state, for `per_second`: the task gives it a place */

    pn_channel channel; /* without a name */
    const char *help;
};

/* Reads a signal and, into `use`, the fields of what it is used for. Adds to the physics' needs. */
bool pn_signal_read(pn_signal *signal, cJSON *description, pn_binding use, pn_world *world,
                    pn_state *state, pn_error *error);

/* The rate of change since `previous` was set. */
double pn_signal_rate(const pn_signal *signal, const pn_world *world);

static inline double pn_signal_value(const pn_signal *signal, const pn_world *world) {
    double value = signal->per_second ? pn_signal_rate(signal, world) : signal->read(signal, world);
    return signal->squared ? value * value : value;
}
