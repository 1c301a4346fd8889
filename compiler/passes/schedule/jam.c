// Runs a tile of launched threads in one, in lockstep. A value has a copy only along the axes on which it differs, and
// neighbours in memory are accessed together. For a tile of 2 x 2 on i and j:
//
//     float x = a[i], y = b[j];            float2 x = *(float2 *)&a[i], y = *(float2 *)&b[j];
//     sum += x * y;                        sum00 += x.x * y.x; sum01 += x.x * y.y; sum10 += ...
//     if (sum > 0) n++;                    if (sum00 > 0) n00++; if (sum01 > 0) n01++; ...
#include "compiler/analysis/strides.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/schedule/schedule.h"

enum { SHORT_LOOP = 8, LARGEST_UNROLLED = 1400 };

// The threads of the tile that are in a branch or loop on which they may disagree.
typedef struct {
    const Node *block;
    AxisSet varies;
    Variable *is_active[MAX_TILE];
} Region;

typedef struct {
    Nest *nest;
    Module *module;
    const Schedule *schedule;
    Variation variation;
    unsigned lanes, widened;
    Variable ***copies; // by variable, then by lane
} Jammer;

static unsigned step_along(const Jammer *j, unsigned side) { return side ? j->schedule->tile[0] : 1; }

static unsigned place_along(const Jammer *j, unsigned lane, unsigned side) {
    return lane / step_along(j, side) % j->schedule->tile[side];
}

// The lane that stands for this one in what varies only so.
static unsigned first_alike(const Jammer *j, unsigned lane, AxisSet varies) {
    unsigned first = 0;
    for (unsigned side = 0; side < 2; side++)
        if (varies & AXIS(j->schedule->axes[side])) first += place_along(j, lane, side) * step_along(j, side);
    return first;
}

#define EACH_DISTINCT_LANE(lane, j, varies)            \
    for (unsigned lane = 0; lane < (j)->lanes; lane++) \
        if (first_alike(j, lane, varies) == lane)

static bool may_wrap_in_some_lanes(const Jammer *j, const Node *value) {
    return variation_of(&j->variation, value) && !affine_of(j->nest, value).is_known;
}

// Whether the node makes that operand 64 bits wide, and it is an unsigned int.
static bool widens_unsigned(const Node *node, const Node *operand) {
    bool widens = node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER) ||
                  (node->kind == NODE_CONVERT && type_is_integer(node->type) && node->type->size == 8);
    return widens && operand->type->kind == TYPE_UINT;
}

// Whether it may be the same thing in another spelling, as `x & 0xffffffff` is.
static bool is_cut_to_32_bits(Nest *nest, const Node *value) {
    if (value->kind != NODE_BINARY || !type_is_integer(value->type) || value->type->size != 8) return false;
    int64_t cut = value->op == OP_BIT_AND ? UINT32_MAX : value->op == OP_REMAINDER ? (int64_t)1 << 32 : 32;
    if (value->op != OP_BIT_AND && value->op != OP_REMAINDER && value->op != OP_SHIFT_RIGHT) return false;
    Affine by = affine_of(nest, RIGHT(value));
    return by.is_known && !by.count ? by.constant == cut : value->op == OP_BIT_AND;
}

// NVRTC takes `a[i - 1u]` and `a[i + 1u]` to be two elements apart, and may reach the second from the address of the
// first even where `i` is zero and a guard skips the first. It cannot relate them through this.
static Node *unrelated(Module *module, Node *index) {
    Node *zero = build_builtin(module, BUILTIN___kjit_opaque, index->type, index->position);
    node_append(module, zero, build_zero(module, index->type, index->position));
    return build_binary(module, OP_BIT_XOR, index, zero);
}

