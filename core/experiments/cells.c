/* From a study's arms to its groups, and from those to the experiments of a cell. */
#include <math.h>
#include <string.h>

#include "core/experiments/study.h"
#include "core/experiments/subject.h"

enum { MAX_GROUPS = 500, MAX_CELLS = 20000, TEST_SEED_ROUND = -3 };

/* Upper bounds on the text of findings. */
enum { BYTES_PER_CELL = 2048, BYTES_PER_LIFE = 320, BYTES_PER_NUMBER = 26 };

typedef struct {
    const char *name, *preset;
    cJSON *network, *body, *evolve, *stability, *recovery;
} arm_fields;

static const pn_param arm_params[] = {
    {PN_PARAM(arm_fields, name, PN_TEXT), PN_OPTIONAL, 1, 100, ""},
    {PN_PARAM(arm_fields, preset, PN_NAME), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(arm_fields, network, PN_OBJECT), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(arm_fields, body, PN_OBJECT), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(arm_fields, evolve, PN_ANY), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(arm_fields, stability, PN_OBJECT), PN_OPTIONAL, 0, 0, ""},
    {PN_PARAM(arm_fields, recovery, PN_OBJECT), PN_OPTIONAL, 0, 0, ""},
    {0},
};

static void copy_member(cJSON *to, const cJSON *from, const char *key) {
    if (pn_json_get(from, key))
        pn_json_set(
            to, key,
            pn_json_merge(cJSON_Duplicate(pn_json_get(to, key), true), pn_json_get(from, key)));
}

static cJSON *request_of(const char *kind, const cJSON *shared, const cJSON *own) {
    cJSON *request = cJSON_CreateObject();
    pn_json_fill(request, cJSON_IsObject(own) ? own : NULL);
    pn_json_fill(request, cJSON_IsObject(shared) ? shared : NULL);
    pn_json_set_text(request, "kind", kind);
    return request;
}

static bool check_own_fields(const cJSON *request, pn_error *error) {
    static const char *const set_here[] = {"seed", "preset", "genome", "from_genome", "instance"};
    for (size_t i = 0; i < G_N_ELEMENTS(set_here); i++)
        if (pn_json_get(request, set_here[i]))
            return pn_fail(error, PN_INVALID, "a study sets the \"%s\" of its cells itself",
                           set_here[i]);
    return true;
}

/* A recovery study evolves only the arms that say so. */
static bool add_groups(pn_study *study, cJSON *arm, const char *label, pn_error *error) {
    arm_fields given = {0};
    if (!pn_params_read(arm, arm_params, &given, error))
        return false;
    const cJSON *says = given.evolve ? given.evolve : study->evolve;
    bool evolves = says ? !cJSON_IsFalse(says) : !study->recovery;
    g_autoptr(cJSON) evolve = request_of("evolve", study->evolve, given.evolve);
    g_autoptr(cJSON) test = study->recovery
                                ? request_of("recovery", study->recovery, given.recovery)
                                : request_of("stability", study->stability, given.stability);
    if (!check_own_fields(evolve, error) || !check_own_fields(test, error))
        return false;
    g_autoptr(cJSON) subject = cJSON_CreateObject();
    for (const char *const *key = (const char *const[]){"preset", "network", "body", NULL}; *key;
         key++) {
        copy_member(subject, arm, *key);
        copy_member(subject, evolves ? evolve : test, *key);
        copy_member(evolves ? evolve : test, subject, *key);
    }
    if (!study->recovery && !pn_json_get(test, "lives"))
        pn_json_set_number(test, "lives", study->lives);
    if (!study->recovery && !pn_json_get(test, "steps"))
        pn_json_set_number(test, "steps", (double)study->steps);
    const cJSON *horizon = evolves && study->horizons ? study->horizons->child : NULL;
    do {
        cJSON *group = cJSON_CreateObject();
        if (horizon)
            pn_json_set_number(evolve, "horizon", horizon->valuedouble);
        pn_json_set_text(group, "arm", label);
        pn_json_set_number(group, "horizon", evolves ? pn_json_number(evolve, "horizon") : NAN);
        if (evolves)
            pn_json_set(group, "evolve", cJSON_Duplicate(evolve, true));
        pn_json_set(group, "test", cJSON_Duplicate(test, true));
        cJSON_AddItemToArray(study->groups, group);
    } while (horizon && (horizon = horizon->next));
    return (study->group_count = cJSON_GetArraySize(study->groups)) <= MAX_GROUPS ||
           pn_fail(error, PN_INVALID, "a study has at most %d groups", MAX_GROUPS);
}

/* Sets the member that a JSON pointer leads to, and makes the objects on its way. */
static void set_at(cJSON *object, const char *pointer, const cJSON *value) {
    g_auto(GStrv) steps = g_strsplit(pointer + 1, "/", PN_JSON_MAX_DEPTH / 2);
    for (char **step = steps; *step; object = pn_json_get(object, *step++))
        if (!step[1] || !cJSON_IsObject(pn_json_get(object, *step)))
            pn_json_set(object, *step,
                        step[1] ? cJSON_CreateObject() : cJSON_Duplicate(value, true));
}

static bool sweep_arm(pn_study *study, cJSON *arm, const char *label, const cJSON *axis,
                      pn_error *error) {
    if (!axis)
        return add_groups(study, arm, label, error);
    for (const cJSON *value = axis->child; value; value = value->next) {
        g_autoptr(cJSON) varied = cJSON_Duplicate(arm, true);
        g_autofree char *text = pn_json_print(value);
        g_autofree char *longer =
            g_strdup_printf("%s %s=%s", label, strrchr(axis->string, '/') + 1,
                            cJSON_IsString(value) ? value->valuestring : text);
        set_at(varied, axis->string, value);
        if (!sweep_arm(study, varied, longer, axis->next, error))
            return false;
    }
    return true;
}

