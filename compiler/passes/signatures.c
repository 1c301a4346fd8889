#include "base/dtype.h"
#include "compiler/analysis/joins.h"
#include "compiler/analysis/polling.h"
#include "compiler/analysis/ranges.h"
#include "compiler/analysis/repeatable.h"
#include "compiler/analysis/sizes.h"
#include "compiler/ir/build.h"
#include "compiler/ir/members.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <string.h>

static kjit_type narrow_type(const Type *type) {
    if (type->kind != TYPE_RECORD || type->size != 2) return KJIT_UNTYPED;
    return strcmp(type->name, "__half") == 0          ? KJIT_F16
           : strcmp(type->name, "__nv_bfloat16") == 0 ? KJIT_BF16
                                                      : KJIT_UNTYPED;
}

// The one element type that `type` is made of, with no padding between, or else KJIT_UNTYPED.
static kjit_type element_type(const Type *type) {
    if (type->kind == TYPE_BOOL) return KJIT_BOOL;
    if (type_is_integer(type)) return dtype_integer(type->size, type_is_signed(type));
    if (type_is_real(type)) return type->kind == TYPE_FLOAT ? KJIT_F32 : KJIT_F64;
    if (type->kind == TYPE_POINTER) return KJIT_U64;
    if (type->kind == TYPE_ARRAY) return element_type(type->target);
    if (narrow_type(type)) return narrow_type(type);
    kjit_type common = type->fields.count ? element_type(type->fields.items[0].type) : KJIT_UNTYPED;
    LIST_EACH (field, type->fields)
        if (field->is_bit_field || (field != type->fields.items && element_type(field->type) != common))
            return KJIT_UNTYPED;
    return common;
}

static kjit_parameter_info describe(const Variable *parameter, size_t offset) {
    const Type *type = parameter->type;
    kjit_parameter_info info = {.name = parameter->name,
                                .type_name = parameter->type_name,
                                .size = type->size,
                                .offset = offset,
                                .target_alignment = 1};
    if (type->kind != TYPE_POINTER) {
        info.kind = type_is_number(type) || narrow_type(type) ? KJIT_PARAMETER_SCALAR : KJIT_PARAMETER_STRUCT;
        info.type = element_type(type);
        return info;
    }
    info.kind = parameter->rank ? KJIT_PARAMETER_ARRAY : KJIT_PARAMETER_POINTER;
    info.rank = parameter->rank;
    info.type = element_type(type->target);
    info.target_size = type->target->size;
    info.target_alignment = type->target->alignment;
    info.target_is_const = type->qualifiers & QUALIFIER_CONST;
    return info;
}

// An array of numbers is one member, and so is a union.
static void describe_members(Module *module, Node *place, size_t start, ParameterList *members) {
    const Type *type = place->type;
    if (!member_root(place) || !type->size || members->count == MAX_MEMBERS) return;
    const Type *element = type;
    while (element->kind == TYPE_ARRAY) element = element->target;
    if (type->kind == TYPE_ARRAY && !type_is_number(element) && !type_is_library_number(element)) {
        for (uint64_t i = 0; i < type->count; i++) {
            Node *index = build_integer(module, type_scalar(module, TYPE_LONG), i, place->position);
            describe_members(module, build_index(module, build_decay(module, place), index), start, members);
        }
    } else if (type->kind == TYPE_RECORD && !type->is_union && !type_is_library_number(type)) {
        for (uint32_t i = 0; i < type->fields.count; i++)
            describe_members(module, build_member(module, place, i), start, members);
    } else if (place->kind == NODE_INDEX || (place->kind == NODE_MEMBER && member_field(place)->name[0])) {
        Variable member = {.name = member_name(module, place),
                           .type_name = type_declare(module->arena, type, 0, "", NULL, NULL),
                           .type = type};
        LIST_ADD(module->arena, *members, describe(&member, start + member_offset(place)));
    }
}

static kjit_parameter_info describe_fact(const Function *kernel, const Signature *signature, const Variable *fact) {
    uint32_t whole = 0;
    while (kernel->parameters.items[whole] != member_root(fact->member)) whole++;
    return describe(fact, signature->parameters.items[whole].offset + member_offset(fact->member));
}

typedef struct {
    Pointers pointers;
    Ranges ranges;
    Origins steps_back;
    bool may_wait;
} Habits;

static void note_step_back(void *data, Node *node) {
    Habits *habits = data;
    bool moves = node->kind == NODE_INDEX || (node->type->kind == TYPE_POINTER && node->op != OP_NONE);
    if (!moves) return;
    bool is_swapped = LEFT(node)->type->kind != TYPE_POINTER;
    Range step = node->kind == NODE_POSTFIX ? (Range){1, 1} : range_of(&habits->ranges, CHILD(node, !is_swapped));
    if (node->op == OP_SUBTRACT || step.least < 0 || step.most > INT64_MAX)
        habits->steps_back |= pointer_origins(&habits->pointers, CHILD(node, is_swapped));
}

