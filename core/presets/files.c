#include "core/presets/files.h"

#include <string.h>

const pn_file *pn_preset_file(const char *path) {
    for (const pn_file *file = pn_preset_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}
