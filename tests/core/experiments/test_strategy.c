/* Ranks and optimisers, against the equations of strategy.h. */
#include "core/experiments/strategy.h"
#include "tests/support/check.h"

enum { GENES = 21, PAIRS = 8, MEMBERS = 2 * PAIRS };

TEST(ties_share_their_mean_rank_and_nan_ranks_last) {
    static const double fitness[] = {400, NAN, 12, 400, -INFINITY, 400, NAN, 30, 12};
    static const double places[] = {7, 0.5, 3.5, 7, 2, 7, 0.5, 5, 3.5};
    double ranks[9];
    pn_centred_ranks(fitness, 9, ranks);
    for (int i = 0; i < 9; i++)
        assert_near(ranks[i], places[i] / 8 - 0.5, 1e-15);
    pn_centred_ranks((double[]){5, 5}, 2, ranks);
    assert_true(ranks[0] == 0 && ranks[1] == 0);
}

static pn_strategy started(int optimiser, double step, double weight_decay, pn_state *state) {
    pn_strategy strategy = {optimiser, 0.2, 0.99, step, 0.98, weight_decay};
    float genes[GENES];
    for (int i = 0; i < GENES; i++)
        genes[i] = (float)i / GENES;
    pn_error error;
    assert_ok(pn_strategy_start(&strategy, genes, GENES, 3, state, &error), error);
    return strategy;
}

/* Fitness is best where every gene is 0.5. */
static double fitness_of(const float *genes) {
    double fitness = 0;
    for (int i = 0; i < GENES; i++)
        fitness -= pow(genes[i] - 0.5, 2);
    return fitness;
}

/* Also works out the gradient from the members' ranks. */
static void breed(pn_strategy *strategy, int generation, double gradient[GENES]) {
    float noise[PAIRS][GENES];
    double fitness[MEMBERS];
    double ranks[MEMBERS];
    for (int member = 0; member < MEMBERS; member++) {
        float genes[GENES];
        float sign = member % 2 ? -1 : 1;
        pn_strategy_draw(strategy, generation, member / 2, noise[member / 2]);
        pn_strategy_member(strategy, generation, noise[member / 2], sign, genes);
        assert_near(genes[4],
                    strategy->mean[4] + sign * 0.2 * pow(0.99, generation) * noise[member / 2][4],
                    1e-6);
        fitness[member] = fitness_of(genes);
    }
    pn_centred_ranks(fitness, MEMBERS, ranks);
    for (int i = 0; i < GENES; i++) {
        gradient[i] = -strategy->weight_decay * strategy->mean[i];
        for (int member = 0; member < MEMBERS; member++)
            gradient[i] += (member % 2 ? -1 : 1) * ranks[member] * noise[member / 2][i] / MEMBERS;
    }
    pn_strategy_update(strategy, generation, fitness, MEMBERS);
}

TEST(each_optimiser_follows_its_equations) {
    for (int optimiser = PN_ADAM; optimiser <= PN_PLAIN; optimiser++) {
        g_autoptr(pn_state) state = pn_state_new(1 << 20);
        pn_strategy strategy = started(optimiser, 0.05, 0.01, state);
        double first[GENES] = {0};
        double second[GENES] = {0};
        for (int generation = 0; generation < 20; generation++) {
            float before[GENES];
            double g[GENES];
            memcpy(before, strategy.mean, sizeof before);
            breed(&strategy, generation, g);
            for (int i = 0; i < GENES; i++) {
                first[i] = 0.9 * first[i] + 0.1 * g[i];
                second[i] = 0.999 * second[i] + 0.001 * g[i] * g[i];
                double adam = first[i] / (1 - pow(0.9, generation + 1)) /
                              (sqrt(second[i] / (1 - pow(0.999, generation + 1))) + 1e-8);
                double plain = g[i] / (0.2 * pow(0.99, generation));
                assert_near(strategy.mean[i] - before[i],
                            0.05 * pow(0.98, generation) * (optimiser == PN_ADAM ? adam : plain),
                            1e-6);
            }
        }
    }
}

TEST(each_optimiser_climbs_to_the_top_of_a_bowl) {
    for (int optimiser = PN_ADAM; optimiser <= PN_PLAIN; optimiser++) {
        g_autoptr(pn_state) state = pn_state_new(1 << 20);
        pn_strategy strategy = started(optimiser, 0.05, 0, state);
        double start = fitness_of(strategy.mean);
        for (int generation = 0; generation < 300; generation++)
            breed(&strategy, generation, (double[GENES]){0});
        assert_true(fitness_of(strategy.mean) > start / 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_share_their_mean_rank_and_nan_ranks_last),
        cmocka_unit_test(each_optimiser_follows_its_equations),
        cmocka_unit_test(each_optimiser_climbs_to_the_top_of_a_bowl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
