/* What the files of a life share, and nothing above it sees. */
#pragma once

#include "core/life/knobs.h"
#include "core/life/life.h"
#include "core/life/metrics.h"
#include "core/life/schedule.h"
#include "core/life/sensors.h"

struct pn_life {
    pn_clock clock;
    int64_t step;      /* steps completed: derived from the clock, like `phase` */
    int phase;         /* ticks completed within the present step */
    int64_t last_tick; /* no life runs past it, so no sum of two ages overflows */
    int64_t fed_tick;  /* nor past this, up to which its body has given it input */
    pn_body *body;
    pn_network *network;
    double *decoded, *action; /* as the network gave them, and after any rewiring */
    double *sensed;           /* state, unhashed: the observation, while it is perturbed */
    double *watched;          /* the body's own, kept for an observer */
    bool trial;
    const char *end; /* what ended the trial */
    char fault[200]; /* state: empty while the life is sound */

    pn_observer observer;
    int64_t events; /* state, unhashed: those raised since birth */

    pn_metrics metrics;
    pn_knobs knobs;
    pn_sensors sensors;
    pn_schedule schedule;

    cJSON *description;
    pn_state *state;
};

/* pn_life_new in two halves, between which the body can be inspected. */
pn_life *pn_life_embody(const cJSON *description, size_t byte_limit, pn_error *error);
bool pn_life_complete(pn_life *life, pn_error *error);

void pn_life_raise(pn_life *life, const char *kind, int64_t perturbation, const char *detail);
void pn_life_fault(pn_life *life, const char *format, ...) G_GNUC_PRINTF(2, 3)
    __attribute__((cold));

/* Refuses a loaded state for what is wrong with `part`. */
static inline bool pn_life_damaged(const char *part, pn_error *error) {
    return pn_fail(error, PN_DAMAGED, "the saved %s is not valid", part);
}

/* Declares numbers that are saved but decide nothing of the future. */
static inline void *pn_life_record(pn_state *state, const char *owner, const char *name,
                                   pn_scalar type, void *data, size_t count) {
    pn_field field = {.type = type, .data = data, .columns = count, .unhashed = true};
    return pn_state_declare(state, owner, name, field);
}
