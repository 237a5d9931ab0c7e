/* Stored genomes. */
#include "core/store/genomes.h"

#include "core/lab/internal.h"
#include "core/lab/jobs.h"

cJSON *pn_lab_genomes(pn_lab *lab, const pn_request *request, pn_error *error) {
    pn_page page;
    if (!pn_page_read(request->fields, &page, NULL, error))
        return NULL;
    return pn_page_make(
        pn_store_genomes(lab->store, page.next ? page.next : "", page.limit + 1, error), page,
        "name");
}

cJSON *pn_lab_genome(pn_lab *lab, const pn_request *request, pn_error *error) {
    return pn_store_genome(lab->store, request->name, error);
}

cJSON *pn_lab_put_genome(pn_lab *lab, const pn_request *request, pn_error *error) {
    g_autoptr(pn_genome) genome = pn_genome_from_json(request->fields, pn_lab_room(lab), error);
    if (!genome || !pn_lab_find_space(lab, (int64_t)(genome->gene_count * sizeof(float)), error))
        return NULL;
    return pn_store_put_genome(lab->store, request->name, genome, error);
}

cJSON *pn_lab_delete_genome(pn_lab *lab, const pn_request *request, pn_error *error) {
    return pn_store_delete_genome(lab->store, request->name, error) ? cJSON_CreateObject() : NULL;
}
