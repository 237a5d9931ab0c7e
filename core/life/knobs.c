#include <string.h>

#include "core/life/internal.h"

/* Each hands element `i` of the settings in force to whatever it acts on. */

static void set_frozen(pn_life *life, G_GNUC_UNUSED size_t i) {
    double *const *knob = life->knobs.wanted.of;
    pn_network_set_frozen(life->network, *knob[PN_KNOB_FROZEN] != 0,
                          *knob[PN_KNOB_WIRING_FROZEN] != 0);
}

static void set_neuron(pn_life *life, size_t i) {
    double *const *knob = life->knobs.wanted.of;
    pn_network_set_neuron(life->network, (uint32_t)i, knob[PN_KNOB_SILENCED][i] != 0,
                          (float)knob[PN_KNOB_DRIVE][i]);
}

static void set_parameter(pn_life *life, size_t i) {
    int projections = pn_network_projection_count(life->network);
    pn_network_set_parameter(life->network, (int)i % projections, (int)i / projections,
                             life->knobs.wanted.of[PN_KNOB_PARAMETER][i]);
}

static void set_scale(pn_life *life, size_t i) {
    life->body->kind->scale(life->body, (int)i, life->knobs.wanted.of[PN_KNOB_SCALE][i]);
}

static void set_push(pn_life *life, G_GNUC_UNUSED size_t i) {
    life->body->kind->push(life->body, life->knobs.wanted.of[PN_KNOB_PUSH]);
}

static void set_cue(pn_life *life, G_GNUC_UNUSED size_t i) {
    life->body->kind->cue(life->body, (uint32_t)*life->knobs.wanted.of[PN_KNOB_CUE]);
}

/* The range is that of a lasting setting; is_allowed has those that depend on the life. */
static const struct {
    const char *name;
    double min, max;
    void (*set)(pn_life *life, size_t i);
    bool of_network;
} rows[PN_KNOB_COUNT] = {
    [PN_KNOB_SOURCE] = {"source"},
    [PN_KNOB_INVERTED] = {"inverted", 0, 1},
    [PN_KNOB_DISABLED] = {"disabled", 0, 1},
    [PN_KNOB_DELAY] = {"delay"},
    [PN_KNOB_NOISE] = {"noise", 0, PN_MAX_AMOUNT},
    [PN_KNOB_NOISE_SEED] = {"noise_seed", 0, 0x1p53},
    [PN_KNOB_DROPOUT] = {"dropout", 0, 1},
    [PN_KNOB_DROPOUT_SEED] = {"dropout_seed", 0, 0x1p53},
    [PN_KNOB_FROZEN] = {"frozen", 0, 1, set_frozen, true},
    [PN_KNOB_WIRING_FROZEN] = {"wiring_frozen", 0, 1, set_frozen, true},
    [PN_KNOB_SILENCED] = {"silenced", 0, 1, set_neuron, true},
    [PN_KNOB_DRIVE] = {"drive", -PN_MAX_AMOUNT, PN_MAX_AMOUNT, set_neuron, true},
    [PN_KNOB_PARAMETER] = {"parameter", 0, 0, set_parameter, true},
    [PN_KNOB_SCALE] = {"scale", 0, PN_MAX_FACTOR, set_scale},
    [PN_KNOB_PUSH] = {"push", 0, 0, set_push},
    [PN_KNOB_CUE] = {"cue", 0, G_MAXUINT32, set_cue},
    [PN_KNOB_REWARD] = {"reward"},
};

static const pn_param *parameter_at(const pn_life *life, size_t i, double *built) {
    int projections = pn_network_projection_count(life->network);
    return pn_network_parameter(life->network, (int)i % projections, (int)i / projections, built);
}

static bool is_allowed(const pn_life *life, pn_knob knob, size_t i, double value) {
    if (value == life->knobs.built.of[knob][i])
        return true;
    if (knob == PN_KNOB_PARAMETER) {
        double built = 0;
        const pn_param *param = parameter_at(life, i, &built);
        return param && value >= param->min && value <= param->max;
    }
    if (knob == PN_KNOB_SOURCE)
        return value >= 0 && value < life->body->interface.action_count;
    if (knob == PN_KNOB_DELAY)
        return value >= 0 && value <= life->sensors.longest_delay;
    return value >= rows[knob].min && value <= rows[knob].max;
}

static bool refresh(void *context, pn_error *error) {
    pn_life *life = context;
    pn_knobs *knobs = &life->knobs;
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++) {
        for (size_t i = 0; i < knobs->counts[knob]; i++) {
            if (i >= knobs->saved[knob])
                knobs->lasting.of[knob][i] = knobs->built.of[knob][i];
            if (!is_allowed(life, knob, i, knobs->lasting.of[knob][i]))
                return pn_life_damaged("setting of a perturbation", error);
        }
    }
    return true;
}

static size_t parameter_count(const pn_network *network) {
    int rows_needed = 0;
    double built = 0;
    for (int projection = 0; projection < pn_network_projection_count(network); projection++)
        while (pn_network_parameter(network, projection, rows_needed, &built))
            rows_needed++;
    return (size_t)rows_needed * (size_t)pn_network_projection_count(network);
}

