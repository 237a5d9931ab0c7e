/* MuJoCo would print its warnings to a file and exit on an error. Here an error jumps back to the
 * attempt that this thread is making, and warnings are read from the counters in the data. */
#include "core/bodies/mujoco/library.h"

#include <gnu/libc-version.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

enum { LARGEST_WORKSPACE = 256 << 20, MOST_FREEDOMS = 300, MOST_GEOMS = 1000 };

static _Thread_local jmp_buf *way_back;
static _Thread_local char message[512];

static void leave_attempt(const char *text) {
    if (!way_back)
        g_error("MuJoCo: %s", text); /* only running out of memory gets here */
    g_strlcpy(message, text, sizeof message);
    longjmp(*way_back, 1);
}

#if mjVERSION_HEADER >= 3012000

static void handle_log(const mjLogMessage *entry) {
    if (entry->level == mjLOG_ERROR)
        leave_attempt(entry->subject);
}

static void install_handlers(void) {
    mju_setLogHandler(handle_log);
}

static mjModel *compile(const char *mjcf) {
    mjSpec *spec = mj_parseXMLString(mjcf, NULL, message, sizeof message);
    if (!spec)
        return NULL;
    mjModel *model = mj_compile(spec, NULL);
    g_strlcpy(message, mjs_getError(spec), sizeof message);
    mj_deleteSpec(spec);
    return model;
}

static void open_files(mjVFS *files) {
    mj_defaultVFS(files);
}

static bool add_file(mjVFS *files, const char *name, const void *data, size_t size) {
    return mj_addBufferVFS(files, name, data, (int)size) == 0;
}

static mjModel *load(const void *data, size_t size) {
    return mj_loadModelBuffer(data, (int)size);
}

/* Whatever keeps state of its own would be left out of a checkpoint. */
static const char *find_unsupported(const mjModel *model) {
    if (model->nplugin > 0 || model->nhistory > 0 || (model->opt.enableflags & mjENBL_SLEEP))
        return "plugins, delays or sleeping, whose state cannot be saved";
    return model->narena > LARGEST_WORKSPACE ? "more than 256 MB of working memory" : NULL;
}

/* Islands and the middle phase of collision only cost time in a model of one robot. */
static void economise(mjModel *model, int contacts, int rows, int scratch_bytes) {
    model->narena = scratch_bytes + contacts * (int)sizeof(mjContact) + rows * 256;
    model->opt.disableflags |= mjDSBL_ISLAND | mjDSBL_MIDPHASE;
}

static void unwind(mjData *data) {
    data->pstack = data->pbase = 0;
}

size_t pn_mj_data_bytes(const mjModel *model, const mjData *data) {
    return sizeof *data + (size_t)data->nbuffer + (size_t)model->narena;
}

void pn_mj_spare_work(mjModel *model) {
    if (model->ntree == 1)
        model->opt.disableflags |= mjDSBL_ISLAND;
}

int pn_mj_actuator_count(const mjModel *model) {
    return (int)model->nactuator;
}

int pn_mj_control_index(const mjModel *model, int actuator) {
    return model->actuator_ctrladr[actuator];
}

#elif mjVERSION_HEADER == 222

static void ignore_warning(G_GNUC_UNUSED const char *text) {}

static void install_handlers(void) {
    mju_user_error = leave_attempt;
    mju_user_warning = ignore_warning;
}

static void open_files(G_GNUC_UNUSED mjVFS *files) {}

static bool add_file(mjVFS *files, const char *name, const void *data, size_t size) {
    if (size == 0 || mj_makeEmptyFileVFS(files, name, (int)size) != 0)
        return size == 0;
    memcpy(files->filedata[files->nfile - 1], data, size);
    return true;
}

static mjModel *compile(const char *mjcf) {
    g_autofree mjVFS *files = g_new0(mjVFS, 1);
    add_file(files, "model.xml", mjcf, strlen(mjcf));
    mjModel *model = mj_loadXML("model.xml", files, message, sizeof message);
    mj_freeLastXML();
    mj_deleteVFS(files);
    return model;
}

static mjModel *load(const void *data, size_t size) {
    g_autofree mjVFS *files = g_new0(mjVFS, 1);
    add_file(files, "model.mjb", data, size);
    mjModel *model = mj_loadModel("model.mjb", files);
    mj_deleteVFS(files);
    return model;
}

static const char *find_unsupported(const mjModel *model) {
    return model->nstack > LARGEST_WORKSPACE / (int)sizeof(mjtNum)
               ? "more than 256 MB of working memory"
               : NULL;
}

static void economise(mjModel *model, int contacts, int rows, int scratch_bytes) {
    model->nconmax = contacts;
    model->njmax = rows;
    model->nstack = scratch_bytes / (int)sizeof(mjtNum);
}

static void unwind(mjData *data) {
    data->pstack = 0;
}

size_t pn_mj_data_bytes(const mjModel *model, const mjData *data) {
    return sizeof *data + (size_t)data->nbuffer + (size_t)model->nstack * sizeof(mjtNum);
}

void pn_mj_spare_work(G_GNUC_UNUSED mjModel *model) {}

int pn_mj_actuator_count(const mjModel *model) {
    return model->nu;
}

int pn_mj_control_index(G_GNUC_UNUSED const mjModel *model, int actuator) {
    return actuator;
}

#else
#error "Perennial needs MuJoCo 2.2.2, or 3.12 or later"
#endif

