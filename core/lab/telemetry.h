/* From a life to its sources. While it runs it writes to buffers of its own, without a lock, and
 * only for topics that somebody is reading. */
#pragma once

#include "core/lab/source.h"
#include "core/life/life.h"

enum { PN_NUMERIC_TOPICS = PN_TOPIC_BODY };

typedef struct {
    pn_source *sources[PN_TOPIC_COUNT];
    pn_records staged[PN_NUMERIC_TOPICS];
    int64_t lost_from[PN_NUMERIC_TOPICS]; /* the first tick of this run that is not staged, or -1 */
    int64_t next_sample_us;
} pn_telemetry;

void pn_telemetry_init(pn_telemetry *telemetry);
void pn_telemetry_end(pn_telemetry *telemetry);

/* Whether anybody is reading what changes with every step. */
bool pn_telemetry_is_watched(const pn_telemetry *telemetry);

/* Around each run of the life. The observer's `step` and `network` are for the caller to install,
 * with the telemetry as their context. */
pn_observer pn_telemetry_begin(pn_telemetry *telemetry, const pn_life *life);
void pn_telemetry_finish(pn_telemetry *telemetry, const pn_life *life, int64_t now_us);

/* The body's pose as an array. */
cJSON *pn_pose_json(const pn_life *life);

/* The output of each neuron, or of the first few thousand, as an array. */
cJSON *pn_activity_json(const pn_life *life);
