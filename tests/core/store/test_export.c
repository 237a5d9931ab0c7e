/* An instance as one file. */
#include "core/store/export.h"
#include "tests/core/store/stored.h"

static GBytes *export_of(const stored *kept, bool all) {
    g_autoptr(cJSON) manifest = json("{'name': 'kept', 'record': {}}");
    pn_json_set(manifest, "description", cJSON_Duplicate(pn_life_description(kept->life), true));
    g_autoptr(GBytes) saved = pn_life_save(kept->life);
    pn_checkpoint present = {.at = kept->at, .cause = "export", .platform = "any"};
    pn_error error;
    GBytes *file = pn_export_write(kept->store, manifest, &present, saved, all, &error);
    assert_ok(file, error);
    return file;
}

TEST(an_export_reads_back_with_its_life_journal_and_checkpoints) {
    g_autoptr(stored) kept = stored_new();
    stored_live(kept);
    for (int all = 0; all < 2; all++) {
        g_autoptr(GBytes) file = export_of(kept, all);
        pn_error error;
        g_autoptr(pn_export) export = pn_export_read(file, STORED_BYTES, &error);
        assert_ok(export, error);
        assert_int_equal(pn_life_hash(export->life), pn_life_hash(kept->life));
        assert_int_equal(export->events->len, kept->at.seq);
        assert_int_equal(g_array_index(export->events, pn_event, 3).tick, 1801);
        assert_int_equal(export->checkpoints->len, 3 + all);
        assert_string_equal(g_array_index(export->checkpoints, pn_checkpoint, 1).name, "middle");
    }
}

TEST(a_cut_altered_newer_or_oversized_export_is_refused_by_name) {
    g_autoptr(stored) kept = stored_new();
    g_autoptr(GBytes) file = export_of(kept, false);
    size_t size = g_bytes_get_size(file);
    pn_error error;
    assert_refused(pn_export_read(file, 1000, &error), error, "", "limit");
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(file, 0, size - 1);
    assert_refused(pn_export_read(cut, STORED_BYTES, &error), error, "", "cut short");
    const struct {
        size_t place;
        const char *words;
    } flips[] = {{0, "not an exported"},
                 {strlen("perennial instance "), "newer format"},
                 {size / 2, "damaged"},
                 {size - 1, "damaged"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flips); i++) {
        char *bytes = g_memdup2(g_bytes_get_data(file, NULL), size);
        bytes[flips[i].place] ^= 2;
        g_autoptr(GBytes) altered = g_bytes_new_take(bytes, size);
        assert_refused(pn_export_read(altered, STORED_BYTES, &error), error, "", flips[i].words);
        assert_int_equal(error.kind, PN_DAMAGED);
    }
}

TEST(a_journal_that_runs_past_the_present_is_refused) {
    g_autoptr(stored) kept = stored_new();
    stored_live(kept);
    stored_number(kept, "UPDATE journal SET tick = 9999 WHERE seq = 4");
    g_autoptr(GBytes) file = export_of(kept, false);
    pn_error error;
    assert_refused(pn_export_read(file, STORED_BYTES, &error), error, "", "out of order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_reads_back_with_its_life_journal_and_checkpoints),
        cmocka_unit_test(a_cut_altered_newer_or_oversized_export_is_refused_by_name),
        cmocka_unit_test(a_journal_that_runs_past_the_present_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
