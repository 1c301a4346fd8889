// Finds the axes of a launch. `blockIdx.x * blockDim.x + threadIdx.x` is one, and taking it apart makes it several.
//
//     int at = blockIdx.x * 256 + threadIdx.x;
//     int x = at % 56, y = at / 56;                    int x = axis0, y = axis1;
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

enum { MOST_ROUNDS = 64, MOST_BLOCKS = 65535 };

void simplify(Nest *nest) {
    static bool (*const steps[])(Nest *) = {propagate_values, remove_dead_code, rename_assigned,
                                            split_structs,    count_loops,      promote_sums,
                                            reuse_loads,      merge_branches,   carry_stores};
    bool changed = true;
    nest_survey(nest);
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            bool has_helped = steps[i](nest);
            // The first two rewrite the tree even where they find nothing.
            if (has_helped || i < 2) nest_survey(nest);
            changed |= has_helped;
        }
    }
}

bool rewrite_first_loop(Nest *nest, Node *node, LoopRewrite *attempt) {
    for (uint32_t i = 0; node && !node_is_expression(node) && i < node->children.count; i++) {
        Node *child = CHILD(node, i);
        if (rewrite_first_loop(nest, child, attempt)) return true;
        if (node->kind == NODE_BLOCK && holds_counted_loop(child) && attempt(nest, node, i)) return true;
    }
    return false;
}

void replace_statement(Module *module, Node *block, uint32_t position, const Node *statements) {
    NodeList old = block->children;
    block->children = (NodeList){0};
    for (uint32_t i = 0; i < old.count; i++) {
        if (i != position) node_append(module, block, old.items[i]);
        for (uint32_t j = 0; i == position && j < statements->children.count; j++)
            node_append(module, block, CHILD(statements, j));
    }
}

static Variable *new_index(Nest *nest, const char *name) {
    bool is_long = (uint64_t)nest->assumptions->grid[0] * nest->assumptions->block[0] > LONGEST_SHORT_AXIS;
    return new_local(nest->module, name, type_scalar(nest->module, is_long ? TYPE_LONG : TYPE_INT),
                     nest->kernel->position);
}

static Node *by_constant(Module *module, Operator op, Variable *variable, int64_t value) {
    return build_with_int(module, op, build_variable(module, variable, variable->position), value);
}

static Node *read_axis(void *data, Node *node) {
    const Nest *nest = data;
    BuiltinId builtin;
    unsigned axis;
    if (!is_launch_index(node, &builtin, &axis) || builtin == BUILTIN_gridDim) return node;
    const Dimension *dimension = &nest->dimensions[axis];
    Node *value = build_variable(nest->module, builtin == BUILTIN_threadIdx ? dimension->thread : dimension->block,
                                 node->position);
    return build_convert(nest->module, value, node->type);
}

static void add_dimension(Nest *nest, unsigned axis) {
    static const char *const names[] = {"x", "y", "z"};
    Module *module = nest->module;
    Dimension *made = &nest->dimensions[axis];
    int64_t size = nest->assumptions->block[axis], blocks = nest->assumptions->grid[axis];
    if (!blocks) blocks = axis ? MOST_BLOCKS : LONGEST_SHORT_AXIS / size;
    *made = (Dimension){.block = new_index(nest, "block"),
                        .thread = new_index(nest, "thread"),
                        .whole = new_index(nest, names[axis]),
                        .launched = new_index(nest, "launched"),
                        .size = size,
                        .blocks = blocks};
    nest->axes[nest->axis_count++] =
        (Axis){made->whole, size * blocks, build_variable(module, made->launched, nest->kernel->position), 0};
    function_begin_with(module, nest->kernel,
                        build_declare(module, made->block, by_constant(module, OP_DIVIDE, made->whole, made->size)));
    function_begin_with(
        module, nest->kernel,
        build_declare(module, made->thread, by_constant(module, OP_REMAINDER, made->whole, made->size)));
}

