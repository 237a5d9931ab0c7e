/* Encoders, decoders and stochastic neurons. */
#include "tests/core/network/rig.h"

/* Steps of 10 ms. The decoder reads the population "read". */
static rig *build(int ticks_per_step, const char *populations, const char *decoder) {
    return rig_new(json("{'ticks_per_step': %d, 'populations': {%s}, 'decoders': {'u': "
                        "{'population': 'read', 'kind': %s}}}",
                        ticks_per_step, populations, decoder),
                   10000);
}

static void assert_activity(const rig *net, const double *wanted, uint32_t count) {
    assert_int_equal(pn_network_population(net->network, 0).size, count);
    for (uint32_t i = 0; i < count; i++)
        assert_near(rig_activity(net, i), wanted[i], 1e-6);
}

TEST(direct_inputs_give_values_then_last_actions_a_constant_and_a_clock) {
    g_autoptr(rig) net = build(2,
                               "'in': {'kind': 'direct', 'observations': ['z', 'x'], 'scale': [2, "
                               "-1], 'last_actions': true, 'constant': true, 'clock_steps': 4},"
                               "'read': {'kind': 'direct', 'observations': 'y'}",
                               "'graded', 'scale': 3");
    assert_near(rig_step(net, (double[]){0.1, 0.25, 0.3}, 0), 0.75, 0);
    assert_activity(net, (double[]){0.6, -0.1, 0, 1, 0, 1.5}, 6);
    rig_step(net, (double[]){0.2, -0.5, 0.3}, 0);
    assert_activity(net, (double[]){0.6, -0.2, 0.75, 1, 1.5, 0}, 6);
    rig_step(net, NULL, 0);
    assert_activity(net, (double[]){0.6, -0.2, -1.5, 1, 0, -1.5}, 6);
    rig_rebirth(net, NULL, 0);
    rig_step(net, NULL, 0);
    assert_activity(net, (double[]){0, 0, 0, 1, 0, 1.5}, 6);
}

TEST(normalised_inputs_are_standardised_and_clipped) {
    g_autoptr(rig) net = build(1, "'read': {'kind': 'direct', 'normalise': true}", "'graded'");
    memcpy(pn_network_normalisation(net->network), (double[]){1, 2, 3, 0.5, 4, 0.01},
           6 * sizeof(double));
    rig_step(net, (double[]){2, 0, 0}, 0);
    assert_activity(net, (double[]){2, -0.5, -5}, 3);
}

TEST(spike_inputs_fire_at_the_rate_of_each_signed_part) {
    g_autoptr(rig) net =
        build(8, "'read': {'kind': 'spike', 'observations': 'x'}", "'spike_count'");
    assert_near(rig_step(net, (double[]){0.25, 0, 0}, 0), 0.25, 0);
    assert_near(rig_step(net, (double[]){-0.625, 0, 0}, 0), -0.625, 0);
    assert_near(rig_step(net, (double[]){7, 0, 0}, 0), 1, 0);
}

TEST(pools_filter_the_difference_of_two_rates) {
    g_autoptr(rig) net = build(4, "'read': {'kind': 'spike', 'observations': 'x'}",
                               "'pools', 'tau_ms': 50, 'full_hz': 150");
    for (int step = 1; step <= 20; step++)
        assert_near(rig_step(net, (double[]){-0.5, 0, 0}, 0),
                    fmax(-1, -200 * (1 - exp(-step / 5.0)) / 150), 1e-12);
}

TEST(smoothing_keeps_a_share_of_the_last_action) {
    g_autoptr(rig) net =
        build(1, "'read': {'kind': 'direct', 'observations': 'x'}", "'graded', 'smoothing': 0.75");
    assert_near(rig_step(net, (double[]){1, 0, 0}, 0), 0.25, 1e-12);
    assert_near(rig_step(net, NULL, 0), 0.4375, 1e-12);
}

