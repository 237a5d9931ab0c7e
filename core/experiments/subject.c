#include "core/experiments/subject.h"

#include <string.h>

#include "core/base/noise.h"
#include "core/life/description.h"
#include "core/life/proposal.h"

#define MAX_STEPS INT64_C(1000000000000)

static bool read_fields(pn_experiment *experiment, const pn_subject *subject, pn_error *error) {
    size_t first = (size_t)((const char *)subject - (const char *)experiment);
    for (const pn_param *param = experiment->kind->kind.params; param->name; param++)
        if (param->offset >= first && param->offset < first + sizeof *subject &&
            !pn_param_read(experiment->settings, param, experiment, error))
            return false;
    return true;
}

static pn_life *of_preset(const pn_subject *subject, size_t byte_limit, cJSON **origin,
                          pn_error *error) {
    if (subject->preset && !(*origin = pn_preset(subject->preset, error)))
        return NULL;
    const cJSON *network = subject->network;
    if (!subject->preset && !network && subject->body) {
        if (!(*origin = pn_propose(subject->body, PN_FOR_EVOLUTION, byte_limit, error)))
            return NULL;
        network = pn_json_get(*origin, "network");
    }
    return pn_life_of_preset(subject->preset, network, subject->body, subject->seed, byte_limit,
                             error);
}

static pn_life *of_genome(const pn_subject *subject, const char *key, const pn_sources *sources,
                          size_t byte_limit, cJSON **origin, pn_error *error) {
    g_autoptr(pn_genome) genome = sources->genome(sources->context, subject->genome, error);
    if (!genome) {
        pn_error_within(error, key);
        return NULL;
    }
    *origin = g_steal_pointer(&genome->training);
    return pn_genome_start(genome, subject->network, subject->body, subject->seed, byte_limit,
                           error);
}

static pn_life *of_instance(const pn_subject *subject, const pn_sources *sources, pn_error *error) {
    if (subject->network || subject->body) {
        pn_fail_at(error, subject->network ? "network" : "body",
                   "forks of an instance keep its network and body; perturb them instead");
        return NULL;
    }
    g_autoptr(pn_life) life =
        sources->instance(sources->context, subject->instance, subject->at, error);
    if (life && pn_life_cause(life))
        pn_fail(error, PN_CONFLICT, "the instance has faulted: %s", pn_life_cause(life));
    else if (life)
        return g_steal_pointer(&life);
    if (!error->pointer[0])
        pn_error_within(error, "instance");
    return NULL;
}

bool pn_subject_find(pn_experiment *experiment, pn_subject *subject, const pn_sources *sources,
                     cJSON **origin, pn_error *error) {
    if (!read_fields(experiment, subject, error))
        return false;
    const char *genome_key =
        pn_param_find(experiment->kind->kind.params, "from_genome") ? "from_genome" : "genome";
    if (!!subject->preset + !!subject->genome + !!subject->instance > 1)
        return pn_fail_at(error, subject->instance ? "instance" : genome_key,
                          "a job starts from one preset, genome or instance, not from several");
    if (subject->at.given && !subject->instance)
        return pn_fail_at(error, "at", "\"at\" is an age of an \"instance\", and none is named");
    if (subject->instance)
        experiment->subject = of_instance(subject, sources, error);
    else if (subject->genome)
        experiment->subject =
            of_genome(subject, genome_key, sources, experiment->byte_limit, origin, error);
    else
        experiment->subject = of_preset(subject, experiment->byte_limit, origin, error);
    if (experiment->subject && pn_body_remote(pn_life_body(experiment->subject)))
        return pn_fail_at(error, subject->instance ? "instance" : "body",
                          "a job needs a simulated body, and this one is remote");
    return experiment->subject != NULL;
}

void pn_subject_start(pn_runner *runner, const pn_subject *subject, uint64_t seed) {
    const pn_network *network = pn_life_network(runner->experiment->subject);
    pn_error never;
    size_t count = 0;
    if (subject->instance) {
        pn_life_load(runner->life, runner->experiment->snapshot, &never);
        pn_life_reseed(runner->life, seed);
    } else {
        pn_life_rebirth(runner->life, seed, pn_network_genes(network, &count),
                        pn_network_normalisation(network));
    }
}

static bool is_empty(const cJSON *protocol) {
    return !protocol || (cJSON_IsArray(protocol) && !protocol->child);
}

bool pn_protocol_check(const pn_life *life, const cJSON *protocol, pn_error *error) {
    if (is_empty(protocol))
        return true;
    g_autoptr(cJSON) preview = pn_life_preview(life, protocol, error);
    return preview != NULL;
}

void pn_protocol_apply(pn_life *life, const cJSON *protocol) {
    pn_error never;
    if (!is_empty(protocol))
        cJSON_Delete(pn_life_perturb(life, protocol, &never));
}

bool pn_steps_of(const pn_life *life, pn_duration duration, const char *key, int64_t least,
                 int64_t *steps, pn_error *error) {
    int64_t unit = duration.in_steps ? 1 : pn_life_body(life)->interface.period_us;
    *steps = (duration.amount + unit - 1) / unit;
    return (*steps >= least && *steps <= MAX_STEPS) ||
           pn_fail_at(error, key, "\"%s\" must last from %" G_GINT64_FORMAT " to 1e12 steps", key,
                      least);
}

uint64_t pn_trial_seed(uint64_t seed, int64_t round, int index) {
    return pn_noise_seed((pn_key){seed, PN_NOISE_TRIAL, 0}, (uint32_t)index, (uint64_t)round);
}

int64_t pn_steps_lived(const pn_life *life) {
    const pn_clock *clock = pn_life_clock(life);
    return clock->tick / clock->ticks_per_step;
}

int pn_trial_metric_count(const pn_life *life) {
    return 1 + pn_life_body(life)->metric_count;
}

/* The body's metrics are the last of the life's. */
int pn_trial_metric(const pn_life *life, int index) {
    return index == 0 ? 0 : pn_life_metric_count(life) - pn_trial_metric_count(life) + index;
}

int pn_trial_find_metric(const pn_life *life, const char *name, const char *key, pn_error *error) {
    g_autofree const char **names = g_new0(const char *, pn_trial_metric_count(life) + 1);
    for (int i = 0; i < pn_trial_metric_count(life); i++) {
        names[i] = pn_life_metric(life, pn_trial_metric(life, i))->name;
        if (strcmp(names[i], name) == 0)
            return pn_trial_metric(life, i);
    }
    pn_fail_unknown(error, key, "metric", name, names);
    return -1;
}
