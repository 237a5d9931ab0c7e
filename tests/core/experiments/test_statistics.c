/* Survival curves, bounds and intervals. */
#include "core/base/noise.h"
#include "core/experiments/statistics.h"
#include "tests/support/check.h"

/* Weeks in remission under 6-mercaptopurine, negative if censored, from the trial of Freireich et
 * al. (1963), Blood 21, 699-716. They are out of order on purpose. */
static GArray *remission_curve(void) {
    static const int weeks[] = {-35, 23, -6,  6,   6,   6,  7,   -9,  -10, 10, -11,
                                13,  16, -17, -19, -20, 22, -25, -32, -32, -34};
    pn_lifespan lives[G_N_ELEMENTS(weeks)];
    for (size_t i = 0; i < G_N_ELEMENTS(weeks); i++)
        lives[i] = (pn_lifespan){ABS(weeks[i]), weeks[i] < 0};
    return pn_kaplan_meier(lives, G_N_ELEMENTS(lives));
}

/* As summary(survfit(...)) of R's survival package prints it for these data. */
static const pn_survival_step published[] = {
    {6, 0.857, 0.0764, 21, 3},  {7, 0.807, 0.0869, 17, 1},  {10, 0.753, 0.0963, 15, 1},
    {13, 0.690, 0.1068, 12, 1}, {16, 0.627, 0.1141, 11, 1}, {22, 0.538, 0.1282, 7, 1},
    {23, 0.448, 0.1346, 6, 1},
};

TEST(kaplan_meier_gives_the_published_table) {
    g_autoptr(GArray) curve = remission_curve();
    assert_int_equal(curve->len, G_N_ELEMENTS(published));
    for (guint i = 0; i < curve->len; i++) {
        pn_survival_step step = g_array_index(curve, pn_survival_step, i);
        assert_near(step.steps, published[i].steps, 0);
        assert_near(step.survival, published[i].survival, 5e-4);
        assert_near(step.standard_error, published[i].standard_error, 5e-5);
        assert_int_equal(step.at_risk, published[i].at_risk);
        assert_int_equal(step.ended, published[i].ended);
    }
    assert_near(pn_median_lifespan(curve), 23, 0);
}

/* The areas are those under the published table, to its three decimals. */
TEST(the_restricted_mean_is_the_area_up_to_the_cap) {
    g_autoptr(GArray) curve = remission_curve();
    double to_23 = 6 + 0.857 + 3 * 0.807 + 3 * 0.753 + 3 * 0.690 + 6 * 0.627 + 0.538;
    assert_near(pn_restricted_mean(curve, 23), to_23, 17 * 5e-4);
    assert_near(pn_restricted_mean(curve, 35), to_23 + 12 * 0.448, 29 * 5e-4);
    assert_near(pn_restricted_mean(curve, 8), 6 + 18.0 / 21 + 18.0 / 21 * 16 / 17, 1e-12);
    assert_near(pn_restricted_mean(curve, 5), 5, 0);
}

TEST(without_censoring_it_is_the_plain_mean_and_without_ends_the_cap) {
    g_autoptr(GArray) ended = pn_kaplan_meier((pn_lifespan[]){{9}, {1}, {4}, {2}}, 4);
    assert_near(pn_restricted_mean(ended, 100), 4, 1e-12);
    assert_near(pn_median_lifespan(ended), 2, 0);
    g_autoptr(GArray) lasted = pn_kaplan_meier((pn_lifespan[]){{100, true}, {100, true}}, 2);
    assert_near(pn_restricted_mean(lasted, 100), 100, 0);
    assert_true(isnan(pn_median_lifespan(lasted)));
    g_autoptr(cJSON) shown = pn_survival_json(lasted);
    g_autoptr(cJSON) wanted = json("{'steps': [0], 'survival': [1]}");
    assert_true(cJSON_Compare(shown, wanted, true));
}

TEST(at_the_binomial_bound_so_many_successes_have_a_chance_of_a_twentieth) {
    assert_near(pn_chance_at_least(0, 20), 0, 0);
    assert_near(pn_chance_at_least(60, 60), pow(0.05, 1.0 / 60), 1e-10);
    assert_near(pn_chance_at_least(1, 10000), 1 - pow(0.95, 1e-4), 1e-10);
    double p = pn_chance_at_least(8, 10);
    assert_near(pow(p, 10) + 10 * pow(p, 9) * (1 - p) + 45 * pow(p, 8) * pow(1 - p, 2), 0.05,
                1e-10);
}

TEST(the_bootstrap_is_as_wide_as_the_normal_interval_for_many_values) {
    enum { COUNT = 400 };
    double values[COUNT];
    double mean = 0;
    double squares = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        values[i] = 3 + pn_noise_normal((pn_key){.seed = 1}, i, 0);
        mean += values[i] / COUNT;
        squares += values[i] * values[i] / COUNT;
    }
    double error = sqrt((squares - mean * mean) / COUNT);
    pn_interval interval = pn_bootstrap_mean(values, COUNT, 5);
    assert_near(interval.estimate, mean, 1e-12);
    /* A quantile of 2,000 resamples has a standard error of 0.06. */
    assert_near((interval.low - mean) / error, -1.96, 0.2);
    assert_near((interval.high - mean) / error, 1.96, 0.2);
    assert_near(pn_bootstrap_mean(values, COUNT, 5).low, interval.low, 0);
}

TEST(the_bootstrap_leaves_out_nan_and_gives_no_interval_for_one_value) {
    pn_interval two = pn_bootstrap_mean((double[]){1, NAN, 3}, 3, 0);
    assert_true(two.estimate == 2 && two.low == 1 && two.high == 3);
    pn_interval one = pn_bootstrap_mean((double[]){NAN, 7}, 2, 0);
    assert_true(one.estimate == 7 && isnan(one.low) && isnan(one.high));
    assert_true(isnan(pn_bootstrap_mean(NULL, 0, 0).estimate));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kaplan_meier_gives_the_published_table),
        cmocka_unit_test(the_restricted_mean_is_the_area_up_to_the_cap),
        cmocka_unit_test(without_censoring_it_is_the_plain_mean_and_without_ends_the_cap),
        cmocka_unit_test(at_the_binomial_bound_so_many_successes_have_a_chance_of_a_twentieth),
        cmocka_unit_test(the_bootstrap_is_as_wide_as_the_normal_interval_for_many_values),
        cmocka_unit_test(the_bootstrap_leaves_out_nan_and_gives_no_interval_for_one_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
