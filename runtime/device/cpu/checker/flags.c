// Tells the reads of a flag from those of data, by whether their values decide a branch.
#include "compiler/ir/walk.h"
#include "runtime/device/cpu/lowerer.h"

typedef struct {
    Program *program;
    Map *tested;               // the expressions whose values may
    bool *variables, *results; // by id, likewise
    const Function *function;
    bool changed;
} Tracer;

static void note(Tracer *t, bool *is_tested) {
    t->changed |= !*is_tested;
    *is_tested = true;
}

static void mark(Tracer *t, const Node *value) {
    if (!value || map_get(t->tested, KEY_OF(value))) return;
    map_put(&t->program->arena, t->tested, KEY_OF(value), value);
    if (value->kind == NODE_VARIABLE) note(t, &t->variables[value->variable->id]);
    if (value->kind == NODE_CALL) return note(t, &t->results[value->function->id]);
    // What a load gives does not depend on how its address was found.
    bool loads = value->kind == NODE_INDEX || value->kind == NODE_DEREFERENCE ||
                 (value->kind == NODE_BUILTIN && builtins[value->builtin].effects & EFFECT_READS);
    for (uint32_t i = 0; !loads && i < value->children.count; i++) mark(t, CHILD(value, i));
}

static void follow(void *data, Node *node) {
    Tracer *t = data;
    bool is_logic = node->kind == NODE_BINARY && operator_info[node->op].group == GROUP_LOGIC;
    if (node->kind == NODE_IF || node->kind == NODE_LOOP || node->kind == NODE_SELECT) mark(t, CONDITION(node));
    if (node->kind == NODE_DO) mark(t, DO_CONDITION(node));
    if (node->kind == NODE_SWITCH) mark(t, SELECTOR(node));
    if (is_logic) mark(t, LEFT(node));
    if (node->kind == NODE_DECLARE && t->variables[node->variable->id]) mark(t, INITIAL(node));
    if (node->kind == NODE_RETURN && t->results[t->function->id]) mark(t, RETURNED(node));
    const Variable *changed =
        node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ? place_variable(TARGET(node)) : NULL;
    if (changed && t->variables[changed->id]) mark(t, ASSIGNED(node));
    // A thread's own memory is not followed.
    if (node->kind == NODE_ASSIGN && place_origins(&t->program->pointers, TARGET(node)) & ORIGIN_LOCAL)
        mark(t, ASSIGNED(node));
    if (node->kind == NODE_DECLARE && t->program->pointers.uses[node->variable->id].is_addressed)
        mark(t, INITIAL(node));
    for (uint32_t i = 0; node->kind == NODE_CALL && i < node->children.count; i++)
        if (t->variables[node->function->parameters.items[i]->id]) mark(t, ARGUMENT(node, i));
}

void find_tested_reads(Program *program) {
    const Module *module = program->module;
    Map tested = {0};
    Tracer t = {program,
                &tested,
                ARENA_ARRAY(&program->arena, bool, module->variables.count),
                ARENA_ARRAY(&program->arena, bool, module->functions.count),
                NULL,
                true};
    while (t.changed) {
        t.changed = false;
        LIST_EACH (function, module->functions) {
            t.function = *function;
            walk((*function)->body, follow, &t);
        }
    }
    LIST_EACH (op, program->code) {
        // An update such as `x[i] += 1` has one node for its load and its store, and the store tests nothing.
        op->is_tested = op->result > 0 && map_get(&tested, KEY_OF(op->node));
        // A test may be skipped in this run, and the variable is a flag all the same.
        op->is_tested |= op->is_volatile && op->node->kind == NODE_VARIABLE && t.variables[op->node->variable->id];
    }
}
