/* A MuJoCo body for drawing. The pose is the position and the quaternion (w, x, y, z) of each geom,
 * and then the position of the target if there is one. */
#include "core/bodies/mujoco/task.h"

enum { FLOATS_PER_GEOM = 7, MOST_FACES = 50000 };

int pn_task_pose_count(const pn_task *task) {
    return FLOATS_PER_GEOM * (int)task->world.physics.model->ngeom + (task->world.target ? 3 : 0);
}

/* A mesh that is too fine to send is drawn as the box of its `size`. */
static void describe_mesh(const mjModel *model, int mesh, cJSON *geom) {
    if (model->nmeshface > MOST_FACES)
        return;
    cJSON_AddItemToObject(geom, "vertices",
                          cJSON_CreateFloatArray(&model->mesh_vert[3 * model->mesh_vertadr[mesh]],
                                                 3 * model->mesh_vertnum[mesh]));
    cJSON_AddItemToObject(geom, "faces",
                          cJSON_CreateIntArray(&model->mesh_face[3 * model->mesh_faceadr[mesh]],
                                               3 * model->mesh_facenum[mesh]));
}

static cJSON *describe_geom(const mjModel *model, int id) {
    static const char *const types[] = {
        [mjGEOM_PLANE] = "plane",
        [mjGEOM_HFIELD] = "height_field",
        [mjGEOM_SPHERE] = "sphere",
        [mjGEOM_CAPSULE] = "capsule",
        [mjGEOM_ELLIPSOID] = "ellipsoid",
        [mjGEOM_CYLINDER] = "cylinder",
        [mjGEOM_BOX] = "box",
        [mjGEOM_MESH] = "mesh",
    };
    const char *name = mj_id2name(model, mjOBJ_GEOM, id);
    cJSON *geom = cJSON_CreateObject();
    cJSON_AddStringToObject(geom, "name", name && g_utf8_validate(name, -1, NULL) ? name : "");
    cJSON_AddStringToObject(geom, "type", types[MIN(model->geom_type[id], mjGEOM_MESH)]);
    cJSON_AddItemToObject(geom, "size", cJSON_CreateDoubleArray(&model->geom_size[3 * id], 3));
    int material = model->geom_matid[id];
    const float *rgba = material < 0 ? &model->geom_rgba[4 * id] : &model->mat_rgba[4 * material];
    cJSON_AddItemToObject(geom, "rgba", cJSON_CreateFloatArray(rgba, 4));
    if (model->geom_type[id] == mjGEOM_MESH)
        describe_mesh(model, model->geom_dataid[id], geom);
    return geom;
}

void pn_task_scene(const pn_body *body, cJSON *scene) {
    const pn_world *world = &((const pn_task *)body)->world;
    cJSON *geoms = cJSON_AddArrayToObject(scene, "geoms");
    for (int id = 0; id < world->physics.model->ngeom; id++)
        cJSON_AddItemToArray(geoms, describe_geom(world->physics.model, id));
    if (world->target)
        cJSON_AddNumberToObject(scene, "target_radius_m", world->target->radius_m);
}

void pn_task_pose(const pn_body *body, float *pose) {
    const pn_world *world = &((const pn_task *)body)->world;
    const pn_physics *physics = &world->physics;

    /* Positions are out of date after a load, and MuJoCo 2.2.2 normalises quaternions in place. */
    pn_physics_keep_positions(physics);
    mj_kinematics(physics->model, physics->data);
    pn_physics_restore_positions(physics);

    for (int id = 0; id < physics->model->ngeom; id++, pose += FLOATS_PER_GEOM) {
        mjtNum quaternion[4];
        mju_mat2Quat(quaternion, &physics->data->geom_xmat[9 * id]);
        mju_n2f(pose, &physics->data->geom_xpos[3 * id], 3);
        mju_n2f(pose + 3, quaternion, 4);
    }
    if (world->target)
        mju_n2f(pose, world->target->position, 3);
}
