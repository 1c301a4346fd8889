#include "compiler/pipeline.h"

#include "compiler/emit/emit.h"
#include "compiler/front/front.h"
#include "compiler/ir/print.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/verify.h"
#include "compiler/passes/passes.h"
#include "compiler/worker/nvrtc.h"

static void print_ir(Compilation *compilation) { module_print(compilation->module, &compilation->code); }

static void keep_cuda(Compilation *compilation) {
    buffer_add(&compilation->code, compilation->cuda.data, compilation->cuda.size);
}

static void pack_ir(Compilation *compilation) { module_pack(compilation->module, &compilation->packed_ir); }

#define FOR(goal) (1u << GOAL_##goal)
#define FOR_MACHINE_CODE (FOR(PTX) | FOR(CUBIN) | FOR(LOAD))
#define FOR_ANY_SOURCE (~FOR(VERSIONS))

static const struct {
    const char *name;
    void (*run)(Compilation *compilation);
    unsigned goals;
    bool changes_ir;
} stages[] = {
    {"target", nvrtc_choose_target, ~0u, false},
    {"front end", front_translate, FOR_ANY_SOURCE, true},
    {"gates", pass_gates, FOR_ANY_SOURCE, false},
    {"effects", pass_effects, FOR_ANY_SOURCE, false},
    {"fuse", pass_fuse, FOR_ANY_SOURCE, true},
    {"signatures", pass_signatures, FOR_ANY_SOURCE, false},
    {"bounds", pass_bounds, FOR_ANY_SOURCE & ~FOR(INTERPRET), true},
    {"recursion", pass_recursion, FOR_MACHINE_CODE | FOR(CUDA), true},
    {"print", print_ir, FOR(IR), false},
    {"emit", emit_cuda, FOR_MACHINE_CODE | FOR(CUDA), false},
    {"keep CUDA", keep_cuda, FOR(CUDA), false},
    {"NVRTC", nvrtc_compile, FOR_MACHINE_CODE, false},
    {"pack IR", pack_ir, FOR(LOAD) | FOR(INTERPRET), false},
};

static void run_stages(Compilation *compilation) {
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (!(stages[i].goals >> compilation->request->goal & 1)) continue;
        stages[i].run(compilation);
        if (compilation->error_count) compilation_stop(compilation, KJIT_ERROR_COMPILE);
        const char *problem = stages[i].changes_ir ? module_verify(compilation->module) : NULL;
        if (problem)
            GIVE_UP(compilation, KJIT_ERROR_INTERNAL, "a bug in kjit: after the stage '%s', %s", stages[i].name,
                    problem);
    }
    if (compilation->code.failed || compilation->cuda.failed || compilation->packed_ir.failed)
        GIVE_UP(compilation, KJIT_ERROR_MEMORY, "the compiler ran out of memory");
    compilation->artifact.code = buffer_bytes(&compilation->code);
    compilation->artifact.checks = compilation->request->checks;
    compilation->artifact.ir = buffer_bytes(&compilation->packed_ir);
    compilation->artifact.warnings = buffer_string(&compilation->diagnostics);
}

void pipeline_run(Compilation *compilation) {
    compilation->module = module_new(compilation->arena);
    if (!setjmp(compilation->stop)) run_stages(compilation);
}

void compilation_free(Compilation *compilation) {
    if (compilation->release) compilation->release(compilation->resource);
    buffer_free(&compilation->cuda);
    buffer_free(&compilation->code);
    buffer_free(&compilation->packed_ir);
    buffer_free(&compilation->diagnostics);
}
