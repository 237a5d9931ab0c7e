/* The query of a request, read by its route's parameter tables. */
#include "api/http/exchange.h"

const char *const pn_format_names[] = {"json", "csv", "npz", NULL};
static const char *const list_formats[] = {"json", "csv", NULL};

static const pn_param list_format_params[] = {
    {PN_PARAM(pn_call, format, PN_CHOICE), "\"json\"", 0, 0,
     "The form of the reply. With CSV, the header Next carries the cursor.", list_formats},
    {0},
};

static const pn_param table_format_params[] = {
    {PN_PARAM(pn_call, format, PN_CHOICE), "\"json\"", 0, 0, "The form of the reply.",
     pn_format_names},
    {0},
};

static const pn_param wait_params[] = {
    {"wait", PN_TIME, offsetof(pn_call, wait_us), "\"0s\"", 0, 86400,
     "Holds the reply until the work ends or this much wall time has passed."},
    {0},
};

void pn_route_query_tables(const pn_route *route, const pn_param *tables[PN_QUERY_TABLES]) {
    bool paged = route->flags & PN_ROUTE_PAGED;
    tables[PN_QUERY_OWN] = route->query;
    tables[PN_QUERY_PAGE] = paged ? pn_page_params : NULL;
    tables[PN_QUERY_FORMAT] = paged ? list_format_params : NULL;
    if (route->flags & PN_ROUTE_TABLE)
        tables[PN_QUERY_FORMAT] = table_format_params;
    tables[PN_QUERY_WAIT] = route->flags & PN_ROUTE_WAITS ? wait_params : NULL;
}

typedef struct {
    const pn_param *tables[PN_QUERY_TABLES];
    cJSON *query;
    pn_error *error;
    bool ok;
} reading;

/* A flag that stands alone, as in ?dry_run, is true. */
static bool add_pair(reading *read, const char *key, const char *text) {
    if (!key || !text || !g_utf8_validate(key, -1, NULL))
        return pn_fail(read->error, PN_MALFORMED, "the query has a bad %% escape");
    if (pn_json_get(read->query, key))
        return pn_fail_at(read->error, key, "the query gives \"%.80s\" twice", key);
    const pn_param *param = NULL;
    for (int i = 0; i < PN_QUERY_TABLES && !param; i++)
        param = pn_param_find(read->tables[i], key);
    if (param && param->type == PN_BOOL && !*text)
        text = "true";
    return cJSON_AddItemToObject(read->query, key,
                                 param ? pn_param_from_text(param, text) : cJSON_CreateNull());
}

static enum MHD_Result on_pair(void *context, G_GNUC_UNUSED enum MHD_ValueKind kind,
                               const char *escaped_key, const char *escaped_text) {
    reading *read = context;
    g_autofree char *key = g_uri_unescape_string(escaped_key, NULL);
    g_autofree char *text = g_uri_unescape_string(escaped_text ? escaped_text : "", NULL);
    read->ok = !*escaped_key || add_pair(read, key, text);
    return read->ok ? MHD_YES : MHD_NO;
}

/* Room for the struct that a table fills. No value is wider than a duration. */
static size_t target_size(const pn_param *table) {
    size_t size = 0;
    for (const pn_param *param = table; param && param->name; param++)
        size = MAX(size, param->offset + sizeof(pn_duration));
    return size;
}

bool pn_exchange_read_query(pn_exchange *exchange, pn_error *error) {
    pn_call *call = &exchange->call;
    exchange->query = cJSON_CreateObject();
    reading read = {.query = exchange->query, .error = error, .ok = true};
    pn_route_query_tables(call->route, read.tables);
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, on_pair, &read);

    void *options = pn_exchange_keep(exchange, g_malloc0(target_size(call->route->query)));
    pn_page page;
    const pn_binding bindings[] = {{read.tables[PN_QUERY_OWN], options},
                                   {read.tables[PN_QUERY_PAGE], &page},
                                   {read.tables[PN_QUERY_FORMAT], call},
                                   {read.tables[PN_QUERY_WAIT], call}};
    if (!read.ok || !pn_params_read_all(read.query, bindings, G_N_ELEMENTS(bindings), error))
        return false;
    call->options = options;
    for (int i = PN_QUERY_FORMAT; i < PN_QUERY_TABLES; i++)
        if (read.tables[i])
            cJSON_DeleteItemFromObjectCaseSensitive(read.query, read.tables[i]->name);
    return true;
}
