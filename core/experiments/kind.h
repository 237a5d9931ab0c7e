/* What a kind of experiment provides. A kind is a row of the table in plan.c, and its own struct
 * starts with a pn_experiment. */
#pragma once

#include "core/experiments/experiments.h"

/* The shape of a round. One without tasks ends the experiment, and has the `outcome_size` of the
 * round before it. */
typedef struct {
    int tasks;
    size_t outcome_size; /* of each task, in bytes; a multiple of 8 */
} pn_round;

typedef struct {
    pn_kind kind;
    size_t size;                /* of its struct, which the parameters of `kind` fill */
    const char *const *details; /* NULL-ended: the long members of its result */
    const char *const *figures; /* as pn_experiment_figures */

    /* Sets `subject` to the life that the request is about, and writes the defaults that depend on
     * it into the settings, which have not been read yet. May be NULL. */
    bool (*choose)(pn_experiment *experiment, const pn_sources *sources, pn_error *error);

    /* Checks the settings, declares the kind's state and calls pn_experiment_make_room. */
    bool (*open)(pn_experiment *experiment, pn_error *error);
    void (*close)(pn_experiment *experiment); /* may be NULL */

    /* Describes round number `round`. */
    pn_round (*shape)(const pn_experiment *experiment);

    /* Digests the outcomes of the round that has just been completed. May be NULL. */
    void (*conclude)(pn_experiment *experiment);

    /* Carries the runner's task on with pn_runner_live, and returns true once its outcome is whole.
     * Of the experiment it reads only what stays the same throughout a round. */
    bool (*work)(pn_runner *runner);

    /* `share` is how much of the present round is done. NULL for a kind with one round. */
    double (*progress)(const pn_experiment *experiment, double share);
    cJSON *(*status)(const pn_experiment *experiment); /* NULL: the count of finished tasks */
    cJSON *(*result)(const pn_experiment *experiment);
    pn_genome *(*genome)(const pn_experiment *experiment); /* may be NULL */
    cJSON *(*rows)(const cJSON *result);

    /* NULL for a kind that runs `most_steps` steps of its subject. */
    pn_cost (*cost)(const pn_experiment *experiment, int64_t (*clock)(void), int64_t probe_us);
} pn_experiment_kind;

struct pn_experiment {
    /* Constant. */
    const pn_experiment_kind *kind;
    cJSON *settings;
    size_t byte_limit;
    pn_life *subject;          /* as it was found, and never run; may be NULL */
    GBytes *snapshot;          /* the subject, saved */
    cJSON *runner_description; /* of the runners' lives; `open` may change it */
    size_t scratch_size;       /* the bytes of `scratch` in each runner; set by `open` */
    size_t runner_bytes;       /* what each runner needs beyond that */
    double most_steps;
    int curve_points;     /* in each curve of its result, for a kind that a study can test with */
    size_t outcome_bytes; /* of a whole round, at most */
    pn_round largest;
    pn_state *state; /* owns the memory below and the kind's */

    /* State. */
    int64_t round;
    uint8_t *given;     /* for each task, whether its outcome is in */
    char *outcomes;     /* side by side; they stay after the last round */
    GBytes **bookmarks; /* for each task, or NULL */

    /* Derived. */
    pn_round shape;
    int next_task;  /* all before it are taken or given */
    int waiting;    /* tasks neither taken nor given */
    int missing;    /* tasks not given */
    bool *taken;    /* for each task, whether it is taken or given */
    double *shares; /* for each task, how much is done */
};

struct pn_runner {
    pn_experiment *experiment;
    pn_life *life; /* a trial; NULL if there is no subject */
    int index;     /* of its task */
    pn_state *state;

    /* With the life, these are all that a bookmark keeps. They are zero when a task begins. */
    int64_t stage; /* the kind's own count of how far the task is */
    int64_t begun; /* whether the life is set up for this stage */
    void *outcome;

    double share;       /* of the task that is done; `work` keeps it up */
    int64_t ticks_left; /* to this call of `work` */
    void *scratch;
    bool scratch_ready; /* false when a task begins or is taken up again */

    /* An experiment that the task consists of. */
    pn_runner *inner;
    pn_task inner_task;
    bool inner_busy;
};

extern const pn_experiment_kind pn_evolve_kind, pn_stability_kind, pn_recovery_kind,
    pn_analysis_kind, pn_study_kind;

/* Sets memory aside for rounds of that shape. */
bool pn_experiment_make_room(pn_experiment *experiment, int tasks, size_t outcome_size,
                             pn_error *error);

/* The same for rounds of up to the `largest` numbers, whose outcomes take `total_size` at most. */
bool pn_experiment_make_uneven_room(pn_experiment *experiment, pn_round largest, size_t total_size,
                                    pn_error *error);

/* Works out what is derived, in a new round or after a load. */
void pn_experiment_enter_round(pn_experiment *experiment);

/* The `shape` of a kind with one round. */
pn_round pn_single_round(const pn_experiment *experiment);

/* Of the present round, or once the experiment is finished of the last. */
static inline void *pn_experiment_outcome(const pn_experiment *experiment, int index) {
    return experiment->outcomes + (size_t)index * experiment->shape.outcome_size;
}

/* Runs the runner's life towards the end of step number `steps`, as far as `ticks_left` allows.
 * False if the life is neither there nor stopped; otherwise `outcome` says which. */
bool pn_runner_live(pn_runner *runner, int64_t steps, pn_outcome *outcome);

/* Gives the runner an inner experiment, which it takes, or none. */
void pn_runner_nest(pn_runner *runner, pn_experiment *inner);

/* Runs that as far as `ticks_left` allows. True once it is finished. */
bool pn_runner_work_inner(pn_runner *runner);

/* For `rows`: one for each point of the result's "curve", or for each of its "lives". */
cJSON *pn_rows_of_curve(const cJSON *result);
cJSON *pn_rows_of_lives(const cJSON *result);
