// The state of turning clang's AST into IR, and what the files of this folder share.
//
// An expression is translated for what is wanted of it: its value, the place that it names, the initialising of a given
// place, or only its effects. References become pointers, methods and lambdas become functions that take their object
// first, and a class's bases become its first fields.
#ifndef COMPILER_FRONT_TRANSLATE_TRANSLATOR_H
#define COMPILER_FRONT_TRANSLATE_TRANSLATOR_H

#include "compiler/front/parse/faults.h"

#include <clang/AST/CurrentSourceLocExprScope.h>

namespace front {

// Thrown for what cannot be translated. Nothing has been reported yet.
struct Refusal {
    SourceLocation location;
    std::string text;
    const Fault *fault = nullptr; // if set, it is the reason
    SourceLocation used_at{};
};

// The call that ends an object's life.
struct Cleanup {
    Node *call;
    const Stmt *scope = nullptr;       // of a variable
    const VarDecl *variable = nullptr; //
};

// The functions that a function's parameters stand for, in their order. It is translated once for each such list.
using FunctionArguments = std::vector<const FunctionDecl *>;

struct Pending {
    Function *function;
    const FunctionDecl *definition;
    FunctionArguments functions;
    SourceLocation blame; // the place in the user's own code that led here
};

// The function whose body is being translated.
struct Frame {
    Function *function = nullptr;
    const FunctionDecl *definition = nullptr;
    SourceLocation blame;
    Variable *self = nullptr, *result = nullptr;
    llvm::DenseMap<const clang::ValueDecl *, Variable *> locals;
    llvm::DenseSet<const Variable *> addresses; // those that hold their object's address
    llvm::DenseMap<const clang::ValueDecl *, const FunctionDecl *> functions;
    llvm::DenseMap<const clang::ValueDecl *, FieldDecl *> captures;
    FieldDecl *captured_this = nullptr;
    VariableList temporaries = {};

    Node *initialised = nullptr;                  // the object that `this` means in a member's default
    bool sees_itself = false;                     // the object being initialised may be read in its own list
    clang::CurrentSourceLocExprScope default_use; // where __builtin_LINE() in a default is counted
    Node *element_index = nullptr;
    llvm::DenseMap<const clang::OpaqueValueExpr *, Node *> opaque_values;

    // The full expression in hand: its temporaries' cleanups, and the flags that say which of them were made.
    std::vector<Cleanup> *temporary_cleanups = nullptr;
    Node *flag_resets = nullptr;
    unsigned conditions = 0;

    std::vector<Cleanup> cleanups; // of the variables in scope
    const Stmt *scope = nullptr;
    size_t cleanups_at_break = 0, cleanups_at_continue = 0;
    std::optional<uint32_t> continue_label;
    const Type *selector = nullptr; // of the innermost switch
    llvm::DenseMap<const clang::LabelDecl *, uint32_t> labels;
    llvm::DenseMap<const clang::LabelDecl *, std::vector<Cleanup>> cleanups_at_label;
};

// A field of a class or of one of its bases: the declaration, and its offset in bits.
using FieldKey = std::pair<const FieldDecl *, uint64_t>;

struct Record {
    Type *type = nullptr;
    std::map<FieldKey, uint32_t> fields;
    bool has_bases = false;
    bool holds_group = false; // a closure, which then cannot have clang's layout
};

// How much of an object's storage is its own. A base may share its padding with what follows it.
enum class Extent { WHOLE, SUBOBJECT };

class Translator {
  public:
    Unit &unit;
    const Faults &faults;
    clang::ASTContext &ast;
    Module *module;

    Translator(Unit &unit, const Faults &faults, Module *module)
        : unit(unit), faults(faults), ast(*unit.ast), module(module) {}

    // functions.cpp
    Function *function_for(const FunctionDecl *declaration, SourceLocation user,
                           const FunctionArguments &functions = {});
    void translate_pending();
    bool has_functions() const { return !pending.empty(); }

    // statics.cpp
    Variable *static_variable(const VarDecl *declaration, SourceLocation user);
    bool has_static(const VarDecl *declaration) const { return statics.count(declaration->getCanonicalDecl()); }

    // translator.cpp
    const char *keep(const llvm::Twine &text) const;
    std::string spelling(QualType type) const;

