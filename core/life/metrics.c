/* A step belongs to the second in which it starts, so a reading is due at the first step boundary
 * of each second. Rates are taken over the steps read, whatever their period. */
#include <math.h>
#include <string.h>

#include "core/life/internal.h"

enum { REWARD, RATE, FUNCTIONAL, BORN, RETRACTED, WEIGHT_NORM, MEAN_BIAS, FIRST_END };

static const pn_metric own_metrics[FIRST_END] = {
    [REWARD] = {"reward", "", "Reward of a step, with any pulse."},
    [RATE] = {"rate_hz", "Hz", "Firing rate of the spiking neurons that are not inputs."},
    [FUNCTIONAL] = {"functional_synapses", "", "Synapses that carry a weight."},
    [BORN] = {"synapses_born", "1/s", "Synapses that became functional."},
    [RETRACTED] = {"synapses_retracted", "1/s", "Synapses that became dormant."},
    [WEIGHT_NORM] = {"weight_norm", "", "Euclidean norm of the weights."},
    [MEAN_BIAS] = {"mean_bias", "", "Mean bias of the stochastic neurons."},
};

static double period_s(const pn_life *life) {
    return pn_clock_seconds(&life->clock, life->clock.ticks_per_step);
}

static int64_t second_of(const pn_life *life, int64_t step) {
    return step * life->body->interface.period_us / PN_US_PER_S;
}

static int64_t reading_after(const pn_life *life, int64_t step) {
    int64_t period_us = life->body->interface.period_us;
    return ((second_of(life, step) + 1) * PN_US_PER_S + period_us - 1) / period_us;
}

void pn_metrics_plan(pn_life *life) {
    life->metrics.due_tick = reading_after(life, life->step) * life->clock.ticks_per_step;
}

static bool refresh(void *context, pn_error *error) {
    pn_life *life = context;
    const pn_metrics *metrics = &life->metrics;
    if (metrics->earlier_step < 0 || metrics->earlier_step > life->step ||
        pn_history_second(metrics->history) != second_of(life, metrics->earlier_step))
        return pn_life_damaged("history", error);
    pn_metrics_plan(life);
    return true;
}

static void list_metrics(pn_life *life) {
    pn_metrics *metrics = &life->metrics;
    const pn_body *body = life->body;
    metrics->first_of_body = FIRST_END + (int)g_strv_length((char **)body->ends);
    metrics->count = metrics->first_of_body + body->metric_count;
    metrics->list = PN_ALLOC(life->state, pn_metric, metrics->count);
    memcpy(metrics->list, own_metrics, sizeof own_metrics);
    for (int end = 0; body->ends[end]; end++) {
        size_t size = strlen(body->ends[end]) + sizeof "_per_min";
        char *name = PN_ALLOC(life->state, char, size);
        g_snprintf(name, size, "%s_per_min", body->ends[end]);
        metrics->list[FIRST_END + end] = (pn_metric){name, "1/min", "Episodes that ended so."};
    }
    for (int i = 0; i < body->metric_count; i++)
        metrics->list[metrics->first_of_body + i] = body->metrics[i];
}

bool pn_metrics_init(pn_life *life, pn_error *error) {
    pn_metrics *metrics = &life->metrics;
    pn_state *state = life->state;
    list_metrics(life);
    metrics->history = pn_history_new(metrics->list, metrics->count, state, error);
    if (!metrics->history)
        return false;
    metrics->has_bias = !isnan(pn_network_check_health(life->network).mean_bias);
    metrics->rises = PN_ALLOC(state, pn_tally, metrics->count);
    metrics->totals = pn_life_record(state, "metrics", "totals", PN_F64, NULL,
                                     2 * (size_t)metrics->first_of_body);
    metrics->earlier =
        pn_life_record(state, "metrics", "earlier", PN_F64, NULL, 2 * (size_t)metrics->count);
    pn_life_record(state, "metrics", "earlier_step", PN_I64, &metrics->earlier_step, 1);
    pn_life_record(state, "metrics", "reward", PN_F64, &metrics->reward, 1);
    pn_state_on_refresh(state, refresh, life);
    pn_metrics_plan(life);
    return true;
}

void pn_metrics_clear(pn_life *life) {
    pn_metrics *metrics = &life->metrics;
    metrics->reward = 0;
    metrics->earlier_step = 0;
    metrics->due_tick = reading_after(life, 0) * life->clock.ticks_per_step;
    memset(metrics->totals, 0, (size_t)metrics->first_of_body * sizeof(pn_tally));
    memset(metrics->earlier, 0, (size_t)metrics->count * sizeof(pn_tally));
    pn_history_clear(metrics->history);
}

