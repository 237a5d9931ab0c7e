/* A network: built from its JSON description, then stepped by a life.
 *
 * One step is pn_network_sense, ticks_per_step ticks of pn_network_run, pn_network_act and
 * pn_network_reward. Everything that changes a network runs between pn_maths_enter and
 * pn_maths_leave. All of its memory belongs to the pn_state that it was built in.
 *
 * Neurons are numbered from 0 through the populations in the order of the description, and the
 * synapses of a projection by presynaptic neuron, then postsynaptic neuron, then contact. */
#pragma once

#include "core/base/channel.h"
#include "core/base/param.h"
#include "core/base/state.h"

typedef struct pn_network pn_network;

/* Writes the defaults into `description`, which must outlive the network, as must `interface` and
 * `clock`. Sets the clock's tick length. Wiring and first genes are drawn from the description's
 * `wiring_seed`, whose default is the clock's seed. The network is ready after pn_network_birth. */
pn_network *pn_network_new(cJSON *description, const pn_interface *interface, pn_clock *clock,
                           pn_state *state, pn_error *error);

/* The JSON Schema of a description. */
cJSON *pn_network_schema(void);

/* Sets every neuron, trace and weight to its value at birth, from the present genes. Allocates
 * nothing. Knobs keep their settings. */
void pn_network_birth(pn_network *network);

/* ---- Stepping ---- */

typedef struct {
    /* The neurons that fired in `tick`, in no set order. Not called for a tick without spikes. */
    void (*spikes)(void *context, int64_t tick, const uint32_t *neurons, size_t count);
    /* A synapse became functional or dormant at `tick`. */
    void (*rewired)(void *context, int64_t tick, int projection, uint32_t pre, uint32_t post,
                    bool born);
    void *context;
} pn_network_observer;

/* The observer is copied. Either function may be NULL. Observing changes no bits. */
void pn_network_observe(pn_network *network, pn_network_observer observer);

void pn_network_sense(pn_network *network, const double *observation);

/* Runs `ticks` ticks, all within one step, and moves the clock on. */
void pn_network_run(pn_network *network, int ticks);

/* Completes the latest tick's learning, which otherwise waits for the next tick. Call it before
 * anything but stepping. It changes nothing about the future. */
void pn_network_pause(pn_network *network);

/* Fills in every action. A network that has diverged gives one that is not finite. */
void pn_network_act(pn_network *network, double *action);

/* The reward of the step just ended, which modulates learning throughout the next. */
void pn_network_reward(pn_network *network, double reward);

/* ---- Looking ---- */

typedef struct {
    const char *name, *kind;
    uint32_t first, size; /* its neurons' numbers */
    bool spiking, input;
} pn_population_info;

typedef struct {
    const char *name, *rule;
    size_t synapses; /* potential ones */
    bool plastic;    /* its rule changes weights */
    bool rewires;    /* its synapses have a theta, and appear and retract */
} pn_projection_info;

typedef struct {
    uint32_t pre, post;
    float weight; /* 0 while dormant or barred */
    float theta;  /* NaN unless the projection rewires */
} pn_synapse;

int pn_network_population_count(const pn_network *network);
int pn_network_projection_count(const pn_network *network);
uint32_t pn_network_neuron_count(const pn_network *network);
pn_population_info pn_network_population(const pn_network *network, int population);
pn_projection_info pn_network_projection(const pn_network *network, int projection);

/* Fills in all of a projection's synapses. */
void pn_network_synapses(const pn_network *network, int projection, pn_synapse *synapses);

/* Fills in each neuron's output in the latest tick: 0 or 1 if it spikes. */
void pn_network_activity(const pn_network *network, float *activity);

/* Cheap enough to read every simulated second, and the same on every processor. Synapses are those
 * of plastic projections, or all of them if nothing is plastic. */
typedef struct {
    int64_t spikes, born, retracted; /* totals since birth; spikes of inputs are not counted */
    uint32_t spiking_neurons;        /* those whose spikes are counted */
    size_t potential, functional;
    double weight_norm; /* the Euclidean norm of the weights; not finite once they diverge */
    double mean_bias;   /* of the stochastic neurons; NaN if there are none */
} pn_network_health;

pn_network_health pn_network_check_health(const pn_network *network);

/* ---- What evolution tunes: state, and read by pn_network_birth ---- */

/* The genes, projection after projection. */
float *pn_network_genes(const pn_network *network, size_t *count);

/* A mean and then a deviation for each observation, used by inputs that normalise; NULL if none do.
 */
double *pn_network_normalisation(const pn_network *network);

/* ---- Changes from outside ----
 *
 * Call pn_network_settle first: it brings traces up to the present tick. That is itself a change of
 * state, so call it only at ticks that every replay shares, and never after a load. */
void pn_network_settle(pn_network *network);

/* Knobs are not state: a life sets them again after a load, and setting one has no other effect. */

/* Silencing masks a neuron's output after it is drawn. `drive` is added to its potential, or to its
 * input current; for a Poisson input, to its rate in Hz. */
void pn_network_set_neuron(pn_network *network, uint32_t neuron, bool silenced, float drive);

/* `everything` holds each slow variable: weights, theta, gradients, biases, the reward's averages.
 * `wiring` lets weights change, but no synapse appear or retract. */
void pn_network_set_frozen(pn_network *network, bool everything, bool wiring);

/* The PN_REAL parameters of a projection's rule that may change in a life, by row: NULL past the
 * last. `built` receives the description's value. */
const pn_param *pn_network_parameter(const pn_network *network, int projection, int row,
                                     double *built);
void pn_network_set_parameter(pn_network *network, int projection, int row, double value);

/* These change state. Each array has one element for each synapse of the projection. */

/* With `bar` 0, the chosen synapses lose their weight and their rule may regrow them. Otherwise
 * the bits of `bar` are set on them: while a synapse has any, it carries and learns nothing, and
 * pn_network_unbar brings it back as it was. */
void pn_network_cut(pn_network *network, int projection, const bool *chosen, uint8_t bar);
void pn_network_unbar(pn_network *network, uint8_t bar);

/* Adds to theta where a projection rewires, and to the weight elsewhere. */
void pn_network_jolt(pn_network *network, int projection, const float *offsets);

/* Moves each prior mean of a projection that rewires by a share of its way to theta. */
void pn_network_consolidate(pn_network *network, int projection, double share);
