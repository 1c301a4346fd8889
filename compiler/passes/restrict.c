#include "compiler/analysis/polling.h"
#include "compiler/passes/passes.h"

// Even a read-only pointer must show the writes of another kernel, or of the host, that a thread has waited for.
static const char *objection_to_all(const Pointers *pointers, const Function *kernel, Accesses accesses) {
    if (kernel->effects & EFFECT_ASSEMBLY) return "the kernel has inline asm";
    if (kernel->effects & EFFECT_VOLATILE) return "the kernel has a volatile access";
    if (kernel->effects & EFFECT_FENCE) return "the kernel has a fence";
    if (tree_polls(pointers, kernel->body)) return "the kernel reads an atomic's result, or polls memory";
    if (accesses.written & ORIGIN_UNKNOWN)
        return "the kernel writes through a pointer that comes from memory, a struct or an integer";
    return NULL;
}

static const char *objection_to(Compilation *compilation, const Function *kernel, Accesses accesses, uint32_t index) {
    Arena *arena = compilation->arena;
    const char *name = kernel->parameters.items[index]->name;
    bool is_written = accesses.written & ORIGIN(index);
    if (accesses.exchanged & ORIGIN(index) ||
        (is_written && kernel->effects & (EFFECT_BARRIER | EFFECT_WARP | EFFECT_ASYNC)))
        return arena_printf(arena, "threads may communicate through `%s`", name);
    Origins rivals = (compilation->request->assumptions->of_parameter[index] | ORIGIN_UNKNOWN) & ~ORIGIN(index) &
                     (is_written ? accesses.read | accesses.written : accesses.written);
    if (!rivals) return NULL;
    uint32_t rival = (uint32_t)__builtin_ctzll(rivals);
    if (rival < kernel->parameters.count)
        return arena_printf(arena, "`%s` may overlap `%s`", name, kernel->parameters.items[rival]->name);
    return arena_printf(arena, "`%s` may overlap %s", name,
                        rivals & ORIGIN_MODULE ? "a variable of the module"
                                               : "a pointer that comes from memory, a struct or an integer");
}

void pass_restrict(Compilation *compilation) {
    Function *kernel = variant_kernel(compilation);
    Pointers pointers = pointers_of(compilation->module, uses_in_module(compilation->module));
    Accesses accesses = tree_accesses(&pointers, kernel->body);
    const char *general = objection_to_all(&pointers, kernel, accesses), *granted = "";
    if (general) NOTE(compilation, "no restrict: %s", general);
    for (uint32_t i = 0; !general && i < kernel->parameters.count; i++) {
        Variable *parameter = kernel->parameters.items[i];
        if (!((accesses.read | accesses.written) & ORIGIN(i)) || parameter->type->kind != TYPE_POINTER) continue;
        const char *objection = objection_to(compilation, kernel, accesses, i);
        if (objection) NOTE(compilation, "no restrict: %s", objection);
        if (objection) continue;
        parameter->is_restrict = true;
        granted = arena_printf(compilation->arena, "%s%s`%s`", granted, granted[0] ? ", " : "", parameter->name);
    }
    if (granted[0]) NOTE(compilation, "restrict: %s", granted);
}
