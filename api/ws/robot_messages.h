/* The messages of the robot link, as docs/robots.md lays them out. Reading is safe on any bytes. */
#pragma once

#include "core/lab/link.h"

/* How a robot's order of channels maps to the body's. */
typedef struct {
    int observation_count, action_count;
    int *observations, *actions; /* the body's index of each of the robot's */
} pn_channel_order;

void pn_channel_order_clear(pn_channel_order *order);

/* Matches a `hello` to the link's terms, and refuses any difference. */
bool pn_hello_read(cJSON *hello, const cJSON *terms, pn_channel_order *order, pn_error *error);

/* The terms, with the channels in the robot's order. */
cJSON *pn_welcome_make(const cJSON *terms, const pn_channel_order *order, int64_t tick);

typedef struct {
    int64_t seq; /* -1 if even that could not be read */
    int64_t round_trip_us;
    double *input; /* the caller's, as for pn_life_feed */
} pn_robot_step;

bool pn_step_read_json(cJSON *message, const pn_channel_order *order, pn_robot_step *step,
                       pn_error *error);
bool pn_step_read_binary(const void *message, size_t size, const pn_channel_order *order,
                         pn_robot_step *step, pn_error *error);

/* Appends an action or a shadow to a message. */
void pn_action_write(GString *message, const pn_link_reply *reply, const pn_channel_order *order,
                     int64_t expiry_us, bool binary);
