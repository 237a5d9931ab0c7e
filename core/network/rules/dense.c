#include "core/network/rules/dense.h"

#include <math.h>
#include <string.h>

const char *const pn_bound_names[] = {
    [PN_UNBOUNDED] = "none",
    [PN_CLIP] = "clip",
    [PN_NORMALISE] = "normalise",
    [PN_LEAK] = "leak",
    NULL,
};

const char *const pn_plastic_knobs[] = {"rate", "leak", "limit", NULL};

static const pn_dense_rule *rule_of(const pn_dense *self) {
    return (const pn_dense_rule *)self->common.rule;
}

static int coefficient_count(const pn_dense *self) {
    return rule_of(self)->rule.genes - 1 - rule_of(self)->has_gain;
}

static bool takes_spikes(const pn_projection *p) {
    return !p->rule->plastic && p->from.head->kind->spiking &&
           p->to.head->kind->placement == PN_IN_SHEET;
}

static bool check(pn_projection *p, cJSON *description, G_GNUC_UNUSED pn_error *error) {
    pn_dense *self = (pn_dense *)p;
    pn_network *network = p->network;
    if (!pn_json_get(description, "weight_sd"))
        self->weight_sd = self->weight_gain / sqrt(MAX(p->from.size * p->probability, 1));
    pn_ring_need(takes_spikes(p) ? &network->spikes : &network->activity,
                 p->delay + p->rule->plastic);
    network->sheet_is_read |= !takes_spikes(p) && (p->from.head->kind->placement != PN_IN_LAYER ||
                                                   p->to.head->kind->placement != PN_IN_LAYER);
    return true;
}

static void draw_genes(pn_dense *self) {
    const pn_projection *p = &self->common;
    size_t count = p->synapse_count;
    pn_normals(pn_projection_key(p, PN_NOISE_BIRTH), 0, p->genes, count * (size_t)p->rule->genes);
    for (size_t s = 0; s < count; s++) {
        double weight = self->weight_mean + self->weight_sd * p->genes[s];
        p->genes[s] = weight * self->weight_mean < 0 ? 0 : (float)weight;
    }
    for (size_t i = count; i < count * (size_t)p->rule->genes; i++)
        p->genes[i] *= (float)self->gene_sd;
}

static bool is_transposed(const pn_projection *p) {
    return p->to.size <= PN_LANES / 4 && p->from.size > PN_LANES / 2;
}

static bool is_lazy(const pn_dense *self) {
    const pn_projection *p = &self->common;
    return p->rule->plastic && rule_of(self)->update == PN_ABCD && p->from.head->kind->spiking &&
           (self->bound == PN_UNBOUNDED || self->bound == PN_LEAK) && !is_transposed(p);
}

/* Spikes visit whole rows, and a transposed matrix is summed by them. */
static pn_matrix shape_of(size_t rows, size_t columns, bool by_rows) {
    if (by_rows || columns <= PN_PANEL)
        return (pn_matrix){rows, columns, columns, PN_PANEL, rows * columns};
    return (pn_matrix){rows, columns, PN_PANEL, rows * PN_PANEL,
                       rows * pn_round_up(columns, PN_PANEL)};
}

static void lay_out(pn_dense *self) {
    pn_projection *p = &self->common;
    pn_state *state = p->network->state;
    pn_matrix *m = &self->matrix;
    if (takes_spikes(p)) {
        float *weights = pn_projection_make_fanout(p);
        *m = shape_of(p->from.size, p->fanout->columns, true);
        m->base = weights;
    } else {
        bool transposed = is_transposed(p);
        *m = shape_of(transposed ? p->to.size : p->from.size,
                      pn_round_up(transposed ? p->from.size : p->to.size, PN_LANES),
                      transposed || is_lazy(self));
        m->transposed = transposed;
        m->base = PN_ALLOC(state, float, m->size);
        p->matrix = m;
    }
    uint32_t *place = self->places = PN_ALLOC(state, uint32_t, p->synapse_count);
    for (size_t pre = 0; pre < p->from.size; pre++)
        for (size_t post = 0; post < p->to.size; post++)
            if (p->pair_contacts[pre * p->to.size + post])
                *place++ = (uint32_t)(m->transposed ? pn_matrix_place(m, post, pre)
                                                    : pn_matrix_place(m, pre, p->lead + post));
}

