#include <stdio.h>
#include <string.h>

#include "core/store/models/compiler.h"
#include "daemon/command.h"

enum { EXIT_USAGE = 2 };

static const pn_command *const commands[] = {
    &pn_serve_command,  &pn_token_command, &pn_run_command,   &pn_worker_command,
    &pn_backup_command, &pn_check_command, &pn_bench_command, NULL,
};

static void print_usage(FILE *to) {
    fputs("Perennial hosts lifelong neural networks.\n\nUsage: perennial COMMAND [FLAG...]\n\n",
          to);
    for (const pn_command *const *command = commands; *command; command++)
        fprintf(to, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fputs("\n\"perennial COMMAND --help\" lists a command's flags; --version prints the version.\n",
          to);
}

static int complain(const pn_error *error, int status) {
    bool nested = error->pointer[0] && strchr(error->pointer + 1, '/');
    fprintf(stderr, "perennial: %s%s%s\n", nested ? error->pointer : "", nested ? ": " : "",
            error->detail);
    return status;
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int run(const pn_command *command, char **arguments) {
    for (char **argument = arguments; *argument; argument++) {
        if (asks_for_help(*argument)) {
            pn_flags_print_help(command);
            return 0;
        }
    }
    pn_error error;
    g_autoptr(cJSON) flags = pn_flags_read(command, arguments, &error);
    if (!flags)
        return complain(&error, EXIT_USAGE);
    return command->run(&error) ? 0 : complain(&error, 1);
}

int main(int count, char **arguments) {
    if (count < 2 || asks_for_help(arguments[1]) || strcmp(arguments[1], "help") == 0) {
        print_usage(count < 2 ? stderr : stdout);
        return count < 2 ? EXIT_USAGE : 0;
    }
    if (strcmp(arguments[1], PN_COMPILER_FLAG) == 0)
        pn_compiler_main();
    if (strcmp(arguments[1], "--version") == 0) {
        puts("perennial " PN_VERSION);
        return 0;
    }
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (size_t i = 0; commands[i]; i++) {
        names[i] = commands[i]->name;
        if (strcmp(names[i], arguments[1]) == 0)
            return run(commands[i], arguments + 2);
    }
    pn_error error;
    pn_fail_unknown(&error, NULL, "command", arguments[1], names);
    return complain(&error, EXIT_USAGE);
}
