/* Running a life. A step is, in order:
 *
 *   1. the observation is delayed, made noisy and dropped, if it is perturbed, and then sensed
 *   2. the network runs ticks_per_step ticks
 *   3. its actions are swapped, inverted and disabled, if they are perturbed
 *   4. the body moves for one period, and its reward goes to the network with any pulse added
 *   5. a body whose episode has ended is reset
 *
 * On arrival at a tick, after any step that ends there, the metrics are read if a second has passed
 * and then perturbations end and begin. Between such ticks the loop looks at neither. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/maths.h"
#include "core/life/internal.h"

void pn_life_raise(pn_life *life, const char *kind, int64_t perturbation, const char *detail) {
    pn_life_event event = {++life->events, life->clock.tick, kind, perturbation, detail};
    if (life->observer.event)
        life->observer.event(life->observer.context, &event);
}

void pn_life_fault(pn_life *life, const char *format, ...) {
    char cause[sizeof life->fault];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *valid_end = NULL;
    g_utf8_validate(cause, -1, &valid_end);
    memcpy(life->fault, cause, (size_t)(valid_end - cause));
    pn_life_raise(life, "faulted", 0, life->fault);
}

static inline bool check_finite(pn_life *life, const char *what, const pn_channel *channels,
                                const double *values, int count) {
    for (int i = 0; i < count; i++) {
        if (G_UNLIKELY(!isfinite(values[i]))) {
            pn_life_fault(life, "diverged: the %s \"%s\" is not finite", what, channels[i].name);
            return false;
        }
    }
    return true;
}

G_GNUC_NO_INLINE static const double *rewire_actions(pn_life *life) {
    double *const *knob = life->knobs.now.of;
    for (int i = 0; i < life->body->interface.action_count; i++) {
        const pn_channel *channel = &life->body->interface.actions[i];
        double value = life->decoded[(int)knob[PN_KNOB_SOURCE][i]];
        if (knob[PN_KNOB_INVERTED][i] != 0)
            value = (channel->low + channel->high) - value;
        if (knob[PN_KNOB_DISABLED][i] != 0)
            value = CLAMP(0, channel->low, channel->high);
        life->action[i] = value;
    }
    return life->action;
}

/* The body's step overwrites its observation, so a watcher is shown a copy. */
G_GNUC_NO_INLINE static void keep_observation(pn_life *life) {
    if (!life->knobs.sensors_perturbed)
        memcpy(life->watched, life->body->observation,
               (size_t)life->body->interface.observation_count * sizeof *life->watched);
}

G_GNUC_NO_INLINE static void show_step(const pn_life *life, const double *action, double reward,
                                       int end) {
    pn_step step = {life->clock.tick, life->knobs.sensors_perturbed ? life->sensed : life->watched,
                    action, reward, end == PN_GOES_ON ? NULL : life->body->ends[end]};
    life->observer.step(life->observer.context, &step);
}

G_GNUC_NO_INLINE static bool end_episode(pn_life *life, int end) {
    pn_metrics_count_end(life, end);
    if (life->trial)
        life->end = life->body->ends[end];
    pn_body_reset(life->body);
    return !life->trial;
}

/* A remote body is shown with the reward that came with its observation. */
G_GNUC_NO_INLINE static bool wait_or_fault(pn_life *life, int end, const double *action,
                                           double reward) {
    if (end != PN_BODY_WAITS)
        pn_life_fault(life, "diverged: %s",
                      end == PN_BODY_FAULT ? life->body->fault : "the reward is not finite");
    else if (life->observer.step)
        show_step(life, action, reward, (int)pn_body_remote(life->body)->end);
    return end == PN_BODY_WAITS;
}

/* Stages 3 to 5. Returns whether the life goes on. */
static inline bool finish_step(pn_life *life) {
    pn_body *body = life->body;
    const pn_interface *channels = &body->interface;
    int64_t step = life->step++;
    pn_network_act(life->network, life->decoded);
    if (!check_finite(life, "action", channels->actions, life->decoded, channels->action_count))
        return false;
    const double *action =
        G_UNLIKELY(life->knobs.actions_perturbed) ? rewire_actions(life) : life->decoded;
    if (G_UNLIKELY(life->observer.step))
        keep_observation(life);

    int end = body->kind->step(body, step, action);
    double reward = body->reward + life->knobs.extra_reward;
    if (G_UNLIKELY(end < PN_GOES_ON || !isfinite(reward)))
        return wait_or_fault(life, end, action, reward);
    if (!check_finite(life, "observation", channels->observations, body->observation,
                      channels->observation_count))
        return false;
    pn_network_reward(life->network, reward);
    life->metrics.reward += reward;
    if (G_UNLIKELY(life->observer.step))
        show_step(life, action, reward, end);
    return G_LIKELY(end == PN_GOES_ON) || end_episode(life, end);
}

/* Runs through a stretch in which nothing is due, unless the life stops first. */
static void run_until(pn_life *life, int64_t tick) {
    const int ticks_per_step = life->clock.ticks_per_step;
    int64_t left = tick - life->clock.tick;
    int phase = life->phase;
    while (left > 0) {
        if (G_LIKELY(phase == 0))
            pn_network_sense(life->network, G_UNLIKELY(life->knobs.sensors_perturbed)
                                                ? pn_sensors_read(life)
                                                : life->body->observation);
        int ticks = ticks_per_step - phase;
        if (G_UNLIKELY(ticks > left)) {
            pn_network_run(life->network, (int)left);
            phase += (int)left;
            break;
        }
        pn_network_run(life->network, ticks);
        left -= ticks;
        phase = 0;
        if (!finish_step(life))
            break;
    }
    life->phase = phase;
    pn_network_pause(life->network);
}

pn_outcome pn_life_run(pn_life *life, int64_t tick) {
    unsigned mode = pn_maths_enter();
    tick = MIN(tick, life->fed_tick);
    while (life->clock.tick < tick && !pn_life_cause(life)) {
        int64_t reading_tick = life->trial ? PN_NEVER : life->metrics.due_tick;
        run_until(life, MIN(tick, MIN(reading_tick, life->schedule.due_tick)));
        if (life->clock.tick == reading_tick && !life->fault[0])
            pn_metrics_read(life);
        if (life->clock.tick == life->schedule.due_tick && !life->fault[0])
            pn_schedule_arrive(life);
    }
    pn_maths_leave(mode);
    if (life->fault[0])
        return PN_FAULTED;
    return life->end ? PN_ENDED : PN_REACHED;
}

void pn_life_feed(pn_life *life, const double *input) {
    pn_body *body = life->body;
    int end = (int)input[PN_INPUT_END];
    double reward = input[PN_INPUT_REWARD] + life->knobs.extra_reward;
    unsigned mode = pn_maths_enter();
    pn_network_reward(life->network, reward);
    life->metrics.reward += reward;
    if (end != PN_GOES_ON)
        end_episode(life, end);
    pn_maths_leave(mode);
    pn_remote_receive(body, input[PN_INPUT_REWARD], end, input + PN_INPUT_OBSERVATION);
    life->fed_tick = MIN(life->clock.tick + life->clock.ticks_per_step, life->last_tick);
}

void pn_life_set_trial(pn_life *life, bool trial) {
    if (life->trial && !trial) {
        life->end = NULL;
        pn_metrics_plan(life);
    }
    life->trial = trial;
}

const char *pn_life_cause(const pn_life *life) {
    return life->fault[0] ? life->fault : life->end;
}
