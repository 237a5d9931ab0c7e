/* Building a life, starting it again, and saving it. step.c runs it. */
#include <string.h>

#include "core/base/maths.h"
#include "core/life/internal.h"

typedef struct {
    cJSON *network, *body;
    uint64_t seed;
} parts;

static const pn_param description_params[] = {
    {PN_PARAM(parts, network, PN_OBJECT), PN_REQUIRED, 0, 0, "A life needs a network."},
    {PN_PARAM(parts, body, PN_OBJECT), PN_REQUIRED, 0, 0, "A life needs a body."},
    {PN_PARAM(parts, seed, PN_SEED), "0", 0, 0, "Keys all of the life's noise."},
    {0},
};

/* The first of the refresh hooks, so that all the others can trust the clock. */
static bool refresh(void *context, pn_error *error) {
    pn_life *life = context;
    if (life->clock.tick < 0 || life->clock.tick > life->last_tick)
        return pn_life_damaged("clock", error);
    if (life->fault[sizeof life->fault - 1] || !g_utf8_validate(life->fault, -1, NULL))
        return pn_life_damaged("fault", error);
    if (life->events < 0 || life->events >= PN_MAX_US)
        return pn_life_damaged("count of events", error);
    life->step = life->clock.tick / life->clock.ticks_per_step;
    life->phase = (int)(life->clock.tick % life->clock.ticks_per_step);
    if (!pn_body_remote(life->body))
        return true;
    life->fed_tick = life->clock.tick;
    if (life->phase != 0 && !life->fault[0])
        return pn_life_damaged("clock", error);
    return true;
}

pn_life *pn_life_embody(const cJSON *description, size_t byte_limit, pn_error *error) {
    g_autoptr(pn_life) life = g_new0(pn_life, 1);
    life->description = cJSON_Duplicate(description, true);
    life->state = pn_state_new(byte_limit);
    parts given = {0};
    if (!pn_params_read(life->description, description_params, &given, error))
        return NULL;
    life->clock.seed = given.seed;
    pn_json_set(life->description, "seed", pn_json_seed(given.seed));

    pn_state_array(life->state, "life", "tick", PN_I64, &life->clock.tick, 1);
    pn_state_array(life->state, "life", "seed", PN_I64, &life->clock.seed, 1);
    pn_state_array(life->state, "life", "fault", PN_U8, life->fault, sizeof life->fault);
    pn_life_record(life->state, "life", "events", PN_I64, &life->events, 1);
    pn_state_on_refresh(life->state, refresh, life);

    unsigned mode = pn_maths_enter();
    life->body = pn_body_new(given.body, &life->clock, life->state, error);
    pn_maths_leave(mode);
    if (!life->body) {
        pn_error_within(error, "body");
        return NULL;
    }
    return g_steal_pointer(&life);
}

static bool add_own_parts(pn_life *life, pn_error *error) {
    const pn_interface *interface = &life->body->interface;
    life->last_tick = (PN_MAX_US - 1) / life->clock.tick_us;
    life->fed_tick = pn_body_remote(life->body) ? 0 : life->last_tick;
    life->watched = PN_ALLOC(life->state, double, interface->observation_count);
    life->decoded = PN_ALLOC(life->state, double, interface->action_count);
    life->action = PN_ALLOC(life->state, double, interface->action_count);
    life->sensed = pn_life_record(life->state, "life", "sensed", PN_F64, NULL,
                                  (size_t)interface->observation_count);
    if (!pn_metrics_init(life, error) || !pn_sensors_init(life, error) ||
        !pn_knobs_init(life, error))
        return false;
    pn_schedule_init(life);
    return pn_state_afford(life->state, 0, error);
}

bool pn_life_complete(pn_life *life, pn_error *error) {
    unsigned mode = pn_maths_enter();
    life->network = pn_network_new(pn_json_get(life->description, "network"),
                                   &life->body->interface, &life->clock, life->state, error);
    if (life->network) {
        pn_body_birth(life->body);
        pn_network_birth(life->network);
    }
    pn_maths_leave(mode);
    return (life->network && add_own_parts(life, error)) || pn_error_within(error, "network");
}

