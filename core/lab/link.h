/* The link between a remote life and its robot.
 *
 * Terms. A *link* is one connection; it is *in control* from pn_link_control until a later one is.
 * In *shadow mode*, which lasts until the link is armed, a disposable twin answers the robot.
 *
 * 1. At most one link is in control, and nothing that another sends or was sent counts any more.
 * 2. In lock-step each step gets one reply, in order; a paused life holds the steps back.
 * 3. In real time only the newest step is answered, at most one a period, and not once it expired.
 * 4. A life moves only on a step from an armed link, so without one it waits and learns nothing.
 * 5. Arming belongs to a link: a robot that connects again is in shadow mode again. */
#pragma once

#include "core/lab/lab.h"

typedef struct pn_link pn_link;

/* PN_CONFLICT unless the instance has a remote body. A link is used by one thread at a time. */
pn_link *pn_lab_link(pn_lab *lab, const char *name, pn_error *error);
void pn_link_close(pn_link *link);

/* {"instance", "mode", "period_s", "arming", "heartbeat_s", "expiry_s", "observations", "actions",
 * "limits"}; the channels are as pn_channels_json gives them, and a time of none is null. */
const cJSON *pn_link_terms(const pn_link *link);

/* `notify` is called, from any thread, when there is something to receive. Returns the tick. */
int64_t pn_link_control(pn_link *link, void (*notify)(void *context), void *context);

/* `input` is as for pn_life_feed, or NULL for a step that was not fit to use and is to be refused
 * in its turn with `flaw`. `round_trip_us` is what the robot measured for an earlier step, or 0. */
void pn_link_send(pn_link *link, int64_t seq, const double *input, const char *flaw,
                  int64_t round_trip_us);

typedef enum {
    PN_REPLY_ACTION,
    PN_REPLY_SHADOW,
    PN_REPLY_REFUSED, /* that step; the link goes on */
    PN_REPLY_ARMED,
    PN_REPLY_DISARMED,
    PN_REPLY_CLOSED,
} pn_reply_kind;

typedef struct {
    pn_reply_kind kind;
    int64_t seq, tick;
    char detail[256];
    double action[];
} pn_link_reply;

/* NULL if there is nothing. Free with g_free. */
pn_link_reply *pn_link_receive(pn_link *link);

/* These reply with {"connected", "armed", "terms", "counts", "histograms"}. */
pn_operation pn_lab_link_status, pn_lab_arm, pn_lab_disarm;
