/* The MuJoCo library: its errors, and all that differs between versions 2.2.2 and 3.12. */
#pragma once

/* Under AddressSanitizer MuJoCo's headers expect a library built with it, and clang. */
#undef __SANITIZE_ADDRESS__
#include <mujoco/mujoco.h>

#include "core/base/archive.h"

/* Compiles trusted MJCF, which can name any file, and sizes the model's working memory to its
 * needs. Free with mj_deleteModel. */
mjModel *pn_mj_compile(const char *mjcf, pn_error *error);

/* As pn_model_compile, and the model of what that gave. */
GBytes *pn_mj_compile_bundle(GHashTable *files, const char *main, pn_error *error);
mjModel *pn_mj_load(GBytes *compiled, pn_error *error);

/* The memory that the data of this model take. */
size_t pn_mj_data_bytes(const mjModel *model, const mjData *data);

/* Calls `work`, and returns NULL or the text of a MuJoCo error or warning that it met. The text
 * lasts until this thread's next call. After one, `data` may be reset or loaded and used again. */
const char *pn_mj_attempt(mjData *data, void (*work)(void *context), void *context);

/* Switches off what cannot change the motion of this model. */
void pn_mj_spare_work(mjModel *model);

int pn_mj_actuator_count(const mjModel *model);

/* The place of an actuator's control in `ctrl`. */
int pn_mj_control_index(const mjModel *model, int actuator);

/* The version of MuJoCo, and what decides the bits of the libm that it calls. */
char *pn_mj_platform(void);

/* The id of the named object, or -1 and an error at `key` that lists the model's names. */
int pn_mj_find(const mjModel *model, mjtObj type, const char *name, const char *key,
               pn_error *error);

/* The same for a joint that is a hinge or a slide. */
int pn_mj_find_scalar_joint(const mjModel *model, const char *name, const char *key,
                            pn_error *error);
