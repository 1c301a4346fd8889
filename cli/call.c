#include "cli/call.h"

#include "base/nearest.h"

#include <stdlib.h>
#include <string.h>

// Finds the parameter that "name" or "name=..." refers to.
static size_t parameter_index(const Call *call, const char *word) {
    Nearest nearest = {.typed = arena_copy(&call->invocation->arena, word, strcspn(word, "="))};
    for (size_t i = 0; i < call->count; i++) {
        const char *name = kjit_kernel_parameter(call->kernel, i)->name;
        if (strcmp(name, nearest.typed) == 0 &&
            !(strchr(word, '=') && strcmp(name, "unnamed") == 0 && call->bindings[i].text))
            return i;
        nearest_consider(&nearest, name);
    }
    die(EXIT_INPUT, "%s has no parameter '%s'%s", kjit_kernel_describe(call->kernel)->name, nearest.typed,
        nearest_hint(&nearest));
}

Binding *call_array(const Call *call, const char *word) {
    size_t index = parameter_index(call, word);
    if (!call->bindings[index].array)
        die(EXIT_INPUT, "'%s' is not an array, so it cannot be printed, saved or shared",
            kjit_kernel_parameter(call->kernel, index)->name);
    return &call->bindings[index];
}

static void read_assignments(const Call *call) {
    StringList words = call->invocation->words;
    for (uint32_t i = 2; i < words.count; i++) {
        Binding *binding = &call->bindings[parameter_index(call, words.items[i])];
        if (binding->text) die(EXIT_USAGE, "'%s' sets a parameter that already has a value", words.items[i]);
        binding->text = strchr(words.items[i], '=') + 1;
    }
}

static kjit_arg make_argument(const Call *call, size_t index) {
    const kjit_parameter_info *parameter = kjit_kernel_parameter(call->kernel, index);
    Binding *binding = &call->bindings[index];
    if (!binding->text)
        die(EXIT_INPUT, "parameter '%s' (%s) has no value; add %s=VALUE", parameter->name, parameter->type_name,
            parameter->name);
    if (parameter->kind == KJIT_PARAMETER_SCALAR) return parse_scalar(parameter, binding->text);
    if (parameter->kind == KJIT_PARAMETER_POINTER && strcmp(binding->text, "null") == 0) return kjit_arg_pointer(NULL);
    HostArray *host = &binding->host;
    if (names_file(binding->text)) use_file(call->invocation, binding->text, FILE_ARRAY);
    *host = parse_array(parameter, binding->text);
    size_t bytes = host->count * kjit_type_size(host->type);
    if (parameter->kind == KJIT_PARAMETER_STRUCT) return kjit_arg_struct(host->data, bytes);
    if (parameter->target_size && bytes % parameter->target_size)
        die(EXIT_INPUT, "'%s' is %s, so it needs a multiple of %zu values, but got %zu", parameter->name,
            parameter->type_name, parameter->target_size / kjit_type_size(host->type), host->count);
    int64_t shape[MAX_RANK] = {(int64_t)host->count};
    bool has_shape = parameter->kind == KJIT_PARAMETER_ARRAY;
    for (int axis = 0; has_shape && axis < host->rank; axis++) shape[axis] = (int64_t)host->shape[axis];
    must(
        kjit_array_shaped(&binding->array, call->context, host->type, has_shape ? (size_t)host->rank : 1, shape, NULL));
    must(kjit_array_write(binding->array, host->count, host->data));
    return kjit_arg_array(binding->array);
}

// Far apart, and never read.
static kjit_arg invent_argument(const Call *call, size_t index) {
    const kjit_parameter_info *parameter = kjit_kernel_parameter(call->kernel, index);
    if (parameter->kind == KJIT_PARAMETER_POINTER) return kjit_arg_span((void *)((index + 1) << 40), (size_t)1 << 39);
    if (parameter->kind == KJIT_PARAMETER_STRUCT)
        return kjit_arg_struct(arena_alloc(&call->invocation->arena, parameter->size), parameter->size);
    return parameter->kind == KJIT_PARAMETER_SCALAR && parameter->type >= KJIT_F32 ? kjit_arg_float(0)
                                                                                   : make_argument(call, index);
}

