#include "base/file.h"
#include "tests/harness.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static LIST(kjit_context *) contexts;
static LIST(kjit_kernel *) kernels;
static LIST(kjit_array *) arrays;

static LIST(kjit_module *) modules;

void test_end(void) {
    LIST_EACH (module, modules) kjit_module_free(*module);
    LIST_EACH (array, arrays) kjit_array_free(*array);
    LIST_EACH (kernel, kernels) kjit_kernel_free(*kernel);
    LIST_EACH (context, contexts) kjit_close(*context);
}

void assert_has(const char *text, const char *part, bool is_wanted, const char *file, int line) {
    ck_assert_msg(text && (strstr(text, part) != NULL) == is_wanted, "%s:%d: expected %s\"%s\" in: %.1500s", file, line,
                  is_wanted ? "" : "no ", part, text ? text : kjit_error_message());
}

const char *read_text(const char *path) {
    Buffer text = {0};
    ck_assert_msg(file_read(path, SIZE_MAX, &text) == 0, "cannot read %s", path);
    return buffer_keep(&text, &test_arena).data;
}

const char *write_text(const char *name, const char *text) {
    const char *path = TEXT("%s/%s", scratch_dir, name);
    ck_assert_int_eq(folder_create(TEXT("%.*s", (int)(strrchr(path, '/') - path), path), 0700), 0);
    ck_assert_int_eq(file_publish(path, bytes_of(text), 0600), 0);
    return path;
}

kjit_context *open_on(const char *device) {
    kjit_context *context;
    OK(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = device}));
    LIST_ADD(&test_arena, contexts, context);
    return context;
}

kjit_context *device_context(void) {
    static kjit_context *context;
    return context ? context : (context = open_on(test_device));
}

kjit_module *module_kept(kjit_module *module) {
    LIST_ADD(&test_arena, modules, module);
    return module;
}

kjit_kernel *kernel_in(kjit_module *module, const char *name) {
    kjit_kernel *kernel;
    OK(kjit_kernel_find(&kernel, module, name));
    LIST_ADD(&test_arena, kernels, kernel);
    return kernel;
}

static kjit_kernel *load_kernel(const char *source, const char *name, bool checks) {
    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, device_context(), source, OPTIONS(.check = checks)));
    OK(kjit_kernel_find(&kernel, module, name));
    kjit_module_free(module);
    LIST_ADD(&test_arena, kernels, kernel);
    return kernel;
}

bool device_has_sm_90(void) {
    return machine_has(TEXT("test %d -ge 90", kjit_context_device(device_context())->arch), "sm_90");
}

kjit_kernel *kernel_of(const char *source, const char *name) { return load_kernel(source, name, false); }

kjit_kernel *checked_kernel_of(const char *source, const char *name) { return load_kernel(source, name, true); }

kjit_array *freed_at_end(kjit_array *array) {
    LIST_ADD(&test_arena, arrays, array);
    return array;
}

kjit_array *array_of(kjit_type type, size_t count, const void *host) {
    kjit_array *array;
    OK(host ? kjit_array_from_host(&array, device_context(), type, count, host)
            : kjit_array_new(&array, device_context(), type, count));
    return freed_at_end(array);
}

const char *compile_text(const char *source, kjit_emit emit, const kjit_compile_options *options) {
    static kjit_context *context;
    kjit_output *output;
    if (!context) context = open_on("none");
    if (kjit_compile_source(&output, context, source, emit, options) != KJIT_OK) return NULL;
    const char *code = arena_copy(&test_arena, kjit_output_data(output), kjit_output_size(output));
    kjit_output_free(output);
    return code;
}

Outcome shell(const char *format, ...) {
    Buffer command = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(&command, "PATH='%s':$PATH; (", build_dir);
    buffer_vprintf(&command, format, arguments);
    buffer_printf(&command, "\n) </dev/null >%s/stdout 2>%s/stderr", scratch_dir, scratch_dir);
    va_end(arguments);
    int status = system(command.data); // NOLINT(cert-env33-c)
    buffer_free(&command);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(TEXT("%s/stdout", scratch_dir)),
                     read_text(TEXT("%s/stderr", scratch_dir))};
}

void assert_exit(Outcome outcome, int status, const char *part) {
    ck_assert_msg(outcome.status == status, "exit status %d, not %d: %s", outcome.status, status, outcome.err);
    HAS(outcome.err, part);
}

const char *succeeded(Outcome outcome, const char *file, int line) {
    ck_assert_msg(outcome.status == 0, "%s:%d: exit status %d: %.1500s%.500s", file, line, outcome.status, outcome.err,
                  outcome.out);
    return outcome.out;
}

void for_each_part(const char *path, void (*check)(const char *part)) {
    static const char separator[] = "// ----\n";
    for (const char *at = read_text(path), *end; *at; at = *end ? end + strlen(separator) : end) {
        end = strstr(at, separator);
        if (!end) end = at + strlen(at);
        check(arena_copy(&test_arena, at, (size_t)(end - at)));
    }
}

int line_of(const char *text, const char *within) {
    int line = 1;
    for (; text < within; text++) line += *text == '\n';
    return line;
}

uint64_t test_seed(void) {
    const char *base = getenv("KJIT_TEST_SEED");
    return 1000 * (base ? strtoull(base, NULL, 10) : 0) + (uint64_t)test_round;
}

kjit_variant_counts counts_of(kjit_kernel *kernel) {
    kjit_variant_counts counts = {.size = sizeof counts};
    OK(kjit_kernel_variants(&counts, kernel));
    return counts;
}

const char *explained(kjit_kernel *kernel) {
    size_t size = kjit_kernel_explain(kernel, NULL, 0) + 1;
    char *text = arena_alloc(&test_arena, size);
    kjit_kernel_explain(kernel, text, size);
    return text;
}
