/* Descriptions of networks: what is refused, and the wiring that is drawn. */
#include "tests/core/network/rig.h"

static cJSON *patched(const char *patch) {
    g_autoptr(cJSON) change = json("%s", patch);
    return pn_json_merge(
        json("{'populations': {'in': {'kind': 'tuned', 'observations': 'x', 'cells': 9},"
             "'a': {'kind': 'stochastic', 'size': 60}, 'b': {'kind': 'stochastic', 'size': 3},"
             "'r': {'kind': 'rate', 'size': 3}, 'd': {'kind': 'direct'}},"
             "'projections': {'p': {'from': 'in', 'to': 'a', 'rule': 'sampling'}},"
             "'decoders': {'u': {'kind': 'spikes', 'population': 'a'}}}"),
        change);
}

#define POPULATION(name, fields) "{'populations': {'" name "': {" fields "}}}", "/populations/" name
#define PROJECTION(fields) "{'projections': {'p': {" fields "}}}", "/projections/p"
#define DECODER(fields) "{'decoders': {'u': {" fields "}}}", "/decoders/u"

TEST(a_bad_description_names_its_field) {
    static const refusal cases[] = {
        {"{'populations': null}", "/populations", "populations"},
        {"{'updat': '1s'}", "/updat", "update"},
        {"{'update': '1.5ms'}", "/update", "tick"},
        {"{'update': '2min'}", "/update", "60000"},
        {"{'tick': '3ms'}", "/tick", "10ms"},
        {"{'ticks_per_step': 7}", "/ticks_per_step", "10ms"},
        {"{'tick': '1ms', 'ticks_per_step': 10}", "/tick", "not both"},
        {"{'psp': {'inhibitory_rise_ms': 10}}", "/psp/inhibitory_rise_ms", "fall"},
        {"{'reward': {'kind': 'positive'}}", "/reward/kind", "non_negative"},
        {POPULATION("a", "'kind': 'stochastik'") "/kind", "stochastic"},
        {POPULATION("a", "'size': 0") "/size", "1"},
        {POPULATION("a", "'size': 1000000"), "memory"},
        {POPULATION("a b", "'kind': 'rate', 'size': 1"), "a b"},
        {POPULATION("in", "'observations': 'w'") "/observations", "\"w\""},
        {POPULATION("in", "'gate': 'w'") "/gate", "\"w\""},
        {POPULATION("in", "'cells': [4, 4]") "/cells", "1 observations"},
        {POPULATION("d", "'scale': [1, 2]") "/scale", "3 observations"},
        {PROJECTION("'rule': 'hebb'") "/rule", "abcd"},
        {PROJECTION("'from': 'nowhere'") "/from", "nowhere"},
        {PROJECTION("'from': 'r'") "/from", "spikes"},
        {PROJECTION("'to': 'r'") "/to", "stochastic"},
        {PROJECTION("'to': 'in'") "/to", "input"},
        {PROJECTION("'to': ['b', 'a']") "/to", "follow one another"},
        {PROJECTION("'delay_ticks': 0") "/delay_ticks", "later layer"},
        {PROJECTION("'contacts': 33") "/contacts", "32"},
        {PROJECTION("'prior': 'cauchy'") "/prior", "laplace"},
        {PROJECTION("'bound': 'clip'") "/bound", "bound"},
        {DECODER("'population': 'r'") "/population", "spikes"},
        {DECODER("'kind': 'pools', 'population': 'b'") "/population", "multiple of 2"},
        {DECODER("'kind': 'potential'") "/population", "rate or LIF"},
        {DECODER("'actions': 'v'") "/actions", "\"v\""},
        {"{'decoders': {'again': {'kind': 'spikes', 'population': 'b'}}}", "/decoders",
         "2 decoders"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pn_error error = {0};
        assert_refused(rig_try(patched(cases[i].input), 10000, &error), error, cases[i].pointer,
                       cases[i].words);
    }
}

TEST(the_written_out_description_builds_the_same_network) {
    g_autoptr(rig) net = rig_new(patched("{}"), 10000);
    g_autoptr(rig) again = rig_new(cJSON_Duplicate(net->description, true), 10000);
    assert_true(cJSON_Compare(net->description, again->description, true));
    assert_int_equal(pn_state_hash(net->state), pn_state_hash(again->state));
}

TEST(contacts_are_binomial_and_never_onto_the_same_neuron) {
    g_autoptr(rig) net = rig_new(
        patched("{'projections': {'p': {'from': 'a', 'contacts': 10, 'probability': 0.3}}}"),
        10000);
    size_t count = 0;
    g_autofree pn_synapse *synapses = rig_synapses(net, 0, &count);
    double squares = 0;
    for (size_t i = 0, nth = 0; i < count; i++) {
        assert_int_not_equal(synapses[i].pre, synapses[i].post);
        nth = i > 0 && synapses[i].post == synapses[i - 1].post ? nth + 1 : 0;
        squares += (double)(2 * nth + 1);
    }
    double mean = (double)count / (60 * 59);
    assert_near(mean, 3, 0.1);
    assert_near(squares / (60 * 59) - mean * mean, 2.1, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_description_names_its_field),
        cmocka_unit_test(the_written_out_description_builds_the_same_network),
        cmocka_unit_test(contacts_are_binomial_and_never_onto_the_same_neuron),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
