/* New instances: from a preset, a genome or a description, and as forks. */
#include "core/lab/instances.h"
#include "core/lab/operations/admit.h"
#include "core/life/description.h"
#include "core/store/genomes.h"

typedef struct {
    pn_record_fields record;
    const char *name, *preset, *genome;
    cJSON *network, *body;
    uint64_t seed;
    pn_duration at;
} fields;

const pn_param pn_create_params[] = {
    {PN_PARAM(fields, name, PN_NAME), PN_OPTIONAL, 0, 0, "By default one like lever-1."},
    {PN_PARAM(fields, preset, PN_NAME), PN_OPTIONAL, 0, 0, "A preset to start from."},
    {PN_PARAM(fields, genome, PN_NAME), PN_OPTIONAL, 0, 0, "Or a stored genome."},
    {PN_PARAM(fields, network, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "A network, or changes to that of the preset or genome."},
    {PN_PARAM(fields, body, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "A body, or changes to theirs. One of another kind replaces it."},
    {PN_PARAM(fields, seed, PN_SEED), "0", 0, 0, "Keys all of the life's noise."},
    PN_RECORD_PARAMS,
    {0},
};

const pn_param pn_fork_params[] = {
    {PN_PARAM(fields, name, PN_NAME), PN_OPTIONAL, 0, 0, "By default the parent's with a number."},
    {PN_PARAM(fields, at, PN_DURATION), PN_OPTIONAL, 0, 0,
     "A past age, with every change that was made at it; by default the present one."},
    {PN_PARAM(fields, seed, PN_SEED), PN_OPTIONAL, 0, 0,
     "Gives the fork other noise from there on; by default it shares its parent's."},
    {PN_PARAM(fields, body, PN_OBJECT), PN_OPTIONAL, 0, 0,
     "Moves the fork into this body, which has the same channels and period."},
    PN_RECORD_PARAMS,
    {0},
};

static pn_life *give_birth(pn_lab *lab, const fields *given, pn_error *error) {
    if (given->preset && given->genome) {
        pn_fail_at(error, "genome", "give a \"preset\" or a \"genome\", not both");
        return NULL;
    }
    size_t room = pn_lab_room(lab);
    if (given->genome) {
        g_autoptr(pn_genome) genome = pn_store_load_genome(lab->store, given->genome, room, error);
        if (!genome)
            pn_error_within(error, "genome");
        return genome
                   ? pn_genome_start(genome, given->network, given->body, given->seed, room, error)
                   : NULL;
    }
    return pn_life_of_preset(given->preset, given->network, given->body, given->seed, room, error);
}

cJSON *pn_lab_create(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    if (!pn_params_read(request->fields, pn_create_params, &given, error))
        return NULL;
    const char *source = given.genome ? given.genome : given.preset;
    pn_arrival arrival = {given.name, source ? source : "life", .origin = cJSON_CreateObject(),
                          .kind = "created"};
    if (source)
        pn_json_set_text(arrival.origin, given.genome ? "genome" : "preset", source);
    return pn_lab_admit(lab, give_birth(lab, &given, error), &arrival, request, error);
}

static bool inherit_past(pn_store *store, int64_t id, void *at, pn_error *error) {
    return pn_store_fork(store, *(pn_position *)at, id, error);
}

static cJSON *record_of(pn_instance *parent) {
    PN_LOCKED(&parent->view_lock);
    cJSON *record = cJSON_Duplicate(parent->record.json, true);
    cJSON_DeleteItemFromObjectCaseSensitive(record, "notes");
    return record;
}

/* A life that moves starts a journal of its own, as its past cannot be replayed in the new body. */
cJSON *pn_lab_fork(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    g_autoptr(pn_instance) parent = pn_lab_find(lab, request->name, error);
    if (!parent || !pn_params_read(request->fields, pn_fork_params, &given, error))
        return NULL;
    PN_LOCKED(&parent->storage);
    g_auto(pn_past) past = {0};
    if (!pn_past_open(&past, parent, given.at, "at", NULL, error))
        return NULL;
    g_autoptr(cJSON) record = record_of(parent);
    g_autoptr(cJSON) reseed = pn_json_get(request->fields, "seed") ? cJSON_CreateObject() : NULL;
    if (reseed)
        pn_json_set(reseed, "seed", pn_json_seed(given.seed));
    pn_position at = past.at;
    at.tick = pn_life_clock(past.life)->tick;
    pn_arrival arrival = {given.name,           parent->name, record,
                          cJSON_CreateObject(), "forked",     .reseed = reseed};
    pn_json_set_text(arrival.origin, "fork_of", parent->name);
    pn_json_set_number(arrival.origin, "at_s", pn_clock_seconds(pn_life_clock(past.life), at.tick));
    pn_life *life = given.body ? pn_life_move(past.life, given.body, pn_lab_room(lab), error)
                               : g_steal_pointer(&past.life);
    if (!given.body) {
        arrival.seq = at.seq;
        arrival.inherit = inherit_past;
        arrival.context = &at;
    }
    pn_past_clear(&past);
    return pn_lab_admit(lab, life, &arrival, request, error);
}
