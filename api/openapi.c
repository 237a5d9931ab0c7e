/* The OpenAPI document, made from the route table and the parameter tables. */
#include "api/http/exchange.h"
#include "core/base/schema.h"

static cJSON *object_with(const char *key, cJSON *value) {
    cJSON *object = cJSON_CreateObject();
    pn_json_set(object, key, value);
    return object;
}

static cJSON *text_object(const char *key, const char *text) {
    return object_with(key, cJSON_CreateString(text));
}

/* ---- Schemas ---- */

static cJSON *schema_of_type(const char *type) {
    if (strchr(type, '|')) {
        g_auto(GStrv) choices = g_strsplit(type, "|", -1);
        cJSON *schema = cJSON_CreateObject();
        for (char **choice = choices; *choice; choice++)
            pn_json_append(schema, "anyOf", schema_of_type(*choice));
        return schema;
    }
    if (g_str_has_suffix(type, "[]")) {
        g_autofree char *item = g_strndup(type, strlen(type) - 2);
        cJSON *schema = text_object("type", "array");
        pn_json_set(schema, "items", schema_of_type(item));
        return schema;
    }
    g_autofree char *reference = g_strconcat("#/components/schemas/", type, NULL);
    if (g_ascii_isupper(*type))
        return text_object("$ref", reference);
    return *type ? text_object("type", type) : cJSON_CreateObject();
}

static void add_member(cJSON *schema, const pn_member *member) {
    cJSON *properties = pn_json_get(schema, "properties");
    g_autofree char *name = g_strndup(member->name, strcspn(member->name, "?"));
    const cJSON *parameter = pn_json_get(properties, name);
    cJSON *own = schema_of_type(member->type);
    pn_json_set_text(own, "description",
                     parameter ? pn_json_text(parameter, "description") : member->help);
    if (strcmp(name, "*") == 0) {
        pn_json_set(schema, "additionalProperties", own);
        return;
    }
    if (!parameter && !g_str_has_suffix(member->name, "?"))
        pn_json_append(schema, "required", cJSON_CreateString(name));
    pn_json_set(properties, name, own);
}

/* A reply may gain members in a later version; a request with an unknown one is refused. */
static cJSON *schema_of_shape(const pn_shape *shape) {
    if (shape->make)
        return shape->make();
    cJSON *schema = pn_schema_of_table(shape->params);
    if (!shape->params)
        cJSON_DeleteItemFromObjectCaseSensitive(schema, "additionalProperties");
    for (const pn_member *member = shape->members; member && member->name; member++)
        add_member(schema, member);
    return schema;
}

static const pn_shape problem = {
    "Problem",
    (const pn_member[]){{"type", "string", "Always about:blank."},
                        {"title", "string", "The name of the status."},
                        {"status", "integer", "The HTTP status."},
                        {"detail", "string", "What was given, and what is allowed."},
                        {"pointer?", "string", "A JSON pointer to the bad field."},
                        {0}},
};

/* ---- Operations ---- */

static cJSON *content_of(const char *type) {
    if (!pn_type_is_json(type))
        return object_with(type, cJSON_CreateObject());
    return object_with("application/json", object_with("schema", schema_of_type(type)));
}

static cJSON *reply_content(const pn_route *route) {
    cJSON *content = content_of(route->reply);
    if (route->flags & PN_ROUTE_PAGED) {
        g_autofree char *items = g_strconcat(route->reply, "[]", NULL);
        const pn_member members[] = {{"items", items, "This page."},
                                     {"next", "string|null", "The cursor of the next page."},
                                     {0}};
        pn_json_set(content->child, "schema", schema_of_shape(&(pn_shape){.members = members}));
    }
    if (route->flags & (PN_ROUTE_PAGED | PN_ROUTE_TABLE))
        cJSON_AddObjectToObject(content, "text/csv");
    if (route->flags & PN_ROUTE_TABLE)
        cJSON_AddObjectToObject(content, pn_format_media_types[PN_AS_NPZ]);
    return content;
}

