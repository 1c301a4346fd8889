#include "base/nearest.h"
#include "cli/npy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    HostArray host;
    kjit_array *array;
} Binding;

typedef struct {
    Invocation *invocation;
    kjit_context *context;
    kjit_kernel *kernel;
    size_t count;
    Binding *bindings;
} Run;

// Finds the parameter that "name" or "name=..." refers to.
static size_t parameter_index(const Run *run, const char *word) {
    Nearest nearest = {.typed = arena_copy(&run->invocation->arena, word, strcspn(word, "="))};
    for (size_t i = 0; i < run->count; i++) {
        const char *name = kjit_kernel_parameter(run->kernel, i)->name;
        if (strcmp(name, nearest.typed) == 0 &&
            !(strchr(word, '=') && strcmp(name, "unnamed") == 0 && run->bindings[i].text))
            return i;
        nearest_consider(&nearest, name);
    }
    die(EXIT_INPUT, "%s has no parameter '%s'%s", kjit_kernel_describe(run->kernel)->name, nearest.typed,
        nearest_hint(&nearest));
}

static Binding *array_binding(const Run *run, const char *word) {
    size_t index = parameter_index(run, word);
    if (!run->bindings[index].array)
        die(EXIT_INPUT, "'%s' is not an array, so it cannot be printed or saved",
            kjit_kernel_parameter(run->kernel, index)->name);
    return &run->bindings[index];
}

static void read_assignments(const Run *run) {
    StringList words = run->invocation->words;
    for (uint32_t i = 2; i < words.count; i++) {
        Binding *binding = &run->bindings[parameter_index(run, words.items[i])];
        if (binding->text) die(EXIT_USAGE, "'%s' sets a parameter that already has a value", words.items[i]);
        binding->text = strchr(words.items[i], '=') + 1;
    }
}

static kjit_arg make_argument(const Run *run, size_t index) {
    const kjit_parameter_info *parameter = kjit_kernel_parameter(run->kernel, index);
    Binding *binding = &run->bindings[index];
    if (!binding->text)
        die(EXIT_INPUT, "parameter '%s' (%s) has no value; add %s=VALUE", parameter->name, parameter->type_name,
            parameter->name);
    if (parameter->kind == KJIT_PARAMETER_SCALAR) return parse_scalar(parameter, binding->text);
    if (parameter->kind == KJIT_PARAMETER_POINTER && strcmp(binding->text, "null") == 0) return kjit_arg_pointer(NULL);
    HostArray *host = &binding->host;
    *host = parse_array(parameter, binding->text);
    size_t bytes = host->count * kjit_type_size(host->type);
    if (parameter->kind == KJIT_PARAMETER_STRUCT) return kjit_arg_struct(host->data, bytes);
    if (parameter->target_size && bytes % parameter->target_size)
        die(EXIT_INPUT, "'%s' is %s, so it needs a multiple of %zu values, but got %zu", parameter->name,
            parameter->type_name, parameter->target_size / kjit_type_size(host->type), host->count);
    must(kjit_array_from_host(&binding->array, run->context, host->type, host->count, host->data));
    return kjit_arg_array(binding->array);
}

static const HostArray *fetch(const Run *run, const char *word) {
    Binding *binding = array_binding(run, word);
    must(kjit_array_to_host(binding->array, binding->host.count, binding->host.data));
    return &binding->host;
}

static void save(const Run *run, const char *word) {
    Buffer file = {0};
    npy_write(fetch(run, word), &file);
    if (file.failed) die(EXIT_MACHINE, "out of host memory");
    write_output_file(strchr(word, '=') + 1, buffer_bytes(&file));
    buffer_free(&file);
}

static void check_usage(const Invocation *invocation) {
    StringList words = invocation->words;
    if (words.count < 2 || !invocation->has_grid || !invocation->has_block)
        die(EXIT_USAGE, "run needs FILE, KERNEL, --grid and --block; see `kjit run --help`");
    for (uint32_t i = 2; i < words.count; i++)
        if (!strchr(words.items[i], '=')) die(EXIT_USAGE, "'%s' is not PARAMETER=VALUE", words.items[i]);
    LIST_EACH (word, invocation->saves)
        if (!strchr(*word, '=') || ends_with(*word, "="))
            die(EXIT_USAGE, "--save takes PARAMETER=FILE.npy, not '%s'", *word);
}

static void load_kernel(Run *run) {
    Invocation *invocation = run->invocation;
    const char *path = invocation->words.items[0], *source = source_from_input(invocation, path);
    invocation->compile.kernels = &invocation->words.items[1];
    invocation->compile.kernel_count = 1;
    kjit_module *module;
    must(source ? kjit_module_from_source(&module, run->context, source, &invocation->compile)
                : kjit_module_from_file(&module, run->context, path, &invocation->compile));
    fputs(kjit_module_info(module)->warnings, stderr);
    must(kjit_kernel_find(&run->kernel, module, invocation->words.items[1]));
    kjit_module_free(module);
}

int command_run(Invocation *invocation) {
    static Run run;
    check_usage(invocation);
    run.invocation = invocation;
    const char *device = invocation->device ? invocation->device : getenv("KJIT_DEVICE");
    bool is_automatic = !device || !device[0] || strcmp(device, "auto") == 0;
    run.context = open_context(is_automatic ? "auto" : device);
    if (is_automatic) fprintf(stderr, "kjit: running on %s\n", kjit_context_device(run.context)->name);
    load_kernel(&run);
    run.count = kjit_kernel_describe(run.kernel)->parameter_count;
    run.bindings = ARENA_ARRAY(&invocation->arena, Binding, run.count);
    read_assignments(&run);
    kjit_arg *args = ARENA_ARRAY(&invocation->arena, kjit_arg, run.count);
    for (size_t i = 0; i < run.count; i++) args[i] = make_argument(&run, i);
    // A mistyped name should show before a long run, not after it.
    LIST_EACH (word, invocation->prints) array_binding(&run, *word);
    LIST_EACH (word, invocation->saves) array_binding(&run, *word);

    kjit_status status = kjit_launch(run.kernel, &invocation->config, args, run.count);
    fputs(kjit_check_warnings(), stderr);
    must(status);
    must(kjit_synchronize(run.context));
    LIST_EACH (word, invocation->prints) print_array(fetch(&run, *word));
    LIST_EACH (word, invocation->saves) save(&run, *word);
    for (size_t i = 0; i < run.count; i++) {
        kjit_array_free(run.bindings[i].array);
        free(run.bindings[i].host.data);
    }
    kjit_kernel_free(run.kernel);
    kjit_close(run.context);
    return 0;
}
