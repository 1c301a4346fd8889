// The kernels as a C host sees them: their structs, and a typed launch function for each. Names start with the
// source's.
#include "compiler/emit/emit.h"
#include "compiler/emit/launchers.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Buffer *out;
    const char *prefix;
    const char **names; // of the records, by type, once they are declared
    bool *is_defined;
    Map taken;
} Declarer;

static const char *identifier(Arena *arena, const char *text, size_t size) {
    char *name = arena_alloc(arena, size + 1), *end = name;
    for (size_t i = 0; i < size; i++)
        if (is_identifier_char(text[i]) || (end > name && end[-1] != '_' && i + 1 < size))
            *end++ = (char)(is_identifier_char(text[i]) ? text[i] : '_');
    return name;
}

static const char *new_name(Declarer *d, const char *middle, const char *name) {
    const char *first = arena_printf(d->arena, "%s_%s%s", d->prefix, middle, identifier(d->arena, name, strlen(name))),
               *free_name = first;
    for (int number = 2; map_get(&d->taken, bytes_of(free_name)); number++)
        free_name = arena_printf(d->arena, "%s_%d", first, number);
    map_put(d->arena, &d->taken, bytes_of(free_name), d);
    return free_name;
}

static const char *record_name(void *data, const Type *type) {
    return type->kind == TYPE_RECORD ? ((Declarer *)data)->names[type->id] : "void";
}

static const char *declaration(Declarer *d, const Type *type, const char *name) {
    return type_declare(d->arena, type, 0, name, record_name, d);
}

static const Type *core_of(const Type *type, bool stops_at_pointer) {
    while (type->kind == TYPE_ARRAY || (type->kind == TYPE_POINTER && !stops_at_pointer)) type = type->target;
    return type;
}

static void declare_records(Declarer *d, const Type *type) {
    type = core_of(type, false);
    if (type->kind != TYPE_RECORD || d->names[type->id]) return;
    const char *name = d->names[type->id] = new_name(d, "", type->name[0] ? type->name : "unnamed");
    buffer_printf(d->out, "typedef %s %s %s;\n", type->is_union ? "union" : "struct", name, name);
    LIST_EACH (field, type->fields) declare_records(d, field->type);
}

static const char *field_name(Declarer *d, const Type *record, const Field *field) {
    return field->name[0] && strcmp(field->name, "restrict") != 0
               ? field->name
               : arena_printf(d->arena, "member%td", field - record->fields.items);
}

// The layout is the kernel's, whatever its attributes were. A struct with bit-fields is left as bytes.
static void define_record(Declarer *d, const Type *type) {
    if (type->kind != TYPE_RECORD || !type->size || d->is_defined[type->id]) return;
    d->is_defined[type->id] = true;
    bool is_bytes = !type->fields.count, is_packed = false;
    LIST_EACH (field, type->fields) {
        define_record(d, core_of(field->type, true));
        is_bytes |= field->is_bit_field || !field->type->size;
        is_packed |= field->type->alignment > type->alignment || field->bit_offset / 8 % field->type->alignment;
    }
    const char *name = d->names[type->id];
    uint64_t end = 0;
    buffer_printf(d->out, "\n%s __attribute__((%saligned(%" PRIu64 "))) %s {\n", type->is_union ? "union" : "struct",
                  is_packed ? "packed, " : "", type->alignment, name);
    if (is_bytes) buffer_printf(d->out, "    unsigned char bytes[%" PRIu64 "];\n", type->size);
    for (const Field *field = type->fields.items; !is_bytes && field < type->fields.items + type->fields.count;
         field++) {
        uint64_t offset = field->bit_offset / 8;
        buffer_printf(d->out, "    %s", declaration(d, field->type, field_name(d, type, field)));
        if (offset > (is_packed ? end : round_up(end, field->type->alignment)))
            buffer_printf(d->out, " __attribute__((aligned(%" PRIu64 ")))",
                          (offset | type->alignment) & -(offset | type->alignment));
        buffer_text(d->out, ";\n");
        end = offset + field->type->size;
    }
    buffer_printf(d->out, "};\nKJIT_ASSERT_LAYOUT(%s, sizeof(%s) == %" PRIu64, name, name, type->size);
    for (const Field *field = type->fields.items; !is_bytes && field < type->fields.items + type->fields.count; field++)
        buffer_printf(d->out, " &&\n    offsetof(%s, %s) == %" PRIu64, name, field_name(d, type, field),
                      field->bit_offset / 8);
    buffer_text(d->out, ");\n");
}

