/* Reading, printing and counting durations. */
#include "core/base/duration.h"
#include "core/base/noise.h"
#include "tests/support/check.h"

static pn_duration duration_of(const char *text) {
    pn_duration duration = {0};
    pn_error error;
    assert_ok(pn_duration_parse(text, &duration, &error), error);
    return duration;
}

TEST(each_unit_and_spelling_is_read_exactly) {
    const struct {
        const char *text;
        int64_t amount;
        bool in_steps;
    } cases[] = {
        {"0s", 0},
        {"7us", 7},
        {"20ms", 20000},
        {"1.5s", 1500000},
        {".1s", 100000},
        {"0.30000000000000004s", 300000},
        {"90min", 5400000000},
        {"24 h", 86400000000},
        {" \t24h\r\n", 86400000000},
        {"7d", 604800000000},
        {"1e-3 s", 1000},
        {"4611686018427387903us", PN_MAX_US - 1},
        {"1 step", 1, true},
        {"400steps", 400, true},
        {"1e3 steps", 1000, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pn_duration duration = duration_of(cases[i].text);
        assert_int_equal(duration.amount, cases[i].amount);
        assert_int_equal(duration.in_steps, cases[i].in_steps);
        assert_true(duration.given);
    }
}

TEST(a_bad_duration_is_refused_and_changes_nothing) {
    const char *cases[][2] = {
        {"", "not a duration"},
        {"10", "not a duration"},
        {"s", "not a duration"},
        {".s", "not a duration"},
        {"-1s", "not a duration"},
        {"1m", "not a duration"},
        {"1,5s", "not a duration"},
        {"1h30min", "not a duration"},
        {"0x10s", "not a duration"},
        {"infs", "not a duration"},
        {"nan s", "not a duration"},
        {"0.5us", "whole number of microseconds"},
        {"1.5 steps", "whole number of steps"},
        {"4611686018427387903.75us", "too long"},
        {"1e9d", "too long"},
        {"1e99999s", "too long"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pn_duration duration = {0};
        pn_error error;
        assert_refused(pn_duration_parse(cases[i][0], &duration, &error), error, "", cases[i][1]);
        assert_false(duration.given);
    }
}

TEST(printing_takes_the_largest_exact_unit) {
    const char *texts[] = {"0s", "1us", "1500ms", "61s", "90min", "25h", "7d"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *text = pn_duration_print(duration_of(texts[i]).amount);
        assert_string_equal(text, texts[i]);
    }
}

TEST(what_is_printed_reads_back) {
    const int64_t grains[] = {1, 1000, PN_US_PER_S, 3600 * PN_US_PER_S};
    for (uint32_t i = 0; i < 4000; i++) {
        int64_t amount = (int64_t)(pn_noise_seed((pn_key){.seed = 2}, i, 0) >> (2 + i % 61));
        amount -= amount % grains[i % G_N_ELEMENTS(grains)];
        g_autofree char *text = pn_duration_print(amount);
        assert_int_equal(duration_of(text).amount, amount);
    }
}

TEST(a_duration_is_a_whole_number_of_ticks) {
    const pn_clock clock = {.tick_us = 1000, .ticks_per_step = 20};
    int64_t ticks = 0;
    pn_error error;
    assert_ok(pn_duration_ticks(duration_of("400 steps"), &clock, "by", &ticks, &error), error);
    assert_int_equal(ticks, 8000);
    assert_ok(pn_duration_ticks(duration_of("100d"), &clock, "by", &ticks, &error), error);
    assert_int_equal(ticks, 8640000000);
    assert_near(pn_clock_seconds(&clock, ticks + 1), 8640000.001, 0);
    assert_refused(pn_duration_ticks(duration_of("1.5ms"), &clock, "by", &ticks, &error), error,
                   "/by", "1500us, which is not a whole number of ticks of 1ms");
    assert_refused(pn_duration_ticks(duration_of("1e18 steps"), &clock, "by", &ticks, &error),
                   error, "/by", "too long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_unit_and_spelling_is_read_exactly),
        cmocka_unit_test(a_bad_duration_is_refused_and_changes_nothing),
        cmocka_unit_test(printing_takes_the_largest_exact_unit),
        cmocka_unit_test(what_is_printed_reads_back),
        cmocka_unit_test(a_duration_is_a_whole_number_of_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
