#include "compiler/front/front.h"
#include "compiler/ir/serialise.h"
#include "compiler/link/link.h"

static bool is_same_line(Position a, Position b) { return a.line == b.line && a.column == b.column; }

static void improve(Bytes *refusal, Bytes better) {
    if (refusal->size && better.size) *refusal = better;
}

// A thorough parse suggests spellings. Only its words are taken, so that it changes nothing that compiles.
static void explain_refusals(const Compilation *compilation, Object *object) {
    Compilation second = {.request = compilation->request,
                          .arena = compilation->arena,
                          .target = compilation->target,
                          .arch = compilation->arch,
                          .module = module_new(compilation->arena)};
    Object thorough = {0};
    front_translate_object(&second, &thorough, true);
    buffer_free(&second.packed_diagnostics);
    improve(&object->refusal, thorough.refusal);
    LIST_EACH (kernel, object->kernels)
        LIST_EACH (twin, thorough.kernels)
            if (is_same_line(kernel->position, twin->position) && strcmp(kernel->name, twin->name) == 0)
                improve(&kernel->refusal, twin->refusal);
    LIST_EACH (symbol, object->symbols)
        LIST_EACH (twin, thorough.symbols)
            if (is_same_line(symbol->position, twin->position) && strcmp(symbol->name, twin->name) == 0)
                improve(&symbol->refusal, twin->refusal);
}

void make_object(Compilation *compilation) {
    const Module *module = compilation->module;
    Object object = {0};
    bool may_explain_better = front_translate_object(compilation, &object, false);
    if (compilation->status != KJIT_OK) return;
    if (may_explain_better) explain_refusals(compilation, &object);
    for (uint32_t i = 0; i < module->files.count; i++) {
        FileText file = compilation->file_texts.items[i];
        // Diagnostics are given at the user's own lines.
        ObjectText text = {module->files.items[i].is_library ? bytes_of("") : file.text, file.line_shift};
        LIST_ADD(compilation->arena, object.texts, text);
    }
    Buffer ir = {0};
    module_pack_apart(module, &ir);
    object.ir = buffer_keep(&ir, compilation->arena);
    object.warnings = buffer_bytes(&compilation->packed_diagnostics);
    object.includes = compilation->artifact.includes;
    object_pack(&object, &compilation->code);
}
