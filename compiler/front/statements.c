#include "compiler/front/translator.h"

#include <string.h>

static Node *new_block(Translator *t, CXCursor cursor) {
    return node_statement(t->module, NODE_BLOCK, position_at(t, cursor));
}

static Node *block_of(Translator *t, CXCursor cursor) {
    Node *block = new_block(t, cursor);
    CursorList statements = cursor.kind == CXCursor_CompoundStmt ? children_of(t, cursor) : (CursorList){&cursor, 1, 1};
    LIST_EACH (statement, statements) translate_statement(t, *statement, block);
    return block;
}

static Node *condition(Translator *t, CXCursor cursor) {
    return coerce(t, translate_expression(t, cursor), type_scalar(t->module, TYPE_BOOL));
}

// Opens a scope for the variable of `if (int x = f())`, and takes it off the children.
static Node *declare_condition(Translator *t, CursorList *children, Node *block) {
    if (children->items[0].kind != CXCursor_VarDecl) return block;
    Node *scope = new_block(t, children->items[0]);
    node_append(t->module, block, scope);
    declare_local(t, children->items[0], scope);
    children->items++, children->count--;
    return scope;
}

static void if_statement(Translator *t, CXCursor cursor, Node *block) {
    CursorList children = children_of(t, cursor);
    block = declare_condition(t, &children, block);
    Node *test = condition(t, children.items[0]), *then = block_of(t, children.items[1]);
    Node *otherwise = children.count > 2 ? block_of(t, children.items[2]) : NULL;
    node_append(t->module, block, STATEMENT_OF(t->module, NODE_IF, position_at(t, cursor), test, then, otherwise));
}

static Node *while_loop(Translator *t, CXCursor cursor) {
    Module *module = t->module;
    Position position = position_at(t, cursor);
    CursorList children = children_of(t, cursor);
    if (children.items[0].kind != CXCursor_VarDecl) {
        Node *test = condition(t, children.items[0]);
        return STATEMENT_OF(module, NODE_LOOP, position, test, NULL, block_of(t, children.items[1]));
    }
    Node *body = new_block(t, cursor), *scope = declare_condition(t, &children, body);
    Node *leave = STATEMENT_OF(module, NODE_BLOCK, position, node_statement(module, NODE_BREAK, position));
    node_append(module, scope,
                STATEMENT_OF(module, NODE_IF, position, build_unary(module, OP_NOT, condition(t, children.items[0])),
                             leave, NULL));
    translate_statement(t, children.items[1], scope);
    return STATEMENT_OF(module, NODE_LOOP, position, NULL, NULL, body);
}

// The first part of the head goes into `scope`.
static Node *for_loop(Translator *t, CXCursor cursor, Node *scope) {
    CursorList children = children_of(t, cursor);
    LIST_EACH (child, children)
        if (child->kind == CXCursor_VarDecl)
            REFUSE_AT(t, *child, "a declaration as the condition of a 'for' is not supported");
    bool is_full = children.count == 4;
    const Printed *head =
        is_full || children.count == 1 ? &(Printed){.has_part = {is_full, is_full, is_full}} : printed_facts(t, cursor);
    if (!children.items || !head || 1u + head->has_part[0] + head->has_part[1] + head->has_part[2] != children.count)
        REFUSE_AT(t, cursor, "cannot tell which parts this 'for' has; write all three, or use 'while'");
    const CXCursor *part = children.items;
    if (head->has_part[0]) translate_statement(t, *part++, scope);
    Node *test = head->has_part[1] ? condition(t, *part++) : NULL;
    Node *step = head->has_part[2] ? translate_expression(t, *part++) : NULL;
    return STATEMENT_OF(t->module, NODE_LOOP, position_at(t, cursor), test, step, block_of(t, *part));
}

static bool is_loop(CXCursor cursor) {
    return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt || cursor.kind == CXCursor_DoStmt;
}

static void loop(Translator *t, CXCursor cursor, uint32_t unroll, Node *block) {
    Node *scope = new_block(t, cursor), *made;
    if (cursor.kind == CXCursor_DoStmt) {
        CursorList children = children_of(t, cursor);
        Node *body = block_of(t, children.items[0]);
        made = STATEMENT_OF(t->module, NODE_DO, scope->position, body, condition(t, children.items[1]));
    } else {
        made = cursor.kind == CXCursor_ForStmt ? for_loop(t, cursor, scope) : while_loop(t, cursor);
    }
    made->unroll = unroll;
    node_append(t->module, scope, made);
    node_append(t->module, block, scope->children.count == 1 ? made : scope);
}

static uint32_t unroll_count(Translator *t, CXCursor wrapper) {
    const Printed *facts = printed_facts(t, wrapper);
    const char *text = facts && facts->pragma ? facts->pragma : "unroll(?)", *operand = strchr(text, '(');
    uint64_t count;
    if (!text[0]) return UNROLL_UNSTATED;
    if (strstr(text, "nounroll") || strstr(text, "(disable)")) return 1;
    if (!operand || strstr(text, "(enable)") || strstr(text, "(full)")) return UNROLL_FULLY;
    if (evaluate_text(t, operand, &count) && count <= INT32_MAX) return count ? (uint32_t)count : 1;
    report(t->compilation, KJIT_SEVERITY_WARNING, position_at(t, wrapper),
           "the count of this '#pragma unroll' is ignored; use a literal, a macro or a plain constant");
    return UNROLL_UNSTATED;
}