static void count_knobs(pn_life *life) {
    const pn_body *body = life->body;
    size_t *counts = life->knobs.counts;
    for (pn_knob knob = PN_KNOB_SOURCE; knob <= PN_KNOB_DISABLED; knob++)
        counts[knob] = (size_t)body->interface.action_count;
    for (pn_knob knob = PN_KNOB_DELAY; knob <= PN_KNOB_DROPOUT_SEED; knob++)
        counts[knob] = (size_t)body->interface.observation_count;
    counts[PN_KNOB_FROZEN] = counts[PN_KNOB_WIRING_FROZEN] = counts[PN_KNOB_REWARD] = 1;
    counts[PN_KNOB_SILENCED] = counts[PN_KNOB_DRIVE] = pn_network_neuron_count(life->network);
    counts[PN_KNOB_PARAMETER] = parameter_count(life->network);
    counts[PN_KNOB_SCALE] = g_strv_length((char **)body->properties);
    counts[PN_KNOB_PUSH] = body->kind->push ? 3 : 0;
    counts[PN_KNOB_CUE] = body->kind->cue ? 1 : 0;
}

static double as_built(const pn_life *life, pn_knob knob, size_t i) {
    double built = knob == PN_KNOB_SCALE;
    if (knob == PN_KNOB_PARAMETER)
        parameter_at(life, i, &built);
    return knob == PN_KNOB_SOURCE ? (double)i : built;
}

bool pn_knobs_init(pn_life *life, pn_error *error) {
    pn_knobs *knobs = &life->knobs;
    count_knobs(life);
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++) {
        size_t count = knobs->counts[knob];
        if (!pn_state_afford(life->state, 4.0 * (double)(count * sizeof(double)), error))
            return false;
        double *block = PN_ALLOC(life->state, double, 4 * count);
        knobs->built.of[knob] = block;
        knobs->lasting.of[knob] = block + count;
        knobs->now.of[knob] = block + 2 * count;
        knobs->wanted.of[knob] = block + 3 * count;
        for (size_t i = 0; i < count; i++)
            block[i] = block[count + i] = block[2 * count + i] = as_built(life, knob, i);
        pn_field field = {.type = PN_F64,
                          .data = knobs->lasting.of[knob],
                          .columns = count > 0,
                          .rows = count,
                          .rows_used = &knobs->saved[knob]};
        pn_state_declare(life->state, "knobs", rows[knob].name, field);
    }
    pn_state_on_refresh(life->state, refresh, life);
    return true;
}

void pn_knobs_restore(pn_knobs *knobs, pn_knob knob) {
    memcpy(knobs->lasting.of[knob], knobs->built.of[knob], knobs->counts[knob] * sizeof(double));
}

/* How many settings there are up to the last that is not as built. */
static size_t extent(const pn_knobs *knobs, const pn_settings *settings, pn_knob knob) {
    size_t count = knobs->counts[knob];
    while (count > 0 && settings->of[knob][count - 1] == knobs->built.of[knob][count - 1])
        count--;
    return count;
}

pn_settings *pn_knobs_draft(pn_knobs *knobs) {
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++) {
        knobs->saved[knob] = (uint32_t)extent(knobs, &knobs->lasting, knob);
        memcpy(knobs->wanted.of[knob], knobs->lasting.of[knob],
               knobs->counts[knob] * sizeof(double));
    }
    return &knobs->wanted;
}

static bool any_turned(const pn_knobs *knobs, pn_knob first, pn_knob last) {
    for (pn_knob knob = first; knob <= last; knob++)
        if (extent(knobs, &knobs->now, knob) > 0)
            return true;
    return false;
}

void pn_knobs_enforce(pn_life *life, bool restoring) {
    pn_knobs *knobs = &life->knobs;
    bool must_settle = !restoring;
    for (pn_knob knob = 0; knob < PN_KNOB_COUNT; knob++) {
        for (size_t i = 0; i < knobs->counts[knob]; i++) {
            double wanted = knobs->wanted.of[knob][i];
            if (wanted == knobs->now.of[knob][i] &&
                (!restoring || wanted == knobs->built.of[knob][i]))
                continue;
            if (must_settle && rows[knob].of_network) {
                pn_network_settle(life->network);
                must_settle = false;
            }
            knobs->now.of[knob][i] = wanted;
            if (rows[knob].set)
                rows[knob].set(life, i);
        }
    }
    knobs->actions_perturbed = any_turned(knobs, PN_KNOB_SOURCE, PN_KNOB_DISABLED);
    knobs->sensors_perturbed = any_turned(knobs, PN_KNOB_DELAY, PN_KNOB_DROPOUT_SEED);
    knobs->extra_reward = *knobs->now.of[PN_KNOB_REWARD];
    knobs->sensors_delayed = any_turned(knobs, PN_KNOB_DELAY, PN_KNOB_DELAY);
    if (!knobs->sensors_delayed)
        pn_sensors_forget(&life->sensors);
}
