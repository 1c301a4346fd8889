#include "compiler/ir/verify.h"

#include "compiler/ir/constant.h"

typedef struct {
    Module *module;
    const Function *function;
    bool *in_scope;      // by variable
    uint8_t *label_uses; // by label
    unsigned loops, depth;
    const Node *enclosing_switch, *culprit;
} Verifier;

enum { LABEL_DEFINED = 1, LABEL_WANTED = 2 };

static bool is_value(const Node *node) { return node && node_is_expression(node); }
static bool has_type(const Node *node, const Type *type) { return is_value(node) && node->type == type; }
static bool has_kind(const Node *node, TypeKind kind) { return is_value(node) && node->type->kind == kind; }
static bool is_block(const Node *node) { return node && node->kind == NODE_BLOCK; }
static bool is_promoted(const Node *node) { return type_is_promoted(node->type); }
static bool is_count(const Node *node) { return is_promoted(node) && type_is_integer(node->type); }
static bool is_writable(const Node *node) { return node_is_place(node) && !(place_qualifiers(node) & QUALIFIER_CONST); }

// `left` is given apart, since an update computes in a type that its place need not have.
static bool operands_fit(Operator op, const Type *left, const Node *right, const Type *result) {
    bool adds = op == OP_ADD || op == OP_SUBTRACT, same = left == right->type;
    switch (operator_info[op].group) {
    case GROUP_LOGIC: return same && left == result && result->kind == TYPE_BOOL;
    case GROUP_COMPARE: return same && type_is_scalar(left) && result->kind == TYPE_BOOL;
    case GROUP_SHIFT: return left == result && type_is_integer(left) && type_is_promoted(left) && is_count(right);
    case GROUP_BITS: return same && left == result && is_count(right);
    case GROUP_ARITHMETIC:
        if (left->kind == TYPE_POINTER && same) return op == OP_SUBTRACT && result->kind == TYPE_LONG;
        if (left->kind == TYPE_POINTER) return adds && left == result && is_count(right);
        if (right->type->kind == TYPE_POINTER) return op == OP_ADD && right->type == result && type_is_integer(left);
        return same && left == result && is_promoted(right);
    default: return false;
    }
}

static bool call_fits(const Node *call) {
    const Function *callee = call->function;
    if (callee->is_kernel || call->type != callee->result || call->children.count != callee->parameters.count)
        return false;
    for (uint32_t i = 0; i < call->children.count; i++)
        if (ARGUMENT(call, i)->type != callee->parameters.items[i]->type) return false;
    return true;
}

static bool aggregate_fits(const Node *node) {
    const Type *type = node->type;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_RECORD) return false;
    uint64_t most = type->kind == TYPE_ARRAY ? type->count
                    : type->is_union         ? node->field < type->fields.count
                                             : type->fields.count;
    if (node->children.count > most) return false;
    for (uint32_t i = 0; i < node->children.count; i++)
        if (CHILD(node, i) && !has_type(CHILD(node, i), aggregate_part_type(node, i))) return false;
    return true;
}

static bool expression_fits(const Verifier *verifier, const Node *node) {
    if (node->kind == NODE_AGGREGATE) return aggregate_fits(node);
    LIST_EACH (child, node->children)
        if (!is_value(*child)) return false;
    const Type *type = node->type;
    const Node *first = node->children.count ? CHILD(node, 0) : node,
               *second = node->children.count > 1 ? CHILD(node, 1) : node;
    bool through_pointer = first->type->kind == TYPE_POINTER && first->type->target == type;
    switch (node->kind) {
    case NODE_INTEGER:
        return type_is_integer(type) ? node->integer == type_wrap(type, node->integer) : type->kind == TYPE_POINTER;
    case NODE_REAL: return type_is_real(type);
    case NODE_STRING: return type->kind == TYPE_ARRAY && type->size == node->text.size + 1;
    case NODE_VARIABLE:
        return type == node->variable->type &&
               (node->variable->space != SPACE_LOCAL || verifier->in_scope[node->variable->id]);
    case NODE_DEREFERENCE: return through_pointer;
    case NODE_INDEX: return through_pointer && is_count(second);
    case NODE_MEMBER: return node->field < first->type->fields.count && member_field(node)->type == type;
    case NODE_ADDRESS:
        return node_is_place(first) && !node_is_bit_field(first) && type->kind == TYPE_POINTER &&
               type->target == first->type;
    case NODE_DECAY:
        return node_is_place(first) && has_kind(first, TYPE_ARRAY) && type->kind == TYPE_POINTER &&
               type->target == first->type->target;
    case NODE_CONVERT:
        if (type->kind == TYPE_VOID || (type_is_number(type) && type_is_number(first->type))) return true;
        return type_is_scalar(type) && type_is_scalar(first->type) && !type_is_real(type) && !type_is_real(first->type);
    case NODE_UNARY:
        return operator_info[node->op].group == GROUP_UNARY && first->type == type &&
               (node->op == OP_NOT      ? type->kind == TYPE_BOOL
                : node->op == OP_NEGATE ? is_promoted(node)
                                        : is_count(node));
    case NODE_BINARY: return operands_fit(node->op, first->type, second, type);
    case NODE_ASSIGN:
        return is_writable(first) && first->type == type && second->type == type && type->kind != TYPE_ARRAY;
    case NODE_UPDATE:
        return is_writable(first) && first->type == type && type_is_scalar(type) &&
               operands_fit(node->op, node->computed, second, node->computed);
    case NODE_POSTFIX:
        return is_writable(first) && first->type == type && type_is_scalar(type) &&
               (node->op == OP_ADD || node->op == OP_SUBTRACT);
    case NODE_SELECT: return has_kind(first, TYPE_BOOL) && second->type == type && ELSE(node)->type == type;
    case NODE_COMMA: return second->type == type;
    case NODE_CALL: return call_fits(node);
    default: return true;
    }
}

