#include "core/lab/models.h"

#include "core/lab/internal.h"
#include "core/life/proposal.h"
#include "core/store/models/bundle.h"

typedef struct {
    cJSON *body;
    int purpose;
} proposal_fields;

static const char *const purposes[] = {"sampling", "evolution", NULL};

const pn_param pn_model_params[] = {
    {"main", PN_TEXT, 0, PN_OPTIONAL, 1, 512,
     "The file of a zip to compile; by default its only XML file, or its scene.xml."},
    {0},
};

const pn_param pn_proposal_params[] = {
    {PN_PARAM(proposal_fields, body, PN_OBJECT), PN_REQUIRED, 0, 0, "The body to fit."},
    {"for", PN_CHOICE, offsetof(proposal_fields, purpose), "\"sampling\"", 0, 0,
     "Whether it is to learn in a life, or to be evolved.", purposes},
    {0},
};

cJSON *pn_lab_put_model(pn_lab *lab, const pn_request *request, pn_error *error) {
    const char *main = NULL;
    g_autoptr(GBytes) bundle =
        pn_params_read(request->fields, pn_model_params, (void *)&main, error)
            ? pn_bundle_make(request->upload, main, error)
            : NULL;
    if (!bundle || !pn_lab_find_space(lab, (int64_t)g_bytes_get_size(bundle), error))
        return NULL;
    return pn_catalogue_put(lab->catalogue, request->name, bundle, error);
}

cJSON *pn_lab_models(pn_lab *lab, const pn_request *request, pn_error *error) {
    return pn_page_cut(pn_catalogue_list(lab->catalogue, NULL, error), request->fields, error);
}

cJSON *pn_lab_model(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(cJSON) found = pn_catalogue_list(lab->catalogue, request->name, error);
    return found ? cJSON_DetachItemFromArray(found, 0) : NULL;
}

cJSON *pn_lab_delete_model(pn_lab *lab, const pn_request *request, pn_error *error) {
    return pn_catalogue_delete(lab->catalogue, request->name, error) ? cJSON_CreateObject() : NULL;
}

cJSON *pn_lab_propose(pn_lab *lab, const pn_request *request, pn_error *error) {
    proposal_fields given = {0};
    return pn_params_read(request->fields, pn_proposal_params, &given, error)
               ? pn_propose(given.body, given.purpose, pn_lab_room(lab), error)
               : NULL;
}
