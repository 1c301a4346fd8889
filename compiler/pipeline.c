#include "compiler/pipeline.h"

#include "compiler/analysis/ptx_offsets.h"
#include "compiler/analysis/ptx_reconvergence.h"
#include "compiler/emit/emit.h"
#include "compiler/front/front.h"
#include "compiler/ir/print.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/verify.h"
#include "compiler/link/link.h"
#include "compiler/native/native.h"
#include "compiler/passes/passes.h"
#include "compiler/worker/nvrtc.h"

static void translate_or_link(Compilation *compilation) {
    if (compilation->request->objects.count)
        link_objects(compilation);
    else
        front_translate(compilation);
}

static void print_ir(Compilation *compilation) { module_print(compilation->module, &compilation->code); }

static void keep_cuda(Compilation *compilation) {
    buffer_add(&compilation->code, compilation->cuda.data, compilation->cuda.size);
}

static void pack_ir(Compilation *compilation) { module_pack(compilation->module, &compilation->packed_ir); }

static void unpack_ir(Compilation *compilation) {
    compilation->module = module_unpack(compilation->arena, compilation->request->ir);
    if (!compilation->module) GIVE_UP(compilation, KJIT_ERROR_INTERNAL, "the kernel's IR is damaged");
    for (uint32_t i = 0; i < compilation->module->files.count; i++)
        LIST_ADD(compilation->arena, compilation->file_texts, ((FileText){bytes_of(""), 0}));
}

static bool offset_audit(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    uint32_t own_grid[3] = {compilation->artifact.threads ? compilation->artifact.blocks : 0};
    const uint32_t *grid = assumptions && !compilation->artifact.threads ? assumptions->grid : own_grid;
    return ptx_add_offset_suspects(compilation->arena, compilation->ptx, grid, &compilation->offset_suspects);
}

static bool reconvergence_audit(Compilation *compilation) {
    return ptx_add_reconvergence_suspects(compilation->arena, compilation->ptx, &compilation->reconvergence_suspects);
}

// Every audit runs, so that one more compile serves them all.
static bool finds_new_suspect(Compilation *compilation) {
    bool is_found = restrict_audit(compilation);
    is_found |= offset_audit(compilation);
    is_found |= reconvergence_audit(compilation);
    return is_found;
}

// The way around one of NVRTC's faults may lead into another.
static void recompile_if_unsound(Compilation *compilation) {
    while (compilation->status == KJIT_OK && finds_new_suspect(compilation)) {
        buffer_truncate(&compilation->cuda, 0);
        buffer_truncate(&compilation->code, 0);
        emit_cuda(compilation);
        nvrtc_compile(compilation);
    }
}

static void keep_report(Compilation *compilation) {
    if (compilation->ptxas_report) NOTE(compilation, "%s", compilation->ptxas_report);
}

#define FOR(goal) (1u << GOAL_##goal)
#define FOR_MACHINE_CODE (FOR(PTX) | FOR(CUBIN) | FOR(LOAD))
#define FOR_ANY_SOURCE (~FOR(VERSIONS))

// What a compile makes, and from what. Each PART of a FUSED variant goes through its own stages first.
enum { GENERAL = 1, VARIANT_OF_SOURCE = 2, VARIANT_OF_IR = 4, FUSED = 8, PART = 16, ONE_OBJECT = 32, NATIVE = 64 };
enum { SOURCE = GENERAL | VARIANT_OF_SOURCE, VARIANT = VARIANT_OF_SOURCE | VARIANT_OF_IR | FUSED };
enum { ALL = GENERAL | VARIANT, ONE_KERNEL = VARIANT_OF_SOURCE | VARIANT_OF_IR | PART };

static void run_stages(Compilation *compilation, unsigned kind);

static Assumptions assumptions_of_part(const Assumptions *whole, const FusedKernel *part) {
    Assumptions own = *whole;
    own.bound = 0;
    for (uint32_t i = 0; i < part->slot_count; i++) {
        own.of_parameter[i] = whole->of_parameter[part->slots[i]];
        if (whole->bound & ORIGIN(part->slots[i])) own.bound |= ORIGIN(i);
    }
    return own;
}

