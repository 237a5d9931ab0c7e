/* The blocked sampling rule against its equations, taken tick by tick in double precision. The
 * reference is given the network's spikes and first synapses, and works out all else: potentials,
 * probabilities, biases, the modulator, both traces and theta. T is 0, so theta draws no noise.
 * Once a move of theta has been compared, the reference goes on from the network's own: learning
 * would otherwise amplify the last bit of a float. */
#include "tests/core/network/rig.h"

enum { INPUTS = 13, EXCITATORY = 26, INHIBITORY = 5, NEURONS = INPUTS + EXCITATORY + INHIBITORY };
enum { PLASTIC = 2, PROJECTIONS = 4, TICKS_PER_STEP = 5, TICKS = 6000 };
static const int delays[PROJECTIONS] = {1, 3, 1, 2};
static const int psp_of[PROJECTIONS] = {0, 0, 0, 1};
static const double fall_ms[] = {20, 10};
static const double rise_ms[] = {2, 1};

typedef struct {
    bool is_signed, laplace, hamiltonian, scaffold;
    int update_ms;
    double base_hz, beta_boost;
} variant;

typedef struct {
    double slow, fast;
} trace;

typedef struct {
    uint32_t pre, post;
    double weight, theta, eligibility, gradient, momentum, prior_mean;
} synapse;

typedef struct {
    variant is;
    bool spiked[TICKS][NEURONS];
    synapse *synapses[PROJECTIONS];
    size_t counts[PROJECTIONS];
    double beta[PLASTIC];
    trace potential[NEURONS][2], presynaptic[PLASTIC][NEURONS];
    double bias[NEURONS], surprise[NEURONS];
    int resting[NEURONS];
    double mean, deviation, modulator, theta_error;
    int64_t born, retracted;
} reference;

/* Powers of two, so that the float bias gathers no rounding to hide an error of the rule in. */
#define HOMEOSTASIS "'bias': 2, 'bias_step': 0.015625, 'target_hz': 3.90625"

static rig *build(variant is) {
    g_autofree char *rule = g_strdup_printf(
        "'rule': 'sampling', 'contacts': 3, 'probability': 0.6, 'temperature': 0, 'beta_per_s': "
        "0.05, 'prior_mean': 0.2, 'prior_sd': 1.5, 'gradient_gain': 0.01, 'gradient_clip': 2, "
        "'tau_e_s': 0.3, 'tau_g_s': 4, 'theta_mean': 0.3, 'theta_sd': 0.8, 'theta_min': -1, "
        "'theta_max': 2, 'tau_m_s': 2, 'anneal_s': 3, 'beta_boost': %g, 'prior': '%s', 'dynamics': "
        "'%s', 'scaffold': %s",
        is.beta_boost, is.laplace ? "laplace" : "gaussian",
        is.hamiltonian ? "hamiltonian" : "langevin", is.scaffold ? "true" : "false");
    return rig_new(
        json("{'update': '%dms', 'reward': {'kind': '%s', 'tau_s': 2}, 'populations': {"
             "'in': {'kind': 'tuned', 'observations': 'x', 'cells': 13, 'base_hz': %g},"
             "'a': {'kind': 'stochastic', 'size': 7, " HOMEOSTASIS "},"
             "'b': {'kind': 'stochastic', 'size': 19, " HOMEOSTASIS "},"
             "'i': {'kind': 'stochastic', 'size': 5, 'bias': 2, 'refractory_ms': 2, 'homeostasis': "
             "'none'}},"
             "'projections': {'p0': {'from': 'in', 'to': ['a', 'b'], %s},"
             "'p1': {'from': ['a', 'b'], 'to': 'b', 'delay_ticks': 3, %s},"
             "'p2': {'from': 'b', 'to': 'i', 'weight_mean': 0.5, 'weight_sd': 0.1},"
             "'p3': {'from': 'i', 'to': ['a', 'b'], 'weight_mean': -1, 'delay_ticks': 2}},"
             "'decoders': {'u': {'kind': 'spikes', 'population': 'a'}}}",
             is.update_ms, is.is_signed ? "signed" : "non_negative", is.base_hz, rule, rule),
        TICKS_PER_STEP * 1000);
}

static void record(void *context, int64_t tick, const uint32_t *neurons, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((reference *)context)->spiked[tick][neurons[i]] = true;
}

static double weight_of(double theta) {
    return theta > 0 ? exp(theta - 3) : 0;
}

/* A scaffold has two genes for its rates, then one for each pair of neurons. */
static void read_scaffold(reference *r, const float *genes) {
    static const struct {
        uint32_t first_pre, pres, first_post, posts;
    } shapes[PLASTIC] = {{0, INPUTS, INPUTS, EXCITATORY}, {INPUTS, EXCITATORY, INPUTS + 7, 19}};
    for (int p = 0; p < PLASTIC; genes += 2 + shapes[p].pres * shapes[p].posts, p++) {
        r->beta[p] *= exp((double)genes[0]);
        for (synapse *s = r->synapses[p]; s < r->synapses[p] + r->counts[p]; s++)
            s->prior_mean += 4 * genes[2 + (s->pre - shapes[p].first_pre) * shapes[p].posts +
                                       s->post - shapes[p].first_post];
    }
}

