#include "runtime/compile/foreign.h"

#include "base/error.h"
#include "base/map.h"
#include "compiler/protocol/ptx.h"

#include <stdlib.h>
#include <string.h>

// Of a mangled name with no template arguments, such as ns::scale for _ZN2ns5scaleEPfi. Any other stays as it is.
static const char *short_name(Arena *arena, const char *symbol) {
    if (!starts_with(symbol, "_Z")) return symbol;
    bool is_nested = symbol[2] == 'N';
    const char *name = "", *at = symbol + 2 + (is_nested || symbol[2] == 'L');
    while (*at >= '1' && *at <= '9' && (is_nested || !name[0])) {
        char *word;
        size_t size = strtoul(at, &word, 10);
        if (size > strlen(word)) return symbol;
        at = word + size;
        if (starts_with(word, "_GLOBAL__N") || starts_with(word, "_INTERNAL_")) continue;
        name = arena_printf(arena, "%s%s%.*s", name, name[0] ? "::" : "", (int)size, word);
    }
    return name[0] && (is_nested ? *at == 'E' : *at != 'I') ? name : symbol;
}

// Overloads keep their symbols as their names.
static void name_everything(Artifact *artifact, Arena *arena) {
    Map first_named = {0};
    LIST_EACH (variable, artifact->variables) variable->name = short_name(arena, variable->symbol);
    LIST_EACH (kernel, artifact->kernels) {
        const char *name = short_name(arena, kernel->symbol);
        Signature *other = map_get(&first_named, bytes_of(name));
        if (other) other->name = other->symbol;
        if (!other) kernel->name = name, map_put(arena, &first_named, bytes_of(name), kernel);
    }
}

static kjit_status open_code(kjit_output *output, void *data) {
    Arena *arena = &output->arena;
    const Bytes *given = data;
    Bytes code = {arena_copy(arena, given->data, given->size), given->size};
    Artifact read = {.code = code, .lanes = 1, .why_no_variants = "it came compiled"};
    bool is_cubin = starts_with(code.data, "\177ELF");
    if (starts_with(code.data, "\x50\xed\x55\xba"))
        return FAIL(KJIT_ERROR_ARGUMENT, "this is a fatbin; build one architecture with nvcc's -cubin or -ptx");
    const char *problem = is_cubin ? cubin_read(&read, arena, code) : ptx_read(&read, arena, code.data);
    if (problem)
        return FAIL(KJIT_ERROR_ARGUMENT, "this is no %s that kjit can load: %s", is_cubin ? "cubin" : "PTX or cubin",
                    problem);
    name_everything(&read, arena);
    // Unpacking checks the signatures.
    artifact_pack(&read, &output->storage);
    if (output->storage.failed) return FAIL_NO_MEMORY();
    output->info = (kjit_compile_info){.warnings = "", .notes = ""};
    return artifact_unpack(&output->artifact, arena, buffer_bytes(&output->storage))
               ? KJIT_OK
               : FAIL(KJIT_ERROR_ARGUMENT, "the code is damaged: a kernel's parameters make no sense");
}

kjit_status foreign_open(kjit_output **output, Bytes code) { return output_make(output, open_code, &code); }
