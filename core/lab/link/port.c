/* The life's side: taking the steps that a robot has sent. */
#include "core/lab/link/port.h"

#include <math.h>
#include <string.h>

enum { FLUSH_US = 500000, SLICE_US = 1000, INPUT_BYTES_PER_US = 4 };

enum { QUICK_US = 40, QUICK_BYTES = 4 << 20 };

/* A robot whose clock runs a little fast must not build up a delay. */
#define SHORTEST_PERIOD 0.98

static cJSON *terms_of(const pn_instance *instance, const pn_remote *remote) {
    const pn_interface *interface = &remote->body.interface;
    cJSON *terms = cJSON_CreateObject();
    pn_json_set_text(terms, "instance", instance->name);
    pn_json_set_text(terms, "mode", pn_link_mode_names[remote->mode]);
    pn_json_set_number(terms, "period_s", (double)interface->period_us / 1e6);
    cJSON_AddBoolToObject(terms, "arming", remote->arming);
    pn_json_set_number(terms, "heartbeat_s",
                       remote->heartbeat_us ? (double)remote->heartbeat_us / 1e6 : NAN);
    pn_json_set_number(terms, "expiry_s",
                       remote->expiry_us ? (double)remote->expiry_us / 1e6 : NAN);
    pn_json_set(terms, "observations",
                pn_channels_json(interface->observations, interface->observation_count));
    pn_json_set(terms, "actions", pn_channels_json(interface->actions, interface->action_count));
    cJSON *limits = cJSON_AddObjectToObject(terms, "limits");
    for (int i = 0; i < interface->action_count; i++)
        pn_json_set(limits, interface->actions[i].name,
                    cJSON_CreateDoubleArray(remote->limits[i], 2));
    return terms;
}

pn_port *pn_port_new(pn_instance *instance) {
    const pn_remote *remote = pn_body_remote(pn_life_body(instance->life));
    pn_port *port = g_new(pn_port, 1);
    *port = (pn_port){instance,
                      terms_of(instance, remote),
                      remote->mode == PN_REALTIME,
                      remote->arming,
                      remote->body.interface.period_us,
                      remote->expiry_us,
                      pn_life_input_count(instance->life) * sizeof(double),
                      (size_t)remote->body.interface.action_count * sizeof(double),
                      PTHREAD_MUTEX_INITIALIZER};
    return port;
}

static void drop_twin(pn_port *port) {
    g_clear_pointer(&port->twin, pn_life_free);
    pn_lab_release(port->instance->lab, port->twin_bytes);
    port->twin_bytes = 0;
}

void pn_port_free(pn_port *port) {
    drop_twin(port);
    g_free(port->last_reply);
    cJSON_Delete(port->terms);
    g_free(port);
}

bool pn_port_is_driven(pn_port *port) {
    PN_LOCKED(&port->lock);
    return port->controller && port->armed;
}

void pn_port_time(pn_port *port, pn_histogram histogram, int64_t microseconds) {
    guint bin = microseconds > 0 ? g_bit_storage((gulong)microseconds) : 0;
    port->histograms[histogram][MIN(bin, PN_HISTOGRAM_BINS - 1)]++;
}

pn_link_reply *pn_port_reply(const pn_port *port, pn_reply_kind kind, const char *detail) {
    pn_link_reply *reply = g_malloc0(sizeof *reply + port->action_size);
    const char *end = NULL;
    reply->kind = kind;
    g_strlcpy(reply->detail, detail, sizeof reply->detail);
    g_utf8_validate(reply->detail, -1, &end);
    reply->detail[end - reply->detail] = '\0';
    return reply;
}

void pn_port_answer(pn_port *port, pn_link_reply *reply) {
    g_queue_push_tail(&port->controller->replies, reply);
    port->controller->notify(port->controller->context);
}

void pn_port_dismiss(pn_port *port, const char *reason) {
    if (port->controller && reason)
        pn_port_answer(port, pn_port_reply(port, PN_REPLY_CLOSED, reason));
    g_queue_clear_full(&port->steps, g_free);
    port->controller = NULL;
    port->armed = false;
    port->epoch++;
}

/* ---- Stepping ---- */

static pn_life *step_instance(pn_instance *instance, const double *input, size_t size) {
    if (instance->inputs->len == 0)
        instance->first_input_tick = pn_life_clock(instance->life)->tick;
    g_byte_array_append(instance->inputs, (const guint8 *)input, (guint)size);
    instance->flush_due_us = MIN(instance->flush_due_us, g_get_monotonic_time() + FLUSH_US);
    pn_instance_touch(instance, (int64_t)size / INPUT_BYTES_PER_US);
    pn_life_feed(instance->life, input);
    pn_instance_run(instance, INT64_MAX);
    return instance->life;
}

static pn_life *step_twin(pn_port *port, const double *input, pn_error *error) {
    pn_lab *lab = port->instance->lab;
    if (!port->twin) {
        g_autoptr(pn_life) twin = pn_life_fork(port->instance->life, pn_lab_room(lab), error);
        if (!twin || !pn_lab_reserve(lab, pn_life_bytes(twin), error))
            return NULL;
        port->twin_bytes = pn_life_bytes(twin);
        port->twin = g_steal_pointer(&twin);
    }
    pn_life_feed(port->twin, input);
    pn_life_run(port->twin, INT64_MAX);
    return port->twin;
}

