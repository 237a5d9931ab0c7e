/* Routes. One row gives a route's method, path, least role, query, body and reply, and so drives
 * its dispatch, its access check and its entry in the OpenAPI document.
 *
 * A file of api/routes/ defines one pn_routes, which api/routes/table.c lists. Before a handler
 * runs, the caller is known and allowed, the query is checked and the body is parsed. Handlers run
 * on the thread of their connection, many at once, and may block. */
#pragma once

#include "api/http/table.h"
#include "core/base/param.h"

typedef struct pn_lab pn_lab;
typedef struct pn_api pn_api;
typedef struct pn_request pn_request;

/* Each role may do what those before it may. A robot token counts as a viewer of its own instance,
 * and reaches only the routes that have PN_ROUTE_ROBOT. */
typedef enum { PN_ANYONE, PN_VIEWER, PN_OPERATOR, PN_ADMIN } pn_access;

typedef enum {
    PN_ROUTE_PAGED = 1 << 0,  /* takes `limit` and `next`; `reply` is the type of one item */
    PN_ROUTE_CSV = 1 << 1,    /* takes `format=csv` */
    PN_ROUTE_NPZ = 1 << 2,    /* takes `format=npz` */
    PN_ROUTE_WAITS = 1 << 3,  /* takes `wait` */
    PN_ROUTE_LARGE = 1 << 4,  /* its body may be as large as the upload limit */
    PN_ROUTE_ROBOT = 1 << 5,  /* open to the robot token of the instance that it names */
    PN_ROUTE_SOCKET = 1 << 6, /* a WebSocket */
} pn_route_flag;

/* Sets a reply and returns true, or fills `error`, which becomes a problem document. */
typedef bool pn_handler(pn_request *request, pn_error *error);

/* A type is a JSON Schema type ("integer"), the name of a shape ("Instance"), an array of one
 * ("Instance[]") or a choice ("number|null"). A body or reply that is not JSON has a media type
 * ("application/octet-stream") in place of a type. */
typedef struct {
    const char *method;
    const char *path; /* such as "/v1/instances/{name}/perturbations/{id}" */
    pn_access access;
    pn_handler *handle;
    const char *summary;
    const pn_param *query; /* or NULL */
    const char *body;      /* NULL: only an empty body or {} is accepted */
    const char *reply;     /* NULL: there is none, and the status is 204 */
    int status;            /* of success; 0 stands for 200 */
    unsigned flags;
} pn_route;

/* One member of an object in a reply. A name that ends with '?' may be left out, and "*" stands
 * for any other name. A list of them ends with {0}. */
typedef struct {
    const char *name, *type, *help;
} pn_member;

/* A named schema. It has `make`, or else `params`, `members` or both: a member that names a
 * parameter gives it a finer type. */
typedef struct {
    const char *name;
    const pn_member *members;
    const pn_param *params;
    cJSON *(*make)(void);
} pn_shape;

typedef struct {
    const char *tag;        /* heads them in the OpenAPI document */
    const pn_route *routes; /* ends with {0} */
    const pn_shape *shapes; /* ends with {0}; may be NULL */
} pn_routes;

/* NULL-ended. */
extern const pn_routes *const pn_route_table[];

struct pn_request {
    pn_lab *lab;
    pn_api *api;
    const pn_route *route;
    const char *name, *id; /* the {name} and {id} of the path */

    cJSON *query;        /* the keys of the route's own table, with their defaults */
    const void *options; /* the same, read into the struct of that table; the rest is zero */
    cJSON *body;         /* NULL if the route's body is not JSON */
    GBytes *upload;      /* the body as it came */

    int limit;        /* PN_ROUTE_PAGED: the most items to give */
    const char *next; /* PN_ROUTE_PAGED: where the page before this one ended, or NULL */
    pn_format format; /* PN_ROUTE_CSV, PN_ROUTE_NPZ */
    int64_t wait_us;  /* PN_ROUTE_WAITS: how long the reply may be held, or 0 */
};

/* The path's {id} as a number. PN_NOT_FOUND, naming a `what`, if it is none. */
bool pn_request_number(const pn_request *request, const char *what, int64_t *id, pn_error *error);

/* ---- Replies. Each takes what it is given, and returns false if that is NULL, so that a handler
 * can end with `return pn_reply_json(request, pn_lab_something(..., error));` ---- */

bool pn_reply_json(pn_request *request, cJSON *value);
bool pn_reply_bytes(pn_request *request, const char *media_type, GBytes *bytes);

/* The page of the array `items` that the request asks for, as JSON or CSV. The items are in rising
 * order of their member `key`, which is a number or a name. They may be the whole list, or only its
 * first `limit` + 1 items after `next`. */
bool pn_reply_page(pn_request *request, cJSON *items, const char *key, pn_error *error);

/* In the format that the request asks for. */
bool pn_reply_table(pn_request *request, pn_table *table, pn_error *error);

/* Replaces the status of the route's row. */
void pn_reply_status(pn_request *request, int status);

void pn_reply_header(pn_request *request, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