  private:
    friend class Exporter;

    std::map<std::pair<const FunctionDecl *, FunctionArguments>, Function *> functions;
    std::vector<Pending> pending;
    std::map<const clang::RecordDecl *, Record> records;
    std::map<std::pair<const Type *, bool>, const Type *> array_wrappers;
    std::map<const void *, Variable *> statics;
    llvm::DenseMap<const Variable *, const VarDecl *> declarations; // of the statics that have one
    std::unique_ptr<clang::MangleContext> mangler;
    Frame *frame = nullptr;
    bool is_in_initial_value = false; // of a static, which can run no code
    unsigned depth = 0;

    // Counts the levels of the source that are open.
    class Descent {
        Translator &translator;

      public:
        Descent(Translator &translator, SourceLocation location);
        Descent(const Descent &) = delete;
        Descent &operator=(const Descent &) = delete;
        ~Descent() { translator.depth--; }
    };

    // translator.cpp
    [[noreturn]] void refuse(SourceLocation location, const llvm::Twine &text) const;
    [[noreturn]] void refuse_construct(const Stmt *construct) const;
    void check_sound(const clang::Decl *declaration, SourceLocation user) const;
    // Whether another source may define it.
    bool can_import(const clang::NamedDecl *declaration) const;
    Position at(SourceLocation location) const { return position_of(unit, location); }
    Position at(const Expr *expression) const { return at(expression->getExprLoc()); }
    const Type *scalar(TypeKind kind) const { return type_scalar(module, kind); }
    Node *make(NodeKind kind, const Type *type, Position position, std::initializer_list<Node *> children) const;
    Node *statement(NodeKind kind, Position position, std::initializer_list<Node *> children = {}) const;
    Node *use(Variable *variable, Position position) const { return build_variable(module, variable, position); }
    Node *copy(const Node *node) const { return node_clone(module, node); }
    Node *number(TypeKind kind, uint64_t value, Position position) const;
    Node *nothing(Position position) const;
    // Either may be NULL.
    Node *then(Node *first, Node *second) const;
    Node *as_void(Node *effects, Position position) const;
    Variable *new_temporary(const Type *type, Position position, const char *name = "temporary");
    // Evaluates the value as one more of the effects, and returns what holds it.
    Node *remember(Node *value, Node *&effects);
    // The same for a place, so that it can be named more than once.
    Node *pin(Node *place, Node *&effects);
    Node *after(Node *effects, Node *place) const;
    Node *address_of(Node *place);
    // The object of this type that starts `offset` bytes into the place.
    Node *reinterpret(Node *place, const Type *type, unsigned qualifiers, int64_t offset = 0);
    Node *displace(Node *pointer, const Type *type, int64_t offset) const;

    // types.cpp
    const Type *type_of(QualType type, SourceLocation user);
    const Type *type_of(const Expr *expression) { return type_of(expression->getType(), expression->getExprLoc()); }
    const Type *group_type(QualType type) const;
    const Type *field_type(const FieldDecl *field);
    const Type *record_type(const clang::RecordDecl *declaration, SourceLocation user);
    void add_fields(Record &record, const clang::RecordDecl *declaration, uint64_t offset, SourceLocation user);
    void add_field(Record &record, const FieldDecl *declaration, uint64_t offset);
    const Type *array_wrapper(const Type *array, bool is_packed);
    bool is_reference(QualType type) const { return type->isReferenceType() && !group_type(type); }
    // Whether it is passed and returned by address, since C++ does not let its bits be moved.
    bool stays_in_place(QualType type) const;
    static bool names_function(QualType type);
    unsigned qualifiers_of(QualType type) const;
    int64_t base_offset(const clang::CastExpr *cast, QualType derived) const;
    int64_t base_offset(const CXXRecordDecl *derived, const CXXRecordDecl *base) const;
    // `base` is the offset, within the object, of the class that declares the field.
    Node *field_of(Node *object, const clang::RecordDecl *record, const FieldDecl *field, int64_t base = 0);