static const char *argument_for(Declarer *d, const Variable *parameter, const char *name) {
    const Type *type = parameter->type;
    if (type->kind == TYPE_RECORD) return arena_printf(d->arena, "kjit_arg_struct(&%s, sizeof %s)", name, name);
    const char *kind = parameter->rank              ? "array"
                       : type->kind == TYPE_POINTER ? "pointer"
                       : type_is_real(type)         ? "float"
                       : type_is_signed(type)       ? "int"
                                                    : "uint";
    return arena_printf(d->arena, "kjit_arg_%s(%s)", kind, name);
}

// A CUtensorMap is taken as kjit_array_tensor_map gives it.
static const char *parameter_declaration(Declarer *d, const Variable *parameter, const char *name) {
    const Type *type = parameter->type;
    if (parameter->rank) return arena_printf(d->arena, "kjit_array *%s", name);
    if (type->kind == TYPE_RECORD && strcmp(type->name, "CUtensorMap_st") == 0 && type->size == sizeof(kjit_tensor_map))
        return arena_printf(d->arena, "kjit_tensor_map %s", name);
    return declaration(d, type, name);
}

static void define_launcher(Declarer *d, const Function *kernel) {
    Launcher launcher = {.name = new_name(d, "launch_", kernel->name), .kernel = kernel->name};
    for (uint32_t i = 0; i < kernel->parameters.count; i += 1 + 2 * kernel->parameters.items[i]->rank) {
        const Variable *parameter = kernel->parameters.items[i];
        // Its own name may be repeated, or be a keyword or a macro of the host's, such as `errno` or `I`.
        const char *name = arena_printf(d->arena, "arg%u_%s", launcher.parameters.count + 1,
                                        identifier(d->arena, parameter->name, strlen(parameter->name)));
        bool is_pointer = parameter->type->kind == TYPE_POINTER && !parameter->rank;
        LaunchParameter described = {.name = name,
                                     .declaration = parameter_declaration(d, parameter, name),
                                     .argument = argument_for(d, parameter, name),
                                     .pointer_type = is_pointer ? declaration(d, parameter->type, "") : NULL};
        LIST_ADD(d->arena, launcher.parameters, described);
    }
    write_launcher(&launcher, d->out);
}

void emit_declarations(Compilation *compilation) {
    const Module *module = compilation->module;
    Arena *arena = compilation->arena;
    const char *name = compilation->request->source.name, *base = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    const char *chosen = compilation->request->prefix;
    const char *stem = chosen[0] ? chosen : identifier(arena, base, strcspn(base, "."));
    Declarer d = {arena,
                  &compilation->code,
                  stem[0] > '9' ? stem : arena_printf(arena, "k%s", stem),
                  ARENA_ARRAY(arena, const char *, module->types.count),
                  ARENA_ARRAY(arena, bool, module->types.count),
                  {0}};
    buffer_printf(d.out, "static inline kjit_status %s(kjit_module **module, kjit_context *context);\n",
                  new_name(&d, "", "load"));
    LIST_EACH (function, module->functions)
        for (uint32_t i = 0; (*function)->is_kernel && i < (*function)->parameters.count; i++)
            declare_records(&d, (*function)->parameters.items[i]->type);
    LIST_EACH (type, module->types)
        if (d.names[(*type)->id]) define_record(&d, *type);
    LIST_EACH (function, module->functions)
        if ((*function)->is_kernel) define_launcher(&d, *function);
}
