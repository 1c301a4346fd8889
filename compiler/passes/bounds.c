// Each pointer variable gets a companion that holds the extent of the object that it points into, and calls pass the
// companions along. A pointer that comes from memory or from an integer has an extent that holds everything.
//
// A failed guard skips the access and only notes it in the thread's own state, which keeps loops free of calls. The
// kernel's body becomes a function, after which the first thread with a note writes the report.
//
// A loop whose accesses can be checked before it starts gets a second copy, which runs without those guards.
#include "compiler/analysis/reach.h"
#include "compiler/ir/build.h"
#include "compiler/ir/members.h"
#include "compiler/ir/origins.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { EXTENT_START, EXTENT_SIZE, EXTENT_OBJECT };
enum { NOTE_SITE, NOTE_OBJECT, NOTE_OFFSET, NOTE_EXTENT };

typedef struct {
    Compilation *compilation;
    Module *module;
    const Type *extent, *note, *word, *wide;
    Variable **companions; // by variable
    const Use *uses;
    Map proven;    // places that need no guard
    Map stand_ins; // by type
    bool is_in_slow_copy;
    uint32_t variable_count;
    Variable *notes; // the current function's pointer to its thread's note
    VariableList temporaries;
    Position at;
} Guard;

static const Type *record_of(Guard *g, const char *name, const char *const *fields, const Type *const *types,
                             size_t count) {
    Type *record = type_new_record(g->module, name);
    record->alignment = 8;
    for (size_t i = 0; i < count; i++) {
        record->size = round_up(record->size, types[i]->size);
        LIST_ADD(g->module->arena, record->fields,
                 ((Field){.name = fields[i], .type = types[i], .bit_offset = 8 * record->size}));
        record->size += types[i]->size;
    }
    record->size = round_up(record->size, 8);
    return record;
}

static Node *use(Guard *g, Variable *variable) { return build_variable(g->module, variable, g->at); }
static Node *number(Guard *g, const Type *type, uint64_t value) { return build_integer(g->module, type, value, g->at); }
static Variable *local(Guard *g, const char *name, const Type *type) {
    return variable_new(g->module, name, type, SPACE_LOCAL, g->at);
}

static Variable *temporary(Guard *g, const char *name, const Type *type) {
    Variable *variable = local(g, name, type);
    LIST_ADD(g->module->arena, g->temporaries, variable);
    return variable;
}

// Evaluates `value` among the `steps`, and returns a name for it.
static Variable *keep(Guard *g, const char *name, Node *value, Node **steps) {
    Variable *variable = temporary(g, name, value->type);
    *steps = build_comma(g->module, *steps, build_assign(g->module, use(g, variable), value));
    return variable;
}

static Node *extent_of_object(Guard *g, const Variable *variable, const char *kind, Node *start, Node *size) {
    StringList *objects = &g->compilation->artifact.check_objects;
    LIST_ADD(g->module->arena, *objects, arena_printf(g->module->arena, "the %s '%s'", kind, variable->name));
    return NODE_OF(g->module, NODE_AGGREGATE, g->extent, g->at, build_convert(g->module, start, g->wide),
                   build_convert(g->module, size, g->wide), number(g, g->word, objects->count - 1));
}

static Variable *companion_of(const Guard *g, const Node *node) {
    bool names = node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE;
    return names && node->variable->id < g->variable_count ? g->companions[node->variable->id] : NULL;
}

static Node *extent_of_place(Guard *g, const Node *place);

// NULL where it is unknown. The result has no side effects, and holds once the pointer has been evaluated.
static Node *extent_of_pointer(Guard *g, const Node *pointer) {
    if (pointer->type->kind != TYPE_POINTER) return NULL;
    switch (pointer->kind) {
    case NODE_VARIABLE: return companion_of(g, pointer) ? use(g, companion_of(g, pointer)) : NULL;
    case NODE_ADDRESS:
    case NODE_DECAY: return extent_of_place(g, OPERAND(pointer));
    case NODE_BINARY: return extent_of_pointer(g, CHILD(pointer, LEFT(pointer)->type->kind != TYPE_POINTER));
    case NODE_COMMA: return extent_of_pointer(g, RIGHT(pointer));
    case NODE_CONVERT: return extent_of_pointer(g, OPERAND(pointer));
    default: return node_changes_place(pointer) ? extent_of_pointer(g, TARGET(pointer)) : NULL;
    }
}

