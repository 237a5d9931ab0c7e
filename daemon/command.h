/* Subcommands. One is a file that defines a pn_command, and a row of the table in main.c.
 *
 * Its flags come from parameter tables: the row `max_body_mb` is the flag --max-body-mb, and has
 * that row's range, default and help. A PN_BOOL flag needs no value. */
#pragma once

#include "core/base/param.h"

typedef struct {
    const char *name;
    const char *summary;
    const pn_param *params; /* may be NULL */
    size_t options_size;    /* of the struct that `params` fills */
    const char *operand;    /* a row of `params` that is given without a flag, or NULL */

    /* `options` is that struct: zero, but for the flags and their defaults. On failure the program
     * prints the error and exits with status 1. */
    bool (*run)(const void *options, pn_error *error);
} pn_command;

/* Blocks SIGINT and SIGTERM. Call it before any thread starts. */
void pn_signals_block(void);

/* Waits up to `timeout_us`, or without end if that is negative, for one of the blocked signals.
 * Returns its number, or 0 if none came. */
int pn_signals_wait(int64_t timeout_us);
