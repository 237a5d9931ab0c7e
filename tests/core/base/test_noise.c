/* Keyed noise: its bits, and the distributions made from them. */
#include "core/base/noise.h"
#include "tests/support/check.h"

enum { DRAWS = 200000 };

static const pn_key key = {12345, PN_NOISE_FIRING, 6};

/* Threefry4x32 as Salmon et al. (2011) define it, for any number of rounds. */
static void threefry(int rounds, const uint32_t counter[4], const uint32_t words[4],
                     uint32_t x[4]) {
    static const int turns[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                    {6, 20},  {17, 11}, {25, 10}, {18, 20}};
    uint32_t schedule[5] = {[4] = 0x1BD11BDA};
    for (int i = 0; i < 4; i++) {
        schedule[i] = words[i];
        schedule[4] ^= words[i];
        x[i] = counter[i] + words[i];
    }
    for (int round = 0; round < rounds; round++) {
        for (int pair = 0; pair < 2; pair++) {
            int odd = pair == round % 2 ? 1 : 3;
            int turn = turns[round % 8][pair];
            x[2 * pair] += x[odd];
            x[odd] = (x[odd] << turn | x[odd] >> (32 - turn)) ^ x[2 * pair];
        }
        int injection = (round + 1) / 4;
        for (int i = 0; i < 4 && round % 4 == 3; i++)
            x[i] += schedule[(injection + i) % 5] + (i == 3 ? injection : 0);
    }
}

/* Random123 publishes answers for 13 and 20 rounds but not for 12. They prove the reference, and
 * the reference proves the 12 rounds and the layout of key and counter. */
TEST(the_bits_are_threefry_with_twelve_rounds) {
    const uint32_t zero[4] = {0};
    const uint32_t counter[4] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    const uint32_t words[4] = {0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89};
    const uint32_t zero_13[4] = {0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a};
    const uint32_t pi_20[4] = {0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84};
    uint32_t x[4];
    threefry(13, zero, zero, x);
    assert_memory_equal(x, zero_13, sizeof x);
    threefry(20, counter, words, x);
    assert_memory_equal(x, pi_20, sizeof x);

    threefry(12, counter, words, x);
    pn_key pi_key = {0x299f31d0a4093822, words[2], words[3]};
    threefry4x32_ctr_t bits = pn_noise_bits(pi_key, counter[0], 0x13198a2e85a308d3, counter[3]);
    assert_memory_equal(bits.v, x, sizeof x);
}

/* Every stored life depends on these. */
TEST(draws_and_streams_never_change) {
    assert_int_equal(pn_noise_stream(""), 0x02CC5D05); /* XXH32's published value */
    assert_int_equal(pn_noise_stream("hidden"), 0x3ed05395);
    assert_int_equal(pn_noise_seed(key, 1, 2), 0x58576185832d04b3);
    assert_near(pn_noise_uniform(key, 1, 2), 0x1.615d86160cb4p-2, 0);
    assert_near(pn_noise_normal(key, 1, 2), 0x1.3d1cc6d942973p-1, 0);
}

/* Each tolerance below is about four standard errors. */
TEST(uniform_draws_fill_the_unit_interval_evenly) {
    int bins[10] = {0};
    for (uint32_t i = 0; i < DRAWS; i++) {
        double draw = pn_noise_uniform(key, i, 0);
        assert_true(draw >= 0 && draw < 1);
        bins[(int)(draw * 10)]++;
    }
    for (int i = 0; i < 10; i++)
        assert_near((double)bins[i] / DRAWS, 0.1, 0.0027);
}

TEST(normal_draws_have_normal_moments) {
    double moments[4] = {0};
    for (uint32_t i = 0; i < DRAWS; i++) {
        double draw = pn_noise_normal(key, 0, i);
        for (int power = 1; power <= 4; power++)
            moments[power - 1] += pow(draw, power) / DRAWS;
    }
    assert_near(moments[0], 0, 0.009);
    assert_near(moments[1], 1, 0.013);
    assert_near(moments[2], 0, 0.035);
    assert_near(moments[3], 3, 0.088);
}

TEST(neighbouring_draws_are_uncorrelated) {
    const struct {
        pn_key key;
        uint32_t element;
        uint64_t ahead;
    } neighbours[] = {
        {{key.seed + 1, key.purpose, key.stream}},
        {{key.seed + (UINT64_C(1) << 32), key.purpose, key.stream}},
        {{key.seed, key.purpose + 1, key.stream}},
        {{key.seed, key.purpose, key.stream + 1}},
        {key, .element = 1},
        {key, .ahead = 1},
        {key, .ahead = UINT64_C(1) << 32},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(neighbours); n++) {
        double correlation = 0;
        for (uint64_t i = 0; i < DRAWS; i++) {
            double other =
                pn_noise_uniform(neighbours[n].key, neighbours[n].element, i + neighbours[n].ahead);
            correlation += 12 * (pn_noise_uniform(key, 0, i) - 0.5) * (other - 0.5) / DRAWS;
        }
        assert_near(correlation, 0, 0.009);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_threefry_with_twelve_rounds),
        cmocka_unit_test(draws_and_streams_never_change),
        cmocka_unit_test(uniform_draws_fill_the_unit_interval_evenly),
        cmocka_unit_test(normal_draws_have_normal_moments),
        cmocka_unit_test(neighbouring_draws_are_uncorrelated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