static void note_wait(void *data, Node *node) {
    Habits *habits = data;
    bool repeats = node->kind == NODE_LOOP || node->kind == NODE_DO;
    habits->may_wait = habits->may_wait || node->kind == NODE_LABEL || (repeats && tree_polls(&habits->pointers, node));
}

_Static_assert(FEATURE_COUNT <= 64, "a signature has a bit for each feature");

static void note_feature(void *used, Node *node) {
    if (node->kind == NODE_BUILTIN) *(uint64_t *)used |= (uint64_t)1 << builtins[node->builtin].feature;
}

static Signature signature_of(Compilation *compilation, const Function *kernel, Habits *habits) {
    habits->steps_back = 0, habits->may_wait = false;
    if (tree_polls(&habits->pointers, kernel->body))
        walk_with_callees(compilation->module, kernel->body, note_wait, habits);
    walk_with_callees(compilation->module, kernel->body, note_step_back, habits);
    // A pointer that is kept in a local struct is lost from sight here, but not in a variant.
    if (habits->steps_back & ORIGIN_UNKNOWN) habits->steps_back |= tree_joins(&habits->pointers, kernel->body).escaped;
    Signature signature = {.name = kernel->name,
                           .symbol = kernel->name,
                           .function = kernel->id,
                           .effects = kernel->effects,
                           .max_threads = kernel->launch_bounds[0],
                           .may_wait = habits->may_wait,
                           .steps_back = habits->steps_back};
    signature.features = 1 << FEATURE_core;
    if (may_get_variants(compilation->request)) signature.sizes = size_parameters(compilation->module, kernel);
    walk_with_callees(compilation->module, kernel->body, note_feature, &signature.features);
    size_t end = 0;
    LIST_EACH (parameter, kernel->parameters) {
        if ((*parameter)->member && !compilation->request->assumptions) {
            LIST_ADD(compilation->arena, signature.facts, describe_fact(kernel, &signature, *parameter));
            continue;
        }
        if ((*parameter)->type->kind == TYPE_OPAQUE)
            REFUSE(compilation, (*parameter)->position,
                   "a group cannot be a kernel's parameter; make it inside the kernel");
        if ((*parameter)->rank && kernel->parameters.count > MAX_EXPANDED_PARAMETERS)
            REFUSE(compilation, (*parameter)->position,
                   "a kernel with a kjit::array may have %d parameters, counting each extent and stride",
                   MAX_EXPANDED_PARAMETERS);
        signature.features |= (uint64_t)(*parameter)->is_grid_constant << FEATURE_grid_constant;
        kjit_parameter_info info = describe(*parameter, round_up(end, (*parameter)->type->alignment));
        end = info.offset + info.size;
        if (end > MAX_PARAMETER_BYTES || signature.parameters.count == MAX_PARAMETERS)
            REFUSE(compilation, (*parameter)->position,
                   "kernel '%s' passes the limit of %d parameters or %d bytes of them; pass large data by pointer",
                   kernel->name, MAX_PARAMETERS, MAX_PARAMETER_BYTES);
        LIST_ADD(compilation->arena, signature.parameters, info);
        LIST_ADD(compilation->arena, signature.facts, info);
        describe_members(compilation->module, build_variable(compilation->module, *parameter, kernel->position),
                         info.offset, &signature.members);
    }
    if (end > PORTABLE_PARAMETER_BYTES) {
        check_feature(compilation, FEATURE_large_parameters, features[FEATURE_large_parameters].summary,
                      kernel->position);
        signature.features |= (uint64_t)1 << FEATURE_large_parameters;
    }
    signature.features |= (uint64_t)kernel->needs_cluster << FEATURE_clusters;
    signature.features |= (uint64_t)(kernel->max_registers != 0) << FEATURE_maxnreg;
    return signature;
}

void pass_signatures(Compilation *compilation) {
    LIST_EACH (each, compilation->module->variables) {
        const Variable *variable = *each;
        Exported exported = {variable->link_name,
                             "",
                             "",
                             variable->id,
                             variable->type->size,
                             variable->space == SPACE_CONSTANT,
                             variable->qualifiers & QUALIFIER_CONST};
        if (variable->space >= SPACE_GLOBAL) LIST_ADD(compilation->arena, compilation->artifact.variables, exported);
    }
    const Use *uses = uses_in_module(compilation->module);
    Habits habits = {pointers_of(compilation->module, uses), ranges_of(compilation->module, uses, NULL, NULL), 0,
                     false};
    LIST_EACH (function, compilation->module->functions)
        if ((*function)->is_kernel)
            LIST_ADD(compilation->arena, compilation->artifact.kernels, signature_of(compilation, *function, &habits));
    if (compilation->request->assumptions)
        compilation->artifact.why_unrepeatable = why_unrepeatable(&habits.pointers, variant_kernel(compilation));
}
