/* The robot's side: control, the steps that it sends, and arming. */
#include <inttypes.h>
#include <string.h>

#include "core/lab/link/port.h"

enum { MOST_WAITING_STEPS = 1024 };

static pn_port *port_of(const pn_instance *instance, pn_error *error) {
    if (instance && !instance->port)
        pn_fail(error, PN_CONFLICT, "the body of \"%s\" is not remote", instance->name);
    return instance ? instance->port : NULL;
}

pn_link *pn_lab_link(pn_lab *lab, const char *name, pn_error *error) {
    g_autoptr(pn_held) instance = pn_lab_hold(lab, name, error);
    if (!port_of(instance, error))
        return NULL;
    pn_link *link = g_new(pn_link, 1);
    *link = (pn_link){pn_instance_ref(instance), instance->port};
    return link;
}

void pn_link_close(pn_link *link) {
    pn_port *port = link->port;
    pthread_mutex_lock(&port->lock);
    if (port->controller == link)
        pn_port_dismiss(port, NULL);
    pthread_mutex_unlock(&port->lock);
    pn_work_wake(link->instance->paced);
    g_queue_clear_full(&link->replies, g_free);
    pn_instance_unref(link->instance);
    g_free(link);
}

const cJSON *pn_link_terms(const pn_link *link) {
    return link->port->terms;
}

int64_t pn_link_control(pn_link *link, void (*notify)(void *context), void *context) {
    pn_port *port = link->port;
    pthread_mutex_lock(&port->lock);
    if (port->controller)
        g_queue_clear_full(&port->controller->replies, g_free);
    pn_port_dismiss(port, "another connection has taken control");
    link->notify = notify;
    link->context = context;
    port->controller = link;
    port->armed = !port->arming;
    port->last_seq = -1;
    port->counts[PN_CONNECTIONS]++;
    pthread_mutex_unlock(&port->lock);
    pn_work_wake(link->instance->paced);
    return pn_instance_view(link->instance).clock.tick;
}

/* The rewards of superseded steps were all earned by one action, so the life gets their mean. */
static void supersede(pn_port *port, pn_link_step *step) {
    g_autofree pn_link_step *older = g_queue_pop_head(&port->steps);
    if (!older)
        return;
    port->counts[PN_STEPS_SUPERSEDED]++;
    step->merged += older->merged;
    double *reward = &step->input[PN_INPUT_REWARD];
    *reward = *reward / step->merged + older->input[PN_INPUT_REWARD] / step->merged * older->merged;
    if (step->input[PN_INPUT_END] == PN_GOES_ON)
        step->input[PN_INPUT_END] = older->input[PN_INPUT_END];
}

/* Under the lock. Takes the step. */
static void admit(pn_port *port, pn_link_step *step) {
    bool fresh = step->seq > port->last_seq;
    if (step->flaw[0]) {
        port->counts[PN_STEPS_REFUSED]++;
    } else if (!fresh) {
        port->counts[PN_STEPS_REPEATED]++;
        step->repeat = true;
        if (step->seq < port->last_seq)
            g_snprintf(step->flaw, sizeof step->flaw,
                       "seq must rise, and %" PRId64 " comes after %" PRId64, step->seq,
                       port->last_seq);
    } else {
        port->counts[PN_STEPS_MISSING] += port->last_seq < 0 ? 0 : step->seq - port->last_seq - 1;
        port->last_seq = step->seq;
    }
    if (port->realtime && (step->flaw[0] || step->repeat)) {
        pn_link_reply *reply =
            step->repeat ? NULL : pn_port_reply(port, PN_REPLY_REFUSED, step->flaw);
        if (reply) {
            reply->seq = step->seq;
            pn_port_answer(port, reply);
        }
        g_free(step);
        return;
    }
    if (port->realtime)
        supersede(port, step);
    g_queue_push_tail(&port->steps, step);
    if (port->steps.length > MOST_WAITING_STEPS)
        pn_port_dismiss(port, "too many steps are waiting for their replies");
}

