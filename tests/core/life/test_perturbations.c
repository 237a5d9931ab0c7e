/* Each kind of perturbation: its effect, its undoing, and a checkpoint taken while it holds. */
#include "core/life/perturbation.h"
#include "tests/core/life/probes.h"

static const subject routing = {"routing",
                                "{'populations': {'first': {'bias': 2}, 'second': {'bias': 2}}}",
                                "{'jitter': 0, 'pattern_min': '30ms', 'pattern_max': '50ms', "
                                "'pause_min': '20ms', 'pause_max': '40ms'}"};

typedef struct {
    const char *kind, *fields;
    const subject *subject;
    probe *measure;
    double without, with, tolerance;
} effect;

static const effect effects[] = {
    {"swap_actions", "", &routing, share_swapped, 0, 1},
    {"invert_actions", "", &mixed, action_gain, 1, -1},
    {"disable_actions", "", &mixed, action_gain, 1, 0},
    {"sensor_noise", "'sd': 0.3,", &mixed, sensor_error, 0, 0.3, 0.08},
    {"sensor_dropout", "'probability': 0.7,", &mixed, share_dropped, 0, 0.7, 0.18},
    {"sensor_delay", "'delay': '50ms',", &mixed, sensor_lag, 0, 3},
    {"freeze", "", &mixed, parts_learning, 10, 0},
    {"freeze_wiring", "", &mixed, rewires, 1, 0},
    {"set_parameter", "'parameter': 'beta_per_s', 'value': 0, 'projection': 'sampling',", &mixed,
     parts_learning, 10, 9},
    {"silence", "'population': 'sheet',", &mixed, sheet_fires, 1, 0},
    {"stimulate", "'population': 'sheet', 'drive': 1000,", &mixed, sheet_races, 0, 1},
    {"cut", "'projection': 'fixed', 'fraction': 0.3333, 'regrow': false,", &mixed,
     mean_fixed_weight, -0.01, -0.01 * 2 / 3, 1e-9},
    {"jolt", "'projection': 'fixed', 'mean': -0.02, 'sd': 0.001,", &mixed, mean_fixed_weight, -0.01,
     -0.03, 2e-4},
    {"push", "'force_n': [-3, 1],", &mixed, outside_force_n, 0, -3, 1e-9},
    {"scale", "'property': 'motor_strength', 'factor': 0.4,", &mixed, motor_force_n, 10, 4, 1e-9},
    {"new_cue", "", &routing, cue_is_new, 0, 1},
    {"reward_pulse", "'reward': 2.5,", &mixed, mean_reward, 1, 3.5},
};

/* Enough for a delay to fill, and for a cue that is showing to end. */
enum { LEAD_STEPS = 6 };

static void assert_shows(pn_life *life, const effect *e, bool shows) {
    run_steps(life, LEAD_STEPS);
    double got = e->measure(life);
    double wanted = shows ? e->with : e->without;
    if (!(fabs(got - wanted) <= (shows ? e->tolerance : MIN(e->tolerance, 1e-8))))
        fail_msg("%s %s, the probe reads %.9g, not %.9g", shows ? "with" : "without", e->kind, got,
                 wanted);
}

static pn_life *with_hold(const effect *e, int after_steps, int for_steps) {
    pn_life *life = life_of(e->subject, 8);
    perturb(life, json("{'kind': '%s', %s 'after': '%d steps', 'for': '%d steps'}", e->kind,
                       e->fields, after_steps, for_steps));
    return life;
}

TEST(every_kind_is_tested_here) {
    for (const pn_kind *const *kind = pn_perturbation_kinds; *kind; kind++) {
        bool tested =
            g_str_equal((*kind)->name, "consolidate") || g_str_equal((*kind)->name, "lift");
        for (size_t i = 0; i < G_N_ELEMENTS(effects); i++)
            tested |= g_str_equal((*kind)->name, effects[i].kind);
        if (!tested)
            fail_msg("\"%s\" has no row", (*kind)->name);
    }
}

TEST(each_shows_from_its_beginning_to_its_end) {
    for (const effect *e = effects; e < effects + G_N_ELEMENTS(effects); e++) {
        g_autoptr(pn_life) life =
            with_hold(e, LEAD_STEPS + PROBE_STEPS + 1, LEAD_STEPS + PROBE_STEPS + 1);
        for (int stretch = 0; stretch < 3; stretch++) {
            assert_shows(life, e, stretch == 1);
            run_steps(life, 1);
        }
        assert_int_equal(pn_life_next_change(life), PN_NEVER);
    }
}

TEST(each_holds_and_ends_alike_after_a_checkpoint) {
    for (const effect *e = effects; e < effects + G_N_ELEMENTS(effects); e++) {
        g_autoptr(pn_life) life = with_hold(e, 3, 30);
        run_ticks(life, 12 * pn_life_clock(life)->ticks_per_step + 7);
        g_autoptr(pn_life) loaded = life_fork(life);
        run_steps(life, 40);
        run_steps(loaded, 40);
        assert_same_state(life, loaded);
    }
}

