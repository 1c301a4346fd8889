// The front end as the pipeline sees it.
#include "compiler/front/translate/translator.h"

#include <clang/Basic/Version.h>

extern "C" {
#include "compiler/front/front.h"
}

namespace front {
namespace {

// Returns whether a mistyped name may be why it failed.
bool attempt(Compilation *compilation, bool is_thorough) {
    Unit unit(compilation, is_thorough);
    try {
        parse(unit);
        position_of(unit, unit.sources->getLocForStartOfFile(unit.sources->getMainFileID()));
        Faults faults(unit);
        translate_kernels(unit, faults);
        faults.report_warnings();
        return false;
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

const char *front_clang_version(Arena *arena) { return arena_string(arena, clang::getClangFullVersion().c_str()); }
