#include "tests/fuzz/mutate.h"

#include "core/base/archive.h"
#include "core/life/life.h"
#include "tests/support/check.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static guint below(GRand *random, size_t count) {
    return (guint)g_rand_int_range(random, 0, (gint32)count);
}

static void *one_of(const GPtrArray *all, GRand *random) {
    return all->pdata[below(random, all->len)];
}

static void replace(GByteArray *input, const void *data, size_t size) {
    g_byte_array_append(g_byte_array_set_size(input, 0), data, (guint)size);
}

static void mutate_bytes(GByteArray *input, size_t growth) {
    size_t size = input->len;
    g_byte_array_set_size(input, (guint)MAX(size + growth, 1));
    g_byte_array_set_size(input, (guint)LLVMFuzzerMutate(input->data, size, input->len));
}

/* ---- JSON ---- */

/* Lists every value below `value`, and beside each what holds it. */
static void list_values(cJSON *value, GPtrArray *values, GPtrArray *parents) {
    for (cJSON *child = value->child; child; child = child->next) {
        g_ptr_array_add(values, child);
        if (parents)
            g_ptr_array_add(parents, value);
        list_values(child, values, parents);
    }
}

/* The schema of each field, whose `string` is the field's name. */
static const GPtrArray *known_fields(void) {
    static cJSON *schemas;
    static GPtrArray *fields;
    if (fields)
        return fields;
    schemas = cJSON_CreateArray();
    cJSON_AddItemToArray(schemas, pn_network_schema());
    cJSON_AddItemToArray(schemas, pn_body_schema());
    cJSON_AddItemToArray(schemas, pn_perturbation_schema());
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    list_values(schemas, values, NULL);
    fields = g_ptr_array_new();
    for (guint i = 0; i < values->len; i++)
        for (cJSON *field = ((cJSON *)values->pdata[i])->child; field; field = field->next)
            if (g_strcmp0(((cJSON *)values->pdata[i])->string, "properties") == 0)
                g_ptr_array_add(fields, field);
    return fields;
}

/* A value that a schema mentions for a field of that name, or NULL. */
static cJSON *mentioned(const char *name, GRand *random) {
    static const char *const keys[] = {"minimum", "maximum", "default", "const"};
    const GPtrArray *fields = known_fields();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < fields->len; i++) {
        const cJSON *field = fields->pdata[i];
        if (g_strcmp0(field->string, name) != 0)
            continue;
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            if (pn_json_get(field, keys[k]))
                g_ptr_array_add(values, pn_json_get(field, keys[k]));
        if (pn_json_get(field, "enum"))
            list_values(pn_json_get(field, "enum"), values, NULL);
    }
    return values->len ? cJSON_Duplicate(one_of(values, random), true) : NULL;
}

static cJSON *awkward_value(GRand *random) {
    static cJSON *values;
    if (!values)
        values = json("[0, 1, -1, 2, 3, 15, 16, 17, 33, 63, 64, 65, 1000, 0.5, 1e-9, 1e-300, 1e6, "
                      "1e9, -1e9, 4294967296, 9e15, 1e30, 1e300, true, false, null, [], {}, '', "
                      "'0s', '1us', '100us', '1ms', '7ms', '1s', '1h', '1000000d', '53000000d', '0 "
                      "steps', '1 steps', '3 steps', '4000000000000000000 steps']");
    return cJSON_Duplicate(
        cJSON_GetArrayItem(values, (int)below(random, (size_t)cJSON_GetArraySize(values))), true);
}

static cJSON *nearby(const cJSON *old, GRand *random) {
    if (cJSON_IsNumber(old))
        return cJSON_CreateNumber(g_rand_boolean(random)
                                      ? old->valuedouble + g_rand_int_range(random, -3, 4)
                                      : old->valuedouble * g_rand_double_range(random, -1, 10));
    if (!cJSON_IsString(old))
        return NULL;
    g_autoptr(GByteArray) text = g_byte_array_new();
    replace(text, old->valuestring, strlen(old->valuestring));
    if (old->valuestring[0] == '{')
        mutate_json(text, random);
    else
        mutate_bytes(text, 8);
    return cJSON_CreateString((char *)g_byte_array_append(text, (const guint8 *)"", 1)->data);
}

