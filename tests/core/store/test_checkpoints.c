/* Retracing a life from its checkpoints and journal, sound or damaged, and thinning them. */
#include "tests/core/store/stored.h"

/* Retraces to the present, which must give the same life, from the checkpoint at `start`. */
static void assert_retraces(const stored *kept, pn_position goal, int64_t start, guint damaged) {
    pn_error error;
    g_autoptr(pn_life) life = pn_life_new(pn_life_description(kept->life), STORED_BYTES, &error);
    g_autoptr(pn_retrace) retrace = pn_retrace_new(kept->store, life, goal, goal.tick, &error);
    assert_ok(retrace && pn_retrace_check_exact(retrace, &error) &&
                  pn_retrace_run(retrace, goal.tick, &error),
              error);
    assert_int_equal(pn_retrace_start(retrace)->at.tick, start);
    assert_int_equal(pn_retrace_damaged(retrace)->len, damaged);
    g_autoptr(GBytes) got = pn_life_save(life);
    g_autoptr(GBytes) wanted = pn_life_save(kept->life);
    assert_true(g_bytes_equal(got, wanted));
}

TEST(invariant_5_a_damaged_checkpoint_falls_back_and_each_change_is_made_once) {
    static const char *const harms[] = {
        "UPDATE chunks SET data = substr(data, 1, length(data) - 1) WHERE blob = 3",
        "DELETE FROM chunks WHERE blob = 3",
        "UPDATE blobs SET hash = ~hash WHERE id = 3",
        "UPDATE blobs SET size = -1 WHERE id = 3",
        "UPDATE checkpoints SET blob = 1 WHERE blob = 3",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        g_autoptr(stored) kept = stored_new();
        assert_int_equal(stored_live(kept).blob.id, 3);
        assert_retraces(kept, kept->at, 1500, 0);
        stored_number(kept, harms[i]);
        assert_retraces(kept, kept->at, 700, 1);
        stored_number(kept, "DELETE FROM chunks WHERE blob = 2");
        assert_retraces(kept, kept->at, 0, 2);
        g_autoptr(cJSON) report = pn_store_check(kept->folder, &(pn_error){0});
        assert_int_equal(cJSON_GetArraySize(pn_json_get(report, "problems")), 2);
    }
}

TEST(the_past_of_another_platform_is_not_taken_for_exact) {
    g_autoptr(stored) kept = stored_new();
    stored_live(kept);
    stored_number(kept, "UPDATE checkpoints SET platform = 'numerics 0'");
    pn_error error;
    g_autoptr(pn_retrace) retrace = pn_retrace_new(kept->store, kept->life, kept->at, 1000, &error);
    assert_ok(retrace, error);
    assert_refused(pn_retrace_check_exact(retrace, &error), error, "", "numerics 0");
}

TEST(a_fork_keeps_its_past_when_its_parent_is_gone) {
    g_autoptr(stored) kept = stored_new();
    stored_live(kept);
    pn_position fork = kept->at;
    fork.instance =
        stored_number(kept, "INSERT INTO instances VALUES (NULL, 'fork', 0, '{}') RETURNING id");
    pn_error error;
    assert_ok(pn_store_fork(kept->store, kept->at, fork.instance, &error), error);
    stored_number(kept, "DELETE FROM instances WHERE name = 'kept'");
    assert_retraces(kept, fork, 1500, 0);
    stored_number(kept, "DELETE FROM instances");
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM chunks"), 0);
}

TEST(thinning_keeps_the_first_the_latest_and_the_named_and_leaves_no_long_gap) {
    enum { COUNT = 300, KEPT = 16 };
    g_autoptr(stored) kept = stored_new();
    pn_checkpoint checkpoint = stored_checkpoint(kept, "named");
    checkpoint.name = NULL;
    checkpoint.platform = "any";
    pn_error error;
    bool ok = pn_store_begin(kept->store, &error);
    for (checkpoint.at.tick = 1; ok && checkpoint.at.tick <= COUNT; checkpoint.at.tick++)
        ok = pn_store_add_checkpoint(kept->store, &checkpoint, &error) &&
             pn_store_thin(kept->store, kept->at.instance, KEPT, &error);
    assert_ok(pn_store_end(kept->store, ok, &error), error);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM checkpoints"), KEPT + 1);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM checkpoints WHERE tick = 0"), 2);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM checkpoints WHERE tick > 297"), 3);
    assert_true(stored_number(kept, "SELECT max(gap) FROM (SELECT tick - lag(tick) OVER (ORDER BY "
                                    "tick) AS gap FROM checkpoints)") < COUNT / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariant_5_a_damaged_checkpoint_falls_back_and_each_change_is_made_once),
        cmocka_unit_test(the_past_of_another_platform_is_not_taken_for_exact),
        cmocka_unit_test(a_fork_keeps_its_past_when_its_parent_is_gone),
        cmocka_unit_test(thinning_keeps_the_first_the_latest_and_the_named_and_leaves_no_long_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
