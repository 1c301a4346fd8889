// Software pipelining through shared memory. The block copies what a loop will read several chunks ahead of its use,
// and stores leave the same way. All of the block's threads must reach the barriers, so the guards move inward.
//
//     if (i < n) {                         copy chunks 0 and 1;
//         for (k = 0; k < 1024; k++)       for (chunk = 0; chunk < 64; chunk++) {
//             sum += a[i * n + k];             wait for this chunk; __syncthreads(); copy chunk + 2;
//         out[i] = sum;                        if (i < n) for (k = 0; k < 16; k++) sum += pool[chunk % 3][thread][k];
//     }                                    }
//                                          if (i < n) out[i] = sum;
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/staging.h"

typedef struct {
    Stager stager;
    LIST(Plan) plans;
} Pipeliner;

// What the statements of a block are under.
typedef struct {
    const Node *guard; // NULL if every thread passes
    Node *arm;         // the block that is under the innermost condition
} Context;

static const Plan *plan_of(const Pipeliner *p, const Node *statement) {
    LIST_EACH (plan, p->plans)
        if (plan->loop->counted == statement) return plan;
    return NULL;
}

static bool has_plan(const Pipeliner *p, const Node *node) {
    if (!node || node_is_expression(node)) return false;
    LIST_EACH (child, node->children)
        if (has_plan(p, *child)) return true;
    return plan_of(p, node);
}

static Node *under(Module *module, const Node *guard, Node *statement) {
    if (!guard) return statement;
    return build_if(module, node_clone(module, guard), STATEMENT_OF(module, NODE_BLOCK, statement->position, statement),
                    NULL);
}

static void append_call(Module *module, Node *out, BuiltinId builtin) {
    node_append(module, out, build_builtin(module, builtin, type_scalar(module, TYPE_VOID), out->position));
}

// So many of the loop's turns, counted by `turn`.
static Node *some_turns(Module *module, const Node *loop, Variable *turn, Node *first, int64_t count) {
    Map renames = {0};
    Node *number = build_binary(module, OP_ADD, first, build_variable(module, turn, loop->position));
    Node *declaration = build_declare(module, variable_rename(module, &renames, loop_counter(loop)), number);
    Node *body =
        STATEMENT_OF(module, NODE_BLOCK, loop->position, declaration, tree_copy(module, &renames, LOOP_BODY(loop)));
    return build_counted_loop(module, turn, count, body);
}

static Variable *new_counter(Module *module, const char *name, Position at) {
    return new_local(module, name, type_scalar(module, TYPE_INT), at);
}

static Node *unstaged_turns(Module *module, const Node *loop, const Node *guard, int64_t first, int64_t end) {
    if (first == end) return node_statement(module, NODE_BLOCK, loop->position);
    Variable *turn = new_counter(module, "turn", loop->position);
    return under(module, guard, some_turns(module, loop, turn, build_int(module, first, loop->position), end - first));
}

static bool is_staged(const Plan *plan, const Node *statement) {
    LIST_EACH (panel, plan->panels)
        LIST_EACH (each, panel->stream->statements)
            if (*each == statement) return true;
    return false;
}

static bool declares(const Node *node, const Variable *variable) {
    if (!node || node_is_expression(node)) return false;
    LIST_EACH (child, node->children)
        if (declares(*child, variable)) return true;
    return node->kind == NODE_DECLARE && node->variable == variable;
}

// Whether a thread that fails the guard could run it unnoticed, which spares a jammed tile a test for each lane.
static bool is_harmless(const Plan *plan, Context context, const Node *statement) {
    if (!statement || is_staged(plan, statement)) return true;
    if (statement->kind == NODE_DECLARE) return !is_unsafe_to_speculate(statement);
    if (statement->kind == NODE_ASSIGN)
        return !accessed_place(statement) && declares(context.arm, place_variable(TARGET(statement)));
    if (statement->kind == NODE_IF)
        return is_harmless(plan, context, THEN(statement)) && is_harmless(plan, context, ELSE(statement));
    if (statement->kind != NODE_BLOCK) return false;
    LIST_EACH (child, statement->children)
        if (!is_harmless(plan, context, *child)) return false;
    return true;
}

static Node *compute_chunk(const Stager *s, const Plan *plan, Context context, Node *chunk) {
    Module *module = s->nest->module;
    const Node *loop = FOR_LOOP(plan->loop->counted);
    Position at = loop->position;
    Node *out = node_statement(module, NODE_BLOCK, at);
    Node *slot = append_local(module, out, "slot",
                              build_with_int(module, OP_REMAINDER, node_clone(module, chunk), s->schedule->stages));
    LIST_ADD(module->arena, s->nest->atoms,
             ((Axis){.variable = slot->variable, .extent = slots_in_use(plan, s->schedule)}));
    Variable *turn = new_counter(module, "turn", at);
    Cell cell = {.slot = slot, .turn = build_variable(module, turn, at)};
    for (unsigned side = 0; side < 2; side++) {
        cell.thread[side] = build_variable(module, s->thread[side], at);
        cell.lane[side] = build_variable(module, s->lane[side], at);
    }
    bool needs_guard = s->schedule->feeders || !is_harmless(plan, context, LOOP_BODY(loop));
    LIST_EACH (panel, plan->panels)
        LIST_EACH (statement, panel->stream->statements) CHILD(*statement, 0) = panel_element(s, panel, cell);
    Node *done = build_with_int(module, OP_MULTIPLY, node_clone(module, chunk), s->schedule->depth);
    Node *first = build_with_int(module, OP_ADD, done, plan->head);
    Node *turns = some_turns(module, loop, turn, first, s->schedule->depth);
    if (tile_is_affordable(s->nest, schedule_lanes(s->schedule) * s->schedule->depth / 8))
        FOR_LOOP(turns)->unroll = UNROLL_FULLY;
    node_append(module, out, under(module, needs_guard ? context.guard : NULL, turns));
    return out;
}

