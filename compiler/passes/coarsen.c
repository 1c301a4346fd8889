// The control flow of a coarsened thread. A branch or loop on which the lanes agree is taken by all of them together.
// One on their indices, such as `i < n`, is guessed to be such a one, and where the guess fails, each lane runs the
// rest of the kernel by itself. Any other statement is run for each lane in turn.
//
//     if (i < n) y[i] = x[i];        if ((i < n) != (i + 3 < n)) each lane finishes alone;
//                                    if (i < n) *(float4 *)&y[i] = *(float4 *)&x[i];
#include "compiler/ir/build.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/coarsener.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

// Each guess costs a copy of the rest of the kernel.
enum { MOST_GUESSES = 4, LARGEST_KERNEL = 1000 };

// The statements that are still to run, innermost block first.
typedef struct Rest {
    const Node *block;
    uint32_t from;
    const struct Rest *outer;
} Rest;

static Node *block_of(Coarsener *c, Node *statement) {
    return STATEMENT_OF(c->module, NODE_BLOCK, statement->position, statement);
}

static Node *lane_number(Coarsener *c, uint32_t lane) {
    return build_integer(c->module, type_scalar(c->module, TYPE_INT), lane, c->kernel->position);
}

typedef struct {
    Coarsener *c;
    Node *lane;
    uint32_t end_label;
} LoneLane;

static Node *go_alone(void *data, Node *node) {
    const LoneLane *lone = data;
    BuiltinId builtin;
    unsigned axis;
    if (is_launch_index(node, &builtin, &axis)) return in_lane(lone->c, node, lone->lane);
    if (node->kind != NODE_RETURN) return node;
    Node *jump = node_statement(lone->c->module, NODE_GOTO, node->position);
    jump->label = lone->end_label;
    return RETURNED(node) ? STATEMENT_OF(lone->c->module, NODE_BLOCK, node->position, RETURNED(node), jump) : jump;
}

static Node *finish_alone(Coarsener *c, const Rest *rest, Position at) {
    Module *module = c->module;
    Variable *lane = new_lane(c, at);
    LoneLane lone = {c, build_variable(module, lane, at), c->kernel->label_count++};
    Node *body = node_statement(module, NODE_BLOCK, at), *end = node_statement(module, NODE_LABEL, at);
    Map renames = {0};
    bool reads_arrays = false;
    LIST_EACH (variable, c->live) {
        reads_arrays |= c->held[(*variable)->id].shape.varies;
        node_append(module, body,
                    build_declare(module, variable_rename(module, &renames, *variable),
                                  in_lane(c, build_variable(module, *variable, at), lone.lane)));
    }
    for (; rest; rest = rest->outer)
        for (uint32_t i = rest->from; i < rest->block->children.count; i++)
            node_append(module, body, rewrite(tree_copy(module, &renames, CHILD(rest->block, i)), go_alone, &lone));
    end->label = lone.end_label;
    return STATEMENT_OF(module, NODE_BLOCK, at,
                        loop_over_lanes(c, lane, STATEMENT_OF(module, NODE_BLOCK, at, body, end), reads_arrays),
                        STATEMENT_OF(module, NODE_RETURN, at, NULL));
}

// Whether it could fault, or be undefined, if it ran ahead of its guard.
static bool is_risky_early(const Node *node) {
    switch (node->kind) {
    case NODE_INDEX:
    case NODE_DEREFERENCE:
    case NODE_CALL: return true;
    case NODE_BUILTIN: return builtins[node->builtin].effects & ~(unsigned)EFFECT_APPROXIMATE;
    case NODE_BINARY:
        if (node->op != OP_DIVIDE && node->op != OP_REMAINDER) return false;
        return RIGHT(node)->kind != NODE_INTEGER || (int64_t)RIGHT(node)->integer <= 0;
    default: return false;
    }
}

static Node *at_both_ends(Coarsener *c, Operator op, const Node *value, const Node *limit) {
    Node *ends[2];
    for (uint32_t i = 0; i < 2; i++)
        ends[i] = build_binary(c->module, op, in_lane(c, value, lane_number(c, i * (c->lanes - 1))),
                               node_clone(c->module, limit));
    return build_binary(c->module, OP_EQUAL, ends[0], ends[1]);
}

