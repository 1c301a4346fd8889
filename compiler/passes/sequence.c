// The IR evaluates operands from left to right, but C++ leaves the order of a call's arguments, and of most operators'
// operands, to the compiler. So where the order could show, it is spelled out:
//
//     f(*p, next(p))   becomes   (operand = *p, f(operand, next(p)))
#include "compiler/ir/build.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <string.h>

// What evaluating something may do. A register is a local whose address is never taken.
typedef enum { READS_MEMORY = 1, WRITES_MEMORY = 2, READS_REGISTER = 4, WRITES_REGISTER = 8 } Access;
enum { TOUCHES_MEMORY = READS_MEMORY | WRITES_MEMORY, UNVISITED = 0xff };

typedef struct {
    Module *module;
    const Use *uses;
    uint8_t *of_function;
    VariableList temporaries;
} Sequencer;

static unsigned sequence(Sequencer *s, Node **tree);

static unsigned sequence_function(Sequencer *s, Function *function) {
    uint8_t *known = &s->of_function[function->id];
    if (*known != UNVISITED) return *known;
    // A recursive call sees this.
    *known = TOUCHES_MEMORY;
    VariableList outer = s->temporaries;
    s->temporaries = (VariableList){0};
    *known = sequence(s, &function->body) & TOUCHES_MEMORY;
    function_declare_first(s->module, function, s->temporaries);
    s->temporaries = outer;
    return *known;
}

static bool is_register(const Sequencer *s, const Variable *variable) {
    return variable && variable->space == SPACE_LOCAL && !s->uses[variable->id].is_addressed;
}

static unsigned own_access(Sequencer *s, const Node *node) {
    if (node_changes_place(node)) return is_register(s, place_variable(TARGET(node))) ? WRITES_REGISTER : WRITES_MEMORY;
    if (node->kind == NODE_CALL) return sequence_function(s, node->function);
    if (node->kind == NODE_ASSEMBLY) return TOUCHES_MEMORY;
    if (node->kind == NODE_BUILTIN) {
        unsigned effects = builtins[node->builtin].effects & ~EFFECT_APPROXIMATE;
        return effects == EFFECT_READS ? READS_MEMORY : effects ? TOUCHES_MEMORY : 0;
    }
    if (!node_is_place(node) || node->kind == NODE_STRING) return 0;
    if (place_qualifiers(node) & QUALIFIER_VOLATILE) return TOUCHES_MEMORY;
    if (!is_register(s, place_variable(node))) return READS_MEMORY;
    return s->uses[place_variable(node)->id].changes ? READS_REGISTER : 0;
}

static bool disturbs(unsigned a, unsigned b) {
    return (a & WRITES_MEMORY && b & TOUCHES_MEMORY) || (a & WRITES_REGISTER && b & (READS_REGISTER | WRITES_REGISTER));
}

static bool is_unsequenced(const Node *node) {
    return node->kind == NODE_CALL || node->kind == NODE_BUILTIN ||
           (node->kind == NODE_BINARY && operator_info[node->op].group != GROUP_LOGIC);
}

// A group cannot be assigned, and is the same whenever it is made.
static Node *spell_order(Sequencer *s, Node *node, const uint8_t *accesses) {
    unsigned later = 0;
    Node *whole = node;
    bool is_early = false;
    for (uint32_t i = node->children.count; i--; later |= accesses[i]) {
        Node **operand = &CHILD(node, i);
        // Whatever moves out is evaluated before all that stays.
        is_early |= disturbs(accesses[i], later) || disturbs(later, accesses[i]);
        if (!is_early || !accesses[i] || (*operand)->type->kind == TYPE_OPAQUE) continue;
        Position at = (*operand)->position;
        Variable *temporary = variable_new(s->module, "operand", (*operand)->type, SPACE_LOCAL, at);
        LIST_ADD(s->module->arena, s->temporaries, temporary);
        whole =
            build_comma(s->module, build_assign(s->module, build_variable(s->module, temporary, at), *operand), whole);
        *operand = build_variable(s->module, temporary, at);
    }
    return whole;
}

// Returns what the tree may do.
static unsigned sequence(Sequencer *s, Node **tree) {
    Node *node = *tree;
    if (!node) return 0;
    // A variable's address depends on nothing.
    if ((node->kind == NODE_ADDRESS || node->kind == NODE_DECAY) && place_variable(OPERAND(node))) return 0;
    unsigned all = own_access(s, node);
    uint8_t *accesses = is_unsequenced(node) ? ARENA_ARRAY(s->module->arena, uint8_t, node->children.count) : NULL;
    for (uint32_t i = 0; i < node->children.count; i++) {
        unsigned access = sequence(s, &CHILD(node, i));
        if (accesses) accesses[i] = (uint8_t)access;
        all |= access;
    }
    if (accesses) *tree = spell_order(s, node, accesses);
    return all;
}

void pass_sequence(Compilation *compilation) {
    Module *module = compilation->module;
    Sequencer s = {module, uses_in_module(module), ARENA_ARRAY(module->arena, uint8_t, module->functions.count), {0}};
    memset(s.of_function, UNVISITED, module->functions.count);
    LIST_EACH (function, module->functions) sequence_function(&s, *function);
}
