/* Descriptions, with any "perturbations" beside them, and genomes. What is accepted must live, and
 * must come back from its stored description and its save as the same life. */
#include "core/life/genome.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"

static void seed_with(const subject *kind, bool as_genome_too) {
    g_autoptr(pn_life) life = life_of(kind, 1);
    g_autoptr(cJSON) description = cJSON_Duplicate(pn_life_description(life), true);
    pn_json_set(description, "perturbations", protocol_for(life));
    add_json_seed(description);
    if (!as_genome_too)
        return;
    g_autoptr(pn_genome) genome = pn_genome_of(life);
    g_autoptr(cJSON) written = pn_genome_to_json(genome);
    cJSON_DeleteItemFromObjectCaseSensitive(written, "hash");
    add_json_seed(written);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    g_auto(GStrv) names = pn_preset_names();
    for (char **name = names; *name; name++)
        seed_with(&(subject){*name}, false);
    for (size_t i = 0; i < SMALL_SUBJECTS; i++) {
        seed_with(small_subject(i), true);
        g_autoptr(cJSON) body_alone =
            json("{'body': %s}", small_subject(i)->body ? small_subject(i)->body : "{}");
        add_json_seed(body_alone);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_with(mutate_json, data, size, max_size, seed);
}

static pn_life *build(const cJSON *input, pn_error *error) {
    if (pn_json_get(input, "format")) {
        g_autoptr(pn_genome) genome = pn_genome_from_json(input, FUZZ_BYTES, error);
        return genome ? pn_genome_start(genome, NULL, NULL, 1, FUZZ_BYTES, error) : NULL;
    }
    if (cJSON_IsObject(pn_json_get(input, "body")) && !pn_json_get(input, "network"))
        return pn_life_of_preset(NULL, NULL, pn_json_get(input, "body"), 1, FUZZ_BYTES, error);
    return pn_life_new(input, FUZZ_BYTES, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pn_error error = {0};
    g_autoptr(cJSON) input = pn_json_parse((const char *)data, size, &error);
    g_autoptr(cJSON) protocol =
        cJSON_IsObject(input) ? cJSON_DetachItemFromObjectCaseSensitive(input, "perturbations")
                              : NULL;
    g_autoptr(pn_life) life = input ? build(input, &error) : NULL;
    g_autoptr(cJSON) reply = life && protocol ? pn_life_perturb(life, protocol, &error) : NULL;
    if (!life || (protocol && !reply))
        check_refusal(&error);
    if (!life)
        return 0;
    exercise(life);

    g_autofree char *text = pn_json_print(pn_life_description(life));
    g_autoptr(cJSON) stored = pn_json_parse(text, strlen(text), &error);
    g_autoptr(pn_life) twin = stored ? pn_life_new(stored, LIFE_BYTES, &error) : NULL;
    if (!twin)
        g_error("a stored description is refused: %s: %s", error.pointer, error.detail);
    check_reloads(life, twin);
    exercise(life);
    exercise(twin);
    if (pn_life_hash(life) != pn_life_hash(twin))
        assert_same_state(life, twin);
    return 0;
}
