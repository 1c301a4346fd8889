// Lets a variant be launched while the launch before it is still running (programmatic dependent launch). It then
// waits for that one itself, before it touches memory.
//
//     void k(...) { ... }        void k(...) { asm volatile("griddepcontrol.wait;" ::: "memory"); ... }
#include "compiler/analysis/ptx_loads.h"
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

static void begin_with_instruction(Module *module, Function *kernel, const char *instruction) {
    Position at = kernel->position;
    Node *statement = STATEMENT_OF(module, NODE_ASSEMBLY, at, build_string(module, bytes_of(instruction), at),
                                   build_string(module, bytes_of(""), at));
    statement->integer = ASSEMBLY_VOLATILE | ASSEMBLY_CLOBBERS_MEMORY;
    function_begin_with(module, kernel, statement);
}

void pass_overlap(Compilation *compilation) {
    Overlap overlap = compilation->request->assumptions->overlap;
    if (overlap == OVERLAP_NONE) return;
    if (compilation->target.arch < FIRST_ARCH_TO_OVERLAP)
        return decline_variant(compilation, "overlapped", "that needs sm_90");
    Function *kernel = variant_kernel(compilation);
    if (overlap == OVERLAP_EARLY)
        begin_with_instruction(compilation->module, kernel, "griddepcontrol.launch_dependents;");
    begin_with_instruction(compilation->module, kernel, "griddepcontrol.wait;");
}

void overlap_audit(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    if (assumptions->overlap == OVERLAP_NONE) return;
    const Function *kernel = variant_kernel(compilation);
    Origins changing = ORIGIN_UNKNOWN;
    LIST_EACH (variable, compilation->artifact.variables)
        if (!variable->is_constant && !variable->is_read_only) changing |= ORIGIN_MODULE;
    for (uint32_t i = 0; i < kernel->parameters.count && i < MAX_ASSUMED_PARAMETERS; i++)
        if (kernel->parameters.items[i]->type->kind == TYPE_POINTER && may_be_unfinished(assumptions, i))
            changing |= ORIGIN(i);
    const char *symbol = compilation->artifact.kernels.items[0].symbol;
    if (ptx_read_only_loads(compilation->arena, compilation->ptx, symbol, kernel) & changing)
        decline_variant(compilation, "overlapped", "a read-only load could be moved ahead of the wait");
}