static void add_grid_and_block(Nest *nest) {
    static const char *const names[][3] = {{"block_x", "block_y", "block_z"}, {"thread_x", "thread_y", "thread_z"}};
    int64_t weight = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        Dimension *made = &nest->dimensions[axis];
        *made = (Dimension){.block = new_index(nest, names[0][axis]), .thread = new_index(nest, names[1][axis])};
        nest->axes[axis] = (Axis){.variable = made->block, .extent = nest->assumptions->grid[axis]};
        nest->axes[3 + axis] =
            (Axis){.variable = made->thread, .extent = nest->assumptions->block[axis], .weight = weight};
        weight *= nest->assumptions->block[axis];
    }
    nest->axis_count = 6;
}

void guard_axis(Nest *nest, Variable *axis, int64_t extent) {
    Module *module = nest->module;
    Node *guard = build_if(module, by_constant(module, OP_LESS, axis, extent), nest->kernel->body, NULL);
    nest->kernel->body = STATEMENT_OF(module, NODE_BLOCK, guard->position, guard);
}

static Node *digit_of(Module *module, Operator op, const Axis *whole, int64_t radix) {
    return whole->digit ? build_with_int(module, op, node_clone(module, whole->digit), radix) : NULL;
}

static void split_axis(Nest *nest) {
    Module *module = nest->module;
    int number = axis_number(nest, nest->to_split);
    Axis whole = nest->axes[number];
    int64_t at = nest->split_at;
    Variable *fast = new_index(nest, arena_printf(module->arena, "%s_low", whole.variable->name));
    Variable *slow = new_index(nest, arena_printf(module->arena, "%s_high", whole.variable->name));
    for (int i = (int)nest->axis_count++; i > number + 1; i--) nest->axes[i] = nest->axes[i - 1];
    nest->axes[number] = (Axis){fast, at, digit_of(module, OP_REMAINDER, &whole, at), whole.weight};
    nest->axes[number + 1] =
        (Axis){slow, (whole.extent - 1) / at + 1, digit_of(module, OP_DIVIDE, &whole, at), whole.weight * at};
    if (whole.extent % at) guard_axis(nest, whole.variable, whole.extent);
    Node *value = build_binary(module, OP_ADD, by_constant(module, OP_MULTIPLY, slow, at),
                               build_variable(module, fast, fast->position));
    function_begin_with(module, nest->kernel, build_declare(module, whole.variable, value));
}

// A schedule needs two axes, so some stay.
static void drop_single_axes(Nest *nest) {
    for (uint32_t i = nest->axis_count; i--;) {
        bool is_spare = nest->axes[i].weight || (nest->axis_count > 2 && !nest->axes[2].weight);
        if (nest->axes[i].extent > 1 || !is_spare) continue;
        Node *zero = build_int(nest->module, 0, nest->kernel->position);
        function_begin_with(nest->module, nest->kernel, build_declare(nest->module, nest->axes[i].variable, zero));
        nest->axis_count--;
        for (uint32_t j = i; j < nest->axis_count; j++) nest->axes[j] = nest->axes[j + 1];
    }
}

void split_axes(Nest *nest) {
    for (;;) {
        nest->to_split = NULL;
        drop_single_axes(nest);
        simplify(nest);
        if (!nest->to_split || nest->axis_count == MAX_AXES) return;
        split_axis(nest);
    }
}

static bool is_group(const Node *node) {
    return (node->kind == NODE_DECLARE ? node->variable->type : node->type)->kind == TYPE_OPAQUE;
}

const char *normalise(Nest *nest) {
    if (nest->keeps_blocks) add_grid_and_block(nest);
    for (unsigned axis = 0; !nest->keeps_blocks && axis < 3; axis++) add_dimension(nest, axis);
    rewrite(nest->kernel->body, read_axis, nest);
    nest->joins = !nest->keeps_blocks;
    simplify(nest);
    nest->joins = false;
    split_axes(nest);
    return tree_contains(nest->kernel->body, is_group) ? "it keeps a group in an array, or behind a pointer" : NULL;
}
