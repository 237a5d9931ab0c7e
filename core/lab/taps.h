/* Telemetry (invariant 8). A tap is one reader's bounded buffer of one topic.
 *
 * Read a tap about every 25 ms, and only while its client has room for more. A life records a topic
 * only while some tap of it keeps up; a tap that does not is told what it missed. A tap is used by
 * one thread at a time, and reading it never waits for a life. */
#pragma once

#include "core/lab/lab.h"

typedef enum {
    PN_TOPIC_SPIKES,
    PN_TOPIC_REWARD,
    PN_TOPIC_REWIRING,
    PN_TOPIC_BODY,
    PN_TOPIC_ACTIVITY,
    PN_TOPIC_EVENTS,
    PN_TOPIC_COUNT
} pn_topic;

/* By pn_topic; NULL-ended. */
extern const char *const pn_topic_names[];

typedef struct {
    uint32_t projection, pre, post, born;
} pn_rewiring;

/* Valid until the tap is next read. A gap comes before the batch's records. */
typedef struct {
    bool gap;
    int64_t gap_from_tick, gap_to_tick; /* records of these ticks, both included, may be missing */
    size_t count;
    const int64_t *ticks;
    union {
        const void *values;
        const uint32_t *neurons;      /* spikes */
        const double *rewards;        /* reward */
        const pn_rewiring *rewirings; /* rewiring */
        const char *const *messages;  /* the others and the feed: JSON objects with "topic" */
    };
    bool ended; /* the instance was deleted, and nothing more will come */
} pn_batch;

typedef struct pn_tap pn_tap;

pn_tap *pn_lab_tap(pn_lab *lab, const char *name, pn_topic topic, pn_error *error);

/* The lab's own feed. Its ticks count its messages, which are {"topic": "instance", "change":
 * "created", "changed" or "deleted", "instance": a status} and whatever is announced. */
pn_tap *pn_lab_feed(pn_lab *lab);

/* Adds a message, such as {"topic": "job", ...}, to the feed. */
void pn_lab_announce(pn_lab *lab, const cJSON *message);

/* Takes up to `most` records. False if there is no record, gap or end to tell of. */
bool pn_tap_read(pn_tap *tap, size_t most, pn_batch *batch);

void pn_tap_close(pn_tap *tap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_tap, pn_tap_close)