    // constants.cpp
    Node *constant(const APValue &value, QualType type, SourceLocation user);
    Node *constant_array(const APValue &value, QualType type, SourceLocation user);
    void constant_fields(Node *aggregate, const Record &record, const APValue &value,
                         const clang::RecordDecl *declaration, uint64_t offset, SourceLocation user);
    Node *constant_pointer(const APValue &value, QualType type, SourceLocation user);
    Node *address_within(Node *object, int64_t offset, const Type *pointer);
    Node *constant_object(APValue::LValueBase base, SourceLocation user);
    Node *evaluate(const Expr *expression);
    uint64_t evaluate_integer(const Expr *expression, const char *what);
    Node *string(const clang::StringLiteral *literal);
    Node *characters(const clang::StringLiteral *literal, const Type *type);

    // statics.cpp
    Variable *new_variable(const VarDecl *declaration, const Type *type, Space space);
    Space space_of(const VarDecl *declaration, SourceLocation user) const;
    Node *static_initial_value(const VarDecl *declaration);
    Variable *unnamed_static(const void *key, const APValue &value, QualType type, SourceLocation user);
    std::string mangled(const clang::NamedDecl *declaration);
    std::string link_name_of(const VarDecl *declaration);

    // variables.cpp
    void declare_local(const VarDecl *declaration, Node *block);
    Node *known_value(const VarDecl *declaration, Node *value);
    Node *named_place(const clang::ValueDecl *declaration, SourceLocation user);
    Node *named_constant(const clang::ValueDecl *declaration, SourceLocation user);
    Node *captured(const FieldDecl *field, Position position);
    Node *this_pointer(Position position);

    // functions.cpp
    void read_attributes(const FunctionDecl *definition, Function *function);
    void declare_parameters(const FunctionDecl *definition, Function *function);
    void translate_body(const Pending &job);
    void bind_parameters(const Pending &job);
    void initialise_members(const clang::CXXConstructorDecl *constructor, Node *body);
    void destroy_members_later(const clang::CXXDestructorDecl *destructor);
    Node *for_each_element(Node *array, uint64_t first, Node *source, bool is_backward,
                           llvm::function_ref<Node *(Node *element, Node *source)> body);

    // values.cpp
    Node *value(const Expr *expression);
    Node *value_of_kind(const Expr *expression);
    Node *load(const Expr *expression);
    Node *discard(const Expr *expression);
    Node *condition(const Expr *expression);
    Node *conditionally(llvm::function_ref<Node *()> translate);
    Node *choose(const clang::ConditionalOperator *choice, llvm::function_ref<Node *(const Expr *)> translate);
    Node *convert(const clang::CastExpr *cast);
    Node *convert_scalar(Node *operand, QualType from, QualType to, SourceLocation user);
    Node *convert_class_pointer(const clang::CastExpr *cast);
    Node *statement_value(const clang::StmtExpr *expression);
    Node *bit_cast(const clang::CastExpr *cast);
    // The expression that this one only wraps, or NULL.
    static const Expr *wrapped(const Expr *expression);

    // operators.cpp
    Node *unary(const clang::UnaryOperator *expression);
    Node *binary(const clang::BinaryOperator *expression);
    Node *three_way(const clang::BinaryOperator *expression);
    Node *arithmetic(Operator op, Node *left, Node *right, QualType type, SourceLocation user);
    // An assignment, a compound one, or a prefix ++ or --, with its new value as the result. NULL for anything else.
    Node *change(const Expr *expression);
    Node *update(Operator op, const Expr *target, Node *operand, QualType computed);
    Node *index_value(const Expr *expression);

    // int128.cpp
    const Type *wide_type(SourceLocation user);
    Node *wide_call(const llvm::Twine &name, std::initializer_list<Node *> arguments, SourceLocation user);
    Node *wide_constant(const llvm::APSInt &value, SourceLocation user);
    Node *wide_convert(Node *operand, QualType from, QualType to, SourceLocation user);
    Node *wide_arithmetic(Operator op, Node *left, Node *right, QualType type, SourceLocation user);
    Node *wide_update(Operator op, const Expr *target, Node *operand, QualType computed, bool gives_old_value);
    static bool is_wide(QualType type);

