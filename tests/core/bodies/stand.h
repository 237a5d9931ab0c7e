/* A body without a network: a test supplies the actions. */
#pragma once

#include "core/bodies/body.h"
#include "tests/support/check.h"

typedef struct {
    cJSON *description;
    pn_clock clock;
    pn_state *state;
    pn_body *body;
    int64_t step;
} stand;

/* Both take `description`. */
stand *stand_try(cJSON *description, pn_error *error);
stand *stand_new(cJSON *description);
void stand_free(stand *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stand, stand_free)

/* Returns what the body's step does. */
int stand_step(stand *self, const double *action);

/* Steps that must not end the episode, with these as the first two actions and the rest 0. */
void stand_hold(stand *self, int steps, double first, double second);

/* A body built from the stored description and loaded with the saved state. Knobs are not copied.
 */
stand *stand_copy(const stand *self);

/* By name. */
double observed(const stand *self, const char *channel);
pn_tally tallied(const stand *self, const char *metric);
void stand_scale(stand *self, const char *property, double factor);

/* A JSON file, and an element of one of its arrays. */
cJSON *read_figures(const char *path);
double number_at(const cJSON *array, int index);
