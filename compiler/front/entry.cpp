// The front end as the pipeline sees it.
#include "compiler/front/translate/exporter.h"

#include <clang/Basic/Version.h>

extern "C" {
#include "compiler/front/front.h"
}

namespace front {
namespace {

// Returns whether a mistyped name may be why it failed, or why a part of the object did.
bool attempt(Compilation *compilation, bool is_thorough, Object *object = nullptr) {
    Unit unit(compilation, is_thorough);
    try {
        parse(unit);
        position_of(unit, unit.sources->getLocForStartOfFile(unit.sources->getMainFileID()));
        Faults faults(unit);
        bool suspects_misspelling = object && translate_object(unit, faults, *object);
        if (!object) translate_kernels(unit, faults);
        faults.report_warnings();
        return suspects_misspelling;
    } catch (const Stop &stop) {
        compilation->status = stop.status;
        for (Message &message : unit.messages)
            if (message.is_about_header) report_message(unit, message);
        return llvm::any_of(unit.messages,
                            [](const Message &each) { return each.is_reported && each.may_be_misspelling; });
    }
}

} // namespace
} // namespace front

void front_translate(Compilation *compilation) {
    if (!front::attempt(compilation, false)) return;
    compilation_forget_diagnostics(compilation);
    compilation->module = module_new(compilation->arena);
    compilation->file_texts.count = compilation->artifact.includes.count = 0;
    front::attempt(compilation, true);
}

bool front_translate_object(Compilation *compilation, Object *object, bool is_thorough) {
    return front::attempt(compilation, is_thorough, object);
}

const char *front_clang_version(Arena *arena) { return arena_string(arena, clang::getClangFullVersion().c_str()); }
