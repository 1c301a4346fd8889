// Leaves one step to a statement, with no calls and no jumps.
//
//     if (i >= n) return;              if (i >= n) {} else {
//     y[i]++ ...                           T loaded = y[i]; y[i] = loaded + 1; ...
//                                      }
#include "compiler/analysis/accesses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

enum { DEEPEST_CALL = 16, MOST_STEPS = 4000, LARGEST_SPLIT_STRUCT = 16 };
#define HAS_GOTO "it has a goto, or a continue in a loop whose condition declares a variable"

// A function or a loop that is being flattened. A jump sets the flags of those that it leaves.
typedef struct Frame {
    Variable *is_over;      // the function has returned, or the loop has ended
    Variable *turn_is_over; // of a loop
    struct Frame *outer;    // NULL for a function
} Frame;

typedef struct {
    Module *module;
    Node *block; // that is being appended to
    Map *renames;
    Variable *result;
    Frame *frame;
    unsigned depth, steps;
    const char *refusal;
} Flattener;

static Node *value_of(Flattener *f, const Node *node);
static void flatten_statements(Flattener *f, const Node *block);

static void append(Flattener *f, Node *statement) { node_append(f->module, f->block, statement); }

static Node *new_block(Flattener *f, Position position) { return node_statement(f->module, NODE_BLOCK, position); }

static Node *named(Flattener *f, const char *name, Node *value) {
    return append_local(f->module, f->block, name, value);
}

static Node *read_of(Flattener *f, Variable *variable) {
    return build_variable(f->module, variable, variable->position);
}

static void assign(Flattener *f, Variable *variable, Node *value) {
    append(f, build_assign(f->module, read_of(f, variable), value));
}

static Variable *new_flag(Flattener *f, const char *name, Position position) {
    return named(f, name, build_bool(f->module, false, position))->variable;
}

// Gives NULL for void.
static Variable *new_result(Flattener *f, const Node *node) {
    if (node->type->kind == TYPE_VOID) return NULL;
    Variable *variable = new_local(f->module, "result", node->type, node->position);
    append(f, build_declare(f->module, variable, NULL));
    return variable;
}

// A later operand could change what an earlier one reads, so that one is then given a name first.
static Node *with_operands(Flattener *f, const Node *node) {
    Node *copy = node_clone(f->module, node);
    for (uint32_t i = 0; i < node->children.count; i++) {
        Node *operand = CHILD(node, i) ? value_of(f, CHILD(node, i)) : NULL;
        bool is_at_risk = false;
        for (uint32_t later = i + 1; later < node->children.count; later++)
            is_at_risk |= has_side_effects(CHILD(node, later));
        if (operand && is_at_risk && operand->type->kind == TYPE_ARRAY) f->refusal = "it has a nested initialiser";
        CHILD(copy, i) = operand && is_at_risk ? named(f, "operand", operand) : operand;
    }
    return copy;
}

static Node *place_of(Flattener *f, const Node *node) {
    if (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE) {
        // Once its address is worked out apart, nothing would show that the element is misaligned.
        if (place_is_misaligned(node)) f->refusal = "it indexes an array in a packed struct";
        return with_operands(f, node);
    }
    if (node->kind == NODE_MEMBER) return build_member(f->module, place_of(f, OBJECT(node)), node->field);
    if (node->kind == NODE_STRING || node->kind == NODE_BUILTIN) {
        if (!node->children.count) return node_clone(f->module, node);
    } else if (node->kind == NODE_VARIABLE) {
        Variable *renamed = map_get(f->renames, KEY_OF(node->variable));
        return build_variable(f->module, renamed ? renamed : node->variable, node->position);
    }
    return named(f, "whole", value_of(f, node));
}

