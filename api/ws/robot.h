/* A robot's WebSocket: its handshake and heartbeat, in front of a link (core/lab/link.h). */
#pragma once

#include "api/http/route.h"

pn_handler pn_call_attach_robot;
