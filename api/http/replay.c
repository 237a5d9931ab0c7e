#include "api/http/replay.h"

#include <string.h>

#include "api/http/text.h"

/* One walk over the replay writes either JSON text or a table, whose names join those of the groups
 * that a column is in. */
typedef struct {
    GString *text; /* the JSON, or the prefix of a table's names */
    pn_table *table;
} writer;

static void open_group(writer *to, const char *name) {
    if (to->table)
        g_string_append_printf(to->text, "%s.", name);
    else
        g_string_append_printf(to->text, ",\"%s\":{", name);
}

static void close_group(writer *to, const char *name) {
    if (to->table)
        g_string_truncate(to->text, to->text->len - strlen(name) - 1);
    else
        g_string_append_c(to->text, '}');
}

/* Element `field` of each of the `rows` records of `array`. */
static void add_column(writer *to, const char *name, pn_scalar type, const GArray *array,
                       size_t field, size_t rows) {
    size_t size = pn_scalar_size(type);
    size_t stride = rows ? array->len * g_array_get_element_size((GArray *)array) / size / rows : 1;
    const char *first = rows ? array->data + field * size : "";
    if (!to->table) {
        pn_text_column(to->text, &(pn_entry){name, type, rows, first}, stride);
        return;
    }
    g_autofree char *whole_name = g_strconcat(to->text->str, name, NULL);
    to->table->rows = rows;
    char *column = pn_table_add(to->table, whole_name, type);
    for (size_t row = 0; row < rows; row++)
        memcpy(column + row * size, first + row * stride * size, size);
}

static void add_steps(writer *to, const pn_replay *replay) {
    size_t rows = replay->step_ticks->len;
    size_t field = 0;
    add_column(to, "ticks", PN_I64, replay->step_ticks, 0, rows);
    add_column(to, "reward", PN_F64, replay->steps, field++, rows);
    open_group(to, "observations");
    for (char **name = replay->observation_names; *name; name++)
        add_column(to, *name, PN_F64, replay->steps, field++, rows);
    close_group(to, "observations");
    open_group(to, "actions");
    for (char **name = replay->action_names; *name; name++)
        add_column(to, *name, PN_F64, replay->steps, field++, rows);
    close_group(to, "actions");
}

static void add_all(writer *to, const pn_replay *replay) {
    static const char *const fields[] = {"projections", "pre", "post", "born"};
    open_group(to, "spikes");
    add_column(to, "ticks", PN_I64, replay->spike_ticks, 0, replay->neurons->len);
    add_column(to, "neurons", PN_U32, replay->neurons, 0, replay->neurons->len);
    close_group(to, "spikes");
    open_group(to, "steps");
    add_steps(to, replay);
    close_group(to, "steps");
    open_group(to, "rewiring");
    add_column(to, "ticks", PN_I64, replay->rewiring_ticks, 0, replay->rewirings->len);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        add_column(to, fields[i], PN_U32, replay->rewirings, i, replay->rewirings->len);
    close_group(to, "rewiring");
}

bool pn_reply_replay(pn_call *call, const pn_replay *replay, pn_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (call->format != PN_AS_JSON) {
        writer to = {text, pn_table_new(0)};
        (call->format == PN_AS_CSV ? add_steps : add_all)(&to, replay);
        return pn_reply_table(call, to.table, error);
    }
    g_autoptr(cJSON) head = cJSON_CreateObject();
    pn_json_set_number(head, "from_tick", (double)replay->from_tick);
    pn_json_set_number(head, "to_tick", (double)replay->to_tick);
    pn_json_set(head, "hash", pn_json_hash(replay->hash));
    pn_json_set(head, "ends", cJSON_Duplicate(replay->ends, true));
    cJSON_AddItemReferenceToObject(head, "frames", replay->frames);
    pn_text_json(text, head);
    g_string_truncate(text, text->len - 1); /* reopens the object */
    add_all(&(writer){text}, replay);
    g_string_append(text, "}\n");
    return pn_reply_bytes(call, "application/json", g_string_free_to_bytes(g_steal_pointer(&text)));
}