static void compile_parts(Compilation *compilation) {
    const Request *whole = compilation->request;
    Module **modules = ARENA_ARRAY(compilation->arena, Module *, whole->fused.count);
    Function **kernels = ARENA_ARRAY(compilation->arena, Function *, whole->fused.count);
    Request *request = ARENA_NEW(compilation->arena, Request);
    Assumptions *assumptions = ARENA_NEW(compilation->arena, Assumptions);
    *request = *whole;
    request->assumptions = assumptions;
    compilation->request = request;
    for (uint32_t i = 0; i < whole->fused.count && compilation->artifact.lanes; i++) {
        FusedKernel *part = &whole->fused.items[i];
        *assumptions = assumptions_of_part(whole->assumptions, part);
        request->kernels = (StringList){&part->kernel, 1, 1};
        request->ir = part->ir;
        run_stages(compilation, PART);
        modules[i] = compilation->module;
        kernels[i] = variant_kernel(compilation);
    }
    compilation->request = whole;
    if (compilation->artifact.lanes) fuse_launches(compilation, modules, kernels);
}

static const struct {
    const char *name;
    void (*run)(Compilation *compilation);
    unsigned goals, kinds;
    bool changes_ir;
} stages[] = {
    {"target", nvrtc_choose_target, ~0u, ALL | ONE_OBJECT | NATIVE, false},
    {"native", native_compile, FOR_MACHINE_CODE, NATIVE, false},
    {"object", make_object, FOR_ANY_SOURCE, ONE_OBJECT, false},
    {"front end", translate_or_link, FOR_ANY_SOURCE, SOURCE, true},
    {"gates", pass_gates, FOR_ANY_SOURCE, SOURCE, false},
    {"arrays", pass_arrays, FOR_ANY_SOURCE, SOURCE, true},
    {"effects", pass_effects, FOR_ANY_SOURCE, SOURCE, false},
    {"call sites", pass_call_sites, FOR_ANY_SOURCE, GENERAL, true},
    {"fuse", pass_fuse, FOR_ANY_SOURCE, SOURCE, true},
    {"pack IR", pack_ir, FOR(LOAD) | FOR(INTERPRET), GENERAL, false},
    {"unpack IR", unpack_ir, FOR_ANY_SOURCE, VARIANT_OF_IR | PART, false},
    {"spread members", pass_spread_members, FOR_ANY_SOURCE, GENERAL | ONE_KERNEL, true},
    {"veil", pass_veil, FOR_ANY_SOURCE, GENERAL | ONE_KERNEL, true},
    {"isolate", pass_isolate, FOR_ANY_SOURCE, ONE_KERNEL, true},
    {"ungroup", pass_ungroup, FOR_ANY_SOURCE, ONE_KERNEL, true},
    {"fuse launches", compile_parts, FOR_ANY_SOURCE, FUSED, true},
    {"bind", pass_bind, FOR_ANY_SOURCE, VARIANT, true},
    {"footprints", pass_footprints, FOR_ANY_SOURCE, VARIANT, false},
    {"unwrap", pass_unwrap, FOR_ANY_SOURCE, VARIANT, true},
    {"coarsen", pass_coarsen, FOR_ANY_SOURCE, VARIANT, true},
    {"schedule", pass_schedule, FOR_ANY_SOURCE, VARIANT, true},
    {"isolate", pass_isolate, FOR_ANY_SOURCE, VARIANT, true},
    {"count turns", pass_count_turns, FOR_ANY_SOURCE, VARIANT, true},
    {"strip mine", pass_strip_mine, FOR_ANY_SOURCE, VARIANT, true},
    {"restrict", pass_restrict, FOR_ANY_SOURCE, ALL, false},
    {"unroll", pass_unroll, FOR_ANY_SOURCE, VARIANT, false},
    {"promise", pass_promise, FOR_ANY_SOURCE, VARIANT, true},
    {"signatures", pass_signatures, FOR_ANY_SOURCE, ALL, false},
    {"gather members", pass_gather_members, FOR_ANY_SOURCE, GENERAL, true},
    {"bounds", pass_bounds, FOR_ANY_SOURCE & ~FOR(INTERPRET), GENERAL, true},
    {"sink", pass_sink, FOR_MACHINE_CODE | FOR(CUDA), ALL, true},
    {"speculate", pass_speculate, FOR_MACHINE_CODE | FOR(CUDA), GENERAL, true},
    {"recursion", pass_recursion, FOR_MACHINE_CODE | FOR(CUDA), ALL, true},
    {"packed", pass_packed, FOR_MACHINE_CODE | FOR(CUDA), ALL, true},
    {"dependent loads", pass_dependent_loads, FOR_MACHINE_CODE | FOR(CUDA), ALL, true},
    {"overlap", pass_overlap, FOR_MACHINE_CODE | FOR(CUDA), VARIANT, true},
    {"sequence", pass_sequence, FOR_MACHINE_CODE | FOR(CUDA), ALL, true},
    {"symbols", emit_symbols, FOR(INTERPRET), GENERAL, false},
    {"print", print_ir, FOR(IR), ALL, false},
    {"declare", emit_declarations, FOR(DECLARATIONS), ALL, false},
    {"emit", emit_cuda, FOR_MACHINE_CODE | FOR(CUDA), ALL, false},
    {"keep CUDA", keep_cuda, FOR(CUDA), ALL, false},
    {"NVRTC", nvrtc_compile, FOR_MACHINE_CODE, ALL, false},
    {"audit", recompile_if_unsound, FOR_MACHINE_CODE, ALL, false},
    {"audit overlap", overlap_audit, FOR_MACHINE_CODE, VARIANT, false},
    {"keep report", keep_report, FOR_MACHINE_CODE, GENERAL | NATIVE, false},
    {"pack IR", pack_ir, FOR(INTERPRET), VARIANT, false},
};