static Node *read_in_lane(const Jammer *j, unsigned lane, Node *node) {
    // The place is added after an axis is made long, so that NVRTC sees which lanes have the same address.
    const Node *read = node->kind == NODE_CONVERT && node->type->kind == TYPE_LONG ? OPERAND(node) : node;
    for (unsigned side = 0; read->kind == NODE_VARIABLE && side < 2; side++) {
        unsigned place = place_along(j, lane, side);
        if (read->variable == j->nest->axes[j->schedule->axes[side]].variable)
            return place ? build_with_int(j->module, OP_ADD, node, place) : node;
    }
    bool is_cut = is_cut_to_32_bits(j->nest, node) && may_wrap_in_some_lanes(j, node);
    LIST_EACH (child, node->children) {
        if (!*child) continue;
        bool must_hide = widens_unsigned(node, *child) && may_wrap_in_some_lanes(j, *child);
        *child = read_in_lane(j, lane, *child);
        if (must_hide) *child = unrelated(j->module, *child);
    }
    if (node->kind != NODE_VARIABLE) return is_cut ? unrelated(j->module, node) : node;
    uint32_t id = node->variable->id;
    if (j->copies[id]) node->variable = j->copies[id][first_alike(j, lane, j->variation.of_variable[id])];
    return node;
}

static Node *in_lane(const Jammer *j, const Node *tree, unsigned lane) {
    return tree ? read_in_lane(j, lane, node_clone(j->module, tree)) : NULL;
}

static Node *is_active(const Jammer *j, const Region *region, unsigned lane) {
    Variable *flag = region->is_active[first_alike(j, lane, region->varies)];
    return build_variable(j->module, flag, j->nest->kernel->position);
}

static Node *if_active(const Jammer *j, const Region *region, unsigned lane, Node *statement) {
    if (!region->varies) return statement;
    Node *block = STATEMENT_OF(j->module, NODE_BLOCK, statement->position, statement);
    return build_if(j->module, is_active(j, region, lane), block, NULL);
}

static void declare(const Jammer *j, Node *out, Variable *variable, Node *value, const Region *guard, unsigned lane) {
    Module *module = j->module;
    bool is_guarded = guard && guard->varies;
    if (is_guarded || (!value && variable->type->kind != TYPE_ARRAY))
        node_append(module, out, build_declare(module, variable, build_zero(module, variable->type, out->position)));
    else
        node_append(module, out, build_declare(module, variable, value));
    if (!is_guarded) return;
    Node *assignment = build_assign(module, build_variable(module, variable, value->position), value);
    node_append(module, out, if_active(j, guard, lane, assignment));
}

const Node *widened_place(const Node *statement) {
    const Node *place = accessed_place(statement);
    bool loads_member = place && statement->kind == NODE_DECLARE && place->kind == NODE_MEMBER;
    return loads_member ? OBJECT(place) : place;
}

static bool lanes_can_widen(const Variation *variation, const Access *access, unsigned axis, uint64_t count) {
    const Nest *nest = variation->nest;
    if (access->address.is_known) return access_can_widen(nest, access, nest->axes[axis].variable, count);
    if (!access->place || !place_can_widen(access->place, count)) return false;
    Stride stride = stride_of_address(variation, access->place, axis, (int64_t)count);
    int64_t size = (int64_t)access->place->type->size;
    return stride.step == size && stride.alignment >= size * (int64_t)count;
}

static Access widened_access(Nest *nest, const Node *statement) {
    Access access = {.place = widened_place(statement)};
    if (access.place) access.address = affine_address(nest, access.place);
    return access;
}

uint64_t lanes_to_widen(const Variation *variation, const Node *statement, unsigned axis, uint64_t most) {
    Access access = widened_access(variation->nest, statement);
    while (most > 1 && !lanes_can_widen(variation, &access, axis, most)) most /= 2;
    return most;
}

// Lanes that make one access together.
typedef struct {
    unsigned side, count, step;
    bool is_backward;
} Run;

