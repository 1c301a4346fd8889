#include "base/file.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *output_path(const Invocation *invocation) {
    const char *out = invocation->output && strcmp(invocation->output, "-") != 0 ? invocation->output : NULL;
    if (out && is_same_file(invocation->words.items[0], out))
        die(EXIT_USAGE, "the output %s is the source itself", out);
    if (!out && invocation->emit == KJIT_EMIT_CUBIN && isatty(STDOUT_FILENO))
        die(EXIT_USAGE, "a cubin is binary; give -o OUT");
    return out;
}

void write_code(const char *path, const kjit_output *output) {
    Bytes code = {kjit_output_data(output), kjit_output_size(output)};
    if (path)
        write_output_file(path, code);
    else
        fwrite(code.data, 1, code.size, stdout);
}

const char *only_file(const Invocation *invocation) {
    if (invocation->words.count != 1)
        die(EXIT_USAGE, "%s takes one FILE, but got %u; see --help", invocation->command, invocation->words.count);
    return invocation->words.items[0];
}

// Only a regular file is looked into, since a pipe can be read just once.
bool is_bundle(const char *path) {
    char magic[8] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    bool has_magic = file && fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "kjitbndl", sizeof magic) == 0;
    if (file) fclose(file);
    return has_magic || ends_with(path, ".kjb");
}

kjit_context *open_target(const Invocation *invocation, const char *otherwise) {
    kjit_context *context = NULL;
    if (!invocation->compile.arch) kjit_open(&context, NULL);
    if (kjit_context_device(context)->kind == KJIT_DEVICE_GPU) return context;
    kjit_close(context);
    return open_context(otherwise);
}

kjit_status compile_input(kjit_output **output, kjit_context *context, const char *path, const char *source,
                          kjit_emit emit, const kjit_compile_options *options) {
    if (!source && is_bundle(path))
        die(EXIT_INPUT, "%s is a bundle, not a source; `kjit run` and `kjit inspect` take it", path);
    return source ? kjit_compile_source(output, context, source, emit, options)
                  : kjit_compile_file(output, context, path, emit, options);
}

kjit_module *load_module(kjit_context *context, const char *path, const char *source,
                         const kjit_compile_options *options) {
    kjit_module *module;
    if (is_bundle(path) && (options->check || options->define_count))
        die(EXIT_USAGE, "a bundle's options are fixed; use --check and -D on its source");
    must(source            ? kjit_module_from_source(&module, context, source, options)
         : is_bundle(path) ? kjit_module_from_bundle_file(&module, context, path)
                           : kjit_module_from_file(&module, context, path, options));
    fputs(kjit_module_info(module)->warnings, stderr);
    return module;
}

int command_compile(Invocation *invocation) {
    const char *path = only_file(invocation), *out = output_path(invocation);
    const char *source = source_from_input(invocation, path);
    kjit_context *context = open_target(invocation, "none");
    kjit_output *output;
    kjit_status status = compile_input(&output, context, path, source, invocation->emit, &invocation->compile);
    kjit_close(context);
    must_compile(invocation, status);
    finish_compile(invocation, output);
    write_code(out, output);
    kjit_output_free(output);
    return 0;
}
