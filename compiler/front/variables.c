// Variables: where each lives, and what it starts as.
#include "compiler/front/translator.h"
#include "compiler/ir/constant.h"
#include "compiler/ir/walk.h"

#include <string.h>

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t alignment_of(Translator *t, CXCursor declaration) {
    long long of_type = clang_Type_getAlignOf(clang_getCursorType(declaration));
    uint64_t alignment = of_type > 0 && !is_reference(t, clang_getCursorType(declaration)) ? (uint64_t)of_type : 1;
    if (!clang_Cursor_hasAttrs(declaration)) return alignment;
    int unexplained = 0;
    CursorList attributes = children_of(t, declaration);
    LIST_EACH (attribute, attributes) {
        unexplained += attribute->kind == CXCursor_AlignedAttr;
        if (attribute->kind != CXCursor_AnnotateAttr || strcmp(spelling_of(t, *attribute), "kjit.align") != 0) continue;
        alignment = larger(alignment, evaluate_integer(t, last_child(t, *attribute), "an alignment"));
        unexplained--;
    }
    if (unexplained <= 0) return alignment;
    for (const char *at = print_declaration(t, declaration, false); (at = strstr(at, "(aligned")); at++) {
        const char *operand = at + strlen("(aligned");
        uint64_t stated = 16; // what the attribute means with no operand
        if (*operand == '(' && !evaluate_text(t, operand, &stated))
            REFUSE_AT(t, declaration, "cannot work out this alignment; write it with __align__(N)");
        alignment = larger(alignment, stated);
    }
    return alignment;
}

static Variable *new_variable(Translator *t, CXCursor declaration, const Type *type, Space space) {
    CXType declared = clang_getCanonicalType(clang_getCursorType(declaration));
    const char *name = spelling_of(t, declaration);
    if (declaration.kind != CXCursor_ParmDecl && has_mark(t, declaration, "kjit.grid_constant"))
        REFUSE_AT(t, declaration, "__grid_constant__ belongs on a kernel's parameter that is const");
    Variable *variable = variable_new(t->module, name[0] && !strchr(name, '(') ? name : "unnamed", type, space,
                                      position_at(t, declaration));
    // Locals drop const, so that they can be set in steps.
    variable->qualifiers = qualifiers_of(declared) & (space == SPACE_LOCAL ? QUALIFIER_VOLATILE : QUALIFIER_ALL);
    variable->is_restrict = clang_isRestrictQualifiedType(declared) && type->kind == TYPE_POINTER;
    cursor_put(t, &t->declarations, declaration, variable);
    return variable;
}

Variable *declare_parameter(Translator *t, CXCursor declaration, CXType type) {
    Variable *parameter = new_variable(t, declaration, translate_type(t, type, declaration), SPACE_LOCAL);
    if (clang_getCanonicalType(clang_getCursorType(declaration)).kind != type.kind) parameter->qualifiers = 0;
    parameter->type_name = type_name_of(t, type);
    return parameter;
}

static Space space_of(Translator *t, CXCursor declaration, CXCursor user) {
    if (has_mark(t, declaration, "kjit.managed"))
        REFUSE_AT(t, declaration, "__managed__ variables are not supported; use __device__, or pass an array");
    if (has_mark(t, declaration, "kjit.shared"))
        return clang_Cursor_getStorageClass(declaration) == CX_SC_Extern ? SPACE_DYNAMIC_SHARED : SPACE_SHARED;
    if (has_mark(t, declaration, "kjit.constant")) return SPACE_CONSTANT;
    bool is_in_function = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
    if (!is_in_function && !has_mark(t, declaration, "kjit.device") &&
        !(qualifiers_of(clang_getCursorType(declaration)) & QUALIFIER_CONST))
        REFUSE_AT(t, user,
                  "'%s' is a host variable; declare it __device__, __constant__ or const, or pass it as an argument",
                  spelling_of(t, declaration));
    return SPACE_GLOBAL;
}

