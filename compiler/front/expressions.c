#include "compiler/front/translator.h"
#include "compiler/ir/walk.h"

#include <string.h>

static const Operator binary_operators[CXBinaryOperator_Comma + 1] = {
    [CXBinaryOperator_Mul] = OP_MULTIPLY,
    [CXBinaryOperator_Div] = OP_DIVIDE,
    [CXBinaryOperator_Rem] = OP_REMAINDER,
    [CXBinaryOperator_Add] = OP_ADD,
    [CXBinaryOperator_Sub] = OP_SUBTRACT,
    [CXBinaryOperator_Shl] = OP_SHIFT_LEFT,
    [CXBinaryOperator_Shr] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_LT] = OP_LESS,
    [CXBinaryOperator_GT] = OP_GREATER,
    [CXBinaryOperator_LE] = OP_LESS_EQUAL,
    [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
    [CXBinaryOperator_EQ] = OP_EQUAL,
    [CXBinaryOperator_NE] = OP_NOT_EQUAL,
    [CXBinaryOperator_And] = OP_BIT_AND,
    [CXBinaryOperator_Xor] = OP_BIT_XOR,
    [CXBinaryOperator_Or] = OP_BIT_OR,
    [CXBinaryOperator_LAnd] = OP_AND,
    [CXBinaryOperator_LOr] = OP_OR,
    [CXBinaryOperator_MulAssign] = OP_MULTIPLY,
    [CXBinaryOperator_DivAssign] = OP_DIVIDE,
    [CXBinaryOperator_RemAssign] = OP_REMAINDER,
    [CXBinaryOperator_AddAssign] = OP_ADD,
    [CXBinaryOperator_SubAssign] = OP_SUBTRACT,
    [CXBinaryOperator_ShlAssign] = OP_SHIFT_LEFT,
    [CXBinaryOperator_ShrAssign] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_AndAssign] = OP_BIT_AND,
    [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
    [CXBinaryOperator_OrAssign] = OP_BIT_OR,
};

static Node *constant(Translator *t, CXCursor cursor) {
    const Type *type = cursor_type(t, cursor);
    Node *literal = evaluate(t, cursor, type);
    if (!literal) refuse_construct(t, cursor);
    return literal;
}

// libclang reports a parameter written `float a[]`, and whatever takes its type, as the array that it is not.
static const Type *value_type(Translator *t, CXCursor cursor, const Node *operand) {
    const Type *type = cursor_type(t, cursor);
    if (type->kind != TYPE_ARRAY || operand->type->kind == TYPE_ARRAY) return type;
    return type_pointer(t->module, type->target, qualifiers_of(clang_getCursorType(cursor)));
}

static Node *self(Translator *t, CXCursor cursor) {
    if (!t->self) REFUSE_AT(t, cursor, "'this' is not available here");
    Node *pointer = node_clone(t->module, t->self);
    pointer->position = position_at(t, cursor);
    return as_copy(t, pointer);
}

static Node *named(Translator *t, CXCursor cursor, CXCursor declaration) {
    switch (declaration.kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl: return refer_to_variable(t, declaration, cursor);
    case CXCursor_EnumConstantDecl:
        return build_integer(t->module, cursor_type(t, cursor), (uint64_t)clang_getEnumConstantDeclValue(declaration),
                             position_at(t, cursor));
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod: REFUSE_AT(t, cursor, "function pointers are not supported");
    default: return constant(t, cursor); // a template's argument
    }
}

Node *member_object(Translator *t, CXCursor member) {
    CursorList children = children_of(t, member);
    LIST_EACH (child, children) {
        // With an implicit `this`, the only expressions here are template arguments.
        if (!clang_isExpression(child->kind) || type_is_number(cursor_type(t, *child))) continue;
        Node *object = translate_expression(t, *child);
        return object->type->kind == TYPE_POINTER ? build_dereference(t->module, object) : object;
    }
    return build_dereference(t->module, self(t, member));
}

static Node *member(Translator *t, CXCursor cursor) {
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind != CXCursor_FieldDecl) return with_object_effects(t, cursor, named(t, cursor, declaration));
    Node *field = select_field(t, member_object(t, cursor), declaration);
    return is_reference(t, clang_getCursorType(declaration)) ? build_dereference(t->module, field) : field;
}

