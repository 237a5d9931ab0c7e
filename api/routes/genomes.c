/* Stored genomes. */
#include "api/http/route.h"
#include "core/lab/jobs.h"
#include "core/life/genome.h"

static const pn_route routes[] = {
    {"GET", "/v1/genomes", PN_VIEWER, "List the genomes by name.", pn_lab_genomes,
     .reply = "GenomeSummary", .flags = PN_ROUTE_PAGED},
    {"GET", "/v1/genomes/{name}", PN_VIEWER, "Export a genome.", pn_lab_genome, .reply = "Genome"},
    {"PUT", "/v1/genomes/{name}", PN_OPERATOR, "Import one, in place of any of that name.",
     pn_lab_put_genome, .body = "Genome", .reply = "GenomeSummary", .flags = PN_ROUTE_LARGE},
    {"DELETE", "/v1/genomes/{name}", PN_OPERATOR,
     "Delete one. Instances and jobs that came from it are not affected.", pn_lab_delete_genome},
    {0},
};

static const pn_member summary[] = {
    {"name", "string", "Its name."},
    {"hash", "string", "Of its genes and normalisation."},
    {"genes", "integer", "How many genes it has."},
    {"body", "string", "The kind of body that it was tuned in."},
    {"model", "string|null", "That body's MuJoCo model."},
    {"created", "string", "When it was stored."},
    {"training", "object|null", "How it was evolved."},
    {0},
};

static const pn_shape shapes[] = {
    {"Genome", .make = pn_genome_schema},
    {"GenomeSummary", summary},
    {0},
};

const pn_routes pn_genome_routes = {"Genomes", routes, shapes};
