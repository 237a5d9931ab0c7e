/* Strict parsing, exact printing and merging. */
#include "core/base/noise.h"
#include "tests/support/check.h"

static bool parses(const char *text, pn_error *error) {
    g_autoptr(cJSON) value = pn_json_parse(text, strlen(text), error);
    return value != NULL;
}

/* Takes `value`. Comparing the printed text checks the order of members too. */
static void assert_prints(cJSON *value, const char *wanted) {
    g_autofree char *text = g_strdelimit(pn_json_print(value), "\"", '\'');
    assert_string_equal(text, wanted);
    cJSON_Delete(value);
}

TEST(files_as_people_save_them_read_the_same) {
    const char *texts[] = {
        "{\"a\":[1,2],\"b\":\"x\"}",
        "\xEF\xBB\xBF{\"a\":[1,2],\"b\":\"x\"}",
        "\xEF\xBB\xBF\r\n{\r\n\t\"a\" : [ 1.0 , 2e0 ] ,\r\n\t\"b\" : \"\\u0078\"\r\n}\r\n\r\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_prints(json("%s", texts[i]), "{'a':[1,2],'b':'x'}");
}

TEST(malformed_text_is_refused_with_its_cause) {
    const char *cases[][2] = {
        {"", "ends too early"},
        {"\xEF\xBB\xBF", "ends too early"},
        {"{\"a\":1", "ends too early"},
        {"{} x", "near 'x'"},
        {"[1,]", "column 3: nothing follows this comma"},
        {"{\"a\": 1,\r\n}\n", "line 1, column 8: nothing follows this comma"},
        {"{'a':1}", "line 1"},
        {"[NaN]", "near 'NaN]'"},
        {"\"open\\", "line 1"},
        {"\"a\nb\"", "control character"},
        {"[1,\v2]", "control character"},
        {"\"a\\u0000b\"", "\\u0000"},
        {"{\"a\\u0000b\":1}", "\\u0000"},
        {"\"\\u00zz\"", "four hexadecimal digits"},
        {"\"\\u12", "four hexadecimal digits"},
        {"\"\\ud800\"", "line 1"},
        {"\"\xFF\"", "not UTF-8"},
        {"\"\xC0\x80\"", "not UTF-8"},
        {"01", "leading zero"},
        {"[-007]", "leading zero"},
        {"1.", "each side of its point"},
        {"1.e3", "each side of its point"},
        {"-.5", "each side of its point"},
        {"-", "after its sign"},
        {"1e", "near 'e'"},
        {"1-2", "near '-2'"},
        {"0.00000000000000000000000000000000000000000000000000000000000000001", "too many digits"},
        {"{\r\n\"\xC3\xA9\": ?}", "line 2, column 6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pn_error error;
        assert_refused(parses(cases[i][0], &error), error, "", cases[i][1]);
        assert_int_equal(error.kind, PN_MALFORMED);
    }
}

TEST(valid_text_that_looks_suspect_is_read) {
    assert_prints(json("[0,-0,0.5,-1e-02,1E+03,10,true,false,null]"),
                  "[0,-0,0.5,-0.01,1000,10,true,false,null]");
    assert_prints(json("['\\\\u0000','01 [[ \\\\','\\ud83d\\ude00']"),
                  "['\\\\u0000','01 [[ \\\\','\xF0\x9F\x98\x80']");
}

TEST(the_length_bounds_the_text) {
    pn_error error;
    assert_prints(pn_json_parse("[1]trailing", 3, &error), "[1]");
    assert_null(pn_json_parse("[1]\0[2]", 7, &error));
    assert_null(pn_json_parse(NULL, 0, &error));
}

TEST(duplicate_keys_and_huge_numbers_are_pointed_at) {
    pn_error error;
    assert_refused(parses("{\"a\":[0,{\"k/\":1,\"k\\u002f\":2}]}", &error), error, "/a/1/k~1",
                   "twice");
    assert_refused(parses("{\"a\":[1e999]}", &error), error, "/a/0", "too large");
    assert_true(parses("{\"a\":{\"a\":1},\"A\":2}", &error));
}

static bool parses_nested(int depth, pn_error *error) {
    g_autofree char *open = g_strnfill(depth, '[');
    g_autofree char *close = g_strnfill(depth, ']');
    g_autofree char *text = g_strconcat(open, close, NULL);
    return parses(text, error);
}

TEST(depth_and_size_are_limited) {
    pn_error error;
    assert_ok(parses_nested(PN_JSON_MAX_DEPTH, &error), error);
    assert_refused(parses_nested(PN_JSON_MAX_DEPTH + 1, &error), error, "", "32 levels");
    assert_refused(parses_nested(1000000, &error), error, "", "32 levels");
    g_autofree char *commas = g_strnfill(PN_JSON_MAX_VALUES + 1, ',');
    assert_refused(parses(commas, &error), error, "", "limited to 4000000 values");
    assert_int_equal(error.kind, PN_TOO_LARGE);
}

static void assert_round_trip(double number) {
    g_autoptr(cJSON) value = cJSON_CreateNumber(number);
    g_autofree char *text = pn_json_print(value);
    g_autoptr(cJSON) read = json("%s", text);
    assert_memory_equal(&read->valuedouble, &number, sizeof number);
}

TEST(every_finite_double_reads_back_to_the_same_bits) {
    const double edges[] = {0,   -0.0,    0x1p53 - 1,  0x1p53,      -0x1p63,  1e15,
                            0.1, 1.0 / 3, G_MAXDOUBLE, G_MINDOUBLE, 0x1p-1074};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        assert_round_trip(edges[i]);
    for (uint32_t i = 0; i < 10000; i++) {
        union {
            uint64_t bits;
            double number;
        } random = {pn_noise_seed((pn_key){.seed = 1}, i, 0)};
        if (isfinite(random.number))
            assert_round_trip(random.number);
        assert_round_trip((double)(random.bits >> 11));
    }
}

TEST(numbers_print_plainly) {
    const double numbers[] = {0.1, 1e15, 0x1p53 - 1, -3, NAN, INFINITY};
    assert_prints(cJSON_CreateDoubleArray(numbers, G_N_ELEMENTS(numbers)),
                  "[0.1,1000000000000000,9007199254740991,-3,null,null]");
    assert_prints(NULL, "null");
    assert_prints(pn_json_seed(UINT64_MAX), "'18446744073709551615'");
    assert_prints(pn_json_hash(0xAB), "'00000000000000ab'");
}

TEST(printing_leaves_the_value_as_it_was) {
    g_autoptr(cJSON) value = json("{'a':[0.30000000000000004]}");
    g_autofree char *text = pn_json_print_indented(value);
    assert_non_null(strchr(text, '\n'));
    assert_true(cJSON_IsNumber(pn_json_get(value, "a")->child));
    assert_prints(json("%s", text), "{'a':[0.30000000000000004]}");
}

TEST(members_are_found_and_set_by_exact_name) {
    cJSON *object = json("{'a':'x'}");
    assert_string_equal(pn_json_text(object, "a"), "x");
    assert_null(pn_json_get(object, "A"));
    assert_null(pn_json_get(NULL, "a"));
    assert_null(pn_json_get(pn_json_get(object, "a"), "a"));
    pn_json_set(object, "a", cJSON_CreateNumber(1));
    pn_json_set(object, "A", cJSON_CreateNumber(2));
    pn_json_set(object, "a", cJSON_CreateNumber(3));
    assert_null(pn_json_text(object, "a"));
    assert_prints(object, "{'a':3,'A':2}");
}

TEST(merging_follows_rfc_7386_and_keeps_the_order) {
    const char *cases[][3] = {
        {"{'a':1,'b':2,'c':3}", "{'d':4,'a':5}", "{'a':5,'b':2,'c':3,'d':4}"},
        {"{'a':1,'b':2}", "{'a':null,'z':null}", "{'b':2}"},
        {"{'a':{'x':1,'y':2}}", "{'a':{'x':null,'z':3}}", "{'a':{'y':2,'z':3}}"},
        {"{'a':[1,2]}", "{'a':[null]}", "{'a':[null]}"},
        {"{'a':{'x':1}}", "{'a':7}", "{'a':7}"},
        {"{'a':7}", "{'a':{'x':{'y':null}}}", "{'a':{'x':{}}}"},
        {"{'a':null}", "{'A':1}", "{'a':null,'A':1}"},
        {"[1]", "{'a':1}", "{'a':1}"},
        {"{'a':1}", "[2]", "[2]"},
        {"{'a':1}", "null", "null"},
        {"{'a':1}", "{}", "{'a':1}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) patch = json("%s", cases[i][1]);
        assert_prints(pn_json_merge(json("%s", cases[i][0]), patch), cases[i][2]);
        assert_prints(g_steal_pointer(&patch), cases[i][1]);
    }
    g_autoptr(cJSON) patch = json("{'a':1,'b':null}");
    assert_prints(pn_json_merge(NULL, patch), "{'a':1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_the_same),
        cmocka_unit_test(malformed_text_is_refused_with_its_cause),
        cmocka_unit_test(valid_text_that_looks_suspect_is_read),
        cmocka_unit_test(the_length_bounds_the_text),
        cmocka_unit_test(duplicate_keys_and_huge_numbers_are_pointed_at),
        cmocka_unit_test(depth_and_size_are_limited),
        cmocka_unit_test(every_finite_double_reads_back_to_the_same_bits),
        cmocka_unit_test(numbers_print_plainly),
        cmocka_unit_test(printing_leaves_the_value_as_it_was),
        cmocka_unit_test(members_are_found_and_set_by_exact_name),
        cmocka_unit_test(merging_follows_rfc_7386_and_keeps_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
