/* Presets, genomes, and moving a network into another body. */
#include "core/life/genome.h"
#include "tests/core/life/lives.h"

TEST(every_preset_lives_and_its_stored_description_is_the_same_life) {
    g_auto(GStrv) names = pn_preset_names();
    assert_non_null(names[0]);
    for (char **name = names; *name; name++) {
        g_autoptr(pn_life) life = life_of(&(subject){*name}, 2);
        g_autofree char *text = pn_json_print(pn_life_description(life));
        pn_error error;
        g_autoptr(cJSON) stored = pn_json_parse(text, strlen(text), &error);
        g_autoptr(pn_life) again = pn_life_new(stored, LIFE_BYTES, &error);
        assert_ok(again, error);
        run_steps(life, 10);
        run_steps(again, 10);
        assert_same_state(life, again);
    }
}

/* A life whose genes and normalisation are no longer those that its description draws. */
static pn_life *evolved(const subject *kind) {
    pn_life *life = life_of(kind, 2);
    g_autoptr(pn_genome) genome = pn_genome_of(life);
    for (size_t i = 0; i < genome->gene_count; i++)
        genome->genes[i] += 0.001F * (float)(i % 7);
    if (genome->normalisation)
        genome->normalisation[0] = 1.0 / 3;
    pn_life_rebirth(life, 9, genome->genes, genome->normalisation);
    return life;
}

TEST(a_genome_read_back_from_text_starts_the_same_life) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) life = evolved(*kind);
        run_steps(life, 30);
        g_autoptr(pn_genome) genome = pn_genome_of(life);
        g_autoptr(cJSON) written = pn_genome_to_json(genome);
        g_autofree char *text = pn_json_print(written);
        pn_error error;
        g_autoptr(cJSON) parsed = pn_json_parse(text, strlen(text), &error);
        g_autoptr(pn_genome) read = pn_genome_from_json(parsed, LIFE_BYTES, &error);
        assert_ok(read, error);
        assert_int_equal(pn_genome_hash(read), pn_genome_hash(genome));
        g_autoptr(pn_life) child = pn_genome_start(read, NULL, NULL, 9, LIFE_BYTES, &error);
        assert_ok(child, error);
        run_steps(child, 30);
        assert_same_state(life, child);
    }
}

TEST(a_damaged_genome_names_its_field) {
    static const refusal cases[] = {
        {"{'version': 2}", "/version", "1"},
        {"{'hash': '0000000000000000'}", "/hash", "on purpose"},
        {"{'genes': 'not base64!'}", "/genes", "base64"},
        {"{'genes': [1e39]}", "/genes", "finite"},
        {"{'genes': [1, 2]}", "/description/network", "2 genes, and the network needs 1216"},
        {"{'normalisation': [0, 0, 0, 0, 1, 1, 1, 1]}", "/normalisation", "no use"},
        {"{'normalisation': [0, 0, 0, 0, 1, 1, 0, 1]}", "/normalisation", "above 0"},
        {"{'channels': {'actions': ['pull']}}", "/description/body", "pull"},
    };
    g_autoptr(pn_life) life = life_of(&(subject){"cartpole-rate-static"}, 2);
    g_autoptr(pn_genome) genome = pn_genome_of(life);
    pn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) patch = json("%s", cases[i].input);
        g_autoptr(cJSON) damaged = pn_json_merge(pn_genome_to_json(genome), patch);
        assert_refused(pn_genome_from_json(damaged, LIFE_BYTES, &error), error, cases[i].pointer,
                       cases[i].words);
    }
    g_autoptr(cJSON) rover = json("{'kind': 'rover'}");
    assert_refused(pn_genome_start(genome, NULL, rover, 0, LIFE_BYTES, &error), error, "/body",
                   "4 observations and 1 action, and \"rover\" has 4 observations and 2 actions");
}

TEST(a_network_moved_to_a_remote_body_acts_as_in_the_simulated_one) {
    g_autoptr(pn_life) life = life_of(&mixed, 2);
    run_steps(life, 13);
    g_autoptr(cJSON) body = json("{'kind': 'remote', 'like': 'cartpole'}");
    pn_error error;
    g_autoptr(pn_life) moved = pn_life_move(life, body, LIFE_BYTES, &error);
    assert_ok(moved, error);
    for (int step = 0; step < 10; step++) {
        double input[PN_INPUT_OBSERVATION + 4] = {1, PN_GOES_ON};
        memcpy(input + PN_INPUT_OBSERVATION, pn_life_body(life)->observation, 4 * sizeof(double));
        pn_life_feed(moved, input);
        assert_int_equal(spikes_during(moved, MIXED_LIF, MIXED_TICKS_PER_STEP),
                         spikes_during(life, MIXED_LIF, MIXED_TICKS_PER_STEP));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_lives_and_its_stored_description_is_the_same_life),
        cmocka_unit_test(a_genome_read_back_from_text_starts_the_same_life),
        cmocka_unit_test(a_damaged_genome_names_its_field),
        cmocka_unit_test(a_network_moved_to_a_remote_body_acts_as_in_the_simulated_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
