#include "api/ws/robot.h"

#include <libwebsockets.h>
#include <math.h>

#include "api/http/text.h"
#include "api/server.h"
#include "api/ws/robot_messages.h"
#include "core/life/life.h"

enum { HELLO_US = 10000000 };

typedef struct {
    pn_sockets *sockets;
    pn_socket *socket;
    pn_link *link;
    pn_channel_order order;
    double *input; /* NULL until the handshake is done */
    bool binary;   /* as its latest step was */
    int64_t expiry_us, heartbeat_us;
    lws_sorted_usec_list_t deadline;
} robot;

static void send_text(robot *self, GString *message) {
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(message);
    pn_socket_send(self->socket, bytes);
    if (pn_socket_backlog(self->socket) > PN_MIB)
        pn_socket_finish(self->socket, "the robot does not read its replies");
}

/* Takes `value`. */
static void send_json(robot *self, cJSON *value) {
    GString *message = pn_message_begin(false);
    pn_text_json(message, value);
    cJSON_Delete(value);
    send_text(self, message);
}

static cJSON *of_type(const char *type) {
    cJSON *message = cJSON_CreateObject();
    pn_json_set_text(message, "type", type);
    return message;
}

static cJSON *error_of(const char *detail, const char *pointer, int64_t seq) {
    cJSON *message = of_type("error");
    pn_json_set_text(message, "detail", detail);
    if (*pointer)
        pn_json_set_text(message, "pointer", pointer);
    if (seq >= 0)
        pn_json_set_number(message, "seq", (double)seq);
    return message;
}

/* The link goes at once, as a socket that is closing may linger. */
static void hang_up(robot *self, cJSON *error) {
    cJSON_AddTrueToObject(error, "fatal");
    send_json(self, error);
    pn_socket_finish(self->socket, "see the error");
    g_clear_pointer(&self->link, pn_link_close);
    lws_sul_cancel(&self->deadline);
}

static void on_deadline(lws_sorted_usec_list_t *timer) {
    robot *self = lws_container_of(timer, robot, deadline);
    cJSON *error = error_of(
        self->input ? "nothing came within the heartbeat" : "no hello came in time", "", -1);
    cJSON_AddTrueToObject(error, "retry");
    hang_up(self, error);
}

static void expect_within(robot *self, int64_t wait_us) {
    if (wait_us)
        lws_sul_schedule(pn_socket_service(self->socket), 0, &self->deadline, on_deadline, wait_us);
    else
        lws_sul_cancel(&self->deadline);
}

static int64_t microseconds(const cJSON *terms, const char *key) {
    return llround(fmax(pn_json_number(terms, key), 0) * 1e6);
}

static void greet(robot *self, cJSON *hello) {
    const cJSON *terms = pn_link_terms(self->link);
    pn_error error;
    if (!pn_hello_read(hello, terms, &self->order, &error)) {
        hang_up(self, error_of(error.detail, error.pointer, -1));
        return;
    }
    self->input = g_new0(double, PN_INPUT_OBSERVATION + self->order.observation_count);
    self->expiry_us = microseconds(terms, "expiry_s");
    self->heartbeat_us = microseconds(terms, "heartbeat_s");
    int64_t tick = pn_link_control(self->link, pn_sockets_poke, self->sockets);
    send_json(self, pn_welcome_make(terms, &self->order, tick));
}

/* A message that is of no use is refused in its turn, and the link goes on. */
static void take_message(robot *self, const void *data, size_t size, bool binary) {
    pn_error error;
    g_autoptr(cJSON) json = binary ? NULL : pn_json_parse(data, size, &error);
    const char *type = pn_json_text(json, "type");
    pn_robot_step step = {-1, 0, self->input};
    bool usable = false;
    if (!self->input) {
        if (g_strcmp0(type, "hello") == 0)
            greet(self, json);
        else
            hang_up(self, error_of(json || binary ? "the first message must be a \"hello\""
                                                  : error.detail,
                                   "", -1));
        return;
    }
    if (g_strcmp0(type, "heartbeat") == 0) {
        send_json(self, of_type("heartbeat"));
        return;
    }
    if (binary)
        usable = pn_step_read_binary(data, size, &self->order, &step, &error);
    else if (g_strcmp0(type, "step") == 0)
        usable = pn_step_read_json(json, &self->order, &step, &error);
    else if (json)
        pn_fail(&error, PN_INVALID, "\"type\" must be \"step\" or \"heartbeat\"");
    self->binary = usable ? binary : self->binary;
    pn_link_send(self->link, step.seq, usable ? step.input : NULL, error.detail,
                 step.round_trip_us);
}

static void robot_receive(void *context, const void *data, size_t size, bool binary) {
    robot *self = context;
    if (self->link)
        take_message(self, data, size, binary);
    if (self->link)
        expect_within(self, self->heartbeat_us);
}

static void pass_on(robot *self, const pn_link_reply *reply) {
    if (reply->kind == PN_REPLY_ACTION || reply->kind == PN_REPLY_SHADOW) {
        GString *message = pn_message_begin(self->binary);
        pn_action_write(message, reply, &self->order, self->expiry_us, self->binary);
        send_text(self, message);
    } else if (reply->kind == PN_REPLY_REFUSED) {
        send_json(self, error_of(reply->detail, "", reply->seq));
    } else if (reply->kind == PN_REPLY_CLOSED) {
        hang_up(self, error_of(reply->detail, "", -1));
    } else {
        send_json(self, of_type(reply->kind == PN_REPLY_ARMED ? "armed" : "disarmed"));
    }
}

static void robot_poke(void *context) {
    robot *self = context;
    while (self->link) {
        g_autofree pn_link_reply *reply = pn_link_receive(self->link);
        if (!reply)
            break;
        pass_on(self, reply);
    }
}

static void robot_open(void *context, pn_socket *socket) {
    robot *self = context;
    self->socket = socket;
    expect_within(self, HELLO_US);
}

static void robot_close(void *context) {
    robot *self = context;
    lws_sul_cancel(&self->deadline);
    g_clear_pointer(&self->link, pn_link_close);
    pn_channel_order_clear(&self->order);
    g_free(self->input);
    g_free(self);
}

bool pn_call_attach_robot(pn_call *call, pn_error *error) {
    static const pn_socket_kind kind = {robot_open, robot_close, robot_receive, robot_poke};
    pn_link *link = pn_lab_link(call->lab, call->request.name, error);
    if (!link)
        return false;
    robot *self = g_new(robot, 1);
    *self = (robot){call->api->sockets, .link = link};
    return pn_call_upgrade(call, &kind, self, error);
}
