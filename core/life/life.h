/* A life: one network in one body, with its perturbations and history. Its future is a pure
 * function of its description, seed and perturbations. A life is used by one thread at a time, and
 * only functions that take it without const change its hash.
 *
 * A description is {"network": ..., "body": ..., "seed": ...}; description.h makes one. */
#pragma once

#include "core/bodies/remote.h"
#include "core/network/network.h"

typedef struct pn_life pn_life;

/* Copies `description`. Error pointers start with /network, /body or /seed. */
pn_life *pn_life_new(const cJSON *description, size_t byte_limit, pn_error *error);
void pn_life_free(pn_life *life);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_life, pn_life_free)

/* The description with every default written out: the one to store. */
const cJSON *pn_life_description(const pn_life *life);

const pn_clock *pn_life_clock(const pn_life *life);
const pn_network *pn_life_network(const pn_life *life);
const pn_body *pn_life_body(const pn_life *life);
size_t pn_life_bytes(const pn_life *life);

/* ---- Living ---- */

typedef enum {
    PN_REACHED, /* the tick asked for */
    PN_ENDED,   /* the body's episode ended, in a trial */
    PN_FAULTED, /* now or earlier: pn_life_cause says why, and the life goes no further */
} pn_outcome;

/* Runs until the clock reads `tick`, which may lie within a step. Allocates nothing, except in a
 * tick at which a perturbation starts or ends. */
pn_outcome pn_life_run(pn_life *life, int64_t tick);

/* A trial stops when its body's episode ends; any other life resets its body and lives on. A trial
 * keeps no history, only totals. This setting is not state. */
void pn_life_set_trial(pn_life *life, bool trial);

/* The name of the end or the cause of the fault that stopped the life, or NULL. */
const char *pn_life_cause(const pn_life *life);

/* Back to tick 0, with no perturbations, history or fault, and new noise; the wiring stays. `genes`
 * and `normalisation` replace the network's unless NULL. Takes microseconds and allocates nothing.
 */
void pn_life_rebirth(pn_life *life, uint64_t seed, const float *genes, const double *normalisation);

/* From now on the life draws other noise. */
void pn_life_reseed(pn_life *life, uint64_t seed);

/* ---- Remote bodies: pn_life_run does not move their lives ---- */

/* An input is an array: the reward of the last action, the index in the body's `ends` of what that
 * ended or else PN_GOES_ON, and the observation. All are finite. */
enum { PN_INPUT_REWARD, PN_INPUT_END, PN_INPUT_OBSERVATION };

static inline size_t pn_life_input_count(const pn_life *life) {
    return PN_INPUT_OBSERVATION + (size_t)pn_life_body(life)->interface.observation_count;
}

/* Allows one more step, which pn_life_run then takes. The life must be between steps, and the
 * action is the body's afterwards (core/bodies/remote.h). */
void pn_life_feed(pn_life *life, const double *input);

/* ---- Watching ---- */

typedef struct {
    int64_t tick;              /* at the end of the step */
    const double *observation; /* as the network sensed it */
    const double *action;      /* as the body received it */
    double reward;
    const char *end; /* NULL unless the episode ended */
} pn_step;

/* Something that the life itself did. `ordinal` counts these from birth, so a replay raises the
 * same events with the same ordinals. */
typedef struct {
    int64_t ordinal, tick;
    const char *kind;     /* "perturbation_began", "perturbation_ended" or "faulted" */
    int64_t perturbation; /* its id, or 0 */
    const char *detail;   /* the perturbation's kind, or the cause of the fault */
} pn_life_event;

typedef struct {
    pn_network_observer network;
    void (*step)(void *context, const pn_step *step);
    void (*event)(void *context, const pn_life_event *event);
    void *context;
} pn_observer;

/* The observer is copied. Any function may be NULL. */
void pn_life_observe(pn_life *life, pn_observer observer);

/* ---- Metrics: reward, rate_hz, functional_synapses and the rest, then the body's own ---- */

int pn_life_metric_count(const pn_life *life);
const pn_metric *pn_life_metric(const pn_life *life, int metric);

/* -1 if there is none of that name. */
int pn_life_find_metric(const pn_life *life, const char *name);

/* Totals since birth of `reward` (its count is the steps) and of the body's metrics, exact at any
 * step. The network's metrics are tallied each simulated second, and not in a trial. */
pn_tally pn_life_total(const pn_life *life, int metric);

/* Means of one metric over `count` bins of `every_s` seconds from the age `from_s`; NaN where
 * nothing is recorded. Old history is coarse: a stored bin counts wholly towards the bin where it
 * starts. */
void pn_life_history(const pn_life *life, int metric, int64_t from_s, int64_t every_s, size_t count,
                     double *means);

/* The width in seconds of the finest bins still kept at that age. */
int64_t pn_life_history_grain(const pn_life *life, int64_t age_s);

/* ---- Perturbations ---- */

/* Schedules one perturbation or an array of them, whole or not at all, and starts those that are
 * due now. Returns an array that shows each with its id, `tick` and targets. The same request at
 * the same tick always has the same effect, so it is all that a journal needs. */
cJSON *pn_life_perturb(pn_life *life, const cJSON *request, pn_error *error);

/* The same reply, with no change. */
cJSON *pn_life_preview(const pn_life *life, const cJSON *request, pn_error *error);

/* An array of those that hold or are still to come. */
cJSON *pn_life_perturbations(const pn_life *life);

/* The tick at which one next begins, ends or moves along its ramp; INT64_MAX if none will. */
int64_t pn_life_next_change(const pn_life *life);

/* Drops what is still to come of one. PN_NOT_FOUND, or PN_CONFLICT if nothing of it is. */
bool pn_life_cancel(pn_life *life, int64_t id, pn_error *error);
bool pn_life_can_cancel(const pn_life *life, int64_t id, pn_error *error);

/* The JSON Schema of one perturbation. */
cJSON *pn_perturbation_schema(void);

/* ---- Saving ---- */

/* Rises when a build gives other bits from the same state. */
enum { PN_NUMERICS_VERSION = 1 };

/* Two lives with the same platform text have the same future. Free with g_free. */
char *pn_life_platform(const pn_life *life);

/* Of all that decides the future: not of history or perturbation ids. */
uint64_t pn_life_hash(const pn_life *life);

/* The whole state, history too, as an archive (core/base/archive.h) without the description. */
GBytes *pn_life_save(const pn_life *life);

/* Into a life of the same description. After a failure, free it or load again. */
bool pn_life_load(pn_life *life, GBytes *saved, pn_error *error);

/* An exact copy, without the observer. */
pn_life *pn_life_fork(const pn_life *life, size_t byte_limit, pn_error *error);

/* A copy in another body with the same channels and period; `body` is merged over the life's own.
 * It keeps its age, network, history and perturbations, but for those of the old body. */
pn_life *pn_life_move(const pn_life *life, const cJSON *body, size_t byte_limit, pn_error *error);
