/* What a robot sends. Each input is tried as a hello, as a step in JSON and as a binary step, and a
 * step that is accepted is lived and answered. */
#include "api/ws/robot_messages.h"
#include "core/bodies/remote.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"

enum { OBSERVATIONS = 4, ACTIONS = 2 };

static pn_life *life;
static cJSON *terms;
static const pn_channel_order shuffled = {OBSERVATIONS, ACTIONS, (int[]){2, 0, 3, 1},
                                          (int[]){1, 0}};

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    life = life_of(
        &(subject){"rover", small_subject(3)->network, "{'kind': 'remote', 'like': 'rover'}"}, 1);
    const pn_interface *body = &pn_life_body(life)->interface;
    terms = json("{'type': 'hello', 'period_s': %g}", (double)body->period_us / 1e6);
    pn_json_set(terms, "observations", pn_channels_json(body->observations, OBSERVATIONS));
    pn_json_set(terms, "actions", pn_channels_json(body->actions, ACTIONS));
    add_json_seed(terms);

    g_autoptr(cJSON) others =
        json("[{'type': 'hello', 'period': '20ms', 'observations': ['speed', 'bearing', "
             "'yaw_rate', 'distance'], 'actions': ['right', 'left']},"
             "{'type': 'step', 'seq': 7, 'observation': [0.5, 1, -2, 0], 'reward': 1, "
             "'terminated': false, 'truncated': true, 'round_trip_us': 80}]");
    for (const cJSON *message = others->child; message; message = message->next)
        add_json_seed(message);
    const struct {
        uint8_t code, flags;
        uint16_t count;
        uint32_t seq, round_trip_us;
        float values[1 + OBSERVATIONS];
    } step = {1, 0, OBSERVATIONS, 7, 80, {1, 0.5F, 1, -2, 0}};
    add_seed(&step, sizeof step);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_with(mutate_json, data, size, max_size, seed);
}

static void check_permutation(const int *order, int count) {
    unsigned seen = 0;
    for (int i = 0; i < count; i++)
        seen |= 1U << order[i];
    g_assert(seen == (1U << count) - 1);
}

static void try_hello(const cJSON *message) {
    g_autoptr(cJSON) hello = cJSON_Duplicate(message, true);
    pn_channel_order order = {0};
    pn_error error = {0};
    if (pn_hello_read(hello, terms, &order, &error)) {
        check_permutation(order.observations, OBSERVATIONS);
        check_permutation(order.actions, ACTIONS);
        cJSON_Delete(pn_welcome_make(terms, &order, 0));
    } else {
        check_refusal(&error);
    }
    pn_channel_order_clear(&order);
}

static void answer(const pn_robot_step *step, bool binary) {
    for (size_t i = 0; i < pn_life_input_count(life); i++)
        g_assert(isfinite(step->input[i]));
    pn_life_rebirth(life, 1, NULL, NULL);
    pn_life_feed(life, step->input);
    g_assert(pn_life_run(life, INT64_MAX) == PN_REACHED);
    g_autofree pn_link_reply *reply = g_malloc0(sizeof *reply + ACTIONS * sizeof(double));
    reply->seq = step->seq;
    memcpy(reply->action, pn_body_remote(pn_life_body(life))->action, ACTIONS * sizeof(double));
    g_autoptr(GString) message = g_string_new("");
    pn_action_write(message, reply, &shuffled, step->round_trip_us, binary);
    g_autoptr(cJSON) parsed = pn_json_parse(message->str, message->len, &(pn_error){0});
    g_assert(binary || pn_json_number(parsed, "seq") == (double)step->seq);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pn_error error = {0};
    g_autoptr(cJSON) message = pn_json_parse((const char *)data, size, &error);
    if (message)
        try_hello(message);
    double input[PN_INPUT_OBSERVATION + OBSERVATIONS];
    pn_robot_step step = {.input = input};
    if (message ? pn_step_read_json(message, &shuffled, &step, &error)
                : pn_step_read_binary(data, size, &shuffled, &step, &error))
        answer(&step, !message);
    else
        check_refusal(&error);
    return 0;
}
