/* Perturbations of the body and its task. */
#include <math.h>

#include "core/life/perturbations/kinds.h"

enum { AXES = 3 };

typedef struct {
    cJSON *force_n, *property;
    double force[AXES], factor, reward;
    int64_t cue;
} params;

static const pn_param push_params[] = {
    {PN_PARAM(params, force_n, PN_ANY), "5", 0, 0,
     "The force in newtons: a number along x, or [x, y, z] in the world's axes."},
    {0},
};

static const pn_param scale_params[] = {
    {PN_PARAM(params, property, PN_NAMES), PN_REQUIRED, 1, PN_MAX_LISTED,
     "What to scale: mass, friction, motor_strength, gravity or pole_length, as the body has."},
    {PN_PARAM(params, factor, PN_REAL), PN_REQUIRED, 0, PN_MAX_FACTOR,
     "A multiple of the body as built, so 1 restores it."},
    {0},
};

static const pn_param cue_params[] = {
    {PN_PARAM(params, cue, PN_COUNT), PN_OPTIONAL, 0, G_MAXUINT32,
     "The number of the cue, where 0 is that of birth; by default a random one."},
    {0},
};

static const pn_param pulse_params[] = {
    {PN_PARAM(params, reward, PN_REAL), "1", -PN_MAX_AMOUNT, PN_MAX_AMOUNT,
     "Added to the reward of each step."},
    {0},
};

static bool fail_body(const pn_life *life, const char *lack, pn_error *error) {
    return pn_fail_at(error, "kind", "the body \"%s\" %s", life->body->kind->kind.name, lack);
}

static bool prepare_push(const pn_life *life, pn_perturbation *self, pn_error *error) {
    params *given = self->params;
    if (!life->body->kind->push)
        return fail_body(life, "cannot be pushed", error);
    bool listed = cJSON_IsArray(given->force_n);
    int count = listed ? cJSON_GetArraySize(given->force_n) : 1;
    bool valid = count >= 1 && count <= AXES;
    for (int i = 0; valid && i < count; i++) {
        given->force[i] =
            cJSON_GetNumberValue(listed ? cJSON_GetArrayItem(given->force_n, i) : given->force_n);
        valid = fabs(given->force[i]) <= PN_MAX_AMOUNT;
    }
    return valid || pn_fail_at(error, "force_n",
                               "\"force_n\" must be a number from %.0f to %.0f, or an array of up "
                               "to three",
                               -PN_MAX_AMOUNT, PN_MAX_AMOUNT);
}

static void push(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                 pn_settings *settings) {
    for (int i = 0; i < AXES; i++)
        settings->of[PN_KNOB_PUSH][i] += ((const params *)self->params)->force[i];
}

static int count_properties(const pn_life *life) {
    return (int)life->knobs.counts[PN_KNOB_SCALE];
}

static const char *name_property(const pn_life *life, int index) {
    return life->body->properties[index];
}

/* A motor, friction or gravity can be switched off, but a body cannot vanish. */
static bool prepare_scale(const pn_life *life, pn_perturbation *self, pn_error *error) {
    static const pn_target_set properties = {"property", "property", "properties", count_properties,
                                             name_property};
    static const char *const sizes[] = {"mass", "pole_length", NULL};
    if (!pn_targets_find(life, self, &properties, error))
        return false;
    for (guint i = 0; i < self->targets->len; i++) {
        const char *name = name_property(life, pn_target(self, i));
        if (((const params *)self->params)->factor < 1 / PN_MAX_FACTOR &&
            g_strv_contains(sizes, name))
            return pn_fail_at(error, "factor", "\"factor\" must be at least %g for the %s",
                              1 / PN_MAX_FACTOR, name);
    }
    return true;
}

static void scale(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                  pn_settings *settings) {
    pn_targets_set(self, settings->of[PN_KNOB_SCALE], ((const params *)self->params)->factor);
}

static bool prepare_cue(const pn_life *life, G_GNUC_UNUSED pn_perturbation *self, pn_error *error) {
    return life->body->kind->cue || fail_body(life, "has no cue", error);
}

static double cue_of(const pn_perturbation *self) {
    return (double)(pn_json_get(self->spec, "cue") ? ((const params *)self->params)->cue
                                                   : 1 + self->timing.draw % G_MAXUINT32);
}

static void change_cue(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                       pn_settings *settings) {
    *settings->of[PN_KNOB_CUE] = cue_of(self);
}

static void show_cue(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                     cJSON *targets) {
    cJSON_AddNumberToObject(targets, "cue", cue_of(self));
}

static void pulse(G_GNUC_UNUSED const pn_life *life, const pn_perturbation *self,
                  pn_settings *settings) {
    *settings->of[PN_KNOB_REWARD] += ((const params *)self->params)->reward;
}

const pn_perturbation_kind pn_push = {
    {"push", "Applies a force to the body, for 200 ms unless told otherwise.", push_params},
    sizeof(params),
    .on_steps = true,
    .brief = true,
    .prepare = prepare_push,
    .turn = push,
};

const pn_perturbation_kind pn_scale = {
    {"scale", "Scales a physical property of the body.", scale_params},
    sizeof(params),
    .on_steps = true,
    .knobs = 1U << PN_KNOB_SCALE,
    .prepare = prepare_scale,
    .turn = scale,
};

const pn_perturbation_kind pn_new_cue = {
    {"new_cue", "Replaces the patterns that cue the task.", cue_params},
    sizeof(params),
    .on_steps = true,
    .random = true,
    .knobs = 1U << PN_KNOB_CUE,
    .prepare = prepare_cue,
    .turn = change_cue,
    .show = show_cue,
};

const pn_perturbation_kind pn_reward_pulse = {
    {"reward_pulse", "Adds to the reward, for 200 ms unless told otherwise.", pulse_params},
    sizeof(params),
    .on_steps = true,
    .brief = true,
    .turn = pulse,
};
