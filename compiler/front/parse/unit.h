// One source, from its files to clang's AST. It is preprocessed whole before the parser starts, so kjit knows exactly
// which of its own declarations are needed, and can make a host's launches into calls that C++ understands.
#ifndef COMPILER_FRONT_PARSE_UNIT_H
#define COMPILER_FRONT_PARSE_UNIT_H

#include "compiler/front/parse/outline.h"

#include <llvm/Support/VirtualFileSystem.h>

extern "C" {
#include "compiler/front/prelude.h"
#include "grammar/known_headers.h"
}

namespace clang {
class CompilerInstance;
class Parser;
} // namespace clang

namespace front {

// A folder that exists only for clang, with the sources and headers that were given as strings.
#define MEMORY_FOLDER "/<memory>/"

struct Note {
    SourceLocation location;
    std::string text;
};

// A diagnostic, of clang's or of kjit's own. It is reported only if it bears on a kernel.
struct Message {
    SourceLocation location;
    std::string text;
    bool is_error = true;
    bool is_final = false;            // no skipping can make up for it
    bool is_failed_assertion = false; // a static_assert outside any template's instance
    bool may_be_misspelling = false, is_from_parser = false;
    std::vector<Note> notes{};
    const FunctionDecl *instance{};    // the innermost instance of a function template that was being made
    const clang::NamedDecl *spoiled{}; // anything else being made, whose later users get no error of their own
    SourceLocation request{};          // what led to those
    bool is_about_header = false;      // that was skipped, which may explain any failure
    bool is_reported = false;
};

// Ends the front end's work. What is wrong has been reported.
struct Stop {
    kjit_status status;
};

// A header that kjit does not have, or has only in part.
struct SkippedHeader {
    std::string name;
    bool is_angled;
    const KnownHeader *known; // if not, it may define any macro
};

// A stretch of tokens that a skipped header might have changed.
struct Doubt {
    Index message;
    Index begin, end;
    bool is_absent_file = false;                  // it counts only inside a declaration
    std::vector<Token> branches{};                // the code of all of a conditional's, unexpanded
    std::vector<const IdentifierInfo *> macros{}; // that they define
};

// A declaration `auto NAME = &KERNEL;` after the source, through which clang finds or makes a kernel.
struct Probe {
    std::string kernel;
    bool is_guess; // from a launch's spelling, so it may well name nothing
};

struct Unit {
    Compilation *compilation;
    // Every builtin is declared, and clang suggests spellings. That takes long, so it is for a compile that has failed.
    bool is_thorough;
    std::unique_ptr<clang::DiagnosticConsumer> listener;
    std::unique_ptr<clang::CompilerInstance> instance;
    std::unique_ptr<clang::Parser> parser;
    clang::SourceManager *sources = nullptr;
    clang::Preprocessor *preprocessor = nullptr;
    clang::ASTContext *ast = nullptr;
    std::string main_path;

    std::vector<Token> tokens;
    std::vector<bool> is_library; // by token
    Index prelude_end = 0;
    Index unasked_begin = 0, unasked_end = 0; // these are read after the source, and parsed before it
    Outline outline;
    std::vector<Probe> probes;
    llvm::DenseSet<const IdentifierInfo *> launcher_names; // template kernels, and the host functions that lead to one
    std::vector<Token> stream;                             // what the parser reads

    std::vector<Message> messages;
    std::vector<SkippedHeader> skipped_headers;
    std::vector<Doubt> doubts;
    std::vector<Index> unparsed_launches; // in bodies that the parser was not given
    std::map<std::tuple<unsigned, std::string, int>, uint32_t> file_numbers;

    Unit(Compilation *compilation, bool is_thorough);
    Unit(const Unit &) = delete;
    Unit &operator=(const Unit &) = delete;
    ~Unit();

    const Request &request() const { return *compilation->request; }
    // Whether the instances that the host launches are to be compiled.
    bool wants_instances() const;
};

// parse.cpp
void parse(Unit &unit);
// Appends the tokens of a text that needs no preprocessing.
void lex_text(Unit &unit, StringRef text, std::vector<Token> &tokens);

// files.cpp. It records what the result depends on.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_file_system(Unit &unit);

// preprocess.cpp. Reads all of the source, and a probe for each kernel that was asked for by more than a plain name.
void preprocess(Unit &unit);
bool is_plain_name(StringRef kernel);
std::string probe_name(size_t index);
std::string probe_text(size_t index, StringRef kernel);

// conditionals.cpp
std::unique_ptr<clang::PPCallbacks> watch_conditionals(Unit &unit);
void doubt_layout_macros(Unit &unit);
void note_skipped_header(Unit &unit, StringRef name, bool is_angled);

// unasked.cpp
std::unique_ptr<clang::PPCallbacks> watch_optional_macros(Unit &unit);
// Has the preprocessor go on with what the source needs of the declarations that nvcc includes unasked.
void enter_unasked_declarations(Unit &unit);
void yield_to_users_declarations(Unit &unit);

// instances.cpp. Adds a probe for each instance of a template kernel that the source spells out.
void probe_spelled_instances(Unit &unit);

// launchers.cpp. The first comes before the parse, and the second at its end.
void name_launchers(Unit &unit);
void make_launched_instances(Unit &unit);

// library.cpp
struct LibraryNeeds {
    std::vector<bool> is_unused;  // by declaration
    std::vector<Token> generated; // the vector types and builtins, which follow the prelude
};
LibraryNeeds find_library_needs(Unit &unit);

// tile_sizes.cpp
// False only where the tokens show that every tile has at most 32 threads.
bool may_have_large_tiles(const Unit &unit);

// stream.cpp
void make_stream(Unit &unit);

// messages.cpp
std::unique_ptr<clang::DiagnosticConsumer> make_listener(Unit &unit);
Position position_of(Unit &unit, SourceLocation location);
bool is_in_library(const Unit &unit, SourceLocation location);
// Reports it, unless that has been done. `fallback` is where, if it has no place in the user's own code.
void report_message(Unit &unit, Message &message, SourceLocation fallback = {}, StringRef preface = "");
[[noreturn]] void refuse(Unit &unit, SourceLocation location, const llvm::Twine &text,
                         kjit_status status = KJIT_ERROR_COMPILE);

} // namespace front

#endif
