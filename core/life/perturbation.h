/* One perturbation: its kind, what it acts on and when. A kind is a row of the table in
 * perturbation.c, defined in perturbations/. */
#pragma once

#include "core/life/knobs.h"

#define PN_NEVER INT64_MAX

/* In ticks. Saved as it stands: add at the end. */
typedef struct {
    int64_t next;   /* when it next begins, or PN_NEVER */
    int64_t began;  /* when the present hold began, or PN_NEVER */
    int64_t length; /* of a hold; 0 if it lasts */
    int64_t every;  /* 0 unless it begins again after `next` or the present hold */
    int64_t times;  /* beginnings left, or PN_NEVER */
    int64_t draw;   /* the seed of the present hold's random choices, below 2^53 */
    int64_t slot;   /* tells apart the holds of a kind that has `slots`, from 1 */
} pn_timing;

typedef struct pn_perturbation pn_perturbation;

typedef struct {
    pn_kind kind;
    size_t size; /* of the struct that receives its parameters */

    bool on_steps;  /* it begins and ends between steps */
    bool brief;     /* it never lasts: `for` has a default */
    bool instant;   /* it takes no `for` */
    bool random;    /* it takes a `seed` */
    int slots;      /* how many can hold at once, if that is limited */
    unsigned knobs; /* a bit for each that it turns, which lifting it restores */

    /* Any of these may be NULL. */

    /* Checks the parameters against the life, and finds the targets. */
    bool (*prepare)(const pn_life *life, pn_perturbation *self, pn_error *error);
    void (*turn)(const pn_life *life, const pn_perturbation *self, pn_settings *settings);
    /* For what is not a knob. `end` undoes a hold, and `lift` those that last. */
    void (*begin)(pn_life *life, const pn_perturbation *self);
    void (*end)(pn_life *life, const pn_perturbation *self);
    void (*lift)(pn_life *life);
    /* Adds to `targets` what their names do not say. */
    void (*show)(const pn_life *life, const pn_perturbation *self, cJSON *targets);
} pn_perturbation_kind;

struct pn_perturbation {
    const pn_perturbation_kind *kind;
    int64_t id;
    pn_timing timing;

    char *text;  /* `spec` printed: with the timing, all that is saved of it */
    cJSON *spec; /* the request, without its timing, with its defaults, sorted by key */
    void *params;
    uint64_t seed; /* if the spec has one */
    int64_t ramp;  /* the ticks over which it takes effect */

    GArray *targets; /* int: channels, populations, projections, properties or kinds */
    cJSON *shown;    /* their names, by what they are */
};

/* NULL-ended; each is a pn_perturbation_kind. */
extern const pn_kind *const pn_perturbation_kinds[];

/* From one item of a request, made at the life's present tick. */
pn_perturbation *pn_perturbation_read(const pn_life *life, const cJSON *request, pn_error *error);

/* From what was saved of it, which is checked. */
pn_perturbation *pn_perturbation_load(const pn_life *life, const char *text, pn_timing timing,
                                      pn_error *error);

void pn_perturbation_free(pn_perturbation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_perturbation, pn_perturbation_free)

static inline bool pn_perturbation_holds(const pn_perturbation *self) {
    return self->timing.began != PN_NEVER;
}

/* The ticks for which it stays in the schedule once begun: its hold, or else its ramp. */
static inline int64_t pn_perturbation_span(const pn_perturbation *self) {
    return self->timing.length ? self->timing.length : self->ramp;
}

/* The seed of its random choices if it begins at its next tick. */
int64_t pn_perturbation_draw(const pn_life *life, const pn_perturbation *self);

/* A ramp climbs in stairs of so many ticks. */
int64_t pn_perturbation_stair(const pn_life *life, const pn_perturbation *self);

/* How it is shown in replies and lists. */
cJSON *pn_perturbation_view(const pn_life *life, const pn_perturbation *self);
