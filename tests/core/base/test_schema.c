/* JSON Schemas say what the parameter tables enforce. */
#include "core/base/schema.h"
#include "tests/core/base/sample.h"
#include "tests/support/check.h"

TEST(a_row_gives_its_type_range_default_and_help) {
    const char *cases[][2] = {
        {"paused", "'type':'boolean','default':true"},
        {"size", "'type':'integer','minimum':1,'maximum':10,'default':3"},
        {"rate", "'type':'number','minimum':-1,'maximum':0"},
        {"note", "'type':'string','minLength':1,'maxLength':8"},
        {"colour", "'type':'string','enum':['red','green'],'default':'green'"},
        {"by", "'type':'string','format':'perennial-duration'"},
        {"range", "'type':'array','items':{'type':'number'},'minItems':2,'maxItems':2"},
        {"members", "'type':'object','minProperties':0,'maxProperties':1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const pn_param *param = pn_param_find(sample_params, cases[i][0]);
        g_autoptr(cJSON) schema = pn_schema_of_param(param);
        g_autoptr(cJSON) wanted = json("{%s,'description':'%s'}", cases[i][1], param->help);
        if (!cJSON_Compare(schema, wanted, true))
            fail_msg("%s has the schema %s", param->name, pn_json_print(schema));
    }
}

TEST(a_range_without_an_end_has_no_keyword_for_it) {
    g_autoptr(cJSON) number =
        pn_schema_of_param(&(pn_param){"a", PN_REAL, 0, PN_OPTIONAL, 0, INFINITY, "Any size."});
    g_autoptr(cJSON) text =
        pn_schema_of_param(&(pn_param){"a", PN_TEXT, 0, PN_OPTIONAL, 0, 0, "Any length."});
    assert_non_null(pn_json_get(number, "minimum"));
    assert_null(pn_json_get(number, "maximum"));
    assert_null(pn_json_get(text, "maxLength"));
}

TEST(the_name_pattern_agrees_with_the_check) {
    g_autofree char *too_long = g_strnfill(PN_NAME_MAX + 1, 'n');
    const char *names[] = {"a", "_", "9.x-y", "", ".a", "-a", "a b", too_long, too_long + 1};
    const char *rows[] = {"name", "names"};
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        g_autoptr(cJSON) schema = pn_schema_of_param(pn_param_find(sample_params, rows[row]));
        pn_error error;
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            assert_int_equal(g_regex_match_simple(pn_json_text(schema, "pattern"), names[i], 0, 0),
                             pn_name_check(names[i], NULL, &error));
    }
}

TEST(a_table_is_a_closed_object) {
    g_autoptr(cJSON) schema = pn_schema_of_table(NULL);
    assert_true(cJSON_IsFalse(pn_json_get(schema, "additionalProperties")));
    assert_null(pn_json_get(schema, "properties")->child);
    pn_schema_extend(schema, sample_params);
    for (const pn_param *param = sample_params; param->name; param++) {
        const cJSON *property = pn_json_get(pn_json_get(schema, "properties"), param->name);
        assert_string_equal(pn_json_text(property, "description"), param->help);
    }
    g_autoptr(cJSON) required = json("['name']");
    assert_true(cJSON_Compare(pn_json_get(schema, "required"), required, true));
}

TEST(kinds_are_told_apart_by_their_key) {
    static const pn_param common[] = {{"kind", PN_TEXT, 0, PN_REQUIRED, 0, 0, "Which."},
                                      {"at", PN_DURATION, 0, PN_OPTIONAL, 0, 0, "When."},
                                      {0}};
    g_autoptr(cJSON) schema = pn_schema_of_kinds("kind", common, sample_kinds);
    const cJSON *choices = pn_json_get(schema, "oneOf");
    assert_int_equal(cJSON_GetArraySize(choices), 2);
    for (int i = 0; i < 2; i++) {
        const cJSON *properties = pn_json_get(cJSON_GetArrayItem(choices, i), "properties");
        assert_string_equal(pn_json_text(pn_json_get(properties, "kind"), "const"),
                            sample_kinds[i]->name);
        assert_non_null(pn_json_get(properties, "at"));
        assert_int_equal(pn_json_get(properties, "size") != NULL, sample_kinds[i]->params != NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_gives_its_type_range_default_and_help),
        cmocka_unit_test(a_range_without_an_end_has_no_keyword_for_it),
        cmocka_unit_test(the_name_pattern_agrees_with_the_check),
        cmocka_unit_test(a_table_is_a_closed_object),
        cmocka_unit_test(kinds_are_told_apart_by_their_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
