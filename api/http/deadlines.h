/* Deadlines for connections. libmicrohttpd times only idleness, which a client that sends a byte
 * now and then outlasts; one thread here shuts down each socket whose time is up. */
#pragma once

#include <stdint.h>

#define PN_NO_DEADLINE INT64_MAX

typedef struct pn_deadlines pn_deadlines;
typedef struct pn_deadline pn_deadline;

pn_deadlines *pn_deadlines_start(void);
void pn_deadlines_stop(pn_deadlines *deadlines);

/* Remove a socket before it is closed. */
pn_deadline *pn_deadline_add(pn_deadlines *deadlines, int descriptor);
void pn_deadline_remove(pn_deadline *deadline);

/* `due_us` is on the clock of g_get_monotonic_time. */
void pn_deadline_set(pn_deadline *deadline, int64_t due_us);
