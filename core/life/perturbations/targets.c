#include <math.h>
#include <string.h>

#include "core/life/perturbations/kinds.h"

static bool add_named(pn_perturbation *self, const pn_target_set *set, const char *const *names,
                      const char *name, pn_error *error) {
    int index = 0;
    while (names[index] && strcmp(names[index], name) != 0)
        index++;
    if (!names[index])
        return pn_fail_unknown(error, set->key, set->one, name, names);
    for (guint i = 0; i < self->targets->len; i++)
        if (pn_target(self, i) == index)
            return pn_fail_at(error, set->key, "the %s \"%s\" is given twice", set->one, name);
    g_array_append_val(self->targets, index);
    return true;
}

bool pn_targets_find(const pn_life *life, pn_perturbation *self, const pn_target_set *set,
                     pn_error *error) {
    int count = set->count(life);
    g_autofree const char **names = g_new0(const char *, count + 1);
    const cJSON *given = pn_json_get(self->spec, set->key);
    for (int i = 0; i < count; i++) {
        names[i] = set->name(life, i);
        if (!given && (!set->by_default || set->by_default(life, i)))
            g_array_append_val(self->targets, i);
    }
    for (const cJSON *item = given ? given->child : NULL; item; item = item->next)
        if (!add_named(self, set, names, item->valuestring, error))
            return false;
    cJSON *shown = cJSON_AddArrayToObject(self->shown, set->many);
    for (guint i = 0; i < self->targets->len; i++)
        cJSON_AddItemToArray(shown, cJSON_CreateString(names[pn_target(self, i)]));
    return self->targets->len > 0 || pn_fail_at(error, set->key, "there are no %s for \"%s\" here",
                                                set->many, self->kind->kind.name);
}

static int count_projections(const pn_life *life) {
    return pn_network_projection_count(life->network);
}

static const char *name_projection(const pn_life *life, int index) {
    return pn_network_projection(life->network, index).name;
}

static bool is_usual_projection(const pn_life *life, int index) {
    for (int i = 0; i < count_projections(life); i++)
        if (pn_network_projection(life->network, i).plastic)
            return pn_network_projection(life->network, index).plastic;
    return true;
}

bool pn_targets_find_projections(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set projections = {"projection",    "projection",
                                              "projections",   count_projections,
                                              name_projection, is_usual_projection};
    return pn_targets_find(life, self, &projections, error);
}

void pn_targets_set(const pn_perturbation *self, double *knob, double value) {
    for (guint i = 0; i < self->targets->len; i++)
        knob[pn_target(self, i)] = value;
}

size_t pn_share(double fraction, size_t count) {
    size_t share = (size_t)floor(fraction * (double)count + 0.5);
    return share == 0 && fraction > 0 && count > 0 ? 1 : share;
}

/* Finds the rank of the last one wanted a byte at a time, which takes linear time. */
bool *pn_choose_lowest(const uint32_t *ranks, size_t count, size_t wanted) {
    uint32_t last = 0;
    uint32_t known_bits = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        size_t counts[256] = {0};
        for (size_t i = 0; i < count; i++)
            counts[ranks[i] >> shift & 0xFF] += (ranks[i] & known_bits) == last;
        uint32_t byte = 0;
        for (; byte < 0xFF && counts[byte] < wanted; byte++)
            wanted -= counts[byte];
        last |= byte << shift;
        known_bits |= 0xFFU << shift;
    }
    bool *chosen = g_new(bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        bool tied = ranks[i] == last && wanted > 0;
        wanted -= tied;
        chosen[i] = tied || ranks[i] < last;
    }
    return chosen;
}

bool *pn_choose_at_random(pn_key key, size_t count, double fraction) {
    g_autofree uint32_t *ranks = g_new0(uint32_t, count + 1);
    for (size_t i = 0; fraction < 1 && i < count; i++)
        ranks[i] = pn_noise_bits(key, (uint32_t)i, 0, 0).v[0];
    return pn_choose_lowest(ranks, count, pn_share(fraction, count));
}