static void mutate_value(cJSON *root, GRand *random) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    list_values(root, values, parents);
    guint chosen = below(random, values->len);
    cJSON *old = values->pdata[chosen];
    cJSON *parent = parents->pdata[chosen];
    const cJSON *other = one_of(values, random);
    g_autofree char *name = g_strdup(old->string);
    cJSON *value = NULL;
    switch (below(random, 9)) {
    case 0:
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, old));
        return;
    case 1: /* a copy beside it */
        value = cJSON_Duplicate(old, true);
        if (name && name[0])
            name[0] ^= 1;
        old = NULL;
        break;
    case 2: /* a field that it lacks */
        if (name) {
            g_free(name);
            name = g_strdup(((cJSON *)one_of(known_fields(), random))->string);
        }
        __attribute__((fallthrough));
    case 3:
    case 4:
        value = mentioned(name, random);
        break;
    case 5:
        value = other->string && g_rand_boolean(random) ? cJSON_CreateString(other->string)
                                                        : cJSON_Duplicate(other, true);
        break;
    case 6:
        value = nearby(old, random);
        break;
    default:
        break;
    }
    value = value ? value : awkward_value(random);
    if (name)
        pn_json_set(parent, name, value);
    else if (old)
        cJSON_ReplaceItemViaPointer(parent, old, value);
    else
        cJSON_AddItemToArray(parent, value);
}

void mutate_json(GByteArray *input, GRand *random) {
    g_autoptr(cJSON) root = pn_json_parse((const char *)input->data, input->len, &(pn_error){0});
    if (!root || !root->child || below(random, 10) == 0) {
        mutate_bytes(input, 64);
        return;
    }
    mutate_value(root, random);
    g_autofree char *text = pn_json_print(root);
    replace(input, text, strlen(text));
}

/* ---- Archives ---- */

static void mutate_element(void *element, pn_scalar type, GRand *random) {
    static const double reals[] = {0,    1,    -1,    0.5,   3,      1e-40,    1e6,       -1e6,
                                   1e19, 3e38, -3e38, 1e308, -1e308, INFINITY, -INFINITY, NAN};
    static const int64_t wholes[] = {0,
                                     1,
                                     -1,
                                     2,
                                     255,
                                     1023,
                                     INT32_MAX,
                                     UINT32_MAX,
                                     INT64_C(1) << 53,
                                     (INT64_C(1) << 62) - 1,
                                     INT64_MAX,
                                     INT64_MIN};
    double real = reals[below(random, G_N_ELEMENTS(reals))];
    uint64_t whole = 0;
    memcpy(&whole, element, pn_scalar_size(type));
    whole = g_rand_boolean(random) ? (uint64_t)wholes[below(random, G_N_ELEMENTS(wholes))]
                                   : whole + below(random, 41) - 20;
    if (type == PN_F64)
        memcpy(element, &real, sizeof real);
    else if (type == PN_F32)
        *(float *)element = (float)real;
    else
        memcpy(element, &whole, pn_scalar_size(type));
}

static GHashTable *open_archive(const GByteArray *bytes) {
    return bytes->len ? pn_archive_open(bytes->data, bytes->len, &(pn_error){0}) : NULL;
}

static void mutate_entry(GByteArray *bytes, pn_scalar type, GRand *random) {
    size_t size = pn_scalar_size(type);
    size_t count = bytes->len / size;
    g_autoptr(GHashTable) inner = type == PN_U8 ? open_archive(bytes) : NULL;
    if (inner)
        mutate_archive(bytes, random);
    else if (type == PN_U8 && bytes->len > 0 && bytes->data[0] == '{')
        mutate_json(bytes, random);
    else if (count == 0 || below(random, 4) == 0)
        mutate_bytes(bytes, g_rand_boolean(random) ? 0 : 8 * size);
    else
        mutate_element(bytes->data + below(random, count) * size, type, random);
}

static int by_place(gconstpointer a, gconstpointer b) {
    const char *first = ((const pn_entry *)a)->name;
    const char *second = ((const pn_entry *)b)->name;
    return (first > second) - (first < second);
}

void mutate_archive(GByteArray *input, GRand *random) {
    g_autoptr(GHashTable) entries = open_archive(input);
    if (!entries || below(random, 20) == 0) {
        mutate_bytes(input, 64);
        return;
    }
    g_autoptr(GList) list = g_list_sort(g_hash_table_get_values(entries), by_place);
    const pn_entry *chosen = g_list_nth_data(list, below(random, g_list_length(list)));
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(8);
    replace(bytes, chosen->data, chosen->count * pn_scalar_size(chosen->type));
    mutate_entry(bytes, chosen->type, random);

    g_autoptr(GByteArray) archive = g_byte_array_new();
    for (const GList *item = list; item; item = item->next) {
        const pn_entry *entry = item->data;
        pn_archive_put(archive, entry->name, entry->type,
                       entry == chosen ? bytes->data : entry->data,
                       entry == chosen ? bytes->len / pn_scalar_size(entry->type) : entry->count);
    }
    replace(input, archive->data, archive->len);
}

size_t mutate_with(mutation *mutate, uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GByteArray) input = g_byte_array_sized_new(8);
    replace(input, data, size);
    do
        mutate(input, random);
    while (below(random, 3) == 0);
    if (input->len > max_size)
        return size;
    memcpy(data, input->data, input->len);
    return input->len;
}