static bool check_sweep(const cJSON *sweep, pn_error *error) {
    for (const cJSON *axis = sweep->child; axis; axis = axis->next)
        if (axis->string[0] != '/' || !axis->string[1] || !cJSON_IsArray(axis) || !axis->child)
            return pn_fail_at(
                error, axis->string,
                "a sweep maps a pointer into an arm, such as \"/evolve/sigma\", to an "
                "array of values");
    return true;
}

/* ---- Cells ---- */

pn_experiment *pn_cell_evolution(const pn_study *study, int cell, pn_error *error) {
    g_autoptr(cJSON) request =
        cJSON_Duplicate(pn_json_get(pn_cell_group(study, cell), "evolve"), true);
    pn_json_set(request, "seed", pn_json_seed(pn_cell_seed(study, cell)));
    return pn_experiment_new(request, NULL, study->base.byte_limit, error);
}

static pn_genome *copy_genome(void *genome, G_GNUC_UNUSED const char *name, pn_error *error) {
    g_autoptr(cJSON) json = pn_genome_to_json(genome);
    return pn_genome_from_json(json, SIZE_MAX, error);
}

/* Its lives start otherwise than any that the genome was trained or chosen on. */
pn_experiment *pn_cell_test(const pn_study *study, int cell, const pn_genome *genome,
                            pn_error *error) {
    g_autoptr(cJSON) request =
        cJSON_Duplicate(pn_json_get(pn_cell_group(study, cell), "test"), true);
    uint64_t seed = pn_cell_seed(study, cell);
    pn_json_set(request, "seed",
                pn_json_seed(genome ? pn_trial_seed(seed, TEST_SEED_ROUND, 0) : seed));
    if (genome)
        pn_json_set_text(request, "genome", "evolved");
    const pn_sources sources = {copy_genome, .context = (void *)genome};
    return pn_experiment_new(request, &sources, study->base.byte_limit, error);
}

/* Builds the first cell of a group, which checks its settings and tells its sizes. */
static bool try_group(pn_study *study, int index, size_t *outcome_size, pn_error *error) {
    cJSON *group = cJSON_GetArrayItem(study->groups, index);
    int cell = index * study->seeds;
    bool evolves = pn_json_get(group, "evolve");
    g_autoptr(pn_experiment) evolution = evolves ? pn_cell_evolution(study, cell, error) : NULL;
    g_autoptr(pn_genome) genome = evolution ? pn_experiment_genome(evolution) : NULL;
    g_autoptr(pn_experiment) test =
        evolution || !evolves ? pn_cell_test(study, cell, genome, error) : NULL;
    if (!test)
        return pn_fail(error, error->kind, "in the %s of \"%s\", at %s: %s",
                       evolution || !evolves ? "test" : "evolution", pn_json_text(group, "arm"),
                       error->pointer[0] ? error->pointer : "/", error->detail);
    for (const cJSON *name = study->metrics->child; name; name = name->next)
        if (strcmp(name->valuestring, study->recovery ? "turnover_per_h" : "weight_norm") != 0 &&
            pn_trial_find_metric(test->subject, name->valuestring, NULL, error) < 0)
            return false;
    if (evolution)
        pn_json_set_number(group, "horizon", pn_json_number(evolution->settings, "horizon"));
    size_t numbers = (1 + (size_t)cJSON_GetArraySize(study->metrics)) * (size_t)test->curve_points;
    size_t size = BYTES_PER_CELL + (size_t)test->largest.tasks * BYTES_PER_LIFE +
                  numbers * BYTES_PER_NUMBER * (study->recovery ? 2 : 1);
    size_t bytes =
        pn_experiment_bytes(test, 1) + (evolution ? pn_experiment_bytes(evolution, 1) : 0);
    *outcome_size = MAX(*outcome_size, size / 8 * 8);
    study->base.runner_bytes = MAX(study->base.runner_bytes, bytes);
    return true;
}

static bool add_arm(pn_study *study, const cJSON *given, int index, size_t *outcome_size,
                    pn_error *error) {
    g_autoptr(cJSON) arm =
        cJSON_IsString(given) ? cJSON_CreateObject() : cJSON_Duplicate(given, true);
    if (cJSON_IsString(given))
        pn_json_set_text(arm, "preset", given->valuestring);
    const char *name = pn_json_text(arm, pn_json_text(arm, "name") ? "name" : "preset");
    g_autofree char *label = name ? g_strdup(name) : g_strdup_printf("arm %d", index + 1);
    int first = study->group_count;
    for (int i = 0; i < first; i++)
        if (strcmp(pn_json_text(cJSON_GetArrayItem(study->groups, i), "arm"), label) == 0)
            return pn_fail(error, PN_INVALID, "two arms are called \"%s\": give each a \"name\"",
                           label);
    if (!sweep_arm(study, arm, label, study->sweep->child, error))
        return false;
    for (int group = first; group < study->group_count; group++)
        if (!try_group(study, group, outcome_size, error))
            return false;
    return true;
}

size_t pn_study_plan(pn_study *study, pn_error *error) {
    size_t outcome_size = 0;
    int index = 0;
    study->groups = cJSON_CreateArray();
    if (!check_sweep(study->sweep, error))
        return pn_error_within(error, "sweep");
    for (const cJSON *arm = study->arms->child; arm; arm = arm->next, index++)
        if (!add_arm(study, arm, index, &outcome_size, error))
            return pn_error_within_index(error, (size_t)index) || pn_error_within(error, "arms");
    if (study->group_count * study->seeds > MAX_CELLS)
        return pn_fail_at(error, "seeds", "a study has at most %d cells", MAX_CELLS);
    return outcome_size;
}
