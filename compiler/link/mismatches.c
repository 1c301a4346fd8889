// A mangled name tells nothing of a function's result, of an extern "C" function's parameters, or of a variable's type.
// A C++ linker takes those on trust, and here they are compared.
#include "compiler/ir/constant.h"
#include "compiler/link/linker.h"

static const char *const space_words[SPACE_COUNT] = {[SPACE_SHARED] = "__shared__",
                                                     [SPACE_DYNAMIC_SHARED] = "extern __shared__",
                                                     [SPACE_GLOBAL] = "__device__",
                                                     [SPACE_CONSTANT] = "__constant__"};

static const char *describe(Linker *linker, const Input *input, const Symbol *symbol) {
    const char *word = symbol->kind == SYMBOL_VARIABLE ? space_words[input->module->variables.items[symbol->id]->space]
                       : input->module->functions.items[symbol->id]->is_kernel ? "__global__"
                                                                               : "__device__";
    return arena_printf(linker->arena, "%s %s", word, symbol->type);
}

static _Noreturn void refuse_type(Linker *linker, const Input *input, const Symbol *symbol,
                                  const Definition *definition) {
    const char *own = describe(linker, input, symbol), *other = describe(linker, definition->input, definition->symbol);
    REPORT_ERROR(linker->compilation, position_of_symbol(input, symbol),
                 "'%s' is declared as '%s' in %s, but is defined as '%s' in %s%s", symbol->name, own, input->name,
                 other, definition->input->name, strcmp(own, other) ? "" : ", where those names mean other types");
    STOP_WITH_NOTE(linker, position_of_symbol(definition->input, definition->symbol), "the definition is here");
}

static _Noreturn void refuse_difference(Linker *linker, const Input *input, const Symbol *symbol,
                                        const Definition *definition, const char *what) {
    REPORT_ERROR(linker->compilation, position_of_symbol(input, symbol),
                 "'%s' has one %s in %s and another in %s; make them the same", symbol->name, what,
                 definition->input->name, input->name);
    STOP_WITH_NOTE(linker, position_of_symbol(definition->input, definition->symbol), "the other is here");
}

static bool are_one_type(Linker *linker, Input *input, const Type *type, Input *other_input, const Type *other) {
    const Type *defined = link_type(linker, other_input, other);
    return link_type(linker, input, type) == defined;
}

void check_function(Linker *linker, Input *input, const Symbol *symbol, const Definition *definition) {
    if (definition->symbol->kind != SYMBOL_FUNCTION) refuse_type(linker, input, symbol, definition);
    const Function *own = input->module->functions.items[symbol->id];
    const Function *other = definition->input->module->functions.items[definition->symbol->id];
    bool agrees = own->is_kernel == other->is_kernel && own->parameters.count == other->parameters.count &&
                  are_one_type(linker, input, own->result, definition->input, other->result);
    for (uint32_t i = 0; agrees && i < own->parameters.count; i++)
        agrees = are_one_type(linker, input, own->parameters.items[i]->type, definition->input,
                              other->parameters.items[i]->type);
    if (!agrees) refuse_type(linker, input, symbol, definition);
}

static const char *base_name(const Input *input, Position position) {
    const char *path = input->module->files.items[position.file].name, *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// One header may be reached by two paths, which an assertion's text would show.
void check_inline_function(Linker *linker, const Input *input, const Symbol *symbol, const Definition *definition) {
    const Symbol *other = definition->symbol;
    if (!symbol->body_hash || !other->body_hash || symbol->body_hash == other->body_hash) return;
    bool is_one_text = symbol->position.line == other->position.line &&
                       strcmp(base_name(input, symbol->position), base_name(definition->input, other->position)) == 0;
    if (!is_one_text) refuse_difference(linker, input, symbol, definition, "body");
}

static uint64_t any_address(void *data, const Node *object) {
    (void)data, (void)object;
    return 0;
}

static bool start_alike(Arena *arena, const Variable *a, const Variable *b) {
    if (!a->initial && !b->initial) return true;
    unsigned char *first = arena_alloc(arena, a->type->size), *second = arena_alloc(arena, a->type->size);
    if (a->initial) constant_bytes(a->initial, first, any_address, NULL);
    if (b->initial) constant_bytes(b->initial, second, any_address, NULL);
    return memcmp(first, second, a->type->size) == 0;
}

void check_variable(Linker *linker, Input *input, const Symbol *symbol, const Definition *definition) {
    if (definition->symbol->kind != SYMBOL_VARIABLE) refuse_type(linker, input, symbol, definition);
    const Variable *own = input->module->variables.items[symbol->id];
    const Variable *other = definition->input->module->variables.items[definition->symbol->id];
    const Type *type = own->type, *other_type = other->type;
    // `extern int table[];` leaves the size to the definition.
    if (type->kind == TYPE_ARRAY && !type->count && other_type->kind == TYPE_ARRAY)
        type = type->target, other_type = other_type->target;
    if (own->space != other->space || own->qualifiers != other->qualifiers ||
        !are_one_type(linker, input, type, definition->input, other_type))
        refuse_type(linker, input, symbol, definition);
    if (own->alignment > other->alignment) refuse_difference(linker, input, symbol, definition, "alignment");
    bool are_inline = symbol->binding == BINDING_INLINE && definition->symbol->binding == BINDING_INLINE;
    if (are_inline && !start_alike(linker->arena, own, other))
        refuse_difference(linker, input, symbol, definition, "initial value");
}
