/* A MuJoCo body: a model and a task that is declared in data. */
#pragma once

#include "core/bodies/mujoco/signals.h"
#include "core/bodies/mujoco/start.h"

/* A signal with the fields of its use. */
typedef struct {
    const char *name;
    pn_signal signal;
    double weight;       /* of a reward term */
    double below, above; /* of an end */
} pn_term;

typedef struct {
    pn_term *terms;
    int count;
} pn_terms;

typedef enum { PN_OBSERVATIONS, PN_REWARDS, PN_METRICS, PN_ENDS, PN_USE_COUNT } pn_use;

/* An action from -1 to 1 spans the range of a control. */
typedef struct {
    int control;
    double centre, half_range;
} pn_drive;

/* The tallies are those of the reward terms, then the metrics, then `targets_per_min`. */
typedef struct {
    pn_body body;
    pn_world world;
    pn_start start;
    pn_drive *drives; /* one for each action */
    pn_terms uses[PN_USE_COUNT];
    pn_signal **rates; /* those that remember their previous value */
    int rate_count;
} pn_task;

extern const pn_param pn_task_params[];

/* The `model` of a description, which this pins if it is an upload. Free with mj_deleteModel. */
mjModel *pn_model_open(cJSON *description, pn_error *error);

/* Fills a zeroed task. Whether or not this succeeds, its physics must be freed. */
bool pn_task_read(pn_task *task, cJSON *description, pn_state *state, pn_error *error);

void pn_task_scene(const pn_body *body, cJSON *scene);
void pn_task_pose(const pn_body *body, float *pose);
int pn_task_pose_count(const pn_task *task);
