#include "compiler/analysis/repeatable.h"

#include "compiler/analysis/polling.h"
#include "compiler/ir/walk.h"

typedef struct {
    const Pointers *pointers;
    Map discarded;
    const char *reason;
    bool has_outside_pointer; // one that does not come from a pointer parameter or from an address
    Origins compared;         // with another pointer, or subtracted
    bool shows_address;       // of an argument, which is another in the copy
} Search;

static bool holds_pointer(const Type *type) {
    if (type->kind == TYPE_ARRAY) return holds_pointer(type->target);
    LIST_EACH (field, type->fields)
        if (holds_pointer(field->type)) return true;
    return type->kind == TYPE_POINTER;
}

static bool points_to_pointer(const Type *type) { return type->kind == TYPE_POINTER && holds_pointer(type->target); }

static bool may_bring_in_pointer(const Pointers *pointers, const Node *node) {
    if (node->kind == NODE_BUILTIN)
        return node->type->kind == TYPE_POINTER && builtins[node->builtin].effects & EFFECT_READS;
    if (!holds_pointer(node->type)) return false;
    if (node->kind == NODE_CONVERT && points_to_pointer(OPERAND(node)->type)) return true;
    if (node->kind == NODE_CONVERT) return OPERAND(node)->type->kind != TYPE_POINTER || points_to_pointer(node->type);
    if (node->kind == NODE_INTEGER) return node->integer;
    bool is_punned = node->kind == NODE_MEMBER && OBJECT(node)->type->is_union;
    return is_punned || place_origins(pointers, node) & ~(ORIGIN_LOCAL | ORIGIN_SHARED);
}

static const char *objection_to_builtin(const Node *call, bool is_result_used) {
    const Builtin *builtin = &builtins[call->builtin];
    if (call->builtin == BUILTIN_printf) return "it prints";
    if (call->builtin == BUILTIN_clock || call->builtin == BUILTIN_clock64) return "it reads the clock";
    if (!(builtin->effects & EFFECT_ATOMIC)) return NULL;
    if (call->builtin == BUILTIN___kjit_narrow_add || (call->type->kind != TYPE_VOID && !type_is_integer(call->type)))
        return "it has float atomics, whose order changes their result";
    return is_result_used || !builtin->commutes ? "the order of its atomics shows in their results" : NULL;
}

// The copy is aligned as the original is, up to a page.
static bool tests_alignment(const Node *node) {
    enum { PAGE = 4096 };
    if (node->kind != NODE_BINARY || RIGHT(node)->kind != NODE_INTEGER) return false;
    uint64_t operand = RIGHT(node)->integer;
    return node->op == OP_BIT_AND ? operand < PAGE : node->op == OP_REMAINDER && operand && PAGE % operand == 0;
}

// Whether it is an integer that was made from a pointer, which may be an argument's.
static bool is_address_as_number(const Pointers *pointers, const Node *node) {
    if (!node || node->kind != NODE_CONVERT || !type_is_integer(node->type) || node->type->kind == TYPE_BOOL)
        return false;
    return OPERAND(node)->type->kind == TYPE_POINTER &&
           pointer_origins(pointers, OPERAND(node)) & (ORIGIN_UNKNOWN | (ORIGIN_LOCAL - 1));
}

static void look_at_addresses(Search *search, const Node *node) {
    for (uint32_t i = 0; i < node->children.count && !tests_alignment(node); i++)
        search->shows_address |= is_address_as_number(search->pointers, CHILD(node, i));
    if (node->kind != NODE_BINARY || LEFT(node)->type->kind != TYPE_POINTER || node->type->kind == TYPE_POINTER) return;
    Origins left = pointer_origins(search->pointers, LEFT(node));
    Origins right = pointer_origins(search->pointers, RIGHT(node));
    if (left && right) search->compared |= left | right;
}

static void look(void *data, Node *node) {
    Search *search = data;
    look_at_addresses(search, node);
    search->has_outside_pointer |= may_bring_in_pointer(search->pointers, node);
    if (!search->reason && node->kind == NODE_BUILTIN)
        search->reason = objection_to_builtin(node, !map_get(&search->discarded, KEY_OF(node)));
}

const char *why_unrepeatable(const Pointers *pointers, const Function *kernel) {
    if (kernel->effects & EFFECT_ASSEMBLY) return "it has inline asm";
    if (kernel->effects & EFFECT_TENSOR) return "it copies through a tensor map, which holds the original's address";
    if (kernel->effects & EFFECT_TEXTURE)
        return "it uses a texture or a surface, which stands for the original's memory";
    Search search = {.pointers = pointers, .discarded = discarded_values(pointers->module, kernel->body)};
    walk_with_callees(pointers->module, kernel->body, look, &search);
    if (search.reason) return search.reason;
    if (tree_polls(pointers, kernel->body)) return "it polls memory that others may change";
    LIST_EACH (parameter, kernel->parameters)
        search.has_outside_pointer |= (*parameter)->type->kind != TYPE_POINTER && holds_pointer((*parameter)->type);
    Accesses accesses = tree_accesses(pointers, kernel->body);
    if (search.has_outside_pointer && (accesses.read | accesses.written | search.compared) & ORIGIN_UNKNOWN)
        return "it uses a pointer from memory, a struct or an integer, whose extent is unknown";
    return search.shows_address ? "it computes with an address, which is another in a copy" : NULL;
}
