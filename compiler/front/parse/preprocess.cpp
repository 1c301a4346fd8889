// Runs the preprocessor over all of the source, and follows what it includes.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

class Watcher : public clang::PPCallbacks {
    Unit &unit;
    llvm::SetVector<IdentifierInfo *> users_macros;
    std::vector<std::pair<IdentifierInfo *, clang::MacroInfo *>> hidden_macros;
    llvm::StringSet<> listed;
    bool is_defining_flags = false; // those of -D are the user's, though kjit writes them

    StringRef path_at(SourceLocation location) const {
        auto file = unit.sources->getFileEntryRefForID(unit.sources->getFileID(location));
        return file ? file->getName() : "";
    }

    // A user's macro, such as N, must not rewrite the declarations of a header that is included after it.
    void hide_users_macros() {
        for (IdentifierInfo *name : users_macros) {
            if (!name->hasMacroDefinition()) continue;
            hidden_macros.emplace_back(name, unit.preprocessor->getMacroInfo(name));
            name->setHasMacroDefinition(false);
        }
    }

    // The program's definition also outlasts one that the header made, not having seen it.
    void show_users_macros() {
        for (auto [name, macro] : hidden_macros) unit.preprocessor->appendDefMacroDirective(name, macro);
        hidden_macros.clear();
    }

    void list_include(StringRef path) {
        Compilation *compilation = unit.compilation;
        if (path.starts_with("/<") || !listed.insert(path).second) return;
        LIST_ADD(compilation->arena, compilation->artifact.includes,
                 arena_copy(compilation->arena, path.data(), path.size()));
    }

    void skip(SourceLocation location, StringRef name) {
        std::string quoted = "'" + name.str() + "' was not found";
        const char *reason = unit.request().sees_no_files ? ", since includes of files are turned off" : "";
        unit.messages.push_back({location, quoted + reason + ", and is skipped", false});
        unit.messages.back().is_about_header = true;
        if (unit.request().allows_missing_includes || known_header(name.str().c_str())) return;
        Index here = unit.tokens.size();
        unit.doubts.push_back({Index(unit.messages.size()), here, here, true});
        unit.messages.push_back({location, quoted + ", and is a part of a function or another declaration; give its "
                                                    "folder with -I, or pass --allow-missing-includes"});
    }

  public:
    bool is_in_library = false;

    explicit Watcher(Unit &unit) : unit(unit) {}

    void FileChanged(SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                     clang::FileID) override {
        if (reason != EnterFile && reason != ExitFile) return;
        StringRef path = path_at(location);
        bool was_in_library = is_in_library;
        is_defining_flags = path == LIBRARY_FOLDER "kjit/defines.h";
        is_in_library = path.starts_with(LIBRARY_FOLDER) && !is_defining_flags;
        if (is_in_library && !was_in_library) hide_users_macros();
        if (!is_in_library && was_in_library) show_users_macros();
        if (is_defining_flags) unit.prelude_end = unit.tokens.size();
    }

    void MacroDefined(const Token &name, const clang::MacroDirective *) override {
        bool is_users = !is_in_library && (is_defining_flags || unit.prelude_end);
        if (is_users && !may_steer_library(name.getIdentifierInfo()->getNameStart()))
            users_macros.insert(name.getIdentifierInfo());
    }

    void MacroExpands(const Token &name, const clang::MacroDefinition &macro, clang::SourceRange,
                      const clang::MacroArgs *) override {
        StringRef word = name.getIdentifierInfo()->getName();
        if (macro.getMacroInfo()->isBuiltinMacro() && (word == "__DATE__" || word.starts_with("__TIME")))
            unit.compilation->is_uncacheable = true;
    }

    // clang opens no file to answer this, so the places where it looked are not recorded.
    void HasEmbed(SourceLocation, StringRef, bool, clang::OptionalFileEntryRef) override {
        unit.compilation->is_uncacheable = true;
    }

    bool FileNotFound(StringRef) override { return true; }

