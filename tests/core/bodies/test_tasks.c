/* The rover, the arm, and tasks that are declared in data. */
#include "tests/core/bodies/stand.h"

TEST(the_rover_drives_and_turns_at_the_speeds_of_its_wheels) {
    g_autoptr(stand) rover = stand_new(json("{'kind': 'rover'}"));
    stand_hold(rover, 100, 1, 1);
    assert_near(observed(rover, "speed"), 0.5, 1e-4);
    stand_hold(rover, 100, -0.6, 0.6);
    assert_near(observed(rover, "speed"), 0, 1e-3);
    assert_near(observed(rover, "yaw_rate"), 0.3 / 0.12, 1e-4);
}

TEST(steering_by_the_bearing_reaches_targets_without_a_jump_in_reward) {
    g_autoptr(stand) rover = stand_new(json("{'kind': 'rover'}"));
    int targets = 0;
    for (int step = 0; step < 3000; step++) {
        double turn = CLAMP(2 * observed(rover, "bearing"), -1, 1);
        double before = observed(rover, "distance");
        stand_hold(rover, 1, 1 - fabs(turn) - turn, 1 - fabs(turn) + turn);
        double after = observed(rover, "distance");
        bool renewed = after - before > 0.1;
        targets += renewed;
        assert_true(fabs(rover->body->reward) < 1.1);
        if (renewed)
            assert_true(before < 0.17 && after >= 0.5 && after <= 1.5);
        else
            assert_near(rover->body->reward, -2 * (after - before) / 0.02, 1e-9);
    }
    assert_true(targets >= 19);
    assert_near(tallied(rover, "targets_per_min").sum / 3000, targets, 1e-9);
}

TEST(the_arms_targets_are_within_its_reach_and_time_out) {
    g_autoptr(stand) arm = stand_new(json("{'kind': 'arm', 'target': {'timeout': '60ms'}}"));
    for (int target = 0; target < 100; target++) {
        double distance = observed(arm, "distance");
        double x = 0.3 + 0.3 * cos(1.5) + distance * cos(observed(arm, "direction"));
        double y = 0.3 * sin(1.5) + distance * sin(observed(arm, "direction"));
        double elbow = 2 * acos(hypot(x, y) / 0.6);
        assert_true(distance >= 0.15 && elbow > 0.6 && elbow < 2.4 &&
                    fabs(atan2(y, x) - elbow / 2) < 1.2);
        stand_hold(arm, 2, 0, 0);
        assert_near(observed(arm, "distance"), distance, 0);
        stand_hold(arm, 1, 0, 0);
        assert_true(observed(arm, "distance") != distance);
    }
    assert_near(tallied(arm, "targets_per_min").sum, 0, 0);
}

#define SLED                                                                                       \
    "{'kind': 'mujoco', 'model': 'rover', 'substeps': 2, 'actions': {'port': {'actuator': "        \
    "'left'}, 'starboard': {'actuator': 'right'}},"                                                \
    "'observations': {'x': {'signal': 'position', 'axis': 'x'}, 'slide': {'signal': "              \
    "'joint_velocity', 'joint': 'x'},"                                                             \
    "'gyro': {'signal': 'sensor', 'sensor': 'gyro', 'index': 2}, 'felt': {'signal': 'sensor', "    \
    "'sensor': 'accelerometer'},"                                                                  \
    "'turning': {'signal': 'heading', 'per_second': true}},"                                       \
    "'rewards': {'effort': {'signal': 'control_effort', 'weight': -3}, 'far': {'signal': "         \
    "'position', 'axis': 'x', 'squared': true}},"                                                  \
    "'ends': {'there': {'signal': 'position', 'axis': 'x', 'above': 1}}}"

TEST(a_declared_task_scores_each_term_and_ends) {
    g_autoptr(stand) sled = stand_new(json(SLED));
    assert_int_equal(sled->body->interface.period_us, 40000);
    assert_string_equal(sled->body->interface.observations[1].unit, "m/s");
    for (int end = PN_GOES_ON; end == PN_GOES_ON && sled->step < 1000;) {
        end = stand_step(sled, (double[]){0.5, 0.5});
        assert_near(sled->body->reward, pow(observed(sled, "x"), 2) - 1.5, 1e-12);
        assert_int_equal(end, observed(sled, "x") > 1 ? 0 : PN_GOES_ON);
    }
    assert_near(tallied(sled, "reward_effort").sum, -1.5 * (double)sled->step, 1e-9);
    assert_near(observed(sled, "x"), 1.005, 0.005);
    pn_body_reset(sled->body);
    assert_true(observed(sled, "x") == 0 && observed(sled, "slide") == 0);
}

TEST(the_rate_of_an_angle_does_not_jump_where_it_wraps) {
    g_autoptr(stand) sled = stand_new(json(SLED));
    stand_hold(sled, 60, -1, 1);
    for (int step = 0; step < 100; step++) {
        stand_hold(sled, 1, -1, 1);
        assert_near(observed(sled, "turning"), observed(sled, "gyro"), 1e-6);
    }
}

