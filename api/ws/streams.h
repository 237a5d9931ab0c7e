/* Streams: the lab's taps, fanned out to WebSockets (invariant 8).
 *
 * A channel is one topic of one instance. It has a single tap however many viewers it has, and each
 * batch is encoded once for each format. A viewer whose queue is full misses the batch and is told
 * of the gap later. While no viewer has room the tap is not read, and the life stops recording. */
#pragma once

#include "api/http/route.h"

typedef struct pn_streams pn_streams;

pn_streams *pn_streams_new(void);

/* After the sockets have stopped. */
void pn_streams_free(pn_streams *streams);

/* For handlers. The connection becomes a stream of the call's instance, with bit t of `topics` for
 * each pn_topic t, or of the lab's feed. */
bool pn_call_stream_instance(pn_call *call, unsigned topics, bool binary, pn_error *error);
bool pn_call_stream_lab(pn_call *call, pn_error *error);
