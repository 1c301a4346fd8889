// Sets clang up, and runs it on the source.
#include "compiler/front/parse/unit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Parse/Parser.h>

namespace front {
namespace {

// CUDA's qualifiers are annotations in plain C++. clang's own CUDA mode would refuse an architecture that is newer than
// it is, and a helper that has no __device__.
const char *const fixed_arguments[] = {
    "-x",
    "c++",
    "-triple",
    "nvptx64-nvidia-cuda",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-disable-pragma-debug-crash",
    "-fbracket-depth",
    "1024",
#include "grammar/clang_flags.def"
    "-I",
    MEMORY_FOLDER,
    "-idirafter",
    LIBRARY_FOLDER,
};

std::string main_path(const Request &request) {
    StringRef name = request.source.name;
    return request.is_file ? name.str() : (MEMORY_FOLDER + name.substr(name.rfind('/') + 1) + ".source").str();
}

// Build systems pass the toolkit's own folder, whose headers would hide the stand-ins and need nvcc.
bool is_toolkit(Compilation *compilation, const std::string &folder) {
    return !compilation->request->sees_no_files &&
           depend_on_presence(compilation, (folder + "/cuda_runtime_api.h").c_str()) &&
           depend_on_presence(compilation, (folder + "/device_launch_parameters.h").c_str());
}

void configure(Unit &unit) {
    clang::CompilerInstance &instance = *unit.instance;
    std::vector<const char *> arguments(std::begin(fixed_arguments), std::end(fixed_arguments));
    arguments.push_back(unit.request().standard == KJIT_STANDARD_CXX20 ? "-std=c++20" : "-std=c++17");
    if (!std::is_signed_v<char>) arguments.push_back("-fno-signed-char");
    if (!unit.is_thorough) arguments.push_back("-fno-spell-checking");
    clang::DiagnosticsEngine of_arguments(new clang::DiagnosticIDs, new clang::DiagnosticOptions,
                                          new clang::IgnoringDiagConsumer);
    clang::CompilerInvocation::CreateFromArgs(instance.getInvocation(), arguments, of_arguments);
    LIST_EACH (folder, unit.request().include_dirs)
        if (!is_toolkit(unit.compilation, *folder))
            instance.getHeaderSearchOpts().AddPath(*folder, clang::frontend::Angled, false, true);
}

// What a class's methods that do not compile would do to it. Their names are in doubt all the same.
class ClassMender : public clang::ASTConsumer {
    llvm::DenseSet<const CXXRecordDecl *> lacking; // a constructor

    // A class with a constructor is no aggregate, and lends its padding to a derived class. Nothing can call this one.
    static void add_constructor(CXXRecordDecl *record) {
        clang::ASTContext &ast = record->getASTContext();
        SourceLocation location = record->getLocation();
        QualType self = ast.getRecordType(record), odd = ast.getPointerType(ast.getPointerType(ast.VoidPtrTy));
        clang::DeclarationNameInfo name(ast.DeclarationNames.getCXXConstructorName(ast.getCanonicalType(self)),
                                        location);
        QualType type = ast.getFunctionType(ast.VoidTy, {odd, odd, odd}, {});
        auto *constructor =
            clang::CXXConstructorDecl::Create(ast, record, location, name, type, ast.getTrivialTypeSourceInfo(type), {},
                                              false, false, false, clang::ConstexprSpecKind::Unspecified);
        auto *parameter =
            clang::ParmVarDecl::Create(ast, constructor, {}, {}, nullptr, odd, nullptr, clang::SC_None, nullptr);
        constructor->setParams({parameter, parameter, parameter});
        constructor->setAccess(clang::AS_private);
        record->addHiddenDecl(constructor);
    }

