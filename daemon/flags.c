/* A command's flags and config file. */
#include <stdio.h>
#include <string.h>

#include "daemon/command.h"

static char *flag_of(const pn_param *param) {
    return g_strdelimit(g_strconcat("--", param->name, NULL), "_", '-');
}

static GPtrArray *rows_of(const pn_command *command) {
    GPtrArray *rows = g_ptr_array_new();
    for (int i = 0; i < PN_MOST_TABLES; i++)
        for (const pn_param *param = command->flags[i].table; param && param->name; param++)
            g_ptr_array_add(rows, (void *)param);
    return rows;
}

/* A word without dashes is the operand. */
static const pn_param *find_row(const pn_command *command, const char *word, pn_error *error) {
    g_autoptr(GPtrArray) rows = rows_of(command);
    g_auto(GStrv) flags = g_new0(char *, rows->len + 1);
    for (guint i = 0; i < rows->len; i++) {
        const pn_param *param = rows->pdata[i];
        flags[i] = flag_of(param);
        if (word[0] == '-' ? strcmp(flags[i], word) == 0
                           : g_strcmp0(param->name, command->operand) == 0)
            return param;
    }
    pn_fail_unknown(error, NULL, "flag", word, (const char *const *)flags);
    return NULL;
}

static bool read_arguments(const pn_command *command, char **argument, cJSON *given,
                           pn_error *error) {
    for (; *argument; argument++) {
        bool is_flag = **argument == '-';
        const char *equals = is_flag ? strchr(*argument, '=') : NULL;
        g_autofree char *word = equals ? g_strndup(*argument, equals - *argument) : NULL;
        const pn_param *param = find_row(command, word ? word : *argument, error);
        if (!param)
            return false;
        const char *value = equals ? equals + 1 : *argument;
        if (is_flag && !equals)
            value = param->type == PN_BOOL ? "true" : *++argument;
        if (!value)
            return pn_fail(error, PN_INVALID, "%s needs a value", argument[-1]);
        if (!is_flag && pn_json_get(given, param->name))
            return pn_fail(error, PN_INVALID, "\"%s\" is one argument too many", value);
        pn_json_set(given, param->name,
                    param->type == PN_TEXT ? cJSON_CreateString(value)
                                           : pn_param_from_text(param, value));
    }
    return true;
}

/* The file is checked alone, so that a flag cannot hide a fault in it. */
static bool add_config(const pn_command *command, cJSON *given, pn_error *error) {
    const char *file = pn_json_text(given, "config");
    g_autoptr(cJSON) config = file ? pn_read_json(file, error) : NULL;
    if (!config)
        return !file;
    if (!pn_params_read_all(config, command->flags, PN_MOST_TABLES, error))
        return pn_fail(error, error->kind, "%s: %s", file, error->detail);
    static const char *const paths[] = {"data", "nats_credentials"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const char *own = pn_json_text(config, paths[i]);
        g_autofree char *absolute = own ? pn_path_beside(file, own) : NULL;
        if (absolute)
            pn_json_set_text(config, paths[i], absolute);
    }
    pn_json_fill(given, config);
    return true;
}

cJSON *pn_flags_read(const pn_command *command, char **arguments, pn_error *error) {
    g_autoptr(cJSON) given = cJSON_CreateObject();
    bool ok = read_arguments(command, arguments, given, error) &&
              add_config(command, given, error) &&
              pn_params_read_all(given, command->flags, PN_MOST_TABLES, error);
    return ok ? g_steal_pointer(&given) : NULL;
}

void pn_flags_print_help(const pn_command *command) {
    g_autoptr(GPtrArray) rows = rows_of(command);
    g_autofree char *operand = g_ascii_strup(command->operand ? command->operand : "", -1);
    printf("Usage: perennial %s %s%s[FLAG...]\n\n%s\n\n", command->name, operand,
           *operand ? " " : "", command->summary);
    for (guint i = 0; i < rows->len; i++) {
        const pn_param *param = rows->pdata[i];
        g_autofree char *flag = flag_of(param);
        bool has_default = param->fallback && param->fallback[0] && param->type != PN_BOOL;
        printf("  %s%s%s\n      %s\n", g_strcmp0(param->name, command->operand) ? flag : operand,
               has_default ? "  " : "", has_default ? param->fallback : "", param->help);
    }
}
