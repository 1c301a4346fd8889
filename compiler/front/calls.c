// Calls of functions, methods, operators and builtins.
#include "compiler/front/translator.h"

#include <stdlib.h>
#include <string.h>

bool builtin_of(Translator *t, CXCursor declaration, BuiltinId *builtin, uint32_t *constant) {
    CXCursor mark;
    const char *number = find_mark(t, declaration, "kjit.builtin.", &mark);
    *constant = 0;
    if (!number) {
        const char *name = spelling_of(t, declaration);
        for (*builtin = 0; starts_with(name, "__builtin_") && *builtin < BUILTIN_COUNT; ++*builtin)
            if (builtins[*builtin].scope == SCOPE_CLANG && strcmp(builtins[*builtin].name, name) == 0) return true;
        return false;
    }
    *builtin = (BuiltinId)strtoul(number, NULL, 10);
    CursorList arguments = children_of(t, mark);
    if (arguments.count) *constant = (uint32_t)evaluate_integer(t, arguments.items[0], "a builtin's template argument");
    // A program may give a builtin a body of its own, as many do for old architectures.
    return *builtin < BUILTIN_COUNT && clang_Cursor_isNull(clang_getCursorDefinition(declaration));
}

static const char *role_problem(char role, const Type *type, uint32_t constant) {
    bool is_pointer = type->kind == TYPE_POINTER;
    if (role == 'g' && type->kind != TYPE_OPAQUE) return "a group, such as cg::this_thread_block(),";
    if (role == 'p' && (type->kind != TYPE_OPAQUE ||
                        (type->opaque != OPAQUE_BLOCK && (type->opaque != OPAQUE_TILE || type->count < constant))))
        return "a thread block, or a tile that is no smaller,";
    if (role == 'w' && (type->kind != TYPE_OPAQUE || (type->opaque != OPAQUE_TILE && type->opaque != OPAQUE_COALESCED)))
        return "a tile or a coalesced group";
    if (role == 'd' && (!is_pointer || type->qualifiers & QUALIFIER_CONST))
        return "the destination, a pointer to what is not const,";
    if (role == 's' && !is_pointer) return "the source, a pointer,";
    if (role == '6' && type->target->alignment < 16) return "a pointer to a type that is aligned to 16 bytes,";
    return NULL;
}

static void check_roles(Translator *t, const Node *call) {
    const Builtin *builtin = &builtins[call->builtin];
    const char *prefix = scopes[builtin->scope].prefix;
    for (uint32_t i = 0; builtin->roles && builtin->roles[i]; i++) {
        const Node *argument = CHILD(call, i);
        const char *wanted = role_problem(builtin->roles[i], argument->type, call->constant);
        if (wanted)
            REFUSE(t->compilation, argument->position, "argument %u of %s%s must be %s but it is '%s'", i + 1, prefix,
                   builtin->name, wanted, type_spelling(t->arena, argument->type));
    }
    if (!builtin->roles || strcmp(builtin->roles, "gd-s") != 0) return;
    const Type *destination = CHILD(call, 1)->type->target, *source = CHILD(call, 3)->type->target;
    if (destination != source || !source->size)
        REFUSE(t->compilation, call->position,
               "%s%s counts elements only between pointers to one type, but these point to '%s' and '%s'", prefix,
               builtin->name, type_spelling(t->arena, destination), type_spelling(t->arena, source));
}

static Node *default_argument(Translator *t, CXCursor callee, unsigned index, Position position) {
    CXCursor value = clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(callee, index));
    if (clang_Cursor_isNull(value))
        REFUSE(t->compilation, position, "the default for argument %u of '%s' is not supported; pass it", index + 1,
               spelling_of(t, callee));
    return translate_initial(t, value);
}

static bool has_object(CXCursor callee) {
    return callee.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(callee);
}

Node *call_function(Translator *t, CXCursor callee, Node *object, NodeList values, Position position) {
    Module *module = t->module;
    CXType signature = clang_getCanonicalType(clang_getCursorType(callee)), result = clang_getResultType(signature);
    note_use(t, callee);
    Node *call = node_leaf(module, NODE_CALL, translate_type(t, result, callee), position);
    if (has_mark(t, callee, "kjit.aggregate")) {
        call->kind = NODE_AGGREGATE;
        call->type =
            translate_type(t, object ? clang_getCursorType(clang_getCursorSemanticParent(callee)) : result, callee);
    } else if (builtin_of(t, callee, &call->builtin, &call->constant)) {
        call->kind = NODE_BUILTIN;
        if (object) node_append(module, call, object);
    } else {
        call->function = require_function(t, callee, position);
        if (call->function->is_kernel)
            REFUSE(
                t->compilation, position,
                "'%s' is a kernel, and device code cannot call or launch one; move its body to a __device__ function",
                call->function->name);
        if (object && object->type->kind != TYPE_OPAQUE) object = build_address(module, as_place(t, object));
        if (object) node_append(module, call, build_convert(module, object, call->function->parameters.items[0]->type));
    }
    unsigned parameters = (unsigned)clang_getNumArgTypes(signature);
    for (unsigned i = 0; i < parameters || i < values.count; i++) {
        Node *value = i < values.count ? values.items[i] : default_argument(t, callee, i, position);
        if (i < parameters)
            value = coerce_to(t, value, clang_getArgType(signature, i), callee);
        else if (!type_is_scalar(value->type))
            REFUSE(t->compilation, value->position, "only numbers and pointers can be passed to '%s'",
                   spelling_of(t, callee));
        node_append(module, call, value);
    }
    if (call->kind == NODE_BUILTIN) check_roles(t, call);
    return is_reference(t, result) ? build_dereference(module, call) : call;
}

