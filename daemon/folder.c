/* perennial token, backup and check: commands on a data folder, which a daemon may be using. */
#include <stdio.h>

#include "api/tokens.h"
#include "daemon/command.h"

static const char *data, *destination;

static const pn_param data_params[] = {
    {"data", PN_TEXT, 0, PN_OPTIONAL, 1, 4000,
     "The data folder; by default ~/.local/share/perennial."},
    {0},
};

static const pn_param backup_params[] = {
    {"out", PN_TEXT, 0, PN_REQUIRED, 1, 4000, "The new folder to write the copy to."},
    {0},
};

static bool print_token(pn_error *error) {
    g_autofree char *token = pn_token_read_admin(pn_data_folder(data), error);
    return token && puts(token) >= 0;
}

static bool back_up(pn_error *error) {
    if (!pn_store_backup(pn_data_folder(data), destination, error))
        return false;
    printf("%s is a data folder with a copy of everything but the admin token.\n", destination);
    return true;
}

static bool check(pn_error *error) {
    g_autoptr(cJSON) findings = pn_store_check(pn_data_folder(data), error);
    if (!findings)
        return false;
    const cJSON *problems = pn_json_get(findings, "problems");
    printf("format %.0f, %.0f bytes, %.0f instances, %.0f checkpoints\n",
           pn_json_number(findings, "format"), pn_json_number(findings, "bytes"),
           pn_json_number(findings, "instances"), pn_json_number(findings, "checkpoints"));
    for (const cJSON *problem = problems->child; problem; problem = problem->next)
        puts(problem->valuestring);
    if (problems->child)
        return pn_fail(error, PN_DAMAGED, "problems found: %d", cJSON_GetArraySize(problems));
    puts("ok");
    return true;
}

const pn_command pn_token_command = {
    "token",
    "Print the admin token of a data folder.",
    {{data_params, (void *)&data}},
    .run = print_token,
};

const pn_command pn_backup_command = {
    "backup",
    "Copy a data folder consistently, even while it is in use.",
    {{backup_params, (void *)&destination}, {data_params, (void *)&data}},
    "out",
    back_up,
};

const pn_command pn_check_command = {
    "check",
    "Verify a data folder, and load every checkpoint in it.",
    {{data_params, (void *)&data}},
    "data",
    check,
};
