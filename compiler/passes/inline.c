// NVRTC inlines too, but only after coarsening has had to see the indices and the accesses.
//
//     y[thread_number()] = 0;        y[blockIdx.x * blockDim.x + threadIdx.x] = 0;
#include "compiler/ir/build.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { ROUNDS = 4, LARGEST_CALLEE = 200, LARGEST_KERNEL = 2000 };

typedef struct {
    Module *module;
    const Use *uses;
    const Node *call;
    uint32_t size;
} Inliner;

static bool is_jump(const Node *node) { return node->kind == NODE_RETURN || node->kind == NODE_LABEL; }

// A function of floats alone tells coarsening nothing.
static bool is_worth_inlining(const Inliner *inliner, const Node *call) {
    if (!call || call->kind != NODE_CALL || call->function->inlining == INLINE_NEVER || inliner->size > LARGEST_KERNEL)
        return false;
    const NodeList *statements = &call->function->body->children;
    bool matters = type_is_integer(call->type) || call->type->kind == TYPE_POINTER || call->type->kind == TYPE_VOID;
    LIST_EACH (argument, call->children) matters |= (*argument)->type->kind == TYPE_POINTER;
    for (uint32_t i = 0; i < statements->count; i++)
        if (tree_contains(statements->items[i], is_jump) &&
            (i + 1 < statements->count || statements->items[i]->kind != NODE_RETURN))
            return false;
    return matters && statements->count && tree_size(call->function->body) <= LARGEST_CALLEE;
}

static Node *substitute(void *data, Node *node) {
    const Inliner *inliner = data;
    const VariableList *parameters = &inliner->call->function->parameters;
    if (node->kind == NODE_DEREFERENCE) return build_dereference(inliner->module, POINTER(node));
    for (uint32_t i = 0; node->kind == NODE_VARIABLE && i < parameters->count; i++)
        if (parameters->items[i] == node->variable) return node_clone(inliner->module, ARGUMENT(inliner->call, i));
    return node;
}

// For `return expression;` alone, where neither it nor an argument changes anything.
static Node *inline_expression(void *data, Node *call) {
    Inliner *inliner = data;
    if (!is_worth_inlining(inliner, call)) return call;
    const Function *callee = call->function;
    const Node *only = CHILD(callee->body, 0);
    if (only->kind != NODE_RETURN || !RETURNED(only) || has_side_effects(RETURNED(only))) return call;
    for (uint32_t i = 0; i < call->children.count; i++)
        if (has_side_effects(ARGUMENT(call, i)) || !use_is_fixed(&inliner->uses[callee->parameters.items[i]->id]))
            return call;
    inliner->call = call;
    Node *value = rewrite(node_clone(inliner->module, RETURNED(only)), substitute, inliner);
    inliner->size += tree_size(value);
    return value;
}

// Appends the callee's statements to `block`, and returns its result, if any.
static Node *expand(Inliner *inliner, const Node *call, Node *block) {
    Module *module = inliner->module;
    Map renames = {0};
    for (uint32_t i = 0; i < call->children.count; i++) {
        Variable *parameter = variable_rename(module, &renames, call->function->parameters.items[i]);
        node_append(module, block, build_declare(module, parameter, ARGUMENT(call, i)));
    }
    inliner->size += tree_size(call->function->body);
    LIST_EACH (statement, call->function->body->children) {
        Node *copy = tree_copy(module, &renames, *statement);
        if (copy->kind == NODE_RETURN) return RETURNED(copy);
        node_append(module, block, copy);
    }
    return NULL;
}

// What is left of a statement whose value, such as the reference that an operator returns, nobody uses.
static Node *discarded(Node *statement) {
    if (statement->kind == NODE_DEREFERENCE && POINTER(statement)->kind == NODE_CALL && !place_qualifiers(statement))
        return POINTER(statement);
    return statement->kind == NODE_COMMA && RIGHT(statement)->kind == NODE_VARIABLE ? discarded(LEFT(statement))
                                                                                    : statement;
}

// For a call that is a whole statement, or a declaration's whole value.
static Node *inline_statements(void *data, Node *block) {
    Inliner *inliner = data;
    if (block->kind != NODE_BLOCK) return block;
    Node *expanded = node_statement(inliner->module, NODE_BLOCK, block->position);
    LIST_EACH (each, block->children) {
        Node *statement = discarded(*each), **call = statement->kind == NODE_DECLARE ? &INITIAL(statement) : &statement;
        if (is_worth_inlining(inliner, *call)) *call = expand(inliner, *call, expanded);
        if (statement) node_append(inliner->module, expanded, discarded(statement));
    }
    return expanded;
}

static bool is_entry_point(const Node *node) { return node->kind == NODE_LABEL || node->kind == NODE_CASE; }

void pass_inline(Compilation *compilation) {
    Module *module = compilation->module;
    if (compilation->request->assumptions->rewrite != REWRITE_COARSEN) return;
    Function *kernel = variant_kernel(compilation);
    Inliner inliner = {module, uses_in_module(module), NULL, tree_size(kernel->body)};
    for (int round = 0; round < ROUNDS; round++) {
        LIST_EACH (function, module->functions) rewrite((*function)->body, inline_expression, &inliner);
        // A jump may not pass over the declarations that this adds.
        if (!tree_contains(kernel->body, is_entry_point))
            kernel->body = rewrite(kernel->body, inline_statements, &inliner);
    }
}
