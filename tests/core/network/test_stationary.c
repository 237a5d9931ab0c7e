/* Theta without reward: its stationary law, its schedules, and the means of single synapses. */
#include "tests/core/network/rig.h"

enum { STEPS_PER_S = 10, SIDE = 32, PAIRS = SIDE * SIDE, CONTACTS = 4 };

/* The reward is always 0, which makes a signed modulator 0. */
static rig *build(const char *update, const char *rule) {
    return rig_new(json("{'ticks_per_step': 1, 'update': '%s', 'populations': {"
                        "'in': {'kind': 'tuned', 'observations': 'x', 'cells': 32, 'base_hz': 0.1, "
                        "'peak_hz': 0},"
                        "'out': {'kind': 'stochastic', 'size': 32}},"
                        "'projections': {'p': {'from': 'in', 'to': 'out', 'rule': 'sampling', "
                        "'contacts': 4, 'theta_min': -20, 'theta_max': 20, %s}},"
                        "'decoders': {'u': {'kind': 'spikes', 'population': 'out'}}}",
                        update, rule),
                   PN_US_PER_S / STEPS_PER_S);
}

/* Of theta's distance from a centre. */
typedef struct {
    double mean, variance, magnitude;
} moments;

static moments measure(rig *net, double centre, int snapshots, int apart_s) {
    moments sums = {0};
    for (int snapshot = 0; snapshot < snapshots; snapshot++) {
        rig_run(net, apart_s * STEPS_PER_S);
        size_t count = 0;
        g_autofree pn_synapse *synapses = rig_synapses(net, 0, &count);
        double share = 1 / ((double)count * snapshots);
        for (size_t i = 0; i < count; i++) {
            double away = synapses[i].theta - centre;
            sums.mean += share * away;
            sums.variance += share * away * away;
            sums.magnitude += share * fabs(away);
        }
    }
    return sums;
}

/* The mean magnitude tells the shape: sqrt(2 / pi) deviations if Gaussian, sqrt(1 / 2) if Laplace.
 */
static void check_law(const char *dynamics, const char *prior, const char *noise) {
    static const char *const updates[] = {"200ms", "1s"};
    bool laplace = g_str_equal(prior, "laplace");
    double sd = laplace ? 2 : 1.2;
    double variance = laplace ? 2 * pow(0.1 * sd, 2) : 0.1 * sd * sd;
    g_autofree char *rule = g_strdup_printf(
        "'dynamics': '%s', 'prior': '%s', 'noise': '%s', 'prior_mean': -0.3, 'prior_sd': %g, "
        "'temperature': 0.1, 'beta_per_s': 0.02, 'tau_m_s': 10, 'theta_mean': 0.2, 'theta_sd': 0",
        dynamics, prior, noise, sd);
    for (size_t i = 0; i < G_N_ELEMENTS(updates); i++) {
        g_autoptr(rig) net = build(updates[i], rule);
        rig_run(net, 400 * STEPS_PER_S);
        moments got = measure(net, -0.3, 20, 40);
        print_message("update %s: mean off by %.4f, variance %.4f of %.4f\n", updates[i], got.mean,
                      got.variance, variance);
        assert_near(got.mean, 0, 0.01);
        assert_near(got.variance / variance, 1, 0.04);
        assert_near(got.magnitude / sqrt(got.variance), laplace ? sqrt(0.5) : sqrt(2 / G_PI),
                    0.015);
    }
}

TEST(langevin_settles_to_the_gaussian_law) {
    check_law("langevin", "gaussian", "cheap");
}

TEST(langevin_settles_to_it_with_gaussian_noise_too) {
    check_law("langevin", "gaussian", "gaussian");
}

TEST(langevin_settles_to_the_laplace_law) {
    check_law("langevin", "laplace", "cheap");
}

TEST(hamiltonian_settles_to_the_gaussian_law) {
    check_law("hamiltonian", "gaussian", "cheap");
}

TEST(hamiltonian_settles_to_the_laplace_law) {
    check_law("hamiltonian", "laplace", "cheap");
}

#define FLAT_PRIOR "'prior_sd': 1e6, 'theta_mean': 0, 'theta_sd': 0, 'beta_per_s': 0.01, "

/* Under a flat prior each update of 1 s adds 2 T beta to the variance. */
TEST(the_boosts_of_temperature_and_learning_rate_fade) {
    g_autoptr(rig) net =
        build("1s", FLAT_PRIOR "'temperature_boost': 5, 'beta_boost': 3, 'anneal_s': 20");
    double variance = 0;
    for (int second = 1; second <= 400; second++) {
        double left = exp(-second / 20.0);
        variance += 2 * 0.1 * (1 + 4 * left) * 0.01 * (1 + 2 * left);
        rig_run(net, STEPS_PER_S);
        if (second == 1 || second == 30 || second == 400)
            assert_near(measure(net, 0, 1, 0).variance / variance, 1, 0.07);
    }
}