Node *with_object_effects(Translator *t, CXCursor member, Node *value) {
    CursorList children = children_of(t, member);
    if (member.kind != CXCursor_MemberRefExpr || !children.count || !clang_isExpression(children.items[0].kind))
        return value;
    Node *object = translate_expression(t, children.items[0]);
    return has_side_effects(object)
               ? build_comma(t->module, coerce(t, object, type_scalar(t->module, TYPE_VOID)), value)
               : value;
}

static Node *unary(Translator *t, CXCursor cursor) {
    Module *module = t->module;
    Node *operand = translate_expression(t, last_child(t, cursor));
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    Operator step = kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PostInc ? OP_ADD : OP_SUBTRACT;
    switch (kind) {
    case CXUnaryOperator_Minus:
        if (operand->kind == NODE_INTEGER)
            return build_integer(module, operand->type, -operand->integer, operand->position);
        if (operand->kind == NODE_REAL) return build_real(module, operand->type, -operand->real, operand->position);
        return build_unary(module, OP_NEGATE, operand);
    case CXUnaryOperator_Not: return build_unary(module, OP_COMPLEMENT, operand);
    case CXUnaryOperator_LNot: return build_unary(module, OP_NOT, operand);
    case CXUnaryOperator_Plus: return as_copy(t, operand);
    case CXUnaryOperator_Extension: return operand;
    case CXUnaryOperator_Deref: return build_dereference(module, operand);
    case CXUnaryOperator_AddrOf: return as_copy(t, build_address(module, as_place(t, operand)));
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec:
        return build_update(module, step, as_place(t, operand),
                            build_integer(module, type_scalar(module, TYPE_INT), 1, operand->position));
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec: {
        Node *node = NODE_OF(module, NODE_POSTFIX, operand->type, operand->position, as_place(t, operand));
        node->op = step;
        return node;
    }
    default: refuse_construct(t, cursor);
    }
}

static Node *binary(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (children.count != 2 || kind > CXBinaryOperator_Comma) refuse_construct(t, cursor);
    Node *left = translate_expression(t, children.items[0]), *right = translate_expression(t, children.items[1]);
    if (kind == CXBinaryOperator_Comma) return build_comma(t->module, left, right);
    if (kind == CXBinaryOperator_Assign)
        return build_assign(t->module, as_place(t, left), coerce(t, right, left->type));
    Operator op = binary_operators[kind];
    if (!op) refuse_construct(t, cursor);
    if (cursor.kind == CXCursor_CompoundAssignOperator) return build_update(t->module, op, as_place(t, left), right);
    return build_binary(t->module, op, left, right);
}

static Node *subscript(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    if (children.count != 2) refuse_construct(t, cursor);
    Node *left = translate_expression(t, children.items[0]), *right = translate_expression(t, children.items[1]);
    // clang leaves a temporary array undecayed.
    if (left->type->kind == TYPE_ARRAY) left = build_decay(t->module, as_place(t, left));
    if (left->type->kind == TYPE_POINTER) return build_index(t->module, left, right);
    if (right->type->kind != TYPE_POINTER) refuse_construct(t, cursor);
    return build_dereference(t->module, build_binary(t->module, OP_ADD, left, right));
}

static Node *conditional(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    if (children.count != 3) refuse_construct(t, cursor);
    Node *condition = translate_expression(t, children.items[0]), *chosen = translate_expression(t, children.items[1]);
    return build_select(t->module, condition, chosen,
                        coerce(t, translate_expression(t, children.items[2]), chosen->type));
}

// libclang gives (T &)x the type T. What tells it from (T)x is that x is never converted to a value.
static bool casts_to_reference(Translator *t, CXCursor cast, CXCursor operand, const Node *value, const Type *type) {
    if (type->kind == TYPE_VOID || !is_lvalue(t, value)) return false;
    while (operand.kind == CXCursor_ParenExpr) operand = last_child(t, operand);
    if (operand.kind != CXCursor_UnexposedExpr) return operand.kind != CXCursor_InitListExpr;
    // Only a qualifier was added on the way, and a scalar value has none.
    return value->type == type && (!type_is_scalar(type) || qualifiers_of(clang_getCursorType(cast)));
}