static cJSON *responses_of(const pn_route *route) {
    int status = route->reply ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
    status = route->status ? route->status : status;
    status = route->flags & PN_ROUTE_SOCKET ? MHD_HTTP_SWITCHING_PROTOCOLS : status;
    g_autofree char *code = g_strdup_printf("%d", status);
    cJSON *success = text_object("description", MHD_get_reason_phrase_for((unsigned)status));
    if (route->reply)
        pn_json_set(success, "content", reply_content(route));
    cJSON *responses = object_with(code, success);
    if (route->query == pn_dry_run_params) {
        pn_json_set(responses, "200", cJSON_Duplicate(success, true));
        pn_json_set_text(pn_json_get(responses, "200"), "description", "A dry run");
    }
    cJSON *failure = text_object("description", "A problem document");
    pn_json_set(failure, "content",
                object_with("application/problem+json",
                            object_with("schema", schema_of_type(problem.name))));
    pn_json_set(responses, "default", failure);
    return responses;
}

static void add_parameter(cJSON *operation, const char *place, const pn_param *param) {
    cJSON *parameter = text_object("name", param->name);
    pn_json_set_text(parameter, "in", place);
    cJSON_AddBoolToObject(parameter, "required", param->fallback == PN_REQUIRED);
    pn_json_set_text(parameter, "description", param->help);
    pn_json_set(parameter, "schema", pn_schema_of_param(param));
    if (param->type == PN_NAMES)
        cJSON_AddFalseToObject(parameter, "explode");
    pn_json_append(operation, "parameters", parameter);
}

static void add_parameters(cJSON *operation, const pn_route *route) {
    for (const char *open = route->path; (open = strchr(open, '{')); open++) {
        g_autofree char *name = g_strndup(open + 1, strcspn(open + 1, "}"));
        add_parameter(operation, "path", &(pn_param){name, PN_NAME, .help = "A name or an id."});
    }
    const pn_param *tables[PN_QUERY_TABLES];
    pn_route_query_tables(route, tables);
    for (int i = 0; i < PN_QUERY_TABLES; i++)
        for (const pn_param *param = tables[i]; param && param->name; param++)
            add_parameter(operation, "query", param);
    if (strcmp(route->method, "POST") == 0)
        add_parameter(operation, "header",
                      &(pn_param){"Idempotency-Key", PN_TEXT, 0, PN_OPTIONAL, 1, 255,
                                  "Makes the request safe to repeat for a day."});
}

static void add_operation(cJSON *paths, const char *tag, const pn_route *route) {
    static const char *const roles[] = {"anyone", "viewer", "operator", "admin"};
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    g_autoptr(GString) id = g_string_new(method);
    g_strdelimit(g_string_append(id, route->path)->str, "/.", '_');
    g_string_replace(id, "{", "by_", 0);
    g_string_replace(id, "}", "", 0);

    cJSON *operation = text_object("summary", route->summary);
    pn_json_set_text(operation, "operationId", id->str);
    pn_json_append(operation, "tags", cJSON_CreateString(tag));
    pn_json_set_text(operation, "x-role", roles[route->access]);
    if (route->access == PN_ANYONE)
        cJSON_AddArrayToObject(operation, "security");
    add_parameters(operation, route);
    if (route->body)
        pn_json_set(operation, "requestBody", object_with("content", content_of(route->body)));
    pn_json_set(operation, "responses", responses_of(route));
    cJSON *path = pn_json_get(paths, route->path);
    pn_json_set(path ? path : cJSON_AddObjectToObject(paths, route->path), method, operation);
}

cJSON *pn_openapi(void) {
    cJSON *document = text_object("openapi", "3.1.0");
    cJSON *info = text_object("title", "Perennial");
    pn_json_set_text(info, "version", PN_VERSION);
    pn_json_set(document, "info", info);
    pn_json_append(document, "security", object_with("token", cJSON_CreateArray()));
    cJSON *paths = cJSON_AddObjectToObject(document, "paths");
    cJSON *schemas = object_with(problem.name, schema_of_shape(&problem));
    for (const pn_routes *const *group = pn_route_table; *group; group++) {
        for (const pn_route *route = (*group)->routes; route->path; route++)
            if (!(route->flags & PN_ROUTE_HIDDEN))
                add_operation(paths, (*group)->tag, route);
        for (const pn_shape *shape = (*group)->shapes; shape && shape->name; shape++)
            pn_json_set(schemas, shape->name, schema_of_shape(shape));
    }
    cJSON *bearer = text_object("type", "http");
    pn_json_set_text(bearer, "scheme", "bearer");
    cJSON *components = object_with("schemas", schemas);
    pn_json_set(components, "securitySchemes", object_with("token", bearer));
    pn_json_set(document, "components", components);
    return document;
}
