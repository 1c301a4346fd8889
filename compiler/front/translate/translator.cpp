// Refusals, and the small steps from which the other files build their trees.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

// Each level of the source may become several of the IR.
enum { MAX_SOURCE_DEPTH = MAX_TREE_DEPTH / 2 };

const struct {
    Stmt::StmtClass kind;
    const char *what;
} left_out[] = {
    {Stmt::CXXNewExprClass, "'new' is"},
    {Stmt::CXXDeleteExprClass, "'delete' is"},
    {Stmt::CXXThrowExprClass, "exceptions ('throw') are"},
    {Stmt::CXXTryStmtClass, "exceptions ('try') are"},
    {Stmt::CXXTypeidExprClass, "'typeid' is"},
    {Stmt::CXXDynamicCastExprClass, "'dynamic_cast' is"},
    {Stmt::StmtExprClass, "statement expressions with loops, branches, arrays or destructors are"},
    {Stmt::BinaryConditionalOperatorClass, "'?:' with no middle operand is"},
    {Stmt::AddrLabelExprClass, "the address of a label is"},
    {Stmt::IndirectGotoStmtClass, "computed 'goto' is"},
    {Stmt::ImaginaryLiteralClass, "complex numbers are"},
    {Stmt::VAArgExprClass, "functions with a variable number of arguments are"},
    {Stmt::AtomicExprClass, "the host compiler's __atomic builtins are"},
    {Stmt::CoroutineBodyStmtClass, "coroutines are"},
    {Stmt::RecoveryExprClass, "code that depends on a declaration that does not compile is"},
};

} // namespace

Translator::Descent::Descent(Translator &translator, SourceLocation location) : translator(translator) {
    if (translator.depth == MAX_SOURCE_DEPTH)
        translator.refuse(location, "the code nests deeper than the limit of " + llvm::Twine(int(MAX_SOURCE_DEPTH)) +
                                        " levels; split it into smaller statements");
    translator.depth++;
}

void Translator::refuse(SourceLocation location, const llvm::Twine &text) const {
    bool is_users = location.isValid() && !is_in_library(unit, location);
    throw Refusal{is_users || !frame ? location : frame->blame, text.str()};
}

void Translator::refuse_construct(const Stmt *construct) const {
    const auto *expression = dyn_cast<Expr>(construct);
    SourceLocation location = expression ? expression->getExprLoc() : construct->getBeginLoc();
    for (const auto &row : left_out)
        if (row.kind == construct->getStmtClass()) refuse(location, llvm::Twine(row.what) + " not supported");
    refuse(location,
           expression ? "this kind of expression is not supported" : "this kind of statement is not supported");
}

void Translator::check_sound(const clang::Decl *declaration, SourceLocation user) const {
    if (is_in_library(unit, user) && frame) user = frame->blame;
    if (const Fault *fault = faults.of(declaration)) throw Refusal{user, "", fault};
    if (declaration->isInvalidDecl()) refuse(user, "this depends on a declaration that does not compile");
    // kjit's headers declare some things only in order to say why they are refused.
    if (const auto *mark = find_mark(declaration, "kjit.refused."))
        refuse(user.isValid() ? user : declaration->getLocation(),
               mark->getAnnotation().drop_front(strlen("kjit.refused.")));
}

bool Translator::can_import(const clang::NamedDecl *declaration) const {
    return unit.request().is_object && declaration->isExternallyVisible() &&
           !is_in_library(unit, declaration->getLocation());
}

const char *Translator::keep(const llvm::Twine &text) const { return arena_string(module->arena, text.str().c_str()); }

std::string Translator::spelling(QualType type) const {
    clang::PrintingPolicy policy = ast.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    policy.SuppressUnwrittenScope = true;
    return type.getCanonicalType().getAsString(policy);
}

Node *Translator::make(NodeKind kind, const Type *type, Position position,
                       std::initializer_list<Node *> children) const {
    return node_make(module, kind, type, position, children.begin(), children.size());
}

Node *Translator::statement(NodeKind kind, Position position, std::initializer_list<Node *> children) const {
    return make(kind, scalar(TYPE_VOID), position, children);
}

Node *Translator::number(TypeKind kind, uint64_t value, Position position) const {
    return build_integer(module, scalar(kind), value, position);
}

Node *Translator::nothing(Position position) const {
    return statement(NODE_CONVERT, position, {number(TYPE_INT, 0, position)});
}

Node *Translator::then(Node *first, Node *second) const { return second ? build_comma(module, first, second) : first; }

Node *Translator::as_void(Node *effects, Position position) const {
    return effects ? build_convert(module, effects, scalar(TYPE_VOID)) : nothing(position);
}

Variable *Translator::new_temporary(const Type *type, Position position, const char *name) {
    if (type->kind == TYPE_OPAQUE) refuse({}, "a group cannot be kept here; give it a name of its own first");
    Variable *temporary = variable_new(module, name, type, SPACE_LOCAL, position);
    LIST_ADD(module->arena, frame->temporaries, temporary);
    return temporary;
}

Node *Translator::remember(Node *value, Node *&effects) {
    Variable *temporary = new_temporary(value->type, value->position);
    effects = then(effects, build_assign(module, use(temporary, value->position), value));
    return use(temporary, value->position);
}

// A member's own address would not do, since it may be a bit-field or be misaligned.
Node *Translator::pin(Node *place, Node *&effects) {
    if (place->kind == NODE_VARIABLE || place->kind == NODE_STRING) return place;
    if (place->kind == NODE_MEMBER && node_is_place(place))
        return build_member(module, pin(OBJECT(place), effects), place->field);
    return build_dereference(module, remember(address_of(place), effects));
}

Node *Translator::after(Node *effects, Node *place) const {
    if (!effects) return place;
    if (place->kind == NODE_MEMBER) return build_member(module, after(effects, OBJECT(place)), place->field);
    if (!node_is_place(place)) return then(effects, place);
    return build_dereference(module, then(effects, build_address(module, place)));
}

// threadIdx and its kin have no storage until they need it.
Node *Translator::address_of(Node *place) {
    if (node_is_place(place)) return build_address(module, place);
    Node *effects = nullptr, *kept = remember(place, effects);
    return then(effects, build_address(module, kept));
}

Node *Translator::displace(Node *pointer, const Type *type, int64_t offset) const {
    if (offset) {
        pointer = build_convert(module, pointer, type_pointer(module, scalar(TYPE_CHAR), type->qualifiers));
        pointer = build_binary(module, OP_ADD, pointer, number(TYPE_LONG, offset, pointer->position));
    }
    return build_convert(module, pointer, type);
}

Node *Translator::reinterpret(Node *place, const Type *type, unsigned qualifiers, int64_t offset) {
    return build_dereference(module, displace(address_of(place), type_pointer(module, type, qualifiers), offset));
}

} // namespace front
