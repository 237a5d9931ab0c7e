#include "core/experiments/moments.h"

#include <math.h>

#define LEAST_DEVIATION 0.1
#define LARGEST_SUM 1e100

void pn_moments_add(double *moments, const double *observation, int channels) {
    moments[0]++;
    for (int i = 0; i < channels; i++) {
        moments[1 + i] += observation[i];
        moments[1 + channels + i] += observation[i] * observation[i];
    }
}

void pn_moments_merge(double *moments, const double *more, int channels) {
    for (size_t i = 0; i < pn_moment_count(channels); i++)
        if (!(fabs(more[i]) < LARGEST_SUM))
            return;
    for (size_t i = 0; i < pn_moment_count(channels); i++)
        moments[i] += more[i];
}

void pn_moments_normalise(const double *moments, int channels, double *normalisation) {
    for (int i = 0; moments[0] > 0 && i < channels; i++) {
        double mean = moments[1 + i] / moments[0];
        double variance = moments[1 + channels + i] / moments[0] - mean * mean;
        normalisation[i] = mean;
        normalisation[channels + i] = sqrt(fmax(variance, LEAST_DEVIATION * LEAST_DEVIATION));
    }
}