// Copying members would drop the padding of a struct on its way between arrays. One with a pointer is a view or a
// closure, whose accesses can be followed only if it is split.
static bool is_copied_by_member(const Type *type) {
    if (!type_can_split(type) || type->is_native || type->fields.count > LARGEST_SPLIT_STRUCT) return false;
    uint64_t filled = 0;
    LIST_EACH (field, type->fields) {
        if (field->type->kind == TYPE_POINTER) return true;
        filled += field->type->size;
    }
    return filled == type->size;
}

// A local struct is copied member by member, so that it can be split.
static Node *read_place(Flattener *f, Node *place) {
    const Type *type = place->type;
    if (place_is_in_memory(place)) return named(f, "loaded", place);
    if (!is_copied_by_member(type)) return place;
    Node *copy = node_leaf(f->module, NODE_AGGREGATE, type, place->position);
    for (uint32_t i = 0; i < type->fields.count; i++)
        node_append(f->module, copy, read_place(f, build_member(f->module, node_clone(f->module, place), i)));
    return copy;
}

static Node *operation(Flattener *f, Node *node) {
    bool divides = (node->op == OP_DIVIDE || node->op == OP_REMAINDER) && type_is_integer(node->type);
    return divides ? named(f, "divided", node) : node;
}

static Node *flatten_change(Flattener *f, const Node *node, bool is_used) {
    Module *module = f->module;
    Node *value = node->kind == NODE_POSTFIX ? build_int(module, 1, node->position) : value_of(f, ASSIGNED(node));
    if (has_side_effects(TARGET(node))) value = named(f, "value", value);
    Node *place = place_of(f, TARGET(node)), *old = NULL;
    if (node->kind != NODE_ASSIGN) {
        const Type *computed = node->kind == NODE_UPDATE ? node->computed : place->type;
        old = read_place(f, node_clone(module, place));
        if (is_used) old = named(f, "old", old);
        value = operation(f, build_binary(module, node->op, build_convert(module, old, computed), value));
        value = build_convert(module, value, place->type);
    }
    if (is_used && node->kind != NODE_POSTFIX) value = named(f, "value", value);
    append(f, build_assign(module, place, value));
    // Whether NVRTC copies the padding depends on what stands between the load and the store.
    if (place_is_in_memory(place) && type_has_padding(place->type)) f->refusal = "it stores a struct that has padding";
    if (!is_used) return NULL;
    if (node->kind == NODE_POSTFIX) return node_clone(module, old);
    if (node_is_bit_field(place)) f->refusal = "it uses the value of an assignment to a bit-field";
    return node_clone(module, value);
}

static Node *value_in(Flattener *f, Node *block, const Node *node) {
    Node *outer = f->block;
    f->block = block;
    Node *value = value_of(f, node);
    f->block = outer;
    return value;
}

static Node *flatten_choice(Flattener *f, const Node *node) {
    Module *module = f->module;
    Node *condition = value_of(f, CHILD(node, 0)), *blocks[2], *values[2];
    for (uint32_t i = 0; i < 2; i++) {
        blocks[i] = new_block(f, node->position);
        bool is_settled = node->kind == NODE_BINARY && (node->op == OP_OR) == (i == 0);
        const Node *arm = CHILD(node, node->kind == NODE_SELECT ? i + 1 : 1);
        values[i] = is_settled ? build_bool(module, i == 0, node->position) : value_in(f, blocks[i], arm);
    }
    if (!blocks[0]->children.count && !blocks[1]->children.count && node->type->kind != TYPE_VOID)
        return node->kind == NODE_SELECT ? build_select(module, condition, values[0], values[1])
                                         : build_binary(module, node->op, condition, values[node->op == OP_OR]);
    Variable *result = new_result(f, node);
    for (uint32_t i = 0; result && i < 2; i++)
        node_append(module, blocks[i], build_assign(module, read_of(f, result), values[i]));
    append(f, build_if(module, condition, blocks[0], blocks[1]));
    return result ? read_of(f, result) : NULL;
}

