/* Exported instances, imported into a running lab. An input is the archive within an export, which
 * is compressed and checksummed here; one that starts like an export is taken as it is. */
#include "core/store/export.h"
#include "core/store/pack.h"
#include "tests/core/lab/calls.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"
#include "tests/support/folder.h"

#include <stdlib.h>

static const char header[] = "perennial instance 1\n";
static folder *data_folder;
static pn_lab *lab;

static void discard(const char *name) {
    g_autoptr(cJSON) entry = ask(lab, pn_lab_delete, name, NULL);
    g_autofree char *id = pn_json_print(pn_json_get(entry, "id"));
    pn_error error;
    g_autoptr(cJSON) reply = pn_lab_purge(lab, &(pn_request){.item = id, .fields = entry}, &error);
    assert_ok(reply, error);
}

static void seed_with(const subject *kind) {
    g_autoptr(pn_life) life = life_of(kind, 1);
    g_autoptr(cJSON) fields =
        json("{'name': 'seed', 'paused': true, 'notes': 'A seed.', 'speed': 2}");
    tell(lab, pn_lab_create, NULL,
         pn_json_merge(cJSON_Duplicate(pn_life_description(life), true), fields));
    tell(lab, pn_lab_perturb, "seed", protocol_for(life));
    tell(lab, pn_lab_checkpoint, "seed", json("{'name': 'early'}"));
    if (!strstr(kind->body ? kind->body : "", "remote"))
        advance_to(lab, "seed", "2 steps");
    g_autoptr(GBytes) file = export_of(lab, "seed");
    g_autoptr(pn_export) export = pn_export_read(file, LIFE_BYTES, &(pn_error){0});
    add_seed(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    add_seed(g_bytes_get_data(export->archive, NULL), g_bytes_get_size(export->archive));
    discard("seed");
}

static void close_lab(void) {
    pn_lab_close(lab);
    folder_free(data_folder);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    data_folder = folder_new();
    lab = lab_open(data_folder, 1);
    atexit(close_lab);
    for (size_t i = 1; i < SMALL_SUBJECTS; i++)
        seed_with(small_subject(i));
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_with(mutate_archive, data, size, max_size, seed);
}

static GBytes *as_export(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == (uint8_t)header[0])
        return g_bytes_new(data, size);
    GByteArray *file = g_bytes_unref_to_array(pn_pack(data, size));
    return g_byte_array_free_to_bytes(
        g_byte_array_prepend(file, (const guint8 *)header, sizeof header - 1));
}

/* A journal that cannot be replayed may be refused, but only in words. */
static void use_import(void) {
    static pn_operation *const reads[] = {pn_lab_read, pn_lab_describe, pn_lab_events,
                                          pn_lab_checkpoints, pn_lab_perturbations};
    for (size_t i = 0; i < G_N_ELEMENTS(reads); i++)
        tell(lab, reads[i], "imported", NULL);
    pn_error error = {0};
    g_autoptr(pn_life) past = pn_lab_copy_life(
        lab, "imported", (pn_duration){1, .in_steps = true, .given = true}, &error);
    if (past)
        exercise(past);
    else
        check_refusal(&error);
    g_bytes_unref(export_of(lab, "imported"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pn_error error = {0};
    g_autoptr(GBytes) file = as_export(data, size);
    /* The lab would allow larger lives than there is time for. */
    g_autoptr(pn_export) export = pn_export_read(file, FUZZ_BYTES, &error);
    g_autoptr(cJSON) fields = json("{'name': 'imported'}");
    g_autoptr(cJSON) status =
        export ? pn_lab_import(lab, &(pn_request){.fields = fields, .upload = file}, &error) : NULL;
    if (!status) {
        check_refusal(&error);
        return 0;
    }
    exercise(export->life);
    use_import();
    discard("imported");
    return 0;
}
