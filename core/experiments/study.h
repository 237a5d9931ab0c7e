/* A study. A *group* is an arm at one point of the sweep and one horizon; a *cell* is a group with
 * one seed, and is a task: an evolution, if the arm has one, and then a test of what that gave. */
#pragma once

#include "core/experiments/kind.h"

typedef struct {
    pn_experiment base;
    cJSON *arms, *horizons, *sweep, *evolve, *stability, *recovery, *metrics;
    int seeds, lives;
    int64_t steps;
    uint64_t seed;

    cJSON *groups; /* each {"arm", "horizon", "evolve", "test"}: a name, and two requests */
    int group_count;
} pn_study;

/* ---- cells.c ---- */

/* Expands the arms into groups, and checks a cell of each. Sets the sizes in `base`, and returns
 * that of an outcome, or 0. */
size_t pn_study_plan(pn_study *study, pn_error *error);

/* The experiments of a cell. `genome` is what the first gave, or NULL if it has none. */
pn_experiment *pn_cell_evolution(const pn_study *study, int cell, pn_error *error);
pn_experiment *pn_cell_test(const pn_study *study, int cell, const pn_genome *genome,
                            pn_error *error);

static inline const cJSON *pn_cell_group(const pn_study *study, int cell) {
    return cJSON_GetArrayItem(study->groups, cell / study->seeds);
}

static inline uint64_t pn_cell_seed(const pn_study *study, int cell) {
    return study->seed + (uint64_t)(cell % study->seeds);
}

/* ---- findings.c ---- */

/* Adds what the study keeps of a finished experiment to a cell's findings. An outcome is their
 * text. */
void pn_findings_add(const pn_study *study, cJSON *findings, const pn_experiment *finished);
cJSON *pn_study_result(const pn_experiment *experiment);
