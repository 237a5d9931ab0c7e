#include "api/ws/robot_messages.h"

#include <math.h>
#include <string.h>

#include "api/http/text.h"
#include "core/life/life.h"

enum { STEP_CODE = 1, ACTION_CODE = 2, SHADOW_CODE = 3 };
enum { TERMINATED_BIT = 1, TRUNCATED_BIT = 2 };
#define LARGEST_VALUE 1e30
#define TOLERANCE 1e-6

/* Little-endian, and followed by float32 values. */
typedef struct {
    uint8_t code, flags;
    uint16_t count;
    uint32_t seq;
    uint32_t microseconds; /* a step's last round trip; an action's expiry */
} header;

/* ---- The handshake ---- */

typedef struct {
    const char *type, *name;
    cJSON *observations, *actions;
    int64_t period_us;
    double period_s;
} hello_fields;

static const pn_param hello_params[] = {
    {PN_PARAM(hello_fields, type, PN_TEXT), PN_REQUIRED, 0, 0, "It is \"hello\"."},
    {PN_PARAM(hello_fields, observations, PN_ARRAY), PN_REQUIRED, 0, 4096,
     "List them in the order in which the robot sends them."},
    {PN_PARAM(hello_fields, actions, PN_ARRAY), PN_REQUIRED, 0, 4096,
     "List them in the order in which the robot wants them."},
    {"period", PN_TIME, offsetof(hello_fields, period_us), PN_OPTIONAL, 1e-6, 1e6, ""},
    {PN_PARAM(hello_fields, period_s, PN_REAL), PN_OPTIONAL, 1e-6, 1e6, ""},
    {0},
};

static const pn_param channel_params[] = {
    {PN_PARAM(pn_channel, name, PN_TEXT), PN_REQUIRED, 0, 0, "A channel needs a name."},
    {PN_PARAM(pn_channel, unit, PN_TEXT), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(pn_channel, low, PN_REAL), PN_OPTIONAL, -1e300, 1e300, ""},
    {PN_PARAM(pn_channel, high, PN_REAL), PN_OPTIONAL, -1e300, 1e300, ""},
    {PN_PARAM(pn_channel, wraps, PN_BOOL), PN_OPTIONAL, 0, 0, ""},
    {0},
};

/* A robot may hold its numbers as float32. */
static bool differs(double given, double wanted) {
    return fabs(given - wanted) > TOLERANCE * fabs(wanted);
}

static bool check_channel(pn_channel given, const cJSON *own, pn_error *error) {
    double low = pn_json_number(own, "low");
    double high = pn_json_number(own, "high");
    if (given.unit && strcmp(given.unit, pn_json_text(own, "unit")) != 0)
        return pn_fail_at(error, "unit",
                          "the robot has \"%s\" in \"%.40s\", and the body in \"%s\"", given.name,
                          given.unit, pn_json_text(own, "unit"));
    if (differs(given.low, low) || differs(given.high, high))
        return pn_fail_at(error, differs(given.low, low) ? "low" : "high",
                          "the robot's range of \"%s\" is not the body's, %.9g to %.9g", given.name,
                          low, high);
    return true;
}

static bool match_channel(cJSON *item, const cJSON *own, const char **names, bool *taken,
                          int *index, pn_error *error) {
    pn_channel given = {cJSON_GetStringValue(item), NULL, NAN, NAN};
    if (!given.name && !pn_params_read(item, channel_params, &given, error))
        return false;
    const cJSON *channel = own->child;
    for (*index = 0; channel && strcmp(names[*index], given.name) != 0; ++*index)
        channel = channel->next;
    if (!channel)
        return pn_fail_unknown(error, NULL, "channel", given.name, names);
    if (taken[*index])
        return pn_fail(error, PN_INVALID, "the channel \"%s\" is given twice", given.name);
    taken[*index] = true;
    return check_channel(given, channel, error);
}