// Adds to `*agree` what shows that a condition is the same in all lanes. A value that rises from lane to lane is on one
// side of a limit in all of them if it is in the first and the last.
static bool add_agreement(Coarsener *c, const Node *condition, Node **agree) {
    Module *module = c->module;
    if (is_uniform(shape_of(c, condition))) return true;
    if (condition->kind == NODE_UNARY) return add_agreement(c, OPERAND(condition), agree);
    if (condition->kind != NODE_BINARY) return false;
    const Node *left = LEFT(condition), *right = RIGHT(condition);
    if (operator_info[condition->op].group == GROUP_LOGIC)
        return add_agreement(c, left, agree) && add_agreement(c, right, agree);
    bool is_mirrored = is_uniform(shape_of(c, left));
    const Node *value = is_mirrored ? right : left, *limit = is_mirrored ? left : right;
    Shape shape = shape_of(c, value);
    if (shape.varies || !is_uniform(shape_of(c, limit)) || value->type->size < 4 ||
        tree_contains(condition, is_risky_early))
        return false;
    // A value such as `i % 4` takes its whole range in each thread, so the guess would fail in all of them.
    Range range = range_of(&c->ranges, value);
    if (range.most - range.least < (__int128)shape.stride * c->lanes) return false;
    bool is_equality = condition->op == OP_EQUAL || condition->op == OP_NOT_EQUAL;
    bool splits_below = (condition->op == OP_LESS || condition->op == OP_GREATER_EQUAL) != is_mirrored;
    if (is_equality || splits_below) *agree = build_both(module, *agree, at_both_ends(c, OP_LESS, value, limit));
    if (is_equality || !splits_below) *agree = build_both(module, *agree, at_both_ends(c, OP_GREATER, value, limit));
    if (!is_grouped(c, shape))
        *agree = build_both(module, *agree,
                            build_binary(module, OP_LESS, in_lane(c, value, lane_number(c, 0)),
                                         in_lane(c, value, lane_number(c, c->lanes - 1))));
    return true;
}

// Returns whether the lanes can take the condition together, after whatever this appends to `block`.
static bool settle(Coarsener *c, const Node *condition, const Rest *rest, Node *block) {
    Node *agree = NULL;
    if (!condition || is_uniform(shape_of(c, condition))) return true;
    if (c->loop_depth || c->guesses == MOST_GUESSES || !add_agreement(c, condition, &agree) || !agree) return false;
    // A lane that goes on alone takes copies of its variables, and leaves behind any pointer to them.
    LIST_EACH (variable, c->live)
        if (c->pointers.uses[(*variable)->id].is_addressed || (*variable)->type->kind == TYPE_ARRAY) return false;
    c->guesses++;
    node_append(c->module, block,
                STATEMENT_OF(c->module, NODE_IF, condition->position, build_unary(c->module, OP_NOT, agree),
                             finish_alone(c, rest, condition->position), NULL));
    return true;
}

// Whether the expression only sets variables that one value can hold for all lanes.
static bool is_shared_step(Coarsener *c, Node *step) {
    if (!step) return true;
    if (step->kind == NODE_COMMA) return is_shared_step(c, LEFT(step)) && is_shared_step(c, RIGHT(step));
    if (!node_changes_place(step) || TARGET(step)->kind != NODE_VARIABLE ||
        TARGET(step)->variable->space != SPACE_LOCAL)
        return false;
    Node *value = step->kind == NODE_POSTFIX ? lane_number(c, 1) : ASSIGNED(step);
    if (step->kind != NODE_ASSIGN)
        value = build_convert(c->module, build_binary(c->module, step->op, TARGET(step), value), step->type);
    hold(c, TARGET(step)->variable, shape_of(c, value));
    return !shape_of(c, TARGET(step)).varies;
}

static void declare_together(Coarsener *c, const Node *declaration, Node *block) {
    Module *module = c->module;
    Variable *variable = declaration->variable;
    Node *initial = INITIAL(declaration);
    Held *held = &c->held[variable->id];
    if (initial || c->pointers.uses[variable->id].is_addressed)
        hold(c, variable, initial ? shape_of(c, initial) : VARYING);
    LIST_ADD(module->arena, c->live, variable);
    variable->is_restrict = false;
    if (!held->shape.varies) {
        node_append(module, block,
                    build_declare(module, variable,
                                  initial ? node_clone(module, initial)
                                          : build_zero(module, variable->type, variable->position)));
        return;
    }
    if (variable->alignment > variable->type->alignment || (initial && variable->type->kind == TYPE_ARRAY))
        c->refusal = "a local array has an initial value, or a local is over-aligned";
    held->copies = variable_new(module, variable->name, type_array(module, variable->type, c->lanes), SPACE_LOCAL,
                                variable->position);
    node_append(module, block,
                build_declare(module, held->copies, build_zero(module, held->copies->type, variable->position)));
    if (initial)
        node_append(
            module, block,
            run_each_lane(c, build_assign(module, build_variable(module, variable, variable->position), initial)));
}