static void declare(Flattener *f, Map *renames, const Variable *variable, Node *value) {
    Variable *twin = new_local(f->module, variable->name, variable->type, variable->position);
    twin->alignment = variable->alignment;
    map_put(f->module->arena, renames, KEY_OF(variable), twin);
    append(f, build_declare(f->module, twin, value));
}

static void flatten_body(Flattener *f, const Function *function, Map *renames, Variable *result) {
    Flattener outer = *f;
    Frame frame = {.is_over = new_flag(f, "has_returned", function->position)};
    f->renames = renames, f->result = result, f->frame = &frame;
    if (++f->depth > DEEPEST_CALL) f->refusal = "it is recursive, or its calls nest too deeply";
    flatten_statements(f, function->body);
    f->renames = outer.renames, f->result = outer.result, f->frame = outer.frame, f->depth = outer.depth;
}

static Node *flatten_call(Flattener *f, const Node *node) {
    Node *call = with_operands(f, node);
    Map renames = {0};
    for (uint32_t i = 0; i < call->children.count; i++)
        declare(f, &renames, node->function->parameters.items[i], ARGUMENT(call, i));
    Variable *result = new_result(f, node);
    flatten_body(f, node->function, &renames, result);
    return result ? read_of(f, result) : NULL;
}

static Node *flatten_builtin(Flattener *f, const Node *node) {
    Node *call = with_operands(f, node);
    bool touches_memory = builtin_touches_memory(node);
    if (node->builtin == BUILTIN___builtin_assume_aligned)
        return build_convert(f->module, ARGUMENT(call, 0), node->type);
    if (node->type->kind != TYPE_VOID) return touches_memory ? named(f, "result", call) : call;
    if (touches_memory) append(f, call);
    return NULL;
}

static void discard(Flattener *f, const Node *node) {
    if (!node) return;
    if (node->kind == NODE_COMMA) {
        LIST_EACH (part, node->children) discard(f, *part);
    } else if (node_changes_place(node)) {
        flatten_change(f, node, false);
    } else if (node->kind == NODE_CONVERT) {
        discard(f, OPERAND(node));
    } else if (node_is_place(node)) {
        place_of(f, node);
    } else {
        value_of(f, node);
    }
}

// Appends the steps that must come first, and returns a pure expression, or NULL for void.
static Node *value_of(Flattener *f, const Node *node) {
    if (node_changes_place(node)) return flatten_change(f, node, true);
    if (node_is_place(node) || node->kind == NODE_MEMBER) return read_place(f, place_of(f, node));
    switch (node->kind) {
    case NODE_ADDRESS:
    case NODE_DECAY: return NODE_OF(f->module, node->kind, node->type, node->position, place_of(f, OPERAND(node)));
    case NODE_COMMA: discard(f, LEFT(node)); return value_of(f, RIGHT(node));
    case NODE_SELECT: return flatten_choice(f, node);
    case NODE_CALL: return flatten_call(f, node);
    case NODE_BUILTIN: return flatten_builtin(f, node);
    case NODE_BINARY:
        return operator_info[node->op].group == GROUP_LOGIC ? flatten_choice(f, node)
                                                            : operation(f, with_operands(f, node));
    default:
        if (node->type->kind != TYPE_VOID) return with_operands(f, node);
        discard(f, node);
        return NULL;
    }
}

// `also` is a kind of jump that counts where it is not in an inner loop.
static bool may_leave(const Node *node, NodeKind also) {
    if (!node || node_is_expression(node)) return false;
    if (node->kind == NODE_RETURN || node->kind == also) return true;
    bool keeps_it =
        node->kind == NODE_LOOP || node->kind == NODE_DO || (node->kind == NODE_SWITCH && also == NODE_BREAK);
    LIST_EACH (child, node->children)
        if (may_leave(*child, keeps_it ? NODE_RETURN : also)) return true;
    return false;
}

static bool may_jump(const Node *node) { return may_leave(node, NODE_BREAK) || may_leave(node, NODE_CONTINUE); }

