/* Knobs: all that a perturbation can set and later put back, as arrays of numbers.
 *
 * A lasting perturbation turns the `lasting` settings, which are state. What is in force is those
 * with each timed hold applied in turn, worked out afresh after every change; so holds may overlap
 * and end in any order. */
#pragma once

#include "core/life/life.h"

typedef enum {
    /* One for each action. */
    PN_KNOB_SOURCE, /* the network's output that drives it */
    PN_KNOB_INVERTED,
    PN_KNOB_DISABLED,
    /* One for each observation. */
    PN_KNOB_DELAY, /* in steps */
    PN_KNOB_NOISE,
    PN_KNOB_NOISE_SEED,
    PN_KNOB_DROPOUT,
    PN_KNOB_DROPOUT_SEED,
    /* The network's. */
    PN_KNOB_FROZEN,
    PN_KNOB_WIRING_FROZEN,
    PN_KNOB_SILENCED,
    PN_KNOB_DRIVE,
    PN_KNOB_PARAMETER, /* at row * projections + projection */
    /* The body's, and the reward's. */
    PN_KNOB_SCALE,
    PN_KNOB_PUSH,
    PN_KNOB_CUE,
    PN_KNOB_REWARD,
    PN_KNOB_COUNT,
} pn_knob;

/* The largest magnitudes that a request or a saved life may give. */
#define PN_MAX_AMOUNT 1e6
#define PN_MAX_FACTOR 1e3

typedef struct {
    double *of[PN_KNOB_COUNT];
} pn_settings;

typedef struct {
    /* What the step loop needs to know of `now`. */
    bool actions_perturbed, sensors_perturbed, sensors_delayed;
    double extra_reward;

    size_t counts[PN_KNOB_COUNT];
    pn_settings built, lasting, now;
    pn_settings wanted;            /* scratch: what `now` is about to be */
    uint32_t saved[PN_KNOB_COUNT]; /* lasting settings past so many are as built, and not saved */
} pn_knobs;

bool pn_knobs_init(pn_life *life, pn_error *error);

/* Returns one array of the lasting settings to how it was built. */
void pn_knobs_restore(pn_knobs *knobs, pn_knob knob);

/* Returns a copy of the lasting settings, to be turned and then put in force. */
pn_settings *pn_knobs_draft(pn_knobs *knobs);

/* Hands the draft to the network and body. `restoring` is for after a load or before a birth: the
 * network is then not settled, and no setting is assumed to have survived. */
void pn_knobs_enforce(pn_life *life, bool restoring);
