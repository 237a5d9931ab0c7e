/* Undoing other perturbations. */
#include "core/life/perturbations/kinds.h"

static const pn_param params[] = {
    {"kinds", PN_NAMES, 0, PN_OPTIONAL, 1, PN_MAX_LISTED,
     "The kinds of perturbation to undo, by default all."},
    {0},
};

static int count_kinds(G_GNUC_UNUSED const pn_life *life) {
    int count = 0;
    while (pn_perturbation_kinds[count] != &pn_lift.kind) /* the last of the table */
        count++;
    return count;
}

static const char *name_kind(G_GNUC_UNUSED const pn_life *life, int index) {
    return pn_perturbation_kinds[index]->name;
}

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set kinds = {"kinds", "kind", "kinds", count_kinds, name_kind};
    return pn_targets_find(life, self, &kinds, error);
}

static void lift(pn_life *life, const pn_perturbation *self) {
    for (guint i = 0; i < self->targets->len; i++)
        pn_schedule_lift(life,
                         (const pn_perturbation_kind *)pn_perturbation_kinds[pn_target(self, i)]);
}

const pn_perturbation_kind pn_lift = {
    {"lift",
     "Undoes the perturbations that last or hold, but for lasting jolts, consolidation and cuts "
     "that regrow. Those still to come stay.",
     params},
    sizeof(cJSON *),
    .on_steps = true,
    .instant = true,
    .prepare = prepare,
    .begin = lift,
};