// A default argument has no place in the source, and neither does a conversion that wraps one.
static bool is_default_argument(Translator *t, CXCursor argument) {
    return argument.kind == CXCursor_UnexposedExpr && !position_at(t, argument).line && !children_of(t, argument).count;
}

static NodeList arguments_of(Translator *t, CXCursor call, int first) {
    NodeList values = {0};
    for (int i = first; i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, (unsigned)i);
        if (is_default_argument(t, argument)) break;
        LIST_ADD(t->arena, values, translate_initial(t, argument));
    }
    return values;
}

static Node *construction(Translator *t, CXCursor call, CXCursor constructor) {
    const Type *type = cursor_type(t, call);
    NodeList values = arguments_of(t, call, 0);
    if (type->kind == TYPE_OPAQUE && values.count == 1) return coerce(t, values.items[0], type);
    if (type->kind != TYPE_ARRAY && !clang_CXXMethod_isDefaulted(constructor))
        return construct(t, type, constructor, values, position_at(t, call));
    return values.count ? copy_object(t, values.items[0], call) : default_value(t, type, true, call);
}

static CXCursor callee_expression(Translator *t, CXCursor call) {
    CursorList children = children_of(t, call);
    if (!children.count) refuse_construct(t, call);
    CXCursor expression = children.items[0];
    while (expression.kind == CXCursor_ParenExpr || expression.kind == CXCursor_UnexposedExpr) {
        CursorList inner = children_of(t, expression);
        if (inner.count != 1) break;
        expression = inner.items[0];
    }
    return expression;
}

// `a + b` lists its object among the arguments. `a.operator+(b)` does not.
static bool is_operator_syntax(CXCursor call, CXCursor callee, CXCursor expression) {
    if (clang_Cursor_getNumArguments(call) > clang_Cursor_getNumArguments(callee)) return true;
    return expression.kind != CXCursor_MemberRefExpr;
}

static Node *plain_assignment(Translator *t, Node *object, NodeList values) {
    if (object->type->kind == TYPE_OPAQUE)
        REFUSE(t->compilation, object->position, "assigning to a group is not supported; declare a new one");
    return build_assign(t->module, as_place(t, object), values.items[0]);
}

Node *translate_call(Translator *t, CXCursor call) {
    CXCursor callee = clang_getCursorReferenced(call);
    if (callee.kind == CXCursor_Constructor) return construction(t, call, callee);
    // A copy that clang may elide names no constructor.
    if (clang_Cursor_isNull(callee) && clang_Cursor_getNumArguments(call) == 1 &&
        cursor_type(t, call)->kind >= TYPE_RECORD && children_of(t, call).count == 1)
        return copy_object(t, translate_expression(t, clang_Cursor_getArgument(call, 0)), call);
    if (callee.kind != CXCursor_FunctionDecl && callee.kind != CXCursor_CXXMethod &&
        callee.kind != CXCursor_ConversionFunction)
        REFUSE_AT(t, call,
                  callee.kind == CXCursor_Destructor ? "calling a destructor is not supported"
                                                     : "function pointers are not supported");
    Position position = position_at(t, call);
    CXCursor expression = callee_expression(t, call);

    if (!has_object(callee)) {
        BuiltinId builtin;
        uint32_t constant;
        // __builtin_inf() and its kin exist only in clang.
        if (starts_with(spelling_of(t, callee), "__builtin_") && !builtin_of(t, callee, &builtin, &constant)) {
            Node *literal = evaluate(t, call, cursor_type(t, call));
            if (literal) return literal;
        }
        Node *value = call_function(t, callee, NULL, arguments_of(t, call, 0), position);
        return callee.kind == CXCursor_CXXMethod ? with_object_effects(t, expression, value) : value;
    }
    bool is_operator = is_operator_syntax(call, callee, expression);
    Node *object =
        is_operator ? translate_expression(t, clang_Cursor_getArgument(call, 0)) : member_object(t, expression);
    NodeList values = arguments_of(t, call, is_operator);
    const Record *record = record_of(t, object->type);
    if (clang_CXXMethod_isDefaulted(callee) && values.count == 1 && !(record && record->assigns_by_member))
        return plain_assignment(t, object, values);
    return call_function(t, callee, object, values, position);
}
