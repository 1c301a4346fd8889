// The module as a whole: its variables and functions.
#include "compiler/emit/emit.h"

#include "compiler/analysis/linkage.h"
#include "compiler/analysis/ptx_suspects.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/constant.h"
#include "compiler/ir/walk.h"

#include <inttypes.h>
#include <math.h>

static bool has_no_cuda_spelling(const Node *node) {
    return (node->kind == NODE_REAL && !isfinite(node->real)) ||
           (node->kind == NODE_AGGREGATE && node->type->is_union && node->field);
}

static void emit_as_bytes(Emitter *e, const Variable *variable) {
    unsigned char *bytes = arena_alloc(e->arena, variable->type->size);
    if (!constant_bytes(variable->initial, bytes, NULL, NULL))
        REFUSE(e->compilation, variable->position,
               "an initial value that holds both an address and an infinity, a NaN or a union's later member is not "
               "supported");
    PUT(e, "__align__(%" PRIu64 ") unsigned char %s[%" PRIu64 "] = {", variable->alignment,
        e->variable_names[variable->id], variable->type->size);
    for (uint64_t i = 0; i < variable->type->size; i++) PUT(e, i ? ", %u" : "%u", bytes[i]);
    PUT(e, "}");
}

typedef struct {
    Emitter *e;
    bool *done;
} Globals;

static void emit_global(Globals *globals, const Variable *variable);

static void emit_mentioned_global(void *data, Node *node) {
    const Globals *globals = data;
    if (node->kind != NODE_VARIABLE) return;
    if (is_linked(globals->e, node->variable) && kernels_may_write(node->variable))
        REFUSE(globals->e->compilation, node->position,
               "an initial value that holds the address of a __device__ variable is not supported in a template kernel "
               "that is found by name; list the kernel in the compile options");
    emit_global(data, node->variable);
}

static void emit_global(Globals *globals, const Variable *variable) {
    static const char *const keywords[SPACE_COUNT] = {"", "__shared__", "extern __shared__", "__device__",
                                                      "__constant__"};
    Emitter *e = globals->e;
    if (variable->space == SPACE_LOCAL || globals->done[variable->id]) return;
    globals->done[variable->id] = true;
    // A variant always finds its variables in the module, and may be one of dozens.
    if (is_linked(e, variable) && e->compilation->request->assumptions) {
        start_line(e, variable->position);
        PUT(e, "__constant__ void *kjit_link_%u;", variable->id);
        return;
    }
    walk(variable->initial, emit_mentioned_global, globals);
    start_line(e, variable->position);
    // `extern` keeps a const variable visible to the host.
    PUT(e, "%s%s ",
        variable->space >= SPACE_GLOBAL && variable->qualifiers & QUALIFIER_CONST &&
                !tree_contains(variable->initial, has_no_cuda_spelling)
            ? "extern "
            : "",
        keywords[variable->space]);
    e->is_raw[variable->id] = tree_contains(variable->initial, has_no_cuda_spelling);
    if (e->is_raw[variable->id]) {
        emit_as_bytes(e, variable);
    } else {
        emit_variable(e, variable, e->variable_names[variable->id]);
        if (variable->initial)
            PUT(e, " = "), emit_initializer(e, variable->initial);
        else if (variable->space >= SPACE_GLOBAL && variable->qualifiers & QUALIFIER_CONST)
            PUT(e, " = {}");
    }
    PUT(e, ";");
    if (is_linked(e, variable)) PUT(e, " __constant__ void *kjit_link_%u;", variable->id);
}

static void emit_head(Emitter *e, const Function *function) {
    static const char *const inlining[INLINE_COUNT] = {"inline", "__forceinline__", "__noinline__"};
    const uint32_t *bounds = function->launch_bounds;
    if (function->is_kernel)
        PUT(e, "extern \"C\" __global__ ");
    else
        PUT(e, "static __device__ %s ", inlining[function->inlining]);
    if (bounds[2])
        PUT(e, "__launch_bounds__(%u, %u, %u) ", bounds[0], bounds[1], bounds[2]);
    else if (bounds[1])
        PUT(e, "__launch_bounds__(%u, %u) ", bounds[0], bounds[1]);
    else if (bounds[0])
        PUT(e, "__launch_bounds__(%u) ", bounds[0]);
    if (function->max_registers) PUT(e, "__maxnreg__(%u) ", function->max_registers);
    const uint32_t *cluster = function->cluster_dims;
    if (cluster[0])
        PUT(e, "__cluster_dims__(%u, %u, %u) ", cluster[0], cluster[1], cluster[2]);
    else if (function->needs_cluster)
        PUT(e, "__cluster_dims__() ");

    Buffer *out = e->out, head = {0};
    e->out = &head;
    e->local_names = (Map){0};
    PUT(e, "%s(", e->function_names[function->id]);
    LIST_EACH (parameter, function->parameters) {
        if (parameter != function->parameters.items) PUT(e, ", ");
        emit_variable(e, *parameter, name_local(e, *parameter));
    }
    PUT(e, ")");
    e->out = out;
    out->failed |= head.failed;
    PUT(e, "%s", declare(e, function->result, 0, buffer_string(&head)));
    buffer_free(&head);
}