static void run_stages(Compilation *compilation, unsigned kind) {
    const Request *request = compilation->request;
    for (size_t i = 0; i < COUNT_OF(stages) && compilation->artifact.lanes; i++) {
        if (!(stages[i].goals >> request->goal & 1) || !(stages[i].kinds & kind)) continue;
        stages[i].run(compilation);
        if (compilation->status != KJIT_OK) return;
        if (compilation->error_count) compilation_stop(compilation, KJIT_ERROR_COMPILE);
        const char *problem =
            stages[i].changes_ir && compilation->artifact.lanes ? module_verify(compilation->module) : NULL;
        if (problem)
            GIVE_UP(compilation, KJIT_ERROR_INTERNAL, "a bug in kjit: after the stage '%s', %s", stages[i].name,
                    problem);
    }
}

static unsigned kind_of(const Request *request) {
    if (request->is_object) return ONE_OBJECT;
    if (!request->assumptions) return request->is_native ? NATIVE : GENERAL;
    return request->fused.count ? FUSED : request->ir.size ? VARIANT_OF_IR : VARIANT_OF_SOURCE;
}

static void compile(Compilation *compilation) {
    compilation->artifact.lanes = 1;
    run_stages(compilation, kind_of(compilation->request));
    if (compilation->status != KJIT_OK) return;
    if (compilation->code.failed || compilation->cuda.failed || compilation->packed_ir.failed)
        GIVE_UP(compilation, KJIT_ERROR_MEMORY, "the compiler ran out of memory");
    compilation->artifact.code = buffer_bytes(&compilation->code);
    compilation->artifact.checks = compilation->request->checks;
    compilation->artifact.why_no_variants = request_why_no_variants(compilation->request);
    compilation->artifact.ir = buffer_bytes(&compilation->packed_ir);
    compilation->artifact.warnings = buffer_bytes(&compilation->packed_diagnostics);
}

void pipeline_run(Compilation *compilation) {
    compilation->module = module_new(compilation->arena);
    if (!setjmp(compilation->stop)) compile(compilation);
    if (compilation->status == KJIT_ERROR_COMPILE && !compilation->request->is_native) native_suggest(compilation);
}

void compilation_free(Compilation *compilation) {
    if (compilation->release) compilation->release(compilation->resource);
    buffer_free(&compilation->cuda);
    buffer_free(&compilation->code);
    buffer_free(&compilation->packed_ir);
    buffer_free(&compilation->packed_diagnostics);
}
