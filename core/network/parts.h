/* The parts of a network, shared by the files of this layer.
 *
 * Each neuron has a slot: its place in the rows of spike bits and of activity. The stochastic
 * populations lie side by side from slot 0 and form the sheet. The Poisson populations follow, also
 * side by side. Every other population is a layer and starts a word of its own.
 *
 * A kind of population, rule or decoder is one file, and one row of a table in kinds.c. Its struct
 * starts with the common one below, and its parameter table reads into that struct. */
#pragma once

#include "core/kernels/kernels.h"
#include "core/network/network.h"

typedef struct pn_population pn_population;
typedef struct pn_projection pn_projection;
typedef struct pn_decoder pn_decoder;

/* ---- Populations ---- */

typedef enum { PN_IN_SHEET, PN_IN_POISSON, PN_IN_LAYER } pn_placement;

/* Any function may be NULL. */
typedef struct {
    pn_kind kind;
    size_t struct_size;
    pn_placement placement;
    bool spiking, input;
    bool (*check)(pn_population *population, cJSON *description, pn_error *error);
    void (*build)(pn_population *population);
    void (*birth)(pn_population *population); /* for what is not zero at birth */
    void (*sense)(pn_population *population); /* derives from network->sensed; changes no state */
    void (*tick)(pn_population *population);  /* of a layer */
    void (*end_step)(pn_population *population); /* of the sheet, which all tick as one */
} pn_population_kind;

struct pn_population {
    const pn_population_kind *kind;
    pn_network *network;
    const char *name, *owner; /* the owner of its fields */
    int size;
    uint32_t first, slot;
    pn_projection *inputs; /* the first of those that reach it through pn_population_current */
    float *current, *potential;
};

/* One population, or several that lie side by side. */
typedef struct {
    pn_population *head;
    uint32_t first, slot, size;
} pn_range;

/* ---- Projections ---- */

/* One of the two arrays, with an element for each synapse. */
typedef struct {
    const bool *cut;
    const float *offsets;
    double consolidation; /* or, with neither, the share of the way that prior means move */
} pn_edit;

/* What a way of storing synapses can do. The functions from `count_genes` on may be NULL. */
typedef struct {
    size_t struct_size;
    size_t bytes_per_pair, bytes_per_synapse; /* an upper estimate; a pair need not be connected */
    bool (*check)(pn_projection *projection, cJSON *description, pn_error *error);
    void (*build)(pn_projection *projection);
    void (*birth)(pn_projection *projection);
    /* Rebuilds what follows from state, bars and parameters; `changed` unless the state is new. */
    void (*derive)(pn_projection *projection, bool changed);
    void (*read)(const pn_projection *projection, pn_synapse *synapses);
    pn_weighing (*weigh)(const pn_projection *projection);
    void (*edit)(pn_projection *projection, const pn_edit *edit); /* followed by derive */
    size_t (*count_genes)(const pn_projection *projection);       /* in place of the rule's */
    void (*fold)(pn_projection *projection);                      /* every PN_FOLD_TICKS */
    void (*close)(pn_projection *projection, bool move_theta);    /* when the window closes */
} pn_storage;

enum { PN_FOLD_TICKS = 1024 };

typedef struct {
    pn_kind kind;
    const pn_storage *storage;
    const char *const *knobs; /* NULL-ended: the parameters that may change in a life */
    bool plastic, rewires;
    int genes; /* for each synapse */
} pn_rule;

struct pn_projection {
    const pn_rule *rule;
    pn_network *network;
    const char *name, *owner;
    const cJSON *description;
    int index;
    pn_range from, to;
    int delay;
    int psp; /* which of the sheet's two it feeds */
    double probability;
    int contacts;

    /* The wiring: pair number pre * to.size + post has pair_contacts[that] synapses. */
    uint8_t *pair_contacts;
    size_t synapse_count;
    uint8_t *bars;
    float *genes; /* rule->genes planes of synapse_count */

