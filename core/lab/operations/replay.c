#include "core/lab/replay.h"

#include "core/lab/instance.h"

/* A number of a frame is a JSON node, which takes the memory of eight plain ones. */
enum { MOST_NUMBERS = 10000000, FRAME_NUMBER_COST = 8, MOST_FRAMES = 2000 };

typedef struct {
    pn_duration from, to;
    int64_t length_us, frames;
} fields;

#define FRAMES_PARAM                                                                               \
    {                                                                                              \
        PN_PARAM(fields, frames, PN_INT), "0", 0, MOST_FRAMES,                                     \
            "How many evenly spaced frames of pose and activity the JSON form has."                \
    }

const pn_param pn_replay_params[] = {
    {PN_PARAM(fields, from, PN_DURATION), "\"0s\"", 0, 0, "The age at which the window starts."},
    {PN_PARAM(fields, to, PN_DURATION), PN_OPTIONAL, 0, 0,
     "The age at which it ends; by default the present one."},
    FRAMES_PARAM,
    {0},
};

const pn_param pn_glimpse_params[] = {
    {"for", PN_TIME, offsetof(fields, length_us), "\"2s\"", 0.001, 60, "How far to look ahead."},
    FRAMES_PARAM,
    {0},
};

typedef struct {
    pn_replay *replay;
    const pn_interface *interface;
    size_t numbers;
    bool full;
} recorder;

static bool has_room(recorder *self, size_t numbers) {
    self->numbers += numbers;
    self->full = self->numbers > MOST_NUMBERS;
    return !self->full;
}

static size_t numbers_in_step(const pn_interface *interface) {
    return 2 + (size_t)(interface->observation_count + interface->action_count);
}

static void on_spikes(void *context, int64_t tick, const uint32_t *neurons, size_t count) {
    recorder *self = context;
    if (!has_room(self, 2 * count))
        return;
    g_array_append_vals(self->replay->neurons, neurons, (guint)count);
    for (size_t i = 0; i < count; i++)
        g_array_append_val(self->replay->spike_ticks, tick);
}

static void on_rewired(void *context, int64_t tick, int projection, uint32_t pre, uint32_t post,
                       bool born) {
    recorder *self = context;
    pn_rewiring rewiring = {(uint32_t)projection, pre, post, born};
    if (!has_room(self, 5))
        return;
    g_array_append_val(self->replay->rewiring_ticks, tick);
    g_array_append_val(self->replay->rewirings, rewiring);
}

static void on_step(void *context, const pn_step *step) {
    recorder *self = context;
    pn_replay *replay = self->replay;
    if (!has_room(self, numbers_in_step(self->interface)))
        return;
    g_array_append_val(replay->step_ticks, step->tick);
    g_array_append_val(replay->steps, step->reward);
    g_array_append_vals(replay->steps, step->observation, self->interface->observation_count);
    g_array_append_vals(replay->steps, step->action, self->interface->action_count);
    if (step->end) {
        pn_json_append(replay->ends, "ticks", cJSON_CreateNumber((double)step->tick));
        pn_json_append(replay->ends, "causes", cJSON_CreateString(step->end));
    }
}

static char **names_of(const pn_channel *channels, int count) {
    char **names = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        names[i] = g_strdup(channels[i].name);
    return names;
}

static GArray *column_of(size_t size) {
    return g_array_new(false, false, (guint)size);
}

static pn_replay *replay_new(const pn_life *life) {
    const pn_interface *interface = &pn_life_body(life)->interface;
    pn_replay *replay = g_new(pn_replay, 1);
    *replay = (pn_replay){
        .from_tick = pn_life_clock(life)->tick,
        .observation_names = names_of(interface->observations, interface->observation_count),
        .action_names = names_of(interface->actions, interface->action_count),
        .spike_ticks = column_of(sizeof(int64_t)),
        .neurons = column_of(sizeof(uint32_t)),
        .step_ticks = column_of(sizeof(int64_t)),
        .steps = column_of(sizeof(double)),
        .rewiring_ticks = column_of(sizeof(int64_t)),
        .rewirings = column_of(sizeof(pn_rewiring)),
        .ends = cJSON_CreateObject(),
        .frames = cJSON_CreateArray(),
    };
    cJSON_AddArrayToObject(replay->ends, "ticks");
    cJSON_AddArrayToObject(replay->ends, "causes");
    return replay;
}