static Node *run_block(Coarsener *c, const Node *block, const Rest *after);

static void run_loop(Coarsener *c, Node *loop, const Rest *rest, Node *block) {
    Module *module = c->module;
    bool is_do = loop->kind == NODE_DO;
    const Node *condition = is_do ? DO_CONDITION(loop) : CONDITION(loop);
    Node *head = node_statement(module, NODE_BLOCK, loop->position), *copy = node_clone(module, loop);
    bool is_together = is_do ? is_uniform(shape_of(c, condition))
                             : is_shared_step(c, LOOP_STEP(loop)) && settle(c, condition, rest, head);
    if (!is_together) c->refusal = "neighbouring threads may go round a loop a different number of times";
    c->loop_depth++;
    Node **body = is_do ? &DO_BODY(copy) : &LOOP_BODY(copy);
    *body = run_block(c, is_do ? DO_BODY(loop) : LOOP_BODY(loop), NULL);
    c->loop_depth--;
    if (head->children.count) {
        Node *leave = block_of(c, node_statement(module, NODE_BREAK, loop->position));
        node_append(
            module, head,
            STATEMENT_OF(module, NODE_IF, loop->position, build_unary(module, OP_NOT, CONDITION(copy)), leave, NULL));
        node_append(module, head, *body);
        CONDITION(copy) = NULL, *body = head;
    }
    node_append(module, block, copy);
}

static bool leaves_or_loops(const Node *node, bool in_switch) {
    if (!node) return false;
    if (node->kind == NODE_LOOP || node->kind == NODE_DO || node->kind == NODE_RETURN || node->kind == NODE_CONTINUE)
        return true;
    LIST_EACH (child, node->children)
        if (leaves_or_loops(*child, in_switch || node->kind == NODE_SWITCH)) return true;
    return node->kind == NODE_BREAK && !in_switch;
}

// `rest` starts with the statement itself.
static void run_statement(Coarsener *c, Node *statement, const Rest *rest, Node *block) {
    Module *module = c->module;
    Rest after = {rest->block, rest->from + 1, rest->outer};
    bool is_jump = statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE ||
                   (statement->kind == NODE_RETURN && !RETURNED(statement));
    if (statement->kind == NODE_BLOCK) {
        node_append(module, block, run_block(c, statement, &after));
    } else if (statement->kind == NODE_DECLARE) {
        declare_together(c, statement, block);
    } else if (statement->kind == NODE_LOOP || statement->kind == NODE_DO) {
        run_loop(c, statement, rest, block);
    } else if (statement->kind == NODE_IF && settle(c, CONDITION(statement), rest, block)) {
        Node *chosen = run_block(c, THEN(statement), &after),
             *otherwise = ELSE(statement) ? run_block(c, ELSE(statement), &after) : NULL;
        node_append(module, block,
                    STATEMENT_OF(module, NODE_IF, statement->position, node_clone(module, CONDITION(statement)), chosen,
                                 otherwise));
    } else if (statement->kind == NODE_COMMA) {
        for (int i = 0; i < 2; i++) run_statement(c, CHILD(statement, i), rest, block);
    } else if (is_jump || is_shared_step(c, statement)) {
        node_append(module, block, node_clone(module, statement));
    } else {
        if (leaves_or_loops(statement, false))
            c->refusal = "neighbouring threads may part ways at a return, a break or a loop";
        node_append(module, block, run_each_lane(c, statement));
    }
}

static Node *run_block(Coarsener *c, const Node *block, const Rest *after) {
    Node *result = node_statement(c->module, NODE_BLOCK, block->position);
    uint32_t live_before = c->live.count;
    for (uint32_t i = 0; i < block->children.count; i++)
        run_statement(c, CHILD(block, i), &(Rest){block, i, after}, result);
    c->live.count = live_before;
    return result;
}