static pn_link_reply *take_step(pn_port *port, const pn_link_step *step, bool armed) {
    if (step->flaw[0])
        return pn_port_reply(port, PN_REPLY_REFUSED, step->flaw);
    if (step->repeat)
        return port->last_reply
                   ? g_memdup2(port->last_reply, sizeof(pn_link_reply) + port->action_size)
                   : pn_port_reply(port, PN_REPLY_REFUSED, "this step has been sent before");
    pn_error error;
    const pn_life *life = armed ? step_instance(port->instance, step->input, port->input_size)
                                : step_twin(port, step->input, &error);
    if (!life || pn_life_cause(life))
        return pn_port_reply(port, PN_REPLY_CLOSED, life ? pn_life_cause(life) : error.detail);
    pn_link_reply *reply = pn_port_reply(port, armed ? PN_REPLY_ACTION : PN_REPLY_SHADOW, "");
    reply->tick = pn_life_clock(life)->tick;
    memcpy(reply->action, pn_body_remote(pn_life_body(life))->action, port->action_size);
    g_free(port->last_reply);
    port->last_reply = g_memdup2(reply, sizeof *reply + port->action_size);
    return reply;
}

/* Under the lock. Counts a step that has expired, and says so. */
static bool has_expired(pn_port *port, const pn_link_step *step, int64_t now_us) {
    int64_t overrun_us = now_us - step->arrived_us - port->expiry_us;
    if (!port->realtime || overrun_us <= 0)
        return false;
    port->counts[PN_DEADLINES_MISSED]++;
    pn_port_time(port, PN_OVERRUNS, overrun_us);
    return true;
}

/* Under the lock. The step to take now, if any. */
static pn_link_step *next_step(pn_port *port, pn_mode mode, int64_t now_us, int64_t *due_us) {
    pn_link_step *step = g_queue_peek_head(&port->steps);
    if (step && port->realtime && (mode != PN_LINKED || has_expired(port, step, now_us))) {
        g_queue_clear_full(&port->steps, g_free);
        return NULL;
    }
    if (!step || mode != PN_LINKED)
        return NULL;
    if (port->realtime && now_us < port->next_step_us) {
        *due_us = port->next_step_us;
        return NULL;
    }
    port->next_step_us = MAX(port->next_step_us, now_us - port->period_us / 2) +
                         (int64_t)(SHORTEST_PERIOD * (double)port->period_us);
    return g_queue_pop_head(&port->steps);
}

/* A step that was overtaken by arming or disarming is answered, but never with an action. */
static void deliver(pn_port *port, const pn_link_step *step, pn_link_reply *reply, int64_t epoch,
                    int64_t connection, int64_t began_us) {
    int64_t now_us = g_get_monotonic_time();
    PN_LOCKED(&port->lock);
    port->quick = now_us - began_us < QUICK_US && pn_life_bytes(port->instance->life) < QUICK_BYTES;
    reply->seq = step->seq;
    if (epoch != port->epoch && reply->kind == PN_REPLY_ACTION)
        reply->kind = PN_REPLY_SHADOW;
    bool same_link = port->controller && connection == port->counts[PN_CONNECTIONS];
    if (same_link && reply->kind == PN_REPLY_CLOSED)
        pn_port_dismiss(port, reply->detail);
    if (!same_link || reply->kind == PN_REPLY_CLOSED || has_expired(port, step, now_us)) {
        g_free(reply);
        return;
    }
    port->counts[PN_STEPS_ANSWERED] += reply->kind != PN_REPLY_REFUSED && !step->repeat;
    pn_port_time(port, PN_ANSWER_TIMES, now_us - step->arrived_us);
    pn_port_answer(port, reply);
}

static void catch_up(pn_port *port, int64_t epoch, int64_t connection) {
    pn_instance *instance = port->instance;
    if (epoch != port->twin_epoch) {
        drop_twin(port);
        g_clear_pointer(&port->last_reply, g_free);
        port->twin_epoch = epoch;
    }
    if (connection == port->noted_connection || !instance->life)
        return;
    if (port->noted_connection)
        pn_instance_note(instance, "robot_disconnected", NULL);
    if (connection)
        pn_instance_note(instance, "robot_connected", NULL);
    port->noted_connection = connection;
}

int64_t pn_port_serve(pn_port *port, pn_mode mode) {
    pn_instance *instance = port->instance;
    const cJSON *record = instance->record.json; /* a guard that pauses replaces it */
    int64_t began_us = g_get_monotonic_time();
    for (int64_t now_us = began_us; now_us < began_us + SLICE_US && instance->record.json == record;
         now_us = g_get_monotonic_time()) {
        int64_t due_us = PN_ASLEEP;
        pthread_mutex_lock(&port->lock);
        if (!instance->life || pn_life_cause(instance->life))
            pn_port_dismiss(port, instance->deleted ? "the instance was deleted"
                                                    : "the instance has faulted");
        g_autofree pn_link_step *step = next_step(port, mode, now_us, &due_us);
        bool armed = port->armed;
        int64_t epoch = port->epoch;
        int64_t connection = port->controller ? port->counts[PN_CONNECTIONS] : 0;
        pthread_mutex_unlock(&port->lock);

        catch_up(port, epoch, connection);
        if (!step)
            return due_us;
        deliver(port, step, take_step(port, step, armed), epoch, connection, now_us);
    }
    return g_get_monotonic_time();
}
