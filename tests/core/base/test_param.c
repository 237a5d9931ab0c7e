/* Reading objects through parameter tables. */
#include "tests/core/base/sample.h"
#include "tests/support/check.h"

static void assert_json(const cJSON *value, const char *wanted) {
    g_autofree char *text = g_strdelimit(pn_json_print(value), "\"", '\'');
    assert_string_equal(text, wanted);
}

TEST(each_type_reaches_its_member) {
    g_autoptr(cJSON) object =
        json("{'name':'a.b-1','note':'hello','paused':false,'size':1e1,'colour':'red',"
             "'steps':1e12,'every':'1 h','rate':-0.25,'seed':'18446744073709551615','by':'4 steps',"
             "'names':'one','range':[0,1.5],'items':[],'members':{'k':1},'extra':'x'}");
    sample read = {.paused = true, .colour = 1};
    pn_error error;
    assert_ok(pn_params_read(object, sample_params, &read, &error), error);
    assert_string_equal(read.name, "a.b-1");
    assert_string_equal(read.note, "hello");
    assert_false(read.paused);
    assert_int_equal(read.size, 10);
    assert_int_equal(read.colour, 0);
    assert_int_equal(read.steps, 1000000000000);
    assert_int_equal(read.every, 3600 * PN_US_PER_S);
    assert_near(read.rate, -0.25, 0);
    assert_int_equal(read.seed, UINT64_MAX);
    assert_true(read.by.given && read.by.in_steps && read.by.amount == 4);
    assert_json(read.names, "['one']");
    assert_json(read.range, "[0,1.5]");
    assert_json(read.items, "[]");
    assert_json(read.members, "{'k':1}");
    assert_json(read.extra, "'x'");
}

TEST(defaults_are_written_out_and_null_is_left_out) {
    g_autoptr(cJSON) object = json("{'name':'a','size':null,'steps':null}");
    sample read = {.steps = 77};
    pn_error error;
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(pn_params_read(object, sample_params, &read, &error), error);
        assert_json(object, "{'name':'a','paused':true,'size':3,'colour':'green'}");
        assert_true(read.paused && read.size == 3 && read.colour == 1);
        assert_true(read.steps == 77 && !read.by.given);
    }
}

TEST(a_bad_value_is_pointed_at_and_not_stored) {
    const char *cases[][3] = {
        {"name", "null", "\"name\" is missing. What to call it."},
        {"name", "5", "must be a string, not 5"},
        {"name", "'a b'", "is not a name"},
        {"note", "''", "1 to 8 bytes"},
        {"note", "'123456789'", "1 to 8 bytes"},
        {"paused", "1", "true or false, not 1"},
        {"size", "0", "a whole number from 1 to 10, not 0"},
        {"size", "4294967297", "from 1 to 10"},
        {"size", "1.5", "a whole number"},
        {"size", "'3'", "not \"3\""},
        {"colour", "'gren'", "did you mean \"green\"?"},
        {"steps", "1e300", "from 0 to 1000000000000"},
        {"every", "'2h'", "from 1 to 3600 s"},
        {"every", "'2000000 steps'", "from 1 to 3600 s"},
        {"rate", "0.1", "a number from -1 to 0"},
        {"rate", "false", "a number from -1 to 0"},
        {"seed", "-1", "2^53"},
        {"seed", "0.5", "2^53"},
        {"seed", "9007199254740992", "2^53"},
        {"seed", "'18446744073709551616'", "2^64"},
        {"seed", "'-1'", "2^64"},
        {"seed", "''", "2^64"},
        {"by", "5", "a string with a unit"},
        {"by", "'5'", "not a duration"},
        {"by", "'0 steps'", "longer than zero"},
        {"names", "[]", "1 to 2 items"},
        {"names", "['a',1]", "an array of names"},
        {"names", "'../a'", "is not a name"},
        {"range", "[0,'1']", "an array of numbers"},
        {"range", "{'a':0,'b':1}", "an array of 2 to 2 items"},
        {"items", "[1,2,3]", "0 to 2 items"},
        {"members", "[]", "an object, not []"},
        {"members", "{'a':1,'b':2}", "0 to 1 members"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) object = json("{'%s':%s}", cases[i][0], cases[i][1]);
        g_autofree char *pointer = g_strconcat("/", cases[i][0], NULL);
        g_autofree char *target = g_strnfill(sizeof(sample), '\1');
        pn_error error;
        const pn_param *param = pn_param_find(sample_params, cases[i][0]);
        assert_refused(pn_param_read(object, param, target, &error), error, pointer, cases[i][2]);
        assert_int_equal(strspn(target, "\1"), sizeof(sample));
    }
}

