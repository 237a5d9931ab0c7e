/* The journal: what happened to an instance, in order.
 *
 * `seq` numbers an instance's events, and a position in its life is a tick and a seq. Each branch
 * holds its whole ancestry, so a checkpoint and the changes after it in the same branch lead to any
 * later position. Call the functions that write within a transaction. */
#pragma once

#include "core/store/store.h"

/* Of each role, a branch keeps the latest so many. */
enum { PN_MAX_EVENTS = 10000 };

/* The numbers are stored. */
typedef enum {
    PN_EVENT_NOTE,   /* does not touch the life: a pause, a new speed, a guard */
    PN_EVENT_RAISED, /* by the life itself, and again by any replay */
    PN_EVENT_CHANGE, /* to the life: a replay must repeat it */
} pn_event_role;

typedef struct {
    int64_t branch, seq, tick;
    int role;
    int64_t ordinal; /* of a raised event */
    int64_t time;
    char *kind;
    char *detail; /* a JSON object */
} pn_event;

typedef struct {
    int64_t instance, branch, tick, seq;
} pn_position;

/* An empty array of pn_event that owns their strings. */
GArray *pn_events_new(void);

/* Does nothing if the event is there already. */
bool pn_store_add_event(pn_store *store, int64_t instance, const pn_event *event, pn_error *error);

/* Up to `limit` events of a branch, from `first.seq` on. A `limit` of -1 is none. */
GArray *pn_store_events(pn_store *store, pn_position first, int limit, pn_error *error);

/* The changes after the position `after`, up to and at `tick`. */
GArray *pn_store_changes(pn_store *store, pn_position after, int64_t tick, pn_error *error);

/* The ordinal of the latest event that the life raised in this branch, or -1. */
bool pn_store_last_ordinal(pn_store *store, pn_position branch, int64_t *ordinal, pn_error *error);

/* Drops the oldest events past PN_MAX_EVENTS, but no change that the last two automatic checkpoints
 * need. Checkpoints from before a dropped change go too, or are sealed if they have a name. */
bool pn_store_trim_journal(pn_store *store, pn_position branch, pn_error *error);