static Node *extent_of_place(Guard *g, const Node *place) {
    static const char *const kinds[SPACE_COUNT] = {"local variable", "shared variable", "shared variable",
                                                   "global variable", "constant variable"};
    if (place->kind == NODE_MEMBER) return extent_of_place(g, OBJECT(place));
    if (place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE) return extent_of_pointer(g, POINTER(place));
    if (place->kind != NODE_VARIABLE) return NULL;
    Variable *variable = place->variable;
    Node *size = variable->space == SPACE_DYNAMIC_SHARED
                     ? build_builtin(g->module, BUILTIN___kjit_dynamic_shared_size, g->word, g->at)
                     : number(g, g->wide, variable->type->size);
    return extent_of_object(g, variable, kinds[variable->space],
                            variable->type->kind == TYPE_ARRAY ? build_decay(g->module, use(g, variable))
                                                               : build_address(g->module, use(g, variable)),
                            size);
}

static Node *extent_or_everything(Guard *g, const Node *pointer) {
    Node *extent = extent_of_pointer(g, pointer);
    return extent ? extent
                  : NODE_OF(g->module, NODE_AGGREGATE, g->extent, g->at, NULL, number(g, g->wide, UNKNOWN_EXTENT));
}

static Node *part(Guard *g, Variable *record, uint32_t field) {
    Node *whole = use(g, record);
    return build_member(g->module, record->type->kind == TYPE_POINTER ? build_dereference(g->module, whole) : whole,
                        field);
}

// One comparison, with a bound that loops need not recompute.
static Node *fits(Guard *g, Node *offset, Variable *extent, uint64_t size) {
    Module *module = g->module;
    Node *bound =
        build_select(module, build_binary(module, OP_LESS, part(g, extent, EXTENT_SIZE), number(g, g->wide, size)),
                     number(g, g->wide, 0),
                     build_binary(module, OP_SUBTRACT, part(g, extent, EXTENT_SIZE), number(g, g->wide, size - 1)));
    return build_binary(module, OP_LESS, offset, bound);
}

static Variable *keep_offset(Guard *g, Node *pointer, Variable *extent, Node **steps) {
    Node *address = build_convert(g->module, pointer, g->wide);
    return keep(g, "offset", build_binary(g->module, OP_SUBTRACT, address, part(g, extent, EXTENT_START)), steps);
}

static void add_site(Guard *g, const char *access) {
    CheckSite site = {source_place(g->module, g->at), access};
    LIST_ADD(g->module->arena, g->compilation->artifact.check_sites, site);
}

// Notes the latest site, unless the thread has a note already.
static Node *note_once(Guard *g, Node *object, Node *offset, Node *extent) {
    Module *module = g->module;
    Node *note = NODE_OF(module, NODE_AGGREGATE, g->note, g->at,
                         number(g, g->word, g->compilation->artifact.check_sites.count), object, offset, extent);
    return build_select(module, part(g, g->notes, NOTE_SITE), number(g, g->word, 0),
                        build_comma(module, build_assign(module, build_dereference(module, use(g, g->notes)), note),
                                    number(g, g->word, 0)));
}

// A bad index of a kjit::array leads to a stand-in for the element. It is shared, since local memory has no atomics.
static Node *guard_index(Guard *g, const Node *check) {
    Module *module = g->module;
    StringList *objects = &g->compilation->artifact.check_objects;
    Variable *stand_in = map_get(&g->stand_ins, KEY_OF(check->type->target));
    if (!stand_in)
        map_put(module->arena, &g->stand_ins, KEY_OF(check->type->target),
                stand_in = variable_new(module, "stand_in", check->type->target, SPACE_SHARED, g->at));
    Node *index = build_convert(module, ARGUMENT(check, 1), g->wide),
         *extent = build_convert(module, ARGUMENT(check, 2), g->wide);
    add_site(g, "");
    LIST_ADD(module->arena, *objects, OPERAND(ARGUMENT(check, 3))->text.data);
    Node *note =
        note_once(g, number(g, g->word, objects->count - 1), node_clone(module, index), node_clone(module, extent));
    return build_select(module, build_binary(module, OP_LESS, index, extent), ARGUMENT(check, 0),
                        build_comma(module, note, build_address(module, use(g, stand_in))));
}

