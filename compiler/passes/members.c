// Makes parameters of the integers and pointers that a kernel reads from a struct argument, so that a variant can bind
// them and prove them apart. The general kernel goes the same way until it has been veiled, and then gets its own
// parameters back.
//
//     void k(Job job) { job.x[job.n] = job.scale; }        void k(Job job, float *x, int n) { x[n] = job.scale; }
#include "compiler/ir/members.h"
#include "compiler/ir/build.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

// A coarsened variant takes one more word.
enum { MOST_BYTES = PORTABLE_PARAMETER_BYTES - 8 };
// NVRTC reads a larger struct in place, but would keep a copy of it in local memory.
enum { MOST_REBUILT_MEMBERS = 32 };

typedef struct {
    Module *module;
    Function *kernel;
    const Variable *whole;
    bool shows_padding;
    Map named; // the fields that the kernel and its helpers name, by type and number
} Spreader;

static void note_use_of_struct(void *data, Node *node) {
    Spreader *s = data;
    if (node->kind == NODE_MEMBER) {
        uint32_t key[] = {OBJECT(node)->type->id, node->field};
        map_put(s->module->arena, &s->named, KEY_OF(key), node);
    }
    // A whole struct that is stored takes its padding along, and a union or a pointer of another type can read that.
    bool copies = node->kind == NODE_ASSIGN || (node->kind == NODE_AGGREGATE && node->type->is_union);
    const Type *punned = node->kind == NODE_CONVERT ? OPERAND(node)->type->target : NULL;
    s->shows_padding |= copies && type_has_padding(node->type);
    s->shows_padding |= punned && punned != node->type->target && type_has_padding(punned);
}

// The values that it would be put together from. Too many, if its padding would be lost, or if it has an array, which
// would leave the registers.
static uint64_t parts_of(const Spreader *s, const Type *type) {
    if (type_is_scalar(type) || type_is_library_number(type)) return 1;
    if (!type_can_split(type) || (s->shows_padding && type_has_padding(type))) return MOST_REBUILT_MEMBERS + 1;
    uint64_t parts = 0;
    LIST_EACH (field, type->fields) parts += parts_of(s, field->type);
    return parts;
}

static bool can_rebuild(const Spreader *s, const Type *type) { return parts_of(s, type) <= MOST_REBUILT_MEMBERS; }

static bool holds_fact(const Type *type) {
    if (type_is_library_number(type)) return false;
    LIST_EACH (field, type->fields)
        if (holds_fact(field->type)) return true;
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

static bool has_room_for(const Function *kernel, const Type *type) {
    uint64_t end = 0;
    LIST_EACH (each, kernel->parameters) end = round_up(end, (*each)->type->alignment) + (*each)->type->size;
    return kernel->parameters.count < MAX_ASSUMED_PARAMETERS &&
           round_up(end, type->alignment) + type->size <= MOST_BYTES;
}

static Node *read_as_parameter(const Spreader *s, Node *place) {
    Module *module = s->module;
    LIST_EACH (known, s->kernel->parameters) {
        const Node *other = (*known)->member;
        if (other && place_lies_in(other, s->whole) && member_offset(other) == member_offset(place))
            return build_variable(module, *known, place->position);
    }
    if (!has_room_for(s->kernel, place->type)) return place;
    Variable *parameter =
        variable_new(module, member_name(module, place), place->type, SPACE_LOCAL, s->whole->position);
    parameter->type_name = type_declare(module->arena, place->type, 0, "", NULL, NULL);
    parameter->member = place;
    LIST_ADD(module->arena, s->kernel->parameters, parameter);
    return build_variable(module, parameter, place->position);
}

static Node *read_member(const Spreader *s, Node *place) {
    const Type *type = place->type;
    if (!holds_fact(type) || !can_rebuild(s, type)) return place;
    if (type_is_scalar(type)) return read_as_parameter(s, place);
    Node *rebuilt = node_leaf(s->module, NODE_AGGREGATE, type, place->position);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        Node *part = build_member(s->module, node_clone(s->module, place), i);
        // One that nothing names may well be uninitialised.
        uint32_t key[] = {type->id, i};
        node_append(s->module, rebuilt, map_get(&s->named, KEY_OF(key)) ? read_member(s, part) : part);
    }
    return rebuilt;
}

static Node *spread(const Spreader *s, Node *node, bool is_read) {
    if (!node) return NULL;
    if (member_root(node) == s->whole) return is_read ? read_member(s, node) : node;
    bool reads_operands = node->kind != NODE_ADDRESS && node->kind != NODE_DECAY && node->kind != NODE_MEMBER;
    LIST_EACH (child, node->children) *child = spread(s, *child, reads_operands);
    return node;
}

// A struct that may change becomes a local, and then the parameter is only read.
static void spread_parameter(Spreader *s, uint32_t index) {
    Function *kernel = s->kernel;
    const Variable *written = kernel->parameters.items[index];
    if (written->qualifiers & QUALIFIER_VOLATILE) return;
    if (!written->is_grid_constant && tree_may_change(kernel->body, written)) {
        if (!holds_fact(written->type) || !can_rebuild(s, written->type)) return;
        parameter_to_local(s->module, kernel, index, NULL);
        kernel->parameters.items[index]->name = written->name;
    }
    s->whole = kernel->parameters.items[index];
    spread(s, kernel->body, true);
}

void pass_spread_members(Compilation *compilation) {
    const Request *request = compilation->request;
    if (!request->assumptions && !may_get_variants(request)) return;
    LIST_EACH (function, compilation->module->functions) {
        Spreader s = {.module = compilation->module, .kernel = *function};
        uint32_t declared = s.kernel->is_kernel ? s.kernel->parameters.count : 0;
        for (uint32_t i = 0; i < declared; i++) {
            if (s.kernel->parameters.items[i]->type->kind != TYPE_RECORD) continue;
            walk_with_callees(s.module, s.kernel->body, note_use_of_struct, &s);
            spread_parameter(&s, i);
        }
    }
    if (!request->assumptions) return;
    const char *names = "";
    LIST_EACH (parameter, variant_kernel(compilation)->parameters)
        if ((*parameter)->member)
            names = arena_printf(compilation->arena, "%s%s`%s`", names, names[0] ? ", " : "", (*parameter)->name);
    if (names[0]) NOTE(compilation, "passed again after the arguments: %s", names);
}

void pass_gather_members(Compilation *compilation) {
    Module *module = compilation->module;
    LIST_EACH (function, module->functions) {
        VariableList *parameters = &(*function)->parameters;
        while (parameters->count && parameters->items[parameters->count - 1]->member) {
            Variable *local = parameters->items[--parameters->count];
            function_begin_with(module, *function, build_declare(module, local, local->member));
        }
    }
}