static Node *cast(Translator *t, CXCursor cursor) {
    Module *module = t->module;
    CXCursor operand = last_child(t, cursor);
    Node *value = translate_expression(t, operand);
    const Type *type = cursor_type(t, cursor);
    if (type->kind == TYPE_OPAQUE) return coerce(t, value, type);
    if (casts_to_reference(t, cursor, operand, value, type)) {
        const Type *pointer = type_pointer(module, type, qualifiers_of(clang_getCursorType(cursor)));
        return build_dereference(module, build_convert(module, build_address(module, as_place(t, value)), pointer));
    }
    type = value_type(t, cursor, value);
    // Without its cast, an unsigned bit-field would promote to int.
    if (value->type == type && type_is_integer(type) && tree_contains(value, node_is_bit_field))
        return NODE_OF(module, NODE_CONVERT, type, value->position, value);
    return as_copy(t, coerce(t, value, type));
}

// Implicit conversions and wrappers span exactly their one operand. Whatever else libclang leaves unnamed must be a
// constant: offsetof, T(), a type trait.
static Node *unexposed(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    if (children.count == 1 && clang_isExpression(children.items[0].kind) &&
        clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0]))) {
        Node *operand = translate_expression(t, children.items[0]);
        const Type *type = value_type(t, cursor, operand);
        bool is_group_pointer =
            type->kind == TYPE_POINTER && type->target->kind == TYPE_OPAQUE && operand->kind == NODE_ADDRESS;
        return type->kind == TYPE_ARRAY || is_group_pointer ? operand : coerce(t, operand, type);
    }
    unsigned expressions = 0;
    LIST_EACH (child, children) expressions += clang_isExpression(child->kind);
    if (expressions == 4 && children.count == 4) REFUSE_AT(t, cursor, "'?:' with no middle operand is not supported");
    if (expressions > 1 && expressions == children.count) refuse_construct(t, cursor);
    const Type *type = cursor_type(t, cursor);
    if (!expressions && type->kind == TYPE_POINTER) return build_zero(t->module, type, position_at(t, cursor));
    return constant(t, cursor);
}

static Node *dispatch(Translator *t, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
    case CXCursor_SizeOfPackExpr: return constant(t, cursor);
    case CXCursor_GNUNullExpr:
    case CXCursor_CXXNullPtrLiteralExpr: return build_zero(t->module, cursor_type(t, cursor), position_at(t, cursor));
    case CXCursor_StringLiteral: return translate_string(t, cursor);
    case CXCursor_ParenExpr: return translate_expression(t, last_child(t, cursor));
    case CXCursor_DeclRefExpr: return named(t, cursor, clang_getCursorReferenced(cursor));
    case CXCursor_MemberRefExpr: return member(t, cursor);
    case CXCursor_CXXThisExpr: return self(t, cursor);
    case CXCursor_UnaryOperator: return unary(t, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return binary(t, cursor);
    case CXCursor_ArraySubscriptExpr: return subscript(t, cursor);
    case CXCursor_ConditionalOperator: return conditional(t, cursor);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr: return cast(t, cursor);
    case CXCursor_CallExpr: return translate_call(t, cursor);
    case CXCursor_InitListExpr: return translate_list(t, cursor, cursor_type(t, cursor));
    case CXCursor_CompoundLiteralExpr: return translate_list(t, last_child(t, cursor), cursor_type(t, cursor));
    case CXCursor_UnexposedExpr: return unexposed(t, cursor);
    default: refuse_construct(t, cursor);
    }
}

Node *translate_expression(Translator *t, CXCursor cursor) {
    descend(t, cursor);
    Node *node = dispatch(t, cursor);
    t->depth--;
    return node;
}

Node *translate_initial(Translator *t, CXCursor cursor) {
    bool may_fold = t->is_static && cursor.kind != CXCursor_InitListExpr;
    Node *literal = may_fold ? evaluate(t, cursor, cursor_type(t, cursor)) : NULL;
    return literal ? literal : translate_expression(t, cursor);
}
