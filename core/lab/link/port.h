/* A remote instance's end of its links. */
#pragma once

#include "core/lab/instance.h"
#include "core/lab/link.h"

/* Bin b counts the times below 2^b microseconds that no earlier bin does. */
enum { PN_HISTOGRAM_BINS = 26 };

typedef enum { PN_ANSWER_TIMES, PN_ROUND_TRIPS, PN_OVERRUNS, PN_HISTOGRAM_COUNT } pn_histogram;

typedef enum {
    PN_CONNECTIONS,
    PN_STEPS_ANSWERED,
    PN_STEPS_SUPERSEDED,
    PN_STEPS_MISSING,
    PN_STEPS_REPEATED,
    PN_STEPS_REFUSED,
    PN_DEADLINES_MISSED,
    PN_LINK_COUNT_KINDS
} pn_link_count;

typedef struct {
    int64_t seq, arrived_us;
    int merged; /* steps whose mean reward it has */
    bool repeat;
    char flaw[256];
    double input[];
} pn_link_step;

struct pn_port {
    pn_instance *instance;
    cJSON *terms;
    bool realtime, arming;
    int64_t period_us, expiry_us;
    size_t input_size, action_size; /* in bytes */

    pthread_mutex_t lock; /* of what follows, and of every link's replies */
    pn_link *controller;
    bool armed;
    bool quick;    /* the life is small, and its last step took less than waking a worker does */
    int64_t epoch; /* rises when control or arming changes, which voids the step under way */
    int64_t last_seq, next_step_us;
    GQueue steps;
    int64_t counts[PN_LINK_COUNT_KINDS];
    int64_t histograms[PN_HISTOGRAM_COUNT][PN_HISTOGRAM_BINS];

    /* For the instance's holder. */
    pn_life *twin;
    size_t twin_bytes;
    int64_t twin_epoch, noted_connection;
    pn_link_reply *last_reply;
};

struct pn_link {
    pn_instance *instance; /* a reference */
    pn_port *port;
    GQueue replies;
    void (*notify)(void *context);
    void *context;
};

/* Under the port's lock. */
void pn_port_time(pn_port *port, pn_histogram histogram, int64_t microseconds);
pn_link_reply *pn_port_reply(const pn_port *port, pn_reply_kind kind, const char *detail);

/* Takes the reply, for the link in control. */
void pn_port_answer(pn_port *port, pn_link_reply *reply);

/* Takes control from the link that has it, if any, and tells it why. */
void pn_port_dismiss(pn_port *port, const char *reason);
