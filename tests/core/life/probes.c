#include "tests/core/life/probes.h"

#include "core/life/internal.h"

/* The first channels of one step. */
typedef struct {
    double before[4], after[4], sensed, decoded[2], action, reward;
    bool ended;
} record;

static void keep(void *context, const pn_step *step) {
    record *r = context;
    r->sensed = step->observation[0];
    r->action = step->action[0];
    r->reward = step->reward;
    r->ended = step->end != NULL;
}

static void watch(pn_life *life, record steps[PROBE_STEPS]) {
    for (record *r = steps; r < steps + PROBE_STEPS; r++) {
        *r = (record){0};
        memcpy(r->before, life->body->observation, sizeof r->before);
        pn_life_observe(life, (pn_observer){.step = keep, .context = r});
        run_steps(life, 1);
        memcpy(r->after, life->body->observation, sizeof r->after);
        memcpy(r->decoded, life->decoded,
               (size_t)MIN(life->body->interface.action_count, 2) * sizeof(double));
    }
    pn_life_observe(life, (pn_observer){0});
}

/* Defines a probe as the ratio of two sums over the steps `r`. */
#define RATIO(name, above, below)                                                                  \
    double name(pn_life *life) {                                                                   \
        record steps[PROBE_STEPS];                                                                 \
        watch(life, steps);                                                                        \
        double sums[2] = {0};                                                                      \
        for (const record *r = steps; r < steps + PROBE_STEPS; r++) {                              \
            sums[0] += (above);                                                                    \
            sums[1] += (below);                                                                    \
        }                                                                                          \
        return sums[0] / sums[1];                                                                  \
    }

/* The cart-pole's equations, solved for the force. */
static double force_n(const record *r) {
    double x_acc = (r->after[1] - r->before[1]) / 0.02;
    double theta_acc = (r->after[3] - r->before[3]) / 0.02;
    return 1.1 * x_acc +
           0.05 * (theta_acc * cos(r->before[2]) - pow(r->before[3], 2) * sin(r->before[2]));
}

RATIO(share_swapped, r->decoded[0] != r->decoded[1] && r->action == r->decoded[1],
      r->decoded[0] != r->decoded[1])
RATIO(action_gain, (r->action * r->decoded[0]), pow(r->decoded[0], 2))
RATIO(share_dropped, r->sensed == 0, 1)
RATIO(outside_force_n, r->ended ? 0 : force_n(r) - 10 * r->action, !r->ended)
RATIO(motor_force_n, r->ended ? 0 : force_n(r) * r->action, r->ended ? 0 : pow(r->action, 2))
RATIO(mean_reward, r->reward, 1)
static RATIO(sensor_variance, pow(r->sensed - r->before[0], 2), 1)

    double sensor_error(pn_life *life) {
    return sqrt(sensor_variance(life));
}

double sensor_lag(pn_life *life) {
    record steps[PROBE_STEPS];
    watch(life, steps);
    for (int lag = 0; lag < 10; lag++) {
        int same = lag;
        while (same < PROBE_STEPS && steps[same].sensed == steps[same - lag].before[0])
            same++;
        if (same == PROBE_STEPS)
            return lag;
    }
    return NAN;
}

double parts_learning(pn_life *life) {
    g_autoptr(pn_life) before = life_fork(life);
    run_steps(life, PROBE_STEPS);
    int parts = pn_network_check_health(life->network).mean_bias !=
                pn_network_check_health(before->network).mean_bias;
    for (int p = 0; p < pn_network_projection_count(life->network); p++) {
        size_t count = 0;
        g_autofree pn_synapse *old = synapses_of(before, p, &count);
        g_autofree pn_synapse *now = synapses_of(life, p, &count);
        bool changed = false;
        for (size_t i = 0; i < count; i++)
            changed |= old[i].weight != now[i].weight;
        parts += changed;
    }
    return parts;
}

double rewires(pn_life *life) {
    pn_network_health before = pn_network_check_health(life->network);
    assert_near(parts_learning(life), 10, 0);
    pn_network_health after = pn_network_check_health(life->network);
    return after.born + after.retracted > before.born + before.retracted;
}

double sheet_fires(pn_life *life) {
    return spikes_during(life, MIXED_SHEET, PROBE_STEPS * MIXED_TICKS_PER_STEP) != 0;
}

/* At its limit a neuron fires in every sixth tick, whatever the noise. */
double sheet_races(pn_life *life) {
    uint64_t first = spikes_during(life, MIXED_SHEET, 6 * 100);
    uint64_t second = spikes_during(life, MIXED_SHEET, 6 * 100);
    run_ticks(life, PROBE_STEPS * MIXED_TICKS_PER_STEP - 2 * 6 * 100);
    return first != 0 && first == second;
}

double mean_fixed_weight(pn_life *life) {
    run_steps(life, PROBE_STEPS);
    size_t count = 0;
    g_autofree pn_synapse *synapses = synapses_of(life, MIXED_FIXED, &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += synapses[i].weight;
    return sum / (double)count;
}

double cue_is_new(pn_life *life) {
    g_autoptr(pn_life) twin = life_fork(life);
    pn_life_rebirth(twin, life->clock.seed, NULL, NULL);
    run_ticks(twin, life->clock.tick);
    record own[PROBE_STEPS];
    record twins[PROBE_STEPS];
    watch(life, own);
    watch(twin, twins);
    bool differs = false;
    for (int i = 0; i < PROBE_STEPS; i++)
        differs |= own[i].before[1] != twins[i].before[1];
    return differs;
}