// A loop's pragma, or an attribute such as [[fallthrough]].
static void attributed(Translator *t, CXCursor cursor, Node *block) {
    CXCursor inner = last_child(t, cursor);
    if (is_loop(inner))
        loop(t, inner, unroll_count(t, cursor), block);
    else if (clang_isStatement(inner.kind) || clang_isExpression(inner.kind))
        translate_statement(t, inner, block);
    else
        refuse_construct(t, cursor);
}

static void switch_statement(Translator *t, CXCursor cursor, Node *block) {
    CursorList children = children_of(t, cursor);
    block = declare_condition(t, &children, block);
    Node *selector = translate_expression(t, children.items[0]);
    selector = coerce(t, selector, type_promoted(t->module, selector->type));
    const Type *outer = t->frame.selector;
    t->frame.selector = selector->type;
    node_append(t->module, block,
                STATEMENT_OF(t->module, NODE_SWITCH, position_at(t, cursor), selector, block_of(t, children.items[1])));
    t->frame.selector = outer;
}

static Node *jump_point(Translator *t, NodeKind kind, CXCursor cursor, const char *name) {
    uint32_t *label = map_get(&t->frame.labels, bytes_of(name));
    if (!label) {
        label = ARENA_NEW(t->arena, uint32_t);
        *label = t->frame.function->label_count++;
        map_put(t->arena, &t->frame.labels, bytes_of(name), label);
    }
    Node *node = node_statement(t->module, kind, position_at(t, cursor));
    node->label = *label;
    return node;
}

static Node *case_label(Translator *t, CXCursor cursor) {
    CursorList children = children_of(t, cursor);
    Position position = position_at(t, cursor);
    if (children.count > 2) REFUSE_AT(t, cursor, "a range in a 'case' is not supported");
    Node *value =
        cursor.kind == CXCursor_CaseStmt
            ? build_integer(t->module, t->frame.selector, evaluate_integer(t, children.items[0], "a case"), position)
            : NULL;
    return STATEMENT_OF(t->module, NODE_CASE, position, value);
}

static void return_statement(Translator *t, CXCursor cursor, Node *block) {
    CursorList children = children_of(t, cursor);
    Node *value =
        children.count ? coerce_to(t, translate_expression(t, children.items[0]), t->frame.result, cursor) : NULL;
    if (value && value->type->kind == TYPE_VOID) {
        node_append(t->module, block, value);
        value = NULL;
    }
    node_append(t->module, block, STATEMENT_OF(t->module, NODE_RETURN, position_at(t, cursor), value));
}

static void declarations(Translator *t, CXCursor cursor, Node *block) {
    CursorList children = children_of(t, cursor);
    LIST_EACH (child, children) {
        if (child->kind == CXCursor_VarDecl)
            declare_local(t, *child, block);
        else if (child->kind == CXCursor_UnexposedDecl && spelling_of(t, *child)[0] == '[')
            refuse_construct(t, *child);
        // Types, aliases, prototypes and assertions have done their work in clang.
    }
}

void translate_statement(Translator *t, CXCursor cursor, Node *block) {
    Module *module = t->module;
    // A run of labels nests in clang, but not here.
    for (; cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt || cursor.kind == CXCursor_LabelStmt;
         cursor = last_child(t, cursor))
        node_append(module, block,
                    cursor.kind == CXCursor_LabelStmt ? jump_point(t, NODE_LABEL, cursor, spelling_of(t, cursor))
                                                      : case_label(t, cursor));
    descend(t, cursor);
    switch (cursor.kind) {
    case CXCursor_NullStmt: break;
    case CXCursor_CompoundStmt: node_append(module, block, block_of(t, cursor)); break;
    case CXCursor_DeclStmt: declarations(t, cursor, block); break;
    case CXCursor_IfStmt: if_statement(t, cursor, block); break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: loop(t, cursor, UNROLL_UNSTATED, block); break;
    case CXCursor_UnexposedStmt: attributed(t, cursor, block); break;
    case CXCursor_SwitchStmt: switch_statement(t, cursor, block); break;
    case CXCursor_GotoStmt:
        node_append(module, block, jump_point(t, NODE_GOTO, cursor, spelling_of(t, last_child(t, cursor))));
        break;
    case CXCursor_BreakStmt:
        node_append(module, block, node_statement(module, NODE_BREAK, position_at(t, cursor)));
        break;
    case CXCursor_ContinueStmt:
        node_append(module, block, node_statement(module, NODE_CONTINUE, position_at(t, cursor)));
        break;
    case CXCursor_GCCAsmStmt: node_append(module, block, translate_assembly(t, cursor)); break;
    case CXCursor_ReturnStmt: return_statement(t, cursor, block); break;
    default: node_append(module, block, translate_expression(t, cursor));
    }
    t->depth--;
}
