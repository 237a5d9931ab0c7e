/* The table of kinds, and what is done alike for every body. */
#include "core/bodies/body.h"

#include <string.h>

#include "core/base/schema.h"
#include "core/bodies/kinds.h"
#include "core/bodies/shipped.h"

static const pn_kind *const kinds[] = {
    &pn_lever_kind.kind,  &pn_routing_kind.kind, &pn_cartpole_kind.kind,
    &pn_mujoco_kind.kind, &pn_rover_kind.kind,   &pn_arm_kind.kind,
    &pn_ant_kind.kind,    &pn_remote_kind.kind,  NULL,
};

const char *const pn_starts_names[] = {"narrow", "wide", NULL};

static const char *const no_names[] = {NULL};

static const pn_param common_params[] = {
    {"kind", PN_TEXT, 0, PN_REQUIRED, 0, 0, "The kind of body."},
    {0},
};

bool pn_body_read(cJSON *description, const pn_param *table, void *target, pn_error *error) {
    const char *kind = NULL;
    const pn_binding bindings[] = {{common_params, (void *)&kind}, {table, target}};
    return pn_params_read_all(description, bindings, G_N_ELEMENTS(bindings), error);
}

const char *pn_join_text(pn_state *state, const char *first, const char *second) {
    size_t size = strlen(first) + strlen(second) + 1;
    char *joined = PN_ALLOC(state, char, size);
    g_snprintf(joined, size, "%s%s", first, second);
    return joined;
}

static void declare_state(pn_body *body, pn_state *state) {
    body->observation = pn_state_array(state, "body", "observation", PN_F64, NULL,
                                       (size_t)body->interface.observation_count);
    pn_state_array(state, "body", "reward", PN_F64, &body->reward, 1);
    pn_state_array(state, "body", "episodes", PN_I64, &body->episodes, 1);
    pn_field tallies = {
        .type = PN_F64, .columns = 2 * (size_t)body->metric_count, .unhashed = true};
    body->tallies = pn_state_declare(state, "body", "tallies", tallies);
}

static bool check_loaded(void *context, pn_error *error) {
    const pn_body *body = context;
    return (body->episodes >= 0 && body->episodes < PN_MAX_US) ||
           pn_fail(error, PN_DAMAGED, "the saved count of episodes is out of range");
}

pn_body *pn_body_new(cJSON *description, const pn_clock *clock, pn_state *state, pn_error *error) {
    const pn_body_kind *kind = pn_kind_read(description, "kind", NULL, kinds, error);
    if (!kind || !pn_shipped_merge(description, kind->kind.name, error))
        return NULL;
    pn_body *body = kind->create(description, clock, state, error);
    if (!body)
        return NULL;
    pn_shipped_seal(description, kind->kind.name);
    body->kind = kind;
    body->clock = clock;
    body->ends = body->ends ? body->ends : no_names;
    body->properties = body->properties ? body->properties : no_names;
    declare_state(body, state);
    pn_state_on_refresh(state, check_loaded, body);
    return body;
}

void pn_body_free(pn_body *body) {
    if (body && body->kind->destroy)
        body->kind->destroy(body);
}

static void start_episode(pn_body *body, int64_t episode) {
    body->episodes = episode;
    body->reward = 0;
    body->kind->reset(body);
}

void pn_body_birth(pn_body *body) {
    memset(body->tallies, 0, (size_t)body->metric_count * sizeof(pn_tally));
    body->fault[0] = '\0';
    start_episode(body, 0);
}

void pn_body_reset(pn_body *body) {
    start_episode(body, body->episodes + 1);
}

cJSON *pn_body_schema(void) {
    cJSON *schema = pn_schema_of_kinds("kind", common_params, kinds);
    for (cJSON *choice = pn_json_get(schema, "oneOf")->child; choice; choice = choice->next)
        pn_shipped_schema(choice, pn_json_text(choice, "title"));
    return schema;
}

char *pn_body_platform(const pn_body *body) {
    return body->kind->platform ? body->kind->platform() : g_strdup("");
}

cJSON *pn_body_scene(const pn_body *body) {
    cJSON *scene = cJSON_CreateObject();
    cJSON_AddStringToObject(scene, "kind", body->kind->kind.name);
    cJSON_AddNumberToObject(scene, "pose_count", body->pose_count);
    if (body->kind->scene)
        body->kind->scene(body, scene);
    return scene;
}

void pn_body_pose(const pn_body *body, float *pose) {
    if (body->kind->pose)
        body->kind->pose(body, pose);
}

cJSON *pn_channels_json(const pn_channel *channels, int count) {
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON *channel = cJSON_CreateObject();
        pn_json_set_text(channel, "name", channels[i].name);
        pn_json_set_text(channel, "unit", channels[i].unit);
        pn_json_set_number(channel, "low", channels[i].low);
        pn_json_set_number(channel, "high", channels[i].high);
        cJSON_AddBoolToObject(channel, "wraps", channels[i].wraps);
        cJSON_AddItemToArray(list, channel);
    }
    return list;
}
