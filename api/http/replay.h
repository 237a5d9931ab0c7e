/* A replay as a reply: nested JSON, an npz of flat names, or the steps alone as CSV. */
#pragma once

#include "api/http/route.h"
#include "core/lab/replay.h"

bool pn_reply_replay(pn_call *call, const pn_replay *replay, pn_error *error);