// (steps, the pointer fits ? access : (note it, zero))
static Node *guarded(Guard *g, Node *steps, Variable *pointer, Node *extent_value, const char *verb, Node *access) {
    Module *module = g->module;
    uint64_t size = pointer->type->target->size;
    add_site(g, arena_printf(module->arena, "%s of %llu byte%s", verb, (unsigned long long)size, size == 1 ? "" : "s"));
    Variable *extent = keep(g, "extent", extent_value, &steps);
    Variable *offset = keep_offset(g, use(g, pointer), extent, &steps);
    Node *take_note = note_once(g, part(g, extent, EXTENT_OBJECT), use(g, offset), part(g, extent, EXTENT_SIZE));
    Node *skipped = access->type->kind == TYPE_VOID
                        ? build_convert(module, take_note, access->type)
                        : build_comma(module, take_note, build_zero(module, access->type, g->at));
    return build_comma(module, steps, build_select(module, fits(g, use(g, offset), extent, size), access, skipped));
}

static Node *guard_value(Guard *g, Node *node);

static void guard_inside_place(Guard *g, Node *place) {
    if (place->kind == NODE_MEMBER)
        guard_inside_place(g, OBJECT(place));
    else
        LIST_EACH (child, place->children) *child = guard_value(g, *child);
}

// The slot of the innermost place that has an address of its own and lies behind a pointer, or NULL.
static Node **guardable(const Guard *g, Node **place) {
    const Node *root = *place;
    while (root->kind == NODE_MEMBER) root = OBJECT(root);
    if ((root->kind != NODE_INDEX && root->kind != NODE_DEREFERENCE) || map_get(&g->proven, KEY_OF(root))) return NULL;
    while ((*place)->kind == NODE_MEMBER && (node_is_bit_field(*place) || place_is_misaligned(*place)))
        place = &OBJECT(*place);
    return place_is_misaligned(*place) ? NULL : place;
}

// `access` reads or changes `*place`.
static Node *guard_access(Guard *g, Node **access, Node **place, Node *steps, const char *verb) {
    Position at = (*place)->position;
    Node *extent = guardable(g, place) ? extent_of_place(g, *place) : NULL;
    guard_inside_place(g, *place);
    g->at = at;
    if (!extent || (*place)->type->kind == TYPE_OPAQUE) return build_comma(g->module, steps, *access);
    place = guardable(g, place);
    Variable *pointer = keep(g, "address", build_address(g->module, *place), &steps);
    *place = build_dereference(g->module, use(g, pointer));
    return guarded(g, steps, pointer, extent, verb, *access);
}

static Node *guard_change(Guard *g, Node *node) {
    Node *steps = NULL;
    Variable *companion = node->kind == NODE_ASSIGN ? companion_of(g, TARGET(node)) : NULL;
    Node *extent = companion ? extent_or_everything(g, ASSIGNED(node)) : NULL;
    if (node->kind != NODE_POSTFIX) ASSIGNED(node) = guard_value(g, ASSIGNED(node));
    if (node->kind != NODE_POSTFIX && (companion || guardable(g, &TARGET(node))))
        ASSIGNED(node) = use(g, keep(g, "value", ASSIGNED(node), &steps));
    if (companion) steps = build_comma(g->module, steps, build_assign(g->module, use(g, companion), extent));
    return guard_access(g, &node, &TARGET(node), steps, "write");
}

static Node *guard_call(Guard *g, Node *call) {
    NodeList extents = {0};
    bool is_builtin = call->kind == NODE_BUILTIN;
    unsigned effects = is_builtin ? builtins[call->builtin].effects : 0;
    Node *accessed = effects & EFFECT_ATOMIC ? extent_of_pointer(g, ARGUMENT(call, 0)) : NULL, *steps = NULL;
    LIST_EACH (argument, call->children) {
        if (!is_builtin && (*argument)->type->kind == TYPE_POINTER)
            LIST_ADD(g->module->arena, extents, extent_or_everything(g, *argument));
        *argument = guard_value(g, *argument);
    }
    g->at = call->position;
    if (is_builtin && call->builtin == BUILTIN___kjit_check_index) return guard_index(g, call);
    if (!is_builtin) node_append(g->module, call, use(g, g->notes));
    LIST_EACH (extent, extents) node_append(g->module, call, *extent);
    if (!accessed) return call;
    LIST_EACH (argument, call->children) *argument = use(g, keep(g, "argument", *argument, &steps));
    return guarded(g, steps, ARGUMENT(call, 0)->variable, accessed, "atomic", call);
}

