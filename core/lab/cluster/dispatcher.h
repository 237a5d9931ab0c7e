/* The daemon's side of wire.h: one thread that lends the tasks of running jobs to workers on other
 * machines, and calls back those that it hears nothing of. */
#pragma once

#include "core/lab/jobs/queue.h"

pn_dispatcher *pn_dispatcher_open(const pn_nats_settings *settings, pn_error *error);
void pn_dispatcher_close(pn_dispatcher *self);

/* Between the two, the dispatcher may use the run at any time. */
void pn_dispatcher_attach(pn_dispatcher *self, pn_run *run);
void pn_dispatcher_detach(pn_dispatcher *self, pn_run *run);

void pn_dispatcher_measure(pn_dispatcher *self, pn_lab_statistics *statistics);
