// Functions. Each is translated when something first reaches it; a method takes its object as a first parameter.
#include "compiler/front/translator.h"
#include "compiler/ir/walk.h"

#include <string.h>

static CXCursor body_of(Translator *t, CXCursor definition) {
    CursorList children = children_of(t, definition);
    LIST_EACH (child, children)
        if (child->kind == CXCursor_CompoundStmt || child->kind == CXCursor_CXXTryStmt) return *child;
    return clang_getNullCursor();
}

bool has_empty_body(Translator *t, CXCursor function) {
    CXCursor definition = clang_getCursorDefinition(function), body = body_of(t, definition);
    CursorList parts = children_of(t, definition);
    LIST_EACH (part, parts)
        if (clang_isExpression(part->kind)) return false;
    return body.kind == CXCursor_CompoundStmt && !children_of(t, body).count;
}

static void read_attributes(Translator *t, CXCursor definition, Function *function) {
    CXCursor mark;
    const char *refusal = find_mark(t, definition, "kjit.refused.", NULL);
    if (refusal) REFUSE_AT(t, definition, "%s", refusal);
    function->is_kernel = has_mark(t, definition, "kjit.global");
    if (has_mark(t, definition, "kjit.forceinline")) function->inlining = INLINE_ALWAYS;
    if (has_mark(t, definition, "kjit.noinline")) function->inlining = INLINE_NEVER;
    if (!find_mark(t, definition, "kjit.launch_bounds", &mark)) return;
    CursorList bounds = children_of(t, mark);
    if (!function->is_kernel || bounds.count > COUNT_OF(function->launch_bounds))
        REFUSE_AT(t, definition, "__launch_bounds__ belongs on a kernel, and takes at most three numbers");
    for (uint32_t i = 0; i < bounds.count; i++) {
        uint64_t bound = evaluate_integer(t, bounds.items[i], "an argument of __launch_bounds__");
        if (bound > INT32_MAX) REFUSE_AT(t, bounds.items[i], "an argument of __launch_bounds__ must not be negative");
        function->launch_bounds[i] = (uint32_t)bound;
    }
}

static void make_grid_constant(Translator *t, const Function *function, Variable *parameter, CXCursor declaration) {
    if (!function->is_kernel || !clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(declaration))))
        REFUSE_AT(t, declaration, "__grid_constant__ belongs on a kernel's parameter that is const");
    parameter->is_grid_constant = true;
    parameter->qualifiers |= QUALIFIER_CONST;
}

static void declare_parameters(Translator *t, CXCursor definition, Function *function) {
    CXType signature = clang_getCanonicalType(clang_getCursorType(definition));
    if (definition.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(definition)) {
        const Type *object =
            translate_type(t, clang_getCursorType(clang_getCursorSemanticParent(definition)), definition);
        const char *spelled = type_name_of(t, signature);
        unsigned qualifiers = (clang_CXXMethod_isConst(definition) ? QUALIFIER_CONST : 0u) |
                              (strstr(strrchr(spelled, ')'), "volatile") ? QUALIFIER_VOLATILE : 0u);
        LIST_ADD(t->arena, function->parameters,
                 variable_new(t->module, "self",
                              object->kind == TYPE_OPAQUE ? object : type_pointer(t->module, object, qualifiers),
                              SPACE_LOCAL, function->position));
    }
    for (int i = 0; i < clang_getNumArgTypes(signature); i++) {
        CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)i);
        CXType type = clang_getArgType(signature, (unsigned)i);
        if (function->is_kernel && is_reference(t, type))
            REFUSE_AT(t, parameter, "a kernel's parameter cannot be a reference; pass a value or a pointer");
        Variable *variable = declare_parameter(t, parameter, type);
        if (has_mark(t, parameter, "kjit.grid_constant")) make_grid_constant(t, function, variable, parameter);
        LIST_ADD(t->arena, function->parameters, variable);
    }
}