// Returns the body for `lanes` threads in one, or NULL with the reason in `c->refusal`.
static Node *attempt(Coarsener *c, const Assumptions *assumptions, uint32_t lanes) {
    Module *module = c->module;
    uint32_t variable_count = module->variables.count;
    Node *body;
    if (lanes * tree_local_bytes(c->kernel->body) > MOST_COPIED_BYTES) {
        c->refusal = "its local arrays are too large to copy";
        return NULL;
    }
    c->lanes = lanes;
    c->held = ARENA_ARRAY(module->arena, Held, variable_count);
    for (uint32_t i = 0; i < c->kernel->parameters.count; i++)
        if (assumptions->aligned & ORIGIN(i))
            c->held[c->kernel->parameters.items[i]->id].shape.zeros = (unsigned)__builtin_ctz(WIDEST_ACCESS);
    do {
        module->variables.count = variable_count;
        c->shapes_changed = c->is_too_wide = false, c->refusal = NULL;
        c->wide_accesses = c->guesses = c->kernel->label_count = 0;
        body = run_block(c, c->kernel->body, NULL);
    } while (c->shapes_changed);
    if (!c->refusal && (c->is_too_wide || !c->wide_accesses))
        c->refusal = "it would widen no access: none is small, contiguous and aligned";
    return c->refusal ? NULL : body;
}

typedef struct {
    Module *module;
    Variable *thread, *block, *blocks; // what the first lane sees along x
} Indices;

static Node *as_launched(void *data, Node *node) {
    const Indices *indices = data;
    BuiltinId builtin;
    unsigned axis;
    if (!is_launch_index(node, &builtin, &axis) || axis || builtin == BUILTIN_blockDim) return node;
    return build_variable(indices->module,
                          builtin == BUILTIN_threadIdx  ? indices->thread
                          : builtin == BUILTIN_blockIdx ? indices->block
                                                        : indices->blocks,
                          node->position);
}

// A hardware block stands for `lanes` of the launched ones, and each of its threads for a run of neighbours in one of
// them.
static void map_indices(Coarsener *c, const Assumptions *assumptions) {
    Module *module = c->module;
    Function *kernel = c->kernel;
    Position at = kernel->position;
    const Type *word = type_scalar(module, TYPE_UINT);
    Indices indices = {module, variable_new(module, "first_thread", word, SPACE_LOCAL, at),
                       variable_new(module, "launched_block", word, SPACE_LOCAL, at),
                       variable_new(module, "launched_blocks", word, SPACE_LOCAL, at)};
    indices.blocks->type_name = "unsigned";
    LIST_ADD(module->arena, kernel->parameters, indices.blocks);
    rewrite(kernel->body, as_launched, &indices);
    Node *first = build_binary(module, OP_MULTIPLY, build_launch_index(module, BUILTIN_threadIdx, 0, at),
                               lane_number(c, c->lanes));
    Node *block =
        build_binary(module, OP_ADD,
                     build_binary(module, OP_MULTIPLY, build_launch_index(module, BUILTIN_blockIdx, 0, at),
                                  lane_number(c, c->lanes)),
                     build_binary(module, OP_DIVIDE, node_clone(module, first), lane_number(c, assumptions->block[0])));
    if (!assumptions->grid[0] || assumptions->grid[0] % c->lanes) {
        Node *is_past = build_binary(module, OP_GREATER_EQUAL, build_variable(module, indices.block, at),
                                     build_variable(module, indices.blocks, at));
        function_begin_with(
            module, kernel,
            STATEMENT_OF(module, NODE_IF, at, is_past, block_of(c, STATEMENT_OF(module, NODE_RETURN, at, NULL)), NULL));
    }
    function_begin_with(module, kernel, build_declare(module, indices.block, block));
    function_begin_with(
        module, kernel,
        build_declare(module, indices.thread,
                      build_binary(module, OP_REMAINDER, first, lane_number(c, assumptions->block[0]))));
}

typedef struct {
    unsigned whole_indices, indices_by_axis;
    bool shares_memory, jumps;
} Survey;

static void survey_node(void *data, Node *node) {
    Survey *survey = data;
    BuiltinId builtin;
    unsigned axis;
    survey->indices_by_axis += is_launch_index(node, &builtin, &axis);
    survey->whole_indices +=
        node->kind == NODE_BUILTIN && node->builtin != BUILTIN_warpSize &&
        (builtins[node->builtin].scope == SCOPE_VARIABLE || builtins[node->builtin].scope >= SCOPE_CG);
    survey->shares_memory |= node->kind == NODE_VARIABLE &&
                             (node->variable->space == SPACE_SHARED || node->variable->space == SPACE_DYNAMIC_SHARED);
    survey->jumps |= node->kind == NODE_LABEL;
}

