/* Reward-based synaptic sampling (Kappel, Legenstein, Habenschuss, Hsieh and Maass, 2018).
 *
 * Each potential synapse has a parameter theta, an eligibility e and a gradient estimate g. With y
 * the presynaptic PSP, z - p the postsynaptic surprise and m the modulator, in every tick:
 *
 *   w = exp(theta - theta_offset) if theta > 0, else 0, and then e = g = 0
 *   e <- exp(-tick / tau_e) e + w y (z - p)
 *   g <- exp(-tick / tau_g) g + m e
 *
 * and at every update, with h = beta * update and a standard normal xi:
 *
 *   theta += h ((prior_mean - theta) / prior_sd^2 + clip(gain * g * tick / 1 ms)) + sqrt(2 T h) xi
 *
 * within [theta_min, theta_max]. Without reward theta settles to the prior's mean, with variance
 * T prior_sd^2. The weights stand still between updates and e and g are linear in y (z - p), so
 * their ticks are summed once for each window (window.h) and pair, with the same result.
 *
 * The Laplace prior pulls with sign(prior_mean - theta) / prior_sd instead, and theta settles to
 * the variance 2 (T prior_sd)^2. Hamiltonian dynamics (Yu, Kappel, Legenstein, Song, Chen and
 * Maass, 2016) pass the move above through a momentum v, and leave that law as it is:
 *
 *   v += (1 - exp(-update / tau_m)) (move - v),  theta += v
 *
 * priors.h has the means of single synapses. T and beta start at their boost times their value, and
 * approach it with the time constant anneal_s. */
#include <string.h>

#include "core/base/maths.h"
#include "core/network/rules/priors.h"

enum { CHEAP, GAUSSIAN };
static const char *const noise_names[] = {"cheap", "gaussian", NULL};
static const char *const prior_names[] = {"gaussian", "laplace", NULL};
static const char *const dynamics_names[] = {"langevin", "hamiltonian", NULL};

typedef struct {
    pn_projection common;
    double beta_per_s, temperature, prior_mean, prior_sd, gradient_gain, gradient_clip;
    double tau_e_s, tau_g_s, theta_offset, theta_min, theta_max, theta_mean, theta_sd;
    double tau_m_s, temperature_boost, beta_boost, anneal_s;
    int noise, prior, dynamics;
    bool scaffold;

    pn_contacts layout;
    pn_priors priors;
    pn_sweep sweep;
    uint16_t *live;
    float *sums[PN_TRACES], *factor[PN_TRACES];
    float *slow, *fast;             /* the presynaptic traces when the window opened */
    float *slow_after, *fast_after; /* what is left of a spike after so many ticks */
} sampling;

static const pn_param params[] = {
    {"contacts", PN_INT, offsetof(pn_projection, contacts), "5", 1, PN_MAX_CONTACTS,
     "The possible synapses between two neurons, each of which exists with `probability`."},
    {PN_PARAM(sampling, beta_per_s, PN_REAL), "1e-4", 0, 1, "The learning rate."},
    {PN_PARAM(sampling, temperature, PN_REAL), "0.1", 0, 100, "T, which scales the noise."},
    {PN_PARAM(sampling, prior_mean, PN_REAL), "0", -10, 10, "The mean of the prior over theta."},
    {PN_PARAM(sampling, prior_sd, PN_REAL), "1.4", 0.01, 1e6, "Its deviation."},
    {PN_PARAM(sampling, gradient_gain, PN_REAL), "0.02", 0, 1e6, "Multiplies the reward gradient."},
    {PN_PARAM(sampling, gradient_clip, PN_REAL), "4", 0, 1e6, "The largest size of that product."},
    {PN_PARAM(sampling, tau_e_s, PN_REAL), "0.5", 0.001, 1e4,
     "The time constant of the eligibility."},
    {PN_PARAM(sampling, tau_g_s, PN_REAL), "50", 0.001, 1e4,
     "The time constant of the gradient estimate."},
    {PN_PARAM(sampling, theta_offset, PN_REAL), "3", -10, 20, "The theta of a weight of 1."},
    {PN_PARAM(sampling, theta_min, PN_REAL), "-2", -20, 0, "The least theta."},
    {PN_PARAM(sampling, theta_max, PN_REAL), "5", 0, 20, "The greatest theta."},
    {PN_PARAM(sampling, theta_mean, PN_REAL), "-0.5", -20, 20, "The mean of theta at birth."},
    {PN_PARAM(sampling, theta_sd, PN_REAL), "0.5", 0, 20, "Its deviation at birth."},
    {PN_PARAM(sampling, noise, PN_CHOICE), "\"cheap\"", 0, 0,
     "`cheap` draws xi as the sum of two uniform bytes, which theta adds up to the same law.",
     noise_names},
    {PN_PARAM(sampling, prior, PN_CHOICE), "\"gaussian\"", 0, 0,
     "The shape of the prior. For `laplace`, `prior_sd` is its scale.", prior_names},
    {PN_PARAM(sampling, dynamics, PN_CHOICE), "\"langevin\"", 0, 0,
     "`hamiltonian` gives theta a momentum.", dynamics_names},
    {PN_PARAM(sampling, tau_m_s, PN_REAL), "50", 0.001, 1e6, "The time constant of that."},
    {PN_PARAM(sampling, temperature_boost, PN_REAL), "1", 0, 100, "Multiplies T at birth."},
    {PN_PARAM(sampling, beta_boost, PN_REAL), "1", 0, 100, "Multiplies beta at birth."},
    {PN_PARAM(sampling, anneal_s, PN_REAL), "3600", 0.001, 1e9,
     "The time constant with which both boosts fade."},
    {PN_PARAM(sampling, scaffold, PN_BOOL), "false", 0, 0,
     "Gives it genes: a prior mean for each pair of neurons, and factors of T and beta."},
    {0},
};