Function *require_function(Translator *t, CXCursor declaration, Position caller) {
    Function *function = cursor_get(&t->declarations, declaration);
    if (function) return function;
    const char *name = spelling_of(t, declaration);
    CXCursor definition = clang_getCursorDefinition(declaration);
    bool has_body = !clang_Cursor_isNull(definition) && !clang_Cursor_isNull(body_of(t, definition));
    if (!has_body && unit_report_casualty(t->unit, arena_copy(t->arena, name, strcspn(name + 1, "<") + 1))) {
        if (caller.line) report(t->compilation, KJIT_SEVERITY_NOTE, caller, "a kernel reaches '%s' here", name);
        compilation_stop(t->compilation, KJIT_ERROR_COMPILE);
    }
    if (!has_body)
        REFUSE(t->compilation, caller,
               "'%s' has no body here; kjit compiles one source at a time, so include its definition", name);
    if (clang_Cursor_isVariadic(definition))
        REFUSE_AT(t, definition, "functions with a variable number of arguments are not supported");
    function = function_new(t->module, name, position_at(t, definition));
    cursor_put(t, &t->declarations, declaration, function);
    function->result =
        translate_type(t, clang_getResultType(clang_getCanonicalType(clang_getCursorType(definition))), definition);
    read_attributes(t, definition, function);
    if (function->is_kernel && function->result->kind != TYPE_VOID)
        REFUSE_AT(t, definition, "a kernel must return void; write its result through a pointer");
    declare_parameters(t, definition, function);
    LIST_ADD(t->arena, t->pending, ((Pending){function, definition}));
    return function;
}

typedef struct {
    Translator *t;
    VariableList found;
} Temporaries;

static void find_temporary(void *data, Node *node) {
    Temporaries *temporaries = data;
    if (node->kind != NODE_VARIABLE || trait_of(temporaries->t, node->variable) != TRAIT_TEMPORARY) return;
    set_trait(temporaries->t, node->variable, 0);
    LIST_ADD(temporaries->t->arena, temporaries->found, node->variable);
}

void declare_temporaries(Translator *t, Function *function) {
    Temporaries temporaries = {.t = t};
    walk(function->body, find_temporary, &temporaries);
    function_declare_first(t->module, function, temporaries.found);
}

static void translate_body(Translator *t, Pending pending) {
    Function *function = pending.function;
    CXCursor definition = pending.definition, body = body_of(t, definition);
    t->frame = (Frame){.function = function,
                       .definition = definition,
                       .result = clang_getResultType(clang_getCanonicalType(clang_getCursorType(definition)))};
    bool is_method = (int)function->parameters.count > clang_Cursor_getNumArguments(definition);
    t->self = is_method ? build_variable(t->module, function->parameters.items[0], function->position) : NULL;
    if (t->self && t->self->type->kind == TYPE_OPAQUE) t->self = build_address(t->module, t->self);
    function->body = node_statement(t->module, NODE_BLOCK, position_at(t, body));
    if (body.kind != CXCursor_CompoundStmt) refuse_construct(t, body);
    if (definition.kind == CXCursor_Constructor) initialize_members(t, function->body);
    CursorList statements = children_of(t, body);
    LIST_EACH (statement, statements) translate_statement(t, *statement, function->body);
    declare_temporaries(t, function);
}

static bool is_own_address(const Node *node) {
    if (node->kind == NODE_CONVERT || node->kind == NODE_BINARY)
        return node->type->kind == TYPE_POINTER && is_own_address(CHILD(node, 0));
    if (node->kind != NODE_ADDRESS && node->kind != NODE_DECAY)
        return node->kind == NODE_VARIABLE && strcmp(node->variable->name, "self") == 0;
    for (node = CHILD(node, 0); node->kind == NODE_MEMBER;) node = CHILD(node, 0);
    return node->children.count && is_own_address(CHILD(node, 0));
}

static bool stores_own_address(const Node *node) { return node->kind == NODE_ASSIGN && is_own_address(CHILD(node, 1)); }

static bool holds_type(const Type *whole, const Type *part) {
    while (whole->kind == TYPE_ARRAY) whole = whole->target;
    LIST_EACH (field, whole->fields)
        if (holds_type(field->type, part)) return true;
    return whole == part;
}

// Passing or returning a struct moves its bits, which C++ would not do to a class with its own copy constructor.
static void refuse_moves_of(Translator *t, const Type *type) {
    LIST_EACH (each, t->module->functions) {
        bool moves = holds_type((*each)->result, type);
        LIST_EACH (parameter, (*each)->parameters) moves |= holds_type((*parameter)->type, type);
        if (moves)
            REFUSE(t->compilation, (*each)->position,
                   "'%s' keeps its own address, so passing or returning it by value is not supported; use a reference",
                   type->name);
    }
}

void translate_pending(Translator *t) {
    for (uint32_t i = 0; i < t->pending.count; i++) translate_body(t, t->pending.items[i]);
    LIST_EACH (pending, t->pending) {
        const Type *type = pending->definition.kind == CXCursor_Constructor
                               ? pending->function->parameters.items[0]->type->target
                               : NULL;
        const Record *record = type ? record_of(t, type) : NULL;
        if (record && record->has_copy_constructor && tree_contains(pending->function->body, stores_own_address))
            refuse_moves_of(t, type);
    }
}
