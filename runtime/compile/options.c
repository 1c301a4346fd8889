#include "runtime/compile/options.h"

#include "base/error.h"
#include "compiler/protocol/protocol.h"
#include "grammar/features.h"

#include <string.h>
#include <unistd.h>

enum { OLDEST_CUDA = 7000 };

static kjit_status read_list(StringList *list, const char *const *items, size_t count, const char *field) {
    for (size_t i = 0; i < count; i++)
        if (!items || !items[i] || !items[i][0]) return FAIL(KJIT_ERROR_ARGUMENT, "%s[%zu] is NULL or empty", field, i);
    *list = (StringList){(const char **)items, (uint32_t)count, (uint32_t)count};
    return KJIT_OK;
}

static kjit_status check_define(const char *define) {
    size_t length = 0;
    while (is_identifier_char(define[length])) length++;
    if (length && define[0] > '9' && strchr("=(", define[length]) && !strpbrk(define, "\r\n") &&
        !ends_with(define, "\\"))
        return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "the define '%s' must be NAME or NAME=VALUE, on one line", define);
}

static bool is_identifier(const char *text) {
    for (const char *at = text; *at; at++)
        if (!is_identifier_char(*at)) return false;
    return text[0] > '9';
}

static kjit_status check_prefix(const char *prefix) {
    if (!prefix || !prefix[0] || is_identifier(prefix)) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "the prefix '%s' must be a C identifier", prefix);
}

// The options that NVRTC has too.
static kjit_status read_nvrtcs_options(Request *request, const kjit_compile_options *options) {
    const kjit_switch switches[] = {options->ftz, options->prec_div, options->prec_sqrt};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if ((unsigned)switches[i] > KJIT_SWITCH_OFF)
            return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_switch", switches[i]);
    request->ftz = options->ftz, request->prec_div = options->prec_div, request->prec_sqrt = options->prec_sqrt;
    request->debug = options->debug;
    TRY(read_list(&request->undefines, options->undefines, options->undefine_count, "undefines"));
    TRY(read_list(&request->pre_includes, options->pre_includes, options->pre_include_count, "pre_includes"));
    TRY(read_list(&request->ptxas_options, options->ptxas_options, options->ptxas_option_count, "ptxas_options"));
    LIST_EACH (name, request->undefines)
        if (!is_identifier(*name))
            return FAIL(KJIT_ERROR_ARGUMENT, "'%s' is not the name of a macro to undefine", *name);
    LIST_EACH (path, request->pre_includes)
        if (strpbrk(*path, "\"\r\n"))
            return FAIL(KJIT_ERROR_ARGUMENT, "'%s' cannot be included, since it has a quote or a line break", *path);
    return KJIT_OK;
}

static kjit_status check_native(const Request *request, const kjit_compile_options *options) {
    const char *cause = NULL;
    if (options->source_count) cause = "cannot be linked with others; include them in it";
    if (request->goal == GOAL_INTERPRET) cause = "runs only on a GPU, not on the CPU device";
    if (request->goal == GOAL_CUDA || request->goal == GOAL_IR)
        cause = "has no IR, and compiles only to PTX or a cubin";
    if (request->goal == GOAL_DECLARATIONS)
        cause = "gets no typed header, since kjit does not see its types; bundle it";
    if (request->checks) cause = "cannot be checked; compute-sanitizer can watch it";
    if (request->sees_no_files) cause = "can include any file that NVRTC finds, so no_file_includes cannot hold";
    if (request->cuda_version) cause = "gets all that NVRTC has, so it cannot be held to a CUDA version";
    return cause ? FAIL(KJIT_ERROR_ARGUMENT, "a native source %s", cause) : KJIT_OK;
}

kjit_status check_target(const kjit_compile_options *options) {
    if (options->arch && options->arch[0] && !arch_number(options->arch))
        return FAIL(KJIT_ERROR_ARGUMENT, "'%s' is not an architecture; write it like sm_90", options->arch);
    if (options->cuda_version && options->cuda_version < OLDEST_CUDA)
        return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a CUDA version; 11.6 is written 11060", options->cuda_version);
    return KJIT_OK;
}