TEST(the_larger_potential_decides_and_a_tie_reverses) {
    g_autoptr(rig) net = build(1, "'read': {'kind': 'lif', 'size': 2, 'leak': 1}", "'potential'");
    for (int step = 0; step < 4; step++)
        assert_near(rig_step(net, NULL, 0), step % 2 ? -1 : 1, 0);
    pn_network_set_neuron(net->network, 0, false, 2);
    pn_network_set_neuron(net->network, 1, false, 3);
    for (int step = 0; step < 2; step++)
        assert_near(rig_step(net, NULL, 0), -1, 0);
}

static void count_spikes(void *context, G_GNUC_UNUSED int64_t tick, const uint32_t *neurons,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        ((double *)context)[neurons[i]]++;
}

/* Each neuron's rate over the next 100 s, to five standard errors of a Poisson count. */
static void assert_rates(rig *net, const double *wanted_hz, int count) {
    g_autofree double *spikes = g_new0(double, count);
    pn_network_observe(net->network, (pn_network_observer){count_spikes, .context = spikes});
    rig_run(net, 10000);
    for (int i = 0; i < count; i++)
        assert_near(spikes[i] / 100, wanted_hz[i], 5 * sqrt(wanted_hz[i] / 100));
}

TEST(tuned_cells_follow_their_curves_round_an_angle_and_through_a_gate) {
    g_autoptr(rig) net = build(
        10, "'read': {'kind': 'tuned', 'observations': ['x', 'z'], 'cells': [5, 8], 'gate': 'y'}",
        "'spikes'");
    rig_step(net, (double[]){0.2, 0.5, 2.9}, 0);
    double wanted_hz[40];
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 8; column++) {
            double along = (0.2 - (row * 0.5 - 1)) / 0.5;
            double round = remainder(2.9 - (column * 0.25 - 1), 2) / 0.25;
            wanted_hz[row * 8 + column] =
                2 + 0.5 * 60 * exp(-0.5 * (along * along + round * round));
        }
    assert_rates(net, wanted_hz, 40);
}

TEST(a_stochastic_neuron_fires_with_its_probability_after_its_rest) {
    g_autoptr(rig) net =
        build(10, "'read': {'kind': 'stochastic', 'size': 4, 'bias': 0, 'homeostasis': 'none'}",
              "'spikes'");
    double wanted_hz[4];
    for (uint32_t i = 0; i < 4; i++) {
        pn_network_set_neuron(net->network, i, false, 1 + 2 * (float)i);
        wanted_hz[i] = 1000 / (5 + 1 / (1 - exp(-0.001 * exp(1 + 2 * i))));
    }
    assert_rates(net, wanted_hz, 4);
}

TEST(homeostasis_holds_each_cell_or_only_their_mean) {
    for (int shared = 0; shared < 2; shared++) {
        g_autofree char *population =
            g_strdup_printf("'read': {'kind': 'stochastic', 'size': 2, 'target_hz': 8, "
                            "'refractory_ms': 0, 'homeostasis': '%s'}",
                            shared ? "shared" : "cell");
        g_autoptr(rig) net = build(10, population, "'spikes'");
        pn_network_set_neuron(net->network, 1, false, logf(3));
        rig_run(net, 10000);
        assert_rates(net, shared ? (double[]){4, 12} : (double[]){8, 8}, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_inputs_give_values_then_last_actions_a_constant_and_a_clock),
        cmocka_unit_test(normalised_inputs_are_standardised_and_clipped),
        cmocka_unit_test(spike_inputs_fire_at_the_rate_of_each_signed_part),
        cmocka_unit_test(pools_filter_the_difference_of_two_rates),
        cmocka_unit_test(smoothing_keeps_a_share_of_the_last_action),
        cmocka_unit_test(the_larger_potential_decides_and_a_tie_reverses),
        cmocka_unit_test(tuned_cells_follow_their_curves_round_an_angle_and_through_a_gate),
        cmocka_unit_test(a_stochastic_neuron_fires_with_its_probability_after_its_rest),
        cmocka_unit_test(homeostasis_holds_each_cell_or_only_their_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
