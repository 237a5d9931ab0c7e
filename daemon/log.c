#include "daemon/log.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/json.h"

const char *const pn_log_levels[] = {"debug", "info", "warning", NULL};
const char *const pn_log_formats[] = {"auto", "text", "json", NULL};

static int least;
static bool as_json;

static int level_of(GLogLevelFlags flags) {
    if (flags & G_LOG_LEVEL_DEBUG)
        return PN_LOG_DEBUG;
    return flags & (G_LOG_LEVEL_INFO | G_LOG_LEVEL_MESSAGE) ? PN_LOG_INFO : PN_LOG_WARNING;
}

static void add_field(cJSON *entry, const GLogField *field) {
    if (field->length >= 0 || !field->value || !*(const char *)field->value ||
        strcmp(field->key, "PRIORITY") == 0 || strcmp(field->key, "GLIB_OLD_LOG_API") == 0)
        return;
    bool is_number = field->key[0] == '#';
    g_autofree char *key = g_ascii_strdown(field->key + is_number, -1);
    g_autofree char *text = g_utf8_make_valid(field->value, -1);
    if (is_number)
        pn_json_set_number(entry, key, g_ascii_strtod(text, NULL));
    else
        pn_json_set_text(entry, strcmp(key, "glib_domain") == 0 ? "library" : key, text);
}

/* Control characters in a message must not pass for the start of another line. */
static char *as_text(const cJSON *entry) {
    GString *line = g_string_new(NULL);
    for (const cJSON *field = entry->child; field; field = field->next) {
        bool bare = field == entry->child || strcmp(field->string, "level") == 0 ||
                    strcmp(field->string, "message") == 0;
        g_autofree char *printed = pn_json_print(field);
        g_string_append_printf(line, "%s%s%s%s", line->len ? " " : "", bare ? "" : field->string,
                               bare ? "" : "=", bare ? field->valuestring : printed);
    }
    return g_strdelimit(g_string_free(line, false), "\r\n\033", ' ');
}

static GLogWriterOutput write_entry(GLogLevelFlags flags, const GLogField *fields, gsize count,
                                    G_GNUC_UNUSED void *unused) {
    if (level_of(flags) < least)
        return G_LOG_WRITER_HANDLED;
    g_autoptr(cJSON) entry = cJSON_CreateObject();
    pn_json_set(entry, "time", pn_json_time(g_get_real_time()));
    pn_json_set_text(entry, "level", pn_log_levels[level_of(flags)]);
    for (gsize i = 0; i < count; i++)
        add_field(entry, &fields[i]);
    g_autofree char *line = as_json ? pn_json_print(entry) : as_text(entry);
    fprintf(stderr, "%s\n", line);
    return G_LOG_WRITER_HANDLED;
}

void pn_log_start(int least_level, int format) {
    least = least_level;
    as_json = format == PN_LOG_JSON || (format == PN_LOG_AUTO && !isatty(STDERR_FILENO));
    g_log_set_writer_func(write_entry, NULL, NULL);
}
