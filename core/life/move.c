/* Moving a living network into another body. The new life loads a saved state that is the old
 * life's, but for the fields that belong to the body. */
#include <string.h>

#include "core/base/maths.h"
#include "core/life/channels.h"
#include "core/life/description.h"
#include "core/life/internal.h"
#include "core/life/perturbations/kinds.h"

static bool stays_behind(const char *field) {
    static const char *const prefixes[] = {"body/",       "history/",   "metrics/",
                                           "knobs/scale", "knobs/push", "knobs/cue"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(field, prefixes[i]))
            return true;
    return false;
}

static void drop_bodily_perturbations(pn_life *life) {
    GPtrArray *entries = life->schedule.entries;
    for (guint i = entries->len; i-- > 0;) {
        const pn_perturbation_kind *kind = pn_entry_at(entries, i)->kind;
        if (kind == &pn_push || kind == &pn_scale || kind == &pn_new_cue)
            g_ptr_array_remove_index(entries, i);
    }
    pn_schedule_commit(life);
}

static bool take_over(pn_life *moved, const pn_life *from, pn_error *error) {
    pn_metrics_inherit(moved, from);
    g_autoptr(GBytes) own = pn_life_save(moved);
    g_autoptr(GBytes) other = pn_life_save(from);
    g_autoptr(GHashTable) entries = pn_archive_open_bytes(own, error);
    g_autoptr(GHashTable) others = pn_archive_open_bytes(other, error);
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *name = NULL, *entry = NULL; g_hash_table_iter_next(&each, &name, &entry);)
        if (!stays_behind(name) && g_hash_table_contains(others, name))
            *(pn_entry *)entry = *(pn_entry *)g_hash_table_lookup(others, name);
    unsigned mode = pn_maths_enter();
    bool loaded = pn_state_load(moved->state, entries, error);
    pn_maths_leave(mode);
    return loaded;
}

static bool check_body(const pn_life *moved, const pn_life *life, pn_error *error) {
    g_autoptr(cJSON) channels = pn_life_channels(life);
    int64_t period_us = life->body->interface.period_us;
    return pn_life_check_channels(moved, channels, "network", error) &&
           (moved->body->interface.period_us == period_us ||
            pn_fail_at(error, "body", "the network is for a period of %g ms, and this body's is %g",
                       (double)period_us / 1e3, (double)moved->body->interface.period_us / 1e3));
}

/* A life in mid-step first finishes that step in its old body. */
pn_life *pn_life_move(const pn_life *life, const cJSON *body, size_t byte_limit, pn_error *error) {
    g_autoptr(cJSON) description =
        pn_description_make(life->description, NULL, body, life->clock.seed, error);
    g_autoptr(pn_life) moved = description ? pn_life_embody(description, byte_limit, error) : NULL;
    if (!moved || !check_body(moved, life, error) || !pn_life_complete(moved, error))
        return NULL;
    g_autoptr(pn_life) copy = pn_life_fork(life, byte_limit, error);
    if (!copy)
        return NULL;
    if (copy->phase != 0)
        pn_life_run(copy, (copy->step + 1) * copy->clock.ticks_per_step);
    drop_bodily_perturbations(copy);
    return take_over(moved, copy, error) ? g_steal_pointer(&moved) : NULL;
}
