// `kjit bundle` and `kjit header`.
#include "base/hash.h"
#include "cli/cli.h"

#include <inttypes.h>
#include <string.h>

static kjit_output *make_bundle(Invocation *invocation, kjit_context *context, const Input *input) {
    StringList archs = invocation->archs;
    const kjit_compile_options *options = &invocation->compile;
    kjit_output *bundle;
    must_accept(input->source ? kjit_bundle_source(&bundle, context, input->source, archs.items, archs.count, options)
                              : kjit_bundle_file(&bundle, context, input->path, archs.items, archs.count, options));
    return bundle;
}

int command_bundle(Invocation *invocation) {
    Input input = only_input(invocation);
    const char *out = output_path(invocation);
    require_source(invocation, &input);
    if (!invocation->output || !invocation->archs.count)
        die(EXIT_USAGE, "bundle needs -o OUT and --arch, such as --arch sm_80,sm_90");
    kjit_context *context = open_context("none");
    kjit_output *bundle = make_bundle(invocation, context, &input);
    finish_compile(invocation, bundle);
    write_code(out, bundle);
    kjit_output_free(bundle);
    kjit_close(context);
    return 0;
}

// The guard is of the content, so that another header is never taken for this one. If that has the
// same names, the C compiler says so.
static void write_guards(Buffer *text, const char *declarations, Bytes bundle) {
    // The declarations start with that of the function that loads the module.
    const char *prefix = strstr(declarations, "kjit_status ") + strlen("kjit_status ");
    int length = (int)(strcspn(prefix, "(") - strlen("_load"));
    uint64_t content = hash_bytes(bundle).low ^ hash_bytes(bytes_of(declarations)).low;
    buffer_printf(text, "#ifndef KJIT_HEADER_%016" PRIX64 "\n", content);
    buffer_printf(text, "#define KJIT_HEADER_%016" PRIX64 "\n\n", content);
    buffer_printf(text, "#ifdef KJIT_PREFIX_TAKEN_%.*s\n", length, prefix);
    buffer_printf(text,
                  "#error \"two headers have names that start with %.*s_; write one with kjit header --prefix\"\n",
                  length, prefix);
    buffer_printf(text, "#endif\n#define KJIT_PREFIX_TAKEN_%.*s\n\n", length, prefix);
}

static void write_header(Buffer *text, const char *declarations, Bytes bundle) {
    buffer_text(text, "/* Written by kjit header. */\n");
    write_guards(text, declarations, bundle);
    buffer_printf(text, "#include <kjit.h>\n\n%s\n", declarations);
    buffer_printf(text, "%.*s {\n    static const unsigned char bundle[] = {", (int)strcspn(declarations, ";"),
                  declarations);
    for (size_t i = 0; i < bundle.size; i++)
        buffer_printf(text, "%s%u,", i % 28 ? "" : "\n        ", (unsigned char)bundle.data[i]);
    buffer_text(text,
                "\n    };\n    return kjit_module_from_bundle(module, context, bundle, sizeof bundle);\n}\n\n#endif\n");
}

int command_header(Invocation *invocation) {
    Input input = only_input(invocation);
    const char *out = output_path(invocation);
    if (input.bundle.data && invocation->archs.count)
        die(EXIT_USAGE, "%s is a bundle, which is embedded as it is; leave out --arch", input.path);
    kjit_context *context = open_context("none");
    kjit_output *made = NULL, *declarations;
    Bytes bundle = input.bundle;
    if (!bundle.data) {
        made = make_bundle(invocation, context, &input);
        bundle = (Bytes){kjit_output_data(made), kjit_output_size(made)};
    }
    if (!invocation->compile.arch) invocation->compile.arch = "sm_90";
    must_accept(compile_input(&declarations, context, &input, KJIT_EMIT_DECLARATIONS, &invocation->compile));
    use_includes(invocation, kjit_output_info(declarations));
    finish_compile(invocation, made ? made : declarations);
    Buffer text = {0};
    write_header(&text, kjit_output_data(declarations), bundle);
    if (text.failed) die(EXIT_MACHINE, "out of host memory");
    write_output(out, buffer_bytes(&text));
    buffer_free(&text);
    kjit_output_free(made), kjit_output_free(declarations);
    kjit_close(context);
    return 0;
}
