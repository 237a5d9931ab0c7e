/* The loops of rate and LIF neurons, on each instruction set. */
#include "tests/support/check.h"
#include "tests/support/kernel_sets.h"

enum { SIZE = 5 * PN_LANES };

typedef struct {
    _Alignas(64) float gate[SIZE];
    float potential[SIZE], current[SIZE], activity[SIZE];
    uint64_t spikes[2];
} arrays;

static pn_layer open_layer(arrays *a) {
    *a = (arrays){0};
    for (size_t i = 0; i < SIZE; i++)
        a->gate[i] = 1;
    return (pn_layer){SIZE,         a->gate,           a->potential,
                      .leak = 0.5F, .threshold = 0.5F, .resistance = 1};
}

TEST(a_rate_is_the_tanh_of_the_current) {
    for (size_t set = 0; select_kernels(set); set++) {
        arrays a;
        pn_layer layer = open_layer(&a);
        for (int start = -12000; start < 12000; start += SIZE) {
            for (int i = 0; i < SIZE; i++)
                a.current[i] = (float)(start + i) / 1000;
            assert_true(pn_kernels_select()->fire_rate(&layer, a.current, a.activity));
            for (int i = 0; i < SIZE; i++)
                assert_near(a.activity[i], tanh((double)a.current[i]), 2e-7);
        }
    }
}

TEST(a_current_that_is_not_finite_is_reported_from_any_lane) {
    for (size_t set = 0; select_kernels(set); set++) {
        for (size_t i = 0; i < SIZE; i++) {
            arrays a;
            pn_layer layer = open_layer(&a);
            a.current[i] = i % 2 ? NAN : -INFINITY;
            assert_false(pn_kernels_select()->fire_lif(&layer, a.current, a.activity, a.spikes));
            assert_false(pn_kernels_select()->fire_rate(&layer, a.current, a.activity));
        }
    }
}

TEST(a_spike_sets_its_own_bit_unless_it_is_gated) {
    for (size_t set = 0; select_kernels(set); set++) {
        arrays a;
        pn_layer layer = open_layer(&a);
        a.current[3] = a.current[63] = a.current[70] = a.current[71] = 0.6F;
        a.current[4] = layer.threshold;
        a.gate[71] = 0;
        assert_true(pn_kernels_select()->fire_lif(&layer, a.current, a.activity, a.spikes));
        assert_int_equal(a.spikes[0], UINT64_C(1) << 3 | UINT64_C(1) << 63);
        assert_int_equal(a.spikes[1], 1 << 6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rate_is_the_tanh_of_the_current),
        cmocka_unit_test(a_current_that_is_not_finite_is_reported_from_any_lane),
        cmocka_unit_test(a_spike_sets_its_own_bit_unless_it_is_gated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
