/* A temporary folder of plain files, which goes with its variable: g_autoptr(folder). */
#pragma once

#include <glib/gstdio.h>

typedef char folder;

static inline folder *folder_new(void) {
    return g_dir_make_tmp("perennial-test-XXXXXX", NULL);
}

static inline void folder_free(folder *path) {
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
    g_free(path);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(folder, folder_free)
