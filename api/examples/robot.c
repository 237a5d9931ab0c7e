/* A small robot: a point that is pushed to and fro, on the channels of the cart-pole. It speaks the
 * binary form of the link in lock-step, and prints its round-trip times.
 *
 *     cc robot.c -lwebsockets -o robot
 *     PERENNIAL_TOKEN=... ./robot HOST PORT INSTANCE STEPS */
#include <libwebsockets.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEP = 1, ACTION = 2, TERMINATED = 1, OBSERVATIONS = 4 };

typedef struct {
    uint8_t code, flags;
    uint16_t count;
    uint32_t seq, microseconds;
    float values[1 + OBSERVATIONS]; /* the reward and the observation; or the action */
} message;

static const char hello[] = "{\"type\":\"hello\",\"actions\":[\"push\"],"
                            "\"observations\":[\"x\",\"x_dot\",\"theta\",\"theta_dot\"]}";

static struct {
    bool welcomed, done;
    long steps, taken;
    float position, speed;
    lws_usec_t sent_us;
    uint32_t *round_trips_us;
} robot;

static int send_bytes(struct lws *link, const void *data, size_t size,
                      enum lws_write_protocol form) {
    unsigned char buffer[LWS_PRE + sizeof hello];
    memcpy(buffer + LWS_PRE, data, size);
    return lws_write(link, buffer + LWS_PRE, size, form) < 0 ? -1 : 0;
}

/* This is where a real robot reads its sensors. */
static int send_step(struct lws *link) {
    bool strayed = robot.position < -2.4F || robot.position > 2.4F;
    if (strayed)
        robot.position = robot.speed = 0;
    const message step = {STEP,
                          strayed ? TERMINATED : 0,
                          OBSERVATIONS,
                          (uint32_t)robot.taken + 1,
                          robot.taken ? robot.round_trips_us[robot.taken - 1] : 0,
                          {strayed ? 0 : 1, robot.position, robot.speed, 0.05F, 0}};
    robot.sent_us = lws_now_usecs();
    return send_bytes(link, &step, sizeof step, LWS_WRITE_BINARY);
}

/* And this is where it drives its motors. A shadow is not to be applied. */
static void take_action(const void *data, size_t size) {
    message action = {0};
    memcpy(&action, data, size < sizeof action ? size : sizeof action);
    robot.round_trips_us[robot.taken++] = (uint32_t)(lws_now_usecs() - robot.sent_us);
    robot.speed += action.code == ACTION ? 0.2F * action.values[0] + 0.01F : 0;
    robot.position += 0.02F * robot.speed;
    robot.done = robot.taken == robot.steps;
}

static int add_token(struct lws *link, unsigned char **next, size_t room) {
    char value[256];
    int size = lws_snprintf(value, sizeof value, "Bearer %s", getenv("PERENNIAL_TOKEN"));
    return lws_add_http_header_by_token(link, WSI_TOKEN_HTTP_AUTHORIZATION, (unsigned char *)value,
                                        size, next, *next + room);
}

static int on_event(struct lws *link, enum lws_callback_reasons event, void *user, void *data,
                    size_t size) {
    (void)user;
    switch (event) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return add_token(link, data, size);
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        return lws_callback_on_writable(link) < 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return robot.welcomed ? send_step(link)
                              : send_bytes(link, hello, strlen(hello), LWS_WRITE_TEXT);
    case LWS_CALLBACK_CLIENT_RECEIVE:
        if (lws_frame_is_binary(link)) {
            take_action(data, size);
        } else if (!robot.welcomed && size > 17 && memcmp(data, "{\"type\":\"welcome\"", 17) == 0) {
            robot.welcomed = true;
        } else {
            fprintf(stderr, "%.*s\n", (int)size, (const char *)data);
            return 0;
        }
        return !robot.done && lws_callback_on_writable(link) < 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
    case LWS_CALLBACK_CLIENT_CLOSED:
        robot.done = true;
        return 0;
    default:
        return 0;
    }
}

static int by_time(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

int main(int count, char **arguments) {
    robot.steps = count == 5 ? strtol(arguments[4], NULL, 10) : 0;
    if (robot.steps < 1 || !getenv("PERENNIAL_TOKEN")) {
        fputs("Usage: PERENNIAL_TOKEN=... robot HOST PORT INSTANCE STEPS\n", stderr);
        return 2;
    }
    robot.round_trips_us = calloc((size_t)robot.steps, sizeof *robot.round_trips_us);
    char path[128];
    lws_snprintf(path, sizeof path, "/v1/instances/%s/robot", arguments[3]);
    lws_set_log_level(LLL_ERR, NULL);
    const struct lws_protocols protocols[] = {{"robot", on_event, 0, 65536}, {0}};
    struct lws_context *context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN, .protocols = protocols, .gid = -1, .uid = -1});
    robot.done = !lws_client_connect_via_info(
        &(struct lws_client_connect_info){.context = context,
                                          .address = arguments[1],
                                          .port = (int)strtol(arguments[2], NULL, 10),
                                          .path = path,
                                          .host = arguments[1]});
    while (!robot.done && lws_service(context, 0) >= 0)
        continue;
    lws_context_destroy(context);

    qsort(robot.round_trips_us, (size_t)robot.taken, sizeof *robot.round_trips_us, by_time);
    printf("%ld of %ld steps; round trip: median %u us, p99 %u us\n", robot.taken, robot.steps,
           robot.round_trips_us[robot.taken / 2], robot.round_trips_us[robot.taken * 99 / 100]);
    return robot.taken < robot.steps;
}
