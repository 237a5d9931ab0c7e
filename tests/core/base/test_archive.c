/* The archive's layout, and what happens to a damaged one. */
#include "core/base/archive.h"
#include "tests/support/check.h"

static const float weights[] = {1.5F, -2, 3};

/* Its entries end at bytes 40, 64 and 96. */
static GByteArray *three_entries(void) {
    GByteArray *archive = g_byte_array_new();
    pn_archive_put(archive, "weights", PN_F32, weights, 3);
    pn_archive_put(archive, "none", PN_F64, NULL, 0);
    *(int64_t *)pn_archive_add(archive, "tick", PN_I64, 1) = -7;
    return archive;
}

/* Opens an exact copy, so that a sanitizer sees any read past the end. */
static bool opens(const GByteArray *archive, size_t size) {
    g_autofree char *copy = g_memdup2(archive->data, size);
    pn_error error;
    g_autoptr(GHashTable) entries = pn_archive_open(copy, size, &error);
    if (!entries) {
        assert_int_equal(error.kind, PN_DAMAGED);
        return false;
    }
    g_autoptr(GList) all = g_hash_table_get_values(entries);
    for (const GList *link = all; link; link = link->next) {
        const pn_entry *entry = link->data;
        size_t offset = (const char *)entry->data - copy;
        assert_true(offset % 8 == 0 && offset > strlen(entry->name) && entry->count <= size);
        assert_true(offset + entry->count * pn_scalar_size(entry->type) <= size);
    }
    return true;
}

TEST(the_layout_is_the_documented_one) {
    const uint8_t wanted[32] = {[0] = 3, [4] = PN_U32, [8] = 1, [16] = 'a', 'b', [24] = 2, 1};
    g_autoptr(GByteArray) archive = g_byte_array_sized_new(sizeof wanted);
    memset(archive->data, 0xFF, sizeof wanted);
    pn_archive_put(archive, "ab", PN_U32, &(uint32_t){0x102}, 1);
    assert_int_equal(archive->len, sizeof wanted);
    assert_memory_equal(archive->data, wanted, sizeof wanted);
}

TEST(entries_are_found_by_name_and_type) {
    g_autoptr(GByteArray) archive = three_entries();
    pn_error error;
    g_autoptr(GHashTable) entries = pn_archive_open(archive->data, archive->len, &error);
    assert_ok(entries, error);
    const pn_entry *entry = pn_archive_get(entries, "weights", PN_F32, &error);
    assert_int_equal(entry->count, 3);
    assert_memory_equal(entry->data, weights, sizeof weights);
    assert_int_equal(pn_archive_get(entries, "none", PN_F64, &error)->count, 0);
    assert_int_equal(*(const int64_t *)pn_archive_get(entries, "tick", PN_I64, &error)->data, -7);
    assert_refused(pn_archive_get(entries, "tick", PN_F64, &error), error, "", "\"tick\"");
    assert_refused(pn_archive_get(entries, "tock", PN_I64, &error), error, "", "\"tock\"");
    assert_int_equal(error.kind, PN_DAMAGED);
}

TEST(a_cut_within_an_entry_is_refused) {
    g_autoptr(GByteArray) archive = three_entries();
    for (size_t size = 0; size <= archive->len; size++)
        assert_int_equal(opens(archive, size), size == 0 || size == 40 || size == 64 || size == 96);
}

TEST(no_changed_byte_leads_outside_the_archive) {
    g_autoptr(GByteArray) archive = three_entries();
    for (size_t at = 0; at < archive->len; at++) {
        for (int change = 1; change <= UINT8_MAX; change++) {
            archive->data[at] ^= change;
            bool opened = opens(archive, archive->len);
            archive->data[at] ^= change;
            if (at > 8 && at < 16) /* the high bytes of a count */
                assert_false(opened);
        }
    }
}

TEST(a_name_given_twice_is_refused) {
    g_autoptr(GByteArray) archive = three_entries();
    pn_archive_put(archive, "tick", PN_U8, "x", 1);
    pn_error error;
    assert_refused(pn_archive_open(archive->data, archive->len, &error), error, "", "at byte 96");
}

TEST(the_number_of_entries_is_limited) {
    g_autoptr(GByteArray) archive = g_byte_array_new();
    size_t size_before_last = 0;
    for (int i = 0; i <= 65536; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        size_before_last = archive->len;
        pn_archive_add(archive, name, PN_U8, 0);
    }
    assert_true(opens(archive, size_before_last));
    assert_false(opens(archive, archive->len));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_the_documented_one),
        cmocka_unit_test(entries_are_found_by_name_and_type),
        cmocka_unit_test(a_cut_within_an_entry_is_refused),
        cmocka_unit_test(no_changed_byte_leads_outside_the_archive),
        cmocka_unit_test(a_name_given_twice_is_refused),
        cmocka_unit_test(the_number_of_entries_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