// The threads of a warp may take different copies, so nothing in them may wait for the others.
static bool bars_copying(const Node *node) {
    unsigned effects = node->kind == NODE_CALL      ? node->function->effects
                       : node->kind == NODE_BUILTIN ? builtins[node->builtin].effects
                                                    : 0;
    return effects & (EFFECT_BARRIER | EFFECT_WARP | EFFECT_ASSEMBLY) || node->kind == NODE_ASSEMBLY;
}

// The condition under which the places that this marks as proven are in bounds, or NULL if there are none.
static Node *prove_accesses(Guard *g, Node *loop) {
    Module *module = g->module;
    Node *all = NULL;
    ReachList reaches = loop_reaches(module, g->uses, loop);
    LIST_EACH (reach, reaches) {
        Node *known = guardable(g, &reach->place) ? extent_of_pointer(g, reach->pointer) : NULL, *steps = NULL;
        if (!known) continue;
        Variable *extent = keep(g, "extent", known, &steps), *base = keep_offset(g, reach->pointer, extent, &steps);
        Node *safe = reach->holds, *ends[] = {reach->offset.least, reach->offset.most};
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            safe = build_both(
                module, safe,
                fits(g, build_binary(module, OP_ADD, use(g, base), ends[i]), extent, reach->place->type->size));
        all = build_both(module, all, build_comma(module, steps, safe));
        map_put(module->arena, &g->proven, KEY_OF(reach->place), g);
    }
    return all;
}

static Node *guard_parts(Guard *g, Node *statement) {
    LIST_EACH (child, statement->children) *child = guard_value(g, *child);
    return statement;
}

static Node *guard_loop(Guard *g, Node *loop) {
    Module *module = g->module;
    Counting counting;
    if (g->is_in_slow_copy || !loop_counts(loop, g->uses, &counting) || tree_contains(loop, bars_copying))
        return guard_parts(g, loop);
    Node *slow = node_clone(module, loop), *safe = prove_accesses(g, loop);
    if (!safe) return guard_parts(g, loop);
    guard_parts(g, loop);
    g->is_in_slow_copy = true;
    guard_parts(g, slow);
    g->is_in_slow_copy = false;
    Position at = loop->position;
    return STATEMENT_OF(module, NODE_IF, at, safe, STATEMENT_OF(module, NODE_BLOCK, at, loop),
                        STATEMENT_OF(module, NODE_BLOCK, at, slow));
}

static Node *guard_value(Guard *g, Node *node) {
    if (!node) return NULL;
    g->at = node->position;
    if (node->kind == NODE_LOOP) return guard_loop(g, node);
    if (node_is_place(node)) return guard_access(g, &node, &node, NULL, "read");
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_POSTFIX)
        return guard_change(g, node);
    if (node->kind == NODE_CALL || node->kind == NODE_BUILTIN) return guard_call(g, node);
    Variable *companion = node->kind == NODE_DECLARE && INITIAL(node) ? companion_of(g, node) : NULL;
    Node *extent = companion ? extent_or_everything(g, INITIAL(node)) : NULL, *steps = NULL;
    bool takes_places = node->kind == NODE_ADDRESS || node->kind == NODE_DECAY || node->kind == NODE_ASSEMBLY;
    LIST_EACH (child, node->children) {
        if (takes_places && node_is_place(*child))
            guard_inside_place(g, *child);
        else
            *child = guard_value(g, *child);
    }
    if (!companion) return node;
    Variable *value = keep(g, "value", INITIAL(node), &steps);
    INITIAL(node) = build_comma(
        g->module, build_comma(g->module, steps, build_assign(g->module, use(g, companion), extent)), use(g, value));
    return node;
}

