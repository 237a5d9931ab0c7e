#include "core/store/models/catalogue.h"

#include <pthread.h>
#include <string.h>

#include "core/bodies/models.h"
#include "core/presets/files.h"
#include "core/store/models/compiler.h"
#include "core/store/pack.h"
#include "core/store/sql.h"

enum { HASH_DIGITS = 24, MOST_CACHED = 8 };

struct pn_catalogue {
    pn_store *store;
    pthread_mutex_t lock; /* of the cache; so one model is compiled at a time */
    GHashTable *compiled; /* GBytes by hash */
};

static GBytes *compile_stored(pn_store *store, const char *hash, pn_error *error) {
    g_autoptr(pn_rows) rows = pn_store_query(
        store, PN_SQL("SELECT data FROM bundles WHERE hash = ?", pn_text(hash)), error);
    if (rows && pn_rows_count(rows) == 0)
        pn_fail(error, PN_NOT_FOUND, "no model with the hash %.40s has been uploaded here", hash);
    g_autoptr(GBytes) bundle =
        rows && pn_rows_count(rows) ? pn_unpack(pn_rows_bytes(rows, 0, 0), G_MAXUINT, error) : NULL;
    return bundle ? pn_compile_confined(bundle, error) : NULL;
}

/* `bundle` is NULL for one that is stored. */
static GBytes *compile_once(pn_catalogue *self, const char *hash, GBytes *bundle, pn_error *error) {
    pthread_mutex_lock(&self->lock);
    GBytes *compiled = g_hash_table_lookup(self->compiled, hash);
    if (!compiled) {
        compiled =
            bundle ? pn_compile_confined(bundle, error) : compile_stored(self->store, hash, error);
        if (g_hash_table_size(self->compiled) == MOST_CACHED)
            g_hash_table_remove_all(self->compiled);
        if (compiled)
            g_hash_table_insert(self->compiled, g_strdup(hash), compiled);
    }
    compiled = compiled ? g_bytes_ref(compiled) : NULL;
    pthread_mutex_unlock(&self->lock);
    return compiled;
}

static GBytes *find(void *context, const char *reference, char **pinned, pn_error *error) {
    pn_catalogue *self = context;
    if (strchr(reference, '@')) {
        *pinned = g_strdup(reference);
    } else {
        g_autoptr(cJSON) found = pn_catalogue_list(self, reference, error);
        if (!found)
            return NULL;
        *pinned = g_strconcat(reference, "@", pn_json_text(found->child, "hash"), NULL);
    }
    const char *hash = strchr(*pinned, '@') + 1;
    int64_t stored = 0; /* the cache may outlast a deletion */
    if (!pn_store_number(self->store, PN_SQL("SELECT 1 FROM bundles WHERE hash = ?", pn_text(hash)),
                         &stored, error))
        return NULL;
    return stored ? compile_once(self, hash, NULL, error)
                  : compile_stored(self->store, hash, error);
}

pn_catalogue *pn_catalogue_open(pn_store *store) {
    pn_catalogue *self = g_new(pn_catalogue, 1);
    *self = (pn_catalogue){
        store, PTHREAD_MUTEX_INITIALIZER,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};
    pn_models_use(find, self);
    return self;
}

void pn_catalogue_close(pn_catalogue *self) {
    pn_models_use(NULL, NULL);
    g_hash_table_unref(self->compiled);
    g_free(self);
}

static bool drop_unused(pn_store *store, pn_error *error) {
    return pn_store_run(
        store,
        PN_SQL("DELETE FROM bundles WHERE hash NOT IN (SELECT hash FROM models)"
               " AND NOT EXISTS (SELECT 1 FROM descriptions WHERE instr(description, hash))"
               " AND NOT EXISTS (SELECT 1 FROM genomes WHERE instr(summary, hash))"
               " AND NOT EXISTS (SELECT 1 FROM jobs"
               " WHERE state IN ('scheduled', 'queued', 'running'))"),
        error);
}

cJSON *pn_catalogue_put(pn_catalogue *self, const char *name, GBytes *bundle, pn_error *error) {
    g_autofree char *shipped = g_strdup_printf("bodies/%s.xml", name);
    if (pn_preset_file(shipped)) {
        pn_fail(error, PN_CONFLICT, "\"%s\" is the name of a shipped model", name);
        return NULL;
    }
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bundle);
    hash[HASH_DIGITS] = '\0';
    g_autoptr(GBytes) compiled = compile_once(self, hash, bundle, error);
    g_autoptr(cJSON) contents = compiled ? pn_model_summarise(compiled, name, error) : NULL;
    if (!contents)
        return NULL;
    g_autoptr(cJSON) summary = cJSON_CreateObject();
    pn_json_set_text(summary, "name", name);
    pn_json_set_text(summary, "hash", hash);
    pn_json_set(summary, "created", pn_json_time(g_get_real_time()));
    pn_json_fill(summary, contents);

    g_autoptr(GBytes) packed = pn_pack(g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle));
    pn_store *store = self->store;
    bool ok = pn_store_begin(store, error) &&
              pn_store_run(store,
                           PN_SQL("INSERT OR IGNORE INTO bundles VALUES (?, ?)", pn_text(hash),
                                  pn_bytes(packed)),
                           error) &&
              pn_store_run(store,
                           PN_SQL("INSERT OR REPLACE INTO models VALUES (?, ?, ?)", pn_text(name),
                                  pn_text(hash), pn_json(summary)),
                           error) &&
              drop_unused(store, error);
    return pn_store_end(store, ok, error) ? g_steal_pointer(&summary) : NULL;
}

cJSON *pn_catalogue_list(pn_catalogue *self, const char *name, pn_error *error) {
    g_autoptr(cJSON) summaries = pn_store_values(
        self->store,
        PN_SQL("SELECT summary FROM models WHERE coalesce(name = ?, 1) ORDER BY name",
               pn_text(name)),
        error);
    if (!summaries || !name || summaries->child)
        return g_steal_pointer(&summaries);
    pn_fail(error, PN_NOT_FOUND, "there is no model named \"%.80s\"", name);
    return NULL;
}

bool pn_catalogue_delete(pn_catalogue *self, const char *name, pn_error *error) {
    g_autoptr(cJSON) found = pn_catalogue_list(self, name, error);
    if (!found)
        return false;
    bool ok = pn_store_begin(self->store, error) &&
              pn_store_run(self->store, PN_SQL("DELETE FROM models WHERE name = ?", pn_text(name)),
                           error) &&
              drop_unused(self->store, error);
    return pn_store_end(self->store, ok, error);
}