static bool mark_label(Verifier *verifier, uint32_t label, uint8_t use) {
    if (label >= verifier->function->label_count || (use & verifier->label_uses[label] & LABEL_DEFINED)) return false;
    verifier->label_uses[label] |= use;
    return true;
}

static bool statement_fits(Verifier *verifier, const Node *node) {
    const Node *first = node->children.count ? CHILD(node, 0) : NULL;
    const Node *selector = verifier->enclosing_switch ? SELECTOR(verifier->enclosing_switch) : NULL;
    switch (node->kind) {
    case NODE_BLOCK:
        LIST_EACH (child, node->children) {
            if (!*child) return false;
            if ((*child)->kind == NODE_DECLARE) verifier->in_scope[(*child)->variable->id] = false;
        }
        return true;
    case NODE_DECLARE:
        return node->variable->space == SPACE_LOCAL && node->variable->type->size &&
               (!first || has_type(first, node->variable->type));
    case NODE_IF: return has_kind(first, TYPE_BOOL) && is_block(THEN(node)) && (!ELSE(node) || is_block(ELSE(node)));
    case NODE_LOOP:
        return (!first || has_kind(first, TYPE_BOOL)) && (!LOOP_STEP(node) || is_value(LOOP_STEP(node))) &&
               is_block(LOOP_BODY(node));
    case NODE_DO: return is_block(first) && has_kind(DO_CONDITION(node), TYPE_BOOL);
    case NODE_SWITCH: return is_value(first) && is_count(first) && is_block(SWITCH_BODY(node));
    case NODE_CASE: return selector && (!first || (first->kind == NODE_INTEGER && first->type == selector->type));
    case NODE_LABEL: return mark_label(verifier, node->label, LABEL_DEFINED);
    case NODE_GOTO: return mark_label(verifier, node->label, LABEL_WANTED);
    case NODE_BREAK: return verifier->loops || selector;
    case NODE_CONTINUE: return verifier->loops;
    case NODE_ASSEMBLY:
        LIST_EACH (child, node->children)
            if (!is_value(*child)) return false;
        return first && first->kind == NODE_STRING && ASSEMBLY_CONSTRAINTS(node)->kind == NODE_STRING;
    default: return first ? has_type(first, verifier->function->result) : verifier->function->result->kind == TYPE_VOID;
    }
}

static bool verify_node(Verifier *verifier, const Node *node) {
    if (!node) return true;
    const NodeInfo *info = &node_info[node->kind];
    bool ok = node->children.count >= info->least_children && node->children.count <= info->most_children &&
              verifier->depth < MAX_TREE_DEPTH;
    unsigned is_loop = node->kind == NODE_LOOP || node->kind == NODE_DO;
    const Node *outer_switch = verifier->enclosing_switch;
    if (node->kind == NODE_DECLARE) verifier->in_scope[node->variable->id] = true;
    if (node->kind == NODE_SWITCH) verifier->enclosing_switch = node;
    verifier->loops += is_loop;
    verifier->depth++;
    for (uint32_t i = 0; ok && i < node->children.count; i++) ok = verify_node(verifier, CHILD(node, i));
    verifier->depth--;
    verifier->loops -= is_loop;
    verifier->enclosing_switch = outer_switch;
    if (ok)
        ok = node_is_expression(node) ? expression_fits(verifier, node)
                                      : verifier->function && statement_fits(verifier, node);
    if (!ok && !verifier->culprit) verifier->culprit = node;
    return ok;
}

static bool verify_function(Verifier *verifier, const Function *function) {
    verifier->function = function;
    verifier->label_uses = ARENA_ARRAY(verifier->module->arena, uint8_t, function->label_count);
    LIST_EACH (parameter, function->parameters) verifier->in_scope[(*parameter)->id] = true;
    bool ok = is_block(function->body) && verify_node(verifier, function->body);
    LIST_EACH (parameter, function->parameters) verifier->in_scope[(*parameter)->id] = false;
    for (uint32_t label = 0; label < function->label_count; label++) ok &= verifier->label_uses[label] != LABEL_WANTED;
    return ok;
}

static const char *complaint(const Verifier *verifier, const char *owner) {
    const Node *node = verifier->culprit;
    Arena *arena = verifier->module->arena;
    if (!node) return arena_printf(arena, "'%s' is malformed", owner);
    return arena_printf(arena, "the %s at line %u of '%s' is malformed", node_info[node->kind].name,
                        node->position.line, owner);
}

const char *module_verify(Module *module) {
    Verifier verifier = {.module = module, .in_scope = ARENA_ARRAY(module->arena, bool, module->variables.count)};
    LIST_EACH (each, module->variables) {
        const Variable *variable = *each;
        const Node *initial = variable->initial;
        if (initial &&
            !(verify_node(&verifier, initial) && has_type(initial, variable->type) && is_static_value(initial)))
            return complaint(&verifier, variable->name);
    }
    LIST_EACH (function, module->functions)
        if (!verify_function(&verifier, *function)) return complaint(&verifier, (*function)->name);
    return NULL;
}