// A stage is committed even if it is empty, since a wait counts stages.
static void append_fetch(const Stager *s, const Plan *plan, Node *chunk, Node *out) {
    Module *module = s->nest->module;
    Node *is_left = build_with_int(module, OP_LESS, chunk, plan->chunks);
    node_append(module, out, build_if(module, is_left, copy_in(s, plan, chunk), NULL));
    append_call(module, out, BUILTIN___pipeline_commit);
}

static Node *pipeline_step(const Stager *s, const Plan *plan, Context context, Node *chunk) {
    Module *module = s->nest->module;
    Position at = chunk->position;
    int64_t ahead = s->schedule->stages - 1;
    Node *step = node_statement(module, NODE_BLOCK, at);
    append_call(module, step, BUILTIN___pipeline_wait_prior);
    node_append(module, CHILD(step, 0),
                build_integer(module, type_scalar(module, TYPE_ULONG), (uint64_t)ahead - 1, at));
    // After it, every thread's copies have landed, and none still uses the slot that is filled next.
    append_call(module, step, BUILTIN___syncthreads);
    append_fetch(s, plan, build_with_int(module, OP_ADD, node_clone(module, chunk), ahead), step);
    Node *stores = copy_out(s, plan, chunk);
    node_append(module, step, compute_chunk(s, plan, context, chunk));
    if (stores->children.count) append_call(module, step, BUILTIN___syncthreads);
    node_append(module, step, stores);
    return step;
}

// The barriers at both ends order the copies, which any thread makes, with what each does itself to the same elements.
static void append_pipeline(const Pipeliner *p, const Plan *plan, Context context, Node *out) {
    const Stager *s = &p->stager;
    Module *module = s->nest->module;
    const Node *loop = FOR_LOOP(plan->loop->counted);
    Position at = loop->position;
    int64_t end = plan->head + plan->chunks * s->schedule->depth;
    Node *tail = unstaged_turns(module, loop, context.guard, end, loop_turns(loop));
    node_append(module, out, unstaged_turns(module, loop, context.guard, 0, plan->head));
    append_call(module, out, BUILTIN___syncthreads);

    Variable *early = new_counter(module, "chunk", at), *chunk = new_counter(module, "chunk", at);
    Node *fetch = node_statement(module, NODE_BLOCK, at);
    append_fetch(s, plan, build_variable(module, early, at), fetch);
    node_append(module, out, build_counted_loop(module, early, s->schedule->stages - 1, fetch));
    Node *steps = build_counted_loop(module, chunk, plan->chunks,
                                     pipeline_step(s, plan, context, build_variable(module, chunk, at)));
    FOR_LOOP(steps)->unroll = 1;
    node_append(module, out, steps);
    append_call(module, out, BUILTIN___syncthreads);
    node_append(module, out, tail);
}

// A variable must stay in sight of the statements that follow.
static void append_guarded(Module *module, Node *statement, const Node *guard, Node *out) {
    if (!guard || (statement->kind == NODE_DECLARE && !is_unsafe_to_speculate(statement))) {
        node_append(module, out, statement);
        return;
    }
    if (statement->kind == NODE_DECLARE) {
        Variable *variable = statement->variable;
        node_append(module, out,
                    build_declare(module, variable, build_zero(module, variable->type, variable->position)));
        Node *steps = node_statement(module, NODE_BLOCK, statement->position);
        Node *value = append_local(module, steps, variable->name, INITIAL(statement));
        node_append(module, steps, build_assign(module, build_variable(module, variable, variable->position), value));
        statement = steps;
    }
    node_append(module, out, under(module, guard, statement));
}

static void distribute(const Pipeliner *p, const Node *block, Context context, Node *out);

// The condition is affine, so it may be asked again.
static void distribute_branch(const Pipeliner *p, const Node *branch, Context outer, Node *out) {
    Module *module = p->stager.nest->module;
    Node *arms[] = {THEN(branch), ELSE(branch)};
    for (int i = 0; i < 2; i++) {
        Node *guard = i ? build_unary(module, OP_NOT, CONDITION(branch)) : CONDITION(branch);
        if (outer.guard) guard = build_binary(module, OP_AND, node_clone(module, outer.guard), guard);
        if (arms[i]) distribute(p, arms[i], (Context){guard, arms[i]}, out);
    }
}

