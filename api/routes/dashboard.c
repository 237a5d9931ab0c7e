/* The files of the dashboard, which web/bundle.cmake builds into the program. */
#include <string.h>

#include "api/http/route.h"
#include "core/presets/files.h"

extern const pn_file pn_web_files[];

/* Nothing inline, nothing from another host, and no other site may frame it. */
static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static const char *media_type_of(const char *path) {
    static const char *const types[][2] = {{".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(path, types[i][0]))
            return types[i][1];
    return "text/html; charset=utf-8";
}

static bool serve_file(pn_call *call, pn_error *error) {
    const char *path = call->request.item ? call->request.item : "index.html";
    if (!pn_web_files->path)
        return pn_fail(error, PN_NOT_FOUND,
                       "this program was built without its dashboard, which needs npm");
    for (const pn_file *file = pn_web_files; file->path; file++) {
        if (strcmp(file->path, path) != 0)
            continue;
        pn_reply_header(call, "Content-Security-Policy", "%s", policy);
        pn_reply_header(call, "Referrer-Policy", "same-origin");
        return pn_reply_bytes(call, media_type_of(path),
                              g_bytes_new_static(file->text, (size_t)(file->end - file->text)));
    }
    return pn_fail(error, PN_NOT_FOUND, "the dashboard has no file \"%s\"", path);
}

static const pn_route routes[] = {
    {"GET", "/", PN_ANYONE, "The dashboard.", .handle = serve_file, .reply = "text/html",
     .flags = PN_ROUTE_HIDDEN},
    {"GET", "/web/{file}", PN_ANYONE, "A file of it.", .handle = serve_file,
     .reply = "application/octet-stream", .flags = PN_ROUTE_HIDDEN},
    {0},
};

const pn_routes pn_dashboard_routes = {"Dashboard", routes};
