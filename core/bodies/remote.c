#include <math.h>
#include <string.h>

#include "core/bodies/kinds.h"

enum { MAX_CHANNELS = 1024, PERIODS_TO_EXPIRE = 3 };
#define REALTIME_HEARTBEAT_US PN_US_PER_S

typedef struct {
    pn_remote remote;
    cJSON *like, *observations, *actions, *limits;
    int64_t period_us;
} fields;

const char *const pn_link_mode_names[] = {"lockstep", "realtime", NULL};
static const char *const ends[] = {"terminated", "truncated", NULL};

static const pn_param params[] = {
    {PN_PARAM(fields, like, PN_ANY), PN_OPTIONAL, 0, 0,
     "A kind or description of a body, which gives the period and channels that are left out."},
    {"period", PN_TIME, offsetof(fields, period_us), PN_OPTIONAL, 1e-4, 3600, "Of one step."},
    {PN_PARAM(fields, observations, PN_ARRAY), PN_OPTIONAL, 1, MAX_CHANNELS,
     "Names, or objects with a `name` and any of `unit`, `low`, `high` and `wraps`."},
    {PN_PARAM(fields, actions, PN_ARRAY), PN_OPTIONAL, 1, MAX_CHANNELS, "Likewise."},
    {"mode", PN_CHOICE, offsetof(fields, remote.mode), "\"lockstep\"", 0, 0,
     "Every step is answered, for a simulator; or only the newest, for hardware.",
     pn_link_mode_names},
    {"arming", PN_BOOL, offsetof(fields, remote.arming), PN_OPTIONAL, 0, 0,
     "Whether a robot is in shadow mode until it is armed. By default, in real time."},
    {"heartbeat", PN_TIME, offsetof(fields, remote.heartbeat_us), PN_OPTIONAL, 0, 3600,
     "A robot that is silent for this long is dropped. By default 1s in real time, else never."},
    {"expiry", PN_TIME, offsetof(fields, remote.expiry_us), PN_OPTIONAL, 1e-4, 3600,
     "In real time, how long after its observation an action holds. By default three periods."},
    {PN_PARAM(fields, limits, PN_OBJECT), "{}", 0, MAX_CHANNELS,
     "[low, high] by action, to which it is clipped in place of its range."},
    {0},
};

static const pn_param channel_params[] = {
    {PN_PARAM(pn_channel, name, PN_NAME), PN_REQUIRED, 0, 0, "The channel's name."},
    {PN_PARAM(pn_channel, unit, PN_TEXT), "\"\"", 0, 32, "Its unit."},
    {PN_PARAM(pn_channel, low, PN_REAL), "-1", -1e9, 1e9, "Of its nominal range."},
    {PN_PARAM(pn_channel, high, PN_REAL), "1", -1e9, 1e9, "Of its nominal range."},
    {PN_PARAM(pn_channel, wraps, PN_BOOL), "false", 0, 0, "Whether it is an angle."},
    {0},
};

/* Writes what `like` stands for into the description, which then no longer needs it. */
static bool resolve_like(cJSON *description, const pn_clock *clock, pn_error *error) {
    g_autoptr(cJSON) like = cJSON_DetachItemFromObjectCaseSensitive(description, "like");
    if (!like || cJSON_IsNull(like))
        return true;
    g_autoptr(cJSON) named = cJSON_IsString(like) ? cJSON_CreateObject() : NULL;
    if (named)
        pn_json_set_text(named, "kind", like->valuestring);
    g_autoptr(pn_state) state = pn_state_new(SIZE_MAX);
    pn_body *model = pn_body_new(named ? named : like, clock, state, error);
    if (!model) {
        error->pointer[named ? 0 : sizeof error->pointer - 1] = '\0';
        return pn_error_within(error, "like");
    }
    const pn_interface *interface = &model->interface;
    g_autoptr(cJSON) defaults = cJSON_CreateObject();
    g_autofree char *period = pn_duration_print(interface->period_us);
    pn_json_set_text(defaults, "period", period);
    pn_json_set(defaults, "observations",
                pn_channels_json(interface->observations, interface->observation_count));
    pn_json_set(defaults, "actions", pn_channels_json(interface->actions, interface->action_count));
    pn_json_fill(description, defaults);
    pn_body_free(model);
    return true;
}

static bool read_channel(cJSON *list, int index, pn_channel *channels, pn_error *error) {
    cJSON *item = cJSON_GetArrayItem(list, index);
    pn_channel *channel = &channels[index];
    if (cJSON_IsString(item)) {
        cJSON *object = cJSON_CreateObject();
        pn_json_set_text(object, "name", item->valuestring);
        cJSON_ReplaceItemInArray(list, index, item = object);
    }
    if (!pn_params_read(item, channel_params, channel, error))
        return false;
    for (int i = 0; i < index; i++)
        if (strcmp(channels[i].name, channel->name) == 0)
            return pn_fail(error, PN_INVALID, "the name \"%s\" is given twice", channel->name);
    return channel->low < channel->high ||
           pn_fail_at(error, "high", "the range from %g to %g is empty", channel->low,
                      channel->high);
}