kjit_status make_request(Request *request, Arena *arena, const kjit_context *context, Goal goal,
                         const kjit_compile_options *options) {
    const kjit_device_info *device = kjit_context_device(context);
    bool has_arch = options->arch && options->arch[0];
    *request = (Request){.goal = goal,
                         .source = {options->name ? options->name : "<source>", bytes_of("")},
                         .arch = has_arch ? options->arch : context->arch,
                         .arch_is_device = !has_arch && device->arch,
                         .prefix = goal == GOAL_DECLARATIONS ? options->prefix : NULL,
                         .cuda_version = options->cuda_version,
                         .driver_version = goal == GOAL_LOAD ? device->driver_version : 0,
                         .lowering = options->lowering,
                         .fmad = options->fmad,
                         .standard = options->standard,
                         .max_registers = options->max_registers,
                         .fast_math = options->fast_math,
                         .line_info = options->line_info,
                         .checks = options->check,
                         .allows_missing_includes = options->allow_missing_includes,
                         .sees_no_files = options->no_file_includes,
                         .spelled_instances = options->spelled_instances,
                         .is_native = options->native,
                         .directory = "/",
                         .timeout_ms = options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS};
    TRY(check_target(options));
    TRY(check_prefix(options->prefix));
    TRY(read_nvrtcs_options(request, options));
    if (request->is_native) TRY(check_native(request, options));
    if ((unsigned)request->lowering > KJIT_LOWER_CG)
        return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_lowering", request->lowering);
    if ((unsigned)request->fmad > KJIT_FMAD_NVRTC)
        return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_fmad", request->fmad);
    if ((unsigned)request->standard > KJIT_STANDARD_CXX20)
        return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_standard", request->standard);
    TRY(read_list(&request->include_dirs, options->include_dirs, options->include_dir_count, "include_dirs"));
    TRY(read_list(&request->defines, options->defines, options->define_count, "defines"));
    TRY(read_list(&request->kernels, options->kernels, options->kernel_count, "kernels"));
    LIST_EACH (define, request->defines) TRY(check_define(*define));
    for (size_t i = 0; i < options->header_count; i++) {
        const kjit_header *header = options->headers ? &options->headers[i] : NULL;
        if (!header || !header->name || !header->name[0] || !header->text)
            return FAIL(KJIT_ERROR_ARGUMENT, "headers[%zu] needs a name and a text", i);
        LIST_ADD(arena, request->headers, ((NamedText){header->name, bytes_of(header->text)}));
    }
    return KJIT_OK;
}

void set_source(Request *request, Arena *arena, const char *path, Bytes text) {
    char here[PATH_MAX];
    request->source = (NamedText){path ? path : request->source.name, text};
    request->is_file = path;
    request->directory = arena_string(arena, getcwd(here, sizeof here) ? here : "");
}

// Files that are easily given by mistake, and of which clang would report only the first stray byte.
static const struct {
    const char *start, *kind;
} other_formats[] = {
    {"\177ELF", "compiled code, such as a cubin, which kjit_module_from_code loads"},
    {"\x50\xed\x55\xba", "a fatbin"},
    {"//\n// Generated by NVIDIA NVVM Compiler", "PTX, which kjit_module_from_code loads"},
    {"kjitbndl\1", "a bundle, which kjit_module_from_bundle loads"},
    {"\x93NUMPY", "a NumPy array"},
    {"PK\3\4", "an archive"},
    {"\x1f\x8b", "compressed"},
};

kjit_status check_source(NamedText source) {
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (starts_with(source.text.data, other_formats[i].start))
            return FAIL_AT(KJIT_ERROR_COMPILE, WHOLE_FILE(source.name), "this is not a kernel's source: it is %s",
                           other_formats[i].kind);
    if (source.text.size <= MAX_SOURCE_BYTES) return KJIT_OK;
    return FAIL_AT(KJIT_ERROR_COMPILE, WHOLE_FILE(source.name), "the source is larger than the limit of %d MiB",
                   MAX_SOURCE_BYTES >> 20);
}

kjit_status check_emit(kjit_emit emit) {
    return (unsigned)emit <= KJIT_EMIT_DECLARATIONS ? KJIT_OK
                                                    : FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_emit", emit);
}
