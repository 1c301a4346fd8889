// Works out which bytes a launch can touch through each of its pointers, so that two into one allocation can be proven
// apart. No code is made. With n = 1000, in 4 blocks of 256:
//
//     if (i < n) y[i] = x[i + 1] + z[at[i]];        y: 0 to 4000, x: 4 to 4004, at: 0 to 4000, z: unknown
#include "compiler/analysis/accesses.h"
#include "compiler/analysis/boxes.h"
#include "compiler/analysis/clamps.h"
#include "compiler/analysis/joins.h"
#include "compiler/analysis/owners.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

#include <inttypes.h>

// A narrower atomic may rewrite the whole word that it lies in.
enum { NARROWEST_ATOMIC = 4 };
// Flags that are read before they are set could imply each other for ever.
enum { MOST_IMPLICATIONS = 16 };
enum { MOST_LIGHT_ACCESSES = 256 };

typedef struct {
    Nest *nest;
    Pointers pointers;
    Footprint *footprints; // by parameter
    Origins unknown;
    Guard *implied[2]; // by the value of a flag, and then by variable: what must have held for it to be so
} Tracer;

static void extend(Footprint *footprint, int64_t start, int64_t end, Ownership ownership) {
    bool is_empty = footprint->start == footprint->end;
    footprint->ownership = is_empty ? ownership : ownership_union(&footprint->ownership, &ownership, 0);
    if (is_empty || start < footprint->start) footprint->start = start;
    if (is_empty || end > footprint->end) footprint->end = end;
}

static void trace_bytes(Tracer *t, const Guard *guards, Affine address, uint64_t size, Origins origins) {
    int parameter = address.is_known && size ? parameter_number(t->nest, address.base) : -1;
    if (parameter < 0) {
        t->unknown |= origins;
        return;
    }
    address.base = NULL;
    Range offsets = range_under_guards(t->nest, guards, address);
    if (offsets.least < INT64_MIN / 2 || offsets.most > INT64_MAX / 2)
        t->unknown |= ORIGIN(parameter);
    else if (offsets.least <= offsets.most)
        extend(&t->footprints[parameter], (int64_t)offsets.least, (int64_t)offsets.most + (int64_t)size,
               t->nest->keeps_blocks ? (Ownership){0} : ownership_of_access(t->nest, guards, address, size));
}

// A member counts as its whole element, since that may be what is loaded.
static void trace_place(Tracer *t, const Guard *guards, const Node *place) {
    while (place->kind == NODE_MEMBER) place = OBJECT(place);
    Affine address = affine_address(t->nest, place);
    uint64_t size = place->type->size;
    Range indices;
    if (!address.is_known && place->kind == NODE_INDEX && size <= INT32_MAX / 4 &&
        clamped_range(t->nest, guards, SUBSCRIPT(place), &indices)) {
        address = affine_sum(t->nest, affine_of(t->nest, POINTER(place)), (int64_t)size,
                             affine_constant((int64_t)indices.least));
        size *= (uint64_t)(indices.most - indices.least + 1);
    }
    trace_bytes(t, guards, address, size, place_origins(&t->pointers, place));
}

static void trace_builtin(Tracer *t, const Guard *guards, const Node *call) {
    LIST_EACH (argument, call->children) {
        const Type *type = (*argument)->type;
        if (type->kind != TYPE_POINTER) continue;
        bool is_atomic = builtin_effects(call) & EFFECT_ATOMIC && type->target->size >= NARROWEST_ATOMIC;
        uint64_t size = is_atomic || call->builtin == BUILTIN___ldg ? type->target->size : 0;
        trace_bytes(t, guards, affine_of(t->nest, *argument), size, pointer_origins(&t->pointers, *argument));
    }
}

static const Node *last_of(const Node *arm) {
    return arm && arm->children.count ? CHILD(arm, arm->children.count - 1) : NULL;
}

// An `a && b` that loads has become `if (a) flag = b; else flag = false;`, so where the flag is set, `a` held.
static void note_implications(Tracer *t, const Node *block, uint32_t position) {
    const Node *branch = CHILD(block, position);
    const Node *ends[] = {last_of(THEN(branch)), last_of(ELSE(branch))};
    for (int arm = 0; arm < 2; arm++)
        if (!ends[arm] || ends[arm]->kind != NODE_ASSIGN || TARGET(ends[arm])->kind != NODE_VARIABLE) return;
    const Variable *flag = TARGET(ends[0])->variable;
    const Use *use = &t->nest->uses[flag->id];
    if (TARGET(ends[1])->variable != flag || flag->space != SPACE_LOCAL || flag->type->kind != TYPE_BOOL) return;
    if (use->changes != 2 || use->is_addressed || !is_declared_in(block, position, flag) || INITIAL(use->declaration))
        return;
    for (int arm = 0; arm < 2; arm++)
        if (ASSIGNED(ends[arm])->kind == NODE_INTEGER)
            t->implied[!ASSIGNED(ends[arm])->integer][flag->id] = (Guard){CONDITION(branch), arm == 1, NULL};
}