void emit_symbols(Compilation *compilation) {
    Emitter emitter = {.compilation = compilation, .module = compilation->module, .arena = compilation->arena};
    name_module(&emitter);
    LIST_EACH (kernel, compilation->artifact.kernels) kernel->symbol = emitter.function_names[kernel->function];
}

// Notes each 32-bit integer that the node makes into an offset or into a 64-bit integer.
static void hide_widened(void *data, Node *node) {
    Emitter *e = data;
    bool computes = node->kind == NODE_BINARY || node->kind == NODE_UPDATE;
    bool offsets = node->kind == NODE_INDEX || (computes && node->type->kind == TYPE_POINTER);
    bool widens = node->kind == NODE_CONVERT && type_is_integer(node->type) && node->type->size == 8;
    if (!offsets && !widens) return;
    LIST_EACH (operand, node->children)
        if (type_is_integer((*operand)->type) && (*operand)->type->size == 4 && (*operand)->kind != NODE_INTEGER)
            map_put(e->arena, &e->hidden, KEY_OF(*operand), e);
}

static void fence_branch(void *data, Node *node) {
    Emitter *e = data;
    if (node->kind == NODE_IF || node->kind == NODE_LOOP || node->kind == NODE_DO || node->kind == NODE_SWITCH)
        map_put(e->arena, &e->fenced, KEY_OF(node), e);
}

static void avoid_suspected_faults(Emitter *e, const Function *kernel) {
    const char *symbol = e->function_names[kernel->id];
    if (is_suspect(&e->compilation->offset_suspects, symbol))
        walk_with_callees(e->module, kernel->body, hide_widened, e);
    if (is_suspect(&e->compilation->reconvergence_suspects, symbol))
        walk_with_callees(e->module, kernel->body, fence_branch, e);
}

void emit_cuda(Compilation *compilation) {
    const Module *module = compilation->module;
    Arena *arena = compilation->arena;
    Emitter emitter = {.compilation = compilation,
                       .module = module,
                       .arena = arena,
                       .out = &compilation->cuda,
                       .is_raw = ARENA_ARRAY(arena, bool, module->variables.count)};
    Emitter *e = &emitter;
    if (compilation->request->is_instance) e->is_linked = variables_to_link(module);
    name_module(e);
    LIST_EACH (function, module->functions)
        if ((*function)->is_kernel) avoid_suspected_faults(e, *function);
    emit_records(e);
    LIST_EACH (function, module->functions)
        if (!(*function)->is_kernel) emit_head(e, *function), PUT(e, ";\n");
    Globals globals = {e, ARENA_ARRAY(arena, bool, module->variables.count)};
    e->is_in_initial_value = true;
    LIST_EACH (variable, module->variables) emit_global(&globals, *variable);
    e->is_in_initial_value = false;
    LIST_EACH (function, module->functions) {
        PUT(e, "\n");
        e->line = NOWHERE;
        start_line(e, (*function)->position);
        emit_head(e, *function);
        emit_block(e, (*function)->body);
    }

    // Only now is it known what must come first.
    const char *body = arena_copy(arena, e->out->data, e->out->size);
    buffer_truncate(e->out, 0);
    emit_support(e);
    PUT(e, "%s\n", body);
    LIST_EACH (kernel, compilation->artifact.kernels) kernel->symbol = e->function_names[kernel->function];
    LIST_EACH (variable, compilation->artifact.variables) {
        variable->symbol = e->variable_names[variable->id];
        if (is_linked(e, module->variables.items[variable->id]))
            variable->link = arena_printf(arena, "kjit_link_%u", variable->id);
    }
}