TEST(only_an_object_with_known_keys_is_read) {
    g_autoptr(cJSON) misspelt = json("{'name':'a','color':'red'}");
    g_autoptr(cJSON) array = json("[1]");
    sample read;
    pn_error error;
    assert_refused(pn_params_read(misspelt, sample_params, &read, &error), error, "/color",
                   "did you mean \"colour\"?");
    assert_refused(pn_params_read(misspelt, NULL, NULL, &error), error, "/name", "none here");
    assert_refused(pn_params_read(array, sample_params, &read, &error), error, "", "not [1]");
    assert_refused(pn_params_read(NULL, sample_params, &read, &error), error, "", "not nothing");
    assert_null(pn_param_find(sample_params, "Name"));
    assert_null(pn_param_find(NULL, "name"));
}

TEST(several_tables_share_one_object) {
    static const pn_param more[] = {{"gain", PN_REAL, 0, "2", 0, 9, "A factor."}, {0}};
    sample read;
    double gain = 0;
    const pn_binding bindings[] = {{sample_params, &read}, {NULL, NULL}, {more, &gain}};
    g_autoptr(cJSON) object = json("{'gain':4,'name':'a'}");
    g_autoptr(cJSON) misspelt = json("{'gian':4,'name':'a'}");
    pn_error error;
    assert_ok(pn_params_read_all(object, bindings, 3, &error), error);
    assert_near(gain, 4, 0);
    assert_string_equal(read.name, "a");
    assert_refused(pn_params_read_all(misspelt, bindings, 3, &error), error, "/gian", "\"gain\"?");
}

TEST(a_name_is_safe_in_paths_headers_and_tables) {
    g_autofree char *too_long = g_strnfill(PN_NAME_MAX + 1, 'n');
    const char *good[] = {"a", "_", "9", "Arm_2.left-x", too_long + 1};
    const char *bad[] = {"", ".", "..", "-a", "=a", "a/b", "a,b", "a\n", "\xC3\xA9", too_long};
    pn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        assert_ok(pn_name_check(good[i], "k", &error), error);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_refused(pn_name_check(bad[i], "k", &error), error, "/k", "is not a name");
}

TEST(typed_text_becomes_the_value_that_it_stands_for) {
    const char *cases[][3] = {
        {"size", " 07 ", "7"},
        {"size", "seven", "'seven'"},
        {"size", "null", "'null'"},
        {"size", "0x7", "'0x7'"},
        {"size", "", "''"},
        {"rate", "-.5", "-0.5"},
        {"rate", "nan", "'nan'"},
        {"paused", "true", "true"},
        {"paused", "null", "'null'"},
        {"name", "12", "'12'"},
        {"note", "\xFF", "'\xEF\xBF\xBD'"},
        {"seed", "18446744073709551615", "'18446744073709551615'"},
        {"by", "24h", "'24h'"},
        {"names", "a, 2", "['a','2']"},
        {"range", "-1, 2.5,x", "[-1,2.5,'x']"},
        {"members", "{\"k\":1}", "{'k':1}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const pn_param *param = pn_param_find(sample_params, cases[i][0]);
        g_autoptr(cJSON) value = pn_param_from_text(param, cases[i][1]);
        assert_json(value, cases[i][2]);
    }
}

TEST(a_kind_is_found_by_name) {
    g_autoptr(cJSON) named = json("{'kind':'rich','other':1}");
    g_autoptr(cJSON) misspelt = json("{'kind':'plane'}");
    g_autoptr(cJSON) empty = json("{}");
    pn_error error;
    assert_ptr_equal(pn_kind_read(named, "kind", "plain", sample_kinds, &error), sample_kinds[1]);
    assert_refused(pn_kind_read(misspelt, "kind", NULL, sample_kinds, &error), error, "/kind",
                   "did you mean \"plain\"?");
    assert_refused(pn_kind_read(empty, "kind", NULL, sample_kinds, &error), error, "/kind",
                   "one of: plain, rich");
    assert_ptr_equal(pn_kind_read(empty, "kind", "plain", sample_kinds, &error), sample_kinds[0]);
    assert_json(empty, "{'kind':'plain'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_reaches_its_member),
        cmocka_unit_test(defaults_are_written_out_and_null_is_left_out),
        cmocka_unit_test(a_bad_value_is_pointed_at_and_not_stored),
        cmocka_unit_test(only_an_object_with_known_keys_is_read),
        cmocka_unit_test(several_tables_share_one_object),
        cmocka_unit_test(a_name_is_safe_in_paths_headers_and_tables),
        cmocka_unit_test(typed_text_becomes_the_value_that_it_stands_for),
        cmocka_unit_test(a_kind_is_found_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
