#include "base/file.h"
#include "base/nearest.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(Invocation *invocation);
} commands[] = {{"compile", command_compile}, {"run", command_run},       {"specialize", command_specialize},
                {"tune", command_tune},       {"cache", command_cache},   {"doctor", command_doctor},
                {"bundle", command_bundle},   {"header", command_header}, {"inspect", command_inspect}};

int main(int argc, char **argv) {
    static Invocation invocation;
    if (argc < 2) die(EXIT_USAGE, "nothing to do; try `kjit --help`");
    if (strcmp(argv[1], "--version") == 0) {
        printf("kjit %s\n", kjit_version());
        return 0;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_help(argc > 2 ? argv[2] : NULL);
        return 0;
    }
    size_t chosen = 0;
    Nearest nearest = {.typed = argv[1]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) nearest_consider(&nearest, commands[i].name);
    bool is_named = nearest.best && !nearest.distance;
    if (!is_named && nearest.best && !strpbrk(argv[1], "./-") && !file_exists(argv[1]))
        die(EXIT_USAGE, "'%s' is neither a command nor a file%s", argv[1], nearest_hint(&nearest));
    while (is_named && commands[chosen].name != nearest.best) chosen++;
    invocation.command = commands[chosen].name;
    parse_flags(&invocation, argc - 1 - is_named, argv + 1 + is_named);
    int exit_status = commands[chosen].run(&invocation);
    finish_output();
    return exit_status;
}
