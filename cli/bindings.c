// Gives a call its arguments, from the words PARAMETER=VALUE.
#include "cli/call.h"

#include "base/dtype.h"
#include "base/nearest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Finds the parameter or member that "name" or "name=..." refers to.
static size_t parameter_index(const Call *call, const char *word) {
    Nearest nearest = {.typed = arena_copy(&call->invocation->arena, word, strcspn(word, "="))};
    for (size_t i = 0; i < call->count + call->members; i++) {
        const char *name = call->bindings[i].info->name;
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
            call->bindings[index].info->name);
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

// Such as i32 or f16, at the start of the text.
static kjit_type type_by_short_name(const char *text) {
    char code[8];
    snprintf(code, sizeof code, "%c%u", text[0], (unsigned)strtoul(text + 1, NULL, 10) % 1000 / 8);
    return dtype_of_code(code, strlen(code));
}

// Nothing says what an opaque parameter is, so its value must: `i32:-1`, `f32:0.5`, or for an array `f32*:arange:8`.
static const kjit_parameter_info *declared_parameter(const Call *call, Binding *binding) {
    kjit_parameter_info *declared = ARENA_NEW(&call->invocation->arena, kjit_parameter_info);
    const char *text = binding->text;
    size_t length = strcspn(text, "*:");
    *declared = *binding->info;
    declared->kind = text[length] == '*' ? KJIT_PARAMETER_POINTER : KJIT_PARAMETER_SCALAR;
    length += declared->kind == KJIT_PARAMETER_POINTER;
    declared->type = text[length] == ':' ? type_by_short_name(text) : KJIT_UNTYPED;
    if (declared->type)
        binding->text += length + 1;
    else if (binding->info->type && text[0] && !text[strspn(text, "-0123456789")])
        declared->type = dtype_integer(declared->size, text[0] == '-');
    size_t size = declared->kind == KJIT_PARAMETER_POINTER ? sizeof(void *) : kjit_type_size(declared->type);
    if (!declared->type || size != declared->size)
        die(EXIT_INPUT,
            "'%s' is %s, so give a type of that size with its value, as in i32:-1, f64:0.5 or f32*:arange:8",
            declared->name, declared->type_name);
    return binding->info = declared;
}

void binding_upload(const Call *call, Binding *binding, bool has_shape) {
    const HostArray *host = &binding->host;
    int64_t shape[MAX_RANK] = {(int64_t)host->count};
    for (int axis = 0; has_shape && axis < host->rank; axis++) shape[axis] = (int64_t)host->shape[axis];
    must(
        kjit_array_shaped(&binding->array, call->context, host->type, has_shape ? (size_t)host->rank : 1, shape, NULL));
    must(kjit_array_write(binding->array, host->count, host->data));
}

static kjit_arg make_argument(const Call *call, size_t index) {
    const kjit_parameter_info *parameter = call->bindings[index].info;
    Binding *binding = &call->bindings[index];
    if (!binding->text)
        die(EXIT_INPUT, "parameter '%s' (%s) has no value; add %s=VALUE", parameter->name, parameter->type_name,
            parameter->name);
    if (parameter->kind == KJIT_PARAMETER_OPAQUE) parameter = declared_parameter(call, binding);
    bool may_be_object = parameter->kind == KJIT_PARAMETER_SCALAR && parameter->type == KJIT_U64;
    if (may_be_object && names_texture(binding->text)) return texture_argument(call, binding);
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
    binding_upload(call, binding, parameter->kind == KJIT_PARAMETER_ARRAY);
    return kjit_arg_array(binding->array);
}

static bool is_shared(const Binding *binding) {
    return binding->text && binding->text[0] == '@' && !ends_with(binding->text, ".npy");
}

// It is long only if another argument is to lie in it.
static kjit_arg invent_array(const Call *call, size_t index) {
    Binding *binding = &call->bindings[index];
    int64_t elements = 1;
    for (size_t i = 0; i < call->count + call->members; i++)
        if (is_shared(&call->bindings[i]) && starts_with(call->bindings[i].text + 1, binding->info->name))
            elements = 1 << 24;
    must(kjit_array_shaped(&binding->array, call->context, binding->info->type, 1, &elements, NULL));
    binding->host.type = binding->info->type;
    return kjit_arg_array(binding->array);
}

// Far apart, and never read.
static kjit_arg invent_argument(const Call *call, size_t index) {
    const kjit_parameter_info *parameter = call->bindings[index].info;
    // The device is asked what a member points into, so that needs real memory.
    if (parameter->kind == KJIT_PARAMETER_POINTER && index >= call->count) return invent_array(call, index);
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
    if (binding->info->kind != KJIT_PARAMETER_POINTER && binding->info->kind != KJIT_PARAMETER_ARRAY)
        die(EXIT_INPUT, "'%s' is %s, so it cannot share an array", binding->info->name, binding->info->type_name);
    if (call->args[other].kind == KJIT_ARG_SPAN)
        return kjit_arg_span((const char *)call->args[other].as.pointer +
                                 first * call->bindings[other].info->target_size,
                             call->args[other].size);
    const Binding *whole = call_array(call, name);
    size_t length = (size_t)kjit_array_describe(whole->array)->shape[0];
    must(kjit_array_slice(&binding->array, whole->array, first, first < length ? length - first : 0));
    binding->host = host_array_new(whole->host.type, kjit_array_count(binding->array));
    return kjit_arg_array(binding->array);
}

static size_t struct_of(const Call *call, size_t member) {
    size_t whole = call->count - 1;
    while (call->bindings[whole].info->offset > call->bindings[member].info->offset) whole--;
    return whole;
}

static void list_bindings(Call *call) {
    Arena *arena = &call->invocation->arena;
    call->count = kjit_kernel_describe(call->kernel)->parameter_count;
    for (call->members = 0; kjit_kernel_member(call->kernel, call->members);) call->members++;
    call->bindings = ARENA_ARRAY(arena, Binding, call->count + call->members);
    call->args = ARENA_ARRAY(arena, kjit_arg, call->count + call->members);
    for (size_t i = 0; i < call->count; i++) call->bindings[i].info = kjit_kernel_parameter(call->kernel, i);
    for (size_t i = 0; i < call->members; i++)
        call->bindings[call->count + i].info = kjit_kernel_member(call->kernel, i);
}

static bool is_given_by_members(const Call *call, size_t whole) {
    for (size_t i = call->count; i < call->count + call->members; i++)
        if (call->bindings[i].text && struct_of(call, i) == whole) return true;
    return false;
}

// It is no mistake if there are none.
static void bind_any_integers(const Call *call, size_t index, kjit_binding binding) {
    (void)kjit_kernel_bind(call->kernel, call->bindings[index].info->name, binding);
}

static void bind_parameter(const Call *call, size_t index, bool invents) {
    bool starts_empty = !call->bindings[index].text && (invents || is_given_by_members(call, index));
    call->args[index] = (starts_empty ? invent_argument : make_argument)(call, index);
    if (invents && starts_empty && call->bindings[index].info->kind == KJIT_PARAMETER_STRUCT)
        bind_any_integers(call, index, KJIT_BIND_NEVER);
}

static void bind_member(const Call *call, size_t index, bool invents) {
    const Binding *member = &call->bindings[index];
    if (!member->text && call->bindings[struct_of(call, index)].text) return;
    if (member->text || !invents)
        call->args[index] = make_argument(call, index);
    else if (member->info->kind == KJIT_PARAMETER_POINTER)
        call->args[index] = invent_argument(call, index);
    if (invents && member->text) bind_any_integers(call, index, KJIT_BIND_RECURRING);
}

static void store_member(const Call *call, size_t index) {
    Binding *member = &call->bindings[index];
    const kjit_parameter_info *info = member->info;
    kjit_arg value = call->args[index];
    size_t whole = struct_of(call, index), start = info->offset - call->bindings[whole].info->offset;
    // The launch refuses a struct of the wrong size.
    if (!value.kind || start + info->size > call->args[whole].size) return;
    if (member->texture) {
        uint64_t object =
            (value.kind == KJIT_ARG_SURFACE ? kjit_texture_surface : kjit_texture_object)(member->texture);
        memcpy((char *)call->args[whole].as.pointer + start, &object, sizeof object);
        return;
    }
    const void *pointer =
        value.kind == KJIT_ARG_ARRAY ? kjit_array_data(member->array) : (const void *)value.as.pointer;
    if (info->kind == KJIT_PARAMETER_SCALAR) member->host = parse_array(info, member->text);
    size_t element = kjit_type_size(info->type);
    if (info->kind != KJIT_PARAMETER_POINTER && member->host.count * element != info->size)
        die(EXIT_INPUT, "'%s' is %s, so it needs %zu values, but got %zu", info->name, info->type_name,
            info->size / element, member->host.count);
    memcpy((char *)call->args[whole].as.pointer + start,
           info->kind == KJIT_PARAMETER_POINTER ? (const void *)&pointer : member->host.data, info->size);
}

void call_bind(Call *call, bool invents) {
    list_bindings(call);
    read_assignments(call);
    size_t all = call->count + call->members;
    for (size_t i = 0; i < all; i++)
        if (!is_shared(&call->bindings[i])) (i < call->count ? bind_parameter : bind_member)(call, i, invents);
    for (size_t i = 0; i < all; i++)
        if (is_shared(&call->bindings[i])) call->args[i] = shared_argument(call, i);
    for (size_t i = call->count; i < all; i++) store_member(call, i);
}

const char *call_array_in_struct(const Call *call) {
    for (size_t i = call->count; i < call->count + call->members; i++)
        if (call->bindings[i].array) return call->bindings[i].info->name;
    return NULL;
}
