/* Errors: their pointers, their bounded text and their suggestions. */
#include "tests/support/check.h"

TEST(a_pointer_grows_outwards_and_is_escaped) {
    pn_error error;
    assert_false(pn_fail_at(&error, "a/b~1", "got %d", 7));
    assert_false(pn_error_within_index(&error, 12));
    assert_refused(pn_error_within(&error, ""), error, "//12/a~1b~01", "got 7");
    assert_int_equal(error.kind, PN_INVALID);
}

TEST(a_new_failure_may_quote_the_old_one) {
    pn_error error;
    pn_fail_at(&error, "key", "inner");
    assert_refused(pn_fail(&error, PN_DAMAGED, "%s: %s", error.pointer, error.detail), error, "",
                   "/key: inner");
    assert_int_equal(error.kind, PN_DAMAGED);
}

TEST(text_stays_valid_when_it_is_cut_or_foreign) {
    pn_error error;
    g_autoptr(GString) text = g_string_new("\xFF");
    for (int i = 0; i < 400; i++)
        g_string_append(text, "\xE2\x82\xAC");
    for (int shift = 0; shift < 3; shift++) {
        g_string_prepend_c(text, 'a');
        pn_fail_at(&error, text->str, "%s", text->str);
        assert_true(g_utf8_validate(error.detail, -1, NULL));
        assert_true(g_utf8_validate(error.pointer, -1, NULL));
        assert_in_range(strlen(error.detail), sizeof error.detail - 3, sizeof error.detail - 1);
    }
}

/* Escaping all of this key, one insertion at a time, would not end within the test's time. */
TEST(a_huge_key_is_cut_before_it_is_escaped) {
    pn_error error;
    g_autofree char *key = g_strnfill(16 << 20, '/');
    pn_fail_at(&error, key, "bad");
    assert_int_equal(strlen(error.pointer), sizeof error.pointer - 1);
    assert_memory_equal(error.pointer, "/~1~1", 5);
}

TEST(an_unknown_name_suggests_the_nearest) {
    const char *const known[] = {"speed", "seed", "paused", "population", NULL};
    const char *cases[][2] = {
        {"sead", "\"seed\"?"},
        {"sped", "\"speed\"?"},
        {"PAUSED", "\"paused\"?"},
        {"populations", "\"population\"?"},
        {"", "Known: speed, seed, paused, population"},
    };
    pn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(pn_fail_unknown(&error, "k", "key", cases[i][0], known), error, "/k",
                       cases[i][1]);
    g_autofree char *huge = g_strnfill(100000, 'x');
    assert_refused(pn_fail_unknown(&error, NULL, "key", huge, known), error, "", "Known: speed");
    assert_refused(pn_fail_unknown(&error, NULL, "key", "a", known + 4), error, "", "none here");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_grows_outwards_and_is_escaped),
        cmocka_unit_test(a_new_failure_may_quote_the_old_one),
        cmocka_unit_test(text_stays_valid_when_it_is_cut_or_foreign),
        cmocka_unit_test(a_huge_key_is_cut_before_it_is_escaped),
        cmocka_unit_test(an_unknown_name_suggests_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
