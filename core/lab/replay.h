/* A window of a life in full detail, lived by a copy: again from a checkpoint, or in advance. */
#pragma once

#include "core/lab/taps.h"

typedef struct {
    int64_t from_tick, to_tick;
    uint64_t hash; /* of the life at `to_tick` */
    char **observation_names, **action_names;

    GArray *spike_ticks, *neurons; /* int64_t, uint32_t */
    GArray *step_ticks, *steps;    /* int64_t; double: a step's reward, observations and actions */
    GArray *rewiring_ticks, *rewirings; /* int64_t, pn_rewiring */
    cJSON *ends;                        /* {"ticks", "causes"} */
    cJSON *frames;                      /* [{"tick", "pose", "activity"}] */
} pn_replay;

extern const pn_param pn_replay_params[], pn_glimpse_params[];

pn_replay *pn_lab_replay(pn_lab *lab, const pn_request *request, pn_error *error);

/* What the life does next, unless it is changed meanwhile. */
pn_replay *pn_lab_glimpse(pn_lab *lab, const pn_request *request, pn_error *error);

void pn_replay_free(pn_replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_replay, pn_replay_free)