/* A push and a pulse never last, and a jolt that lasts stays. */
TEST(each_lasts_through_a_checkpoint_until_it_is_lifted) {
    for (const effect *e = effects; e < effects + G_N_ELEMENTS(effects); e++) {
        bool brief = g_str_equal(e->kind, "push") || g_str_equal(e->kind, "reward_pulse");
        g_autoptr(pn_life) first = life_of(e->subject, 8);
        perturb(first,
                json("{%s %s 'kind': '%s'}", e->fields, brief ? "'for': '1h'," : "", e->kind));
        g_autoptr(pn_life) life = life_fork(first);
        assert_shows(life, e, true);
        perturb(life, json("{'kind': 'lift', 'kinds': '%s'}", e->kind));
        assert_shows(life, e, g_str_equal(e->kind, "jolt"));
    }
}

/* The mean distance that theta has moved in the first projection. */
static double drift(const pn_life *life, const pn_life *from) {
    size_t count = 0;
    g_autofree pn_synapse *old = synapses_of(from, MIXED_SAMPLING, &count);
    g_autofree pn_synapse *now = synapses_of(life, MIXED_SAMPLING, &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabsf(now[i].theta - old[i].theta);
    return sum / (double)count;
}

TEST(consolidation_keeps_theta_where_it_is_through_a_checkpoint_and_a_lift) {
    g_autoptr(pn_life) start = life_of(&mixed, 8);
    run_ticks(start, 333);
    perturb(start, json("[{'kind': 'set_parameter', 'parameter': 'temperature', 'value': 0}, "
                        "{'kind': 'set_parameter', 'parameter': 'gradient_gain', 'value': 0}]"));
    g_autoptr(pn_life) loose = life_fork(start);
    g_autoptr(pn_life) life = life_fork(start);
    perturb(life, json("{'kind': 'consolidate'}"));
    assert_int_not_equal(pn_life_hash(life), pn_life_hash(loose));
    perturb(life, json("{'kind': 'lift', 'kinds': 'consolidate'}"));
    g_autoptr(pn_life) loaded = life_fork(life);
    run_steps(loose, 100);
    run_steps(life, 100);
    run_steps(loaded, 100);
    assert_true(drift(loose, start) > 0.02);
    assert_near(drift(life, start), 0, 1e-6);
    assert_same_state(life, loaded);
}

TEST(a_timed_cut_brings_plastic_synapses_back_as_they_were) {
    g_autoptr(pn_life) life = life_of(&mixed, 8);
    run_ticks(life, 333);
    g_autoptr(pn_life) before = life_fork(life);
    perturb(life, json("[{'kind': 'cut', 'for': '1500ms'}, {'kind': 'cut', 'fraction': 0.5, "
                       "'after': '1s', 'for': '100ms'}]"));
    run_ticks(life, 1499);
    assert_int_equal(pn_network_check_health(pn_life_network(life)).functional, 0);
    run_ticks(life, 1);
    for (int p = 0; p < pn_network_projection_count(pn_life_network(life)); p++) {
        size_t count = 0;
        g_autofree pn_synapse *old = synapses_of(before, p, &count);
        g_autofree pn_synapse *now = synapses_of(life, p, &count);
        for (size_t i = 0; i < count; i++)
            assert_near(now[i].weight, old[i].weight, 0);
    }
}

TEST(cutting_the_strongest_takes_those_and_they_regrow) {
    for (int p = MIXED_SAMPLING; p <= MIXED_ABCD; p += MIXED_ABCD) {
        g_autoptr(pn_life) life = life_of(&mixed, 8);
        run_ticks(life, 333);
        size_t count = 0;
        g_autofree pn_synapse *old = synapses_of(life, p, &count);
        perturb(life, json("{'kind': 'cut', 'select': 'strongest', 'fraction': 0.25}"));
        g_autofree pn_synapse *cut = synapses_of(life, p, &count);
        run_steps(life, 100);
        g_autofree pn_synapse *later = synapses_of(life, p, &count);
        double functional = 0;
        double taken = 0;
        double regrown = 0;
        double weakest_taken = INFINITY;
        double strongest_left = 0;
        for (size_t i = 0; i < count; i++) {
            functional += old[i].weight != 0;
            strongest_left = fmax(strongest_left, fabsf(cut[i].weight));
            if (cut[i].weight == old[i].weight)
                continue;
            assert_near(cut[i].weight, 0, 0);
            taken++;
            regrown += later[i].weight != 0;
            weakest_taken = fmin(weakest_taken, fabsf(old[i].weight));
        }
        assert_near(taken, functional / 4, 0.5);
        assert_true(weakest_taken >= strongest_left && regrown > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_tested_here),
        cmocka_unit_test(each_shows_from_its_beginning_to_its_end),
        cmocka_unit_test(each_holds_and_ends_alike_after_a_checkpoint),
        cmocka_unit_test(each_lasts_through_a_checkpoint_until_it_is_lifted),
        cmocka_unit_test(consolidation_keeps_theta_where_it_is_through_a_checkpoint_and_a_lift),
        cmocka_unit_test(a_timed_cut_brings_plastic_synapses_back_as_they_were),
        cmocka_unit_test(cutting_the_strongest_takes_those_and_they_regrow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
