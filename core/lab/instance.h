/* An instance: a life that the lab hosts.
 *
 * Terms. To *hold* an instance is to have its life to oneself: a worker holds it for a slice of a
 * millisecond or two, a request for as long as it needs. Its *view* is what the last holder
 * published, which anybody may read without waiting. Its *mode* says which work moves it.
 *
 * 1. A change is committed while the instance is held, before it is made and before its reply.
 * 2. Events that nobody was promised wait in `events`, and go with the next commit in their order.
 * 3. The stored progress never passes an event or a robot's input that is not stored.
 * 4. While it recovers, its view shows the tick that it is catching up to, and a request that holds
 *    it first completes the recovery.
 * 5. Locks are taken in the order storage, life, then any one of the view, the store and the lab.
 */
#pragma once

#include "core/lab/internal.h"
#include "core/lab/record.h"
#include "core/lab/telemetry.h"
#include "core/store/retrace.h"

typedef struct pn_port pn_port;

typedef enum { PN_RUNNING, PN_PAUSED, PN_WAITING, PN_BROKEN } pn_instance_phase;
typedef enum { PN_RESTING, PN_PACED, PN_FLAT_OUT, PN_LINKED } pn_mode;

typedef struct {
    pn_clock clock;
    int64_t branch, episodes, next_perturbation;
    int64_t stored_tick; /* all before it is stored that a replay needs */
    size_t potential, functional, bytes;
    uint32_t neurons;
    const char *body;
    bool recovering, remote, driven; /* by a robot */
    char fault[256];
} pn_view;

/* A saved life on its way to the store. */
typedef struct {
    pn_checkpoint checkpoint;
    GBytes *saved;
} pn_snapshot;

struct pn_instance {
    pn_lab *lab;
    int64_t id;
    char *name;
    atomic_int references;
    pn_work *paced, *flat_out, *upkeep;
    pn_port *port; /* of a remote life, else NULL */

    pthread_mutex_t storage; /* held while its checkpoints are written or moved */

    pthread_mutex_t lock; /* of the life and what follows */
    atomic_int wanted;    /* by so many requests, which workers give way to */
    pn_life *life;        /* NULL if it is deleted or could not be loaded */
    size_t reserved_bytes;
    pn_telemetry telemetry;
    pn_retrace *recovery;
    int64_t recovery_tick, stored_ordinal;
    int64_t branch, seq, stored_tick;
    GArray *events;     /* pn_event */
    GByteArray *inputs; /* of the steps from `first_input_tick` to the present */
    int64_t first_input_tick;
    pn_stride stride;
    int64_t anchor_us, anchor_tick; /* of its pace; 0 to set anew */
    int64_t health_due_us, progress_due_us;
    int64_t flush_due_us, checkpoint_due_us, upkeep_due_us;
    int64_t effort_us; /* since the last checkpoint */
    pn_snapshot alarm; /* that a guard, or a change of platform, called for */
    int64_t next_alarm_us;

    pthread_mutex_t view_lock; /* these change under both locks, and are read under either */
    pthread_cond_t view_changed;
    pn_record record;
    pn_view view;
    bool deleted;

    pn_position progress; /* as stored; for housekeeping alone */
};

/* ---- instance.c ---- */

/* Takes the record, and the life with its reserved memory. The caller holds the instance. */
pn_instance *pn_instance_new(pn_lab *lab, const char *name, pn_life *life, pn_record record);
pn_instance *pn_instance_ref(pn_instance *self);
void pn_instance_unref(pn_instance *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_instance, pn_instance_unref)

/* Holds it as it is; holds it with a life that is up to date; or holds it if that takes no wait. */
void pn_instance_lock(pn_instance *self);
bool pn_instance_hold(pn_instance *self, pn_error *error);
bool pn_instance_try(pn_instance *self);

/* Publishes the view, and wakes the work that its mode needs unless that is `own`. */
pn_mode pn_instance_leave(pn_instance *self, const pn_work *own);

/* A reference to an instance that is held to the end of the block. */
typedef pn_instance pn_held;
pn_held *pn_lab_hold(pn_lab *lab, const char *name, pn_error *error);
void pn_held_release(pn_held *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_held, pn_held_release)

pn_position pn_instance_position(const pn_instance *self);

/* Frees the life, and so stops all work on it. */
void pn_instance_drop_life(pn_instance *self);

/* ---- status.c ---- */

/* For the holder. Synapses are counted only if `thorough`. */
pn_view pn_instance_look(const pn_instance *self, bool thorough);
void pn_instance_publish(pn_instance *self, bool thorough);
pn_mode pn_instance_mode(const pn_instance *self);
cJSON *pn_instance_describe(const pn_instance *self, const pn_record *record, const pn_view *view);

/* For anybody. */
pn_view pn_instance_view(pn_instance *self);
cJSON *pn_instance_status(pn_instance *self);
pn_instance_phase pn_instance_state(pn_instance *self);
void pn_instance_announce(pn_instance *self, const char *change);
void pn_instance_wake_waiters(pn_instance *self);