// `V v;` shows a constructor call, though nothing was written.
static bool is_initialized(Translator *t, CXCursor declaration, CXCursor initializer) {
    return !clang_Cursor_isNull(initializer) &&
           (initializer.kind != CXCursor_CallExpr || has_written_initializer(t, declaration));
}

static Node *first_value(Translator *t, CXCursor declaration, const Type *type) {
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    if (is_initialized(t, declaration, initializer))
        return initial_value(t, initializer, clang_getCursorType(declaration), declaration);
    CXCursor constructor = clang_getCursorReferenced(initializer);
    bool shows_constructor = constructor.kind == CXCursor_Constructor && type->kind == TYPE_RECORD &&
                             !clang_CXXMethod_isDefaulted(constructor);
    return shows_constructor && !t->is_static ? translate_expression(t, initializer)
                                              : default_value(t, type, false, declaration);
}

// The name with its namespaces. Anything more involved, such as a static in a function, goes by clang's unique name.
static const char *link_name_of(Translator *t, CXCursor declaration) {
    const char *unique = take_string(t->arena, clang_getCursorUSR(declaration)), *name = spelling_of(t, declaration);
    for (CXCursor scope = clang_getCursorSemanticParent(declaration); scope.kind != CXCursor_TranslationUnit;
         scope = clang_getCursorSemanticParent(scope)) {
        if (scope.kind != CXCursor_Namespace && scope.kind != CXCursor_LinkageSpec) return unique;
        if (scope.kind == CXCursor_Namespace && !clang_Cursor_isAnonymous(scope))
            name = arena_printf(t->arena, "%s::%s", spelling_of(t, scope), name);
    }
    return strrchr(unique, '@') && strchr(strrchr(unique, '@'), '>') ? unique : name;
}

// The statics that one macro expansion declares have the same unique name in clang.
static const char *distinct_name(Translator *t, const char *name) {
    const char *distinct = name;
    for (unsigned number = 2; map_get(&t->link_names, bytes_of(distinct)); number++)
        distinct = arena_printf(t->arena, "%s#%u", name, number);
    map_put(t->arena, &t->link_names, bytes_of(distinct), distinct);
    return distinct;
}

Variable *declare_static(Translator *t, CXCursor declaration, CXCursor user) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(definition)) declaration = definition;
    const Type *type = cursor_type(t, declaration);
    Variable *variable = new_variable(t, declaration, type, space_of(t, declaration, user));
    variable->alignment = larger(variable->alignment, alignment_of(t, declaration));
    variable->link_name = distinct_name(t, link_name_of(t, declaration));
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    if (variable->space == SPACE_DYNAMIC_SHARED) {
        if (type->kind != TYPE_ARRAY || type->count)
            REFUSE_AT(t, declaration, "an extern __shared__ variable must be an array with no size, as in 'float %s[]'",
                      variable->name);
        return variable;
    }
    if (clang_Cursor_isNull(definition) && clang_Cursor_isNull(initializer))
        REFUSE_AT(t, user, "'%s' is declared but never defined", variable->name);
    if (!type->size || type->kind == TYPE_OPAQUE)
        REFUSE_AT(t, declaration, "a variable of type '%s' is not supported here", type_spelling(t->arena, type));
    if (variable->space == SPACE_SHARED) {
        if (is_initialized(t, declaration, initializer))
            REFUSE_AT(t, declaration,
                      "a __shared__ variable cannot have an initialiser; assign to it, then call __syncthreads()");
        return variable;
    }
    bool was_static = t->is_static;
    t->is_static = true;
    variable->initial = first_value(t, declaration, type);
    t->is_static = was_static;
    if (!is_static_value(variable->initial))
        REFUSE_AT(t, declaration, "the initial value of '%s' must be made of constants, with no call of a constructor",
                  variable->name);
    return variable;
}

