/* The field table: one declaration drives memory, saving, loading, hashing and checking. */
#include "core/base/state.h"
#include "tests/support/check.h"

enum { LIMIT = 1000000, ROWS = 3, COLUMNS = 40, COUNT = ROWS * COLUMNS };

static GByteArray *saved(const pn_state *state) {
    GByteArray *archive = g_byte_array_new();
    pn_state_save(state, archive);
    return archive;
}

static bool load(pn_state *state, const GByteArray *archive, pn_error *error) {
    g_autoptr(GHashTable) entries = pn_archive_open(archive->data, archive->len, error);
    return entries && pn_state_load(state, entries, error);
}

/* An archive whose only entry, "a/x", holds 0, 1, 2 and so on. */
static GByteArray *counting(size_t count) {
    GByteArray *archive = g_byte_array_new();
    uint32_t *values = pn_archive_add(archive, "a/x", PN_U32, count);
    for (size_t i = 0; i < count; i++)
        values[i] = i;
    return archive;
}

static void reverse(const void *count, void *data, void *canonical, size_t size, bool saving) {
    for (size_t i = 0; i < *(const size_t *)count; i++) {
        char *live = (char *)data + (*(const size_t *)count - 1 - i) * size;
        char *stored = (char *)canonical + i * size;
        memcpy(saving ? stored : live, saving ? live : stored, size);
    }
}

TEST(the_layout_in_memory_changes_neither_the_file_nor_the_hash) {
    static const size_t count = COUNT;
    const struct {
        pn_field field;
        size_t place; /* of row 1, column 2 */
    } layouts[] = {
        {{0}, COLUMNS + 2},
        {{.row_stride = 48}, 48 + 2},
        {{.row_stride = 1, .column_stride = ROWS}, 1 + 2 * ROWS},
        {{.reorder = reverse, .context = &count}, COUNT - 1 - (COLUMNS + 2)},
    };
    g_autoptr(GByteArray) wanted = counting(COUNT);
    uint64_t hashes[G_N_ELEMENTS(layouts)];
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(pn_state) state = pn_state_new(LIMIT);
        pn_field field = layouts[i].field;
        field.type = PN_U32;
        field.rows = ROWS;
        field.columns = COLUMNS;
        const uint32_t *data = pn_state_declare(state, "a", "x", field);
        assert_true(pn_state_bytes(state) >= COUNT * sizeof *data);
        pn_error error;
        assert_ok(load(state, wanted, &error), error);
        assert_int_equal(data[layouts[i].place], COLUMNS + 2);
        g_autoptr(GByteArray) archive = saved(state);
        assert_int_equal(archive->len, wanted->len);
        assert_memory_equal(archive->data, wanted->data, wanted->len);
        hashes[i] = pn_state_hash(state);
        assert_int_equal(hashes[i], hashes[0]);
    }
}

TEST(the_hash_sees_each_hashed_value_but_not_the_order_of_fields) {
    double values[3] = {1, 2, 3};
    g_autoptr(pn_state) state = pn_state_new(LIMIT);
    pn_state_array(state, "a", "x", PN_F64, &values[0], 1);
    pn_state_array(state, "a", "y", PN_F64, &values[1], 1);
    pn_state_declare(state, "a", "log", (pn_field){PN_F64, &values[2], 1, .unhashed = true});
    g_autoptr(pn_state) other = pn_state_new(LIMIT);
    pn_state_array(other, "a", "y", PN_F64, &values[1], 1);
    pn_state_array(other, "a", "x", PN_F64, &values[0], 1);
    uint64_t hash = pn_state_hash(state);
    assert_int_equal(pn_state_hash(other), hash);

    g_autoptr(GByteArray) archive = saved(state);
    memcpy(values, (double[]){2, 1, 0}, sizeof values);
    assert_int_not_equal(pn_state_hash(state), hash);
    pn_error error;
    assert_ok(load(state, archive, &error), error);
    assert_int_equal(pn_state_hash(state), hash);
    assert_near(values[2], 3, 0);
}

