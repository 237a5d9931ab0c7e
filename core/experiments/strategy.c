#include "core/experiments/strategy.h"

#include <string.h>

#include "core/base/maths.h"
#include "core/kernels/kernels.h"

#define FIRST_KEEP 0.9F
#define SECOND_KEEP 0.999F

bool pn_strategy_start(pn_strategy *strategy, const float *genes, size_t count, uint64_t seed,
                       pn_state *state, pn_error *error) {
    if (!pn_state_afford(state, 5.0 * sizeof(float) * (double)count, error))
        return false;
    strategy->seed = seed;
    strategy->count = count;
    strategy->mean = pn_state_array(state, "strategy", "mean", PN_F32, NULL, count);
    strategy->first_moment = pn_state_array(state, "strategy", "first", PN_F32, NULL, count);
    strategy->second_moment = pn_state_array(state, "strategy", "second", PN_F32, NULL, count);
    strategy->noise = PN_ALLOC(state, float, count);
    strategy->gradient = PN_ALLOC(state, float, count);
    memcpy(strategy->mean, genes, count * sizeof *genes);
    return true;
}

static double sigma_at(const pn_strategy *strategy, int64_t generation) {
    return strategy->sigma * pn_pow(strategy->sigma_decay, (double)generation);
}

void pn_strategy_draw(const pn_strategy *strategy, int64_t generation, int pair, float *noise) {
    pn_normals((pn_key){strategy->seed, PN_NOISE_EVOLUTION, (uint32_t)pair}, (uint64_t)generation,
               noise, strategy->count);
}

static void add_scaled(const float *base, const float *restrict terms, float factor, float *out,
                       size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = base[i] + factor * terms[i];
}

void pn_strategy_member(const pn_strategy *strategy, int64_t generation, const float *noise,
                        float sign, float *genes) {
    add_scaled(strategy->mean, noise, sign * (float)sigma_at(strategy, generation), genes,
               strategy->count);
}

static int compare(double a, double b) {
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

static int by_fitness(const void *a, const void *b) {
    return compare(**(const double *const *)a, **(const double *const *)b);
}

void pn_centred_ranks(const double *fitness, int count, double *ranks) {
    g_autofree const double **order = g_new(const double *, count);
    for (int i = 0; i < count; i++)
        order[i] = &fitness[i];
    qsort(order, (size_t)count, sizeof *order, by_fitness);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare(*order[end], *order[first]) == 0)
            end++;
        for (int i = first; i < end; i++)
            ranks[order[i] - fitness] = (first + end - 1) / 2.0 / (count - 1) - 0.5;
    }
}

/* A tied pair adds nothing, which late in training spares most of the draws. */
static void estimate_gradient(pn_strategy *strategy, int64_t generation, const double *fitness,
                              int members) {
    g_autofree double *ranks = g_new0(double, members);
    pn_centred_ranks(fitness, members, ranks);
    float *gradient = strategy->gradient;
    memset(gradient, 0, strategy->count * sizeof *gradient);
    add_scaled(gradient, strategy->mean, (float)-strategy->weight_decay, gradient, strategy->count);
    for (int pair = 0; pair < members / 2; pair++) {
        double weight = (ranks[2 * pair] - ranks[2 * pair + 1]) / members;
        if (weight == 0)
            continue;
        pn_strategy_draw(strategy, generation, pair, strategy->noise);
        add_scaled(gradient, strategy->noise, (float)weight, gradient, strategy->count);
    }
}

static void take_adam_step(pn_strategy *strategy, int64_t generation, double step) {
    float first_scale = (float)(step / (1 - pn_pow(FIRST_KEEP, (double)generation + 1)));
    float second_scale = (float)(1 / (1 - pn_pow(SECOND_KEEP, (double)generation + 1)));
    float *restrict first = strategy->first_moment;
    float *restrict second = strategy->second_moment;
    float *restrict mean = strategy->mean;
    const float *restrict gradient = strategy->gradient;
    for (size_t i = 0, count = strategy->count; i < count; i++) {
        first[i] = FIRST_KEEP * first[i] + (1 - FIRST_KEEP) * gradient[i];
        second[i] = SECOND_KEEP * second[i] + (1 - SECOND_KEEP) * gradient[i] * gradient[i];
        mean[i] += first_scale * first[i] / (sqrtf(second_scale * second[i]) + 1e-8F);
    }
}

void pn_strategy_update(pn_strategy *strategy, int64_t generation, const double *fitness,
                        int members) {
    estimate_gradient(strategy, generation, fitness, members);
    double step = strategy->step * pn_pow(strategy->step_decay, (double)generation);
    if (strategy->optimiser == PN_ADAM)
        take_adam_step(strategy, generation, step);
    else
        add_scaled(strategy->mean, strategy->gradient,
                   (float)(step / sigma_at(strategy, generation)), strategy->mean, strategy->count);
}
