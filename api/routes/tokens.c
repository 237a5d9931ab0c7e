/* Tokens, and the cookie that a browser trades one for. */
#include "core/store/tokens.h"

#include "api/http/exchange.h"
#include "core/store/sql.h"

typedef struct {
    const char *name, *instance;
    int role;
} fields;

static const char *const roles[] = {
    [PN_ROLE_VIEWER] = "viewer", [PN_ROLE_OPERATOR] = "operator", [PN_ROLE_ROBOT] = "robot", NULL};

static const pn_param params[] = {
    {PN_PARAM(fields, name, PN_NAME), PN_REQUIRED, 0, 0, "A name to revoke it by."},
    {PN_PARAM(fields, role, PN_CHOICE), PN_REQUIRED, 0, 0,
     "A viewer reads; an operator also changes; a robot drives one instance.", roles},
    {PN_PARAM(fields, instance, PN_NAME), PN_OPTIONAL, 0, 0, "The name of a robot's instance."},
    {0},
};

static bool check_fields(const fields *given, pn_error *error) {
    if (strcmp(given->name, pn_role_names[PN_ROLE_ADMIN]) == 0)
        return pn_fail_at(error, "name", "that is the name of the admin token");
    return (given->role == PN_ROLE_ROBOT) == (given->instance != NULL) ||
           pn_fail_at(error, "instance",
                      "a robot token needs an \"instance\", and no other has one");
}

/* The receipt is stored before the secret joins the reply, so a retry does not show it again. */
static cJSON *add(pn_lab *lab, const pn_request *request, pn_error *error) {
    fields given = {0};
    if (!pn_params_read(request->fields, params, &given, error) || !check_fields(&given, error))
        return NULL;
    g_autofree char *secret = pn_token_generate();
    char hash[PN_HASH_TEXT_SIZE];
    pn_token_hash(secret, hash);
    g_autoptr(cJSON) reply = cJSON_CreateObject();
    pn_json_set_text(reply, "name", given.name);
    pn_json_set_text(reply, "role", roles[given.role]);
    pn_json_set_text(reply, "instance", given.instance);
    pn_json_set(reply, "created", pn_json_time(g_get_real_time()));
    pn_store *store = pn_lab_store(lab);
    bool ok =
        pn_store_begin(store, error) &&
        pn_store_add_token(store, given.name, roles[given.role], given.instance, hash, error) &&
        pn_store_put_receipt(store, request->receipt, reply, error);
    pn_json_set_text(reply, "token", secret);
    return pn_store_end(store, ok, error) ? g_steal_pointer(&reply) : NULL;
}

static bool create(pn_call *call, pn_error *error) {
    g_autoptr(cJSON) reply = pn_call_run(call, add, error);
    return reply && pn_tokens_reload(call->api->tokens, error) &&
           pn_reply_json(call, g_steal_pointer(&reply), error);
}

static cJSON *list(pn_lab *lab, const pn_request *request, pn_error *error) {
    cJSON *rows = pn_store_tokens(pn_lab_store(lab), error);
    for (cJSON *row = rows ? rows->child : NULL; row; row = row->next)
        cJSON_DeleteItemFromObjectCaseSensitive(row, "hash");
    return pn_page_cut(rows, request->fields, error);
}

static bool revoke_token(pn_call *call, pn_error *error) {
    if (!pn_store_delete_token(pn_lab_store(call->lab), call->request.name, error) ||
        !pn_tokens_reload(call->api->tokens, error))
        return false;
    pn_sockets_recheck(call->api->sockets);
    return true;
}

static bool show_caller(pn_call *call, pn_error *error) {
    const pn_caller *caller = &pn_exchange_of(call)->caller;
    cJSON *reply = cJSON_CreateObject();
    pn_json_set_text(reply, "name", caller->name);
    pn_json_set_text(reply, "role", pn_role_names[caller->role]);
    return pn_reply_json(call, reply, error);
}

static void set_cookie(pn_call *call, const char *value, int days) {
    const char *protocol = pn_exchange_header(pn_exchange_of(call), "X-Forwarded-Proto");
    pn_reply_header(call, MHD_HTTP_HEADER_SET_COOKIE,
                    "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                    call->api->cookie_name, value, days * 86400,
                    g_strcmp0(protocol, "https") == 0 ? "; Secure" : "");
}

static bool sign_in(pn_call *call, pn_error *error) {
    g_autofree char *cookie =
        pn_tokens_make_cookie(call->api->tokens, &pn_exchange_of(call)->caller);
    set_cookie(call, cookie, PN_COOKIE_DAYS);
    return show_caller(call, error);
}

static bool sign_out(pn_call *call, G_GNUC_UNUSED pn_error *error) {
    set_cookie(call, "", 0);
    return true;
}

static const pn_route routes[] = {
    {"POST", "/v1/tokens", PN_ADMIN, "Make a token. Its secret is shown only this once.",
     .handle = create, .body = "NewToken", .reply = "Token", .status = 201},
    {"GET", "/v1/tokens", PN_ADMIN, "List the tokens.", list, .reply = "Token",
     .flags = PN_ROUTE_PAGED},
    {"DELETE", "/v1/tokens/{name}", PN_ADMIN, "Revoke one, with its cookies and WebSockets.",
     .handle = revoke_token},
    {"POST", "/v1/login", PN_VIEWER, "Trade the token for a cookie.", .handle = sign_in,
     .reply = "Caller"},
    {"GET", "/v1/login", PN_VIEWER, "Who the caller is.", .handle = show_caller, .reply = "Caller"},
    {"DELETE", "/v1/login", PN_VIEWER, "Forget the cookie.", .handle = sign_out},
    {0},
};

static const pn_member token[] = {
    {"name", "string", "Its name."},
    {"role", "string", "viewer, operator or robot."},
    {"instance", "string|null", "A robot's instance."},
    {"created", "string", "When it was made."},
    {"token?", "string", "The secret."},
    {0},
};

static const pn_member caller[] = {
    {"name", "string", "The name of the token."},
    {"role", "string", "viewer, operator or admin."},
    {0},
};

static const pn_shape shapes[] = {
    {"NewToken", .params = params},
    {"Token", token},
    {"Caller", caller},
    {0},
};

const pn_routes pn_token_routes = {"Tokens", routes, shapes};