static bool has_rate_neurons(const pn_network *network) {
    for (int i = 0; i < pn_network_population_count(network); i++)
        if (!pn_network_population(network, i).spiking)
            return true;
    return false;
}

static void add_frame(recorder *self, const pn_life *life) {
    cJSON *pose = pn_pose_json(life);
    cJSON *activity =
        has_rate_neurons(pn_life_network(life)) ? pn_activity_json(life) : cJSON_CreateArray();
    int numbers = cJSON_GetArraySize(pose) + cJSON_GetArraySize(activity);
    has_room(self, FRAME_NUMBER_COST * (size_t)numbers);
    cJSON *frame = cJSON_CreateObject();
    pn_json_set_number(frame, "tick", (double)pn_life_clock(life)->tick);
    pn_json_set(frame, "pose", pose);
    pn_json_set(frame, "activity", activity);
    cJSON_AddItemToArray(self->replay->frames, frame);
}

/* Lives on to `to_tick`, which comes from `key` of the request. */
static pn_replay *record(pn_past *past, int64_t to_tick, const char *key, int64_t frames,
                         pn_error *error) {
    const pn_clock *clock = pn_life_clock(past->life);
    g_autoptr(pn_replay) replay = replay_new(past->life);
    recorder tape = {replay, &pn_life_body(past->life)->interface};
    int64_t ticks = to_tick - clock->tick;
    tape.full =
        ticks / clock->ticks_per_step > (int64_t)(MOST_NUMBERS / numbers_in_step(tape.interface));
    pn_life_observe(past->life,
                    (pn_observer){{on_spikes, on_rewired, &tape}, on_step, .context = &tape});
    frames = MIN(frames, ticks + 1);
    for (int64_t i = 0; i < frames && !tape.full; i++) {
        if (!pn_past_run(past, replay->from_tick + ticks * i / MAX(frames - 1, 1), &tape.full,
                         error))
            return NULL;
        add_frame(&tape, past->life);
    }
    if (!tape.full && !pn_past_run(past, to_tick, &tape.full, error))
        return NULL;
    if (tape.full) {
        pn_fail_at(error, key, "a replay holds at most %d numbers: ask for a shorter window",
                   MOST_NUMBERS);
        return NULL;
    }
    replay->to_tick = clock->tick;
    replay->hash = pn_life_hash(past->life);
    return g_steal_pointer(&replay);
}

pn_replay *pn_lab_replay(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    g_auto(pn_past) past = {0};
    if (!self || !pn_params_read(request->fields, pn_replay_params, &given, error) ||
        !pn_past_open(&past, self, given.from, "from", &given.to, error))
        return NULL;
    return record(&past, past.at.tick, "to", given.frames, error);
}

pn_replay *pn_lab_glimpse(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) self = pn_lab_find(lab, request->name, error);
    g_auto(pn_past) present = {0};
    if (!self || !pn_params_read(request->fields, pn_glimpse_params, &given, error))
        return NULL;
    if (pn_instance_view(self).remote) {
        pn_fail(error, PN_CONFLICT, "what comes next for \"%s\" depends on its robot", self->name);
        return NULL;
    }
    if (!pn_past_open(&present, self, (pn_duration){0}, "for", NULL, error))
        return NULL;
    int64_t ticks = given.length_us / pn_life_clock(present.life)->tick_us;
    return record(&present, present.at.tick + ticks, "for", given.frames, error);
}

void pn_replay_free(pn_replay *replay) {
    GArray *const columns[] = {replay->spike_ticks, replay->neurons,        replay->step_ticks,
                               replay->steps,       replay->rewiring_ticks, replay->rewirings};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        g_array_unref(columns[i]);
    g_strfreev(replay->observation_names);
    g_strfreev(replay->action_names);
    cJSON_Delete(replay->ends);
    cJSON_Delete(replay->frames);
    g_free(replay);
}
