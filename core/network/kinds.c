/* The tables of everything that a description can name. */
#include "core/network/rules/dense.h"

extern const pn_population_kind pn_stochastic, pn_rate, pn_lif, pn_tuned, pn_scattered, pn_direct,
    pn_spike_input;

const pn_kind *const pn_population_kinds[] = {
    &pn_stochastic.kind, &pn_rate.kind,   &pn_lif.kind,         &pn_tuned.kind,
    &pn_scattered.kind,  &pn_direct.kind, &pn_spike_input.kind, NULL,
};

extern const pn_rule pn_sampling;
extern const pn_dense_rule pn_static, pn_abcd, pn_oja, pn_oja_trace, pn_stdp;

const pn_kind *const pn_rules[] = {
    &pn_static.rule.kind,
    &pn_sampling.kind,
    &pn_abcd.rule.kind,
    &pn_oja.rule.kind,
    &pn_oja_trace.rule.kind,
    &pn_stdp.rule.kind,
    NULL,
};

extern const pn_decoder_kind pn_spikes, pn_spike_count, pn_pools, pn_potential, pn_graded;

const pn_kind *const pn_decoder_kinds[] = {
    &pn_spikes.kind,    &pn_spike_count.kind, &pn_pools.kind,
    &pn_potential.kind, &pn_graded.kind,      NULL,
};