    void InclusionDirective(SourceLocation, const Token &, StringRef name, bool is_angled, clang::CharSourceRange range,
                            clang::OptionalFileEntryRef file, StringRef, StringRef, const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        if (file) list_include(file->getName());
        if (!file && unit.preprocessor->getSourceManager().isWrittenInBuiltinFile(range.getBegin()))
            REPORT_ERROR(unit.compilation, Position{}, "'%s', which is to be included first, was not found",
                         name.str().c_str());
        if (is_in_library || (file && !file->getName().starts_with(LIBRARY_FOLDER))) return;
        const KnownHeader *known = known_header(name.str().c_str());
        if (!file || (known && known->is_skipped)) skip(range.getBegin(), name);
        if (!file || known) note_skipped_header(unit, name, is_angled);
    }
};

void lex_to_end(Unit &unit, const bool &is_in_library) {
    Token token;
    for (unit.preprocessor->Lex(token); token.isNot(tok::eof); unit.preprocessor->Lex(token)) {
        unit.tokens.push_back(token);
        unit.is_library.push_back(is_in_library);
    }
    unit.outline.extend(unit.tokens);
}

// `k(float *)` is the overload that takes those parameters.
std::string address_expression(StringRef kernel) {
    if (kernel.starts_with("(") || kernel.starts_with("static_cast")) return kernel.str();
    kernel = kernel.ltrim("& ");
    if (!kernel.ends_with(")")) return "&" + kernel.str();
    size_t open = kernel.size();
    for (int depth = 0; open && (depth += (kernel[open - 1] == ')') - (kernel[open - 1] == '(')) > 0;) open--;
    open -= open > 0;
    return ("static_cast<void (*)" + kernel.substr(open) + ">(&" + kernel.substr(0, open) + ")").str();
}

// They are preprocessed too, since a name's arguments may be macros.
void probe_named_kernels(Unit &unit, const bool &is_in_library) {
    std::string text;
    LIST_EACH (name, unit.request().kernels) {
        if (is_plain_name(*name)) continue;
        if (strpbrk(*name, ";{}\r\n\"#") || strstr(*name, "//") || strstr(*name, "/*"))
            refuse(unit, {},
                   llvm::Twine("cannot make the kernel '") + *name + "': that is not a name with template arguments");
        text += probe_text(unit.probes.size(), *name);
        unit.probes.push_back({*name, false});
    }
    if (text.empty()) return;
    clang::SourceManager &sources = *unit.sources;
    SourceLocation includer = sources.getLocForEndOfFile(sources.getMainFileID());
    auto buffer = llvm::MemoryBuffer::getMemBufferCopy(text, LIBRARY_FOLDER "probes");
    unit.preprocessor->EnterSourceFile(sources.createFileID(std::move(buffer), clang::SrcMgr::C_System, 0, 0, includer),
                                       nullptr, {});
    lex_to_end(unit, is_in_library);
}

} // namespace

bool is_plain_name(StringRef kernel) { return kernel.find_first_of("<(") == StringRef::npos; }

std::string probe_name(size_t index) { return "__kjit_probe_" + std::to_string(index); }

std::string probe_text(size_t index, StringRef kernel) {
    return "auto " + probe_name(index) + " = " + address_expression(kernel) + ";\n";
}

void preprocess(Unit &unit) {
    clang::Preprocessor &preprocessor = *unit.preprocessor;
    auto watcher = std::make_unique<Watcher>(unit);
    const bool &is_in_library = watcher->is_in_library;
    preprocessor.addPPCallbacks(std::move(watcher));
    if (!unit.request().allows_missing_includes) preprocessor.addPPCallbacks(watch_conditionals(unit));
    preprocessor.addPPCallbacks(watch_optional_macros(unit));
    note_skipped_header(unit, UNASKED_HEADER, true);
    std::string start = preprocessor.getPredefines() + "#include \"" LIBRARY_FOLDER "kjit/start.h\"\n";
    LIST_EACH (path, unit.request().pre_includes) start += std::string("#include \"") + *path + "\"\n";
    preprocessor.setPredefines(start);
    // This lets more text follow the end of the source.
    preprocessor.enableIncrementalProcessing();
    preprocessor.EnterMainSourceFile();
    lex_to_end(unit, is_in_library);
    doubt_layout_macros(unit);
    probe_named_kernels(unit, is_in_library);
    unit.unasked_begin = unit.tokens.size();
    enter_unasked_declarations(unit);
    lex_to_end(unit, is_in_library);
    unit.unasked_end = unit.tokens.size();
    yield_to_users_declarations(unit);
    preprocessor.enableIncrementalProcessing(false);
}

} // namespace front