static void reorder(const void *context, void *data, void *canonical, G_GNUC_UNUSED size_t size,
                    bool saving) {
    const pn_dense *self = context;
    float *placed = data;
    float *listed = canonical;
    for (size_t s = 0; s < self->common.synapse_count; s++) {
        if (saving)
            listed[s] = placed[self->places[s]];
        else
            placed[self->places[s]] = listed[s];
    }
}

static void build_plasticity(pn_dense *self) {
    const pn_projection *p = &self->common;
    pn_network *network = p->network;
    pn_matrix *m = &self->matrix;
    m->update = rule_of(self)->update;
    m->bound = (pn_bound)self->bound;
    m->change = pn_network_dynamic(network, NULL, NULL, PN_F32, m->size);
    pn_state_declare(network->state, p->owner, "change",
                     (pn_field){.type = PN_F32,
                                .data = m->change,
                                .columns = p->synapse_count,
                                .reorder = reorder,
                                .context = self});
    m->scratch = PN_ALLOC(network->state, float, pn_round_up(p->to.size, PN_LANES));
    self->parked = pn_network_dynamic(network, p->owner, "parked", PN_F32, p->synapse_count);
    for (int k = 0; k < coefficient_count(self); k++)
        m->coefficient[k] = PN_ALLOC(network->state, float, m->size);
    if (m->update == PN_STDP) {
        m->pre_trace = pn_network_dynamic(network, p->owner, "pre_trace", PN_F32, p->from.size);
        m->post_trace = pn_network_dynamic(network, p->owner, "post_trace", PN_F32, p->to.size);
    }
    if (is_lazy(self))
        m->lazy = (pn_lazy){pn_network_dynamic(network, p->owner, "left", PN_F32, p->from.size),
                            pn_network_dynamic(network, p->owner, "posts", PN_F32, p->to.size),
                            pn_network_dynamic(network, p->owner, "ticks", PN_F32, 1),
                            PN_ALLOC(network->state, uint32_t, m->rows + PN_LANES)};
    self->folds = m->bound == PN_UNBOUNDED && m->update != PN_OJA_TRACE;
}

static void build(pn_projection *p) {
    pn_dense *self = (pn_dense *)p;
    draw_genes(self);
    lay_out(self);
    self->folded = pn_network_dynamic(p->network, p->owner, "folded", PN_F64, p->synapse_count);
    if (p->rule->plastic)
        build_plasticity(self);
}

/* Fills the matrix as if nothing were folded or barred. This is most of the cost of a birth. */
static void birth(pn_projection *p) {
    pn_dense *self = (pn_dense *)p;
    pn_matrix *m = &self->matrix;
    size_t count = p->synapse_count;
    const pn_kernels *kernels = p->network->kernels;
    kernels->place(m, self->places, count, p->genes, NULL, 1, m->base);
    if (!p->rule->plastic)
        return;

    float rate = (float)self->rate;
    const float *gains = rule_of(self)->has_gain ? p->genes + count : NULL;
    for (int k = 0; k < coefficient_count(self); k++) {
        const float *genes =
            p->genes + (size_t)(p->rule->genes - coefficient_count(self) + k) * count;
        kernels->place(m, self->places, count, genes, gains, m->lazy.spiked ? 1 : rate,
                       m->coefficient[k]);
    }
    m->rate = rate;
    m->keep = (float)(1 - self->leak);
    m->limit = (float)self->limit;
    m->trace_keep = (float)self->trace_keep;
    m->amplitude = self->soft_limit > 0 ? (float)self->soft_limit : 1;
    m->amplitude_per_weight = self->soft_limit > 0 ? 1 : 0;
}

