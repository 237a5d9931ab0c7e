/* The robot link of an instance with a remote body. */
#include "api/ws/robot.h"
#include "core/lab/link.h"

static const pn_route routes[] = {
    {"GET", "/v1/instances/{name}/robot", PN_OPERATOR, "A WebSocket for its robot.",
     .handle = pn_call_attach_robot, .flags = PN_ROUTE_SOCKET | PN_ROUTE_ROBOT},
    {"GET", "/v1/instances/{name}/link", PN_VIEWER, "The state and timing of its link.",
     pn_lab_link_status, .reply = "Link", .flags = PN_ROUTE_ROBOT},
    {"POST", "/v1/instances/{name}/arm", PN_OPERATOR, "Let the connected robot act.", pn_lab_arm,
     .reply = "Link"},
    {"POST", "/v1/instances/{name}/disarm", PN_OPERATOR, "Put it back in shadow mode.",
     pn_lab_disarm, .reply = "Link", .flags = PN_ROUTE_ROBOT},
    {0},
};

static const pn_member link_members[] = {
    {"connected", "boolean", "Whether a robot is in control."},
    {"armed", "boolean", "Whether it is sent actions, and the life moves."},
    {"terms", "object", "The mode, period, channels and limits that a robot is welcomed with."},
    {"counts", "object", "Of connections and of what became of steps, since the daemon started."},
    {"histograms", "object",
     "Counts by `below_us`: the daemon's time to `answer`, the `round_trip` that the robot "
     "reports, "
     "and the `overrun` of missed deadlines."},
    {0},
};

static const pn_shape shapes[] = {{"Link", link_members}, {0}};

const pn_routes pn_robot_routes = {"Robots", routes, shapes};