static const char *const knobs[] = {
    "beta_per_s",    "temperature", "prior_mean", "prior_sd", "gradient_gain",
    "gradient_clip", "tau_e_s",     "tau_g_s",    "tau_m_s",  NULL};

static bool check(pn_projection *p, G_GNUC_UNUSED cJSON *description, pn_error *error) {
    if (!p->from.head->kind->spiking)
        return pn_fail_at(error, "from", "sampling synapses carry spikes, and \"%s\" has none",
                          p->from.head->name);
    if (p->to.head->kind->placement != PN_IN_SHEET)
        return pn_fail_at(error, "to",
                          "sampling synapses end on stochastic neurons, and \"%s\" is %s",
                          p->to.head->name, p->to.head->kind->kind.name);
    pn_ring_need(&p->network->spikes, p->delay);
    return true;
}

static float *powers(const pn_network *network, float decay) {
    float *table = PN_ALLOC(network->state, float, network->window.ticks + 1);
    double power = 1;
    for (uint32_t ticks = 0; ticks <= network->window.ticks && power > 1e-30; ticks++) {
        table[ticks] = (float)power;
        power *= decay;
    }
    return table;
}

/* The list holds a spike of every neuron in every 32 ticks. More close the window early. */
static void build_arrivals(pn_projection *p) {
    const pn_network *network = p->network;
    pn_fanout *fanout = p->fanout;
    fanout->arrival_limit = p->from.size * (network->window.ticks / 32 + 1);
    fanout->arrivals = pn_state_declare(network->state, p->owner, "arrivals",
                                        (pn_field){.type = PN_U32,
                                                   .columns = 2,
                                                   .rows = fanout->arrival_limit + p->from.size,
                                                   .rows_used = &fanout->arrival_count});
}

static void build(pn_projection *p) {
    sampling *self = (sampling *)p;
    pn_network *network = p->network;
    pn_state *state = network->state;
    float *summed = pn_projection_make_fanout(p);
    build_arrivals(p);
    self->layout = pn_contacts_lay_out(p);
    self->live = PN_ALLOC(state, uint16_t, self->layout.row_count);
    for (int k = 0; k < PN_TRACES; k++) {
        self->sums[k] = PN_ALLOC(state, float, p->from.size * p->fanout->columns + 1);
        self->factor[k] = PN_ALLOC(state, float, network->window.ticks);
    }
    self->slow = pn_network_dynamic(network, p->owner, "slow", PN_F32, p->from.size);
    self->fast = pn_network_dynamic(network, p->owner, "fast", PN_F32, p->from.size);
    self->slow_after = powers(network, network->sheet.psp[p->psp].slow_decay);
    self->fast_after = powers(network, network->sheet.psp[p->psp].fast_decay);
    self->sweep = (pn_sweep){
        .groups = self->layout.groups,
        .live = self->live,
        .functional = PN_ALLOC(state, uint16_t, self->layout.row_count),
        .summed = summed,
        .theta_offset = (float)self->theta_offset,
        .theta_min = (float)self->theta_min,
        .theta_max = (float)self->theta_max,
        .sums = {self->sums[PN_ELIGIBILITY], self->sums[PN_GRADIENT]},
        .gaussian = self->noise == GAUSSIAN,
        .context = p,
    };
    self->sweep.theta = pn_contacts_declare(&self->layout, "theta");
    self->sweep.trace[PN_ELIGIBILITY] = pn_contacts_declare(&self->layout, "eligibility");
    self->sweep.trace[PN_GRADIENT] = pn_contacts_declare(&self->layout, "gradient");
    if (self->dynamics)
        self->sweep.momentum = pn_contacts_declare(&self->layout, "momentum");
    pn_priors_declare(&self->priors, &self->layout);
}

