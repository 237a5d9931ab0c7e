/* The invariants that a life keeps by itself. test_allocation.c has the rest of the sixth. */
#include "tests/core/life/lives.h"
#include "tests/support/kernel_sets.h"

/* Changes in mid-step and mid-window, some of which hold at any tick that a test stops at. */
static pn_life *eventful(const subject *kind) {
    pn_life *life = life_of(kind, 5);
    double ms = (double)pn_life_clock(life)->tick_us / 1e3;
    perturb(
        life,
        json("[{'kind': 'silence', 'fraction': 0.2, 'at': '%gms', 'for': '%gms', 'every': '%gms'},"
             "{'kind': 'cut', 'fraction': 0.3, 'at': '%gms', 'for': '%gms'},"
             "{'kind': 'jolt', 'sd': 0.05, 'at': '%gms'},"
             "{'kind': 'freeze', 'at': '%gms', 'for': '%gms'},"
             "{'kind': 'sensor_delay', 'delay': '2 steps', 'at': '3 steps'}]",
             33 * ms, 101 * ms, 397 * ms, 250 * ms, 777 * ms, 501 * ms, 611 * ms, 90 * ms));
    return life;
}

static const int64_t end_tick = 1130;

TEST(invariant_1_one_future_across_a_save_at_any_tick) {
    static const int64_t stops[] = {0,   1,   7,    33,   139,  140,  141, 611,
                                    650, 999, 1000, 1023, 1024, 1025, 1027};
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) unbroken = eventful(*kind);
        run_ticks(unbroken, end_tick);
        g_autoptr(pn_life) life = eventful(*kind);
        for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
            run_ticks(life, stops[i] - pn_life_clock(life)->tick);
            pn_life *loaded = life_fork(life);
            assert_same_state(life, loaded);
            pn_life_free(life);
            life = loaded;
        }
        run_ticks(life, end_tick - pn_life_clock(life)->tick);
        assert_same_state(unbroken, life);
    }
}

static void see_spikes(void *seen, G_GNUC_UNUSED int64_t tick,
                       G_GNUC_UNUSED const uint32_t *neurons, size_t count) {
    *(size_t *)seen += count;
}

static void see_rewiring(void *seen, G_GNUC_UNUSED int64_t tick, G_GNUC_UNUSED int projection,
                         G_GNUC_UNUSED uint32_t pre, G_GNUC_UNUSED uint32_t post, bool born) {
    *(size_t *)seen += born;
}

static void see_step(void *seen, G_GNUC_UNUSED const pn_step *step) {
    ++*(size_t *)seen;
}

static void examine(const pn_life *life) {
    look_at(life);
    g_bytes_unref(pn_life_save(life));
    g_autoptr(cJSON) request = json("{'kind': 'cut', 'select': 'strongest'}");
    cJSON_Delete(pn_life_preview(life, request, &(pn_error){0}));
}

TEST(invariant_1_one_future_at_any_pace_and_under_any_gaze) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) alone = eventful(*kind);
        run_ticks(alone, end_tick);
        g_autoptr(pn_life) watched = eventful(*kind);
        size_t seen = 0;
        pn_life_observe(
            watched, (pn_observer){{see_spikes, see_rewiring, &seen}, see_step, .context = &seen});
        for (int64_t tick = 0; tick < end_tick; tick++) {
            run_ticks(watched, 1);
            if (tick % 97 == 0)
                examine(watched);
        }
        assert_true(seen > 0);
        assert_same_state(alone, watched);
    }
}

TEST(invariant_2_same_bits_on_every_instruction_set) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) portable = NULL;
        for (size_t set = 0; select_kernels(set); set++) {
            g_autoptr(pn_life) life = eventful(*kind);
            run_ticks(life, 2 * end_tick);
            if (set == 0)
                portable = g_steal_pointer(&life);
            else
                assert_same_state(portable, life);
        }
    }
}

/* Blind and unconnected, so that each population's spikes depend on its own draws alone. */
static const subject islands = {"rover",
                                "{'populations': {'left': {'bias': 3}, 'right': {'bias': 3}, "
                                "'bearing': {'peak_hz': 0, 'base_hz': 30}}, 'projections': "
                                "{'motor': {'to': 'left', 'theta_mean': -1.5, 'theta_sd': 0}}}"};
enum { ISLAND_INPUT = 0, ISLAND_LEFT = 4, ISLAND_RIGHT = 5 };

