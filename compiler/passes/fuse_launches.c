// Makes one kernel of several that a graph launches in turn over the same indices. The library has shown from their
// footprints that a thread meets only its own writes, and has given equal pointers one parameter.
//
//     void a(const float *x, float *y) {...}        void a_b(const float *x, float *y, float *z) {
//     void b(const float *y, float *z) {...}            a(x, y); b(y, z); }
#include "compiler/ir/build.h"
#include "compiler/ir/link.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/veil.h"

static void add_parameter(Module *module, Function *fused, const Variable *model) {
    Variable *parameter = variable_new(module, model->name, model->type, SPACE_LOCAL, model->position);
    parameter->type_name = model->type_name;
    LIST_ADD(module->arena, fused->parameters, parameter);
}

static void make_inline(Function *kernel) {
    kernel->is_kernel = false;
    kernel->inlining = INLINE_ALWAYS;
    for (size_t i = 0; i < COUNT_OF(kernel->launch_bounds); i++) kernel->launch_bounds[i] = 0;
    LIST_EACH (parameter, kernel->parameters) {
        (*parameter)->is_grid_constant = false;
        (*parameter)->member = NULL;
        (*parameter)->rank = 0;
    }
}

static void append_call(Module *module, Function *fused, Function *kernel, const uint8_t *slots) {
    Node *call = node_leaf(module, NODE_CALL, kernel->result, kernel->position);
    call->function = kernel;
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        if (slots[i] == fused->parameters.count) add_parameter(module, fused, parameter);
        Node *argument = build_variable(module, fused->parameters.items[slots[i]], kernel->position);
        node_append(module, call, build_convert(module, argument, parameter->type));
    }
    node_append(module, fused->body, call);
    fused->effects |= kernel->effects;
    make_inline(kernel);
}

void fuse_launches(Compilation *compilation, Module *const *modules, Function *const *kernels) {
    const Request *request = compilation->request;
    for (uint32_t i = 0; i < request->fused.count; i++) {
        // What was read-only for one launch may be written by the one before.
        forget_read_only(modules[i], kernels[i]);
        if (i && !veil_loads(modules[i]))
            return decline_variant(compilation, "fused", "a later part loads a struct that cannot be taken apart");
    }
    Module *module = compilation->module = modules[0];
    Function *fused = function_new(module, request->kernels.items[0], kernels[0]->position);
    fused->is_kernel = true;
    fused->body = node_statement(module, NODE_BLOCK, fused->position);
    for (uint32_t i = 0; i < request->fused.count; i++) {
        if (i) module_link(module, modules[i]);
        append_call(module, fused, kernels[i], request->fused.items[i].slots);
    }
}