static reference *start(rig *net, variant is) {
    reference *r = g_new0(reference, 1);
    r->is = is;
    r->beta[0] = r->beta[1] = 0.05;
    r->mean = is.is_signed ? 0 : 0.02;
    r->deviation = 0.02;
    for (int k = 0; k < NEURONS; k++)
        r->bias[k] = 2;
    size_t gene_count = 0;
    float *genes = pn_network_genes(net->network, &gene_count);
    for (uint32_t i = 0; is.scaffold && i < gene_count; i++)
        genes[i] = (float)(0.2 * rig_draw(i, 0));
    rig_rebirth(net, NULL, 0);
    for (int p = 0; p < PROJECTIONS; p++) {
        g_autofree pn_synapse *first = rig_synapses(net, p, &r->counts[p]);
        r->synapses[p] = g_new0(synapse, r->counts[p]);
        for (size_t i = 0; i < r->counts[p]; i++)
            r->synapses[p][i] = (synapse){first[i].pre, first[i].post,
                                          p < PLASTIC ? weight_of(first[i].theta) : first[i].weight,
                                          first[i].theta, .prior_mean = 0.2};
    }
    if (is.scaffold)
        read_scaffold(r, genes);
    pn_network_observe(net->network, (pn_network_observer){record, .context = r});
    return r;
}

/* Lets a tick pass, and returns the potential. The decays are rounded as the network's are, which
 * moves a time constant by under a millionth. */
static double decay(trace *t, int psp) {
    t->slow *= (float)exp(-1 / fall_ms[psp]);
    t->fast *= (float)exp(-1 / rise_ms[psp]);
    return fall_ms[psp] / (fall_ms[psp] - rise_ms[psp]) * (t->slow - t->fast);
}

static void arrive(trace *t, double weight) {
    t->slow += weight;
    t->fast += weight;
}

static void tick_neurons(reference *r, int tick) {
    for (int k = INPUTS; k < NEURONS; k++) {
        bool excitatory = k < INPUTS + EXCITATORY;
        bool spiked = r->spiked[tick][k];
        double u = r->bias[k] + decay(&r->potential[k][0], 0) + decay(&r->potential[k][1], 1);
        assert_false(spiked && r->resting[k] > 0);
        r->surprise[k] = spiked - (r->resting[k] > 0 ? 0 : 1 - exp(-0.001 * exp(fmin(u, 11))));
        r->resting[k] = spiked ? (excitatory ? 5 : 2) : MAX(r->resting[k] - 1, 0);
        r->bias[k] += excitatory ? 0.015625 * (3.90625 * 0.001 - spiked) : 0;
    }
}

static void tick_synapses(reference *r, int p, int tick) {
    static const bool none[NEURONS];
    const bool *arrived = tick >= delays[p] ? r->spiked[tick - delays[p]] : none;
    double y[NEURONS];
    for (int j = 0; p < PLASTIC && j < NEURONS; j++) {
        y[j] = decay(&r->presynaptic[p][j], 0);
        arrive(&r->presynaptic[p][j], arrived[j]);
    }
    for (synapse *s = r->synapses[p]; s < r->synapses[p] + r->counts[p]; s++) {
        if (arrived[s->pre])
            arrive(&r->potential[s->post][psp_of[p]], s->weight);
        if (p >= PLASTIC)
            continue;
        s->eligibility =
            exp(-0.001 / 0.3) * s->eligibility + s->weight * y[s->pre] * r->surprise[s->post];
        s->gradient = exp(-0.001 / 4) * s->gradient + r->modulator * s->eligibility;
        if (s->theta <= 0)
            s->eligibility = s->gradient = 0;
    }
}

static void move_theta(reference *r, const rig *net, int p, double age_s) {
    size_t count = 0;
    g_autofree pn_synapse *own = rig_synapses(net, p, &count);
    double update_s = r->is.update_ms / 1000.0;
    double h = r->beta[p] * (1 + (r->is.beta_boost - 1) * exp(-age_s / 3)) * update_s;
    for (synapse *s = r->synapses[p]; s < r->synapses[p] + r->counts[p]; s++) {
        double way = s->prior_mean - s->theta;
        double prior = r->is.laplace ? copysign(1, way) / 1.5 : way / (1.5 * 1.5);
        double move = h * (prior + CLAMP(0.01 * s->gradient, -2, 2));
        if (r->is.hamiltonian)
            move = s->momentum + (1 - exp(-update_s / 2)) * (move - s->momentum);
        double next = CLAMP(s->theta + move, -1, 2);
        s->momentum = next == s->theta + move ? move : -move;
        r->theta_error = fmax(r->theta_error, fabs(own[s - r->synapses[p]].theta - next));
        next = own[s - r->synapses[p]].theta;
        r->born += s->theta <= 0 && next > 0;
        r->retracted += s->theta > 0 && next <= 0;
        s->theta = next;
        s->weight = weight_of(next);
    }
}

