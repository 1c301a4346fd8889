// The launch before a dependent one may write until that has waited for it. NVRTC reuses a read-only load across the
// wait, and ptxas may move one ahead of it, so a kernel that waits makes none.
//
//     void k(const float *__restrict__ x) {            void k(const float *x) {
//         cudaGridDependencySynchronize();                 cudaGridDependencySynchronize();
//         use(x[0], __ldg(x + 1)); }                       use(x[0], *(x + 1)); }
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

static void forget_restrict(const Function *function) {
    LIST_EACH (parameter, function->parameters) (*parameter)->is_restrict = false;
}

static void load_plainly(void *module, Node *node) {
    if (node->kind == NODE_CALL) forget_restrict(node->function);
    if (node->kind == NODE_DECLARE || node->kind == NODE_VARIABLE) node->variable->is_restrict = false;
    LIST_EACH (child, node->children)
        if (*child && (*child)->kind == NODE_BUILTIN && (*child)->builtin == BUILTIN___ldg)
            *child = build_dereference(module, ARGUMENT(*child, 0));
}

void forget_read_only(Module *module, Function *kernel) {
    forget_restrict(kernel);
    walk_with_callees(module, kernel->body, load_plainly, module);
}

static void note_wait(void *data, Node *node) {
    bool *waits = data;
    *waits |= node->kind == NODE_BUILTIN && node->builtin == BUILTIN___kjit_wait_for_launch;
    *waits |= node->kind == NODE_ASSEMBLY && bytes_contain(ASSEMBLY_TEXT(node)->text, "griddepcontrol.wait");
}

void pass_dependent_loads(Compilation *compilation) {
    Module *module = compilation->module;
    LIST_EACH (function, module->functions) {
        bool waits = false;
        if ((*function)->is_kernel && (*function)->effects & EFFECT_FENCE)
            walk_with_callees(module, (*function)->body, note_wait, &waits);
        if (waits) forget_read_only(module, *function);
    }
}