/* Room for so many contacts on every geom with every joint at a limit, in place of megabytes. */
static void size_workspace(mjModel *model, int contacts_per_geom, int rows_per_contact) {
    int contacts = model->opt.disableflags & mjDSBL_CONTACT
                       ? 0
                       : MIN(contacts_per_geom * (int)model->ngeom, MOST_GEOMS / 2);
    int rows = rows_per_contact * contacts +
               (int)(2 * model->njnt + 6 * model->neq + model->nv + 3 * model->ntendon);
    economise(model, contacts, rows, 16384 + 32 * (int)model->nv * (rows + (int)model->nv));
}

static bool start_library(pn_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (mj_version() != mjVERSION_HEADER)
        return pn_fail(error, PN_INTERNAL,
                       "this program was built for MuJoCo %d, but has loaded %d", mjVERSION_HEADER,
                       mj_version());
    return pthread_once(&once, install_handlers) == 0;
}

mjModel *pn_mj_compile(const char *mjcf, pn_error *error) {
    if (!start_library(error))
        return NULL;
    mjModel *model = compile(mjcf);
    if (model)
        size_workspace(model, 2, 4);
    else
        pn_fail(error, PN_INVALID, "MuJoCo: %s", message);
    return model;
}

static bool check_upload(const mjModel *model, pn_error *error) {
    const char *unsupported = find_unsupported(model);
    if (unsupported)
        return pn_fail(error, PN_INVALID, "the model uses %s", unsupported);
    if (model->nv < 1 || model->nv > MOST_FREEDOMS || model->ngeom > MOST_GEOMS)
        return pn_fail(error, PN_INVALID,
                       "a model has 1 to %d degrees of freedom and up to %d geoms, not %d and %d",
                       MOST_FREEDOMS, MOST_GEOMS, (int)model->nv, (int)model->ngeom);
    return (model->opt.timestep >= 1e-5 && model->opt.timestep <= 1) ||
           pn_fail(error, PN_INVALID, "the time step must be from 1e-5 to 1 s, not %g",
                   model->opt.timestep);
}

/* It leaves its memory to the end of the process. */
GBytes *pn_mj_compile_bundle(GHashTable *files, const char *main, pn_error *error) {
    static mjVFS bundle;
    jmp_buf here;
    if (!start_library(error))
        return NULL;
    open_files(&bundle);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        const pn_entry *file = value;
        if (!add_file(&bundle, file->name, file->data, file->count)) {
            pn_fail(error, PN_INVALID, "MuJoCo cannot tell \"%s\" from another file", file->name);
            return NULL;
        }
    }
    way_back = &here;
    mjModel *model = NULL;
    if (setjmp(here) != 0 || !(model = mj_loadXML(main, &bundle, message, sizeof message))) {
        pn_fail(error, PN_INVALID, "MuJoCo: %s", g_strchomp(message));
        return NULL;
    }
    way_back = NULL;
    if (!check_upload(model, error))
        return NULL;
    size_t size = (size_t)mj_sizeModel(model);
    void *compiled = g_malloc(size);
    mj_saveModel(model, NULL, compiled, (int)size);
    return g_bytes_new_take(compiled, size);
}

mjModel *pn_mj_load(GBytes *compiled, pn_error *error) {
    if (!start_library(error))
        return NULL;
    mjModel *model = load(g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled));
    if (model)
        size_workspace(model, 8, 10);
    else
        pn_fail(error, PN_INTERNAL, "MuJoCo cannot load the compiled model");
    return model;
}

/* Every warning spoils a life: MuJoCo has reset the state, or dropped a contact or a control. */
static const char *take_warning(mjData *data) {
    for (int kind = 0; kind < mjNWARNING; kind++) {
        if (data->warning[kind].number) {
            const char *text = mju_warningText(kind, data->warning[kind].lastinfo);
            memset(data->warning, 0, sizeof data->warning);
            return text;
        }
    }
    return NULL;
}

const char *pn_mj_attempt(mjData *data, void (*work)(void *context), void *context) {
    jmp_buf here;
    if (setjmp(here)) {
        way_back = NULL;
        unwind(data);
        take_warning(data);
        return message;
    }
    way_back = &here;
    work(context);
    way_back = NULL;
    return take_warning(data);
}

char *pn_mj_platform(void) {
    return g_strdup_printf("MuJoCo %s, glibc %s, %s", mj_versionString(), gnu_get_libc_version(),
                           __builtin_cpu_supports("fma") ? "fma" : "no fma");
}

int pn_mj_find(const mjModel *model, mjtObj type, const char *name, const char *key,
               pn_error *error) {
    int id = name[0] ? mj_name2id(model, type, name) : -1;
    if (id >= 0)
        return id;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (int i = 0; i < model->nnames; i++) /* no type has more objects than there are bytes */
        if (mj_id2name(model, type, i))
            g_ptr_array_add(known, (char *)mj_id2name(model, type, i));
    g_ptr_array_add(known, NULL);
    pn_fail_unknown(error, key, mju_type2Str(type), name, (const char *const *)known->pdata);
    return -1;
}

int pn_mj_find_scalar_joint(const mjModel *model, const char *name, const char *key,
                            pn_error *error) {
    int id = pn_mj_find(model, mjOBJ_JOINT, name, key, error);
    if (id < 0 || model->jnt_type[id] == mjJNT_HINGE || model->jnt_type[id] == mjJNT_SLIDE)
        return id;
    pn_fail_at(error, key, "the joint \"%s\" is neither a hinge nor a slide", name);
    return -1;
}