static Run run_of(Jammer *j, Node *statement, const Region *region) {
    // Merged blocks have copies of a shared variable, not neighbouring parts of it.
    if (j->nest->keeps_blocks) return (Run){.count = 1};
    Access access = widened_access(j->nest, statement);
    for (unsigned side = 0; side < 2; side++) {
        unsigned axis = j->schedule->axes[side];
        unsigned count = (unsigned)lanes_to_widen(&j->variation, statement, axis, j->schedule->tile[side]);
        if (count <= 1 || region->varies & AXIS(axis)) continue;
        j->widened++;
        return (Run){side, count, step_along(j, side),
                     affine_factor(&access.address, j->nest->axes[axis].variable) < 0};
    }
    return (Run){.count = 1};
}

// The lane that has element `index` in memory, of the run that starts at lane `first`.
static unsigned lane_of_element(Run run, unsigned first, unsigned index) {
    return first + run.step * (run.is_backward ? run.count - 1 - index : index);
}

static Node *run_in_memory(const Jammer *j, const Node *place, Run run, unsigned first) {
    return build_pack(j->module, in_lane(j, place, lane_of_element(run, first, 0)), run.count);
}

static void jam_declaration(Jammer *j, Node *statement, const Region *region, Node *out) {
    Module *module = j->module;
    const Variable *variable = statement->variable;
    const Node *value = INITIAL(statement);
    AxisSet varies = j->variation.of_variable[variable->id];
    const Region *guard = varies && is_unsafe_to_speculate(statement) ? region : NULL;
    Variable **copies = j->copies[variable->id] = ARENA_ARRAY(module->arena, Variable *, j->lanes);
    EACH_DISTINCT_LANE(lane, j, varies) {
        copies[lane] = new_local(module, variable->name, variable->type, variable->position);
        copies[lane]->alignment = variable->alignment;
    }
    Run run = run_of(j, statement, region);
    EACH_DISTINCT_LANE(lane, j, varies) {
        if (run.count == 1) declare(j, out, copies[lane], in_lane(j, value, lane), guard, lane);
        if (run.count == 1 || place_along(j, lane, run.side) % run.count) continue;
        Node *load = run_in_memory(j, widened_place(statement), run, lane);
        Variable *pack = new_local(module, "lanes", load->type, load->position);
        declare(j, out, pack, load, guard, lane);
        for (unsigned i = 0; i < run.count; i++) {
            Node *element = build_pack_element(module, pack, i);
            if (value->kind == NODE_MEMBER) element = build_member(module, element, value->field);
            declare(j, out, copies[lane_of_element(run, lane, i)], element, NULL, 0);
        }
    }
}

static bool is_barrier(const Node *node) { return builtin_effects(node) & EFFECT_BARRIER; }

static void jam_effect(Jammer *j, Node *statement, const Region *region, Node *out) {
    Module *module = j->module;
    Run run = run_of(j, statement, region);
    AxisSet varies = variation_of(&j->variation, statement);
    // Each thread must count in an atomic, but the others do the same however often they are repeated.
    if (builtin_effects(statement) & EFFECT_ATOMIC) varies = j->variation.axes;
    if (is_barrier(statement) && !varies) {
        node_append(module, out, in_lane(j, statement, 0));
        return;
    }
    EACH_DISTINCT_LANE(lane, j, varies | region->varies) {
        if (run.count == 1) node_append(module, out, if_active(j, region, lane, in_lane(j, statement, lane)));
        if (run.count == 1 || place_along(j, lane, run.side) % run.count) continue;
        Node *place =
            build_stored_pack(module, in_lane(j, TARGET(statement), lane_of_element(run, lane, 0)), run.count);
        Node *pack = node_leaf(module, NODE_AGGREGATE, place->type, place->position);
        for (unsigned i = 0; i < run.count; i++)
            node_append(module, pack, in_lane(j, ASSIGNED(statement), lane_of_element(run, lane, i)));
        node_append(module, out, if_active(j, region, lane, build_assign(module, place, pack)));
    }
}