static const Guard *with_guard(Tracer *t, const Node *condition, bool holds, const Guard *outer, int depth) {
    if (condition->kind == NODE_UNARY && condition->op == OP_NOT)
        return with_guard(t, OPERAND(condition), !holds, outer, depth);
    const Guard *implied = condition->kind == NODE_VARIABLE ? &t->implied[holds][condition->variable->id] : NULL;
    if (implied && implied->condition && depth)
        return with_guard(t, implied->condition, implied->holds, outer, depth - 1);
    Guard *guard = ARENA_NEW(t->nest->module->arena, Guard);
    *guard = (Guard){condition, holds, outer};
    return guard;
}

static void trace(Tracer *t, const Guard *guards, const Node *node) {
    if (!node) return;
    const Node *value = node->kind == NODE_DECLARE ? INITIAL(node) : node;
    if (accessed_place(node)) trace_place(t, guards, accessed_place(node));
    if (builtin_touches_memory(value)) trace_builtin(t, guards, value);
    if (node->kind == NODE_LOOP) trace(t, guards, LOOP_BODY(node));
    if (node->kind == NODE_IF) {
        trace(t, with_guard(t, CONDITION(node), true, guards, MOST_IMPLICATIONS), THEN(node));
        trace(t, with_guard(t, CONDITION(node), false, guards, MOST_IMPLICATIONS), ELSE(node));
    }
    for (uint32_t i = 0; node->kind == NODE_BLOCK && i < node->children.count; i++) {
        trace(t, guards, CHILD(node, i));
        if (CHILD(node, i)->kind == NODE_IF) note_implications(t, node, i);
    }
}

// Kernels that are fused are compiled as one, so their options must agree. Where NVRTC may contract, it would do so
// from one kernel into the next.
static uint64_t fusion_class(const Compilation *compilation, const Nest *nest) {
    const Request *request = compilation->request;
    if (nest->keeps_blocks || !request->ir.size || request->fast_math || request->fmad == KJIT_FMAD_NVRTC) return 0;
    if (nest->kernel->max_registers) return 0;
    return (uint64_t)request->max_registers << 48 | (uint64_t)compilation->target.cuda_version << 24 |
           (uint64_t)compilation->target.arch << 8 | request->fmad << 4 | request->lowering << 1 | 1;
}

static Conduct conduct_of(const Compilation *compilation, Nest *nest, const Pointers *pointers) {
    Accesses accesses = tree_accesses(pointers, nest->kernel->body);
    Conduct conduct = {.is_known = true,
                       .read = accesses.read | accesses.exchanged,
                       .written = accesses.written | accesses.exchanged,
                       .fusion_class = fusion_class(compilation, nest)};
    LIST_EACH (variable, nest->module->variables) conduct.has_variables |= (*variable)->space >= SPACE_GLOBAL;
    AccessList list = accesses_in(nest, nest->kernel->body);
    double count = 0;
    LIST_EACH (access, list) count += access->count;
    conduct.is_heavy = count > MOST_LIGHT_ACCESSES;
    return conduct;
}

static void find_footprints(Compilation *compilation, Nest *nest) {
    Artifact *artifact = &compilation->artifact;
    VariableList parameters = nest->kernel->parameters;
    Tracer t = {nest,
                pointers_of(nest->module, nest->uses),
                ARENA_ARRAY(compilation->arena, Footprint, parameters.count),
                0,
                {ARENA_ARRAY(compilation->arena, Guard, nest->surveyed),
                 ARENA_ARRAY(compilation->arena, Guard, nest->surveyed)}};
    trace(&t, NULL, nest->kernel->body);
    artifact->conduct = conduct_of(compilation, nest, &t.pointers);
    // One that is stored may come back.
    t.unknown |= tree_joins(&t.pointers, nest->kernel->body).escaped;
    for (uint32_t i = 0; i < parameters.count; i++) {
        Footprint footprint = t.footprints[i];
        const char *name = parameters.items[i]->name;
        bool is_pointer = parameters.items[i]->type->kind == TYPE_POINTER;
        // A member may also have been read from its struct, as a pointer of unknown origin.
        footprint.is_known =
            is_pointer && !(t.unknown & (ORIGIN(i) | (parameters.items[i]->member ? ORIGIN_UNKNOWN : 0)));
        LIST_ADD(compilation->arena, artifact->footprints, footprint);
        if (footprint.is_known)
            NOTE(compilation, "footprint: `%s` reaches bytes %" PRId64 " to %" PRId64, name, footprint.start,
                 footprint.end);
        else if (is_pointer)
            NOTE(compilation, "no footprint: an address in `%s` does not follow from the indices and the bound values",
                 name);
    }
}

void pass_footprints(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->rewrite != REWRITE_FOOTPRINTS) return;
    Nest nest = {.module = compilation->module, .kernel = variant_kernel(compilation), .assumptions = assumptions};
    const char *refusal = flatten(nest.module, nest.kernel);
    nest.keeps_blocks = threads_cooperate(nest.kernel);
    if (!refusal) refusal = normalise(&nest);
    if (refusal)
        NOTE(compilation, "no footprints: %s", refusal);
    else
        find_footprints(compilation, &nest);
    compilation->artifact.lanes = 0;
}
