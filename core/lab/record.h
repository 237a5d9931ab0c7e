/* A record: what the lab keeps about an instance beside its life. It is stored as JSON, and never
 * changed in place. */
#pragma once

#include "core/lab/guards.h"

enum { PN_LONGEST_NOTES = 4000 };

typedef struct {
    cJSON *json; /* owns what the rest points to */
    bool paused;
    double speed;       /* a multiple of real time; 0 for flat out */
    int64_t advance_to; /* a tick up to which it runs flat out, though paused */
    const char *reason; /* why the lab paused it, or NULL */
    const char *notes;
    cJSON *origin;
    int64_t created;
    pn_guard guards[PN_GUARD_COUNT];
} pn_record;

/* `base`, which may be NULL, with `changes` merged over it. Errors point into `changes`. `life` is
 * as for pn_guards_read. */
bool pn_record_make(pn_record *record, const cJSON *base, const cJSON *changes, const pn_life *life,
                    pn_error *error);
void pn_record_clear(pn_record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pn_record, pn_record_clear)

/* Rows of a request for the parts of a record that users set, into a pn_record_fields. */
typedef struct {
    bool paused;
    cJSON *speed, *guards;
    const char *notes;
} pn_record_fields;

#define PN_RECORD_PARAMS                                                                           \
    {PN_PARAM(pn_record_fields, paused, PN_BOOL), PN_OPTIONAL, 0, 0, "Whether it is paused."},     \
        {PN_PARAM(pn_record_fields, speed, PN_ANY), PN_OPTIONAL, 0, 0,                             \
         "A multiple of real time, at first 1; or \"max\" for flat out."},                         \
        {PN_PARAM(pn_record_fields, guards, PN_OBJECT), PN_OPTIONAL, 0, 0,                         \
         "Changes to its guards, each an object, or false to switch it off."},                     \
    {                                                                                              \
        PN_PARAM(pn_record_fields, notes, PN_TEXT), PN_OPTIONAL, 0, PN_LONGEST_NOTES, "Any text."  \
    }

/* A new object with those of a request's fields. */
cJSON *pn_record_changes(const cJSON *given);
