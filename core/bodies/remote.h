/* A body at the far end of a link. It holds the latest input and action; the link's settings are
 * part of its description, but decide no bit of the life. */
#pragma once

#include "core/bodies/body.h"

enum { PN_LOCKSTEP, PN_REALTIME };
enum { PN_TERMINATED, PN_TRUNCATED }; /* its ends */

extern const char *const pn_link_mode_names[];

typedef struct {
    pn_body body;
    int mode;
    bool arming;
    int64_t heartbeat_us, expiry_us; /* 0 for none */
    double (*limits)[2];             /* of each action */

    /* State. */
    double *action; /* within the limits */
    int64_t end;    /* of the latest input */
} pn_remote;

/* NULL if the body is not remote. */
const pn_remote *pn_body_remote(const pn_body *body);

void pn_remote_receive(pn_body *body, double reward, int end, const double *observation);