    // places.cpp
    Node *place(const Expr *expression);
    Node *place_of_kind(const Expr *expression);
    Node *member(const clang::MemberExpr *expression);
    Node *member_of(const Expr *object, bool is_pointer, const FieldDecl *field);
    Node *member_by_pointer(const clang::BinaryOperator *expression);
    Node *changed_place(Node *change);
    Node *cast_place(const clang::CastExpr *cast);
    Node *materialise(const Expr *expression, const clang::MaterializeTemporaryExpr *temporary = nullptr);
    Node *bind_reference(const Expr *expression, const Type *pointer);

    // calls.cpp
    Node *call(const clang::CallExpr *expression, Node *result = nullptr);
    Node *call_function(const FunctionDecl *callee, Node *object, ArrayRef<const Expr *> arguments, SourceLocation user,
                        Node *result = nullptr, Node *last = nullptr);
    Node *argument(const Expr *expression, QualType parameter);
    Node *object_pointer(const Expr *object, bool is_pointer);
    Node *special_call(const clang::CallExpr *expression);
    Node *trivial_assignment(const clang::CallExpr *expression);
    void evaluate_right_to_left(Node *call, Node *&effects);
    const FunctionDecl *named_function(const Expr *expression);

    // builtins.cpp
    bool find_builtin(const clang::ValueDecl *declaration, Node *call);
    void check_roles(const Node *call, ArrayRef<const Expr *> arguments, SourceLocation user) const;
    Node *translate_assembly(const clang::GCCAsmStmt *assembly);

    // initialisers.cpp
    bool needs_place(const Expr *expression);
    Node *initialise(Node *target, const Expr *expression, Extent extent = Extent::WHOLE);
    Node *initialise_field(Node *object, const FieldDecl *field, const Expr *expression, bool is_in_list);
    Node *store(Node *target, Node *value, QualType type, Extent extent = Extent::WHOLE);
    Node *construct(Node *target, const clang::CXXConstructExpr *construction, Extent extent);
    Node *construct_inherited(Node *target, const clang::CXXInheritedCtorInitExpr *construction);
    Node *constructed_value(const clang::CXXConstructExpr *construction);
    Node *aggregate(const Expr *list);
    Node *initialise_record(Node *target, const Expr *list, Extent extent);
    Node *initialise_array(Node *target, const Expr *list);
    Node *copy_array(Node *target, const clang::ArrayInitLoopExpr *loop);
    Node *field_value(const FieldDecl *field, const Expr *expression);

    // cleanups.cpp
    Node *destroy(Node *object, QualType type, SourceLocation user);
    void destroy_temporary_later(Node *object, QualType type, SourceLocation user, bool is_extended, Node *&effects);
    Node *full_expression(bool keeps_value, llvm::function_ref<Node *()> translate);
    void run_cleanups(size_t down_to, Node *block, const VarDecl *spared = nullptr);
    void run_cleanups_for(const clang::GotoStmt *jump, Node *block);
    void in_scope(const Stmt *scope, Node *block, llvm::function_ref<void()> translate);

    // statements.cpp
    void translate(const Stmt *statement, Node *block);
    Node *block_of(const Stmt *statement);
    void with_head(const Stmt *whole, const Stmt *first, const VarDecl *variable, Node *block,
                   llvm::function_ref<void(Node *)> translate);
    void translate_if(const clang::IfStmt *statement, Node *block);
    void translate_switch(const clang::SwitchStmt *statement, Node *block);
    void translate_loop(const Stmt *loop, uint32_t unroll, Node *block);
    Node *plain_loop(const Stmt *loop, const VarDecl *variable, const Expr *test, const Expr *step, const Stmt *first,
                     const Stmt *body);
    uint32_t unroll_count(const clang::AttributedStmt *statement);
    void translate_return(const clang::ReturnStmt *statement, Node *block);
    const Stmt *translate_labels(const Stmt *labelled, Node *block);
    void translate_jump(const Stmt *jump, Node *block);
    Node *jump_point(NodeKind kind, const clang::LabelDecl *label, SourceLocation location);
};

// kernels.cpp. Translates the kernels that were asked for, and all that they reach.
void translate_kernels(Unit &unit, const Faults &faults);
// Reports it, and stops.
[[noreturn]] void report_refusal(Unit &unit, const Faults &faults, const Refusal &refusal);

} // namespace front

#endif
