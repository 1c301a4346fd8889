// `kjit flags`: the compile_flags.txt that has clangd read a kernel as kjit does.
#include "base/file.h"
#include "cli/cli.h"
#include "compiler/protocol/request.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_HEADER "kjit/editor/start.h"

static const char *const dialect[] = {
#include "grammar/clang_flags.def"
};

// They are in share/ of an installed tree, and beside the command in the build folder.
static const char *find_headers(Arena *arena) {
    char command[PATH_MAX], folder[PATH_MAX];
    if (!realpath("/proc/self/exe", command)) die(EXIT_MACHINE, "cannot tell where kjit is: %s", strerror(errno));
    *strrchr(command, '/') = '\0';
    const char *places[] = {arena_printf(arena, "%s/../share/kjit/headers", command),
                            arena_printf(arena, "%s/headers", command)};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (realpath(places[i], folder) && file_exists(arena_printf(arena, "%s/" START_HEADER, folder)))
            return arena_string(arena, folder);
    die(EXIT_MACHINE, "the headers for editors are missing from %s; install kjit again, or run make in its sources",
        places[0]);
}

// The library refuses the options that a compile would.
static void check_options(const Invocation *invocation) {
    kjit_context *context = open_context("dry");
    kjit_module *module;
    kjit_compile_options options = invocation->compile;
    options.no_cache = true;
    kjit_status status = kjit_module_from_source(&module, context, "__global__ void __kjit_nothing() {}", &options);
    kjit_module_free(module);
    kjit_close(context);
    must_accept(status);
}

// A machine with no NVRTC runs its kernels on the CPU device.
static int newest_cuda_version(kjit_context *context) {
    const kjit_compiler_info *compiler;
    return kjit_context_compiler(&compiler, context) == KJIT_OK ? compiler->nvrtc_version : CPU_CUDA_VERSION;
}

static void add_flag(Buffer *text, const char *flag, const char *value) {
    if (strpbrk(value, "\r\n")) die(EXIT_INPUT, "'%s' has a line break, which compile_flags.txt cannot hold", value);
    buffer_printf(text, "%s%s\n", flag, value);
}

static void add_macro(void *text, const char *name, const char *value) {
    buffer_printf(text, "-D%s=%s\n", name, value);
}

static void add_target(Invocation *invocation, Buffer *text) {
    const kjit_compile_options *options = &invocation->compile;
    kjit_context *context = open_target(invocation, "none");
    int device_arch = kjit_context_device(context)->arch;
    int version = options->cuda_version ? options->cuda_version : newest_cuda_version(context);
    kjit_close(context);
    const char *arch = options->arch ? options->arch
                       : device_arch ? arena_printf(&invocation->arena, "sm_%d", device_arch)
                                     : "sm_75";
    Request request = {.fast_math = options->fast_math,
                       .ftz = options->ftz,
                       .prec_div = options->prec_div,
                       .prec_sqrt = options->prec_sqrt};
    each_target_macro((Target){version, arch_number(arch)}, arch, request_precision(&request), add_macro, text);
    if (options->debug) add_macro(text, "__CUDACC_DEBUG__", "1");
}

static void add_users_macros(const Invocation *invocation, Buffer *text) {
    LIST_EACH (define, invocation->defines) add_flag(text, "-D", *define);
    LIST_EACH (name, invocation->undefines) add_flag(text, "-U", *name);
    buffer_text(text, "-D__KJIT_FLAG_MACROS(each)=");
    LIST_EACH (define, invocation->defines) buffer_printf(text, "each(\"%.*s\")", (int)strcspn(*define, "=("), *define);
    LIST_EACH (name, invocation->undefines) buffer_printf(text, "each(\"%s\")", *name);
    buffer_text(text, "\n");
}

// clangd would take a relative path from wherever the file is saved.
static const char *absolute(Arena *arena, const char *path) {
    char here[PATH_MAX];
    if (path[0] == '/') return path;
    if (!getcwd(here, sizeof here)) die(EXIT_MACHINE, "cannot tell the current folder: %s", strerror(errno));
    return arena_printf(arena, "%s/%s", here, path);
}

// The front end leaves this folder out too, since its headers would hide the stand-ins.
static bool is_toolkit(Arena *arena, const char *folder) {
    return file_exists(arena_printf(arena, "%s/cuda_runtime_api.h", folder)) &&
           file_exists(arena_printf(arena, "%s/device_launch_parameters.h", folder));
}

static void add_includes(Invocation *invocation, const char *headers, Buffer *text) {
    Arena *arena = &invocation->arena;
    LIST_EACH (folder, invocation->include_dirs)
        if (!is_toolkit(arena, *folder)) add_flag(text, "-I", absolute(arena, *folder));
    add_flag(text, "-isystem\n", headers);
    add_flag(text, "-include\n", arena_printf(arena, "%s/" START_HEADER, headers));
    // One that is not here is looked for in the folders.
    LIST_EACH (path, invocation->pre_includes)
        add_flag(text, "-include\n", file_exists(*path) ? absolute(arena, *path) : *path);
}

int command_flags(Invocation *invocation) {
    if (invocation->words.count)
        die(EXIT_USAGE, "flags takes no '%s'; its output serves every kernel in a folder", invocation->words.items[0]);
    const char *headers = find_headers(&invocation->arena), *out = output_path(invocation);
    check_options(invocation);
    Buffer text = {0};
    buffer_text(&text, "-xc++\n--target=nvptx64-nvidia-cuda\n-nostdinc\n");
    add_flag(&text, "-std=", invocation->compile.standard == KJIT_STANDARD_CXX20 ? "c++20" : "c++17");
    if (CHAR_MIN == 0) add_flag(&text, "-fno-signed-char", "");
    add_includes(invocation, headers, &text);
    for (size_t i = 0; i < COUNT_OF(dialect); i++) add_flag(&text, dialect[i], "");
    add_target(invocation, &text);
    add_users_macros(invocation, &text);
    if (text.failed) die(EXIT_MACHINE, "out of host memory");
    write_output(out, buffer_bytes(&text));
    buffer_free(&text);
    return 0;
}
