#include "cli/cli.h"

#include <string.h>
#include <unistd.h>

const char *output_path(const Invocation *invocation) {
    const char *out = invocation->output && strcmp(invocation->output, "-") != 0 ? invocation->output : NULL;
    if (!out && invocation->emit == KJIT_EMIT_CUBIN && isatty(STDOUT_FILENO))
        die(EXIT_USAGE, "a cubin is binary; give -o OUT");
    return out;
}

void write_code(const char *path, const kjit_output *output) {
    write_output(path, (Bytes){kjit_output_data(output), kjit_output_size(output)});
}

kjit_context *open_target(const Invocation *invocation, const char *otherwise) {
    kjit_context *context = NULL;
    if (!invocation->compile.arch) kjit_open(&context, NULL);
    if (kjit_context_device(context)->kind == KJIT_DEVICE_GPU) return context;
    kjit_close(context);
    return open_context(otherwise);
}

void show_report(const Invocation *invocation, const kjit_compile_info *info) {
    LIST_EACH (option, invocation->ptxas_options)
        if (strcmp(*option, "-v") == 0 || strcmp(*option, "--verbose") == 0) return diagnose_note("", info->notes);
}

void finish_compile(Invocation *invocation, const kjit_output *output) {
    const kjit_compile_info *info = kjit_output_info(output);
    bool warns = info->diagnostic_count && !invocation->hides_warnings;
    use_includes(invocation, info);
    if (warns) diagnose_warnings(info);
    show_report(invocation, info);
    if (warns && invocation->warnings_fail) die(EXIT_INPUT, "there were warnings, and -Werror is set");
    if (invocation->lists_dependencies || invocation->dependency_file) write_dependencies(invocation, info);
}

int command_compile(Invocation *invocation) {
    Input input = only_input(invocation);
    const char *out = output_path(invocation);
    kjit_context *context = open_target(invocation, "none");
    kjit_output *output;
    kjit_status status = compile_input(&output, context, &input, invocation->emit, &invocation->compile);
    kjit_close(context);
    must_accept(status);
    finish_compile(invocation, output);
    write_code(out, output);
    kjit_output_free(output);
    return 0;
}
