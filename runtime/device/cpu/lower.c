// Functions and statements.

#include "compiler/ir/walk.h"
#include "runtime/device/cpu/lowerer.h"

#define UNPLACED UINT32_MAX

void refuse(Lowerer *l, const Node *node, const char *problem) {
    l->refused_at = node->position;
    l->refusal = problem;
    longjmp(l->refused, 1);
}

void note_gpu_only(Lowerer *l, const Node *node) {
    if (!l->routine->gpu_only) l->routine->gpu_only = node;
}

Op *add_op(Lowerer *l, Closure *run, const Node *node) {
    Operand zero = literal(l, 0);
    LIST_ADD(l->arena, l->program->code, ((Op){.run = run, .node = node, .a = zero, .b = zero, .c = zero}));
    return &l->program->code.items[l->program->code.count - 1];
}

Operand new_register(Lowerer *l) {
    if (++l->usage.registers > l->routine->registers) l->routine->registers = l->usage.registers;
    return (Operand)l->usage.registers - 1;
}

Operand literal(Lowerer *l, Value value) {
    Operand *known = map_get(&l->literals, KEY_OF(value));
    if (known) return *known;
    LIST_ADD(l->arena, l->program->literals, value);
    known = ARENA_NEW(l->arena, Operand);
    *known = -(Operand)l->program->literals.count;
    map_put(l->arena, &l->literals, KEY_OF(value), known);
    return *known;
}

uint32_t new_object(Lowerer *l, const char *name, const Type *type, uint64_t alignment, const Node *user) {
    Object object = {name, l->usage.stack_bytes, type->size, alignment, false};
    if (type->size > MAX_STACK_BYTES - l->usage.stack_bytes)
        refuse(l, user, "the local variables need more than a thread's 512 KiB");
    if (l->program->locals.count >> OBJECT_BITS)
        refuse(l, user, "there are too many local variables for the CPU device");
    l->usage.stack_bytes += (uint32_t)round_up(type->size, FRAME_UNIT);
    if (l->usage.stack_bytes > l->routine->stack_bytes) l->routine->stack_bytes = l->usage.stack_bytes;
    LIST_ADD(l->arena, l->program->locals, object);
    return l->program->locals.count - 1;
}

Operand object_operand(Lowerer *l, uint32_t object, const Node *user) {
    // A kernel's frame is the first, so its addresses are constants.
    if (l->routine->function->is_kernel) return literal(l, object_address(TAG_LOCAL, object));
    Op *op = add_op(l, op_local_address, user);
    op->offset = object_address(TAG_LOCAL, object);
    return op->result = new_register(l);
}

Label new_label(void) { return (Label){.address = UNPLACED}; }

void place_label(Lowerer *l, Label *label, const Node *node) {
    label->address = l->program->code.count;
    add_op(l, op_join, node);
    LIST_EACH (jump, label->jumps) l->program->code.items[*jump].target = label->address;
}

void jump(Lowerer *l, Closure *run, Label *label, Operand value, Value equal_to, const Node *node) {
    Operand constant = literal(l, equal_to);
    if (label->address == UNPLACED) LIST_ADD(l->arena, label->jumps, l->program->code.count);
    Op *op = add_op(l, label->address == UNPLACED ? run : op_loop, node);
    op->target = label->address;
    op->a = value;
    op->b = constant;
}

static void go_to(Lowerer *l, Label *label, const Node *node) { jump(l, op_jump, label, 0, 0, node); }

static void lower_statement(Lowerer *l, const Node *node);

static void lower_condition(Lowerer *l, const Node *condition, Label *otherwise) {
    Usage before = l->usage;
    if (condition) lower_branch(l, condition, false, otherwise);
    l->usage = before;
}

static void lower_if(Lowerer *l, const Node *node) {
    Label otherwise = new_label(), end = new_label();
    lower_condition(l, CONDITION(node), &otherwise);
    lower_statement(l, THEN(node));
    if (ELSE(node)) go_to(l, &end, node);
    place_label(l, &otherwise, node);
    if (!ELSE(node)) return;
    lower_statement(l, ELSE(node));
    place_label(l, &end, node);
}

static void lower_loop(Lowerer *l, const Node *node) {
    Label top = new_label(), next = new_label(), end = new_label(), *outer_break = l->break_label,
          *outer_continue = l->continue_label;
    bool tests_first = node->kind == NODE_LOOP;
    l->break_label = &end, l->continue_label = &next;
    place_label(l, &top, node);
    if (tests_first) lower_condition(l, CONDITION(node), &end);
    lower_statement(l, CHILD(node, tests_first ? 2 : 0));
    if (next.jumps.count) place_label(l, &next, node);
    if (!tests_first)
        lower_condition(l, DO_CONDITION(node), &end);
    else if (LOOP_STEP(node))
        lower_statement(l, LOOP_STEP(node));
    go_to(l, &top, node);
    place_label(l, &end, node);
    l->break_label = outer_break, l->continue_label = outer_continue;
}

// Adds a branch for each case of this switch, and finds its default.
static void branch_to_cases(Lowerer *l, const Node *node, Operand selector, Label **fallback) {
    if (!node || node_is_expression(node) || node->kind == NODE_SWITCH) return;
    if (node->kind != NODE_CASE) {
        LIST_EACH (child, node->children) branch_to_cases(l, *child, selector, fallback);
        return;
    }
    Label *label = ARENA_NEW(l->arena, Label);
    *label = new_label();
    map_put(l->arena, &l->cases, KEY_OF(node), label);
    if (CASE_VALUE(node))
        jump(l, op_branch_if_equal, label, selector, CASE_VALUE(node)->integer, node);
    else
        *fallback = label;
}

