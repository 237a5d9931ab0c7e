#include "core/life/genome.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/schema.h"
#include "core/life/channels.h"
#include "core/life/description.h"
#include "core/life/internal.h"

enum { FORMAT_VERSION = 1, MAX_CHANNELS = 65536 };

typedef struct {
    int format, version;
    const char *hash;
    cJSON *description, *channels, *genes, *normalisation, *training;
    cJSON *observations, *actions, *network, *body;
} fields;

static const char *const formats[] = {"perennial-genome", NULL};

static const pn_param genome_params[] = {
    {PN_PARAM(fields, format, PN_CHOICE), PN_REQUIRED, 0, 0, "Marks a genome.", formats},
    {PN_PARAM(fields, version, PN_INT), PN_REQUIRED, 1, FORMAT_VERSION, "Of the format."},
    {PN_PARAM(fields, hash, PN_TEXT), PN_OPTIONAL, 0, 0,
     "Of the genes and the normalisation; checked if it is there."},
    {PN_PARAM(fields, description, PN_OBJECT), PN_REQUIRED, 0, 0,
     "The network, and the body that it was tuned in."},
    {PN_PARAM(fields, channels, PN_OBJECT), PN_REQUIRED, 0, 0,
     "The names of that body's observations and actions."},
    {PN_PARAM(fields, training, PN_OBJECT), PN_OPTIONAL, 0, 0, "How it was evolved."},
    {PN_PARAM(fields, normalisation, PN_REALS), PN_OPTIONAL, 0, 2 * MAX_CHANNELS,
     "Means and deviations of the observations, for inputs that normalise."},
    {PN_PARAM(fields, genes, PN_ANY), PN_REQUIRED, 0, 0,
     "Little-endian float32 in base64, or an array of numbers."},
    {0},
};

static const pn_param description_params[] = {
    {PN_PARAM(fields, network, PN_OBJECT), PN_REQUIRED, 0, 0, "The network."},
    {PN_PARAM(fields, body, PN_OBJECT), PN_REQUIRED, 0, 0, "The body."},
    {0},
};

static const pn_param channel_params[] = {
    {PN_PARAM(fields, observations, PN_NAMES), PN_REQUIRED, 0, MAX_CHANNELS, "In order."},
    {PN_PARAM(fields, actions, PN_NAMES), PN_REQUIRED, 0, MAX_CHANNELS, "In order."},
    {0},
};

static size_t normalisation_count(const pn_genome *genome) {
    return 2 * (size_t)cJSON_GetArraySize(pn_json_get(genome->channels, "observations"));
}

pn_genome *pn_genome_of(const pn_life *life) {
    pn_genome *genome = g_new0(pn_genome, 1);
    genome->description = cJSON_Duplicate(life->description, true);
    cJSON_DeleteItemFromObjectCaseSensitive(genome->description, "seed");
    genome->channels = pn_life_channels(life);
    const float *genes = pn_network_genes(life->network, &genome->gene_count);
    genome->genes = g_memdup2(genes, genome->gene_count * sizeof *genes);
    genome->normalisation = g_memdup2(pn_network_normalisation(life->network),
                                      normalisation_count(genome) * sizeof(double));
    return genome;
}

void pn_genome_free(pn_genome *genome) {
    if (!genome)
        return;
    cJSON_Delete(genome->description);
    cJSON_Delete(genome->channels);
    cJSON_Delete(genome->training);
    g_free(genome->genes);
    g_free(genome->normalisation);
    g_free(genome);
}

uint64_t pn_genome_hash(const pn_genome *genome) {
    size_t bytes = genome->normalisation ? normalisation_count(genome) * sizeof(double) : 0;
    return XXH3_64bits_withSeed(genome->genes, genome->gene_count * sizeof(float),
                                XXH3_64bits(genome->normalisation, bytes));
}

/* ---- Starting a life ---- */

static bool check_network(const pn_genome *genome, const pn_life *life, pn_error *error) {
    size_t count = 0;
    pn_network_genes(life->network, &count);
    return count == genome->gene_count ||
           pn_fail_at(error, "network", "the genome has %zu genes, and the network needs %zu",
                      genome->gene_count, count);
}

pn_life *pn_genome_start(const pn_genome *genome, const cJSON *network, const cJSON *body,
                         uint64_t seed, size_t byte_limit, pn_error *error) {
    g_autoptr(cJSON) description =
        pn_description_make(genome->description, network, body, seed, error);
    g_autoptr(pn_life) life = description ? pn_life_embody(description, byte_limit, error) : NULL;
    if (!life || !pn_life_check_channels(life, genome->channels, "genome", error) ||
        !pn_life_complete(life, error) || !check_network(genome, life, error))
        return NULL;
    pn_life_rebirth(life, seed, genome->genes, genome->normalisation);
    return g_steal_pointer(&life);
}

/* ---- JSON ---- */

