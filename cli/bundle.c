// `kjit bundle` and `kjit header`.
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static kjit_output *make_bundle(Invocation *invocation, kjit_context *context, const char *source) {
    const char *path = invocation->words.items[0];
    StringList archs = invocation->archs;
    kjit_output *bundle;
    must_compile(invocation,
                 source ? kjit_bundle_source(&bundle, context, source, archs.items, archs.count, &invocation->compile)
                        : kjit_bundle_file(&bundle, context, path, archs.items, archs.count, &invocation->compile));
    finish_compile(invocation, bundle);
    return bundle;
}

int command_bundle(Invocation *invocation) {
    const char *source = source_from_input(invocation, only_file(invocation)), *out = output_path(invocation);
    if (!invocation->output || !invocation->archs.count)
        die(EXIT_USAGE, "bundle needs -o OUT and --arch, such as --arch sm_80,sm_90");
    kjit_context *context = open_context("none");
    kjit_output *bundle = make_bundle(invocation, context, source);
    write_code(out, bundle);
    kjit_output_free(bundle);
    kjit_close(context);
    return 0;
}

static void write_header(Buffer *text, const char *declarations, const kjit_output *bundle) {
    // The declarations start with that of the function that loads the module.
    const char *loader = strstr(declarations, "kjit_status ") + strlen("kjit_status ");
    int length = (int)strcspn(loader, "(");
    buffer_printf(text,
                  "/* Written by kjit header. */\n#ifndef KJIT_HEADER_%.*s\n#define KJIT_HEADER_%.*s\n\n#include "
                  "<kjit.h>\n\n%s\n",
                  length, loader, length, loader, declarations);
    buffer_printf(text, "%.*s {\n    static const unsigned char bundle[] = {", (int)strcspn(declarations, ";"),
                  declarations);
    for (size_t i = 0; i < kjit_output_size(bundle); i++)
        buffer_printf(text, "%s%u,", i % 28 ? "" : "\n        ", (unsigned char)kjit_output_data(bundle)[i]);
    buffer_text(text,
                "\n    };\n    return kjit_module_from_bundle(module, context, bundle, sizeof bundle);\n}\n\n#endif\n");
}

int command_header(Invocation *invocation) {
    const char *path = only_file(invocation), *out = output_path(invocation),
               *source = source_from_input(invocation, path);
    kjit_context *context = open_context("none");
    kjit_output *bundle = make_bundle(invocation, context, source), *declarations;
    if (!invocation->compile.arch) invocation->compile.arch = "sm_90";
    must_compile(invocation,
                 compile_input(&declarations, context, path, source, KJIT_EMIT_DECLARATIONS, &invocation->compile));
    Buffer text = {0};
    write_header(&text, kjit_output_data(declarations), bundle);
    if (text.failed) die(EXIT_MACHINE, "out of host memory");
    if (out)
        write_output_file(out, buffer_bytes(&text));
    else
        fputs(text.data, stdout);
    buffer_free(&text);
    kjit_output_free(bundle), kjit_output_free(declarations);
    kjit_close(context);
    return 0;
}
