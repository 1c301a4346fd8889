// Within one expression, a*b + c, c + a*b, their differences and x += a*b are fused. Where both sides are products,
// the left one is, as in nvcc. A product of constants is not: compilers round it while folding.
//
// A product that is first given a name is fused too, where the name is set once and read only by such sums. A sum
// of a product and itself is not, so that `p - p` is zero.
//
//     float p = a * b;
//     y = p + c;                     y = fmaf(a, b, c);
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

typedef struct {
    uint32_t uses, uses_in_sums;
    const Node *product;  // that it was last given
    Variable *factors[2]; // set once the product is split
} Named;

typedef struct {
    Module *module;
    VariableList temporaries;
    Named *named; // by variable, for those that existed when the pass began
    uint32_t named_count;
    Map unfused; // the sums to leave alone
} Fuser;

static bool varies(const Node *node) {
    return (node->kind == NODE_VARIABLE && !node->variable->is_known) || node->kind == NODE_CALL ||
           node->kind == NODE_BUILTIN || node->kind == NODE_DEREFERENCE;
}

static bool is_product(const Node *node) {
    if (node->kind == NODE_UNARY && node->op == OP_NEGATE) return is_product(OPERAND(node));
    return node->kind == NODE_BINARY && node->op == OP_MULTIPLY && type_is_real(node->type) &&
           tree_contains(node, varies);
}

static bool is_sum(const Node *node) {
    bool adds =
        (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) && (node->op == OP_ADD || node->op == OP_SUBTRACT);
    return adds && type_is_real(RIGHT(node)->type);
}

// Moves the evaluation of `*value` into `*before`, keeping its result in a temporary.
static void evaluate_early(Fuser *fuser, Node **value, Node **before) {
    Module *module = fuser->module;
    Variable *temporary = variable_new(module, "term", (*value)->type, SPACE_LOCAL, (*value)->position);
    LIST_ADD(module->arena, fuser->temporaries, temporary);
    *before = build_comma(module, *before,
                          build_assign(module, build_variable(module, temporary, temporary->position), *value));
    *value = build_variable(module, temporary, temporary->position);
}

// Strips the negations from a product, counting them in `negated`.
static Node *bare_product(Node *product, bool *negated) {
    for (; product->kind == NODE_UNARY; product = OPERAND(product)) *negated = !*negated;
    return product;
}

static Node *build_fma(Module *module, Node *product, bool negated, Node *addend) {
    product = bare_product(product, &negated);
    Node *fma = build_builtin(module, product->type->kind == TYPE_FLOAT ? BUILTIN_fmaf : BUILTIN_fma, product->type,
                              product->position);
    node_append(module, fma, negated ? build_unary(module, OP_NEGATE, LEFT(product)) : LEFT(product));
    node_append(module, fma, RIGHT(product));
    node_append(module, fma, addend);
    return fma;
}

// Evaluates what leads to a place, so that it can be named twice. Its own address would not do, since the member of a
// packed struct may be misaligned.
static void pin_place(Fuser *fuser, Node *place, Node **before) {
    if (place->kind == NODE_MEMBER) {
        pin_place(fuser, OBJECT(place), before);
        return;
    }
    LIST_EACH (part, place->children) {
        if ((*part)->kind == NODE_DECAY)
            pin_place(fuser, OPERAND(*part), before);
        else
            evaluate_early(fuser, part, before);
    }
}

static Node *fuse_update(Fuser *fuser, Node *node) {
    Module *module = fuser->module;
    Node *place = TARGET(node), *before = NULL;
    if (!type_is_real(place->type)) return node;
    // The place is about to be written twice in the text, and it must still be found once, after the factors.
    if (has_side_effects(place) || has_side_effects(ASSIGNED(node))) {
        bool ignored = false;
        Node *product = bare_product(ASSIGNED(node), &ignored);
        evaluate_early(fuser, &LEFT(product), &before);
        evaluate_early(fuser, &RIGHT(product), &before);
        if (has_side_effects(place)) pin_place(fuser, place, &before);
    }
    Node *old = build_convert(module, node_clone(module, place), node->computed);
    return build_comma(module, before,
                       build_assign(module, place, build_fma(module, ASSIGNED(node), node->op == OP_SUBTRACT, old)));
}

