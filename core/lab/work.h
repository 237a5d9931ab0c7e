/* Work for the lab's flat-out workers, which share their time evenly among all pieces of work and
 * flat-out instances. */
#pragma once

#include "core/lab/lab.h"

typedef struct pn_work pn_work;

/* Does a slice of the work, from microseconds to some tens of milliseconds long. Several workers
 * may call it at once, each with its own `worker` from 0 to the `workers` setting less one, and
 * with no lock held or taken between slices. Returns false if there is nothing to do for now. */
typedef bool pn_slice(void *context, int worker);

/* The work starts awake. */
pn_work *pn_lab_add_work(pn_lab *lab, pn_slice *slice, void *context);

/* Call when there is more to do; a slice may. No wake is lost to a slice that is giving up. */
void pn_work_wake(pn_work *work);

/* Waits for the slices under way, so no slice of this work may call it. */
void pn_work_remove(pn_work *work);

/* Counts memory against the lab's limit until it is released. PN_TOO_LARGE if it does not fit. */
bool pn_lab_reserve(pn_lab *lab, size_t bytes, pn_error *error);
void pn_lab_release(pn_lab *lab, size_t bytes);

/* What is left: the `byte_limit` for a new life. */
size_t pn_lab_room(pn_lab *lab);

/* PN_NO_SPACE while the disk or the quota is full. Ask before storing anything large. */
bool pn_lab_has_space(pn_lab *lab, pn_error *error);

/* The job queue, which the lab opens after its instances and closes before them. */
typedef struct pn_queue pn_queue;
pn_queue *pn_lab_queue(pn_lab *lab);
