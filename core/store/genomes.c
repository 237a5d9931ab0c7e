#include "core/store/genomes.h"

#include "core/store/pack.h"
#include "core/store/sql.h"

static bool fail_missing(const char *name, pn_error *error) {
    return pn_fail(error, PN_NOT_FOUND, "there is no genome named \"%s\"", name);
}

cJSON *pn_store_put_genome(pn_store *store, const char *name, const pn_genome *genome,
                           pn_error *error) {
    g_autoptr(cJSON) summary = cJSON_CreateObject();
    pn_json_set_text(summary, "name", name);
    pn_json_set(summary, "hash", pn_json_hash(pn_genome_hash(genome)));
    pn_json_set_number(summary, "genes", (double)genome->gene_count);
    pn_json_set_text(summary, "body",
                     pn_json_text(pn_json_get(genome->description, "body"), "kind"));
    pn_json_set_text(summary, "model",
                     pn_json_text(pn_json_get(genome->description, "body"), "model"));
    pn_json_set(summary, "created", pn_json_time(g_get_real_time()));
    pn_json_set(summary, "training",
                genome->training ? cJSON_Duplicate(genome->training, true) : cJSON_CreateNull());
    g_autoptr(cJSON) json = pn_genome_to_json(genome);
    g_autoptr(GBytes) packed = pn_pack_json(json);
    bool ok = pn_store_run(store,
                           PN_SQL("INSERT OR REPLACE INTO genomes VALUES (?, ?, ?)", pn_text(name),
                                  pn_json(summary), pn_bytes(packed)),
                           error);
    return ok ? g_steal_pointer(&summary) : NULL;
}

bool pn_store_has_genome(pn_store *store, const char *name) {
    int64_t found = 0;
    pn_error ignored;
    pn_store_number(store, PN_SQL("SELECT 1 FROM genomes WHERE name = ?", pn_text(name)), &found,
                    &ignored);
    return found;
}

cJSON *pn_store_genome(pn_store *store, const char *name, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store, PN_SQL("SELECT genome FROM genomes WHERE name = ?", pn_text(name)), error);
    if (!rows || !(pn_rows_count(rows) == 1 || fail_missing(name, error)))
        return NULL;
    return pn_unpack_json(pn_rows_bytes(rows, 0, 0), error);
}

pn_genome *pn_store_load_genome(pn_store *store, const char *name, size_t byte_limit,
                                pn_error *error) {
    g_autoptr(cJSON) json = pn_store_genome(store, name, error);
    return json ? pn_genome_from_json(json, byte_limit, error) : NULL;
}

bool pn_store_delete_genome(pn_store *store, const char *name, pn_error *error) {
    int64_t deleted = 0;
    return pn_store_number(store,
                           PN_SQL("DELETE FROM genomes WHERE name = ? RETURNING 1", pn_text(name)),
                           &deleted, error) &&
           (deleted || fail_missing(name, error));
}

cJSON *pn_store_genomes(pn_store *store, const char *after, int limit, pn_error *error) {
    return pn_store_values(
        store,
        PN_SQL("SELECT summary FROM genomes WHERE name > ? ORDER BY name LIMIT ?", pn_text(after),
               pn_int(limit)),
        error);
}