TEST(scaling_acts_on_the_body_as_built_and_is_undone_exactly) {
    g_autoptr(stand) plain = stand_new(json("{'kind': 'rover'}"));
    g_autoptr(stand) scaled = stand_copy(plain);
    g_autoptr(stand) restored = stand_copy(plain);
    stand_scale(scaled, "mass", 7);
    stand_scale(scaled, "mass", 4);
    stand_scale(scaled, "motor_strength", 0.5);
    stand_scale(restored, "mass", 3);
    stand_scale(restored, "mass", 1);
    stand_hold(plain, 1, 1, 1);
    stand_hold(scaled, 1, 1, 1);
    stand_hold(restored, 1, 1, 1);
    assert_near(observed(scaled, "speed"), observed(plain, "speed") / 8, 1e-12);
    assert_int_equal(pn_state_hash(restored->state), pn_state_hash(plain->state));
}

TEST(a_copy_taken_at_any_step_takes_the_same_next_step) {
    static const char *const bodies[] = {SLED,
                                         "{'kind': 'rover', 'target': {'timeout': '100ms'}}",
                                         "{'kind': 'arm', 'target': {'timeout': '100ms'}}",
                                         "{'kind': 'arm', 'integrator': 'implicit'}",
                                         "{'kind': 'ant', 'starts': 'wide'}",
                                         "{'kind': 'ant', 'integrator': 'fast'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(stand) body = stand_new(json("%s", bodies[i]));
        for (int step = 0; step < 40; step++) {
            g_autoptr(stand) copy = stand_copy(body);
            double action[8] = {0.4 * sin(step), i > 3 ? 0.1 : 1};
            assert_int_equal(stand_step(copy, action), stand_step(body, action));
            assert_int_equal(pn_state_hash(copy->state), pn_state_hash(body->state));
        }
    }
}

TEST(a_simulation_that_mujoco_would_reset_is_a_fault_and_can_be_born_again) {
    static const char *const kinds[] = {"rover", "arm", "ant"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(stand) body = stand_new(json("{'kind': '%s'}", kinds[i]));
        g_autoptr(stand) sound = stand_copy(body);
        body->body->kind->push(body->body, (double[]){1e15, 1e15, 0});
        assert_int_equal(stand_step(body, (double[8]){0}), PN_BODY_FAULT);
        assert_true(g_str_has_prefix(body->body->fault, "MuJoCo: "));
        body->body->kind->push(body->body, (double[3]){0});
        pn_body_birth(body->body);
        stand_hold(body, 3, 0.1, 0.1);
        stand_hold(sound, 3, 0.1, 0.1);
        assert_int_equal(pn_state_hash(body->state), pn_state_hash(sound->state));
    }
}

TEST(a_bad_body_names_its_field) {
    static const refusal cases[] = {
        {"'rovr'", "/kind", "rover"},
        {"'lever', 'fall': '10ms'", "/fall", "rise"},
        {"'routing', 'window': '15ms'", "/window", "10 ms"},
        {"'cartpole', 'wide_start': [0, 0, 1, 0]", "/wide_start/2", "theta"},
        {"'rover', 'model': 'tank'", "/model", "tank"},
        {"'rover', 'root': 'world'", "/root", "other than"},
        {"'rover', 'actions': {'again': {'actuator': 'left'}}", "/actions/again", "already"},
        {"'rover', 'observations': {'speed': {'low': 3}}", "/observations/speed/high", "empty"},
        {"'rover', 'metrics': {'m': {'signal': 'sensor', 'sensor': 'gyro', 'index': 3}}",
         "/metrics/m/index", "0 to 2"},
        {"'rover', 'ends': {'e': {'signal': 'alive'}}", "/ends/e", "below"},
        {"'arm', 'observations': {'elbow': {'joint': 'elbo'}}", "/observations/elbow/joint",
         "elbow"},
        {"'arm', 'target': {'radius_m': 1}", "/target/min_distance_m", "radius"},
        {"'arm', 'start': {'wide_heading_rad': 1}", "/start/wide_heading_rad", "free joint"},
        {"'ant', 'metrics': {'m': {'signal': 'target_distance'}}", "/metrics/m/signal", "target"},
        {"'remote', 'like': 'rover', 'limits': {'left': [1, 0]}", "/limits/left", "[low, high]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pn_error error = {0};
        assert_refused(stand_try(json("{'kind': %s}", cases[i].input), &error), error,
                       cases[i].pointer, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rover_drives_and_turns_at_the_speeds_of_its_wheels),
        cmocka_unit_test(steering_by_the_bearing_reaches_targets_without_a_jump_in_reward),
        cmocka_unit_test(the_arms_targets_are_within_its_reach_and_time_out),
        cmocka_unit_test(a_declared_task_scores_each_term_and_ends),
        cmocka_unit_test(the_rate_of_an_angle_does_not_jump_where_it_wraps),
        cmocka_unit_test(scaling_acts_on_the_body_as_built_and_is_undone_exactly),
        cmocka_unit_test(a_copy_taken_at_any_step_takes_the_same_next_step),
        cmocka_unit_test(a_simulation_that_mujoco_would_reset_is_a_fault_and_can_be_born_again),
        cmocka_unit_test(a_bad_body_names_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
