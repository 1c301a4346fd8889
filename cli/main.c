// The commands: one table for running them and for --help.
#include "base/file.h"
#include "base/nearest.h"
#include "cli/cli.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    int (*run)(Invocation *invocation);
    const char *usage, *summary, *example;
} Command;

static const Command commands[] = {
    {"compile", command_compile, "[compile] FILE... [options]",
     "Compiles the kernels in FILE, or in standard input for '-'. Several files are linked.",
     "kjit saxpy.kj --arch sm_90 -o saxpy.ptx"},
    {"run", command_run, "run FILE... KERNEL --grid X --block X [options] PARAMETER=VALUE...",
     "Runs a kernel. A pointer's VALUE is FILE.npy, 1,2,3, arange:N, fill:N:V, random:N, null or @OTHER[+N].",
     "kjit run saxpy.kj saxpy --grid 1 --block 4 a=2 x=arange:4 y=fill:4:1 n=4 --print y"},
    {"specialize", command_specialize, "specialize FILE... KERNEL --grid X --block X [options] PARAMETER=VALUE...",
     "Writes the variant that a launch would get, and says why. It needs no GPU, and values only for the integers.",
     "kjit specialize saxpy.kj saxpy --grid 65536 --block 256 n=16777216"},
    {"tune", command_tune, "tune FILE... KERNEL --cover X [--try NAME=A,B] [options] PARAMETER=VALUE...",
     "Finds the fastest block and values. A size may be a product or quotient of numbers, parameters and NAMEs.",
     "kjit tune scale.kj 'scale<EACH>' --try EACH=1,2,4 --cover n/EACH x=random:1000000 n=1000000"},
    {"inspect", command_inspect, "inspect FILE... [options]",
     "Says what each kernel takes, needs and uses, and how to launch it.", "kjit inspect saxpy.kj --arch sm_90"},
    {"bundle", command_bundle, "bundle FILE... --arch sm_NN,... -o OUT.kjb [options]",
     "Packs compiled code and the source into a file that needs only the driver.",
     "kjit bundle saxpy.kj --arch sm_80,sm_90 -o saxpy.kjb"},
    {"header", command_header, "header FILE... [--arch sm_NN,...] [options]",
     "Writes a C header that holds the source, code for those architectures, and typed launch functions.",
     "kjit header saxpy.kj -o saxpy.h"},
    {"flags", command_flags, "flags [options]",
     "Prints the compile_flags.txt with which clangd reads kernels as kjit does.",
     "kjit flags --arch sm_90 -Iinclude -o compile_flags.txt"},
    {"cache", command_cache, "cache stats|verify|clear|fill [FILE... --arch sm_NN [options]]",
     "Counts the disk cache, removes its damaged entries, empties it, or compiles each FILE into it.",
     "kjit cache stats"},
    {"doctor", command_doctor, "doctor [options]", "Says what this machine has, and how to get what it lacks.",
     "kjit doctor --arch sm_80"},
};

// Exits if the word is close to a command's name and cannot be a file's.
static const Command *command_named(const char *word) {
    Nearest nearest = {.typed = word};
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(command->name, word) == 0) return command;
        nearest_consider(&nearest, command->name);
    }
    if (nearest.best && !strpbrk(word, "./-") && !file_exists(word))
        die(EXIT_USAGE, "'%s' is neither a command nor a file%s", word, nearest_hint(&nearest));
    return NULL;
}

void print_help(const char *name) {
    const Command *command = name ? command_named(name) : NULL;
    if (command) {
        printf("Usage: kjit %s\n\n%s\n\n", command->usage, command->summary);
        print_flags(name);
        printf("\nExample:\n  %s\n", command->example);
        return;
    }
    puts("kjit compiles and runs GPU kernels.\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  kjit %s\n      %s\n", commands[i].usage, commands[i].summary);
    printf("\nEach command has --help. Example:\n  %s\n", commands[0].example);
}

static bool mentions_json(Words words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--json") == 0) return true;
    return false;
}

static int run_command(Words words) {
    static Invocation invocation;
    // A mistake among the flags is reported before it is known whether the word was one.
    diagnose_as_json(mentions_json(words));
    const Command *named = command_named(words[0]), *command = named ? named : &commands[0];
    invocation.command = command->name;
    parse_flags(&invocation, words + (named != NULL));
    diagnose_as_json(invocation.wants_json);
    const char *out = output_path(&invocation);
    if (out) use_file(&invocation, out, FILE_OUTPUT);
    return command->run(&invocation);
}

int main(int argc, char **argv) {
    int exit_status = 0;
    // Standard output that passes the file size limit is then an error like any other.
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) die(EXIT_USAGE, "nothing to do; try `kjit --help`");
    if (strcmp(argv[1], "--version") == 0)
        printf("kjit %s\n", kjit_version());
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0)
        print_help(argv[2]);
    else
        exit_status = run_command(argv + 1);
    finish_output();
    return exit_status;
}