static void jam_assignment(const Jammer *j, const Node *statement, const Region *region, Node *out) {
    uint32_t id = place_variable(TARGET(statement))->id;
    bool outlives = j->variation.region_of[id] != region->block;
    EACH_DISTINCT_LANE(lane, j, j->variation.of_variable[id]) {
        Node *assignment = in_lane(j, statement, lane);
        node_append(j->module, out, outlives ? if_active(j, region, lane, assignment) : assignment);
    }
}

static void jam_block(Jammer *j, const Node *block, const Region *region, Node *out);

static Node *jammed(Jammer *j, const Node *block, const Region *region) {
    if (!block) return NULL;
    Node *out = node_statement(j->module, NODE_BLOCK, block->position);
    jam_block(j, block, region, out);
    return out;
}

static Region enter(const Jammer *j, const Region *outer, const Node *statement, uint32_t arm, Node *out) {
    Module *module = j->module;
    const Node *condition = CONDITION(statement);
    Region region = {CHILD(statement, arm), outer->varies | variation_of(&j->variation, condition), {0}};
    EACH_DISTINCT_LANE(lane, j, region.varies) {
        Node *holds = in_lane(j, condition, lane);
        if (statement->kind == NODE_IF && arm == 2) holds = build_unary(module, OP_NOT, holds);
        if (outer->varies) holds = build_binary(module, OP_AND, is_active(j, outer, lane), holds);
        region.is_active[lane] = append_local(module, out, "is_active", holds)->variable;
    }
    return region;
}

static Node *any_is_active(const Jammer *j, const Region *region) {
    Node *any = NULL;
    EACH_DISTINCT_LANE(lane, j, region->varies)
    any = any ? build_binary(j->module, OP_BIT_OR, any, is_active(j, region, lane)) : is_active(j, region, lane);
    return build_convert(j->module, any, type_scalar(j->module, TYPE_BOOL));
}

static bool needs_an_active_lane(const Node *node) {
    return node->kind == NODE_LOOP || node->kind == NODE_IF || is_barrier(node) || is_unsafe_to_speculate(node);
}

static void jam_branch(Jammer *j, const Node *statement, const Region *outer, Node *out) {
    Region arms[2];
    // The first arm may change what the condition reads.
    for (uint32_t i = 0; i < 2; i++)
        if (CHILD(statement, i + 1)) arms[i] = enter(j, outer, statement, i + 1, out);
    for (uint32_t i = 0; i < 2; i++) {
        const Node *block = CHILD(statement, i + 1);
        if (!block) continue;
        Node *arm = jammed(j, block, &arms[i]);
        if (tree_contains(block, needs_an_active_lane))
            arm = build_if(j->module, any_is_active(j, &arms[i]), arm, NULL);
        node_append(j->module, out, arm);
    }
}

static void jam_uneven_loop(Jammer *j, const Node *loop, const Region *outer, Node *out) {
    Module *module = j->module;
    Region region = enter(j, outer, loop, 2, out);
    Node *body = jammed(j, LOOP_BODY(loop), &region);
    EACH_DISTINCT_LANE(lane, j, region.varies) {
        Node *goes_on = build_binary(module, OP_AND, is_active(j, &region, lane), in_lane(j, CONDITION(loop), lane));
        node_append(module, body, build_assign(module, is_active(j, &region, lane), goes_on));
    }
    node_append(module, out, STATEMENT_OF(module, NODE_LOOP, loop->position, any_is_active(j, &region), NULL, body));
}

// In statements. It is too large for any tile if a loop in it is long, or is not counted.
static int64_t unrolled_size(const Node *node) {
    if (!node) return 0;
    if (node->kind == NODE_LOOP) {
        int64_t turns = loop_turns(node);
        return turns && turns <= SHORT_LOOP ? turns * unrolled_size(LOOP_BODY(node)) : LARGEST_UNROLLED + 1;
    }
    int64_t size = node->kind != NODE_BLOCK;
    for (uint32_t i = node->kind == NODE_IF;
         (node->kind == NODE_BLOCK || node->kind == NODE_IF) && i < node->children.count; i++)
        size += unrolled_size(CHILD(node, i));
    return size > LARGEST_UNROLLED ? LARGEST_UNROLLED + 1 : size;
}

