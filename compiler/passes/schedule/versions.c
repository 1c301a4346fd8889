// Versions a branch or a loop on an index, so that a tile whose threads all agree runs it with no guards, and can widen
// its accesses. Unlike an edge, the limit need not be known before the kernel runs.
//
//     if (i < n) work;                     if (ALL(i < n)) work; else if (i < n) work;
//     while (i < n) work;                  while (ALL(i < n)) work; while (i < n) work;
#include "compiler/analysis/strides.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

// Each version costs a copy of what it guards, and each attempt an analysis of the kernel.
enum { MOST_VERSIONS = 4, MOST_ATTEMPTS = 16, FEWEST_TILES = 8 };

typedef struct {
    Nest *nest;
    const Schedule *schedule;
    Variation variation;
    unsigned versions, attempts;
    bool has_uneven_loop;
} Versioner;

static void survey(Versioner *v) {
    nest_survey(v->nest);
    v->variation = variation_in_tile(v->nest, v->schedule);
}

static Node *in_all_lanes(Versioner *v, Node *condition) {
    map_put(v->nest->module->arena, &v->nest->asked_of_all, KEY_OF(condition), condition);
    return condition;
}

// Whether the threads of nearly every tile agree on it.
static bool is_test_of_index(Versioner *v, const Node *test) {
    unsigned axis = v->schedule->axes[0];
    int64_t lanes = v->schedule->tile[0];
    bool varies = false;
    LIST_EACH (operand, test->children) varies |= variation_of(&v->variation, *operand) != 0;
    if (test->kind == NODE_VARIABLE && variation_of(&v->variation, test)) {
        const Node *value = fixed_value(v->nest->uses, test);
        return value && is_test_of_index(v, value);
    }
    if (!varies) return true;
    if (test->kind == NODE_UNARY) return is_test_of_index(v, OPERAND(test));
    if (test->kind != NODE_BINARY) return false;
    if (operator_info[test->op].group == GROUP_LOGIC)
        return is_test_of_index(v, LEFT(test)) && is_test_of_index(v, RIGHT(test));
    Affine difference = affine_difference(v->nest, test);
    if (difference.is_known) {
        Range range = affine_range(v->nest, &difference);
        return range.most - range.least >= FEWEST_TILES * lanes;
    }
    return stride_of(&v->variation, LEFT(test), axis, lanes).is_known &&
           stride_of(&v->variation, RIGHT(test), axis, lanes).is_known;
}

// A loop's counter runs evenly along the tile only once the loop is taken by all, so that is assumed first.
static bool try_for_all(Versioner *v, Node *statement) {
    if (v->versions == MOST_VERSIONS || v->attempts++ >= MOST_ATTEMPTS) return false;
    if (!tile_is_affordable(v->nest, 3 * schedule_lanes(v->schedule))) return false;
    Node *condition = CONDITION(statement);
    CONDITION(statement) = in_all_lanes(v, node_clone(v->nest->module, condition));
    survey(v);
    if (is_test_of_index(v, condition)) return ++v->versions;
    CONDITION(statement) = condition;
    survey(v);
    return false;
}

static bool is_work(const Node *arm) { return arm && arm->children.count; }

static void version_block(Versioner *v, Node *block);

static void version_branch(Versioner *v, Node *branch) {
    Module *module = v->nest->module;
    if (!accesses_in(v->nest, branch).count || !try_for_all(v, branch)) return;
    Node *rest = kept_apart(module, tree_copy(module, &(Map){0}, branch));
    Node *otherwise = ELSE(branch);
    if (is_work(otherwise)) {
        Node *fails = in_all_lanes(v, build_unary(module, OP_NOT, node_clone(module, CONDITION(branch))));
        rest = STATEMENT_OF(module, NODE_BLOCK, branch->position, build_if(module, fails, otherwise, rest));
    }
    ELSE(branch) = rest;
    survey(v);
    version_block(v, THEN(branch));
    version_block(v, otherwise);
}

// The second loop steps variables of its own, since those of the first would then be uneven. Returns the number of
// statements that were added.
static uint32_t version_loop(Versioner *v, Node *block, uint32_t position) {
    Module *module = v->nest->module;
    Node *loop = CHILD(block, position);
    if (!try_for_all(v, loop)) return 0;
    Node *both = STATEMENT_OF(module, NODE_BLOCK, loop->position, loop);
    Map renames = {0};
    for (uint32_t i = 0; i < position; i++) {
        Variable *variable = CHILD(block, i)->kind == NODE_DECLARE ? CHILD(block, i)->variable : NULL;
        if (!variable || !type_is_scalar(variable->type) || !tree_mentions(loop, variable)) continue;
        const Use *use = &v->nest->uses[variable->id];
        if (!use->changes || use->is_addressed) continue;
        Variable *twin = variable_rename(module, &renames, variable);
        node_append(module, both, build_declare(module, twin, build_variable(module, variable, loop->position)));
        rename_reads(block, position + 1, block->children.count, variable, twin);
    }
    node_append(module, both, tree_copy(module, &renames, loop));
    replace_statement(module, block, position, both);
    survey(v);
    version_block(v, LOOP_BODY(loop));
    return both->children.count - 1;
}

static bool is_uneven_loop(const Versioner *v, const Node *node) {
    return node->kind == NODE_LOOP && variation_of(&v->variation, CONDITION(node));
}

static void note_uneven_loop(void *data, Node *node) {
    Versioner *v = data;
    v->has_uneven_loop |= is_uneven_loop(v, node);
}

static void version_block(Versioner *v, Node *block) {
    for (uint32_t i = 0; block && i < block->children.count; i++) {
        Node *statement = CHILD(block, i);
        if (statement->kind == NODE_BLOCK) version_block(v, statement);
        if (statement->kind != NODE_IF && statement->kind != NODE_LOOP) continue;
        if (is_uneven_loop(v, statement)) {
            i += version_loop(v, block, i);
        } else if (statement->kind == NODE_LOOP) {
            version_block(v, LOOP_BODY(statement));
        } else if (variation_of(&v->variation, CONDITION(statement))) {
            version_branch(v, statement);
        } else {
            version_block(v, THEN(statement));
            version_block(v, ELSE(statement));
        }
        if (variation_of(&v->variation, CONDITION(statement))) walk(statement, note_uneven_loop, v);
    }
}

bool version_guards(Nest *nest, const Schedule *schedule) {
    Versioner v = {.nest = nest, .schedule = schedule};
    survey(&v);
    version_block(&v, nest->kernel->body);
    return !v.has_uneven_loop;
}
