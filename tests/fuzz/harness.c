#include "tests/fuzz/harness.h"

#include "core/bodies/remote.h"

void add_seed(const void *data, size_t size) {
    const char *corpus = g_getenv("PERENNIAL_FUZZ_SEEDS");
    if (!corpus)
        return;
    static int count;
    g_autofree char *path = g_strdup_printf("%s/seed-%d", corpus, count++);
    if (!g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, NULL))
        g_error("cannot write %s", path);
}

void add_json_seed(const cJSON *value) {
    g_autofree char *text = pn_json_print(value);
    add_seed(text, strlen(text));
}

#define BRISK "'pause_min': '10ms', 'pause_max': '20ms'"

const subject *small_subject(size_t index) {
    static const subject small[SMALL_SUBJECTS - 1] = {
        {"lever",
         "{'update': '10ms', 'populations': {'input': {'size': 5}, 'hidden': {'size': 2}, 'relay': "
         "{'size': 1}, 'up': {'size': 2}, 'down': {'size': 2}, 'inhibitory': {'size': 1}}}",
         "{'timeout': '10ms', " BRISK "}"},
        {"routing",
         "{'update': '30ms', 'populations': {'input': {'size': 5}, 'first': {'size': 2}, 'second': "
         "{'size': 2}}}",
         "{'window': '30ms', " BRISK "}"},
        {"rover",
         "{'update': '50ms', 'populations': {'bearing': {'cells': 3}, 'left': {'size': 2}, "
         "'right': {'size': 2}}}",
         "{'target': {'timeout': '40ms'}, 'metrics': {'jerk': {'signal': 'sensor', 'sensor': "
         "'gyro', 'per_second': true}}}"},
        {NULL,
         "{'populations': {'in': {'kind': 'spike'}, 'out': {'kind': 'lif', 'size': 4}}, "
         "'projections': {'p': {'from': 'in', 'to': 'out', 'rule': 'oja'}}, 'decoders': {'all': "
         "{'kind': 'spike_count', 'population': 'out'}}}",
         "{'kind': 'arm'}"},
        {"ant-rate-static", "{'populations': {'hidden': {'size': 2}}}"},
        {"cartpole-lif-stdp", "{'populations': {'hidden': {'size': 3}, 'hidden2': {'size': 9}}}"},
        {"cartpole-rate-abcd", "{'populations': {'hidden': {'size': 3}, 'hidden2': {'size': 2}}}",
         "{'kind': 'remote', 'like': 'cartpole'}"},
    };
    return index % SMALL_SUBJECTS ? &small[index % SMALL_SUBJECTS - 1] : &mixed;
}

cJSON *protocol_for(const pn_life *life) {
    g_autoptr(cJSON) all =
        json("[{'kind': 'swap_actions'}, {'kind': 'invert_actions', 'for': '3 steps'},"
             "{'kind': 'disable_actions', 'after': '1 steps', 'for': '1 steps', 'every': '2 "
             "steps', 'times': 3},"
             "{'kind': 'sensor_noise', 'seed': 4}, {'kind': 'sensor_dropout'}, {'kind': "
             "'sensor_delay', 'delay': '2 steps'},"
             "{'kind': 'freeze', 'after': '1 steps', 'for': '2 steps'}, {'kind': 'freeze_wiring', "
             "'for': '3 steps'},"
             "{'kind': 'set_parameter', 'parameter': 'temperature', 'value': 1, 'over': '4 steps'},"
             "{'kind': 'set_parameter', 'parameter': 'rate', 'value': 0.2},"
             "{'kind': 'silence', 'fraction': 0.3}, {'kind': 'stimulate', 'neurons': [1, 2], "
             "'for': '4 steps'},"
             "{'kind': 'cut', 'select': 'strongest', 'fraction': 0.3, 'for': '3 steps'}, {'kind': "
             "'jolt', 'for': '4 steps'},"
             "{'kind': 'consolidate', 'share': 0.5}, {'kind': 'push', 'force_n': [1, 0, 0]},"
             "{'kind': 'scale', 'property': 'mass', 'factor': 2}, {'kind': 'new_cue'}, {'kind': "
             "'reward_pulse'},"
             "{'kind': 'lift', 'kinds': ['cut', 'scale'], 'after': '4 steps'}]");
    cJSON *protocol = cJSON_CreateArray();
    for (const cJSON *item = all->child; item; item = item->next) {
        g_autoptr(cJSON) preview = pn_life_preview(life, item, &(pn_error){0});
        if (preview)
            cJSON_AddItemToArray(protocol, cJSON_Duplicate(item, true));
    }
    return protocol;
}

void exercise(pn_life *life) {
    const pn_clock *clock = pn_life_clock(life);
    g_autofree double *input = g_new0(double, pn_life_input_count(life));
    input[PN_INPUT_END] = PN_GOES_ON;
    int steps = CLAMP(60 / clock->ticks_per_step, 1, 6);
    for (int step = 0; step < steps && !pn_life_cause(life); step++) {
        if (pn_body_remote(pn_life_body(life)))
            pn_life_feed(life, input);
        pn_life_run(life, clock->tick + clock->ticks_per_step);
    }
    look_at(life);
}

void check_reloads(const pn_life *life, pn_life *twin) {
    g_autoptr(GBytes) saved = pn_life_save(life);
    pn_error error;
    if (!pn_life_load(twin, saved, &error))
        g_error("a life's own save is refused: %s", error.detail);
    if (pn_life_hash(twin) != pn_life_hash(life))
        assert_same_state(life, twin);
}

void check_refusal(const pn_error *error) {
    g_assert(error->kind != PN_OK && error->kind != PN_INTERNAL && error->detail[0]);
    g_assert(g_utf8_validate(error->detail, -1, NULL) && g_utf8_validate(error->pointer, -1, NULL));
}
