/* A worker's side of wire.h: threads that take tasks from the queue and send back outcomes. */
#pragma once

#include "core/lab/cluster/settings.h"

typedef struct pn_worker pn_worker;

/* While it is open, this is where the process's bodies find their models. */
pn_worker *pn_worker_open(const pn_nats_settings *settings, int threads, pn_error *error);

/* Call it each second. Fails if the daemon refuses this build; no daemon at all is no failure. */
bool pn_worker_greet(pn_worker *self, pn_error *error);

/* Tasks under way go back to the queue. */
void pn_worker_close(pn_worker *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_worker, pn_worker_close)