static bool always_jumps(const Node *node) {
    if (!node) return false;
    if (node->kind == NODE_IF) return always_jumps(THEN(node)) && always_jumps(ELSE(node));
    if (node->kind == NODE_BLOCK) return node->children.count && always_jumps(CHILD(node, node->children.count - 1));
    return node->kind == NODE_RETURN || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
}

static void flatten_jump(Flattener *f, const Node *jump) {
    Node *value = jump->kind == NODE_RETURN && RETURNED(jump) ? value_of(f, RETURNED(jump)) : NULL;
    if (value && f->result) assign(f, f->result, value);
    for (const Frame *frame = f->frame; frame; frame = jump->kind == NODE_RETURN ? frame->outer : NULL) {
        if (frame->turn_is_over) assign(f, frame->turn_is_over, build_bool(f->module, true, jump->position));
        if (jump->kind != NODE_CONTINUE) assign(f, frame->is_over, build_bool(f->module, true, jump->position));
    }
}

// What follows is appended to the arm that this returns, which runs unless the flag is set.
static void go_on_unless(Flattener *f, Variable *flag) {
    Node *rest = new_block(f, flag->position);
    append(f, build_if(f->module, build_unary(f->module, OP_NOT, read_of(f, flag)), rest, NULL));
    f->block = rest;
}

static void end_loop_unless(Flattener *f, Node *condition) {
    assign(f, f->frame->is_over, build_unary(f->module, OP_NOT, condition));
}

static void flatten_loop(Flattener *f, const Node *node) {
    Module *module = f->module;
    bool is_do = node->kind == NODE_DO;
    const Node *condition = CHILD(node, is_do), *body = CHILD(node, is_do ? 0 : 2);
    Frame frame = {.is_over = new_flag(f, "has_ended", node->position), .outer = f->frame};
    Node *outer = f->block, *turn = new_block(f, node->position);
    Node *goes_on = build_unary(module, OP_NOT, read_of(f, frame.is_over));
    f->frame = &frame, f->block = turn;
    Node *test = condition && !is_do ? value_of(f, condition) : NULL;
    if (test && turn->children.count) {
        end_loop_unless(f, test);
        go_on_unless(f, frame.is_over);
    } else if (test) {
        goes_on = build_binary(module, OP_AND, goes_on, test);
    }
    frame.turn_is_over = new_flag(f, "turn_is_over", node->position);
    flatten_statements(f, body);
    if (may_leave(body, NODE_BREAK)) go_on_unless(f, frame.is_over);
    if (is_do)
        end_loop_unless(f, value_of(f, condition));
    else
        discard(f, LOOP_STEP(node));
    f->frame = frame.outer, f->block = outer;
    Node *loop = STATEMENT_OF(module, NODE_LOOP, node->position, goes_on, NULL, turn);
    loop->unroll = node->unroll;
    append(f, loop);
}

// Returns the arm in which whatever follows can go, if the other always jumps and this one never does.
static Node *flatten_if(Flattener *f, const Node *node) {
    Node *condition = value_of(f, CONDITION(node)), *outer = f->block, *arms[2], *rest = NULL;
    for (uint32_t i = 0; i < 2; i++) {
        f->block = arms[i] = new_block(f, node->position);
        if (CHILD(node, i + 1)) flatten_statements(f, CHILD(node, i + 1));
        if (!may_jump(CHILD(node, i + 1)) && always_jumps(CHILD(node, 2 - i))) rest = arms[i];
    }
    f->block = outer;
    append(f, build_if(f->module, condition, arms[0], arms[1]));
    return rest;
}

static void flatten_declaration(Flattener *f, const Node *node) {
    const Node *initial = INITIAL(node);
    if (initial && tree_mentions(initial, node->variable)) f->refusal = "a variable's initial value refers to it";
    declare(f, f->renames, node->variable, initial ? value_of(f, initial) : NULL);
}

