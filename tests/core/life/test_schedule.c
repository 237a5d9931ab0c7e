/* When perturbations happen, and which requests are refused. */
#include "core/life/internal.h"
#include "tests/core/life/probes.h"

static void note(void *log, const pn_life_event *event) {
    g_string_append_printf(log, "%c%d@%d ", g_str_has_suffix(event->kind, "began") ? '+' : '-',
                           (int)event->perturbation, (int)event->tick);
}

TEST(the_network_changes_at_its_tick_and_the_body_at_the_next_step) {
    g_autoptr(pn_life) life = life_of(&mixed, 1);
    g_autoptr(GString) log = g_string_new("");
    pn_life_observe(life, (pn_observer){.event = note, .context = log});
    run_ticks(life, 5);
    perturb(life, json("[{'kind': 'freeze', 'after': '2ms', 'for': '3ms', 'every': '50ms', "
                       "'times': 2}, {'kind': 'push', 'at': '21ms'}, {'kind': 'silence', 'at': "
                       "'100ms', 'every': '100ms'}]"));
    run_ticks(life, 200);
    pn_error error;
    assert_ok(pn_life_cancel(life, 3, &error), error);
    assert_refused(pn_life_cancel(life, 2, &error), error, "", "lift");
    assert_refused(pn_life_cancel(life, 4, &error), error, "", "no perturbation 4");
    run_ticks(life, 200);
    assert_string_equal(log->str, "+1@7 -1@10 +2@40 +1@57 -1@60 +3@100 +3@200 -2@240 ");
}

TEST(a_perturbation_is_the_same_whenever_it_was_requested) {
    g_autoptr(pn_life) early = life_of(&mixed, 1);
    g_autoptr(pn_life) late = life_of(&mixed, 1);
    perturb(early, json("{'kind': 'cut', 'fraction': 0.5, 'at': '333ms', 'for': '1s'}"));
    run_ticks(early, 500);
    run_ticks(late, 333);
    perturb(late, json("{'for': '1000ms', 'fraction': 0.5, 'kind': 'cut'}"));
    run_ticks(late, 167);
    assert_same_state(early, late);
}

TEST(holds_may_overlap_and_end_in_any_order) {
    g_autoptr(pn_life) life = life_of(&mixed, 1);
    perturb(
        life,
        json("[{'kind': 'scale', 'property': 'motor_strength', 'factor': 2, 'for': '200 steps'},"
             "{'kind': 'scale', 'property': 'motor_strength', 'factor': 3, 'at': '100 steps', "
             "'for': '200 steps'}]"));
    static const double wanted_n[] = {20, 30, 30, 10};
    for (size_t i = 0; i < G_N_ELEMENTS(wanted_n); i++)
        assert_near(motor_force_n(life), wanted_n[i], 1e-9);
}

TEST(a_ramp_climbs_in_a_straight_line_through_checkpoints_and_stays) {
    g_autoptr(pn_life) life = life_of(&mixed, 1);
    perturb(
        life,
        json(
            "{'kind': 'set_parameter', 'parameter': 'beta_per_s', 'value': 0.5, 'over': '400ms'}"));
    for (int quarter = 0; quarter < 7; quarter++, run_ticks(life, 100)) {
        g_autoptr(pn_life) loaded = life_fork(life);
        assert_near(loaded->knobs.now.of[PN_KNOB_PARAMETER][MIXED_SAMPLING],
                    0.1 + 0.1 * MIN(quarter, 4), 1e-12);
    }
}

TEST(a_bad_request_names_its_field_and_changes_nothing) {
    static const refusal cases[] = {
        {"{'kind': 'freez'}", "/kind", "freeze"},
        {"[{'kind': 'freeze'}, {'kind': 'push', 'force_n': 'hard'}]", "/1/force_n", "number"},
        {"[]", "", "1 to 256"},
        {"{'kind': 'freeze', 'at': '1ms'}", "/at", "past"},
        {"{'kind': 'freeze', 'at': '1s', 'after': '1s'}", "/after", "not both"},
        {"{'kind': 'freeze', 'for': '2s', 'every': '1s'}", "/every", "shorter"},
        {"{'kind': 'freeze', 'times': 2}", "/times", "every"},
        {"{'kind': 'push', 'every': '30ms'}", "/every", "20ms"},
        {"{'kind': 'swap_actions'}", "/actions", "push"},
        {"{'kind': 'silence', 'population': 'rate', 'neurons': [0, 3]}", "/neurons/1", "0 to 2"},
        {"{'kind': 'sensor_delay', 'delay': '3s'}", "/delay", "2s"},
        {"{'kind': 'set_parameter', 'parameter': 'temperature', 'value': -1}", "/value",
         "0 to 100"},
        {"{'kind': 'set_parameter', 'parameter': 'heat', 'value': 1}", "/parameter", "heat"},
        {"{'kind': 'cut', 'regrow': true, 'for': '1s'}", "/regrow", "undone"},
        {"{'kind': 'scale', 'property': 'mass', 'factor': 0}", "/factor", "at least"},
        {"{'kind': 'new_cue'}", "/kind", "no cue"},
        {"{'kind': 'consolidate', 'projection': 'abcd'}", "/projection", "does not sample"},
        {"{'kind': 'consolidate', 'for': '1s'}", "/for", "undone"},
    };
    g_autoptr(pn_life) life = life_of(&mixed, 1);
    run_ticks(life, 10);
    g_autoptr(pn_life) untouched = life_fork(life);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) request = json("%s", cases[i].input);
        pn_error error;
        assert_refused(pn_life_perturb(life, request, &error), error, cases[i].pointer,
                       cases[i].words);
    }
    assert_same_state(life, untouched);
}

TEST(a_full_schedule_takes_no_more_but_can_be_lifted) {
    g_autoptr(pn_life) life = life_of(&mixed, 1);
    g_autoptr(cJSON) request = json("{'kind': 'freeze', 'for': '1h'}");
    for (int i = 0; i < PN_MAX_SCHEDULED; i++)
        perturb(life, cJSON_Duplicate(request, true));
    pn_error error;
    assert_refused(pn_life_perturb(life, request, &error), error, "", "256");
    perturb(life, json("{'kind': 'lift'}"));
    assert_int_equal(pn_life_next_change(life), PN_NEVER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_network_changes_at_its_tick_and_the_body_at_the_next_step),
        cmocka_unit_test(a_perturbation_is_the_same_whenever_it_was_requested),
        cmocka_unit_test(holds_may_overlap_and_end_in_any_order),
        cmocka_unit_test(a_ramp_climbs_in_a_straight_line_through_checkpoints_and_stays),
        cmocka_unit_test(a_bad_request_names_its_field_and_changes_nothing),
        cmocka_unit_test(a_full_schedule_takes_no_more_but_can_be_lifted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
