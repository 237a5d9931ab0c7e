#include "core/lab/telemetry.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_US = 20000, MOST_SAMPLED_NEURONS = 4096, NOTHING_LOST = -1 };

void pn_telemetry_init(pn_telemetry *telemetry) {
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
        telemetry->sources[topic] = pn_source_new(topic);
}

void pn_telemetry_end(pn_telemetry *telemetry) {
    for (pn_topic topic = 0; topic < PN_TOPIC_COUNT; topic++)
        g_clear_pointer(&telemetry->sources[topic], pn_source_end);
    for (int topic = 0; topic < PN_NUMERIC_TOPICS; topic++)
        pn_records_free(&telemetry->staged[topic]);
}

bool pn_telemetry_is_watched(const pn_telemetry *telemetry) {
    for (pn_topic topic = 0; topic < PN_TOPIC_EVENTS; topic++)
        if (pn_source_is_tapped(telemetry->sources[topic]))
            return true;
    return false;
}

static inline void stage(pn_telemetry *telemetry, pn_topic topic, int64_t tick, const void *values,
                         size_t count, size_t size) {
    pn_records *staged = &telemetry->staged[topic];
    if (telemetry->lost_from[topic] == NOTHING_LOST && staged->count + count > staged->capacity)
        telemetry->lost_from[topic] = tick;
    if (telemetry->lost_from[topic] != NOTHING_LOST)
        return;
    for (size_t i = 0; i < count; i++, staged->count++) {
        staged->ticks[staged->count] = tick;
        memcpy(staged->values + staged->count * size, (const char *)values + i * size, size);
    }
}

static void on_spikes(void *telemetry, int64_t tick, const uint32_t *neurons, size_t count) {
    stage(telemetry, PN_TOPIC_SPIKES, tick, neurons, count, sizeof *neurons);
}

static void on_step(void *telemetry, const pn_step *step) {
    stage(telemetry, PN_TOPIC_REWARD, step->tick, &step->reward, 1, sizeof step->reward);
}

static void on_rewired(void *telemetry, int64_t tick, int projection, uint32_t pre, uint32_t post,
                       bool born) {
    pn_rewiring rewiring = {(uint32_t)projection, pre, post, born};
    stage(telemetry, PN_TOPIC_REWIRING, tick, &rewiring, 1, sizeof rewiring);
}

/* A spike has the number of its tick, and the others that of the tick after it. */
static int64_t next_tick(pn_topic topic, const pn_life *life) {
    return pn_life_clock(life)->tick + (topic != PN_TOPIC_SPIKES);
}

static bool prepare(pn_telemetry *telemetry, pn_topic topic, const pn_life *life) {
    pn_source *source = telemetry->sources[topic];
    pn_records *staged = &telemetry->staged[topic];
    bool wanted = pn_source_is_tapped(source) && pn_source_is_wanted(source);
    if (wanted && !staged->ticks)
        *staged = pn_records_new(topic);
    else if (staged->ticks && !pn_source_is_tapped(source))
        pn_records_free(staged);
    staged->count = 0;
    telemetry->lost_from[topic] = wanted ? NOTHING_LOST : next_tick(topic, life);
    return wanted;
}

pn_observer pn_telemetry_begin(pn_telemetry *telemetry, const pn_life *life) {
    return (pn_observer){
        {prepare(telemetry, PN_TOPIC_SPIKES, life) ? on_spikes : NULL,
         prepare(telemetry, PN_TOPIC_REWIRING, life) ? on_rewired : NULL, telemetry},
        prepare(telemetry, PN_TOPIC_REWARD, life) ? on_step : NULL,
        .context = telemetry,
    };
}

/* To a tenth of a thousandth, which is finer than a screen and keeps a message short. */
static cJSON *rounded(const float *values, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(round(values[i] * 1e4) / 1e4 + 0.0));
    return array;
}

cJSON *pn_pose_json(const pn_life *life) {
    const pn_body *body = pn_life_body(life);
    g_autofree float *pose = g_new0(float, body->pose_count + 1);
    pn_body_pose(body, pose);
    return rounded(pose, (size_t)body->pose_count);
}

cJSON *pn_activity_json(const pn_life *life) {
    uint32_t count = pn_network_neuron_count(pn_life_network(life));
    g_autofree float *activity = g_new(float, count);
    pn_network_activity(pn_life_network(life), activity);
    return rounded(activity, MIN(count, MOST_SAMPLED_NEURONS));
}

static void sample(pn_source *source, pn_topic topic, const pn_life *life) {
    if (!pn_source_is_tapped(source) || !pn_source_is_wanted(source))
        return;
    int64_t tick = pn_life_clock(life)->tick;
    g_autoptr(cJSON) message = cJSON_CreateObject();
    pn_json_set_text(message, "topic", pn_topic_names[topic]);
    pn_json_set_number(message, "tick", (double)tick);
    if (topic == PN_TOPIC_BODY)
        pn_json_set(message, "pose", pn_pose_json(life));
    else
        pn_json_set(message, "values", pn_activity_json(life));
    pn_source_tell(source, tick, message);
}

void pn_telemetry_finish(pn_telemetry *telemetry, const pn_life *life, int64_t now_us) {
    for (pn_topic topic = 0; topic < (pn_topic)PN_NUMERIC_TOPICS; topic++) {
        pn_source *source = telemetry->sources[topic];
        int64_t lost_from = telemetry->lost_from[topic];
        if (telemetry->staged[topic].count > 0)
            pn_source_write(source, &telemetry->staged[topic]);
        if (pn_source_is_tapped(source) && lost_from != NOTHING_LOST &&
            lost_from < next_tick(topic, life))
            pn_source_skip(source, lost_from, next_tick(topic, life) - 1);
    }
    if (now_us < telemetry->next_sample_us)
        return;
    telemetry->next_sample_us = now_us + SAMPLE_US;
    sample(telemetry->sources[PN_TOPIC_BODY], PN_TOPIC_BODY, life);
    sample(telemetry->sources[PN_TOPIC_ACTIVITY], PN_TOPIC_ACTIVITY, life);
}