TEST(a_scaffolds_first_genes_scale_the_noise_within_limits) {
    static const float genes[][2] = {{1, 0}, {0, -2}, {-100, 100}};
    static const double exponents[] = {1, -2, 0};
    g_autoptr(rig) net = build("1s", FLAT_PRIOR "'scaffold': true");
    double plain = measure(net, 0, 1, 5).variance;
    for (size_t i = 0; i < G_N_ELEMENTS(genes); i++) {
        rig_rebirth(net, genes[i], 2);
        assert_near(measure(net, 0, 1, 5).variance / plain, exp(exponents[i]), 1e-4);
    }
}

#define COLD "'temperature': 0, 'beta_per_s': 0.5, 'prior_sd': 1, 'prior_mean': 0.25, "

static void assert_thetas(const rig *net, const double *wanted) {
    size_t count = 0;
    g_autofree pn_synapse *synapses = rig_synapses(net, 0, &count);
    for (size_t i = 0; i < count; i++)
        assert_near(synapses[i].theta, wanted[i], 1e-5);
}

TEST(a_scaffolds_synapses_are_born_higher_and_settle_higher) {
    g_autoptr(rig) net = build("1s", COLD "'scaffold': true, 'theta_mean': -1, 'theta_sd': 0");
    float genes[2 + PAIRS] = {0};
    double wanted[PAIRS * CONTACTS] = {0};
    for (uint32_t i = 0; i < PAIRS * CONTACTS; i++) {
        genes[2 + i / CONTACTS] = (float)rig_draw(i / CONTACTS, 0);
        wanted[i] = -1 + 4 * genes[2 + i / CONTACTS];
    }
    rig_rebirth(net, genes, G_N_ELEMENTS(genes));
    assert_thetas(net, wanted);
    rig_run(net, 40 * STEPS_PER_S);
    for (uint32_t i = 0; i < PAIRS * CONTACTS; i++)
        wanted[i] += 1.25;
    assert_thetas(net, wanted);
}

TEST(consolidation_moves_each_mean_its_share_and_a_birth_forgets_it) {
    g_autoptr(rig) net = build("1s", COLD "'theta_sd': 1");
    size_t count = 0;
    g_autofree pn_synapse *first = rig_synapses(net, 0, &count);
    double wanted[PAIRS * CONTACTS] = {0};
    for (int times = 2; times >= 0; times--) {
        rig_rebirth(net, NULL, 0);
        for (int i = 0; i < times; i++)
            pn_network_consolidate(net->network, 0, 0.4);
        rig_run(net, 40 * STEPS_PER_S);
        for (size_t i = 0; i < count; i++)
            wanted[i] = 0.25 + (1 - pow(0.6, times)) * (first[i].theta - 0.25);
        assert_thetas(net, wanted);
    }
}

TEST(a_barred_synapse_keeps_its_theta_and_its_momentum) {
    g_autoptr(rig) net = build("1s", "'dynamics': 'hamiltonian', 'beta_per_s': 0.1");
    rig_run(net, 5 * STEPS_PER_S);
    g_autoptr(GBytes) before = rig_save(net);
    bool chosen[PAIRS * CONTACTS];
    for (size_t i = 0; i < G_N_ELEMENTS(chosen); i++)
        chosen[i] = i % 3 == 0;
    pn_network_cut(net->network, 0, chosen, 1);
    rig_run(net, 3 * STEPS_PER_S);
    g_autoptr(GBytes) after = rig_save(net);
    static const char *const fields[] = {"projection/p/theta", "projection/p/momentum"};
    for (size_t k = 0; k < G_N_ELEMENTS(fields); k++) {
        const float *old = saved_field(before, fields[k], PN_F32, NULL);
        const float *now = saved_field(after, fields[k], PN_F32, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(chosen); i++)
            assert_int_equal(old[i] == now[i], chosen[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(langevin_settles_to_the_gaussian_law),
        cmocka_unit_test(langevin_settles_to_it_with_gaussian_noise_too),
        cmocka_unit_test(langevin_settles_to_the_laplace_law),
        cmocka_unit_test(hamiltonian_settles_to_the_gaussian_law),
        cmocka_unit_test(hamiltonian_settles_to_the_laplace_law),
        cmocka_unit_test(the_boosts_of_temperature_and_learning_rate_fade),
        cmocka_unit_test(a_scaffolds_first_genes_scale_the_noise_within_limits),
        cmocka_unit_test(a_scaffolds_synapses_are_born_higher_and_settle_higher),
        cmocka_unit_test(consolidation_moves_each_mean_its_share_and_a_birth_forgets_it),
        cmocka_unit_test(a_barred_synapse_keeps_its_theta_and_its_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
