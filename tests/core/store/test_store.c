/* The data folder: its format, its lock, its transactions and its backups. */
#include "tests/core/store/stored.h"

/* Stamps the file, and closes it. */
static void stamp(stored *self, const char *pragma, int value) {
    g_autofree char *sql = g_strdup_printf("PRAGMA %s = %d", pragma, value);
    stored_number(self, sql);
    g_clear_pointer(&self->store, pn_store_close);
}

static GBytes *file_of(const stored *self) {
    g_autofree char *path = g_build_filename(self->folder, "perennial.db", NULL);
    char *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

TEST(a_newer_format_is_refused_and_left_untouched) {
    g_autoptr(stored) kept = stored_new();
    stamp(kept, "user_version", PN_FORMAT_VERSION + 1);
    g_autoptr(GBytes) before = file_of(kept);
    pn_error error;
    assert_refused(pn_store_open(kept->folder, &error), error, "", "newer format");
    assert_int_equal(error.kind, PN_CONFLICT);
    assert_refused(pn_store_check(kept->folder, &error), error, "", "newer format");
    g_autoptr(GBytes) after = file_of(kept);
    assert_true(g_bytes_equal(before, after));
}

TEST(another_programs_database_is_refused) {
    g_autoptr(stored) kept = stored_new();
    stamp(kept, "application_id", 1234);
    pn_error error;
    assert_refused(pn_store_open(kept->folder, &error), error, "", "not a Perennial store");
}

TEST(a_folder_is_open_once_at_a_time) {
    g_autoptr(stored) kept = stored_new();
    pn_error error;
    assert_refused(pn_store_open(kept->folder, &error), error, "", "locked");
    pn_store_close(kept->store);
    assert_ok(kept->store = pn_store_open(kept->folder, &error), error);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM checkpoints"), 1);
}

TEST(an_inner_failure_undoes_the_whole_transaction) {
    g_autoptr(stored) kept = stored_new();
    pn_error error;
    assert_ok(pn_store_begin(kept->store, &error) &&
                  pn_store_set_flag(kept->store, "outer", &error) &&
                  pn_store_begin(kept->store, &error),
              error);
    assert_false(pn_store_end(kept->store, false, &error));
    assert_false(pn_store_end(kept->store, true, &error));
    assert_false(pn_store_has_flag(kept->store, "outer"));
}

TEST(a_full_disk_is_named_and_leaves_no_part_of_a_blob) {
    g_autoptr(stored) kept = stored_new();
    int64_t chunks = stored_number(kept, "SELECT count(*) FROM chunks");
    stored_number(kept, "PRAGMA max_page_count = 1");
    g_autoptr(GBytes) saved = pn_life_save(kept->life);
    pn_blob blob;
    pn_error error;
    assert_refused(pn_store_put_blob(kept->store, saved, &blob, &error), error, "", "full");
    assert_int_equal(error.kind, PN_NO_SPACE);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM blobs"), 1);
    assert_int_equal(stored_number(kept, "SELECT count(*) FROM chunks"), chunks);
}

TEST(a_backup_of_an_open_folder_is_whole) {
    g_autoptr(stored) kept = stored_new();
    stored_live(kept);
    g_autoptr(folder) copy = folder_new();
    pn_error error;
    assert_ok(pn_store_backup(kept->folder, copy, &error), error);
    assert_refused(pn_store_backup(kept->folder, copy, &error), error, "", "exists already");
    g_autoptr(cJSON) report = pn_store_check(copy, &error);
    assert_near(pn_json_number(report, "checkpoints"), 3, 0);
    assert_int_equal(cJSON_GetArraySize(pn_json_get(report, "problems")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newer_format_is_refused_and_left_untouched),
        cmocka_unit_test(another_programs_database_is_refused),
        cmocka_unit_test(a_folder_is_open_once_at_a_time),
        cmocka_unit_test(an_inner_failure_undoes_the_whole_transaction),
        cmocka_unit_test(a_full_disk_is_named_and_leaves_no_part_of_a_blob),
        cmocka_unit_test(a_backup_of_an_open_folder_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