static Node *fuse_sum(void *data, Node *node) {
    Fuser *fuser = data;
    Module *module = fuser->module;
    if (!is_sum(node) || map_get(&fuser->unfused, KEY_OF(node))) return node;
    Node *left = LEFT(node), *right = RIGHT(node), *before = NULL;
    bool subtracts = node->op == OP_SUBTRACT;
    if (node->kind == NODE_UPDATE) return is_product(right) ? fuse_update(fuser, node) : node;
    if (is_product(left))
        return build_fma(module, left, false, subtracts ? build_unary(module, OP_NEGATE, right) : right);
    if (!is_product(right)) return node;
    if (has_side_effects(right) || has_side_effects(left)) evaluate_early(fuser, &left, &before);
    return build_comma(module, before, build_fma(module, right, subtracts, left));
}

static Named *named_by(const Fuser *fuser, const Node *node) {
    bool names = node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE;
    return names && node->variable->id < fuser->named_count ? &fuser->named[node->variable->id] : NULL;
}

// The product that an operand is or names, whatever its sign. Returns NULL if there is none.
static const Node *product_behind(const Fuser *fuser, const Node *node) {
    while (node && node->kind == NODE_UNARY && node->op == OP_NEGATE) node = OPERAND(node);
    if (!node) return NULL;
    const Named *named = named_by(fuser, node);
    return named ? named->product : is_product(node) ? node : NULL;
}

static bool is_same_product(const Node *a, const Node *b) {
    if (!a || !b) return false;
    return trees_match(a, b) || (trees_match(LEFT(a), RIGHT(b)) && trees_match(RIGHT(a), LEFT(b)));
}

static void count_uses(void *data, Node *node) {
    Fuser *fuser = data;
    Named *named = named_by(fuser, node->kind == NODE_ASSIGN ? TARGET(node) : node);
    if (named && node->kind == NODE_VARIABLE)
        named->uses++;
    else if (named)
        named->product = product_behind(fuser, CHILD(node, node->kind == NODE_ASSIGN));
    if (!is_sum(node)) return;
    if (is_same_product(product_behind(fuser, LEFT(node)), product_behind(fuser, RIGHT(node)))) {
        map_put(fuser->module->arena, &fuser->unfused, KEY_OF(node), node);
        return;
    }
    for (uint32_t i = node->kind == NODE_UPDATE; i < 2; i++) {
        named = named_by(fuser, CHILD(node, i));
        if (named) named->uses_in_sums++;
    }
}

// `float p = a * b;` keeps its factors instead, since they may change before p is used.
static Node *split_product(void *data, Node *node) {
    Fuser *fuser = data;
    Module *module = fuser->module;
    Named *named = named_by(fuser, node);
    if (!named) return node;
    if (node->kind == NODE_VARIABLE) {
        if (!named->factors[0]) return node;
        return build_binary(module, OP_MULTIPLY, build_variable(module, named->factors[0], node->position),
                            build_variable(module, named->factors[1], node->position));
    }
    Node *product = INITIAL(node), *before = NULL;
    if (!product || product->kind != NODE_BINARY || !is_product(product) || node->variable->qualifiers ||
        !named->uses || named->uses != named->uses_in_sums)
        return node;
    for (int i = 0; i < 2; i++) {
        evaluate_early(fuser, &CHILD(product, i), &before);
        named->factors[i] = CHILD(product, i)->variable;
    }
    return before;
}

void pass_fuse(Compilation *compilation) {
    if (compilation->request->fmad != KJIT_FMAD_KJIT) return;
    Module *module = compilation->module;
    Fuser fuser = {.module = module,
                   .named = ARENA_ARRAY(module->arena, Named, module->variables.count),
                   .named_count = module->variables.count};
    LIST_EACH (each, module->functions) {
        Function *function = *each;
        fuser.temporaries = (VariableList){0};
        walk(function->body, count_uses, &fuser);
        rewrite(function->body, split_product, &fuser);
        rewrite(function->body, fuse_sum, &fuser);
        function_declare_first(module, function, fuser.temporaries);
    }
}