// A pointer whose address is taken may change behind its companion's back.
static void add_companion(void *data, Node *node) {
    Guard *g = data;
    if (node->kind == NODE_DECLARE && node->variable->type->kind == TYPE_POINTER &&
        !g->uses[node->variable->id].is_addressed)
        g->companions[node->variable->id] = temporary(g, "extent", g->extent);
}

static void guard_function(Guard *g, Function *function) {
    Arena *arena = g->module->arena;
    uint32_t own = function->parameters.count;
    g->at = function->position;
    g->temporaries = (VariableList){0};
    walk(function->body, add_companion, g);
    LIST_ADD(arena, function->parameters, g->notes = local(g, "note", type_pointer(g->module, g->note, 0)));
    for (uint32_t i = 0; i < own; i++) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->type->kind != TYPE_POINTER) continue;
        Variable *companion = local(g, "extent", g->extent);
        LIST_ADD(arena, function->parameters, companion);
        if (!g->uses[parameter->id].is_addressed) g->companions[parameter->id] = companion;
    }
    guard_value(g, function->body);
    function_declare_first(g->module, function, g->temporaries);
}

static Node *report_word(Guard *g, Variable *report, size_t offset, const Type *type) {
    Node *words = build_convert(g->module, use(g, report), type_pointer(g->module, type, 0));
    return build_index(g->module, words, number(g, g->word, offset / type->size));
}

static Node *write_report(Guard *g, Variable *report, Variable *note) {
    Module *module = g->module;
    Node *claim = build_builtin(module, BUILTIN_atomicCAS, g->word, g->at),
         *fill = node_statement(module, NODE_BLOCK, g->at);
    node_append(module, claim, use(g, report));
    node_append(module, claim, number(g, g->word, 0));
    node_append(module, claim, part(g, note, NOTE_SITE));
    node_append(module, fill,
                build_assign(module, report_word(g, report, offsetof(BoundsReport, object), g->word),
                             part(g, note, NOTE_OBJECT)));
    node_append(module, fill,
                build_assign(module, report_word(g, report, offsetof(BoundsReport, offset), g->wide),
                             part(g, note, NOTE_OFFSET)));
    node_append(module, fill,
                build_assign(module, report_word(g, report, offsetof(BoundsReport, extent), g->wide),
                             part(g, note, NOTE_EXTENT)));
    for (uint32_t i = 0; i < 6; i++) {
        Node *index = build_launch_index(module, i < 3 ? BUILTIN_blockIdx : BUILTIN_threadIdx, i % 3, g->at);
        node_append(
            module, fill,
            build_assign(module, report_word(g, report, offsetof(BoundsReport, block) + 4 * i, g->word), index));
    }
    return STATEMENT_OF(module, NODE_IF, g->at,
                        build_binary(module, OP_AND, part(g, note, NOTE_SITE), build_unary(module, OP_NOT, claim)),
                        fill, NULL);
}

typedef struct {
    Guard *g;
    Variable *constant, *pointer;
} Indirection;

static Node *read_through_pointer(void *data, Node *node) {
    const Indirection *indirection = data;
    if (node->kind != NODE_VARIABLE || node->variable != indirection->constant) return node;
    return build_dereference(indirection->g->module, use(indirection->g, indirection->pointer));
}

// Gives the kernel a parameter like the body's, and returns the argument. A grid constant must not be copied, so the
// kernel keeps that one and the body takes its address.
static Node *pass_on(Guard *g, Function *kernel, Function *body, uint32_t index) {
    Variable *inner = body->parameters.items[index];
    Variable *outer = inner->is_grid_constant ? inner : local(g, inner->name, inner->type);
    LIST_ADD(g->module->arena, kernel->parameters, outer);
    if (!outer->is_grid_constant) return use(g, outer);
    const Type *pointer = type_pointer(g->module, outer->type, outer->qualifiers);
    body->parameters.items[index] = local(g, outer->name, pointer);
    rewrite(body->body, read_through_pointer, &(Indirection){g, outer, body->parameters.items[index]});
    // CUDA asks for it, though the source need not have said so of a large struct.
    outer->qualifiers |= QUALIFIER_CONST;
    return build_convert(g->module, build_address(g->module, use(g, outer)), pointer);
}

