// The FILE that a command is given: a source, standard input, a bundle, or compiled code.
#include "base/file.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 64 << 20 };

// Only a regular file is looked into, since a pipe can be read just once.
static bool starts_as(const char *path, const char *magic) {
    char start[16] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    bool has_magic = file && fread(start, sizeof start - 1, 1, file) == 1 && starts_with(start, magic);
    if (file) fclose(file);
    return has_magic;
}

static bool is_bundle(const char *path) { return starts_as(path, "kjitbndl") || ends_with(path, ".kjb"); }

// Only the commands that load a module take it.
static bool is_code(const Invocation *invocation, const char *path) {
    return strstr("run inspect", invocation->command) && (starts_as(path, "\177ELF") || ends_with(path, ".ptx"));
}

static Bytes read_whole(Arena *arena, const char *path) {
    Buffer bytes = {0};
    int error = file_read(path, INT32_MAX, &bytes);
    if (error) die(EXIT_INPUT, "%s: %s", path, strerror(error));
    return buffer_keep(&bytes, arena);
}

static const char *read_standard_input(Invocation *invocation) {
    Buffer text = {0};
    int error = file_read_descriptor(STDIN_FILENO, LARGEST_SOURCE, &text);
    if (error) die(EXIT_INPUT, "cannot read standard input: %s", strerror(error));
    if (strlen(buffer_string(&text)) != text.size)
        die(EXIT_INPUT, "standard input holds NUL bytes, as UTF-16 does; save it as UTF-8");
    // Its quoted includes are looked for here, as a C compiler does.
    StringList folders = {0};
    LIST_ADD(&invocation->arena, folders, ".");
    LIST_EACH (folder, invocation->include_dirs) LIST_ADD(&invocation->arena, folders, *folder);
    invocation->compile.name = "<stdin>";
    invocation->compile.include_dirs = folders.items;
    invocation->compile.include_dir_count = folders.count;
    return buffer_keep(&text, &invocation->arena).data;
}

Input read_input(Invocation *invocation, const char *path) {
    bool is_standard_input = strcmp(path, "-") == 0;
    use_file(invocation, is_standard_input ? "/dev/stdin" : path, FILE_SOURCE);
    if (is_standard_input) return (Input){path, .source = read_standard_input(invocation)};
    bool is_compiled = is_code(invocation, path);
    if (invocation->linked.count && (is_compiled || is_bundle(path)))
        die(EXIT_INPUT, "%s is %s, and only sources can be linked", path, is_compiled ? "compiled code" : "a bundle");
    if (is_compiled) return (Input){path, .code = read_whole(&invocation->arena, path)};
    return is_bundle(path) ? (Input){path, .bundle = read_whole(&invocation->arena, path)} : (Input){.path = path};
}

void take_linked_sources(Invocation *invocation, uint32_t count) {
    StringList *words = &invocation->words, paths = {0};
    for (uint32_t i = 1; i <= count; i++) LIST_ADD(&invocation->arena, paths, words->items[i]);
    LIST_EACH (path, invocation->linked) LIST_ADD(&invocation->arena, paths, *path);
    words->count -= count;
    for (uint32_t i = 1; i < words->count; i++) words->items[i] = words->items[i + count];
    kjit_source *sources = ARENA_ARRAY(&invocation->arena, kjit_source, paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = sources[i].name = paths.items[i];
        if (strcmp(path, "-") == 0) die(EXIT_USAGE, "standard input can only be the first source");
        if (is_bundle(path)) die(EXIT_INPUT, "%s is a bundle, and only sources can be linked", path);
        use_file(invocation, path, FILE_SOURCE);
    }
    invocation->linked = paths;
    invocation->compile.sources = sources;
    invocation->compile.source_count = paths.count;
}

Input only_input(Invocation *invocation) {
    if (!invocation->words.count) die(EXIT_USAGE, "%s needs a FILE; see --help", invocation->command);
    take_linked_sources(invocation, invocation->words.count - 1);
    return read_input(invocation, invocation->words.items[0]);
}

void require_source(const Invocation *invocation, const Input *input) {
    if (input->bundle.data)
        die(EXIT_INPUT, "%s is a bundle, and `kjit %s` needs a source", input->path, invocation->command);
}

// What is wrong with a bundle is the input's fault, not the usage's.
static kjit_status unless_unreadable(const Input *input, kjit_status status) {
    if (status == KJIT_ERROR_ARGUMENT) die(EXIT_INPUT, "%s: %s", input->path, kjit_error_message());
    return status;
}

kjit_status compile_input(kjit_output **output, kjit_context *context, const Input *input, kjit_emit emit,
                          const kjit_compile_options *options) {
    if (input->source) return kjit_compile_source(output, context, input->source, emit, options);
    if (!input->bundle.data) return kjit_compile_file(output, context, input->path, emit, options);
    return unless_unreadable(
        input, kjit_compile_bundle(output, context, input->bundle.data, input->bundle.size, emit, options));
}

kjit_module *load_module(kjit_context *context, const Input *input, const kjit_compile_options *options) {
    kjit_module *module;
    if (input->bundle.data && (options->check || options->define_count))
        die(EXIT_USAGE, "a bundle's options are fixed; use --check and -D on its source");
    if (input->code.data && (options->check || options->define_count))
        die(EXIT_USAGE, "%s is compiled already; use --check and -D on its source", input->path);
    must(input->code.data
             ? unless_unreadable(input, kjit_module_from_code(&module, context, input->code.data, input->code.size))
         : input->source      ? kjit_module_from_source(&module, context, input->source, options)
         : input->bundle.data ? unless_unreadable(input, kjit_module_from_bundle(&module, context, input->bundle.data,
                                                                                 input->bundle.size))
                              : kjit_module_from_file(&module, context, input->path, options));
    diagnose_warnings(kjit_module_info(module));
    return module;
}