void pn_metrics_inherit(pn_life *life, const pn_life *from) {
    pn_metrics *metrics = &life->metrics;
    metrics->reward = from->metrics.reward;
    metrics->earlier_step = from->metrics.earlier_step;
    memcpy(metrics->totals, from->metrics.totals, FIRST_END * sizeof(pn_tally));
    memcpy(metrics->earlier, from->metrics.earlier, FIRST_END * sizeof(pn_tally));
    pn_history_inherit(metrics->history, from->metrics.history);
}

void pn_metrics_count_end(pn_life *life, int end) {
    life->metrics.totals[FIRST_END + end].sum += 60 / period_s(life);
}

static bool is_of_network(int metric) {
    return metric > REWARD && metric < FIRST_END;
}

/* The rate at which one of the network's counters has risen. `earlier` holds its last value. */
static double per_second(pn_life *life, int metric, int64_t counter, double steps) {
    double *earlier = &life->metrics.earlier[metric].sum;
    double rise = (double)counter - *earlier;
    *earlier = (double)counter;
    return rise / (steps * period_s(life));
}

static void measure_rises(pn_life *life, const pn_network_health *health, double steps) {
    pn_metrics *metrics = &life->metrics;
    double spikes_per_s = per_second(life, RATE, health->spikes, steps);
    const double levels[FIRST_END] = {
        [RATE] = health->spiking_neurons ? spikes_per_s / health->spiking_neurons : NAN,
        [FUNCTIONAL] = (double)health->functional,
        [BORN] = per_second(life, BORN, health->born, steps),
        [RETRACTED] = per_second(life, RETRACTED, health->retracted, steps),
        [WEIGHT_NORM] = health->weight_norm,
        [MEAN_BIAS] = health->mean_bias,
    };
    for (int i = 0; i < metrics->count; i++) {
        if (is_of_network(i)) {
            metrics->rises[i] = (pn_tally){levels[i] * steps, steps};
            metrics->totals[i].sum += metrics->rises[i].sum;
            metrics->totals[i].count += steps;
            continue;
        }
        pn_tally total = pn_life_total(life, i);
        metrics->rises[i].sum = total.sum - metrics->earlier[i].sum;
        metrics->rises[i].count = total.count - metrics->earlier[i].count;
        metrics->earlier[i] = total;
    }
}

void pn_metrics_read(pn_life *life) {
    pn_metrics *metrics = &life->metrics;
    pn_network_health health = pn_network_check_health(life->network);
    if (!isfinite(health.weight_norm) || (metrics->has_bias && !isfinite(health.mean_bias))) {
        pn_life_fault(life, "diverged: the %s are not finite",
                      isfinite(health.weight_norm) ? "biases" : "weights");
        return;
    }
    double steps = (double)(life->step - metrics->earlier_step);
    measure_rises(life, &health, steps);

    /* Readings are missed while the life is a trial, and those seconds stay empty. */
    if (reading_after(life, metrics->earlier_step) == life->step)
        pn_history_add(metrics->history, steps, metrics->rises);
    pn_history_advance(metrics->history, second_of(life, life->step));
    metrics->earlier_step = life->step;
    pn_metrics_plan(life);
}

int pn_life_metric_count(const pn_life *life) {
    return life->metrics.count;
}

const pn_metric *pn_life_metric(const pn_life *life, int metric) {
    return &life->metrics.list[metric];
}

int pn_life_find_metric(const pn_life *life, const char *name) {
    for (int i = 0; i < life->metrics.count; i++)
        if (strcmp(life->metrics.list[i].name, name) == 0)
            return i;
    return -1;
}

pn_tally pn_life_total(const pn_life *life, int metric) {
    const pn_metrics *metrics = &life->metrics;
    if (metric == REWARD)
        return (pn_tally){metrics->reward, (double)life->step};
    pn_tally total = metric < metrics->first_of_body
                         ? metrics->totals[metric]
                         : life->body->tallies[metric - metrics->first_of_body];
    if (!is_of_network(metric) && !metrics->list[metric].per_event)
        total.count = (double)life->step;
    return total;
}

void pn_life_history(const pn_life *life, int metric, int64_t from_s, int64_t every_s, size_t count,
                     double *means) {
    pn_history_means(life->metrics.history, metric, from_s, every_s, count, means);
}

int64_t pn_life_history_grain(const pn_life *life, int64_t age_s) {
    return pn_history_grain(life->metrics.history, age_s);
}