static size_t count_genes(const pn_projection *p) {
    return ((const sampling *)p)->scaffold ? pn_scaffold_genes(p) : 0;
}

static void report_rewiring(void *context, uint32_t pair, bool born) {
    const pn_projection *p = context;
    const pn_network_observer *observer = &p->network->observer;
    observer->rewired(observer->context, p->network->clock->tick, p->index,
                      p->from.first + pair / p->to.size, p->to.first + pair % p->to.size, born);
}

/* `counted` is false where the state is new, so that no synapse was born or retracted. */
static void sweep(sampling *self, bool add_window, bool move_theta, bool counted) {
    pn_network *network = self->common.network;
    pn_sweep *s = &self->sweep;
    s->prior_shift = pn_priors_shifts(&self->priors);
    s->add_window = add_window;
    s->move_theta = move_theta;
    s->rewired = counted && network->observer.rewired ? report_rewiring : NULL;
    network->kernels->sweep(s);
    network->born += counted ? s->born : 0;
    network->retracted += counted ? s->retracted : 0;
}

/* Also brings a loaded theta within the range of the exponential. */
static void mark_live(void *context, size_t synapse, size_t place) {
    const sampling *self = context;
    float *theta = &self->sweep.theta[place];
    *theta = CLAMP(*theta, self->sweep.theta_min, self->sweep.theta_max);
    if (!self->common.bars[synapse])
        self->live[place / PN_LANES] |= (uint16_t)(1U << place % PN_LANES);
}

static void derive(pn_projection *p, bool changed) {
    sampling *self = (sampling *)p;
    memset(self->live, 0, self->layout.row_count * sizeof *self->live);
    pn_contacts_visit(&self->layout, mark_live, self);
    sweep(self, false, false, changed);
}

/* The draws wait in the array of gradients. */
static void place_theta(void *context, size_t synapse, size_t place) {
    const sampling *self = context;
    const float *shifts = pn_priors_shifts(&self->priors);
    self->sweep.theta[place] =
        (float)(self->theta_mean + self->theta_sd * self->sweep.trace[PN_GRADIENT][synapse]) +
        (shifts ? shifts[place] : 0);
}

static void birth(pn_projection *p) {
    sampling *self = (sampling *)p;
    float *draws = self->sweep.trace[PN_GRADIENT];
    pn_normals(pn_projection_key(p, PN_NOISE_BIRTH), 0, draws, p->synapse_count);
    pn_priors_birth(&self->priors, self->scaffold);
    pn_contacts_visit(&self->layout, place_theta, self);
    memset(draws, 0, p->synapse_count * sizeof *draws);
    derive(p, false);
}

/* How much the product y (z - p) of each tick counts towards e and g at the end of the window. */
static void weigh_ticks(sampling *self) {
    const pn_network *network = self->common.network;
    double keep_e = pn_exp(-network->tick_s / self->tau_e_s);
    double keep_g = pn_exp(-network->tick_s / self->tau_g_s);
    double gain = network->sheet.psp[self->common.psp].gain;
    double left_e = 1;
    double left_g = 1;
    double into_g = 0;
    for (uint32_t t = network->window.filled; t-- > 0;) {
        into_g = left_g * network->window.modulator[t] + keep_e * into_g;
        self->factor[PN_ELIGIBILITY][t] = (float)(gain * left_e);
        self->factor[PN_GRADIENT][t] = (float)(gain * into_g);
        left_e *= keep_e;
        left_g *= keep_g;
    }
    self->sweep.decay[PN_ELIGIBILITY] = (float)left_e;
    self->sweep.decay[PN_GRADIENT] = (float)left_g;
    self->sweep.carry = (float)(keep_e * into_g);
}

static void correlate(sampling *self) {
    const pn_projection *p = &self->common;
    const pn_network *network = p->network;
    const pn_psp *psp = &network->sheet.psp[p->psp];
    network->kernels->correlate(&(pn_correlation){
        .ticks = network->window.filled,
        .rows = p->from.size,
        .columns = p->fanout->columns,
        .surprise = network->window.surprise + p->to.slot - p->lead,
        .surprise_stride = network->sheet.size,
        .factor = {self->factor[PN_ELIGIBILITY], self->factor[PN_GRADIENT]},
        .slow_decay = psp->slow_decay,
        .fast_decay = psp->fast_decay,
        .slow = self->slow,
        .fast = self->fast,
        .arrivals = p->fanout->arrivals,
        .arrival_count = p->fanout->arrival_count,
        .sums = {self->sums[PN_ELIGIBILITY], self->sums[PN_GRADIENT]},
    });
}

