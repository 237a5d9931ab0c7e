/* What the files of the lab share about the lab itself. */
#pragma once

#include "core/lab/pool.h"
#include "core/lab/source.h"
#include "core/store/models/catalogue.h"

typedef struct pn_instance pn_instance;
typedef struct pn_queue pn_queue;

struct pn_lab {
    pn_lab_settings settings;
    pn_store *store;
    pn_catalogue *catalogue;
    pn_pool *live;       /* paced and remote lives */
    pn_pool *background; /* flat-out lives and jobs, which give way to everything else */
    pn_pool *keepers;    /* writing to the store */
    pn_work *housekeeping;
    pn_source *feed;
    pn_queue *queue;

    atomic_bool stopping, disk_full;
    atomic_llong wanted_bytes; /* by the write that found the disk full */
    pthread_mutex_t tidying;   /* one thread at a time makes room */

    bool told_of_disk; /* these two are for housekeeping alone */
    int64_t trash_due_us;

    pthread_mutex_t lock; /* of what follows; no other is taken under it */
    pthread_cond_t receipt_done;
    GTree *instances;     /* by name; NULL for a name that is being taken */
    GHashTable *receipts; /* the keys of the requests under way */
    size_t memory_bytes;
    pn_lab_statistics totals;
};

/* Adds to one of the lab's totals. */
#define PN_COUNT_UP(lab, total, amount)                                                            \
    do {                                                                                           \
        PN_LOCKED(&(lab)->lock);                                                                   \
        (lab)->totals.total += (amount);                                                           \
    } while (0)

/* ---- lab.c ---- */

/* Counts memory against the lab's limit until it is released. PN_TOO_LARGE if it does not fit. */
bool pn_lab_reserve(pn_lab *lab, size_t bytes, pn_error *error);
void pn_lab_release(pn_lab *lab, size_t bytes);

/* What is left: the `byte_limit` for a new life. */
size_t pn_lab_room(pn_lab *lab);

/* PN_UNAVAILABLE once the lab is stopping. */
bool pn_lab_goes_on(pn_lab *lab, pn_error *error);

/* ---- registry.c ---- */

/* A reference to the named instance, or PN_NOT_FOUND. */
pn_instance *pn_lab_find(pn_lab *lab, const char *name, pn_error *error);

/* References to up to `most` instances by name, after the name `after` unless that is NULL. */
GPtrArray *pn_lab_all(pn_lab *lab, const char *after, int most);

/* Keeps a name and a place under the limit, until it is registered or given up. */
bool pn_lab_claim(pn_lab *lab, const char *name, pn_error *error);
void pn_lab_register(pn_lab *lab, pn_instance *instance);
void pn_lab_unregister(pn_lab *lab, const char *name);

/* ---- housekeeping.c ---- */

pn_slice pn_lab_keep_house;

/* Thins checkpoints until so many more bytes fit. PN_NO_SPACE if they still do not. */
bool pn_lab_find_space(pn_lab *lab, int64_t bytes, pn_error *error);

/* Holds every life until so many bytes fit, as no life may run on without its records. */
void pn_lab_run_out(pn_lab *lab, int64_t bytes);

/* ---- jobs/queue.c ---- */

pn_queue *pn_queue_open(pn_lab *lab, pn_error *error);
void pn_queue_interrupt(pn_queue *queue);
void pn_queue_close(pn_queue *queue);
void pn_queue_measure(pn_queue *queue, pn_lab_statistics *statistics);
