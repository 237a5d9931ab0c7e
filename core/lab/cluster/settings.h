/* Where a daemon and its workers meet. */
#pragma once

#include "core/base/param.h"

typedef struct {
    const char *url; /* NULL: nowhere */
    const char *name, *credentials;
} pn_nats_settings;

/* The rows for the member `nats` of a struct. */
#define PN_NATS_PARAMS(struct_type)                                                                \
    {"nats",                                                                                       \
     PN_TEXT,                                                                                      \
     offsetof(struct_type, nats.url),                                                              \
     PN_OPTIONAL,                                                                                  \
     1,                                                                                            \
     4000,                                                                                         \
     "The NATS server that joins a daemon and its workers: nats://USER:PASSWORD@HOST:PORT."},      \
        {"nats_name",                                                                              \
         PN_NAME,                                                                                  \
         offsetof(struct_type, nats.name),                                                         \
         "\"perennial\"",                                                                          \
         0,                                                                                        \
         0,                                                                                        \
         "Tells apart the daemons that share a server."},                                          \
    {                                                                                              \
        "nats_credentials", PN_TEXT, offsetof(struct_type, nats.credentials), PN_OPTIONAL, 1,      \
            4000, "A NATS credentials file, with a user's JWT and seed."                           \
    }
