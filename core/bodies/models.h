/* Uploaded MuJoCo models. A description names one as NAME, and keeps it as NAME@HASH, so that a
 * later upload under that name does not change a life. */
#pragma once

#include "core/base/json.h"

/* Gives the compiled model of a reference, and sets `pinned` to its NAME@HASH. PN_NOT_FOUND if
 * there is none. */
typedef GBytes *pn_model_finder(void *context, const char *reference, char **pinned,
                                pn_error *error);

/* Call before any life is built. What a pinned reference stands for never changes, so a life stays
 * a function of its description. */
void pn_models_use(pn_model_finder *finder, void *context);

/* Asks that finder. */
GBytes *pn_model_find(const char *reference, char **pinned, pn_error *error);

/* Compiles the file `main` of a bundle: an archive (core/base/archive.h) of files by path. MuJoCo
 * will also read any file that the MJCF names, and take any time, so confine the process first. */
GBytes *pn_model_compile(GHashTable *files, const char *main, pn_error *error);

/* {"timestep_s", "bodies", "joints", "actuators", "sites", "sensors"} with the names of each, and a
 * "body" that observes every joint and drives every actuator, to start a description from. */
cJSON *pn_model_summarise(GBytes *compiled, const char *name, pn_error *error);
