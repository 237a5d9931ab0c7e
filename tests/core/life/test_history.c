/* The tiers of history, and what a life records in them. */
#include "core/life/history.h"
#include "tests/core/life/lives.h"

enum { HOUR = 3600, DAY = 24 * HOUR };
static const pn_metric metrics[] = {{"age"}, {"event", .per_event = true}};

/* In each second `age` is that second. In every tenth, n = 1, 2 or 3 events have the value n. */
static pn_history *lived(pn_state *state, int64_t seconds) {
    pn_history *history = pn_history_new(metrics, 2, state, &(pn_error){0});
    for (int64_t second = 0; second < seconds; second++) {
        double events = second % 10 ? 0 : (double)(second / 10 % 3 + 1);
        pn_history_add(history, 50,
                       (pn_tally[]){{50 * (double)second, 50}, {events * events, events}});
        pn_history_advance(history, second + 1);
    }
    return history;
}

static double mean_of(const pn_history *history, int metric, int64_t from_s, int64_t length_s) {
    double mean = 0;
    pn_history_means(history, metric, from_s, length_s, 1, &mean);
    return mean;
}

TEST(history_grows_coarser_with_age_and_counts_each_second_once) {
    const int64_t now = 9 * DAY + 1234;
    g_autoptr(pn_state) state = pn_state_new(LIFE_BYTES);
    const pn_history *history = lived(state, now);
    static const int64_t grains[][2] = {
        {1, 1}, {HOUR, 1}, {2 * HOUR, 60}, {7 * DAY, 60}, {8 * DAY, HOUR}};
    for (size_t i = 0; i < G_N_ELEMENTS(grains); i++) {
        int64_t grain = grains[i][1];
        int64_t from = (now - grains[i][0]) / grain * grain;
        assert_int_equal(pn_history_grain(history, from), grain);
        assert_near(mean_of(history, 0, from, grain), (double)from + (double)(grain - 1) / 2, 0.04);
    }
    assert_near(mean_of(history, 0, 0, now), (double)(now - 1) / 2, 0.04);
    assert_true(isnan(mean_of(history, 0, now, DAY)));
}

TEST(a_mean_over_events_weighs_each_alike_in_every_tier) {
    g_autoptr(pn_state) state = pn_state_new(LIFE_BYTES);
    const pn_history *history = lived(state, 3 * HOUR);
    assert_near(mean_of(history, 1, 0, 60), 14.0 / 6, 1e-6);
    assert_near(mean_of(history, 1, 3 * HOUR - 30, 30), 14.0 / 6, 1e-6);
    assert_near(mean_of(history, 1, 3 * HOUR - 10, 1), 3, 0);
    assert_true(isnan(mean_of(history, 1, 3 * HOUR - 9, 9)));
}

TEST(memory_and_saved_size_are_bounded_at_any_age) {
    g_autoptr(pn_state) state = pn_state_new(LIFE_BYTES);
    pn_history *history = lived(state, HOUR);
    size_t bytes = pn_state_bytes(state);
    pn_history_advance(history, INT64_C(50) * 360 * DAY);
    g_autoptr(GByteArray) saved = g_byte_array_new();
    pn_state_save(state, saved);
    assert_int_equal(pn_state_bytes(state), bytes);
    assert_true(saved->len <= bytes);
    assert_int_equal(pn_history_grain(history, 0), 360 * DAY);
    assert_near(mean_of(history, 0, 0, INT64_C(50) * 360 * DAY), (HOUR - 1) / 2.0, 1e-3);
}

TEST(a_step_counts_towards_the_second_in_which_it_starts) {
    g_autoptr(pn_life) life = life_of(&(subject){"cartpole-rate-static"}, 1);
    perturb(life, json("{'kind': 'reward_pulse', 'reward': 5, 'at': '1980ms', 'for': '60ms'}"));
    run_steps(life, 170);
    int reward = pn_life_find_metric(life, "reward");
    double means[4];
    pn_life_history(life, reward, 0, 1, 4, means);
    for (int second = 0; second < 3; second++)
        assert_near(means[second], 1 + 0.1 * second, 1e-6);
    assert_true(isnan(means[3]));
    assert_near(pn_life_total(life, reward).sum, 185, 0);

    double falls = 0;
    double departures = 0;
    run_steps(life, 3000 - 170);
    pn_life_history(life, pn_life_find_metric(life, "fell_per_min"), 0, 60, 1, &falls);
    pn_life_history(life, pn_life_find_metric(life, "left_track_per_min"), 0, 60, 1, &departures);
    assert_true(falls > 0);
    assert_near(falls + departures, (double)pn_life_body(life)->episodes, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(history_grows_coarser_with_age_and_counts_each_second_once),
        cmocka_unit_test(a_mean_over_events_weighs_each_alike_in_every_tier),
        cmocka_unit_test(memory_and_saved_size_are_bounded_at_any_age),
        cmocka_unit_test(a_step_counts_towards_the_second_in_which_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
