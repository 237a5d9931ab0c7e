/* Readings of a life at even intervals, and the curves that they give. A reading has the totals of
 * the synapses born and retracted, and then of each metric of a trial. */
#pragma once

#include "core/experiments/subject.h"

/* The pn_tally values in one. */
size_t pn_reading_size(const pn_life *life);

void pn_reading_take(const pn_life *life, pn_tally *reading);

/* Adds to `curves` an array for each metric, and "turnover_per_h", with the mean between each two
 * of the `count` readings. `life` is any with the same body. */
void pn_readings_add_curves(cJSON *curves, const pn_life *life, const pn_tally *readings,
                            int count);

/* The element-wise mean of `count` arrays of numbers, leaving out what is null. With `intervals`,
 * {"estimate", "low", "high"}, each an array. */
cJSON *pn_mean_curve(const cJSON *const *curves, int count, bool intervals);