    void HandleTagDeclDefinition(clang::TagDecl *tag) override {
        auto *record = dyn_cast<CXXRecordDecl>(tag);
        if (!record) return;
        std::vector<clang::Decl *> invalid;
        for (clang::Decl *member : record->decls())
            if (member->isInvalidDecl() && member->getAsFunction()) invalid.push_back(member);
        for (clang::Decl *member : invalid) {
            if (isa<clang::CXXConstructorDecl>(member->getAsFunction())) lacking.insert(record);
            // It would spoil every instance of its class.
            if (record->isDependentContext()) record->removeDecl(member);
        }
        bool lacks = lacking.contains(record) || lacking.contains(record->getTemplateInstantiationPattern());
        if (lacks && !record->isDependentContext()) add_constructor(record);
    }
};

void start(Unit &unit) {
    clang::CompilerInstance &instance = *unit.instance;
    unit.listener = make_listener(unit);
    instance.createDiagnostics(unit.listener.get(), false);
    instance.createTarget();
    instance.createSourceManager(*instance.createFileManager(make_file_system(unit)));
    unit.sources = &instance.getSourceManager();
    auto source = llvm::cantFail(instance.getFileManager().getFileRef(unit.main_path, true));
    unit.sources->setMainFileID(unit.sources->createFileID(source, {}, clang::SrcMgr::C_User));
    instance.createPreprocessor(clang::TU_Complete);
    unit.preprocessor = &instance.getPreprocessor();
    unit.preprocessor->getBuiltinInfo().initializeBuiltins(unit.preprocessor->getIdentifierTable(),
                                                           instance.getLangOpts());
    instance.createASTContext();
    unit.ast = &instance.getASTContext();
    instance.setASTConsumer(std::make_unique<ClassMender>());
    instance.createSema(clang::TU_Complete, nullptr);
    // It is made before the source is preprocessed, since it brings the handlers of pragmas.
    unit.parser = std::make_unique<clang::Parser>(*unit.preprocessor, instance.getSema(), false);
}

void run_parser(Unit &unit) {
    unit.preprocessor->EnterTokenStream(unit.stream, true, false);
    unit.parser->Initialize();
    clang::Parser::DeclGroupPtrTy declarations;
    clang::Sema::ModuleImportState state;
    for (bool is_at_end = unit.parser->ParseFirstTopLevelDecl(declarations, state); !is_at_end;) {
        if (unit.parser->getCurToken().is(tok::eof)) make_launched_instances(unit);
        is_at_end = unit.parser->ParseTopLevelDecl(declarations, state);
    }
}

void stop_at_final_errors(Unit &unit) {
    enum { MOST_MESSAGES = 20 };
    if (llvm::none_of(unit.messages, [](const Message &message) { return message.is_final; })) return;
    unsigned errors = 0, warnings = 0;
    for (Message &message : unit.messages) {
        // A warning about a file's bytes, or about a header that was skipped, may be the explanation.
        bool is_shown = message.is_final ? errors++ < MOST_MESSAGES : !message.is_error && warnings++ < MOST_MESSAGES;
        if (is_shown) report_message(unit, message);
    }
    throw Stop{KJIT_ERROR_COMPILE};
}

} // namespace

Unit::Unit(Compilation *compilation, bool is_thorough)
    : compilation(compilation), is_thorough(is_thorough), instance(std::make_unique<clang::CompilerInstance>()),
      main_path(front::main_path(*compilation->request)) {}

Unit::~Unit() = default;

// A module may hold only templates, since its kernels are named later.
bool Unit::wants_instances() const {
    return !request().kernels.count && (request().goal < GOAL_LOAD || request().spelled_instances);
}

void lex_text(Unit &unit, StringRef text, std::vector<Token> &tokens) {
    clang::SourceManager &sources = *unit.sources;
    SourceLocation includer = sources.getLocForEndOfFile(sources.getMainFileID());
    clang::FileID file = sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, LIBRARY_FOLDER "generated"),
                                              clang::SrcMgr::C_System, 0, 0, includer);
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, unit.preprocessor->getLangOpts());
    Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
        if (token.is(tok::raw_identifier)) unit.preprocessor->LookUpIdentifierInfo(token);
        tokens.push_back(token);
    }
}

void parse(Unit &unit) {
    configure(unit);
    start(unit);
    preprocess(unit);
    stop_at_final_errors(unit);
    if (unit.wants_instances()) {
        name_launchers(unit);
        probe_spelled_instances(unit);
    }
    make_stream(unit);
    run_parser(unit);
    stop_at_final_errors(unit);
}

} // namespace front
