#include "tests/core/life/lives.h"

#include "core/base/noise.h"
#include "core/life/internal.h"

const subject mixed = {
    NULL,
    "{'update': '140ms', 'populations': {"
    "'tuned': {'kind': 'tuned', 'observations': ['theta', 'x'], 'cells': [5, 3], 'base_hz': 20},"
    "'direct': {'kind': 'direct', 'last_actions': true, 'constant': true, 'clock_steps': 7},"
    "'spike': {'kind': 'spike', 'scale': 3},"
    "'sheet': {'kind': 'stochastic', 'size': 21, 'bias': 2.5},"
    "'apart': {'kind': 'stochastic', 'size': 6, 'bias': 3, 'homeostasis': 'shared'},"
    "'lif': {'kind': 'lif', 'size': 19}, 'rate': {'kind': 'rate', 'size': 3}},"
    "'projections': {"
    "'sampling': {'from': 'tuned', 'to': 'sheet', 'rule': 'sampling', 'beta_per_s': 0.1, "
    "'theta_mean': 0, 'probability': 0.5, 'temperature_boost': 2, 'anneal_s': 5},"
    "'momentum': {'from': 'sheet', 'to': 'sheet', 'rule': 'sampling', 'beta_per_s': 0.1, "
    "'contacts': 2, 'delay_ticks': 9, 'dynamics': 'hamiltonian', 'tau_m_s': 1, 'prior': 'laplace', "
    "'noise': 'gaussian', 'scaffold': true},"
    "'fixed': {'from': 'lif', 'to': 'sheet', 'weight_mean': -0.01, 'weight_sd': 0, 'delay_ticks': "
    "4},"
    "'stdp': {'from': 'spike', 'to': 'lif', 'rule': 'stdp', 'bound': 'clip'},"
    "'abcd': {'from': 'direct', 'to': 'lif', 'rule': 'abcd', 'bound': 'none', 'rate': 0.01},"
    "'lazy': {'from': 'sheet', 'to': 'lif', 'rule': 'abcd', 'bound': 'none', 'rate': 0.01, "
    "'probability': 0.7, 'delay_ticks': 2},"
    "'leaky': {'from': 'lif', 'to': 'lif', 'rule': 'abcd'},"
    "'oja': {'from': 'sheet', 'to': 'rate', 'rule': 'oja', 'bound': 'normalise'},"
    "'trace': {'from': 'lif', 'to': 'rate', 'rule': 'oja_trace', 'probability': 0.7},"
    "'graded': {'from': 'rate', 'to': 'apart', 'rule': 'stdp', 'weight_sd': 0.01}},"
    "'decoders': {'push': {'kind': 'graded', 'population': 'rate', 'smoothing': 0.3}}}",
    "{'kind': 'cartpole'}",
};

const subject *const subjects[] = {
    &mixed,
    &(subject){"lever", "{'update': '300ms'}", "{'pause_min': '50ms', 'pause_max': '100ms'}"},
    &(subject){"routing"},
    &(subject){"rover"},
    &(subject){"arm"},
    &(subject){"cartpole-lif-stdp"},
    &(subject){"cartpole-rate-abcd"},
    &(subject){"ant-lif-abcd-leak"},
    NULL,
};

pn_life *life_of(const subject *kind, uint64_t seed) {
    g_autoptr(cJSON) network = kind->network ? json("%s", kind->network) : NULL;
    g_autoptr(cJSON) body = kind->body ? json("%s", kind->body) : NULL;
    pn_error error;
    pn_life *life = pn_life_of_preset(kind->preset, network, body, seed, LIFE_BYTES, &error);
    assert_ok(life, error);
    return life;
}

pn_life *life_fork(const pn_life *life) {
    pn_error error;
    pn_life *twin = pn_life_fork(life, LIFE_BYTES, &error);
    assert_ok(twin, error);
    return twin;
}

void run_ticks(pn_life *life, int64_t ticks) {
    int64_t tick = life->clock.tick + ticks;
    if (pn_life_run(life, tick) != PN_REACHED)
        fail_msg("the life stopped: %s", pn_life_cause(life));
    assert_int_equal(life->clock.tick, tick);
}

void run_steps(pn_life *life, int64_t steps) {
    run_ticks(life, steps * life->clock.ticks_per_step);
}

void perturb(pn_life *life, cJSON *request) {
    pn_error error;
    g_autoptr(cJSON) reply = pn_life_perturb(life, request, &error);
    cJSON_Delete(request);
    assert_ok(reply, error);
}

void assert_same_state(const pn_life *one, const pn_life *other) {
    g_autoptr(GBytes) saved = pn_life_save(one);
    g_autoptr(GBytes) other_saved = pn_life_save(other);
    pn_error error;
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(saved, &error);
    g_autoptr(GList) fields = g_hash_table_get_values(entries);
    for (const GList *item = fields; item; item = item->next) {
        const pn_entry *field = item->data;
        size_t count = 0;
        const void *data = saved_field(other_saved, field->name, field->type, &count);
        if (count != field->count ||
            memcmp(data, field->data, count * pn_scalar_size(field->type)) != 0)
            fail_msg("\"%s\" differs at tick %" G_GINT64_FORMAT " in the %s", field->name,
                     one->clock.tick, one->body->kind->kind.name);
    }
    assert_int_equal(pn_life_hash(one), pn_life_hash(other));
}

pn_synapse *synapses_of(const pn_life *life, int projection, size_t *count) {
    *count = pn_network_projection(life->network, projection).synapses;
    pn_synapse *synapses = g_new0(pn_synapse, *count + 1);
    pn_network_synapses(life->network, projection, synapses);
    return synapses;
}

typedef struct {
    pn_population_info population;
    int64_t start;
    uint64_t checksum;
} raster;

static void add_spikes(void *context, int64_t tick, const uint32_t *neurons, size_t count) {
    raster *r = context;
    for (size_t i = 0; i < count; i++)
        if (neurons[i] - r->population.first < r->population.size)
            r->checksum += pn_noise_seed((pn_key){0}, neurons[i], (uint64_t)(tick - r->start));
}

uint64_t spikes_during(pn_life *life, int population, int64_t ticks) {
    raster r = {pn_network_population(life->network, population), life->clock.tick};
    pn_life_observe(life, (pn_observer){.network = {add_spikes, .context = &r}});
    run_ticks(life, ticks);
    pn_life_observe(life, (pn_observer){0});
    return r.checksum;
}

void set_age(pn_life *life, int64_t tick) {
    life->clock.tick = tick;
    life->step = life->metrics.earlier_step = tick / life->clock.ticks_per_step;
    pn_history_advance(life->metrics.history, tick * life->clock.tick_us / PN_US_PER_S);
    pn_error error;
    assert_ok(pn_state_refresh(life->state, &error), error);
}

void look_at(const pn_life *life) {
    const pn_body *body = pn_life_body(life);
    const pn_network *network = pn_life_network(life);
    g_autofree float *pose = g_new(float, body->pose_count);
    g_autofree float *activity = g_new(float, pn_network_neuron_count(network));
    pn_body_pose(body, pose);
    pn_network_activity(network, activity);
    pn_network_check_health(network);
    cJSON_Delete(pn_body_scene(body));
    cJSON_Delete(pn_life_perturbations(life));
    for (int i = 0; i < pn_network_projection_count(network); i++)
        g_free(synapses_of(life, i, &(size_t){0}));
    for (int i = 0; i < pn_life_metric_count(life); i++) {
        double means[2];
        pn_life_total(life, i);
        pn_life_history(life, i, 0, pn_life_history_grain(life, 0), 2, means);
    }
}