TEST(only_the_rows_in_use_are_saved_and_loading_sets_their_count) {
    g_autoptr(pn_state) state = pn_state_new(LIMIT);
    uint32_t used = 0;
    pn_state_declare(state, "a", "x", (pn_field){PN_U32, NULL, 2, ROWS, .rows_used = &used});
    for (size_t count = 0; count <= 10; count++) {
        g_autoptr(GByteArray) archive = counting(count);
        pn_error error;
        bool fits = count % 2 == 0 && count / 2 <= ROWS;
        assert_int_equal(load(state, archive, &error), fits);
        assert_true(used <= ROWS);
        g_autoptr(GByteArray) again = saved(state);
        assert_true(!fits || (used == count / 2 && again->len == archive->len));
    }
}

TEST(a_save_of_another_shape_is_refused) {
    const struct {
        const char *name;
        pn_scalar type;
        size_t count;
        const char *words;
    } cases[] = {
        {"y", PN_U32, 4, "no valid \"a/y\""},
        {"x", PN_F32, 4, "no valid \"a/x\""},
        {"x", PN_U32, 5, "has 4 elements, not 5"},
        {"x", PN_U32, 0, "has 4 elements, not 0"},
    };
    g_autoptr(GByteArray) archive = counting(4);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(pn_state) state = pn_state_new(LIMIT);
        pn_state_array(state, "a", cases[i].name, cases[i].type, NULL, cases[i].count);
        pn_error error;
        assert_refused(load(state, archive, &error), error, "", cases[i].words);
        assert_int_equal(error.kind, PN_DAMAGED);
    }
}

static bool double_it(void *context, G_GNUC_UNUSED pn_error *error) {
    *(uint32_t *)context *= 2;
    return true;
}

static bool refuse_large(void *context, pn_error *error) {
    return *(uint32_t *)context < 4 || pn_fail(error, PN_DAMAGED, "too large");
}

TEST(hooks_run_in_order_after_a_load_until_one_fails) {
    g_autoptr(pn_state) state = pn_state_new(LIMIT);
    uint32_t *x = pn_state_array(state, "a", "x", PN_U32, NULL, 2);
    pn_state_on_refresh(state, refuse_large, &x[1]);
    pn_state_on_refresh(state, double_it, &x[1]);
    g_autoptr(GByteArray) archive = counting(2);
    pn_error error;
    assert_ok(load(state, archive, &error), error);
    assert_ok(pn_state_refresh(state, &error), error);
    assert_refused(pn_state_refresh(state, &error), error, "", "too large");
    assert_int_equal(x[1], 4);
}

TEST(memory_is_aligned_zeroed_and_counted) {
    g_autoptr(pn_state) state = pn_state_new(LIMIT);
    for (size_t count = 0; count < 20; count++) {
        const int64_t *block = PN_ALLOC(state, int64_t, count);
        assert_int_equal((uintptr_t)block % 64, 0);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(block[i], 0);
    }
    assert_true(pn_state_bytes(state) >= 190 * sizeof(int64_t));
    pn_state_charge(state, LIMIT - 100 - pn_state_bytes(state));
    pn_error error;
    assert_ok(pn_state_afford(state, 100, &error), error);
    const double too_much[] = {101, 1e30, INFINITY, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(too_much); i++) {
        assert_refused(pn_state_afford(state, too_much[i], &error), error, "", "memory limit");
        assert_int_equal(error.kind, PN_TOO_LARGE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_in_memory_changes_neither_the_file_nor_the_hash),
        cmocka_unit_test(the_hash_sees_each_hashed_value_but_not_the_order_of_fields),
        cmocka_unit_test(only_the_rows_in_use_are_saved_and_loading_sets_their_count),
        cmocka_unit_test(a_save_of_another_shape_is_refused),
        cmocka_unit_test(hooks_run_in_order_after_a_load_until_one_fails),
        cmocka_unit_test(memory_is_aligned_zeroed_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
