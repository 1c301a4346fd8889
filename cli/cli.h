// The kjit command: a client of the public API, and the only code that prints or exits.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/arena.h"
#include "base/buffer.h"
#include "kjit.h"

enum { EXIT_INPUT = 1, EXIT_USAGE = 2, EXIT_MACHINE = 3 };

typedef enum { FILE_SOURCE, FILE_INCLUDE, FILE_ARRAY, FILE_OUTPUT, FILE_RULE, FILE_SAVED_ARRAY } FileRole;

typedef struct {
    const char *path;
    FileRole role;
} UsedFile;

// Everything that the command line said, and memory that lasts until exit.
typedef struct {
    Arena arena;
    const char *command;
    StringList words; // what was not a flag
    StringList include_dirs, defines, kernels, prints, saves, blocks, tries, compared, archs;
    StringList undefines, pre_includes, ptxas_options;
    StringList linked; // the sources after the first
    LIST(UsedFile) files;
    kjit_compile_options compile;
    kjit_emit emit;
    const char *output, *device, *grid, *cluster, *shared, *dependency_file, *dependency_target;
    kjit_config config;
    kjit_specialize specialize;
    const char *schedule;
    double tolerance;
    bool has_emit, explains, retunes, is_timed, wants_json, warnings_fail, hides_warnings, lists_dependencies;
} Invocation;

// io.c
_Noreturn void die(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Exits with the library's message unless the call succeeded.
void must(kjit_status status);
// As that, for a call whose arguments came from flags, so that a wrong one is a mistake of usage.
void must_accept(kjit_status status);
// Exits if standard output could not be written.
void finish_output(void);
void write_output_file(const char *path, Bytes content);
// With no path, it goes to standard output.
void write_output(const char *path, Bytes content);
kjit_context *open_context(const char *device);

// files.c. Call these before anything is written. They exit if an output would replace another file in use.
void use_file(Invocation *invocation, const char *path, FileRole role);
void use_includes(Invocation *invocation, const kjit_compile_info *info);

// input.c. At most one of `source`, `bundle` and `code` is set; with none, the source is the file at `path`.
typedef struct {
    const char *path, *source;
    Bytes bundle, code;
} Input;

// The path "-" is standard input.
Input read_input(Invocation *invocation, const char *path);
// For a command whose words are all files.
Input only_input(Invocation *invocation);
// Takes this many of the words after the first as further sources, and gives them to the options with those of --link.
void take_linked_sources(Invocation *invocation, uint32_t count);
void require_source(const Invocation *invocation, const Input *input);
kjit_status compile_input(kjit_output **output, kjit_context *context, const Input *input, kjit_emit emit,
                          const kjit_compile_options *options);
kjit_module *load_module(kjit_context *context, const Input *input, const kjit_compile_options *options);

// compile.c. Where the code goes, or NULL for standard output. Exits if that would be a mistake.
const char *output_path(const Invocation *invocation);
void write_code(const char *path, const kjit_output *output);
// The GPU if it is to give the architecture and there is one, and else the device `otherwise`.
kjit_context *open_target(const Invocation *invocation, const char *otherwise);
// Shows what ptxas said, if -Xptxas asked for that.
void show_report(const Invocation *invocation, const kjit_compile_info *info);
// Shows the warnings and writes the dependency file. Exits if warnings are errors.
void finish_compile(Invocation *invocation, const kjit_output *output);

// diagnostics.c. These write to standard error, as text at once or as one JSON array at exit.
void diagnose_as_json(bool wanted);
// The library's: those of its last failed call, of a compile, and of the last launch.
void diagnose_failure(void);
void diagnose_warnings(const kjit_compile_info *info);
void diagnose_check_warnings(void);
// The command's own. A note's text is whole lines, and its prefix is left out of the JSON.
void diagnose_error(const char *message);
void diagnose_note(const char *prefix, const char *text);

// dependencies.c
void write_dependencies(Invocation *invocation, const kjit_compile_info *info);

// What is left of the command line. It ends in NULL.
typedef char **Words;
static inline const char *next_word(Words *words) { return **words ? *(*words)++ : NULL; }

// flags.c
void parse_flags(Invocation *invocation, Words words);
// Reads the grid, block and shared size into the config, as plain numbers.
void settle_sizes(Invocation *invocation);
void print_flags(const char *command);
// nvcc_flags.c. Returns the word as kjit spells it, or NULL if it changes nothing. It may take the next word too.
const char *respelled(Arena *arena, const char *word, Words *rest);
// main.c. With no name, lists the commands.
void print_help(const char *name);

// occupancy.c. The share of a multiprocessor's threads that are resident, or a negative one for an unknown
// architecture.
double occupancy_on(int arch, unsigned block_threads, unsigned registers, unsigned shared_bytes);

int command_compile(Invocation *invocation);
int command_bundle(Invocation *invocation);
int command_header(Invocation *invocation);
int command_inspect(Invocation *invocation);
int command_run(Invocation *invocation);
int command_specialize(Invocation *invocation);
int command_tune(Invocation *invocation);
int command_flags(Invocation *invocation);
int command_cache(Invocation *invocation);
int command_doctor(Invocation *invocation);

#endif