static void lower_switch(Lowerer *l, const Node *node) {
    Label end = new_label(), *fallback = &end, *outer = l->break_label;
    branch_to_cases(l, SWITCH_BODY(node), lower_value(l, SELECTOR(node)), &fallback);
    go_to(l, fallback, node);
    l->break_label = &end;
    lower_statement(l, SWITCH_BODY(node));
    l->break_label = outer;
    place_label(l, &end, node);
}

static void lower_return(Lowerer *l, const Node *node, const Node *value) {
    const Function *function = l->routine->function;
    bool by_address = value && is_held_by_address(value->type);
    if (by_address) lower_initialization(l, RESULT_ADDRESS_REGISTER, value);
    Operand result = value && !by_address ? lower_value(l, value) : literal(l, 0);
    bool is_last = node == function->body || node == CHILD(function->body, function->body->children.count - 1);
    add_op(l, !function->is_kernel ? op_return : is_last ? op_run_off_end : op_exit, node)->a = result;
}

static void give_home(Lowerer *l, const Variable *variable, const Node *node) {
    Home *home = &l->homes[variable->id];
    bool in_memory = home->has_address_taken || is_held_by_address(variable->type);
    home->kind = in_memory ? HOME_OBJECT : HOME_REGISTER;
    home->index =
        in_memory ? (Operand)new_object(l, variable->name, variable->type, variable->alignment, node) : new_register(l);
}

static void lower_declaration(Lowerer *l, const Node *node) {
    const Home *home = &l->homes[node->variable->id];
    const Node *value = INITIAL(node);
    give_home(l, node->variable, node);
    Usage before = l->usage;
    if (value && home->kind == HOME_REGISTER)
        lower_move(l, home->index, lower_value(l, value), node);
    else if (value)
        lower_initialization(l, object_operand(l, (uint32_t)home->index, node), value);
    l->usage = before;
}

static void lower_statement(Lowerer *l, const Node *node) {
    Usage before = l->usage;
    switch (node->kind) {
    case NODE_BLOCK:
        LIST_EACH (statement, node->children) lower_statement(l, *statement);
        break;
    case NODE_DECLARE: lower_declaration(l, node); return;
    case NODE_IF: lower_if(l, node); break;
    case NODE_LOOP:
    case NODE_DO: lower_loop(l, node); break;
    case NODE_SWITCH: lower_switch(l, node); break;
    case NODE_CASE: place_label(l, map_get(&l->cases, KEY_OF(node)), node); break;
    case NODE_LABEL: place_label(l, &l->labels[node->label], node); break;
    case NODE_GOTO: go_to(l, &l->labels[node->label], node); break;
    case NODE_BREAK: go_to(l, l->break_label, node); break;
    case NODE_CONTINUE: go_to(l, l->continue_label, node); break;
    case NODE_RETURN: lower_return(l, node, RETURNED(node)); break;
    case NODE_ASSEMBLY:
        // An empty one speaks only to the compiler.
        if (ASSEMBLY_TEXT(node)->text.size || node->children.count > ASSEMBLY_OPERANDS) note_gpu_only(l, node);
        break;
    default: lower_effect(l, node);
    }
    l->usage = before;
}

static void note_address(void *data, Node *node) {
    Lowerer *l = data;
    if (node->kind == NODE_ADDRESS && OPERAND(node)->kind == NODE_VARIABLE)
        l->homes[OPERAND(node)->variable->id].has_address_taken = true;
}

// A struct arrives as the address of a copy that the caller made.
static void receive_parameter(Lowerer *l, uint32_t number, Operand arrival) {
    const Function *function = l->routine->function;
    const Variable *parameter = function->parameters.items[number];
    Home *home = &l->homes[parameter->id];
    bool by_address = is_held_by_address(parameter->type) || (parameter->is_grid_constant && home->has_address_taken);
    if (function->is_kernel) {
        if (by_address) {
            uint32_t object = new_object(l, parameter->name, parameter->type, parameter->alignment, function->body);
            l->program->locals.items[object].is_grid_constant = parameter->is_grid_constant;
            lower_move(l, arrival, object_operand(l, object, function->body), function->body);
        }
        Op *op = add_op(l, op_parameter, function->body);
        op->target = number;
        op->kind = by_address ? TYPE_RECORD : parameter->type->kind;
        op->size = (uint32_t)parameter->type->size;
        op->result = op->a = arrival;
    }
    *home = (Home){by_address ? HOME_ADDRESS_IN_REGISTER : HOME_REGISTER, home->has_address_taken, arrival};
    if (by_address || !home->has_address_taken) return;
    give_home(l, parameter, function->body);
    lower_store(l, object_operand(l, (uint32_t)home->index, function->body), parameter->type, arrival, function->body);
}

void lower_routine(Lowerer *l, Routine *routine) {
    const Function *function = routine->function;
    Operand first = is_held_by_address(function->result) ? RESULT_ADDRESS_REGISTER + 1 : LINK_REGISTER + 1;
    l->routine = routine;
    l->usage = (Usage){routine->registers = (uint32_t)first + function->parameters.count, 0};
    l->labels = ARENA_ARRAY(l->arena, Label, function->label_count);
    for (uint32_t i = 0; i < function->label_count; i++) l->labels[i] = new_label();
    routine->entry = l->program->code.count;
    walk(function->body, note_address, l);
    for (uint32_t i = 0; i < function->parameters.count; i++) receive_parameter(l, i, first + (Operand)i);
    lower_statement(l, function->body);
    lower_return(l, function->body, NULL);
}
