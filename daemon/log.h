/* Structured logs on standard error: a line of text, or a JSON object, for each message.
 *
 * A field of g_log_structured whose key starts with '#' is a number. */
#pragma once

#include <stdbool.h>

enum { PN_LOG_DEBUG, PN_LOG_INFO, PN_LOG_WARNING };
enum { PN_LOG_AUTO, PN_LOG_TEXT, PN_LOG_JSON };

extern const char *const pn_log_levels[], *const pn_log_formats[];

/* PN_LOG_AUTO is text on a terminal, and JSON elsewhere. */
void pn_log_start(int least_level, int format);