    /* Spikes reach the sheet through a fanout, whose rows start at a multiple of PN_LANES and so
     * have `lead` unused columns. Anything else is read as activity, through a matrix. */
    pn_fanout *fanout;
    size_t lead;
    const pn_matrix *matrix;
    pn_projection *next_input; /* of the same population */
};

/* ---- Decoders ---- */

typedef struct {
    pn_kind kind;
    size_t struct_size;
    int neurons_per_action; /* each action's share of the population is a multiple of this */
    bool (*check)(pn_decoder *decoder, pn_error *error);
    /* The command for its `index`th action, from the `share` neurons that start at `slot`. */
    double (*decode)(pn_decoder *decoder, int index, uint32_t slot);
} pn_decoder_kind;

struct pn_decoder {
    const pn_decoder_kind *kind;
    pn_network *network;
    const char *owner;
    pn_population *population;
    int action_count;
    int *actions;
    uint32_t share;
    double scale, smoothing;
    double *previous; /* of each action */
};

/* ---- The whole ---- */

/* What synaptic sampling remembers of the ticks since its traces were last brought up to date. */
typedef struct {
    uint32_t ticks;  /* between moves of theta; 0 if nothing samples */
    uint32_t filled; /* rows of `surprise` in use */
    uint32_t modulator_count;
    float *surprise, *modulator;
} pn_window;

typedef struct {
    int kind;
    double tau_s, alpha, baseline, floor;
    double keep; /* of the averages, in one step */
    double mean, deviation, value;
} pn_modulator;

typedef struct {
    void *data;
    size_t bytes;
} pn_block;

struct pn_network {
    const pn_kernels *kernels;
    const pn_interface *interface;
    pn_clock *clock;
    pn_state *state;
    uint64_t wiring_seed;
    double tick_s;

    int population_count, projection_count, decoder_count, fanout_count, layer_count;
    pn_population **populations, **layers;
    pn_projection **projections;
    pn_decoder **decoders;
    pn_fanout *fanouts;
    pn_delivery *deliveries; /* one for each delay */
    int delivery_count;
    bool has_end_step, has_learning;

    uint32_t neuron_count, slot_count;
    uint32_t *neuron_of_slot, *slot_of_neuron;
    pn_ring spikes, activity; /* the second has no rows unless something reads it */
    bool sheet_is_read;       /* as activity: the sheet's or the Poisson inputs' */
    double *sensed, *normalisation;
    float *genes;
    size_t gene_count;

    pn_sheet sheet;
    uint32_t sheet_size;
    pn_projection *sheet_inputs; /* those without a fanout */
    float *sheet_current;
    uint32_t poisson_slot, poisson_size; /* the size is padded */
    uint16_t *chances;
    uint32_t *sheet_noise, *poisson_noise;
    pn_window window;
    pn_modulator modulator;

    int64_t spike_total, born, retracted;
    uint32_t diverged;

    /* Knobs; the arrays are by slot. */
    bool frozen, wiring_frozen;
    uint64_t *audible;
    float *gate, *drive;

    /* Derived; pn_network_forget resets them. */
    int64_t next_chore;
    bool sense_is_stale, noise_is_stale;
    bool learning_is_due; /* the latest tick's, which waits to be fused with the next one's sums */

    pn_block *zeroed; /* at birth */
    int zeroed_count, zeroed_capacity;
    pn_network_observer observer;
    uint32_t *fired; /* for the observer */
};

extern const pn_kind *const pn_population_kinds[], *const pn_rules[], *const pn_decoder_kinds[];

/* ---- network.c ---- */

/* Memory that birth sets to zero, declared as a field of `owner` unless that is NULL. */
void *pn_network_dynamic(pn_network *network, const char *owner, const char *name, pn_scalar type,
                         size_t count);

/* "kind/name", kept as long as the network. */
const char *pn_network_owner(pn_network *network, const char *kind, const char *name);

