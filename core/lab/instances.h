/* What can be done with instances. Beside each operation stands the table of its request's fields;
 * one without a table takes none. All but create, list, import and the trash need `name`.
 *
 * A status is {"name", "id", "state", "reason" (null, or why it is faulted or the lab paused it),
 * "tick", "age_s", "tick_s", "episodes", "neurons", "synapses": {"potential", "functional"},
 * "speed", "advance_to_s" (or null), "next_perturbation_s" (or null), "recovering", "guards",
 * "notes", "origin", "body", "branch", "created", "memory_bytes"}. Reading it waits for no life,
 * except one that is still catching up after a crash. */
#pragma once

#include "core/lab/lab.h"
#include "core/life/life.h"

/* These reply with a status. */
pn_operation pn_lab_create; /* pn_create_params */
pn_operation pn_lab_read;
pn_operation pn_lab_change; /* pn_change_params; `guards` is merged */
pn_operation pn_lab_pause;  /* also ends an advance */
pn_operation pn_lab_resume;
pn_operation pn_lab_advance; /* pn_advance_params; follow it with pn_lab_wait for ?wait= */
pn_operation pn_lab_fork;    /* pn_fork_params; the status is the fork's */
pn_operation pn_lab_restore; /* pn_restore_params */
pn_operation pn_lab_import;  /* pn_import_params, and `upload`, which may be any bytes */

/* The status once no advance or recovery is under way, or after so long. */
cJSON *pn_lab_wait(pn_lab *lab, const char *name, int64_t wait_us, pn_error *error);

pn_operation pn_lab_list; /* pn_page_params; statuses by name */

/* {"description", "populations": [{"name", "kind", "first", "size"}], "projections": [{"name",
 * "rule", "synapses"}], "observations", "actions", "metrics": [{"name", "unit", "help"}],
 * "properties", "period_s", "scene", "pose"} */
pn_operation pn_lab_describe;

pn_operation pn_lab_hash;    /* {"tick", "hash"} */
pn_operation pn_lab_history; /* pn_history_params; {"age_s": [...], METRIC: [...]}, all columns */

/* pn_page_params; the journal, oldest first, as {"id", "tick", "age_s", "kind", "time", "detail"}.
 */
pn_operation pn_lab_events;

/* A checkpoint is {"id", "name" (or null), "tick", "age_s", "branch", "bytes", "created"}. */
pn_operation pn_lab_checkpoint;        /* pn_checkpoint_params */
pn_operation pn_lab_checkpoints;       /* pn_page_params */
pn_operation pn_lab_delete_checkpoint; /* `item` is its name; replies {} */

/* `fields` is one perturbation, which gives one object, or an array, which gives {"items"}. */
pn_operation pn_lab_perturb;
pn_operation pn_lab_preview;       /* the dry run */
pn_operation pn_lab_perturbations; /* pn_page_params */
pn_operation pn_lab_cancel;        /* `item` is the id; replies {} */

/* An entry of the trash is {"id", "name", "tick", "deleted", "expires"}. */
pn_operation pn_lab_delete;   /* replies with the entry */
pn_operation pn_lab_trash;    /* pn_page_params */
pn_operation pn_lab_undelete; /* `item` is the id; pn_undelete_params; replies with a status */
pn_operation pn_lab_purge;    /* `item` is the id; replies {} */

extern const pn_param pn_create_params[], pn_change_params[], pn_advance_params[], pn_fork_params[],
    pn_restore_params[], pn_import_params[], pn_history_params[], pn_checkpoint_params[],
    pn_undelete_params[], pn_synapse_params[], pn_export_params[];

/* pn_export_params; the bytes that pn_lab_import takes. */
GBytes *pn_lab_export(pn_lab *lab, const pn_request *request, pn_error *error);

typedef struct {
    int64_t tick;
    size_t count;
    uint32_t *projection, *pre, *post; /* `projection` indexes the names */
    float *weight, *theta;             /* theta is NaN unless the projection rewires */
    char **projection_names;           /* NULL-ended */
} pn_synapse_table;

/* pn_synapse_params. */
pn_synapse_table *pn_lab_synapses(pn_lab *lab, const pn_request *request, pn_error *error);
void pn_synapse_table_free(pn_synapse_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_synapse_table, pn_synapse_table_free)

/* A copy of the instance's life, now or at a past age. */
pn_life *pn_lab_copy_life(pn_lab *lab, const char *name, pn_duration age, pn_error *error);

/* The instance's id and clock. */
bool pn_lab_clock(pn_lab *lab, const char *name, int64_t *id, pn_clock *clock, pn_error *error);

/* Adds an event to the instance's journal, if there is such an instance. */
void pn_lab_note(pn_lab *lab, const char *name, const char *kind, const cJSON *detail);

/* The JSON Schema of `guards`. */
cJSON *pn_guards_schema(void);