static const char *objection(const Module *module, const Function *kernel, const Assumptions *assumptions) {
    Survey own = {0}, all = {0};
    walk(kernel->body, survey_node, &own);
    walk_with_callees(module, kernel->body, survey_node, &all);
    if (kernel->effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_THREADS || all.shares_memory)
        return "its threads are not independent: they share memory, synchronise, use atomics or asm, or print";
    if (all.whole_indices != own.indices_by_axis)
        return "it uses a group, or reads its indices whole or in a function that is not simple";
    if (own.jumps) return "it has a goto";
    if (tree_size(kernel->body) > LARGEST_KERNEL) return "it is too long";
    return !assumptions->block[0] || assumptions->block[0] % 2 ? "the width of its block is odd, or is not bound"
                                                               : NULL;
}

// Returns why it could not, or NULL.
static const char *coarsen(Compilation *compilation, Function *kernel) {
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    const char *reason = objection(module, kernel, assumptions);
    if (reason) return reason;
    const Use *uses = uses_in_module(module);
    Coarsener c = {.module = module,
                   .kernel = kernel,
                   .pointers = pointers_of(module, uses),
                   .ranges = ranges_of(module, uses, kernel, assumptions)};
    for (uint32_t lanes = WIDEST_ACCESS; lanes > 1; lanes /= 2) {
        Node *body = assumptions->block[0] % lanes ? NULL : attempt(&c, assumptions, lanes);
        if (!body) continue;
        kernel->body = body;
        map_indices(&c, assumptions);
        compilation->artifact.lanes = lanes;
        NOTE(compilation, "coarsened: %u threads in one, with %u wide access%s", lanes, c.wide_accesses,
             c.wide_accesses == 1 ? "" : "es");
        return NULL;
    }
    return c.refusal;
}

static bool can_hold_index(const Type *type) {
    if (type->kind == TYPE_POINTER || (type_is_integer(type) && type_is_promoted(type))) return true;
    if (!type_can_split(type)) return false;
    LIST_EACH (field, type->fields)
        if (can_hold_index(field->type)) return true;
    return false;
}

// Shapes are not followed through the members of a local struct.
static bool may_hide_index(const Node *node) {
    return node->kind == NODE_DECLARE && type_can_split(node->variable->type) && can_hold_index(node->variable->type);
}

static bool is_call(const Node *node) { return node->kind == NODE_CALL; }

// Returns whether it coarsened the kernel, which is otherwise left as it was.
static bool coarsen_normal_form(Compilation *compilation, Function *kernel) {
    if (kernel->effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_THREADS) return false;
    Node *as_written = kernel->body;
    if (!flatten(compilation->module, kernel)) {
        simplify(
            &(Nest){.module = compilation->module, .kernel = kernel, .assumptions = compilation->request->assumptions});
        const char *reason = coarsen(compilation, kernel);
        if (!reason) {
            // Nothing calls the functions that were inlined.
            pass_isolate(compilation);
            return true;
        }
    }
    kernel->body = as_written;
    return false;
}

void pass_coarsen(Compilation *compilation) {
    Module *module = compilation->module;
    if (compilation->request->assumptions->rewrite != REWRITE_COARSEN) return;
    Function *kernel = variant_kernel(compilation);
    bool has_structs = tree_contains(kernel->body, may_hide_index);
    if (has_structs && coarsen_normal_form(compilation, kernel)) return;
    // The normal form changes no parameter, but the source may.
    const Use *uses = uses_in_module(module);
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (!use_is_fixed(&uses[kernel->parameters.items[i]->id])) parameter_to_local(module, kernel, i, NULL);
    const char *reason = coarsen(compilation, kernel);
    if (!reason) return;
    // Calls are inlined only now, since the branches and loops in one need not be the same for all lanes.
    if (!has_structs && tree_contains(kernel->body, is_call) && coarsen_normal_form(compilation, kernel)) return;
    compilation->artifact.notes = (StringList){0};
    NOTE(compilation, "not coarsened: %s", reason);
    compilation->artifact.lanes = 0;
}