// "@name" or "@name+N" is the other parameter's memory, from its element N on.
static kjit_arg shared_argument(const Call *call, size_t index) {
    Binding *binding = &call->bindings[index];
    const char *name = arena_copy(&call->invocation->arena, binding->text + 1, strcspn(binding->text + 1, "+")),
               *rest = binding->text + 1 + strlen(name);
    char *end = "";
    size_t first = *rest ? strtoull(rest + 1, &end, 10) : 0, other = parameter_index(call, name);
    if (*end || (*rest && (rest[1] < '0' || rest[1] > '9')))
        die(EXIT_INPUT, "'%s' is not @PARAMETER or @PARAMETER+N", binding->text);
    if (call->args[other].kind == KJIT_ARG_SPAN)
        return kjit_arg_span((const char *)call->args[other].as.pointer +
                                 first * kjit_kernel_parameter(call->kernel, other)->target_size,
                             call->args[other].size);
    const Binding *whole = call_array(call, name);
    size_t length = (size_t)kjit_array_describe(whole->array)->shape[0];
    must(kjit_array_slice(&binding->array, whole->array, first, first < length ? length - first : 0));
    binding->host = host_array_new(whole->host.type, kjit_array_count(binding->array));
    return kjit_arg_array(binding->array);
}

void call_open(Call *call, Invocation *invocation, const char *device) {
    StringList words = invocation->words;
    bool has_shape = invocation->grid && (invocation->blocks.count || invocation->config.cover);
    if (words.count < 2 || !has_shape)
        die(EXIT_USAGE, "%s needs FILE, KERNEL, --grid and --block; see `kjit %s --help`", invocation->command,
            invocation->command);
    for (uint32_t i = 2; i < words.count; i++)
        if (!strchr(words.items[i], '=')) die(EXIT_USAGE, "'%s' is not PARAMETER=VALUE", words.items[i]);
    if (!device) device = invocation->device ? invocation->device : getenv("KJIT_DEVICE");
    bool is_automatic = !device || !device[0] || strcmp(device, "auto") == 0;
    *call = (Call){.invocation = invocation, .context = open_context(is_automatic ? "auto" : device)};
    const char *name = kjit_context_device(call->context)->name;
    if (is_automatic) diagnose_note("kjit: ", arena_printf(&invocation->arena, "running on %s\n", name));
    call->input = read_input(invocation, words.items[0]);
}

void call_load(Call *call, const char *kernel, const kjit_compile_options *options) {
    kjit_compile_options only = *options;
    only.kernels = &kernel, only.kernel_count = 1;
    kjit_module *module = load_module(call->context, &call->input, &only);
    use_includes(call->invocation, kjit_module_info(module));
    must(kjit_kernel_find(&call->kernel, module, kernel));
    kjit_module_free(module);
}

void call_bind(Call *call, bool invents) {
    Arena *arena = &call->invocation->arena;
    call->count = kjit_kernel_describe(call->kernel)->parameter_count;
    call->bindings = ARENA_ARRAY(arena, Binding, call->count);
    call->args = ARENA_ARRAY(arena, kjit_arg, call->count);
    read_assignments(call);
    for (size_t i = 0; i < call->count; i++) {
        const char *text = call->bindings[i].text;
        if (!text || text[0] != '@' || ends_with(text, ".npy"))
            call->args[i] = (invents && !text ? invent_argument : make_argument)(call, i);
    }
    for (size_t i = 0; i < call->count; i++)
        if (!call->args[i].kind) call->args[i] = shared_argument(call, i);
}

void call_close(Call *call) {
    for (size_t i = 0; i < call->count; i++) {
        kjit_array_free(call->bindings[i].array);
        free(call->bindings[i].host.data);
    }
    kjit_kernel_free(call->kernel);
    kjit_close(call->context);
}
