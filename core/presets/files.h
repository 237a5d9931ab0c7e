/* The JSON and MJCF files of this folder, built into the program. */
#pragma once

typedef struct {
    const char *path;       /* below core/presets, such as "lever.json" or "bodies/rover.xml" */
    const char *text, *end; /* a NUL stands at `end` */
} pn_file;

/* Sorted by path; the last has a NULL path. */
extern const pn_file pn_preset_files[];

/* NULL if there is no such file. */
const pn_file *pn_preset_file(const char *path);
