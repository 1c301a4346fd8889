// Removes what nothing reads and what never runs, and moves a declaration to its variable's only assignment.
#include "compiler/analysis/accesses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    Nest *nest;
    int32_t *reads; // by variable
    bool changed;
} Sweeper;

static void count_reads(void *data, Node *node) {
    Sweeper *s = data;
    if (node->kind == NODE_VARIABLE) s->reads[node->variable->id]++;
    const Variable *assigned = node->kind == NODE_ASSIGN ? place_variable(TARGET(node)) : NULL;
    if (assigned) s->reads[assigned->id]--;
}

static bool is_empty(const Node *block) { return !block || !block->children.count; }

static bool is_unread(const Sweeper *s, const Variable *variable) {
    return variable && variable->space == SPACE_LOCAL && !s->reads[variable->id];
}

// Returns what is left of the statement, if anything.
static Node *live_part(const Sweeper *s, Node *statement) {
    if (!statement->children.count) return statement;
    Node *first = CHILD(statement, 0);
    switch (statement->kind) {
    case NODE_DECLARE:
        if (!is_unread(s, statement->variable)) return statement;
        return builtin_writes(first) ? first : NULL;
    case NODE_ASSIGN: return is_unread(s, place_variable(first)) ? NULL : statement;
    case NODE_IF:
        if (first->kind == NODE_INTEGER) return CHILD(statement, first->integer ? 1 : 2);
        return is_empty(THEN(statement)) && is_empty(ELSE(statement)) ? NULL : statement;
    case NODE_LOOP: return first->kind == NODE_INTEGER && !first->integer ? NULL : statement;
    default: return statement;
    }
}

static Node *sweep_block(void *data, Node *block) {
    Sweeper *s = data;
    if (block->kind != NODE_BLOCK) return block;
    Module *module = s->nest->module;
    Node *swept = node_statement(module, NODE_BLOCK, block->position);
    LIST_EACH (statement, block->children) {
        Node *live = live_part(s, *statement);
        s->changed |= live != *statement;
        if (live && live->kind == NODE_BLOCK && !holds_counted_loop(live)) {
            LIST_EACH (inner, live->children) node_append(module, swept, *inner);
        } else if (live) {
            node_append(module, swept, live);
        }
    }
    return swept;
}

typedef struct {
    const Variable *variable;
    int32_t count;
} Mentions;

static void count_mention(void *data, Node *node) {
    Mentions *mentions = data;
    mentions->count += node->kind == NODE_VARIABLE && node->variable == mentions->variable;
}

// `int x; ... x = 1; f(x);` declares x at its assignment, if all that reads it follows in the same block.
static void declare_at_assignments(void *data, Node *block) {
    Sweeper *s = data;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && i < block->children.count; i++) {
        Node *assignment = CHILD(block, i);
        if (assignment->kind != NODE_ASSIGN || TARGET(assignment)->kind != NODE_VARIABLE) continue;
        Variable *variable = TARGET(assignment)->variable;
        Use *use = &s->nest->uses[variable->id];
        if (!use->declaration || use->changes != 1 || builtin_writes(INITIAL(use->declaration))) continue;
        // A pointer to it could outlive this block.
        bool is_declared_here = false;
        for (uint32_t j = 0; j < i; j++) is_declared_here |= CHILD(block, j) == use->declaration;
        if (use->is_addressed && !is_declared_here) continue;
        Mentions later = {variable, 0};
        for (uint32_t j = i + 1; j < block->children.count; j++) walk(CHILD(block, j), count_mention, &later);
        if (later.count != s->reads[variable->id]) continue;
        *use->declaration = *node_statement(s->nest->module, NODE_BLOCK, assignment->position);
        CHILD(block, i) = build_declare(s->nest->module, variable, ASSIGNED(assignment));
        s->changed = true;
    }
}

bool remove_dead_code(Nest *nest) {
    Sweeper s = {nest, ARENA_ARRAY(nest->module->arena, int32_t, nest->surveyed), false};
    walk(nest->kernel->body, count_reads, &s);
    walk(nest->kernel->body, declare_at_assignments, &s);
    nest->kernel->body = rewrite(nest->kernel->body, sweep_block, &s);
    return s.changed;
}