static const pn_channel *read_channels(cJSON *list, const char *key, int *count, pn_state *state,
                                       pn_error *error) {
    *count = cJSON_GetArraySize(list);
    pn_channel *channels = PN_ALLOC(state, pn_channel, (size_t)*count);
    for (int i = 0; i < *count; i++) {
        if (!read_channel(list, i, channels, error)) {
            pn_error_within_index(error, (size_t)i);
            pn_error_within(error, key);
            return NULL;
        }
    }
    return channels;
}

static bool read_limits(pn_remote *remote, const cJSON *limits, pn_state *state, pn_error *error) {
    const pn_interface *interface = &remote->body.interface;
    g_autofree const char **names = g_new0(const char *, interface->action_count + 1);
    remote->limits = pn_state_alloc(state, (size_t)interface->action_count, sizeof *remote->limits);
    for (int i = 0; i < interface->action_count; i++) {
        const pn_channel *action = &interface->actions[i];
        const cJSON *pair = pn_json_get(limits, names[i] = action->name);
        double *limit = remote->limits[i];
        limit[0] = pair ? cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0)) : action->low;
        limit[1] = pair ? cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1)) : action->high;
        if (!(limit[0] <= limit[1]) || (pair && cJSON_GetArraySize(pair) != 2))
            return pn_fail_at(error, action->name, "a limit must be [low, high]");
    }
    for (const cJSON *pair = limits->child; pair; pair = pair->next)
        if (!g_strv_contains(names, pair->string))
            return pn_fail_unknown(error, pair->string, "action", pair->string, names);
    return true;
}

static void choose_defaults(pn_remote *remote, const cJSON *description) {
    bool realtime = remote->mode == PN_REALTIME;
    if (!pn_json_get(description, "arming"))
        remote->arming = realtime;
    if (!pn_json_get(description, "heartbeat") && realtime)
        remote->heartbeat_us =
            MAX(REALTIME_HEARTBEAT_US, PERIODS_TO_EXPIRE * remote->body.interface.period_us);
    if (!remote->expiry_us)
        remote->expiry_us = PERIODS_TO_EXPIRE * remote->body.interface.period_us;
    remote->expiry_us *= realtime;
}

static bool check_loaded(void *context, pn_error *error) {
    const pn_remote *remote = context;
    return (remote->end >= PN_GOES_ON && remote->end <= PN_TRUNCATED) ||
           pn_fail(error, PN_DAMAGED, "the saved end of the episode is out of range");
}

static pn_body *create(cJSON *description, const pn_clock *clock, pn_state *state,
                       pn_error *error) {
    fields *given = PN_ALLOC(state, fields, 1);
    pn_remote *remote = &given->remote;
    pn_interface *interface = &remote->body.interface;
    if (!resolve_like(description, clock, error) ||
        !pn_body_read(description, params, given, error))
        return NULL;
    if (!given->period_us || !given->observations || !given->actions) {
        pn_fail(error, PN_INVALID,
                "a remote body needs \"like\", or \"period\", \"observations\" and \"actions\"");
        return NULL;
    }
    interface->period_us = given->period_us;
    interface->observations = read_channels(given->observations, "observations",
                                            &interface->observation_count, state, error);
    if (interface->observations)
        interface->actions =
            read_channels(given->actions, "actions", &interface->action_count, state, error);
    if (!interface->actions ||
        !(read_limits(remote, given->limits, state, error) || pn_error_within(error, "limits")))
        return NULL;
    choose_defaults(remote, description);
    remote->action =
        pn_state_array(state, "body", "action", PN_F64, NULL, (size_t)interface->action_count);
    pn_state_array(state, "body", "end", PN_I64, &remote->end, 1);
    pn_state_on_refresh(state, check_loaded, remote);
    remote->body.ends = ends;
    remote->body.pose_count = interface->observation_count;
    return &remote->body;
}

static void reset(pn_body *body) {
    ((pn_remote *)body)->end = PN_GOES_ON;
}

static int take_step(pn_body *body, G_GNUC_UNUSED int64_t step, const double *action) {
    pn_remote *remote = (pn_remote *)body;
    for (int i = 0; i < body->interface.action_count; i++)
        remote->action[i] = CLAMP(action[i], remote->limits[i][0], remote->limits[i][1]);
    return PN_BODY_WAITS;
}

static void write_pose(const pn_body *body, float *pose) {
    for (int i = 0; i < body->pose_count; i++)
        pose[i] = (float)body->observation[i];
}

const pn_remote *pn_body_remote(const pn_body *body) {
    return body->kind == &pn_remote_kind ? (const pn_remote *)body : NULL;
}

void pn_remote_receive(pn_body *body, double reward, int end, const double *observation) {
    ((pn_remote *)body)->end = end;
    body->reward = reward;
    memcpy(body->observation, observation,
           (size_t)body->interface.observation_count * sizeof *observation);
}

const pn_body_kind pn_remote_kind = {
    {"remote", "A robot or simulator that connects over the robot link.", params},
    .create = create,
    .reset = reset,
    .step = take_step,
    .pose = write_pose,
};
