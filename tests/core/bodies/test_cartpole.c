/* The cart-pole against Gymnasium's, and its ends, starts and knobs. */
#include "tests/core/bodies/stand.h"

static stand *placed(const double state[4]) {
    stand *cart = stand_new(json("{'kind': 'cartpole'}"));
    memcpy(cart->body->observation, state, 4 * sizeof(double));
    return cart;
}

TEST(it_follows_gymnasium_for_sixty_steps) {
    g_autoptr(cJSON) figures = read_figures(PN_TEST_DATA "/gymnasium_cartpole.json");
    g_autoptr(stand) cart = stand_new(json("{'kind': 'cartpole'}"));
    for (int i = 0; i < 4; i++)
        cart->body->observation[i] = number_at(pn_json_get(figures, "start"), i);
    double worst = 0;
    for (const cJSON *step = pn_json_get(figures, "steps")->child; step; step = step->next) {
        stand_hold(cart, 1, pn_json_number(step, "push"), 0);
        assert_near(cart->body->reward, 1, 0);
        for (int i = 0; i < 4; i++) {
            double wanted = number_at(pn_json_get(step, "state"), i);
            assert_near(cart->body->observation[i], wanted, 1e-9);
            worst = fmax(worst, fabs(cart->body->observation[i] - wanted));
        }
    }
    assert_int_equal(cart->step, 60);
    print_message("largest difference: %.1e\n", worst);
}

TEST(falling_leaving_the_track_and_diverging_are_different_ends) {
    g_autoptr(stand) leaning = placed((double[]){0, 0, -0.2, -0.5});
    assert_string_equal(leaning->body->ends[stand_step(leaning, (double[]){0})], "fell");
    g_autoptr(stand) leaving = placed((double[]){2.39, 1, 0, 0});
    assert_string_equal(leaving->body->ends[stand_step(leaving, (double[]){0})], "left_track");
    g_autoptr(stand) broken = placed((double[]){0, INFINITY, 0, 0});
    assert_int_equal(stand_step(broken, (double[]){0}), PN_BODY_FAULT);
}

TEST(there_is_no_time_limit) {
    g_autoptr(stand) cart = stand_new(json("{'kind': 'cartpole'}"));
    const double *s = cart->body->observation;
    for (int step = 0; step < 20000; step++)
        stand_hold(cart, 1, 0.1 * s[0] + 0.3 * s[1] + 5 * s[2] + s[3], 0);
}

TEST(starts_fill_their_ranges) {
    static const double half_widths[][4] = {{0.05, 0.05, 0.05, 0.05}, {1.8, 0.5, 0.1, 0.5}};
    for (int wide = 0; wide < 2; wide++) {
        g_autoptr(stand) cart =
            stand_new(json("{'kind': 'cartpole', 'starts': '%s'}", wide ? "wide" : "narrow"));
        for (int i = 0; i < 4; i++) {
            double low = 0;
            double high = 0;
            for (int episode = 0; episode < 1000; episode++, pn_body_reset(cart->body)) {
                low = fmin(low, cart->body->observation[i] / half_widths[wide][i]);
                high = fmax(high, cart->body->observation[i] / half_widths[wide][i]);
            }
            assert_near(low, -0.99, 0.01);
            assert_near(high, 0.99, 0.01);
        }
    }
}

TEST(each_knob_enters_the_equations_where_it_belongs) {
    g_autoptr(stand) cart = placed((double[]){0, 0, 0.1, 0.7});
    stand_scale(cart, "mass", 2);
    stand_scale(cart, "gravity", 0.5);
    stand_scale(cart, "motor_strength", 3);
    stand_scale(cart, "pole_length", 4);
    cart->body->kind->push(cart->body, (double[]){-4, 9, 9});
    stand_hold(cart, 1, 7, 0);
    double q = (30 - 4 + 0.2 * 2 * 0.7 * 0.7 * sin(0.1)) / 2.2;
    double theta_acc =
        (4.9 * sin(0.1) - q * cos(0.1)) / (2 * (4.0 / 3 - 0.2 * pow(cos(0.1), 2) / 2.2));
    assert_near(observed(cart, "theta_dot"), 0.7 + 0.02 * theta_acc, 1e-14);
    assert_near(observed(cart, "x_dot"), 0.02 * (q - 0.2 * 2 * theta_acc * cos(0.1) / 2.2), 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_gymnasium_for_sixty_steps),
        cmocka_unit_test(falling_leaving_the_track_and_diverging_are_different_ends),
        cmocka_unit_test(there_is_no_time_limit),
        cmocka_unit_test(starts_fill_their_ranges),
        cmocka_unit_test(each_knob_enters_the_equations_where_it_belongs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