static bool match_channels(const cJSON *given, const cJSON *own, int **order, int *count,
                           pn_error *error) {
    *count = cJSON_GetArraySize(own);
    *order = g_new0(int, *count + 1);
    g_autofree const char **names = g_new0(const char *, *count + 1);
    g_autofree bool *taken = g_new0(bool, *count + 1);
    size_t i = 0;
    for (const cJSON *channel = own->child; channel; channel = channel->next)
        names[i++] = pn_json_text(channel, "name");
    i = 0;
    for (cJSON *item = given->child; item; item = item->next, i++)
        if (!match_channel(item, own, names, taken, &(*order)[i], error))
            return pn_error_within_index(error, i);
    for (int k = 0; k < *count; k++)
        if (!taken[k])
            return pn_fail(error, PN_INVALID, "the robot lacks the body's channel \"%s\"",
                           names[k]);
    return true;
}

bool pn_hello_read(cJSON *hello, const cJSON *terms, pn_channel_order *order, pn_error *error) {
    hello_fields given = {.period_s = NAN};
    if (!pn_params_read(hello, hello_params, &given, error))
        return false;
    double period_s = given.period_us ? (double)given.period_us / 1e6 : given.period_s;
    if (differs(period_s, pn_json_number(terms, "period_s")))
        return pn_fail_at(error, "period", "the robot's period is %g s, and the body's %g s",
                          period_s, pn_json_number(terms, "period_s"));
    if (!match_channels(given.observations, pn_json_get(terms, "observations"),
                        &order->observations, &order->observation_count, error))
        return pn_error_within(error, "observations");
    return match_channels(given.actions, pn_json_get(terms, "actions"), &order->actions,
                          &order->action_count, error) ||
           pn_error_within(error, "actions");
}

void pn_channel_order_clear(pn_channel_order *order) {
    g_clear_pointer(&order->observations, g_free);
    g_clear_pointer(&order->actions, g_free);
}

static void reorder(cJSON *welcome, const char *key, const int *order, int count) {
    cJSON *channels = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(
            channels,
            cJSON_Duplicate(cJSON_GetArrayItem(pn_json_get(welcome, key), order[i]), true));
    pn_json_set(welcome, key, channels);
}

cJSON *pn_welcome_make(const cJSON *terms, const pn_channel_order *order, int64_t tick) {
    cJSON *welcome = cJSON_CreateObject();
    pn_json_set_text(welcome, "type", "welcome");
    pn_json_set_number(welcome, "tick", (double)tick);
    cJSON_AddBoolToObject(welcome, "armed", cJSON_IsFalse(pn_json_get(terms, "arming")));
    pn_json_fill(welcome, terms);
    reorder(welcome, "observations", order->observations, order->observation_count);
    reorder(welcome, "actions", order->actions, order->action_count);
    return welcome;
}

/* ---- Steps ---- */

typedef struct {
    const char *type;
    int64_t seq;
    cJSON *observation;
    double reward, round_trip_us;
    bool terminated, truncated;
} step_fields;

static const pn_param step_params[] = {
    {PN_PARAM(step_fields, seq, PN_COUNT), PN_REQUIRED, 0, 9e15, "It numbers the steps."},
    {PN_PARAM(step_fields, type, PN_TEXT), PN_REQUIRED, 0, 0, ""},
    {PN_PARAM(step_fields, observation, PN_ARRAY), PN_REQUIRED, 0, 4096, "It is an array."},
    {PN_PARAM(step_fields, reward, PN_REAL), PN_OPTIONAL, -LARGEST_VALUE, LARGEST_VALUE, ""},
    {PN_PARAM(step_fields, terminated, PN_BOOL), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(step_fields, truncated, PN_BOOL), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(step_fields, round_trip_us, PN_REAL), PN_OPTIONAL, 0, 1e12, ""},
    {0},
};

static bool check_count(int count, const pn_channel_order *order, pn_error *error) {
    return count == order->observation_count ||
           pn_fail_at(error, "observation", "the observation has %d numbers, and the body needs %d",
                      count, order->observation_count);
}