static void jam_control(Jammer *j, const Node *statement, const Region *region, Node *out) {
    if (variation_of(&j->variation, CONDITION(statement))) {
        (is_loop(statement) ? jam_uneven_loop : jam_branch)(j, statement, region, out);
        return;
    }
    Node *copy = STATEMENT_OF(j->module, statement->kind, statement->position, NULL, NULL, NULL);
    CONDITION(copy) = in_lane(j, CONDITION(statement), 0);
    for (unsigned lane = 1; lane < j->lanes && is_asked_of_all(j->nest, CONDITION(statement)); lane++)
        CONDITION(copy) = build_both(j->module, CONDITION(copy), in_lane(j, CONDITION(statement), lane));
    if (is_loop(statement)) {
        LOOP_STEP(copy) = in_lane(j, LOOP_STEP(statement), 0);
        LOOP_BODY(copy) = jammed(j, LOOP_BODY(statement), region);
        // NVRTC unrolls a short loop by itself, but too late to find the loads that lanes and turns have in common.
        bool is_short =
            loop_turns(statement) && !region->varies && unrolled_size(statement) * j->lanes <= LARGEST_UNROLLED;
        copy->unroll = statement->unroll == UNROLL_UNSTATED && is_short ? UNROLL_FULLY : statement->unroll;
    } else {
        THEN(copy) = jammed(j, THEN(statement), region);
        ELSE(copy) = jammed(j, ELSE(statement), region);
    }
    node_append(j->module, out, copy);
}

static void jam_block(Jammer *j, const Node *block, const Region *region, Node *out) {
    LIST_EACH (each, block->children) {
        Node *statement = *each;
        if (statement->kind == NODE_BLOCK)
            node_append(j->module, out, jammed(j, statement, region));
        else if (statement->kind == NODE_DECLARE)
            jam_declaration(j, statement, region, out);
        else if (statement->kind == NODE_IF || statement->kind == NODE_LOOP)
            jam_control(j, statement, region, out);
        else if (statement->kind == NODE_ASSIGN && !accessed_place(statement))
            jam_assignment(j, statement, region, out);
        else
            jam_effect(j, statement, region, out);
    }
}

// The inner tiles and those at the edges use the same copies.
static Variable *shared_copy(const Jammer *j, Variable *variable, unsigned lane) {
    uint64_t key[] = {variable->id, lane};
    Variable *copy = lane ? map_get(&j->nest->shared_copies, KEY_OF(key)) : variable;
    if (copy) return copy;
    copy = variable_new(j->module, variable->name, variable->type, SPACE_SHARED, variable->position);
    copy->alignment = variable->alignment;
    map_put(j->module->arena, &j->nest->shared_copies, KEY_OF(key), copy);
    return copy;
}

static void copy_shared(void *data, Node *node) {
    const Jammer *j = data;
    if (node->kind != NODE_VARIABLE || node->variable->space != SPACE_SHARED || j->copies[node->variable->id]) return;
    Variable **copies = j->copies[node->variable->id] = ARENA_ARRAY(j->module->arena, Variable *, j->lanes);
    EACH_DISTINCT_LANE(lane, j, variation_of(&j->variation, node)) copies[lane] = shared_copy(j, node->variable, lane);
}

unsigned jam(Nest *nest, const Schedule *schedule) {
    Jammer j = {.nest = nest,
                .module = nest->module,
                .schedule = schedule,
                .variation = variation_in_tile(nest, schedule),
                .lanes = (unsigned)schedule->tile[0] * schedule->tile[1],
                .copies = ARENA_ARRAY(nest->module->arena, Variable **, nest->surveyed)};
    walk(nest->kernel->body, copy_shared, &j);
    nest->kernel->body = jammed(&j, nest->kernel->body, &(Region){0});
    return j.widened;
}