/* ---- ledger.c: for the holder ---- */

cJSON *pn_event_json(const pn_event *event, const pn_clock *clock);

/* Adds an event, and takes its detail, which may be NULL. */
void pn_instance_note(pn_instance *self, const char *kind, cJSON *detail);
void pn_instance_on_event(void *telemetry, const pn_life_event *event);

/* What one transaction stores, beside the waiting events, the inputs and the progress. */
typedef struct {
    const char *kind; /* of an event, or NULL */
    const cJSON *detail;
    pn_event_role role;
    const pn_record *record; /* or NULL */
    pn_receipt receipt;
    const cJSON *reply;
    bool lazily;
    bool (*first)(pn_instance *self, void *context, pn_error *error); /* may be NULL */
    void *context;
} pn_commit;

bool pn_instance_commit(pn_instance *self, const pn_commit *commit, pn_error *error);

/* Stores what is waiting. A full disk holds the lab's lives. */
void pn_instance_flush(pn_instance *self);

/* Takes the record. The view is a thorough look at the life as it is now. */
void pn_instance_set_record(pn_instance *self, pn_record *record, pn_view view);

/* Commits changes to the record, with an event of that kind, and replies with the status. */
cJSON *pn_instance_amend(pn_instance *self, const cJSON *changes, const char *kind,
                         pn_receipt receipt, pn_error *error);

/* Commits a change to the life that is known to succeed, and makes it. */
bool pn_instance_change(pn_instance *self, const char *kind, const cJSON *detail,
                        pn_receipt receipt, const cJSON *reply, pn_error *error);

/* ---- pacing.c ---- */

pn_slice pn_instance_run_paced, pn_instance_run_flat_out;

/* For the holder. Sets the life's observer, until pn_telemetry_finish; and runs it towards `tick`,
 * but no further than the next look of a guard. */
void pn_instance_watch(pn_instance *self);
void pn_instance_run(pn_instance *self, int64_t tick);

/* ---- keeping.c ---- */

pn_slice pn_instance_upkeep;

/* For the holder. Notes that the life has changed, at that cost; and wakes the upkeep if need be.
 */
void pn_instance_touch(pn_instance *self, int64_t effort_us);
void pn_instance_plan_upkeep(pn_instance *self, pn_mode mode);
pn_snapshot pn_instance_snapshot(pn_instance *self, const char *cause);

/* Stores a snapshot's blob, which lasts only if a checkpoint is then added. */
bool pn_snapshot_upload(pn_lab *lab, pn_snapshot *snapshot, pn_error *error);
void pn_snapshot_clear(pn_snapshot *snapshot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pn_snapshot, pn_snapshot_clear)

/* Under `storage`. Sets `reply`, unless that is NULL, and stores it with the receipt. */
bool pn_instance_store_snapshot(pn_instance *self, pn_snapshot *snapshot, pn_receipt receipt,
                                cJSON **reply, pn_error *error);

/* Stores what is waiting, and a checkpoint if one is due, or with a `cause` if anything changed. */
void pn_instance_keep(pn_instance *self, const char *cause);

cJSON *pn_checkpoint_json(const pn_checkpoint *checkpoint, int64_t tick_us);

/* ---- loading.c ---- */

bool pn_lab_load_instances(pn_lab *lab, pn_error *error);

/* A held instance from its row. One that cannot be loaded has no life, and says why in its view. */
pn_instance *pn_instance_load(pn_lab *lab, int64_t id, const char *name, const cJSON *record);

/* For the holder. Catches up by so many ticks; and marks the journal if the life was saved on
 * another platform. */
void pn_instance_recover(pn_instance *self, int64_t ticks);
void pn_instance_note_platform(pn_instance *self, const char *earlier, bool inexact);

/* ---- past.c ---- */

/* A life of the instance's that is being retraced, with its memory reserved. */
typedef struct {
    pn_lab *lab;
    pn_life *life;
    pn_retrace *retrace;
    pn_position at;
    size_t reserved_bytes;
} pn_past;

/* The life at an age, which is at `key` of the request; by default the present.
 * It can be run on to the age `to`, unless that is NULL. */
bool pn_past_open(pn_past *past, pn_instance *self, pn_duration age, const char *key,
                  const pn_duration *to, pn_error *error);

/* Runs it towards `tick`, and gives up if the lab stops or `enough`, which may be NULL, is set. */
bool pn_past_run(pn_past *past, int64_t tick, const bool *enough, pn_error *error);
void pn_past_clear(pn_past *past);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pn_past, pn_past_clear)

/* ---- link/port.c ---- */

pn_port *pn_port_new(pn_instance *instance);
void pn_port_free(pn_port *port);

/* For the holder: answers what the robot has sent, and returns when to come back. */
int64_t pn_port_serve(pn_port *port, pn_mode mode);

/* Whether an armed robot is connected. */
bool pn_port_is_driven(pn_port *port);
