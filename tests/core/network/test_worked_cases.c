/* Each dense rule and bound on one synapse, against cases worked out in the comments. */
#include "tests/core/network/rig.h"

/* The observation x feeds one neuron. A LIF neuron without memory fires when it is driven. */
static rig *build(const char *neuron, const char *rule, const float *genes, size_t count) {
    rig *net = rig_new(json("{'populations': {'in': {'kind': 'direct', 'observations': 'x'}, "
                            "'out': {'kind': %s, 'size': 1}},"
                            "'projections': {'p': {'from': 'in', 'to': 'out', %s}},"
                            "'decoders': {'u': {'kind': 'graded', 'population': 'out'}}}",
                            neuron, rule),
                       20000);
    rig_rebirth(net, genes, count);
    return net;
}

#define SWITCH "'lif', 'leak': 1, 'threshold': 50"

static double weight(const rig *net) {
    size_t count = 0;
    g_autofree pn_synapse *synapses = rig_synapses(net, 0, &count);
    return synapses[0].weight;
}

/* The weight after one tick with this activity on each side. */
static double pair(rig *net, double pre, bool post) {
    pn_network_set_neuron(net->network, 1, false, post ? 100 : 0);
    assert_true(rig_step(net, (double[RIG_OBSERVATIONS]){pre}, 0) == post);
    return weight(net);
}

TEST(abcd_has_a_term_for_each_pairing) {
    g_autoptr(rig) net = build(SWITCH, "'rule': 'abcd', 'bound': 'none', 'rate': 0.1",
                               (float[]){1, 0.5F, 8, 4, 2, 1}, 6);
    assert_near(pair(net, 0, false), 1.05, 1e-6); /* 0.05 D */
    assert_near(pair(net, 1, false), 1.20, 1e-6); /* 0.05 (C + D) */
    assert_near(pair(net, 0, true), 1.45, 1e-6);  /* 0.05 (B + D) */
    assert_near(pair(net, 1, true), 2.20, 1e-6);  /* 0.05 (A + B + C + D) */
}

TEST(a_rate_neuron_fires_with_the_old_weight_and_then_learns) {
    g_autoptr(rig) net = build("'rate'", "'rule': 'abcd', 'bound': 'none', 'rate': 1",
                               (float[]){0.5F, 1, 1, 0, 0, 0}, 6);
    assert_near(rig_step(net, (double[]){2, 0, 0}, 0), tanh(1), 1e-6);
    assert_near(rig_step(net, NULL, 0), tanh(2 * (0.5 + 2 * tanh(1))), 1e-6);
}

TEST(oja_moves_the_weight_towards_what_comes_with_a_spike) {
    g_autoptr(rig) net =
        build(SWITCH, "'rule': 'oja', 'bound': 'none', 'rate': 0.1", (float[]){0.5F, 2}, 2);
    assert_near(pair(net, 1, false), 0.5, 1e-6);
    assert_near(pair(net, 1, true), 0.6, 1e-6);  /* + 0.2 (1 - 0.5) */
    assert_near(pair(net, 0, true), 0.48, 1e-6); /* + 0.2 (0 - 0.6) */
}

TEST(oja_on_a_trace_keeps_the_birth_weight) {
    g_autoptr(rig) net =
        build(SWITCH, "'rule': 'oja_trace', 'bound': 'none', 'rate': 0.1", (float[]){0.5F, -2}, 2);
    assert_near(pair(net, 1, true), 0.3, 1e-6);   /* E = 0.1 */
    assert_near(pair(net, 1, true), 0.12, 1e-6);  /* E = 0.19 */
    assert_near(pair(net, 0, true), 0.158, 1e-6); /* E = 0.171 */
}

TEST(stdp_strengthens_pre_before_post_and_weakens_the_reverse) {
    g_autoptr(rig) net =
        build(SWITCH, "'rule': 'stdp', 'bound': 'none', 'rate': 0.1", (float[]){1, 2, 3}, 3);
    assert_near(pair(net, 1, false), 1, 1e-6);
    assert_near(pair(net, 0, false), 1, 1e-6);
    assert_near(pair(net, 0, true), 1.128, 1e-6);  /* + 0.2 * 0.8^2 */
    assert_near(pair(net, 1, false), 0.888, 1e-6); /* - 0.3 * 0.8 */
}

