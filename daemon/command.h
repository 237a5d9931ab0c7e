/* Subcommands. One is a file that defines a pn_command, and a row of the table in main.c.
 *
 * Its flags come from parameter tables: the row `max_body_mb` is the flag --max-body-mb, and has
 * that row's range, default and help. A PN_BOOL flag needs no value. A command with the flag
 * --config also reads its settings from that file, where flags win. */
#pragma once

#include "core/base/param.h"

enum { PN_MOST_TABLES = 3 };

typedef struct {
    const char *name;
    const char *summary;
    pn_binding flags[PN_MOST_TABLES]; /* into the command's own variables */
    const char *operand;              /* a row that is given without a flag, or NULL */

    /* On failure the program prints the error and exits with status 1. */
    bool (*run)(pn_error *error);
} pn_command;

extern const pn_command pn_serve_command, pn_token_command, pn_run_command, pn_worker_command,
    pn_backup_command, pn_check_command, pn_bench_command;

/* Fills the command's variables, which point into the result. */
cJSON *pn_flags_read(const pn_command *command, char **arguments, pn_error *error);
void pn_flags_print_help(const pn_command *command);

/* A file of up to `most` bytes, and one of JSON. Errors name the file. */
GBytes *pn_read_file(const char *path, size_t most, pn_error *error);
cJSON *pn_read_json(const char *path, pn_error *error);

/* A path that `file` gives, which if relative is taken from its folder. Free with g_free. */
char *pn_path_beside(const char *file, const char *path);

/* The data folder that was given, or else the default one. */
const char *pn_data_folder(const char *given);

/* Blocks SIGINT and SIGTERM. Call it before any thread starts. */
void pn_signals_block(void);

/* Waits up to `timeout_us`, or without end if that is negative, for one of the blocked signals.
 * Returns its number, or 0 if none came. */
int pn_signals_wait(int64_t timeout_us);
