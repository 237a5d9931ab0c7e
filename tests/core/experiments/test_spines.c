/* The statistics of spines, on snapshots whose answers are known. */
#include "core/base/noise.h"
#include "core/experiments/spines.h"
#include "tests/support/check.h"

static void assert_array(const cJSON *array, const double *wanted, int count, double tolerance) {
    assert_int_equal(cJSON_GetArraySize(array), count);
    for (int i = 0; i < count; i++)
        assert_near(cJSON_GetArrayItem(array, i)->valuedouble, wanted[i], tolerance);
}

/* The first column is never new. The others make new spines that last 1, 1, 2 and, until the end,
 * 3, 1 and 0 intervals. */
static const float comings_and_goings[][5] = {
    {1, -1, -1, 0, -1}, {1, 1, 1, 1, 1}, {1, -1, 1, 1, 0}, {-1, 1, -1, 1, -1}, {-1, 1, -1, 1, 1},
};
static const pn_spines small = {(const float *)comings_and_goings, 5, 5, (const uint8_t[5]){0}};

TEST(turnover_counts_those_that_were_there_and_are_gone) {
    g_autoptr(cJSON) curves = cJSON_CreateObject();
    pn_spines_add_curves(&small, curves);
    assert_array(pn_json_get(curves, "functional"), (double[]){1, 0.6, 0.4, 0.6}, 4, 1e-15);
    assert_array(pn_json_get(curves, "replaced"), (double[]){0, 0.4, 2.0 / 3, 0}, 4, 1e-15);
}

TEST(survival_follows_new_spines_and_censors_at_the_last_snapshot) {
    g_autoptr(cJSON) survival = pn_spines_survival(&small);
    assert_array(pn_json_get(survival, "steps"), (double[]){0, 1, 2}, 3, 0);
    assert_array(pn_json_get(survival, "survival"), (double[]){1, 3.0 / 5, 3.0 / 10}, 3, 1e-15);
}

/* Pairs of twins whose changes have the variances 1, shared, and 3, their own. */
TEST(the_independent_share_is_the_variance_that_a_pair_does_not_share) {
    enum { COUNT = 40000 };
    g_autofree float *theta = g_new(float, 2 * COUNT);
    g_autofree uint8_t *follows = g_new(uint8_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        follows[i] = i % 2;
        theta[i] = 1 + 0.02F * (float)pn_noise_normal((pn_key){0}, i / 2, 0);
        theta[COUNT + i] = theta[i] + 0.01F * (float)(pn_noise_normal((pn_key){0}, i / 2, 1) +
                                                      sqrt(3) * pn_noise_normal((pn_key){0}, i, 2));
    }
    g_autoptr(cJSON) curves = cJSON_CreateObject();
    pn_spines_add_curves(&(pn_spines){theta, 2, COUNT, follows}, curves);
    assert_array(pn_json_get(curves, "independent_share"), (double[]){0.75}, 1, 0.025);
    assert_array(pn_json_get(curves, "weight_correlation"), (double[]){(4.0 + 1) / (4 + 1 + 3)}, 1,
                 0.025);
}

/* Theta goes round an ellipse with the half-axes 2 and 1, in two orthogonal directions. */
TEST(the_path_recovers_the_principal_components) {
    enum { SNAPSHOTS = 8, COUNT = 12 };
    float theta[SNAPSHOTS][COUNT];
    double along[2][SNAPSHOTS];
    for (int t = 0; t < SNAPSHOTS; t++) {
        along[0][t] = 2 * cos(2 * G_PI * t / SNAPSHOTS + 0.3);
        along[1][t] = sin(2 * G_PI * t / SNAPSHOTS + 0.3);
        for (int i = 0; i < COUNT; i++)
            theta[t][i] = (float)(i + along[0][t] + (i % 2 ? 1 : -1) * along[1][t]);
    }
    g_autoptr(cJSON) path = pn_spines_path(&(pn_spines){(const float *)theta, SNAPSHOTS, COUNT});
    assert_array(pn_json_get(path, "explained"), (double[]){0.8, 0.2, 0}, 3, 1e-6);
    for (int component = 0; component < 2; component++) {
        const cJSON *places = cJSON_GetArrayItem(pn_json_get(path, "path"), component);
        for (int t = 0; places->child->valuedouble < 0 && t < SNAPSHOTS; t++)
            along[component][t] *= -1;
        assert_array(places, along[component], SNAPSHOTS, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turnover_counts_those_that_were_there_and_are_gone),
        cmocka_unit_test(survival_follows_new_spines_and_censors_at_the_last_snapshot),
        cmocka_unit_test(the_independent_share_is_the_variance_that_a_pair_does_not_share),
        cmocka_unit_test(the_path_recovers_the_principal_components),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
