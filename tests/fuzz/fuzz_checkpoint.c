/* Saved lives, as they are behind the store's checksums. An input is an archive, whose entry
 * "subject" says which of the small subjects it is loaded into. */
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"

static pn_life *lives[SMALL_SUBJECTS];

static void seed_with(const pn_life *life, uint8_t index) {
    g_autoptr(GByteArray) archive = g_bytes_unref_to_array(pn_life_save(life));
    pn_archive_put(archive, "subject", PN_U8, &index, 1);
    add_seed(archive->data, archive->len);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    for (size_t i = 0; i < SMALL_SUBJECTS; i++) {
        pn_life *life = lives[i] = life_of(small_subject(i), 1);
        seed_with(life, (uint8_t)i);
        /* The next steps close a second of history. */
        int64_t period_us = pn_life_body(life)->interface.period_us;
        pn_life_run(life, (2 * PN_US_PER_S / period_us - 4) * pn_life_clock(life)->ticks_per_step);
        perturb(life, protocol_for(life));
        pn_life_run(life, pn_life_clock(life)->tick + 5 * pn_life_clock(life)->ticks_per_step / 2);
        seed_with(life, (uint8_t)i);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_with(mutate_archive, data, size, max_size, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pn_error error = {0};
    g_autoptr(GBytes) saved = g_bytes_new(data, size);
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(saved, &error);
    const pn_entry *index = entries ? pn_archive_get(entries, "subject", PN_U8, &error) : NULL;
    pn_life *life =
        lives[index && index->count ? *(const uint8_t *)index->data % SMALL_SUBJECTS : 0];
    if (!pn_life_load(life, saved, &error)) {
        check_refusal(&error);
        return 0;
    }
    check_reloads(life, life);
    exercise(life);
    return 0;
}