// `kernel` has been guarded like any function. It hands that body to a new one, and calls it.
static void wrap_kernel(Guard *g, Function *kernel, uint32_t own) {
    Module *module = g->module;
    Function *body = function_new(module, "checked", g->at = kernel->position);
    body->parameters = kernel->parameters, body->body = kernel->body, body->label_count = kernel->label_count;
    body->effects = kernel->effects, body->inlining = INLINE_ALWAYS;
    kernel->parameters = (VariableList){0}, kernel->label_count = 0;
    Node *call = node_statement(module, NODE_CALL, g->at);
    call->function = body;
    for (uint32_t i = 0; i < own; i++) node_append(module, call, pass_on(g, kernel, body, i));
    Variable *report = local(g, "report", type_pointer(module, g->word, 0)), *note = local(g, "note", g->note);
    LIST_ADD(module->arena, kernel->parameters, report);
    node_append(module, call, build_address(module, use(g, note)));
    for (uint32_t i = 0; i < own; i++) {
        Variable *pointer = kernel->parameters.items[i];
        if (pointer->type->kind != TYPE_POINTER) continue;
        Variable *size = local(g, arena_printf(module->arena, "%s_bytes", pointer->name), g->wide);
        LIST_ADD(module->arena, kernel->parameters, size);
        Node *is_known = build_binary(module, OP_NOT_EQUAL, use(g, size), number(g, g->wide, UNKNOWN_EXTENT));
        node_append(module, call,
                    extent_of_object(g, pointer, "parameter",
                                     build_select(module, is_known, build_convert(module, use(g, pointer), g->wide),
                                                  number(g, g->wide, 0)),
                                     use(g, size)));
    }
    kernel->body =
        STATEMENT_OF(module, NODE_BLOCK, g->at, build_declare(module, note, build_zero(module, g->note, g->at)), call,
                     write_report(g, report, note));
}

// A guard takes the address of a struct argument, and each thread would then keep a copy. The driver sets that much
// aside for every thread that the GPU can hold, so a large one that nothing changes is read in place.
static void read_large_structs_in_place(const Pointers *pointers, const Function *kernel) {
    LIST_EACH (parameter, kernel->parameters) {
        if ((*parameter)->type->size <= MOST_COPIED_BYTES || (*parameter)->qualifiers & QUALIFIER_VOLATILE) continue;
        if (tree_may_change(kernel->body, *parameter) &&
            tree_accesses(pointers, kernel->body).written & (ORIGIN_LOCAL | ORIGIN_UNKNOWN))
            continue;
        (*parameter)->is_grid_constant = true;
    }
}

static bool is_yield(const Node *node) { return node->kind == NODE_BUILTIN && node->builtin == BUILTIN___kjit_yield; }

// NVRTC takes minutes over guarded code into which a dozen barriers of large tiles are inlined, and a second otherwise.
static void keep_waits_out_of_line(Function *function) {
    if (!function->is_kernel && tree_contains(function->body, is_yield)) function->inlining = INLINE_NEVER;
}

void pass_bounds(Compilation *compilation) {
    if (!compilation->request->checks) return;
    Module *module = compilation->module;
    Guard g = {.compilation = compilation,
               .module = module,
               .word = type_scalar(module, TYPE_UINT),
               .wide = type_scalar(module, TYPE_ULLONG),
               .variable_count = module->variables.count,
               .companions = ARENA_ARRAY(module->arena, Variable *, module->variables.count),
               .uses = uses_in_module(module)};
    g.extent = record_of(&g, "extent", (const char *[]){"start", "size", "object"},
                         (const Type *[]){g.wide, g.wide, g.word}, 3);
    g.note = record_of(&g, "note", (const char *[]){"site", "object", "offset", "extent"},
                       (const Type *[]){g.word, g.word, g.wide, g.wide}, 4);
    Pointers pointers = pointers_of(module, g.uses);
    LIST_EACH (function, module->functions)
        if ((*function)->is_kernel) read_large_structs_in_place(&pointers, *function);
    LIST_EACH (function, module->functions) {
        keep_waits_out_of_line(*function);
        guard_function(&g, *function);
    }
    LIST_EACH (kernel, compilation->artifact.kernels)
        wrap_kernel(&g, module->functions.items[kernel->function], kernel->parameters.count);
}
