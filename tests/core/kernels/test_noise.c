/* The vector noise against the scalar generator and the normal law, on each instruction set. */
#include "tests/support/check.h"
#include "tests/support/kernel_sets.h"

static const pn_key key = {0x123456789ABCDEF0, PN_NOISE_FIRING, 7};

TEST(a_block_holds_the_bits_of_the_scalar_generator) {
    enum { MOST = 9 * PN_LANES };
    const uint64_t counter = (UINT64_C(5) << 32) + 3;
    for (size_t set = 0; select_kernels(set); set++) {
        for (size_t elements = PN_LANES; elements <= MOST; elements += PN_LANES) {
            _Alignas(64) uint32_t block[PN_BLOCK_ROWS * MOST];
            pn_kernels_select()->draw_block(key, counter, block, elements);
            for (uint32_t i = 0; i < elements; i++)
                for (size_t row = 0; row < PN_BLOCK_ROWS; row++)
                    assert_int_equal(block[row * elements + i],
                                     pn_noise_bits(key, i, counter, 0).v[row]);
        }
    }
}

TEST(normal_draws_have_the_moments_of_the_normal_law) {
    enum { COUNT = 400000 };
    g_autofree float *draws = g_new(float, COUNT);
    pn_normals(key, 1, draws, COUNT);
    /* Each moment with five standard errors. */
    static const double moments[][2] = {{0, 0.008}, {1, 0.012}, {0, 0.031}, {3, 0.078}};
    for (int power = 1; power <= 4; power++) {
        double sum = 0;
        for (size_t i = 0; i < COUNT; i++)
            sum += pow(draws[i], power);
        assert_near(sum / COUNT, moments[power - 1][0], moments[power - 1][1]);
    }
}

TEST(a_normal_draw_depends_on_neither_the_count_nor_the_instruction_set) {
    enum { COUNT = 700 };
    float all[COUNT];
    pn_normals(key, 2, all, COUNT);
    for (size_t set = 0; select_kernels(set); set++) {
        for (size_t count = 1; count < COUNT; count += 37) {
            float some[COUNT + 2] = {0};
            pn_normals(key, 2, some + 1, count);
            assert_memory_equal(some + 1, all, count * sizeof(float));
            assert_true(some[0] == 0 && some[count + 1] == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_holds_the_bits_of_the_scalar_generator),
        cmocka_unit_test(normal_draws_have_the_moments_of_the_normal_law),
        cmocka_unit_test(a_normal_draw_depends_on_neither_the_count_nor_the_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
