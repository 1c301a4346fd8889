// Collects clang's diagnostics, and reports those that turn out to matter at a line of the user's own.
#include "compiler/front/parse/unit.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

extern "C" {
#include "compiler/front/hints.h"
}

namespace front {
namespace {

namespace diag = clang::diag;

enum { MOST_NOTES = 6 };

// clang dislikes what PTX writes with a percent sign, such as %laneid, but keeps the statement whole.
const unsigned ignored[] = {diag::err_asm_invalid_escape, diag::warn_nested_block_comment};
const unsigned misspellings[] = {diag::err_undeclared_var_use, diag::err_unknown_typename,
                                 diag::err_no_member,          diag::err_no_template,
                                 diag::err_no_member_template, diag::err_typename_nested_not_found};
const unsigned failed_assertions[] = {diag::err_static_assert_failed, diag::err_static_assert_requirement_failed};

// The user of such an instance needs only its declaration, so an error in it goes no further.
bool stands_alone(const FunctionDecl *function) {
    return !function->isConstexpr() && !function->getDeclaredReturnType()->getContainedDeducedType();
}

class Listener : public clang::DiagnosticConsumer {
    Unit &unit;
    Index latest = NO_INDEX; // to which notes belong

    void note_what_was_being_made(Message &message) const {
        using Context = clang::Sema::CodeSynthesisContext;
        for (const Context &context : llvm::reverse(unit.instance->getSema().CodeSynthesisContexts)) {
            if (context.PointOfInstantiation.isValid()) message.request = context.PointOfInstantiation;
            if (context.Kind != Context::TemplateInstantiation || message.instance) continue;
            const auto *function = dyn_cast_or_null<FunctionDecl>(context.Entity);
            if (function && stands_alone(function))
                message.instance = function;
            else if (!message.spoiled)
                message.spoiled = dyn_cast_or_null<clang::NamedDecl>(context.Entity);
        }
    }

  public:
    explicit Listener(Unit &unit) : unit(unit) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) override {
        llvm::SmallString<256> text;
        diagnostic.FormatDiagnostic(text);
        unsigned id = diagnostic.getID();
        if (level == clang::DiagnosticsEngine::Note) {
            // The user cannot give clang a flag.
            if (latest != NO_INDEX && !text.starts_with("use -f"))
                unit.messages[latest].notes.push_back({diagnostic.getLocation(), text.str().str()});
            return;
        }
        latest = NO_INDEX;
        if (level < clang::DiagnosticsEngine::Warning || llvm::is_contained(ignored, id)) return;
        Message message = {diagnostic.getLocation(), text.str().str(), level >= clang::DiagnosticsEngine::Error};
        if (size_t at = message.text.find("'annotate' attribute"); at != std::string::npos)
            message.text.replace(at, strlen("'annotate' attribute"), "this CUDA qualifier");
        bool is_parsing = message.is_from_parser = !unit.stream.empty();
        message.is_final = message.is_error && (!is_parsing || level == clang::DiagnosticsEngine::Fatal);
        message.may_be_misspelling = llvm::is_contained(misspellings, id);
        if (is_parsing) note_what_was_being_made(message);
        message.is_failed_assertion = llvm::is_contained(failed_assertions, id) && message.request.isInvalid();
        latest = unit.messages.size();
        unit.messages.push_back(std::move(message));
    }
};

SourceFile describe_file(const Unit &unit, StringRef path) {
    SourceFile file = {};
    file.is_library = path.starts_with(LIBRARY_FOLDER);
    if (path == unit.main_path)
        path = unit.request().source.name;
    else if (file.is_library)
        path = path.drop_front();
    else
        path.consume_front(MEMORY_FOLDER);
    file.name = arena_copy(unit.compilation->arena, path.data(), path.size());
    return file;
}

// A mistake that shows inside one of kjit's headers is reported where the user's code led there.
SourceLocation users_location(const Unit &unit, const Message &message) {
    if (!is_in_library(unit, message.location)) return message.location;
    for (const Note &note : message.notes)
        if (note.location.isValid() && !is_in_library(unit, note.location)) return note.location;
    return {};
}

} // namespace

std::unique_ptr<clang::DiagnosticConsumer> make_listener(Unit &unit) { return std::make_unique<Listener>(unit); }

bool is_in_library(const Unit &unit, SourceLocation location) {
    if (location.isInvalid()) return false;
    location = unit.sources->getFileLoc(location);
    return unit.sources->getBufferName(location).starts_with(LIBRARY_FOLDER) ||
           unit.sources->isWrittenInBuiltinFile(location);
}

// Each stretch that a #line renames or renumbers counts as a file.
Position position_of(Unit &unit, SourceLocation location) {
    if (location.isInvalid()) return {};
    const clang::SourceManager &sources = *unit.sources;
    location = sources.getFileLoc(location);
    clang::PresumedLoc presumed = sources.getPresumedLoc(location);
    if (presumed.isInvalid()) return {};
    auto [file, offset] = sources.getDecomposedLoc(location);
    int shift = int(sources.getLineNumber(file, offset) - presumed.getLine());
    Compilation *compilation = unit.compilation;
    auto [entry, is_new] = unit.file_numbers.try_emplace({file.getHashValue(), presumed.getFilename(), shift},
                                                         compilation->module->files.count);
    if (is_new) {
        // The buffers that kjit generated end with the parse, and have no lines worth showing.
        StringRef text = sources.getFileEntryRefForID(file) ? sources.getBufferData(file) : "";
        SourceFile described = describe_file(unit, presumed.getFilename());
        described.is_library = is_in_library(unit, location);
        LIST_ADD(compilation->arena, compilation->module->files, described);
        LIST_ADD(compilation->arena, compilation->file_texts, (FileText{{text.begin(), text.size()}, shift}));
    }
    return {entry->second, presumed.getLine(), presumed.getColumn()};
}

void report_message(Unit &unit, Message &message, SourceLocation fallback, StringRef preface) {
    if (message.is_reported) return;
    message.is_reported = true;
    Compilation *compilation = unit.compilation;
    SourceLocation location = users_location(unit, message);
    if (location.isInvalid() && !is_in_library(unit, fallback)) location = fallback;
    Position position = position_of(unit, location);
    Bytes line = position.line ? source_line(compilation, position) : bytes_of("");
    compilation->error_count += message.is_error;
    report(compilation, message.is_error ? KJIT_SEVERITY_ERROR : KJIT_SEVERITY_WARNING, position, "%s%s",
           preface.str().c_str(), with_hint(compilation->arena, message.text.c_str(), line));
    for (const Note &note : ArrayRef(message.notes).take_front(MOST_NOTES)) {
        if (note.location.isValid() && !is_in_library(unit, note.location))
            report(compilation, KJIT_SEVERITY_NOTE, position_of(unit, note.location), "%s", note.text.c_str());
        else if (StringRef(note.text).contains("not viable") && !StringRef(note.text).contains("__kjit"))
            report(compilation, KJIT_SEVERITY_NOTE, {}, "%s", note.text.c_str());
    }
}

void refuse(Unit &unit, SourceLocation location, const llvm::Twine &text, kjit_status status) {
    Message message = {location, text.str()};
    report_message(unit, message);
    throw Stop{status};
}

} // namespace front
