/* The elementary functions against libm, and the floating-point mode. */
#include "core/base/maths.h"
#include "core/base/noise.h"
#include "tests/support/check.h"

/* Four units in the last place. */
#define assert_close(got, wanted) assert_near(got, wanted, 0x1p-50 * fabs(wanted))

TEST(the_functions_agree_with_libm) {
    for (uint32_t i = 0; i < 10000; i++) {
        double x = 200 * pn_noise_uniform((pn_key){.seed = 3}, i, 0) - 100;
        double y = 20 * pn_noise_uniform((pn_key){.seed = 3}, i, 1) - 10;
        assert_close(pn_exp(x), exp(x));
        assert_close(pn_log(fabs(x)), log(fabs(x)));
        assert_close(pn_pow(fabs(x), y), pow(fabs(x), y));
        assert_close(pn_sin(x), sin(x));
        assert_close(pn_cos(x), cos(x));
        assert_close(pn_atan2(y, x), atan2(y, x));
    }
}

TEST(the_edges_are_exact) {
    assert_true(pn_exp(0) == 1 && pn_exp(-INFINITY) == 0 && pn_exp(1000) == INFINITY);
    assert_true(pn_log(1) == 0 && pn_log(0) == -INFINITY && isnan(pn_log(-1)));
    assert_true(pn_pow(0, 0) == 1 && pn_pow(-2, 3) == -8);
    assert_true(pn_sin(0) == 0 && pn_cos(0) == 1 && pn_atan2(0, 0) == 0);
}

static bool keeps_subnormals(void) {
    volatile float smallest_normal = G_MINFLOAT;
    volatile float half = smallest_normal / 2;
    return half > 0;
}

TEST(subnormals_are_flushed_until_the_outermost_leave) {
    assert_true(keeps_subnormals());
    unsigned outer = pn_maths_enter();
    pn_maths_leave(pn_maths_enter());
    assert_false(keeps_subnormals());
    pn_maths_leave(outer);
    assert_true(keeps_subnormals());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_functions_agree_with_libm),
        cmocka_unit_test(the_edges_are_exact),
        cmocka_unit_test(subnormals_are_flushed_until_the_outermost_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