TEST(invariant_3_shared_noise_survives_a_lesion_and_not_a_new_seed) {
    static const int populations[] = {ISLAND_INPUT, ISLAND_RIGHT, ISLAND_LEFT};
    g_autoptr(pn_life) life = life_of(&islands, 5);
    run_ticks(life, 333);
    g_autoptr(pn_life) lesioned = life_fork(life);
    g_autoptr(pn_life) reseeded = life_fork(life);
    perturb(lesioned, json("[{'kind': 'silence', 'population': ['left', 'speed'], 'fraction': "
                           "0.5}, {'kind': 'cut', 'fraction': 0.25, 'regrow': false}]"));
    pn_life_reseed(reseeded, 6);
    for (size_t i = 0; i < G_N_ELEMENTS(populations); i++) {
        uint64_t spikes = spikes_during(life, populations[i], 700);
        assert_int_equal(spikes_during(lesioned, populations[i], 700) == spikes,
                         populations[i] != ISLAND_LEFT);
        assert_int_not_equal(spikes_during(reseeded, populations[i], 700), spikes);
    }
    size_t count = 0;
    size_t unshifted = 0;
    g_autofree pn_synapse *own = synapses_of(life, 0, &count);
    g_autofree pn_synapse *twins = synapses_of(lesioned, 0, &count);
    for (size_t i = 0; i < count; i++) {
        unshifted += twins[i].theta == own[i].theta;
        assert_true(twins[i].theta == own[i].theta || twins[i].theta == -1.5F);
    }
    assert_int_equal(unshifted, count / 4 * 3);
}

TEST(invariant_4_state_is_declared_once_so_a_used_life_loads_like_a_new_one) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) life = eventful(*kind);
        g_autoptr(pn_life) used = life_of(*kind, 5);
        pn_life_reseed(used, 77);
        perturb(used,
                json("[{'kind': 'stimulate', 'drive': 1}, {'kind': 'invert_actions'}, {'kind': "
                     "'cut', 'fraction': 0.5, 'regrow': false}, {'kind': 'sensor_noise'}]"));
        if (*kind == &mixed)
            perturb(
                used,
                json("[{'kind': 'consolidate'}, {'kind': 'scale', 'property': 'mass', 'factor': "
                     "2}, {'kind': 'set_parameter', 'parameter': 'rate', 'value': 0.02}]"));
        run_ticks(used, 453);
        g_autoptr(pn_life) reborn = life_fork(used);
        run_ticks(life, 261);
        g_autoptr(GBytes) saved = pn_life_save(life);
        pn_error error;
        assert_ok(pn_life_load(used, saved, &error), error);
        run_ticks(life, 800);
        run_ticks(used, 800);
        assert_same_state(life, used);

        g_autoptr(pn_life) fresh = life_of(*kind, 5);
        pn_life_rebirth(reborn, 5, NULL, NULL);
        assert_int_equal(pn_life_hash(reborn), pn_life_hash(fresh));
        run_ticks(reborn, 300);
        run_ticks(fresh, 300);
        assert_int_equal(pn_life_hash(reborn), pn_life_hash(fresh));
    }
}

TEST(invariant_4_state_is_saved_in_the_order_of_the_synapses) {
    g_autoptr(pn_life) life = life_of(&mixed, 5);
    run_ticks(life, 500);
    g_autoptr(GBytes) saved = pn_life_save(life);
    size_t count = 0;
    size_t saved_count = 0;
    g_autofree pn_synapse *synapses = synapses_of(life, MIXED_SAMPLING, &count);
    const float *theta = saved_field(saved, "projection/sampling/theta", PN_F32, &saved_count);
    assert_int_equal(saved_count, count);
    for (size_t i = 0; i < count; i++)
        assert_true(theta[i] == synapses[i].theta);
}

TEST(invariant_6_no_end_date_at_the_limits_of_floats_and_32_bit_counters) {
    static const int bits[] = {24, 31, 32, 33, 35, 40};
    const subject *kind = &(subject){"routing", "{'update': '128ms'}"};
    g_autoptr(pn_life) young = life_of(kind, 5);
    uint64_t first_spikes = spikes_during(young, 0, 500);
    for (size_t i = 0; i < G_N_ELEMENTS(bits); i++) {
        int64_t limit = INT64_C(1) << bits[i];
        int64_t start = (limit - 1) / 1000 * 1000;
        g_autoptr(pn_life) life = life_of(kind, 5);
        set_age(life, start);
        perturb(life, json("{'kind': 'silence', 'population': 'input', 'at': '%" G_GINT64_FORMAT
                           "ms', 'for': '1s'}",
                           limit + 501));
        g_autoptr(pn_life) unbroken = life_fork(life);
        run_ticks(life, limit - start);
        g_autoptr(pn_life) loaded = life_fork(life);
        assert_int_not_equal(spikes_during(loaded, 0, 500), first_spikes);
        assert_int_equal(pn_life_next_change(loaded), limit + 501);
        run_ticks(loaded, 1);
        assert_int_equal(spikes_during(loaded, 0, 1000), 0);
        assert_int_not_equal(spikes_during(loaded, 0, 1000), 0);
        run_ticks(unbroken, pn_life_clock(loaded)->tick - start);
        assert_same_state(unbroken, loaded);

        double born[3];
        pn_life_history(loaded, pn_life_find_metric(loaded, "synapses_born"), start / 1000 - 1, 1,
                        3, born);
        assert_true(isnan(born[0]) && born[1] > 0 && born[2] > 0);
    }
}

