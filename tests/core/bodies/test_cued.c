/* The lever and the routing task. */
#include "tests/core/bodies/stand.h"

/* The steps, without spikes, until the cue is on or off. */
static int wait_for_cue(stand *task, bool on) {
    int steps = 0;
    for (; observed(task, "cue") != on && steps < 100000; steps++)
        stand_hold(task, 1, 0, 0);
    return steps;
}

static float pose_at(const stand *task, int index) {
    float pose[2];
    pn_body_pose(task->body, pose);
    return pose[index];
}

TEST(the_lever_is_a_filter_of_the_difference_in_spikes) {
    g_autoptr(stand) lever = stand_new(json("{'kind': 'lever'}"));
    stand_hold(lever, 1, 5, 2);
    for (int ms = 100; ms <= 1500; ms += 100) {
        stand_hold(lever, 100, 0, 0);
        assert_near(pose_at(lever, 0), 3 * 500.0 / 450 * (exp(-ms / 500.0) - exp(-ms / 50.0)),
                    1e-6);
    }
}

TEST(up_and_then_down_earns_the_reward) {
    g_autoptr(stand) lever = stand_new(json("{'kind': 'lever'}"));
    assert_int_equal(wait_for_cue(lever, true), 1000);
    int64_t start = lever->step;
    while (pose_at(lever, 0) <= 5)
        stand_hold(lever, 1, 1, 0);
    while (pose_at(lever, 0) >= -5) {
        assert_true(observed(lever, "cue") == 1 && lever->body->reward == 0);
        stand_hold(lever, 1, 0, 1);
    }
    assert_near(observed(lever, "cue"), 0, 0);
    assert_near(tallied(lever, "completion_s").sum, (double)(lever->step - start) / 1000, 1e-12);
    assert_true(tallied(lever, "success").sum == 1 && tallied(lever, "success").count == 1);
    int rewarded = 0;
    for (; lever->body->reward == 1; rewarded++)
        stand_hold(lever, 1, 0, 0);
    assert_int_equal(rewarded, 400);
    assert_in_range(wait_for_cue(lever, true), 1000, 2000);
}

TEST(pressing_alone_times_out_and_counts_as_the_timeout) {
    g_autoptr(stand) lever = stand_new(json("{'kind': 'lever'}"));
    wait_for_cue(lever, true);
    stand_hold(lever, 1000, 0, 1);
    assert_int_equal(wait_for_cue(lever, false), 9000);
    assert_near(lever->body->reward, 0, 0);
    assert_near(tallied(lever, "completion_s").sum, 10, 1e-12);
    assert_true(tallied(lever, "success").sum == 0 && tallied(lever, "success").count == 1);
}

TEST(a_cue_is_one_point_with_jitter_until_it_is_replaced) {
    g_autoptr(stand) lever = stand_new(
        json("{'kind': 'lever', 'timeout': '1ms', 'pause_min': '1ms', 'pause_max': '1ms'}"));
    static const uint32_t cues[] = {0, 7, 0};
    double means[3] = {0};
    for (int i = 0; i < 3; i++) {
        lever->body->kind->cue(lever->body, cues[i]);
        double squares = 0;
        for (int trial = 0; trial < 2000; trial++) {
            wait_for_cue(lever, true);
            means[i] += observed(lever, "cue_y") / 2000;
            squares += pow(observed(lever, "cue_y"), 2) / 2000;
            wait_for_cue(lever, false);
        }
        assert_near(sqrt(squares - means[i] * means[i]), 0.05, 0.004);
        lever->clock.seed++;
    }
    assert_near(means[2], means[0], 0.007);
    assert_true(fabs(means[1] - means[0]) > 0.02);
}

TEST(routing_rewards_the_lead_of_the_right_group_while_a_pattern_is_on) {
    g_autoptr(stand) task = stand_new(json("{'kind': 'routing', 'jitter': 0}"));
    double points[2] = {NAN, NAN};
    for (int trial = 0; trial < 12; trial++) {
        wait_for_cue(task, true);
        assert_near(task->body->reward, 0, 0);
        int pattern = (int)pose_at(task, 1) - 1;
        assert_true(isnan(points[pattern]) || points[pattern] == observed(task, "cue_x"));
        points[pattern] = observed(task, "cue_x");

        /* So many spikes more in a window of 0.5 s are a lead of 30 Hz, or of -30. */
        bool right = trial % 3 > 0;
        stand_hold(task, 1, pattern == right ? 2 : 17, pattern == right ? 17 : 2);
        stand_hold(task, 49, 0, 0);
        assert_near(task->body->reward, right ? 1 / (1 + exp(-1)) : 0, 1e-12);
        stand_hold(task, 1, 0, 0);
        assert_near(task->body->reward, 0, 0);
        assert_in_range(51 + wait_for_cue(task, false), 75, 150);
    }
    assert_true(fabs(points[0] - points[1]) > 0);
    assert_near(tallied(task, "pattern_reward").sum, 8 * 50 / (1 + exp(-1)), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lever_is_a_filter_of_the_difference_in_spikes),
        cmocka_unit_test(up_and_then_down_earns_the_reward),
        cmocka_unit_test(pressing_alone_times_out_and_counts_as_the_timeout),
        cmocka_unit_test(a_cue_is_one_point_with_jitter_until_it_is_replaced),
        cmocka_unit_test(routing_rewards_the_lead_of_the_right_group_while_a_pattern_is_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
