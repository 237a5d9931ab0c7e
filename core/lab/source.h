/* The writing end of taps. Any thread may call any function. */
#pragma once

#include "core/lab/taps.h"

typedef struct pn_source pn_source;

/* Records of one topic, in arrays of fixed size. */
typedef struct {
    pn_topic topic;
    size_t count, capacity, size; /* `size` is that of a value */
    int64_t *ticks;
    char *values;
} pn_records;

pn_records pn_records_new(pn_topic topic);
void pn_records_free(pn_records *records);

pn_source *pn_source_new(pn_topic topic);

/* Tells the taps that nothing more will come, and leaves the source to the last of them. */
void pn_source_end(pn_source *source);

pn_tap *pn_source_tap(pn_source *source);

bool pn_source_is_tapped(const pn_source *source);

/* Whether some tap has room. */
bool pn_source_is_wanted(pn_source *source);

/* For a topic of numbers. */
void pn_source_write(pn_source *source, const pn_records *records);

/* For a topic of texts. With PN_NEXT_IN_TURN as their tick, messages from any thread are numbered
 * as they are added. */
enum { PN_NEXT_IN_TURN = -1 };
void pn_source_tell(pn_source *source, int64_t tick, const cJSON *message);

/* Notes that the records of these ticks were not kept. */
void pn_source_skip(pn_source *source, int64_t from_tick, int64_t to_tick);