cJSON *pn_genome_to_json(const pn_genome *genome) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", formats[0]);
    cJSON_AddNumberToObject(json, "version", FORMAT_VERSION);
    pn_json_set(json, "hash", pn_json_hash(pn_genome_hash(genome)));
    pn_json_set(json, "description", cJSON_Duplicate(genome->description, true));
    pn_json_set(json, "channels", cJSON_Duplicate(genome->channels, true));
    if (genome->training)
        pn_json_set(json, "training", cJSON_Duplicate(genome->training, true));
    if (genome->normalisation)
        pn_json_set(
            json, "normalisation",
            cJSON_CreateDoubleArray(genome->normalisation, (int)normalisation_count(genome)));
    g_autofree char *genes =
        g_base64_encode((const guchar *)genome->genes, genome->gene_count * sizeof(float));
    cJSON_AddStringToObject(json, "genes", genes);
    return json;
}

/* GLib's decoder skips whatever is not base64, so the text is checked by encoding it again. */
static bool decode_genes(const char *text, pn_genome *genome) {
    gsize size = 0;
    genome->genes = (float *)g_base64_decode(text, &size);
    genome->gene_count = size / sizeof(float);
    g_autofree char *again =
        g_base64_encode((const guchar *)genome->genes, genome->gene_count * sizeof(float));
    return strcmp(text, again) == 0;
}

static bool read_genes(const cJSON *genes, pn_genome *genome, pn_error *error) {
    if (cJSON_IsArray(genes)) {
        genome->genes = g_new(float, cJSON_GetArraySize(genes));
        for (const cJSON *gene = genes->child; gene; gene = gene->next)
            genome->genes[genome->gene_count++] = (float)cJSON_GetNumberValue(gene);
    } else if (!cJSON_IsString(genes) || !decode_genes(genes->valuestring, genome)) {
        return pn_fail_at(error, "genes",
                          "\"genes\" must be float32 numbers in base64, or an array of numbers");
    }
    for (size_t i = 0; i < genome->gene_count; i++)
        if (!isfinite(genome->genes[i]))
            return pn_fail_at(error, "genes", "gene %zu is not a finite float32 number", i);
    return true;
}

static bool read_normalisation(const cJSON *list, pn_genome *genome, pn_error *error) {
    size_t count = normalisation_count(genome);
    if (!list)
        return true;
    if ((size_t)cJSON_GetArraySize(list) != count)
        return pn_fail_at(error, "normalisation",
                          "\"normalisation\" has %d numbers, and the observations need %zu",
                          cJSON_GetArraySize(list), count);
    genome->normalisation = g_new(double, count);
    size_t i = 0;
    for (const cJSON *number = list->child; number; number = number->next, i++) {
        genome->normalisation[i] = number->valuedouble;
        if (i >= count / 2 && !(number->valuedouble > 0))
            return pn_fail_at(error, "normalisation", "a deviation must be above 0, not %g",
                              number->valuedouble);
    }
    return true;
}

static bool read_fields(cJSON *json, fields *given, pn_genome *genome, pn_error *error) {
    if (!pn_params_read(json, genome_params, given, error))
        return false;
    if (!pn_params_read(given->description, description_params, given, error))
        return pn_error_within(error, "description");
    if (!pn_params_read(given->channels, channel_params, given, error))
        return pn_error_within(error, "channels");
    genome->description = cJSON_Duplicate(given->description, true);
    genome->channels = cJSON_Duplicate(given->channels, true);
    genome->training = cJSON_Duplicate(given->training, true);
    return read_genes(given->genes, genome, error) &&
           read_normalisation(given->normalisation, genome, error);
}

/* Builds it once, which also writes out the description's defaults. */
static bool check_fit(pn_genome *genome, size_t byte_limit, pn_error *error) {
    g_autoptr(pn_life) life = pn_genome_start(genome, NULL, NULL, 0, byte_limit, error);
    if (!life)
        return pn_error_within(error, "description");
    if (!genome->normalisation != !pn_network_normalisation(life->network))
        return pn_fail_at(error, "normalisation", "the network %s \"normalisation\"",
                          genome->normalisation ? "has no use for" : "needs");
    g_autoptr(pn_genome) built = pn_genome_of(life);
    cJSON_Delete(genome->description);
    genome->description = g_steal_pointer(&built->description);
    return true;
}

static bool check_hash(const pn_genome *genome, const char *given, pn_error *error) {
    g_autoptr(cJSON) hash = pn_json_hash(pn_genome_hash(genome));
    return !given || strcmp(given, hash->valuestring) == 0 ||
           pn_fail_at(error, "hash",
                      "the genes have the hash %s, not %.40s; leave \"hash\" out if they were "
                      "changed on purpose",
                      hash->valuestring, given);
}

pn_genome *pn_genome_from_json(const cJSON *json, size_t byte_limit, pn_error *error) {
    g_autoptr(cJSON) copy = cJSON_Duplicate(json, true);
    g_autoptr(pn_genome) genome = g_new0(pn_genome, 1);
    fields given = {0};
    bool read = read_fields(copy, &given, genome, error) && check_fit(genome, byte_limit, error) &&
                check_hash(genome, given.hash, error);
    return read ? g_steal_pointer(&genome) : NULL;
}

cJSON *pn_genome_schema(void) {
    return pn_schema_of_table(genome_params);
}
