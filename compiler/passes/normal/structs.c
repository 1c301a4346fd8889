// Splits a local struct that is only used member by member, such as a closure, into a variable for each.
//
//     struct { float *to; int n; } s = {out, 4};           float *to = out; int n = 4;
//     s.to[s.n] = 0;                                        to[n] = 0;
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    Nest *nest;
    int32_t *whole_uses; // by variable
    Variable ***members;
    bool changed;
} Splitter;

static bool assigns_aggregate(const Node *node) {
    return node->kind == NODE_ASSIGN && ASSIGNED(node)->kind == NODE_AGGREGATE;
}

static void count_whole_uses(void *data, Node *node) {
    Splitter *s = data;
    if (node->kind == NODE_VARIABLE) s->whole_uses[node->variable->id]++;
    if ((node->kind == NODE_MEMBER || assigns_aggregate(node)) && OPERAND(node)->kind == NODE_VARIABLE)
        s->whole_uses[OPERAND(node)->variable->id]--;
}

// A pointer to one member may be used to reach the others.
static void choose(void *data, Node *node) {
    Splitter *s = data;
    if (node->kind != NODE_DECLARE) return;
    const Variable *variable = node->variable;
    const Node *initial = INITIAL(node);
    if (!type_can_split(variable->type) || s->whole_uses[variable->id] || s->nest->uses[variable->id].is_addressed ||
        (initial && initial->kind != NODE_AGGREGATE))
        return;
    Module *module = s->nest->module;
    Variable **members = s->members[variable->id] =
        ARENA_ARRAY(module->arena, Variable *, variable->type->fields.count);
    LIST_EACH (field, variable->type->fields)
        *members++ = new_local(module, field->name[0] ? field->name : "member", field->type, variable->position);
    s->changed = true;
}

static Node *part_of(Module *module, const Node *aggregate, uint32_t index) {
    if (index < aggregate->children.count && CHILD(aggregate, index)) return CHILD(aggregate, index);
    return build_zero(module, aggregate_part_type(aggregate, index), aggregate->position);
}

static Variable **members_of(const Splitter *s, const Node *node) {
    bool names = node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE;
    return names && node->variable->id < s->nest->surveyed ? s->members[node->variable->id] : NULL;
}

// All the parts are worked out first, since they may read the members.
static Node *assign_members(Module *module, Variable **members, const Node *aggregate) {
    Node *block = node_statement(module, NODE_BLOCK, aggregate->position);
    uint32_t count = aggregate->type->fields.count;
    for (uint32_t i = 0; i < count; i++) append_local(module, block, "part", part_of(module, aggregate, i));
    for (uint32_t i = 0; i < count; i++) {
        Node *part = build_variable(module, CHILD(block, i)->variable, block->position);
        node_append(module, block, build_assign(module, build_variable(module, members[i], block->position), part));
    }
    return block;
}

static Node *split(void *data, Node *node) {
    const Splitter *s = data;
    Module *module = s->nest->module;
    Variable **members = node->kind == NODE_MEMBER || node->kind == NODE_ASSIGN ? members_of(s, OPERAND(node)) : NULL;
    if (members && node->kind == NODE_MEMBER) return build_variable(module, members[node->field], node->position);
    if (members) return assign_members(module, members, ASSIGNED(node));
    if (node->kind != NODE_BLOCK) return node;
    Node *block = node_statement(module, NODE_BLOCK, node->position);
    LIST_EACH (statement, node->children) {
        members = members_of(s, *statement);
        if (!members) node_append(module, block, *statement);
        for (uint32_t i = 0; members && i < (*statement)->variable->type->fields.count; i++) {
            const Node *initial = INITIAL(*statement);
            node_append(module, block, build_declare(module, members[i], initial ? part_of(module, initial, i) : NULL));
        }
    }
    return block;
}

bool split_structs(Nest *nest) {
    Arena *arena = nest->module->arena;
    Splitter s = {nest, ARENA_ARRAY(arena, int32_t, nest->surveyed), ARENA_ARRAY(arena, Variable **, nest->surveyed),
                  false};
    walk(nest->kernel->body, count_whole_uses, &s);
    walk(nest->kernel->body, choose, &s);
    if (s.changed) nest->kernel->body = rewrite(nest->kernel->body, split, &s);
    return s.changed;
}