static void advance_presynaptic(sampling *self) {
    const pn_fanout *fanout = self->common.fanout;
    uint32_t ticks = self->common.network->window.filled;
    for (uint32_t pre = 0; pre < fanout->size; pre++) {
        self->slow[pre] *= self->slow_after[ticks];
        self->fast[pre] *= self->fast_after[ticks];
    }
    for (uint32_t i = 0; i < fanout->arrival_count; i++) {
        pn_arrival arrival = fanout->arrivals[i];
        self->slow[arrival.pre] += self->slow_after[ticks - 1 - arrival.stamp];
        self->fast[arrival.pre] += self->fast_after[ticks - 1 - arrival.stamp];
    }
}

static double factor_of(const sampling *self, double boost, int gene) {
    const pn_clock *clock = self->common.network->clock;
    double left = boost == 1 ? 0 : pn_exp(-pn_clock_seconds(clock, clock->tick) / self->anneal_s);
    return (1 + (boost - 1) * left) *
           (self->scaffold ? pn_scaffold_factor(&self->common, gene) : 1);
}

static void prepare_move(sampling *self) {
    const pn_network *network = self->common.network;
    pn_sweep *s = &self->sweep;
    double update_s = network->tick_s * network->window.ticks;
    double step = self->beta_per_s * factor_of(self, self->beta_boost, PN_BETA_GENE) * update_s;
    double temperature =
        self->temperature * factor_of(self, self->temperature_boost, PN_TEMPERATURE_GENE);
    s->key = pn_projection_key(&self->common, PN_NOISE_SYNAPSE);
    s->update = (uint64_t)network->clock->tick / network->window.ticks;
    s->hold_wiring = network->wiring_frozen;
    s->laplace = self->prior;
    s->momentum_share = s->momentum ? (float)(1 - pn_exp(-update_s / self->tau_m_s)) : 0;
    s->step = (float)step;
    s->prior_mean = (float)self->prior_mean;
    s->prior_precision = (float)(1 / (self->prior_sd * (s->laplace ? 1 : self->prior_sd)));
    s->gradient_gain = (float)(self->gradient_gain * network->tick_s * 1000);
    s->gradient_clip = (float)self->gradient_clip;
    s->noise_sd = (float)sqrt(2 * temperature * step);
}

static void close_window(pn_projection *p, bool move_theta) {
    sampling *self = (sampling *)p;
    if (!p->network->frozen) {
        weigh_ticks(self);
        correlate(self);
        prepare_move(self);
        sweep(self, true, move_theta, true);
    }
    advance_presynaptic(self);
}

typedef struct {
    const sampling *self;
    pn_synapse *synapses;
    const pn_edit *edit;
} visitor;

static void read_one(void *context, size_t synapse, size_t place) {
    const visitor *v = context;
    const pn_sweep *s = &v->self->sweep;
    bool functional = s->functional[place / PN_LANES] >> place % PN_LANES & 1;
    v->synapses[synapse].weight = functional ? (float)pn_exp(s->theta[place] - s->theta_offset) : 0;
    v->synapses[synapse].theta = s->theta[place];
}

static void read_synapses(const pn_projection *p, pn_synapse *synapses) {
    const sampling *self = (const sampling *)p;
    pn_contacts_visit(&self->layout, read_one, &(visitor){self, .synapses = synapses});
}

/* A cut synapse starts again from the mean theta of birth, and dormant in any case. */
static void edit_one(void *context, size_t synapse, size_t place) {
    const visitor *v = context;
    float *theta = &v->self->sweep.theta[place];
    if (v->edit->offsets)
        *theta += v->edit->offsets[synapse];
    else if (v->edit->cut[synapse] && *theta > 0)
        *theta = (float)MIN(v->self->theta_mean, 0);
}

static void edit(pn_projection *p, const pn_edit *change) {
    sampling *self = (sampling *)p;
    if (change->offsets || change->cut)
        pn_contacts_visit(&self->layout, edit_one, &(visitor){self, .edit = change});
    else
        pn_priors_consolidate(&self->priors, self->sweep.theta, self->prior_mean,
                              change->consolidation);
}

static pn_weighing weigh(const pn_projection *p) {
    return ((const sampling *)p)->sweep.weighing;
}

static const pn_storage storage = {
    .struct_size = sizeof(sampling),
    .bytes_per_pair = 29,
    .bytes_per_synapse = 22,
    .check = check,
    .build = build,
    .birth = birth,
    .derive = derive,
    .read = read_synapses,
    .weigh = weigh,
    .edit = edit,
    .count_genes = count_genes,
    .close = close_window,
};

const pn_rule pn_sampling = {
    {"sampling", "Reward-based synaptic sampling, which rewires for life.", params},
    &storage,
    knobs,
    .plastic = true,
    .rewires = true,
};
