// Gives a variable a new name at each assignment that is in the block that declares it, so that more are set only once.
//
//     int rest = at; x = rest % n;        int rest = at; x = rest % n;
//     rest /= n; y = rest;                int rest2 = rest / n; y = rest2;
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    const Variable *from;
    Variable *to;
} Renaming;

static void rename_read(void *data, Node *node) {
    const Renaming *renaming = data;
    if (node->kind == NODE_VARIABLE && node->variable == renaming->from) node->variable = renaming->to;
}

void rename_reads(Node *block, uint32_t start, uint32_t end, const Variable *from, Variable *to) {
    for (uint32_t i = start; i < end; i++) walk(CHILD(block, i), rename_read, &(Renaming){from, to});
}

typedef struct {
    Nest *nest;
    bool changed;
} Renamer;

static void rename_in_block(void *data, Node *block) {
    Renamer *renamer = data;
    const Nest *nest = renamer->nest;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && i < block->children.count; i++) {
        const Node *statement = CHILD(block, i);
        if (statement->kind != NODE_ASSIGN || TARGET(statement)->kind != NODE_VARIABLE) continue;
        const Variable *old = TARGET(statement)->variable;
        bool is_addressed = old->id < nest->surveyed && nest->uses[old->id].is_addressed;
        if (is_addressed || !is_declared_in(block, i, old)) continue;
        Variable *fresh = new_local(nest->module, old->name, old->type, statement->position);
        CHILD(block, i) = build_declare(nest->module, fresh, ASSIGNED(statement));
        rename_reads(block, i + 1, block->children.count, old, fresh);
        renamer->changed = true;
    }
}

static bool assigns(const Node *node, const Variable *variable) {
    if (!node) return false;
    LIST_EACH (child, node->children)
        if (assigns(*child, variable)) return true;
    return node->kind == NODE_ASSIGN && TARGET(node)->kind == NODE_VARIABLE && TARGET(node)->variable == variable;
}

// The scalar that the statement declares and gives a value, if only assignments change it, and some do.
static Variable *changing_variable(const Nest *nest, const Node *statement) {
    if (statement->kind != NODE_DECLARE || !INITIAL(statement) || statement->variable->id >= nest->surveyed)
        return NULL;
    const Use *use = &nest->uses[statement->variable->id];
    return use->changes && !use->is_addressed && type_is_scalar(statement->variable->type) ? statement->variable : NULL;
}

// Where a branch is the last to mention a variable, each arm that changes it changes a copy.
static void rename_in_arms(void *data, Node *block) {
    Renamer *renamer = data;
    Module *module = renamer->nest->module;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && i < block->children.count; i++) {
        Variable *old = changing_variable(renamer->nest, CHILD(block, i));
        if (!old) continue;
        uint32_t last = block->children.count - 1;
        while (last > i && !tree_mentions(CHILD(block, last), old)) last--;
        for (uint32_t side = 1; CHILD(block, last)->kind == NODE_IF && side <= 2; side++) {
            Node **arm = &CHILD(CHILD(block, last), side);
            if (!assigns(*arm, old)) continue;
            Variable *fresh = new_local(module, old->name, old->type, old->position);
            rename_reads(*arm, 0, (*arm)->children.count, old, fresh);
            Node *start = build_declare(module, fresh, build_variable(module, old, old->position));
            *arm = STATEMENT_OF(module, NODE_BLOCK, old->position, start, *arm);
            renamer->changed = true;
        }
    }
}

// What reads a variable before anything has changed it reads a copy that never changes.
static void rename_before_changes(void *data, Node *block) {
    Renamer *renamer = data;
    Module *module = renamer->nest->module;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && i < block->children.count; i++) {
        Variable *old = changing_variable(renamer->nest, CHILD(block, i));
        uint32_t change = i + 1;
        bool is_read = false;
        for (; old && change < block->children.count && !assigns(CHILD(block, change), old); change++)
            is_read |= tree_mentions(CHILD(block, change), old);
        if (!is_read || change == block->children.count) continue;
        Variable *fresh = CHILD(block, i)->variable = new_local(module, old->name, old->type, old->position);
        rename_reads(block, i + 1, change, old, fresh);
        Node *start = build_declare(module, old, build_variable(module, fresh, old->position));
        replace_statement(module, block, change,
                          STATEMENT_OF(module, NODE_BLOCK, old->position, start, CHILD(block, change)));
        renamer->changed = true;
    }
}

bool rename_assigned(Nest *nest) {
    Renamer renamer = {nest, false};
    walk(nest->kernel->body, rename_in_block, &renamer);
    if (!renamer.changed) walk(nest->kernel->body, rename_in_arms, &renamer);
    if (!renamer.changed) walk(nest->kernel->body, rename_before_changes, &renamer);
    return renamer.changed;
}
