/* A body: what a network acts through. A kind of body is one file and one row of the table in
 * body.c; its own struct starts with a pn_body. */
#pragma once

#include "core/base/channel.h"
#include "core/base/param.h"
#include "core/base/state.h"

typedef struct pn_body pn_body;

/* A step returns PN_GOES_ON, PN_BODY_FAULT, or the index in `ends` of what ended the episode. A
 * remote body returns PN_BODY_WAITS: what came of the action is not known yet. */
enum { PN_GOES_ON = -1, PN_BODY_FAULT = -2, PN_BODY_WAITS = -3 };

typedef struct {
    pn_kind kind;

    /* Reads `description`, and fills in the constant part of the body that it returns. */
    pn_body *(*create)(cJSON *description, const pn_clock *clock, pn_state *state, pn_error *error);
    void (*destroy)(pn_body *body); /* frees what the state does not own; may be NULL */

    /* Starts episode number `episodes`: sets all of the body's state, and the observation, from
     * that number and the clock's seed alone. Allocates nothing. */
    void (*reset)(pn_body *body);

    /* Acts for one period, then sets `observation` and `reward` and adds to the tallies. `step`
     * counts from birth and keys the body's noise. The actions are finite. */
    int (*step)(pn_body *body, int64_t step, const double *action);

    /* Knobs, each NULL if the body lacks it. They are not state: a life sets them again after a
     * load, always between steps, and setting one has no other effect. */
    void (*scale)(pn_body *body, int property, double factor); /* of the body as built */
    void (*push)(pn_body *body, const double force_n[3]);      /* holds until set again */
    void (*cue)(pn_body *body, uint32_t cue);                  /* cue 0 is that of birth */

    /* Behind pn_body_scene and pn_body_pose. Either may be NULL. */
    void (*scene)(const pn_body *body, cJSON *scene);
    void (*pose)(const pn_body *body, float *pose);

    char *(*platform)(void); /* NULL if this program alone decides the bits */
} pn_body_kind;

struct pn_body {
    /* Constant. */
    const pn_body_kind *kind;
    const pn_clock *clock; /* for its seed */
    pn_interface interface;
    int metric_count;
    const pn_metric *metrics;
    const char *const *ends;       /* NULL-ended, such as "fell" */
    const char *const *properties; /* NULL-ended: what `scale` takes, such as "mass" */
    int pose_count;                /* the floats that pn_body_pose writes */

    /* State, declared by pn_body_new. */
    double *observation;
    double reward;
    int64_t episodes;  /* resets since birth */
    pn_tally *tallies; /* one for each metric; unhashed */

    char fault[160]; /* the cause of the latest PN_BODY_FAULT */
};

/* Writes the defaults into `description`, which must outlive the body, as must `clock`. The clock's
 * tick length is not known yet. The body is ready after pn_body_birth. */
pn_body *pn_body_new(cJSON *description, const pn_clock *clock, pn_state *state, pn_error *error);

/* Call before the state is freed. */
void pn_body_free(pn_body *body);

/* Clears the tallies and starts episode 0. Knobs keep their settings. */
void pn_body_birth(pn_body *body);

/* Starts the next episode. */
void pn_body_reset(pn_body *body);

/* The JSON Schema of a description. */
cJSON *pn_body_schema(void);

/* What, beyond this program, decides the body's bits, such as "MuJoCo 3.12.0, glibc 2.36, fma";
 * empty for a built-in body. Free with g_free. */
char *pn_body_platform(const pn_body *body);

/* What to draw: {"kind", "pose_count"} and the geometry of that kind (docs/bodies.md). */
cJSON *pn_body_scene(const pn_body *body);

/* Where it is now, as `pose_count` floats. Allocates nothing and changes no bit of the life. */
void pn_body_pose(const pn_body *body, float *pose);

/* An array of {"name", "unit", "low", "high", "wraps"}. */
cJSON *pn_channels_json(const pn_channel *channels, int count);
