/* Routes. One row gives a route's method, path, least role, query, body and reply, and so drives
 * its dispatch, its access check and its entry in the OpenAPI document.
 *
 * A file of api/routes/ defines one pn_routes, which api/routes/table.c lists. Before a route runs,
 * the caller is known and allowed, the query is checked and the body is parsed. Routes run on the
 * thread of their connection, many at once, and may block. */
#pragma once

#include "api/http/table.h"
#include "core/lab/lab.h"

typedef struct pn_api pn_api;
typedef struct pn_call pn_call;

/* Each role may do what those before it may. A robot token reaches only the routes that have
 * PN_ROUTE_ROBOT, and only for its own instance. */
typedef enum { PN_ANYONE, PN_VIEWER, PN_OPERATOR, PN_ADMIN } pn_access;

typedef enum {
    PN_ROUTE_PAGED = 1 << 0,  /* takes pn_page_params and CSV; `reply` is the type of one item */
    PN_ROUTE_TABLE = 1 << 1,  /* the reply is columns, which also come as CSV and npz */
    PN_ROUTE_WAITS = 1 << 2,  /* takes `wait` */
    PN_ROUTE_LARGE = 1 << 3,  /* its body may be as large as the upload limit */
    PN_ROUTE_ROBOT = 1 << 4,  /* open to the robot token of the instance that it names */
    PN_ROUTE_SOCKET = 1 << 5, /* a WebSocket */
    PN_ROUTE_HIDDEN = 1 << 6, /* no part of the API: a file of the dashboard */
} pn_route_flag;

/* Sets a reply and returns true, or fills `error`, which becomes a problem document. */
typedef bool pn_handler(pn_call *call, pn_error *error);

/* A type is a JSON Schema type ("integer"), the name of a shape ("Instance"), an array of one
 * ("Instance[]") or a choice ("number|null"). A body or reply that is not JSON has a media type
 * ("application/octet-stream") in place of a type. */
typedef struct {
    const char *method;
    const char *path; /* {name} is the request's name; a placeholder of any other name its item */
    pn_access access;
    const char *summary;
    pn_operation *operation; /* its result is the reply */
    pn_handler *handle;      /* in place of an operation, for a route that does more */
    const pn_param *query;   /* or NULL */
    const char *body;        /* NULL: only an empty body or {} is accepted */
    const char *reply;       /* NULL: there is none, and the status is 204 */
    int status;              /* of success; 0 stands for 200 */
    unsigned flags;
} pn_route;

/* One member of an object. A name that ends with '?' may be left out, and "*" stands for any other
 * name. A list of them ends with {0}. */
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

/* ---- For handlers ---- */

struct pn_call {
    pn_lab *lab;
    pn_api *api;
    const pn_route *route;

    /* Its `fields` are the body, or the query of a route that takes no JSON body. */
    pn_request request;

    const void *options; /* the query, read into the struct of the route's table */
    pn_format format;
    int64_t wait_us; /* PN_ROUTE_WAITS: how long the reply may be held, or 0 */
};

/* Runs an operation on the call's request, once for each Idempotency-Key. */
cJSON *pn_call_run(pn_call *call, pn_operation *operation, pn_error *error);

/* Gives what `name` is like when its work has ended or after `wait_us`, whichever is first. */
typedef cJSON *pn_waiter(pn_lab *lab, const char *name, int64_t wait_us, pn_error *error);

/* Holds the call for its `wait`, but not after its client has gone. */
cJSON *pn_call_wait(pn_call *call, pn_waiter *waiter, const char *name, pn_error *error);

/* Each reply takes what it is given, and returns false if that is NULL, so that a handler can end
 * with `return pn_reply_json(call, pn_call_run(call, operation, error), error);`.
 * A list or a table is written in the format that the call asks for. */
bool pn_reply_json(pn_call *call, cJSON *value, pn_error *error);
bool pn_reply_table(pn_call *call, pn_table *table, pn_error *error);
bool pn_reply_bytes(pn_call *call, const char *media_type, GBytes *bytes);

/* Replaces the status of the route's row. */
void pn_reply_status(pn_call *call, int status);

void pn_reply_header(pn_call *call, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The OpenAPI 3.1 document of the route table. */
cJSON *pn_openapi(void);

/* For a route whose query is this table: runs `operation`, or for a dry run `preview`, which gives
 * the status 200. */
extern const pn_param pn_dry_run_params[];
bool pn_reply_unless_dry(pn_call *call, pn_operation *operation, pn_operation *preview,
                         pn_error *error);