static bool is_runtime_input(const Node *node) {
    return node->kind == NODE_BUILTIN || node->kind == NODE_DEREFERENCE ||
           (node->kind == NODE_VARIABLE && !node->variable->is_known);
}

// clang's evaluator drops side effects, so it is trusted only where there are none, or the language requires none.
static Node *fold_constant(Translator *t, CXCursor declaration, Node *value) {
    if (qualifiers_of(clang_getCursorType(declaration)) != QUALIFIER_CONST || !type_is_number(value->type)) return NULL;
    bool is_plain = !has_side_effects(value) && !tree_contains(value, is_runtime_input);
    return is_plain || strstr(print_declaration(t, declaration, false), "constexpr ")
               ? evaluate(t, declaration, value->type)
               : NULL;
}

void declare_local(Translator *t, CXCursor declaration, Node *block) {
    Module *module = t->module;
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 || has_mark(t, declaration, "kjit.shared")) {
        // Others wait for their first use, but this one's mistakes should show even if it has none.
        if (has_mark(t, declaration, "kjit.shared") && !cursor_get(&t->declarations, declaration))
            declare_static(t, declaration, declaration);
        return;
    }
    if (has_mark(t, declaration, "kjit.constant") || has_mark(t, declaration, "kjit.device"))
        REFUSE_AT(t, declaration,
                  "a __device__ or __constant__ variable must be static, or be declared outside the function");
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    if (initializer.kind == CXCursor_LambdaExpr) refuse_construct(t, initializer);
    Variable *variable = new_variable(t, declaration, cursor_type(t, declaration), SPACE_LOCAL);
    variable->alignment = larger(variable->alignment, alignment_of(t, declaration));
    if (!variable->type->size) REFUSE_AT(t, declaration, "zero-length arrays are not supported");
    Node *value = first_value(t, declaration, variable->type);
    if (value && value->type != variable->type) {
        variable->type = value->type;
        variable->alignment = value->type->alignment;
    }
    Node *literal = value ? fold_constant(t, declaration, value) : NULL;
    if (literal) {
        value = literal;
        variable->is_known = true;
        map_put(t->arena, &t->frame.constants, bytes_of(variable->name), literal);
    }
    bool takes_steps = value && (trait_of(t, value) == TRAIT_CONSTRUCTED ||
                                 (value->type->kind == TYPE_ARRAY && value->kind != NODE_AGGREGATE));
    node_append(module, block, build_declare(module, variable, takes_steps ? NULL : value));
    if (takes_steps) node_append(module, block, store(t, build_variable(module, variable, variable->position), value));
}

Node *refer_to_variable(Translator *t, CXCursor declaration, CXCursor reference) {
    Position position = position_at(t, reference);
    CXType declared = clang_getCursorType(declaration);
    Variable *variable = cursor_get(&t->declarations, declaration);
    if (!variable) note_use(t, declaration);
    BuiltinId builtin;
    uint32_t unused;
    if (!variable && builtin_of(t, declaration, &builtin, &unused))
        return build_builtin(t->module, builtin, cursor_type(t, declaration), position);

    // A constant needs no storage. A local one is folded only for a local class, which cannot reach the variable.
    bool is_foreign_local = variable && variable->is_known &&
                            !clang_equalCursors(clang_getCursorSemanticParent(declaration), t->frame.definition);
    bool has_storage = has_mark(t, declaration, "kjit.device") || has_mark(t, declaration, "kjit.constant");
    if ((!variable || is_foreign_local) && !has_storage && qualifiers_of(declared) == QUALIFIER_CONST) {
        Node *literal = evaluate(t, reference, cursor_type(t, reference));
        if (literal) return literal;
    }
    if (!variable) variable = declare_static(t, declaration, reference);
    Node *place = build_variable(t->module, variable, position);
    return is_reference(t, declared) ? build_dereference(t->module, place) : place;
}
