/* The life that an experiment is about, and what is measured of it. */
#pragma once

#include "core/experiments/kind.h"

/* The fields that name a subject. A kind need not have them all. */
typedef struct {
    const char *preset, *genome, *instance;
    pn_duration at;
    cJSON *network, *body;
    uint64_t seed;
} pn_subject;

#define PN_SUBJECT_PARAM(struct_type, member, type)                                                \
#member, type, offsetof(struct_type, subject.member)

/* Sets the experiment's `subject` from those rows of its kind's table that fill `subject`, a member
 * of its struct. `origin` receives the preset, or the genome's record of its training, or NULL. */
bool pn_subject_find(pn_experiment *experiment, pn_subject *subject, const pn_sources *sources,
                     cJSON **origin, pn_error *error);

/* Starts the runner's life with that noise: as a fork of an instance, or else as a newborn. */
void pn_subject_start(pn_runner *runner, const pn_subject *subject, uint64_t seed);

/* A protocol is one perturbation or an array of them. NULL and [] do nothing. Only one that has
 * been checked on a life of the same description may be applied. */
bool pn_protocol_check(const pn_life *life, const cJSON *protocol, pn_error *error);
void pn_protocol_apply(pn_life *life, const cJSON *protocol);

/* A duration in steps of the life, rounded up. Refuses at `key` one of fewer than `least`. */
bool pn_steps_of(const pn_life *life, pn_duration duration, const char *key, int64_t least,
                 int64_t *steps, pn_error *error);

/* The seed of life number `index` of a round. */
uint64_t pn_trial_seed(uint64_t seed, int64_t round, int index);

/* The whole steps that a life has lived. */
int64_t pn_steps_lived(const pn_life *life);

/* The metrics that a trial totals are `reward` and the body's: how many, and the life's number for
 * each. */
int pn_trial_metric_count(const pn_life *life);
int pn_trial_metric(const pn_life *life, int index);

/* The life's number for the one of those that has this name, or -1 and an error at `key`. */
int pn_trial_find_metric(const pn_life *life, const char *name, const char *key, pn_error *error);
