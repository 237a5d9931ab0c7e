/* What a daemon and its workers say to one another through NATS.
 *
 *   NAME.any.hello        a worker, each second: {"id", "threads", "build"}. An empty reply accepts
 *                         it; any other is the daemon's build
 *   NAME.BUILD.tasks.any  a pn_slip, in a JetStream work queue. It is delivered again if its worker
 *                         falls silent
 *   NAME.BUILD.fetch      "OFFSET KEY". The reply is a pn_slip and a piece of a packed archive,
 * that of plan/RUN, round/RUN/ROUND or model/REFERENCE; or else empty NAME.BUILD.busy       a
 * pn_slip with the task's share. An empty reply means: drop the task NAME.BUILD.done       a
 * pn_slip and a piece of the packed outcome
 *
 * 1. BUILD is a hash of all that decides a life's bits, so builds that differ share no subject.
 * 2. The daemon alone knows what is to be done. The server may lose everything at any time. */
#pragma once

#include <nats/nats.h>

#include "core/lab/cluster/settings.h"
#include "core/lab/sync.h"

enum { PN_PIECE_SIZE = 512 * 1024, PN_BEAT_US = 1000000 };

typedef struct {
    uint64_t run;
    int64_t round, index;
    double share;
    uint64_t offset, size; /* of the piece that follows, and of the whole */
} pn_slip;

typedef struct {
    natsConnection *connection;
    jsCtx *stream;
    char *name, *build, *prefix, *queue; /* `queue` names both the stream and its consumer */
    atomic_bool interrupted;             /* set at each reconnection */
} pn_wire;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsMsg, natsMsg_Destroy)

/* A server that is not there is waited for, now and later; one that refuses is an error. */
pn_wire *pn_wire_open(const pn_nats_settings *settings, pn_error *error);
void pn_wire_close(pn_wire *wire);
bool pn_wire_is_up(const pn_wire *wire);

/* NAME.BUILD.LAST. Free with g_free. */
char *pn_wire_subject(const pn_wire *wire, const char *last);

/* Sends the slip with the piece of `whole` that starts at its offset. */
void pn_wire_send_piece(pn_wire *wire, const char *subject, pn_slip slip, GBytes *whole);

/* False if the message is too short to start with one. */
bool pn_slip_read(const natsMsg *message, pn_slip *slip);

/* Adds the message's piece if it is the next one. True once `pieces` holds the whole. */
bool pn_pieces_add(GByteArray *pieces, const natsMsg *message);
