#include "core/experiments/spines.h"

#include "core/base/channel.h"
#include "core/base/maths.h"
#include "core/experiments/statistics.h"

enum { COMPONENTS = 3, ITERATIONS = 500 };

/* Sums for a correlation within pairs, where neither of the two comes first. */
typedef struct {
    double count, sum, squares, products;
} paired;

static void add_pair(paired *sums, double a, double b) {
    *sums = (paired){sums->count + 2, sums->sum + a + b, sums->squares + a * a + b * b,
                     sums->products + 2 * a * b};
}

static double correlation(paired sums) {
    double mean = sums.sum / sums.count;
    return (sums.products / sums.count - mean * mean) / (sums.squares / sums.count - mean * mean);
}

void pn_spines_add_curves(const pn_spines *spines, cJSON *curves) {
    for (size_t snapshot = 1; snapshot < spines->snapshots; snapshot++) {
        const float *now = spines->theta + snapshot * spines->synapses;
        const float *before = now - spines->synapses;
        double functional = 0;
        pn_tally gone = {0};
        paired weights = {0};
        paired changes = {0};
        for (size_t i = 0; i < spines->synapses; i++) {
            functional += now[i] > 0;
            gone.count += before[i] > 0;
            gone.sum += before[i] > 0 && now[i] <= 0;
            if (!spines->follows[i] || now[i] <= 0 || now[i - 1] <= 0)
                continue;
            add_pair(&weights, pn_exp(now[i]), pn_exp(now[i - 1]));
            if (before[i] > 0 && before[i - 1] > 0)
                add_pair(&changes, now[i] - before[i], now[i - 1] - before[i - 1]);
        }
        pn_json_append(curves, "functional",
                       cJSON_CreateNumber(functional / (double)spines->synapses));
        pn_json_append(curves, "replaced", cJSON_CreateNumber(gone.sum / gone.count));
        pn_json_append(curves, "weight_correlation", cJSON_CreateNumber(correlation(weights)));
        pn_json_append(curves, "independent_share", cJSON_CreateNumber(1 - correlation(changes)));
    }
}

cJSON *pn_spines_survival(const pn_spines *spines) {
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(pn_lifespan));
    for (size_t i = 0; i < spines->synapses; i++) {
        size_t born = 0; /* the snapshot that first had it, unless it is not new */
        for (size_t snapshot = 1; snapshot < spines->snapshots; snapshot++) {
            const float *theta = spines->theta + snapshot * spines->synapses + i;
            born = *theta > 0 && *(theta - spines->synapses) <= 0 ? snapshot : born;
            if (born && (*theta <= 0 || snapshot + 1 == spines->snapshots)) {
                pn_lifespan span = {(double)(snapshot - born), *theta > 0};
                g_array_append_val(spans, span);
                born = 0;
            }
        }
    }
    g_autoptr(GArray) curve = pn_kaplan_meier((const pn_lifespan *)spans->data, spans->len);
    return pn_survival_json(curve);
}

/* The products of the centred snapshots with one another, which have the same leading eigenvalues
 * as the far larger covariance of the synapses. */
static double *gram_of(const pn_spines *spines) {
    size_t n = spines->snapshots;
    double *gram = g_new0(double, n *n);
    g_autofree double *centred = g_new(double, n);
    for (size_t i = 0; i < spines->synapses; i++) {
        double mean = 0;
        for (size_t a = 0; a < n; a++)
            mean += (centred[a] = spines->theta[a * spines->synapses + i]) / (double)n;
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; b < n; b++)
                gram[a * n + b] +=
                    (centred[a] - mean) * (centred[b] - mean) / (double)spines->synapses;
    }
    return gram;
}

/* By power iteration. Returns the largest eigenvalue, and takes its component out of the matrix. */
static double take_component(double *gram, size_t n, double *vector) {
    g_autofree double *next = g_new(double, n);
    double value = 0;
    for (size_t a = 0; a < n; a++)
        vector[a] = (double)(a * a + 1);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        value = 0;
        for (size_t a = 0; a < n; a++) {
            next[a] = 0;
            for (size_t b = 0; b < n; b++)
                next[a] += gram[a * n + b] * vector[b];
            value += next[a] * next[a];
        }
        value = sqrt(value);
        for (size_t a = 0; a < n; a++)
            vector[a] = value > 0 ? next[a] / value : 0;
    }
    for (size_t i = 0; i < n * n; i++)
        gram[i] -= value * vector[i / n] * vector[i % n];
    return value;
}

cJSON *pn_spines_path(const pn_spines *spines) {
    size_t n = spines->snapshots;
    g_autofree double *gram = gram_of(spines);
    g_autofree double *vector = g_new(double, n);
    double total = 0;
    for (size_t a = 0; a < n; a++)
        total += gram[a * n + a];
    cJSON *json = cJSON_CreateObject();
    for (size_t component = 0; component < MIN(COMPONENTS, n - 1); component++) {
        double value = take_component(gram, n, vector);
        for (size_t a = 0; a < n; a++)
            vector[a] *= sqrt(value);
        pn_json_append(json, "explained", cJSON_CreateNumber(value / total));
        pn_json_append(json, "path", cJSON_CreateDoubleArray(vector, (int)n));
    }
    return json;
}