TEST(a_soft_limit_scales_stdp_by_the_room_that_is_left) {
    g_autoptr(rig) net =
        build(SWITCH, "'rule': 'stdp', 'bound': 'none', 'rate': 0.1, 'soft_limit': 1.5",
              (float[]){1, 2, 3}, 3);
    assert_near(pair(net, 1, true), 0.35, 1e-6); /* + 0.2 * 0.5 - 0.3 * 2.5 */
}

/* From 0.5, each tick adds 0.3. */
TEST(each_bound_holds_a_steady_drift_in_its_own_way) {
    static const struct {
        const char *bound;
        double first, second, last;
    } cases[] = {
        {"'none'", 0.8, 1.1, 30.5},
        {"'clip'", 0.8, 1, 1},
        {"'normalise', 'limit': 2", 2, 2, 2},
        {"'leak', 'leak': 0.25", 0.8, 1.025, 1.7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rule = g_strconcat("'rule': 'abcd', 'bound': ", cases[i].bound, NULL);
        g_autoptr(rig) net = build(SWITCH, rule, (float[]){0.5F, 1, 0, 0, 0, 3}, 6);
        assert_near(pair(net, 0, false), cases[i].first, 1e-6);
        assert_near(pair(net, 0, false), cases[i].second, 1e-6);
        rig_run(net, 98);
        assert_near(weight(net), cases[i].last, 1e-4);
    }
}

/* A float at 4096 does not move by 1e-4, so a plain sum would stall there at once. */
TEST(invariant_6_a_drift_does_not_stall_on_a_large_weight) {
    g_autoptr(rig) net =
        build(SWITCH, "'rule': 'abcd', 'bound': 'none'", (float[]){0, 1, 0, 0, 0, 1e-3F}, 6);
    pn_network_jolt(net->network, 0, (float[]){4096});
    rig_run(net, 1024);
    double start = weight(net);
    rig_run(net, 100000);
    assert_near(weight(net) - start, 10, 1e-3);
}

TEST(a_lif_neuron_leaks_fires_and_resets) {
    g_autoptr(rig) net = build("'lif'", "'rule': 'static'", (float[]){0.3F}, 1);
    /* v = 0.3, 0.45, 0.525, and again. */
    for (int tick = 1; tick <= 9; tick++)
        assert_near(rig_step(net, (double[]){1, 0, 0}, 0), tick % 3 == 0, 0);
}

TEST(a_network_that_diverges_gives_an_action_that_is_not_finite) {
    g_autoptr(rig) net =
        build("'rate'", "'rule': 'oja', 'bound': 'none', 'rate': 1", (float[]){2, -1}, 2);
    assert_true(isfinite(rig_step(net, (double[]){1, 0, 0}, 0)));
    rig_run(net, 300);
    assert_true(isnan(rig_step(net, NULL, 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(abcd_has_a_term_for_each_pairing),
        cmocka_unit_test(a_rate_neuron_fires_with_the_old_weight_and_then_learns),
        cmocka_unit_test(oja_moves_the_weight_towards_what_comes_with_a_spike),
        cmocka_unit_test(oja_on_a_trace_keeps_the_birth_weight),
        cmocka_unit_test(stdp_strengthens_pre_before_post_and_weakens_the_reverse),
        cmocka_unit_test(a_soft_limit_scales_stdp_by_the_room_that_is_left),
        cmocka_unit_test(each_bound_holds_a_steady_drift_in_its_own_way),
        cmocka_unit_test(invariant_6_a_drift_does_not_stall_on_a_large_weight),
        cmocka_unit_test(a_lif_neuron_leaks_fires_and_resets),
        cmocka_unit_test(a_network_that_diverges_gives_an_action_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
