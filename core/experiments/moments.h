/* Running input normalisation: the mean and deviation of each observation over all the steps of
 * training so far. Moments are an array: the steps, each channel's sum, each one's sum of squares.
 */
#pragma once

#include <stddef.h>

static inline size_t pn_moment_count(int channels) {
    return 1 + 2 * (size_t)channels;
}

void pn_moments_add(double *moments, const double *observation, int channels);

/* Adds `more`, unless a life that diverged has spoilt it. */
void pn_moments_merge(double *moments, const double *more, int channels);

/* Writes the means and then the deviations, which are at least 0.1, if there is a step. */
void pn_moments_normalise(const double *moments, int channels, double *normalisation);