static void take_reward(reference *r, double reward) {
    double q = exp(-TICKS_PER_STEP * 0.001 / 2);
    if (r->is.is_signed) {
        r->mean = q * r->mean + (1 - q) * reward;
        r->deviation = fmax(0.02, q * r->deviation + (1 - q) * fabs(reward - r->mean));
        r->modulator = (reward - r->mean) / r->deviation;
    } else {
        r->mean = fmax(0.02, q * r->mean + (1 - q) * fmax(reward, 0));
        r->modulator = fmax(reward, 0) / r->mean + 0.02 - 1;
    }
}

/* The root mean square error of one field of the plastic synapses, relative to its size. */
static double error_in(const reference *r, GBytes *saved, const char *field, size_t offset) {
    double errors = 0;
    double squares = 0;
    for (int p = 0; p < PLASTIC; p++) {
        g_autofree char *name = g_strdup_printf("projection/p%d/%s", p, field);
        const float *got = saved_field(saved, name, PN_F32, NULL);
        for (size_t i = 0; i < r->counts[p]; i++) {
            double wanted = *(const double *)((const char *)&r->synapses[p][i] + offset);
            errors += pow(got[i] - wanted, 2);
            squares += wanted * wanted;
        }
    }
    return sqrt(errors / squares);
}

static void compare(const reference *r, const rig *net) {
    g_autoptr(GBytes) saved = rig_save(net);
    double e = error_in(r, saved, "eligibility", offsetof(synapse, eligibility));
    double g = error_in(r, saved, "gradient", offsetof(synapse, gradient));
    print_message("errors: e %.1e, g %.1e, worst theta %.1e\n", e, g, r->theta_error);
    assert_true(e < 2e-5 && g < 2e-5 && r->theta_error < 2e-5);
    const float *bias = saved_field(saved, "sheet/bias", PN_F32, NULL);
    for (int k = INPUTS; k < NEURONS; k++)
        assert_near(bias[k - INPUTS], r->bias[k], 1e-9);
    pn_network_health health = pn_network_check_health(net->network);
    assert_true(r->born > 0 && r->retracted > 0);
    assert_int_equal(health.born, r->born);
    assert_int_equal(health.retracted, r->retracted);
}

static void check(variant is) {
    g_autoptr(rig) net = build(is);
    g_autofree reference *r = start(net, is);
    for (int tick = 0; tick < TICKS;) {
        double observation[RIG_OBSERVATIONS] = {rig_draw(0, (uint64_t)tick / 200)};
        double reward = rig_draw(1, (uint64_t)tick / 50) + 0.3;
        rig_step(net, observation, reward);
        if (tick % 1235 == 0)
            pn_network_settle(net->network);
        do {
            tick_neurons(r, tick);
            for (int p = 0; p < PROJECTIONS; p++)
                tick_synapses(r, p, tick);
            tick++;
            for (int p = 0; tick % is.update_ms == 0 && p < PLASTIC; p++)
                move_theta(r, net, p, tick / 1000.0);
        } while (tick % TICKS_PER_STEP != 0);
        take_reward(r, reward);
    }
    compare(r, net);
    for (int p = 0; p < PROJECTIONS; p++)
        g_free(r->synapses[p]);
}

TEST(with_a_non_negative_reward) {
    check((variant){.update_ms = 1000, .base_hz = 2, .beta_boost = 1});
}

TEST(with_a_signed_reward) {
    check((variant){.is_signed = true, .update_ms = 1000, .base_hz = 2, .beta_boost = 1});
}

TEST(with_updates_that_fall_within_steps) {
    check((variant){.update_ms = 48, .base_hz = 2, .beta_boost = 1});
}

TEST(with_so_many_spikes_that_windows_close_early) {
    check((variant){.is_signed = true, .update_ms = 500, .base_hz = 90, .beta_boost = 1});
}

TEST(with_momentum_and_a_fading_learning_rate) {
    check((variant){.hamiltonian = true, .update_ms = 100, .base_hz = 2, .beta_boost = 6});
}

TEST(with_a_laplace_prior_about_a_scaffold) {
    check((variant){
        .laplace = true, .scaffold = true, .update_ms = 200, .base_hz = 2, .beta_boost = 1});
}

TEST(with_a_gaussian_prior_about_a_scaffold) {
    check((variant){.scaffold = true, .update_ms = 200, .base_hz = 2, .beta_boost = 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_a_non_negative_reward),
        cmocka_unit_test(with_a_signed_reward),
        cmocka_unit_test(with_updates_that_fall_within_steps),
        cmocka_unit_test(with_so_many_spikes_that_windows_close_early),
        cmocka_unit_test(with_momentum_and_a_fading_learning_rate),
        cmocka_unit_test(with_a_laplace_prior_about_a_scaffold),
        cmocka_unit_test(with_a_gaussian_prior_about_a_scaffold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
