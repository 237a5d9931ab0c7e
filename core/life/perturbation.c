/* The table of kinds, and reading and showing one perturbation. */
#include "core/life/perturbation.h"

#include <string.h>

#include "core/base/noise.h"
#include "core/base/schema.h"
#include "core/life/internal.h"
#include "core/life/perturbations/kinds.h"
#include "core/life/timing.h"

enum { MOST_STAIRS = 1000 };

const pn_kind *const pn_perturbation_kinds[] = {
    &pn_swap_actions.kind,
    &pn_invert_actions.kind,
    &pn_disable_actions.kind,
    &pn_sensor_noise.kind,
    &pn_sensor_dropout.kind,
    &pn_sensor_delay.kind,
    &pn_freeze.kind,
    &pn_freeze_wiring.kind,
    &pn_set_parameter.kind,
    &pn_silence.kind,
    &pn_stimulate.kind,
    &pn_cut.kind,
    &pn_jolt.kind,
    &pn_consolidate.kind,
    &pn_push.kind,
    &pn_scale.kind,
    &pn_new_cue.kind,
    &pn_reward_pulse.kind,
    &pn_lift.kind,
    NULL,
};

static const pn_param kind_params[] = {
    {"kind", PN_TEXT, 0, PN_REQUIRED, 0, 0, "What to do."},
    {0},
};

static const pn_param random_params[] = {
    {PN_PARAM(pn_perturbation, seed, PN_SEED), PN_OPTIONAL, 0, 0,
     "Makes the same random choices at any tick and in any life. Without it they follow from the "
     "life's seed and the tick."},
    {0},
};

void pn_perturbation_free(pn_perturbation *self) {
    if (!self)
        return;
    g_free(self->text);
    g_free(self->params);
    g_array_unref(self->targets);
    cJSON_Delete(self->spec);
    cJSON_Delete(self->shown);
    g_free(self);
}

/* Takes `spec`, and reads all its fields. With no `when` it must have none of timing. */
static pn_perturbation *read_fields(cJSON *spec, pn_when *when, pn_error *error) {
    g_autoptr(pn_perturbation) self = g_new0(pn_perturbation, 1);
    self->spec = spec;
    self->targets = g_array_new(false, false, sizeof(int));
    self->shown = cJSON_CreateObject();
    self->kind = pn_kind_read(spec, "kind", NULL, pn_perturbation_kinds, error);
    if (!self->kind)
        return NULL;
    self->params = g_malloc0(self->kind->size);
    const char *name = NULL;
    const pn_binding bindings[] = {
        {kind_params, (void *)&name},
        {self->kind->kind.params, self->params},
        {self->kind->random ? random_params : NULL, self},
        {when ? pn_when_params : NULL, when},
    };
    if (!pn_params_read_all(spec, bindings, G_N_ELEMENTS(bindings), error))
        return NULL;
    for (const pn_param *param = pn_when_params; param->name; param++)
        cJSON_DeleteItemFromObjectCaseSensitive(spec, param->name);
    return g_steal_pointer(&self);
}

static void sort_keys(cJSON *object) {
    for (int unsorted = cJSON_GetArraySize(object); unsorted > 0; unsorted--) {
        cJSON *least = object->child;
        cJSON *member = least;
        for (int i = 0; i < unsorted; i++, member = member->next)
            if (strcmp(member->string, least->string) < 0)
                least = member;
        cJSON_AddItemToArray(object, cJSON_DetachItemViaPointer(object, least));
    }
}

static bool prepare(const pn_life *life, pn_perturbation *self, pn_error *error) {
    if ((self->kind->prepare && !self->kind->prepare(life, self, error)) ||
        !pn_timing_check_span(self, error))
        return false;
    sort_keys(self->spec);
    self->text = pn_json_print(self->spec);
    return true;
}

pn_perturbation *pn_perturbation_read(const pn_life *life, const cJSON *request, pn_error *error) {
    pn_when when = {0};
    g_autoptr(pn_perturbation) self = read_fields(cJSON_Duplicate(request, true), &when, error);
    if (!self || !pn_timing_resolve(life, self, &when, error) || !prepare(life, self, error))
        return NULL;
    return g_steal_pointer(&self);
}

pn_perturbation *pn_perturbation_load(const pn_life *life, const char *text, pn_timing timing,
                                      pn_error *error) {
    cJSON *spec = pn_json_parse(text, strlen(text), error);
    g_autoptr(pn_perturbation) self = spec ? read_fields(spec, NULL, error) : NULL;
    if (self)
        self->timing = timing;
    if (!self || !prepare(life, self, error) || strcmp(self->text, text) != 0 ||
        !pn_timing_is_valid(life, self)) {
        pn_life_damaged("perturbation", error);
        return NULL;
    }
    return g_steal_pointer(&self);
}

int64_t pn_perturbation_draw(const pn_life *life, const pn_perturbation *self) {
    if (!self->kind->random)
        return 0;
    bool own = pn_json_get(self->spec, "seed");
    pn_key key = {own ? self->seed : life->clock.seed, PN_NOISE_PERTURBATION,
                  pn_noise_stream(self->kind->kind.name)};
    return (int64_t)(pn_noise_seed(key, 0, own ? 0 : (uint64_t)self->timing.next) >> 11);
}

int64_t pn_perturbation_stair(const pn_life *life, const pn_perturbation *self) {
    return MAX((self->ramp + MOST_STAIRS - 1) / MOST_STAIRS, life->clock.ticks_per_step);
}

static const char *state_of(const pn_life *life, const pn_perturbation *self) {
    if (pn_perturbation_holds(self))
        return "holding";
    if (self->timing.next > life->clock.tick)
        return "pending";
    if (pn_perturbation_span(self) > 0)
        return "holding";
    return self->timing.every > 0 ? "pending" : "done";
}

cJSON *pn_perturbation_view(const pn_life *life, const pn_perturbation *self) {
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "id", (double)self->id);
    cJSON_AddStringToObject(view, "kind", self->kind->kind.name);
    cJSON_AddStringToObject(view, "state", state_of(life, self));
    pn_timing_show(life, self, view);
    for (const cJSON *field = self->spec->child; field; field = field->next)
        pn_json_set(view, field->string, cJSON_Duplicate(field, true));

    cJSON *targets = cJSON_Duplicate(self->shown, true);
    pn_perturbation begun = *self;
    if (!pn_perturbation_holds(self))
        begun.timing.draw = pn_perturbation_draw(life, self);
    if (self->kind->show)
        self->kind->show(life, &begun, targets);
    cJSON_AddItemToObject(view, "targets", targets);
    return view;
}

cJSON *pn_perturbation_schema(void) {
    cJSON *schema = pn_schema_of_kinds("kind", kind_params, pn_perturbation_kinds);
    cJSON *choice = pn_json_get(schema, "oneOf")->child;
    for (const pn_kind *const *kind = pn_perturbation_kinds; *kind; kind++, choice = choice->next) {
        if (((const pn_perturbation_kind *)*kind)->random)
            pn_schema_extend(choice, random_params);
        pn_schema_extend(choice, pn_when_params);
    }
    return schema;
}
