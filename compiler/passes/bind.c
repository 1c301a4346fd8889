// Makes constants of the sizes and the integer arguments that recur.
//
//     void k(int n) { f(blockDim.x, n); }        void k(int) { int n = 4096; f(256, n); }
#include "compiler/ir/build.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <inttypes.h>

static Node *bind_size(void *data, Node *node) {
    Compilation *compilation = data;
    const Assumptions *assumptions = compilation->request->assumptions;
    BuiltinId builtin;
    unsigned axis;
    if (!is_launch_index(node, &builtin, &axis)) return node;
    uint32_t size = builtin == BUILTIN_blockDim || builtin == BUILTIN_threadIdx ? assumptions->block[axis]
                                                                                : assumptions->grid[axis];
    bool is_size = builtin == BUILTIN_blockDim || builtin == BUILTIN_gridDim;
    if (is_size ? size == 0 : size != 1) return node;
    return build_integer(compilation->module, node->type, is_size ? size : 0, node->position);
}

void pass_bind(Compilation *compilation) {
    Module *module = compilation->module;
    const Assumptions *assumptions = compilation->request->assumptions;
    const uint32_t *grid = assumptions->grid, *block = assumptions->block;
    Function *kernel = variant_kernel(compilation);
    LIST_EACH (function, module->functions) rewrite((*function)->body, bind_size, compilation);
    if (block[0]) NOTE(compilation, "bound: a block of %u x %u x %u", block[0], block[1], block[2]);
    if (grid[0]) NOTE(compilation, "bound: a grid of %u x %u x %u", grid[0], grid[1], grid[2]);
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        uint64_t value = assumptions->of_parameter[i];
        if (!type_is_integer(parameter->type)) continue;
        if (!(assumptions->bound & ORIGIN(i))) {
            NOTE(compilation, "not bound: `%s`, whose values do not recur or are not to be bound", parameter->name);
            continue;
        }
        if (parameter->is_grid_constant && uses_in_module(module)[parameter->id].is_addressed) {
            NOTE(compilation, "not bound: `%s`, a grid constant whose address is taken", parameter->name);
            continue;
        }
        bool is_negative = type_is_signed(parameter->type) && (int64_t)value < 0;
        NOTE(compilation, "bound: `%s` = %s%" PRIu64, parameter->name, is_negative ? "-" : "",
             is_negative ? -value : value);
        parameter_to_local(module, kernel, i, build_integer(module, parameter->type, value, parameter->position));
    }
}