static bool finish_step(pn_robot_step *step, const pn_channel_order *order, double reward,
                        bool terminated, bool truncated, pn_error *error) {
    step->input[PN_INPUT_REWARD] = reward;
    step->input[PN_INPUT_END] = truncated ? PN_TRUNCATED : PN_GOES_ON;
    if (terminated)
        step->input[PN_INPUT_END] = PN_TERMINATED;
    for (int i = 0; i < order->observation_count; i++)
        if (!(fabs(step->input[PN_INPUT_OBSERVATION + order->observations[i]]) <= LARGEST_VALUE))
            return pn_fail_at(error, "observation",
                              "element %d of the observation is not a finite number within 1e30",
                              i);
    return fabs(reward) <= LARGEST_VALUE ||
           pn_fail_at(error, "reward", "the reward is not a finite number within 1e30");
}

/* Encoders write a reward that is not finite as null, which must not pass for one left out. */
bool pn_step_read_json(cJSON *message, const pn_channel_order *order, pn_robot_step *step,
                       pn_error *error) {
    step_fields given = {.seq = -1,
                         .reward = cJSON_IsNull(pn_json_get(message, "reward")) ? NAN : 0};
    bool ok = pn_param_read(message, step_params, &given, error) &&
              pn_params_read(message, step_params, &given, error) &&
              check_count(cJSON_GetArraySize(given.observation), order, error);
    step->seq = given.seq;
    step->round_trip_us = (int64_t)given.round_trip_us;
    const int *index = order->observations;
    for (const cJSON *item = ok ? given.observation->child : NULL; item; item = item->next)
        step->input[PN_INPUT_OBSERVATION + *index++] = cJSON_GetNumberValue(item);
    return ok && finish_step(step, order, given.reward, given.terminated, given.truncated, error);
}

static double float_at(const void *message, int index) {
    float value = 0;
    memcpy(&value, (const char *)message + sizeof(header) + (size_t)index * sizeof value,
           sizeof value);
    return value;
}

bool pn_step_read_binary(const void *message, size_t size, const pn_channel_order *order,
                         pn_robot_step *step, pn_error *error) {
    header head = {0};
    step->seq = -1;
    if (size >= sizeof head)
        memcpy(&head, message, sizeof head);
    if (head.code != STEP_CODE)
        return pn_fail(error, PN_MALFORMED, "a binary step has a header of %zu bytes, from 1",
                       sizeof head);
    step->seq = head.seq;
    step->round_trip_us = head.microseconds;
    size_t wanted = sizeof head + (1 + (size_t)head.count) * sizeof(float);
    if (size != wanted)
        return pn_fail(error, PN_MALFORMED, "the step has %zu bytes, and its count makes it %zu",
                       size, wanted);
    if (!check_count(head.count, order, error))
        return false;
    for (int i = 0; i < head.count; i++)
        step->input[PN_INPUT_OBSERVATION + order->observations[i]] = float_at(message, 1 + i);
    return finish_step(step, order, float_at(message, 0), head.flags & TERMINATED_BIT,
                       head.flags & TRUNCATED_BIT, error);
}

/* ---- Actions ---- */

void pn_action_write(GString *message, const pn_link_reply *reply, const pn_channel_order *order,
                     int64_t expiry_us, bool binary) {
    bool shadow = reply->kind == PN_REPLY_SHADOW;
    if (binary) {
        header head = {shadow ? SHADOW_CODE : ACTION_CODE, 0, (uint16_t)order->action_count,
                       (uint32_t)reply->seq, (uint32_t)expiry_us};
        g_string_append_len(message, (const char *)&head, sizeof head);
        for (int i = 0; i < order->action_count; i++)
            g_string_append_len(message,
                                (const char *)&(float){(float)reply->action[order->actions[i]]}, 4);
        return;
    }
    g_string_append(message, shadow ? "{\"type\":\"shadow\"" : "{\"type\":\"action\"");
    pn_text_integer(g_string_append(message, ",\"seq\":"), reply->seq);
    g_autofree double *action = g_new(double, order->action_count);
    for (int i = 0; i < order->action_count; i++)
        action[i] = reply->action[order->actions[i]];
    pn_text_column(message, &(pn_entry){"action", PN_F64, (size_t)order->action_count, action}, 1);
    if (expiry_us)
        pn_text_integer(g_string_append(message, ",\"expires_us\":"), expiry_us);
    g_string_append_c(message, '}');
}
