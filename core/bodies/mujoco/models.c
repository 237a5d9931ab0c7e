/* Finding a model, shipped or uploaded, and telling what is in one. */
#include "core/bodies/models.h"

#include <string.h>

#include "core/bodies/mujoco/task.h"
#include "core/presets/files.h"

static pn_model_finder *find_upload;
static void *finder_context;

void pn_models_use(pn_model_finder *finder, void *context) {
    find_upload = finder;
    finder_context = context;
}

GBytes *pn_model_find(const char *reference, char **pinned, pn_error *error) {
    pn_fail(error, PN_NOT_FOUND, "there is no model \"%.100s\"", reference);
    return find_upload ? find_upload(finder_context, reference, pinned, error) : NULL;
}

mjModel *pn_model_open(cJSON *description, pn_error *error) {
    const char *reference = pn_json_text(description, "model");
    g_autofree char *path = g_strdup_printf("bodies/%s.xml", reference);
    const pn_file *shipped = pn_preset_file(path);
    if (shipped)
        return pn_mj_compile(shipped->text, error);
    g_autofree char *pinned = NULL;
    g_autoptr(GBytes) compiled = pn_model_find(reference, &pinned, error);
    if (compiled)
        pn_json_set_text(description, "model", pinned);
    return compiled ? pn_mj_load(compiled, error) : NULL;
}

GBytes *pn_model_compile(GHashTable *files, const char *main, pn_error *error) {
    return pn_mj_compile_bundle(files, main, error);
}

static void list_names(cJSON *summary, const char *key, const mjModel *model, mjtObj type,
                       int count) {
    cJSON *names = cJSON_AddArrayToObject(summary, key);
    for (int id = 0; id < count; id++) {
        const char *name = mj_id2name(model, type, id);
        if (name && g_utf8_validate(name, -1, NULL))
            cJSON_AddItemToArray(names, cJSON_CreateString(name));
    }
}

/* The name of an object, if it will do as that of a channel. */
static const char *channel_name(const mjModel *model, mjtObj type, int id) {
    const char *name = mj_id2name(model, type, id);
    pn_error ignored;
    return name && strlen(name) < PN_NAME_MAX - strlen("_speed") &&
                   pn_name_check(name, NULL, &ignored)
               ? name
               : NULL;
}

static void add_signal(cJSON *observations, const char *joint, const char *suffix,
                       const char *signal) {
    g_autofree char *name = g_strconcat(joint, suffix, NULL);
    cJSON *observation = cJSON_CreateObject();
    pn_json_set_text(observation, "signal", signal);
    pn_json_set_text(observation, "joint", joint);
    pn_json_set(observations, name, observation);
}

static cJSON *sketch_body(const mjModel *model, const char *name) {
    cJSON *body = cJSON_CreateObject();
    pn_json_set_text(body, "kind", "mujoco");
    pn_json_set_text(body, "model", name);
    cJSON *observations = cJSON_AddObjectToObject(body, "observations");
    for (int id = 0; id < model->njnt; id++) {
        const char *joint = channel_name(model, mjOBJ_JOINT, id);
        if (joint && (model->jnt_type[id] == mjJNT_HINGE || model->jnt_type[id] == mjJNT_SLIDE)) {
            add_signal(observations, joint, "", "joint_position");
            add_signal(observations, joint, "_speed", "joint_velocity");
        }
    }
    cJSON *actions = cJSON_AddObjectToObject(body, "actions");
    for (int id = 0; id < pn_mj_actuator_count(model); id++) {
        const char *own = channel_name(model, mjOBJ_ACTUATOR, id);
        const char *joint = model->actuator_trntype[id] == mjTRN_JOINT
                                ? channel_name(model, mjOBJ_JOINT, model->actuator_trnid[2 * id])
                                : NULL;
        if (!own && !joint)
            continue;
        cJSON *action = cJSON_CreateObject();
        pn_json_set_text(action, own ? "actuator" : "joint", own ? own : joint);
        pn_json_set(actions, own ? own : joint, action);
    }
    return body;
}

cJSON *pn_model_summarise(GBytes *compiled, const char *name, pn_error *error) {
    mjModel *model = pn_mj_load(compiled, error);
    if (!model)
        return NULL;
    cJSON *summary = cJSON_CreateObject();
    pn_json_set_number(summary, "timestep_s", model->opt.timestep);
    list_names(summary, "bodies", model, mjOBJ_BODY, (int)model->nbody);
    list_names(summary, "joints", model, mjOBJ_JOINT, (int)model->njnt);
    list_names(summary, "actuators", model, mjOBJ_ACTUATOR, pn_mj_actuator_count(model));
    list_names(summary, "sites", model, mjOBJ_SITE, (int)model->nsite);
    list_names(summary, "sensors", model, mjOBJ_SENSOR, (int)model->nsensor);
    pn_json_set(summary, "body", sketch_body(model, name));
    mj_deleteModel(model);
    return summary;
}