static void distribute(const Pipeliner *p, const Node *block, Context context, Node *out) {
    Module *module = p->stager.nest->module;
    uint32_t end = block->children.count;
    while (end && !has_plan(p, CHILD(block, end - 1))) end--;
    for (uint32_t i = 0; i < end; i++) {
        Node *statement = CHILD(block, i);
        if (plan_of(p, statement)) {
            append_pipeline(p, plan_of(p, statement), context, out);
        } else if (!has_plan(p, statement)) {
            append_guarded(module, statement, context.guard, out);
        } else if (statement->kind == NODE_IF) {
            distribute_branch(p, statement, context, out);
        } else {
            const Node *loop = FOR_LOOP(statement);
            Node *body = node_statement(module, NODE_BLOCK, loop->position);
            distribute(p, LOOP_BODY(loop), context, body);
            node_append(module, out, build_counted_loop(module, loop_counter(loop), loop_turns(loop), body));
        }
    }
    Node *rest = node_statement(module, NODE_BLOCK, block->position);
    for (uint32_t i = end; i < block->children.count; i++) node_append(module, rest, CHILD(block, i));
    node_append(module, out, under(module, context.guard, rest));
}

static void declare_atom(Nest *nest, Variable *variable, int64_t extent, Node *value, Node *out) {
    node_append(nest->module, out, build_declare(nest->module, variable, value));
    LIST_ADD(nest->module->arena, nest->atoms, ((Axis){.variable = variable, .extent = extent}));
}

// Declares each axis from the hardware's indices, and from the lanes.
static void cut_axes(Stager *s, Node *out) {
    Nest *nest = s->nest;
    Module *module = nest->module;
    const Schedule *schedule = s->schedule;
    Position at = out->position;
    for (unsigned side = 0; side < 2; side++) {
        uint32_t axis = schedule->axes[side];
        s->whole[side] = nest->axes[axis].variable;
        s->block[side] = new_counter(module, "block", at);
        s->thread[side] = new_counter(module, "thread", at);
        s->lane[side] = new_counter(module, "lane", at);
        declare_atom(nest, s->block[side], blocks_along(nest, schedule, axis), block_along(nest, schedule, axis), out);
        declare_atom(nest, s->thread[side], schedule->threads[side], thread_along(nest, schedule, side), out);
        Node *first = first_of_tile(module, schedule, side, build_variable(module, s->block[side], at),
                                    build_variable(module, s->thread[side], at));
        Node *whole = build_binary(module, OP_ADD, first, build_variable(module, s->lane[side], at));
        node_append(module, out, build_declare(module, s->whole[side], whole));
    }
    for (uint32_t axis = 0; axis < nest->axis_count; axis++)
        if (!is_side_of(schedule, axis))
            declare_atom(nest, nest->axes[axis].variable, nest->axes[axis].extent, block_along(nest, schedule, axis),
                         out);
}

const char *stage(Nest *nest, const Schedule *schedule, Staging *staging) {
    Module *module = nest->module;
    Position at = nest->kernel->position;
    Pipeliner p = {.stager = {.nest = nest, .schedule = schedule}};
    StreamingLoops loops = streaming_loops(nest);
    *staging = (Staging){0};
    LIST_EACH (loop, loops) {
        Plan plan = plan_loop(nest, loop, schedule);
        if (plan.panels.count) LIST_ADD(module->arena, p.plans, plan);
        if (plan.bytes > staging->bytes) staging->bytes = plan.bytes;
        LIST_EACH (panel, plan.panels) {
            staging->loads += panel->stream->is_loaded;
            staging->stores += panel->stream->is_stored;
        }
    }
    if (!p.plans.count) return "no loop has an access that can be staged so";
    if (staging->bytes > MOST_SHARED_BYTES) return "its stages would take more than 48 KiB of shared memory";
    const Type *bytes = type_array(module, type_scalar(module, TYPE_UCHAR), (uint64_t)staging->bytes);
    p.stager.pool = variable_new(module, "pool", bytes, SPACE_SHARED, at);
    p.stager.pool->alignment = WIDEST_ACCESS;

    Node *body = node_statement(module, NODE_BLOCK, at), *computes = NULL;
    cut_axes(&p.stager, body);
    if (schedule->feeders)
        computes = build_binary(module, OP_LESS, build_launch_index(module, BUILTIN_threadIdx, 0, at),
                                build_int(module, computing_threads(schedule), at));
    distribute(&p, nest->kernel->body, (Context){computes, nest->kernel->body}, body);
    nest->kernel->body = body;
    // The threads now store for each other, which the user's restrict did not allow for.
    LIST_EACH (parameter, nest->kernel->parameters) (*parameter)->is_restrict = false;
    nest->kernel->effects |= EFFECT_BARRIER | EFFECT_ASYNC;
    nest->axis_count = 2;
    for (unsigned side = 0; side < 2; side++)
        nest->axes[side] = (Axis){.variable = p.stager.lane[side], .extent = schedule->tile[side]};
    staging->rest = (Schedule){.axes = {0, 1}, .tile = {schedule->tile[0], schedule->tile[1]}, .threads = {1, 1}};
    return NULL;
}