void pn_link_send(pn_link *link, int64_t seq, const double *input, const char *flaw,
                  int64_t round_trip_us) {
    pn_port *port = link->port;
    pn_link_step *step = g_malloc0(sizeof *step + port->input_size);
    *step = (pn_link_step){seq, g_get_monotonic_time(), 1};
    if (input)
        memcpy(step->input, input, port->input_size);
    else
        g_strlcpy(step->flaw, flaw, sizeof step->flaw);

    pthread_mutex_lock(&port->lock);
    if (port->controller == link && round_trip_us > 0)
        pn_port_time(port, PN_ROUND_TRIPS, round_trip_us);
    if (port->controller == link)
        admit(port, step);
    else
        g_free(step);
    bool at_once = port->armed && port->quick;
    pthread_mutex_unlock(&port->lock);
    if (at_once)
        pn_work_help(link->instance->paced);
    else
        pn_work_wake_at(link->instance->paced, 0);
}

pn_link_reply *pn_link_receive(pn_link *link) {
    PN_LOCKED(&link->port->lock);
    return g_queue_pop_head(&link->replies);
}

/* ---- Operations ---- */

static cJSON *status_of(pn_port *port) {
    static const char *const counts[] = {"connections", "answered", "superseded",      "missing",
                                         "repeated",    "refused",  "deadlines_missed"};
    static const char *const histograms[] = {"answer", "round_trip", "overrun"};
    cJSON *status = cJSON_CreateObject();
    PN_LOCKED(&port->lock);
    cJSON_AddBoolToObject(status, "connected", port->controller != NULL);
    cJSON_AddBoolToObject(status, "armed", port->armed);
    pn_json_set(status, "terms", cJSON_Duplicate(port->terms, true));
    cJSON *totals = cJSON_AddObjectToObject(status, "counts");
    for (int i = 0; i < PN_LINK_COUNT_KINDS; i++)
        pn_json_set_number(totals, counts[i], (double)port->counts[i]);
    cJSON *times = cJSON_AddObjectToObject(status, "histograms");
    for (int bin = 0; bin < PN_HISTOGRAM_BINS; bin++) {
        pn_json_append(times, "below_us", cJSON_CreateNumber(1 << bin));
        for (int i = 0; i < PN_HISTOGRAM_COUNT; i++)
            pn_json_append(times, histograms[i],
                           cJSON_CreateNumber((double)port->histograms[i][bin]));
    }
    return status;
}

cJSON *pn_lab_link_status(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_instance) instance = pn_lab_find(lab, request->name, error);
    return port_of(instance, error) ? status_of(instance->port) : NULL;
}

/* Disarming turns the actions that have not gone out yet into shadows. */
static bool switch_arming(pn_port *port, bool armed) {
    PN_LOCKED(&port->lock);
    if (!port->controller || port->armed == armed)
        return false;
    port->armed = armed;
    port->epoch++;
    for (const GList *each = port->controller->replies.head; each; each = each->next)
        if (((pn_link_reply *)each->data)->kind == PN_REPLY_ACTION)
            ((pn_link_reply *)each->data)->kind = PN_REPLY_SHADOW;
    pn_port_answer(port, pn_port_reply(port, armed ? PN_REPLY_ARMED : PN_REPLY_DISARMED, ""));
    return true;
}

/* The switch waits for neither the life nor the disk. */
static cJSON *set_armed(pn_lab *lab, const pn_request *request, bool armed, pn_error *error) {
    g_autoptr(pn_instance) instance = pn_lab_find(lab, request->name, error);
    if (!port_of(instance, error))
        return NULL;
    bool switched = switch_arming(instance->port, armed);
    g_autoptr(cJSON) status = status_of(instance->port);
    if (armed && !switched && !cJSON_IsTrue(pn_json_get(status, "connected"))) {
        pn_fail(error, PN_CONFLICT, "no robot is connected, so there is none to arm");
        return NULL;
    }
    pn_error ignored;
    const pn_commit commit = {armed ? "armed" : "disarmed", .receipt = request->receipt,
                              .reply = status};
    if (switched && pn_instance_hold(instance, &ignored)) {
        pn_instance_commit(instance, &commit, &ignored);
        pn_instance_leave(instance, NULL);
    }
    return g_steal_pointer(&status);
}

cJSON *pn_lab_arm(pn_lab *lab, const pn_request *request, pn_error *error) {
    return set_armed(lab, request, true, error);
}

cJSON *pn_lab_disarm(pn_lab *lab, const pn_request *request, pn_error *error) {
    return set_armed(lab, request, false, error);
}