TEST(invariant_6_no_trace_goes_subnormal) {
    g_autoptr(pn_life) life = life_of(&mixed, 5);
    run_ticks(life, 300);
    perturb(life, json("{'kind': 'silence', 'population': ['tuned', 'direct', 'spike', 'sheet', "
                       "'lif', 'rate']}"));
    for (int i = 0; i < 30; i++) {
        run_ticks(life, 100);
        g_autoptr(GBytes) saved = pn_life_save(life);
        g_autoptr(GHashTable) entries = pn_archive_open_bytes(saved, &(pn_error){0});
        g_autoptr(GList) fields = g_hash_table_get_values(entries);
        for (const GList *item = fields; item; item = item->next) {
            const pn_entry *field = item->data;
            for (size_t k = 0; field->type == PN_F32 && k < field->count; k++)
                if (fpclassify(((const float *)field->data)[k]) == FP_SUBNORMAL)
                    fail_msg("\"%s\" is subnormal", field->name);
        }
    }
}

static void count_faults(void *faults, const pn_life_event *event) {
    *(int *)faults += g_str_equal(event->kind, "faulted");
}

static void check_fault(const subject *kind, const char *harm, bool trial) {
    g_autoptr(pn_life) life = life_of(kind, 5);
    g_autoptr(pn_life) before = life_fork(life);
    g_autoptr(pn_life) after = life_fork(life);
    run_steps(before, 50);
    int faults = 0;
    pn_life_observe(life, (pn_observer){.event = count_faults, .context = &faults});
    pn_life_set_trial(life, trial);
    perturb(life, json("%s", harm));
    assert_int_equal(pn_life_run(life, 100000), PN_FAULTED);
    assert_true(g_str_has_prefix(pn_life_cause(life), "diverged: "));

    g_autoptr(pn_life) loaded = life_fork(life);
    assert_int_equal(pn_life_run(loaded, 200000), PN_FAULTED);
    assert_int_equal(pn_life_run(life, 200000), PN_FAULTED);
    assert_same_state(life, loaded);
    assert_int_equal(faults, 1);
    pn_error error;
    g_autoptr(cJSON) request = json("{'kind': 'freeze'}");
    assert_refused(pn_life_perturb(life, request, &error), error, "", "faulted");

    run_steps(after, 50);
    assert_same_state(before, after);
    pn_life_set_trial(life, false);
    pn_life_rebirth(life, 5, NULL, NULL);
    run_steps(life, 50);
    assert_int_equal(pn_life_hash(life), pn_life_hash(before));
}

TEST(invariant_7_a_life_whose_weights_diverge_fails_alone) {
    for (int trial = 0; trial < 2; trial++)
        check_fault(&(subject){"cartpole-rate-oja",
                               "{'projections': {'hidden': {'rule': 'oja', 'gene_sd': 10}}}"},
                    "{'kind': 'set_parameter', 'parameter': 'rate', 'value': 1000}", trial);
}

TEST(invariant_7_a_life_whose_physics_explodes_fails_alone) {
    for (int trial = 0; trial < 2; trial++)
        check_fault(&(subject){"rover"},
                    "[{'kind': 'scale', 'property': 'mass', 'factor': 0.001}, {'kind': 'push', "
                    "'force_n': [1e6, 1e6, -1e6], 'for': '60s'}]",
                    trial);
}

TEST(a_trial_stops_at_its_end_and_any_other_life_goes_on) {
    const subject *kind = &(subject){"cartpole-rate-static"};
    g_autoptr(pn_life) trial = life_of(kind, 5);
    g_autoptr(pn_life) life = life_of(kind, 5);
    pn_life_set_trial(trial, true);
    perturb(trial, json("{'kind': 'disable_actions'}"));
    perturb(life, json("{'kind': 'disable_actions'}"));
    assert_int_equal(pn_life_run(trial, 1000), PN_ENDED);
    assert_string_equal(pn_life_cause(trial), "fell");
    run_ticks(life, pn_life_clock(trial)->tick);
    assert_int_equal(pn_life_body(life)->episodes, 1);
    assert_int_equal(pn_life_hash(life), pn_life_hash(trial));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariant_1_one_future_across_a_save_at_any_tick),
        cmocka_unit_test(invariant_1_one_future_at_any_pace_and_under_any_gaze),
        cmocka_unit_test(invariant_2_same_bits_on_every_instruction_set),
        cmocka_unit_test(invariant_3_shared_noise_survives_a_lesion_and_not_a_new_seed),
        cmocka_unit_test(invariant_4_state_is_declared_once_so_a_used_life_loads_like_a_new_one),
        cmocka_unit_test(invariant_4_state_is_saved_in_the_order_of_the_synapses),
        cmocka_unit_test(invariant_6_no_end_date_at_the_limits_of_floats_and_32_bit_counters),
        cmocka_unit_test(invariant_6_no_trace_goes_subnormal),
        cmocka_unit_test(invariant_7_a_life_whose_weights_diverge_fails_alone),
        cmocka_unit_test(invariant_7_a_life_whose_physics_explodes_fails_alone),
        cmocka_unit_test(a_trial_stops_at_its_end_and_any_other_life_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