pn_life *pn_life_new(const cJSON *description, size_t byte_limit, pn_error *error) {
    g_autoptr(pn_life) life = pn_life_embody(description, byte_limit, error);
    return life && pn_life_complete(life, error) ? g_steal_pointer(&life) : NULL;
}

void pn_life_free(pn_life *life) {
    if (!life)
        return;
    pn_schedule_free(&life->schedule);
    pn_body_free(life->body);
    pn_state_free(life->state);
    cJSON_Delete(life->description);
    g_free(life);
}

const cJSON *pn_life_description(const pn_life *life) {
    return life->description;
}

const pn_clock *pn_life_clock(const pn_life *life) {
    return &life->clock;
}

const pn_network *pn_life_network(const pn_life *life) {
    return life->network;
}

const pn_body *pn_life_body(const pn_life *life) {
    return life->body;
}

size_t pn_life_bytes(const pn_life *life) {
    return pn_state_bytes(life->state);
}

void pn_life_observe(pn_life *life, pn_observer observer) {
    life->observer = observer;
    pn_network_observe(life->network, observer.network);
}

void pn_life_rebirth(pn_life *life, uint64_t seed, const float *genes,
                     const double *normalisation) {
    unsigned mode = pn_maths_enter();
    size_t gene_count = 0;
    float *own_genes = pn_network_genes(life->network, &gene_count);
    double *own_normalisation = pn_network_normalisation(life->network);
    if (genes && gene_count > 0)
        memmove(own_genes, genes, gene_count * sizeof *genes);
    if (normalisation && own_normalisation)
        memmove(own_normalisation, normalisation,
                2 * (size_t)life->body->interface.observation_count * sizeof *normalisation);

    pn_schedule_clear(life);
    pn_metrics_clear(life);
    life->clock.tick = life->step = life->events = life->phase = 0;
    life->clock.seed = seed;
    life->end = NULL;
    memset(life->fault, 0, sizeof life->fault);
    pn_body_birth(life->body);
    pn_network_birth(life->network);
    pn_maths_leave(mode);
}

void pn_life_reseed(pn_life *life, uint64_t seed) {
    unsigned mode = pn_maths_enter();
    life->clock.seed = seed;
    pn_error error;
    if (!pn_state_refresh(life->state, &error) && !life->fault[0])
        pn_life_fault(life, "%s", error.detail);
    pn_maths_leave(mode);
}

char *pn_life_platform(const pn_life *life) {
    g_autofree char *body = pn_body_platform(life->body);
    return g_strdup_printf("numerics %d%s%s", PN_NUMERICS_VERSION, body[0] ? ", " : "", body);
}

uint64_t pn_life_hash(const pn_life *life) {
    return pn_state_hash(life->state);
}

GBytes *pn_life_save(const pn_life *life) {
    GByteArray *archive = g_byte_array_new();
    pn_state_save(life->state, archive);
    return g_byte_array_free_to_bytes(archive);
}

bool pn_life_load(pn_life *life, GBytes *saved, pn_error *error) {
    gsize size = 0;
    const void *data = g_bytes_get_data(saved, &size);
    g_autofree void *aligned = (uintptr_t)data % 8 ? g_memdup2(data, size) : NULL;
    g_autoptr(GHashTable) entries = pn_archive_open(aligned ? aligned : data, size, error);
    if (!entries)
        return false;
    life->end = NULL;
    unsigned mode = pn_maths_enter();
    bool loaded = pn_state_load(life->state, entries, error);
    pn_maths_leave(mode);
    return loaded;
}

pn_life *pn_life_fork(const pn_life *life, size_t byte_limit, pn_error *error) {
    g_autoptr(pn_life) twin = pn_life_new(life->description, byte_limit, error);
    g_autoptr(GBytes) saved = twin ? pn_life_save(life) : NULL;
    return twin && pn_life_load(twin, saved, error) ? g_steal_pointer(&twin) : NULL;
}