/* Whole ticks, from `least` to `most`. */
bool pn_network_ticks(const pn_network *network, pn_duration duration, const char *key, int least,
                      int most, int *ticks, pn_error *error);

/* ---- populations.c ---- */

bool pn_populations_read(pn_network *network, cJSON *populations, pn_error *error);
pn_population *pn_population_find(const pn_network *network, const char *name, const char *key,
                                  pn_error *error);

/* Gives a rate or LIF population its arrays. */
pn_layer pn_population_make_layer(pn_population *population);

/* ---- projections.c ---- */

extern const pn_param pn_projection_params[];
bool pn_projections_read(pn_network *network, cJSON *projections, pn_error *error);
void pn_projections_build(pn_network *network);
pn_key pn_projection_key(const pn_projection *projection, pn_purpose purpose);

/* Has the projection's spikes delivered as rows of the matrix that is returned. */
float *pn_projection_make_fanout(pn_projection *projection);

/* ---- deliveries.c ---- */

void pn_deliveries_build(pn_network *network);

/* ---- decoders.c ---- */

extern const pn_param pn_decoder_params[];
bool pn_decoders_read(pn_network *network, cJSON *decoders, pn_error *error);
bool pn_decoder_needs_spikes(pn_decoder *decoder, pn_error *error);

/* ---- rings.c ---- */

/* Makes the rings deep enough to look `ticks` back. Only before pn_rings_build. */
void pn_ring_need(pn_ring *ring, int ticks);
bool pn_rings_build(pn_network *network, pn_error *error);

static inline float *pn_activity_at(const pn_network *network, int ticks_ago, uint32_t slot) {
    return (float *)pn_ring_row(&network->activity, network->clock->tick - ticks_ago) + slot;
}

/* out = in + the weighted sum of what reaches a projection's matrix in this tick. */
static inline void pn_projection_forward(const pn_projection *projection, const float *in,
                                         float *out) {
    const pn_network *network = projection->network;
    const pn_matrix *matrix = projection->matrix;
    uint32_t from = projection->from.slot;
    const float *pre = pn_activity_at(network, projection->delay, from);
    const float *last_pre = pn_activity_at(network, projection->delay + 1, from);
    const float *last_post = pn_activity_at(network, 1, projection->to.slot);
    if (matrix->lazy.spiked)
        network->kernels->pass_lazily(matrix, network->learning_is_due ? last_pre : NULL, last_post,
                                      pre, in, out);
    else if (network->learning_is_due && matrix->change)
        network->kernels->learn(matrix, last_pre, last_post, pre, in, out);
    else
        network->kernels->forward(matrix, pre, in, out);
}

/* The input current of a layer in this tick. */
static inline const float *pn_population_current(const pn_population *population) {
    const float *current = population->network->drive + population->slot;
    for (const pn_projection *input = population->inputs; input; input = input->next_input) {
        pn_projection_forward(input, current, population->current);
        current = population->current;
    }
    return current;
}

/* The spikes of `count` neurons in the step just ended. */
static inline int pn_spikes_in_step(const pn_network *network, uint32_t slot, uint32_t count) {
    const pn_clock *clock = network->clock;
    size_t first = slot / PN_WORD_BITS;
    size_t last = (slot + count - 1) / PN_WORD_BITS;
    uint64_t from = ~UINT64_C(0) << slot % PN_WORD_BITS;
    uint64_t to = ~UINT64_C(0) >> (0 - slot - count) % PN_WORD_BITS;
    int spikes = 0;
    for (int64_t tick = clock->tick - clock->ticks_per_step; tick < clock->tick; tick++) {
        const uint64_t *row = pn_ring_row(&network->spikes, tick);
        uint64_t bits = row[first] & from;
        for (size_t word = first; G_UNLIKELY(word < last); bits = row[++word])
            spikes += __builtin_popcountll(bits);
        spikes += __builtin_popcountll(bits & to);
    }
    return spikes;
}

/* ---- step.c ---- */

void pn_network_forget(pn_network *network);