static void flatten_switch(Flattener *f, const Node *node) {
    const Node *branches = switch_as_branches(f->module, node);
    if (branches)
        flatten_statements(f, branches);
    else
        f->refusal = "it has a switch that is long, or has a nested case or break";
}

static void flatten_statements(Flattener *f, const Node *block) {
    Node *outer = f->block;
    for (uint32_t i = 0; i < block->children.count && !f->refusal; i++) {
        const Node *statement = CHILD(block, i);
        Node *rest = NULL;
        if (++f->steps > MOST_STEPS) f->refusal = "it is too long";
        switch (statement->kind) {
        case NODE_BLOCK: flatten_statements(f, statement); break;
        case NODE_DECLARE: flatten_declaration(f, statement); break;
        case NODE_IF: rest = flatten_if(f, statement); break;
        case NODE_LOOP:
        case NODE_DO: flatten_loop(f, statement); break;
        case NODE_SWITCH: flatten_switch(f, statement); break;
        case NODE_BREAK:
        case NODE_CONTINUE:
        case NODE_RETURN: flatten_jump(f, statement); break;
        default:
            if (node_is_expression(statement))
                discard(f, statement);
            else
                f->refusal = HAS_GOTO;
        }
        if (always_jumps(statement)) break;
        if (rest)
            f->block = rest;
        else if (may_jump(statement))
            go_on_unless(f, f->frame->turn_is_over ? f->frame->turn_is_over : f->frame->is_over);
    }
    f->block = outer;
}

static bool is_entry_point(const Node *node) { return node->kind == NODE_LABEL; }

static bool reads_whole_index(const Node *node) {
    BuiltinId builtin;
    unsigned axis;
    if (!node || is_launch_index(node, &builtin, &axis)) return false;
    LIST_EACH (child, node->children)
        if (reads_whole_index(*child)) return true;
    return node->kind == NODE_BUILTIN && node->builtin != BUILTIN_warpSize &&
           builtins[node->builtin].scope == SCOPE_VARIABLE;
}

// Only making a block's group, or a tile, does nothing.
static bool uses_group(const Node *node) {
    if (node->kind != NODE_BUILTIN) return false;
    const Type *made = node->type;
    if (made->kind == TYPE_OPAQUE) return made->opaque != OPAQUE_BLOCK && made->opaque != OPAQUE_TILE;
    return builtins[node->builtin].scope >= SCOPE_CG || node->builtin == BUILTIN___kjit_lane_mask;
}

static bool is_shared(const Node *node) {
    return node->kind == NODE_VARIABLE &&
           (node->variable->space == SPACE_SHARED || node->variable->space == SPACE_DYNAMIC_SHARED);
}

bool threads_cooperate(const Function *kernel) {
    return kernel->effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_THREADS || tree_contains(kernel->body, is_shared);
}

const char *flatten(Module *module, Function *kernel) {
    if (kernel->effects & EFFECT_TEXTURE) return "it uses a texture or a surface, which may stand for any memory";
    if (kernel->effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_BLOCKS)
        return "it prints, traps, reads a clock, or has a fence, a grid barrier, an asynchronous copy, volatile or asm";
    LIST_EACH (function, module->functions)
        if (tree_contains((*function)->body, is_entry_point)) return HAS_GOTO;
    Flattener f = {.module = module, .block = node_statement(module, NODE_BLOCK, kernel->position)};
    Map renames = {0};
    const Use *uses = uses_in_module(module);
    LIST_EACH (parameter, kernel->parameters) {
        if (use_is_fixed(&uses[(*parameter)->id]) || (*parameter)->is_grid_constant) continue;
        declare(&f, &renames, *parameter, read_of(&f, *parameter));
    }
    flatten_body(&f, kernel, &renames, NULL);
    kernel->body = f.block;
    if (f.refusal) return f.refusal;
    if (tree_contains(f.block, uses_group))
        return "it uses a group other than its block, or than the tiles that divide that evenly";
    return reads_whole_index(f.block) ? "it reads its indices whole" : NULL;
}
