/* ABCD from spikes, which visits only their rows, against the same rule from inputs that are 0 or 1
 * but not known to be spikes, which visits every row. */
#include "tests/core/network/rig.h"

enum { OUTPUTS = 83, TICKS = 1100 };
enum { RATE, LEAK };

static rig *build(const char *input, const char *bound) {
    return rig_new(json("{'populations': {'in': {'kind': %s}, 'out': {'kind': 'rate', 'size': %d}},"
                        "'projections': {'in': {'from': 'in', 'to': 'out', 'rule': 'abcd',"
                        "'bound': '%s', 'rate': 0.05}},"
                        "'decoders': {'u': {'kind': 'graded', 'population': 'out'}}}",
                        input, OUTPUTS, bound),
                   20000);
}

static void interfere(rig *net, int tick) {
    enum { SYNAPSES = 2 * RIG_OBSERVATIONS * OUTPUTS };
    bool chosen[SYNAPSES];
    float offsets[SYNAPSES];
    for (uint32_t s = 0; s < SYNAPSES; s++) {
        offsets[s] = 0.1F * (float)rig_draw(s, (uint64_t)tick);
        chosen[s] = offsets[s] > 0.03F;
    }
    pn_network *network = net->network;
    pn_network_pause(network);
    pn_network_set_frozen(network, tick == 100, false);
    pn_network_set_parameter(network, 0, RATE, tick == 200 ? 0.2 : 0.05);
    pn_network_set_parameter(network, 0, LEAK, tick == 300 ? 1 : 0.02);
    if (tick == 400)
        pn_network_jolt(network, 0, offsets);
    if (tick == 500 || tick == 700)
        pn_network_cut(network, 0, chosen, tick == 500);
    if (tick == 600)
        pn_network_unbar(network, 1);
}

/* The direct inputs are silent but for a drive, which repeats the spikes. */
static void step_both(rig *lazy, rig *dense) {
    uint64_t tick = (uint64_t)lazy->clock.tick;
    rig_step(lazy, (double[]){rig_draw(0, tick), rig_draw(1, tick), rig_draw(2, tick)}, 0);
    for (uint32_t input = 0; input < 2 * RIG_OBSERVATIONS; input++)
        pn_network_set_neuron(dense->network, input, false, rig_activity(lazy, input));
    rig_step(dense, (double[RIG_OBSERVATIONS]){0}, 0);
}

static void assert_alike(const rig *lazy, const rig *dense) {
    for (uint32_t neuron = 0; neuron < pn_network_neuron_count(lazy->network); neuron++)
        assert_near(rig_activity(lazy, neuron), rig_activity(dense, neuron), 1e-4);
    size_t count = 0;
    g_autofree pn_synapse *got = rig_synapses(lazy, 0, &count);
    g_autofree pn_synapse *wanted = rig_synapses(dense, 0, &count);
    for (size_t s = 0; s < count; s++)
        assert_near(got[s].weight, wanted[s].weight, 1e-4);
    assert_near(pn_network_check_health(lazy->network).weight_norm,
                pn_network_check_health(dense->network).weight_norm, 1e-4);
}

static void compare(const char *bound) {
    g_autoptr(rig) lazy = build("'spike'", bound);
    g_autoptr(rig) dense = build("'direct', 'observations': ['x', 'y', 'z', 'x', 'y', 'z']", bound);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % 100 == 0) {
            interfere(lazy, tick);
            interfere(dense, tick);
        }
        step_both(lazy, dense);
        if (tick % 10 == 9)
            assert_alike(lazy, dense);
    }
    assert_true(pn_network_check_health(lazy->network).weight_norm > 1);
}

TEST(it_follows_every_change_without_a_bound) {
    compare("none");
}

TEST(it_follows_every_change_with_the_leak) {
    compare("leak");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_every_change_without_a_bound),
        cmocka_unit_test(it_follows_every_change_with_the_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
