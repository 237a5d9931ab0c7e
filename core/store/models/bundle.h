/* A bundle: the files of a model, as an archive (core/base/archive.h) with an entry for each path,
 * in order, and the entry PN_MAIN_ENTRY with the path of the one to compile. */
#pragma once

#include "core/base/archive.h"

#define PN_MAIN_ENTRY "/main"

enum { PN_MOST_BUNDLE_FILES = 1000, PN_MOST_BUNDLE_BYTES = 128 << 20 };

/* From a zip file, or else from one MJCF file. `main` may be NULL where there is no doubt. */
GBytes *pn_bundle_make(GBytes *upload, const char *main, pn_error *error);
