#include "compiler/link/link.h"

#include "compiler/ir/serialise.h"
#include "compiler/link/linker.h"

static bool index_symbols(Input *input, Arena *arena) {
    const Module *module = input->module;
    uint32_t counts[] = {[SYMBOL_FUNCTION] = module->functions.count,
                         [SYMBOL_VARIABLE] = module->variables.count,
                         [SYMBOL_RECORD] = module->types.count};
    for (int kind = 0; kind < SYMBOL_KIND_COUNT; kind++)
        input->symbols[kind] = ARENA_ARRAY(arena, const Symbol *, counts[kind]);
    LIST_EACH (symbol, input->object.symbols) {
        if (symbol->id == NO_ID) continue;
        if (symbol->id >= counts[symbol->kind]) return false;
        input->symbols[symbol->kind][symbol->id] = symbol;
    }
    return true;
}

static bool is_listed(StringList list, const char *path) {
    LIST_EACH (listed, list)
        if (strcmp(*listed, path) == 0) return true;
    return false;
}

// What the source's own compile would have left.
static void add_files_and_warnings(Compilation *compilation, const Input *input) {
    Arena *arena = compilation->arena;
    const Object *object = &input->object;
    LIST_EACH (file, input->module->files) LIST_ADD(arena, compilation->module->files, *file);
    LIST_EACH (file, object->texts)
        LIST_ADD(arena, compilation->file_texts, ((FileText){file->text, file->line_shift}));
    LIST_EACH (path, object->includes)
        if (!is_listed(compilation->artifact.includes, *path)) LIST_ADD(arena, compilation->artifact.includes, *path);
    buffer_add(&compilation->packed_diagnostics, object->warnings.data, object->warnings.size);
}

static Input open_input(Linker *linker, NamedText packed) {
    Arena *arena = linker->arena;
    Input input = {.name = packed.name, .first_file = linker->module->files.count};
    if (object_unpack(&input.object, arena, packed.text))
        input.module = module_unpack_heads(arena, input.object.ir, &input.bodies);
    if (!input.module || !index_symbols(&input, arena))
        GIVE_UP(linker->compilation, KJIT_ERROR_INTERNAL, "the object of %s is damaged", packed.name);
    input.functions = ARENA_ARRAY(arena, Function *, input.module->functions.count);
    input.variables = ARENA_ARRAY(arena, Variable *, input.module->variables.count);
    input.types = ARENA_ARRAY(arena, const Type *, input.module->types.count);
    input.is_open = ARENA_ARRAY(arena, bool, input.module->types.count);
    add_files_and_warnings(linker->compilation, &input);
    return input;
}

// The host may look up a variable that no kernel uses yet.
static void link_device_variables(Linker *linker, bool are_local) {
    LIST_EACH (input, linker->inputs) {
        LIST_EACH (symbol, input->object.symbols) {
            if (symbol->kind != SYMBOL_VARIABLE || !symbol->is_for_device || symbol->id == NO_ID) continue;
            if (symbol->binding != BINDING_UNDEFINED && (symbol->binding == BINDING_LOCAL) == are_local)
                link_variable(linker, input, symbol->id, position_of_symbol(input, symbol));
        }
    }
}

void link_objects(Compilation *compilation) {
    Linker linker = {.compilation = compilation, .module = compilation->module, .arena = compilation->arena};
    LIST_EACH (object, compilation->request->objects)
        LIST_ADD(linker.arena, linker.inputs, open_input(&linker, *object));
    gather_definitions(&linker);
    link_kernels(&linker);
    if (!compilation->request->is_instance) {
        // In the emitted code, the first variable of a name keeps it.
        link_device_variables(&linker, false);
        link_device_variables(&linker, true);
    }
    link_bodies(&linker);
}