static void set_base(pn_dense *self, size_t s) {
    const pn_projection *p = &self->common;
    self->matrix.base[self->places[s]] = p->bars[s] ? 0 : (float)(p->genes[s] + self->folded[s]);
}

/* Makes `change` the true change. That rounds, so looking at a life must not do it. */
static void catch_up(pn_dense *self) {
    pn_matrix *m = &self->matrix;
    if (!m->lazy.spiked)
        return;
    self->common.network->kernels->catch_up(m, m->change);
    for (size_t row = 0; row < m->rows; row++)
        m->lazy.left[row] = 1;
    memset(m->lazy.posts, 0, m->columns * sizeof *m->lazy.posts);
    *m->lazy.ticks = 0;
}

static void derive(pn_projection *p, bool changed) {
    pn_dense *self = (pn_dense *)p;
    pn_matrix *m = &self->matrix;
    if (changed)
        catch_up(self);
    birth(p);
    for (size_t s = 0; s < p->synapse_count; s++) {
        set_base(self, s);
        for (int k = 0; p->bars[s] && k < coefficient_count(self); k++)
            m->coefficient[k][self->places[s]] = 0;
        if (changed && m->change) {
            float change = m->change[self->places[s]] + self->parked[s];
            m->change[self->places[s]] = p->bars[s] ? 0 : change;
            self->parked[s] = p->bars[s] ? change : 0;
        }
    }
}

static void fold(pn_projection *p) {
    pn_dense *self = (pn_dense *)p;
    catch_up(self);
    for (size_t s = 0; self->folds && s < p->synapse_count; s++) {
        float *change = &self->matrix.change[self->places[s]];
        self->folded[s] += *change;
        *change = 0;
        set_base(self, s);
    }
}

static void read_weights(const pn_projection *p, pn_synapse *synapses) {
    const pn_dense *self = (const pn_dense *)p;
    const pn_matrix *m = &self->matrix;
    g_autofree float *caught_up = m->lazy.spiked ? g_new(float, m->size) : NULL;
    if (caught_up)
        p->network->kernels->catch_up(m, caught_up);
    const float *change = caught_up ? caught_up : m->change;
    for (size_t s = 0; s < p->synapse_count; s++)
        synapses[s].weight = m->base[self->places[s]] + (change ? change[self->places[s]] : 0);
}

static pn_weighing weigh(const pn_projection *p) {
    return p->network->kernels->weigh(&((const pn_dense *)p)->matrix);
}

/* A plastic weight moves by its change, so that a leak brings it back. */
static void jolt(pn_projection *p, size_t synapse, float offset) {
    pn_dense *self = (pn_dense *)p;
    if (self->matrix.change)
        self->matrix.change[self->places[synapse]] += offset;
    else
        self->folded[synapse] += offset;
}

static void cut(pn_projection *p, size_t synapse) {
    pn_dense *self = (pn_dense *)p;
    if (self->matrix.change) {
        self->matrix.change[self->places[synapse]] = 0;
        self->parked[synapse] = -(float)(p->genes[synapse] + self->folded[synapse]);
    } else {
        self->folded[synapse] = -p->genes[synapse];
    }
}

static void edit(pn_projection *p, const pn_edit *change) {
    catch_up((pn_dense *)p);
    for (size_t synapse = 0; synapse < p->synapse_count; synapse++) {
        if (change->offsets)
            jolt(p, synapse, change->offsets[synapse]);
        else if (change->cut[synapse])
            cut(p, synapse);
    }
}

const pn_storage pn_dense_storage = {
    .struct_size = sizeof(pn_dense),
    .bytes_per_pair = 25,
    .bytes_per_synapse = 41,
    .check = check,
    .build = build,
    .birth = birth,
    .derive = derive,
    .read = read_weights,
    .weigh = weigh,
    .edit = edit,
    .fold = fold,
};
