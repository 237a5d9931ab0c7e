#include "core/store/retrace.h"

#include <math.h>
#include <string.h>

#include "core/store/inputs.h"

struct pn_retrace {
    pn_store *store;
    pn_life *life;
    pn_position goal;
    GArray *checkpoints, *damaged, *changes;
    const pn_checkpoint *start;
    guint next_change;

    GBytes *inputs; /* of the ticks from `first_input` up to `end_input` */
    int64_t first_input, end_input;
};

static bool load_start(pn_retrace *self, int64_t from, pn_error *error) {
    pn_fail(error, PN_CONFLICT, "no checkpoint is kept from tick %" G_GINT64_FORMAT " or before",
            from);
    for (guint i = self->checkpoints->len; i-- > 0;) {
        const pn_checkpoint *checkpoint = &g_array_index(self->checkpoints, pn_checkpoint, i);
        if (checkpoint->at.branch != self->goal.branch || checkpoint->at.tick > from ||
            checkpoint->sealed)
            continue;
        if (pn_store_load_checkpoint(self->store, checkpoint, self->life, error)) {
            self->start = checkpoint;
            return true;
        }
        if (error->kind != PN_DAMAGED)
            return false;
        g_array_append_val(self->damaged, checkpoint->id);
    }
    return false;
}

pn_retrace *pn_retrace_new(pn_store *store, pn_life *life, pn_position goal, int64_t from,
                           pn_error *error) {
    g_autoptr(pn_retrace) self = g_new(pn_retrace, 1);
    *self = (pn_retrace){store, life, goal, pn_store_checkpoints(store, goal.instance, error),
                         g_array_new(false, false, sizeof(int64_t))};
    if (!self->checkpoints || !load_start(self, from, error))
        return NULL;
    self->changes = pn_store_changes(store, self->start->at, goal.tick, error);
    return self->changes ? g_steal_pointer(&self) : NULL;
}

void pn_retrace_free(pn_retrace *self) {
    if (!self)
        return;
    g_clear_pointer(&self->checkpoints, g_array_unref);
    g_clear_pointer(&self->changes, g_array_unref);
    g_array_unref(self->damaged);
    g_bytes_unref(self->inputs);
    g_free(self);
}

const pn_checkpoint *pn_retrace_start(const pn_retrace *self) {
    return self->start;
}

const GArray *pn_retrace_damaged(const pn_retrace *self) {
    return self->damaged;
}

bool pn_retrace_has_changes(const pn_retrace *self) {
    return self->changes->len > 0;
}

bool pn_retrace_check_exact(const pn_retrace *self, pn_error *error) {
    g_autofree char *platform = pn_life_platform(self->life);
    return strcmp(self->start->platform, platform) == 0 ||
           self->start->at.tick == self->goal.tick ||
           pn_fail(error, PN_CONFLICT,
                   "that time was lived on \"%s\", and \"%s\" would give other bits",
                   self->start->platform, platform);
}

bool pn_change_apply(pn_life *life, const char *kind, const cJSON *detail, pn_error *error) {
    if (strcmp(kind, "perturbation") == 0) {
        g_autoptr(cJSON) views = pn_life_perturb(life, pn_json_get(detail, "request"), error);
        return views != NULL;
    }
    double id = pn_json_number(detail, "id");
    if (strcmp(kind, "cancel") == 0 && fabs(id) < 0x1p53)
        return pn_life_cancel(life, (int64_t)id, error);
    guint64 seed = 0;
    if (strcmp(kind, "reseed") != 0 || !pn_json_text(detail, "seed") ||
        !g_ascii_string_to_unsigned(pn_json_text(detail, "seed"), 10, 0, G_MAXUINT64, &seed, NULL))
        return pn_fail(error, PN_DAMAGED, "it is not a known change");
    pn_life_reseed(life, seed);
    return true;
}

static const pn_event *next_change(const pn_retrace *self) {
    return self->next_change < self->changes->len
               ? &g_array_index(self->changes, pn_event, self->next_change)
               : NULL;
}

static bool make_due_changes(pn_retrace *self, pn_error *error) {
    int64_t now = pn_life_clock(self->life)->tick;
    for (const pn_event *change = NULL; (change = next_change(self)) && change->tick <= now;) {
        self->next_change++;
        g_autoptr(cJSON) detail = pn_json_parse(change->detail, strlen(change->detail), error);
        if (!detail || !pn_change_apply(self->life, change->kind, detail, error))
            return pn_fail(error, PN_DAMAGED,
                           "event %" G_GINT64_FORMAT " of the journal cannot be repeated: %s",
                           change->seq, error->detail);
    }
    return true;
}

static bool take_fed_step(pn_retrace *self, pn_error *error) {
    const pn_clock *clock = pn_life_clock(self->life);
    if (!self->inputs || clock->tick >= self->end_input) {
        pn_position at = {self->goal.instance, self->goal.branch, clock->tick};
        g_bytes_unref(self->inputs);
        self->inputs =
            pn_store_inputs(self->store, at, &self->first_input, &self->end_input, error);
        if (!self->inputs && error->kind == PN_NOT_FOUND)
            error->kind = PN_CONFLICT;
        if (!self->inputs)
            return false;
    }
    size_t size = pn_life_input_count(self->life) * sizeof(double);
    size_t offset = (size_t)((clock->tick - self->first_input) / clock->ticks_per_step) * size;
    const double *input = g_bytes_get_region(self->inputs, size, offset, 1);
    if (!input)
        return pn_fail(error, PN_DAMAGED, "the robot's stored inputs are cut short");
    pn_life_feed(self->life, input);
    pn_life_run(self->life, INT64_MAX);
    return true;
}

/* A remote life moves by whole steps, so it may stop just past `tick`. */
bool pn_retrace_run(pn_retrace *self, int64_t tick, pn_error *error) {
    const pn_clock *clock = pn_life_clock(self->life);
    while (make_due_changes(self, error)) {
        const pn_event *change = next_change(self);
        int64_t before = clock->tick;
        if (before >= tick || pn_life_cause(self->life))
            return true;
        if (!pn_body_remote(pn_life_body(self->life)))
            pn_life_run(self->life, change ? MIN(change->tick, tick) : tick);
        else if (!take_fed_step(self, error))
            return false;
        if (clock->tick == before)
            return pn_fail(error, PN_DAMAGED, "the journal leads past the greatest age of a life");
    }
    return false;
}
