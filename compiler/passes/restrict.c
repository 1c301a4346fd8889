// Gives `__restrict__` to the pointers that a launch has shown to be apart, and takes it from those that NVRTC would
// miscompile. NVRTC (seen from 11.8 to 13.0) loses track of a pointer that is one of two, and takes a plain copy into a
// restrict pointer's memory to make the source restrict too. In both of these, it reuses `a` for `b`:
//
//     int *p = c ? in : out;                   a = *p, q[j] = 7, b = *p;    // q may be p
//     a = *p, out[j] = 7, b = *p;              out[0] = a, out[1] = b;      // only out is restrict
//
// It also loses track of pointers that its own optimiser joins after a branch, which the source does not show. So in a
// variant, no pointer that is both read and written is restrict.
#include "compiler/analysis/joins.h"
#include "compiler/analysis/polling.h"
#include "compiler/analysis/ptx_loads.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#define GRANTED "restrict: "

typedef struct {
    Compilation *compilation;
    Function *kernel;
    const Pointers *pointers;
    Accesses accesses;
    Joins joins;
} Survey;

static Survey survey_of(Compilation *compilation, const Pointers *pointers, Function *kernel) {
    return (Survey){compilation, kernel, pointers, tree_accesses(pointers, kernel->body),
                    tree_joins(pointers, kernel->body)};
}

// Says what keeps NVRTC from following pointers with these origins, if anything does.
static const char *why_unfollowed(const Survey *survey, Origins origins) {
    Accesses accesses = survey->accesses;
    if (origins & survey->joins.mixed) return "meets another pointer in one value";
    if (origins & survey->joins.escaped && (accesses.read | accesses.written) & ORIGIN_UNKNOWN)
        return "may come back from memory, a struct or an integer";
    // Nothing can be stale in memory that nobody writes.
    if (origins & survey->joins.indirect & accesses.written)
        return "is written, and is selected, reassigned or returned";
    return NULL;
}

// Even a read-only pointer must show the writes of another kernel, or of the host, that a thread has waited for.
static const char *objection_to_all(const Survey *survey) {
    const Function *kernel = survey->kernel;
    if (kernel->effects & EFFECT_ASSEMBLY) return "the kernel has inline asm";
    if (kernel->effects & EFFECT_VOLATILE) return "the kernel has a volatile access";
    if (kernel->effects & EFFECT_SURFACE_WRITE) return "the kernel writes to a surface";
    if (kernel->effects & EFFECT_FENCE) return "the kernel has a fence";
    if (tree_polls(survey->pointers, kernel->body)) return "the kernel reads an atomic's result, or polls memory";
    if (survey->accesses.written & ORIGIN_UNKNOWN)
        return "the kernel writes through a pointer that comes from memory, a struct or an integer";
    return NULL;
}

static const char *objection_to(const Survey *survey, uint32_t index) {
    Arena *arena = survey->compilation->arena;
    const Function *kernel = survey->kernel;
    Accesses accesses = survey->accesses;
    const char *name = kernel->parameters.items[index]->name;
    bool is_written = accesses.written & ORIGIN(index);
    if (accesses.exchanged & ORIGIN(index) ||
        (is_written && kernel->effects & (EFFECT_BARRIER | EFFECT_WARP | EFFECT_ASYNC)))
        return arena_printf(arena, "threads may communicate through `%s`", name);
    if (may_be_unfinished(survey->compilation->request->assumptions, index))
        return arena_printf(arena, "an earlier launch may still be writing to `%s`", name);
    Origins overlapping = survey->compilation->request->assumptions->of_parameter[index] | ORIGIN_UNKNOWN;
    Origins rivals = overlapping & ~ORIGIN(index) & (is_written ? accesses.read | accesses.written : accesses.written);
    if (!rivals) {
        const char *unfollowed = why_unfollowed(survey, ORIGIN(index));
        // As an offset, its address can take any other pointer to its memory.
        if (!unfollowed && survey->joins.escaped & ORIGIN(index)) unfollowed = "is stored, or made into an integer";
        if (!unfollowed && is_written && accesses.read & ORIGIN(index)) unfollowed = "is both read and written";
        return unfollowed ? arena_printf(arena, "`%s` %s", name, unfollowed) : NULL;
    }
    uint32_t rival = (uint32_t)__builtin_ctzll(rivals);
    if (rival < MAX_ASSUMED_PARAMETERS)
        return arena_printf(arena, "`%s` may overlap `%s`", name, kernel->parameters.items[rival]->name);
    if (is_written && kernel->effects & EFFECT_TEXTURE) return arena_printf(arena, "`%s` may overlap a texture", name);
    return arena_printf(arena, "`%s` may overlap %s", name,
                        rivals & ORIGIN_MODULE ? "a variable of the module"
                                               : "a pointer that comes from memory, a struct or an integer");
}

// Returns the parameters that got it.
static Origins grant(const Survey *survey) {
    Compilation *compilation = survey->compilation;
    const char *general = objection_to_all(survey);
    if (general) {
        NOTE(compilation, "no restrict: %s", general);
        return 0;
    }
    Origins accessed = survey->accesses.read | survey->accesses.written, granted = 0;
    for (uint32_t i = 0; i < survey->kernel->parameters.count && i < MAX_ASSUMED_PARAMETERS; i++) {
        Variable *parameter = survey->kernel->parameters.items[i];
        if (!(accessed & ORIGIN(i)) || parameter->type->kind != TYPE_POINTER) continue;
        const char *objection = objection_to(survey, i);
        if (objection) {
            NOTE(compilation, "no restrict: %s", objection);
            continue;
        }
        parameter->is_restrict = true;
        granted |= ORIGIN(i);
    }
    return granted;
}

// What was granted may have been revoked again.
static void note_granted(const Survey *survey, Origins granted) {
    Compilation *compilation = survey->compilation;
    const char *kept = "";
    for (; granted; granted &= granted - 1) {
        const Variable *parameter = survey->kernel->parameters.items[__builtin_ctzll(granted)];
        if (parameter->is_restrict)
            kept = arena_printf(compilation->arena, "%s%s`%s`", kept, kept[0] ? ", " : "", parameter->name);
        else
            NOTE(compilation, "no restrict: NVRTC would pass it on from `%s` to a pointer that is read",
                 parameter->name);
    }
    if (kept[0]) NOTE(compilation, GRANTED "%s", kept);
}

typedef struct {
    Arena *arena;
    VariableList found;
} Collector;

static void collect_from(Collector *collector, VariableList variables) {
    LIST_EACH (variable, variables)
        if ((*variable)->is_restrict) LIST_ADD(collector->arena, collector->found, *variable);
}

static void collect_restricted(void *data, Node *node) {
    if (node->kind == NODE_CALL) collect_from(data, node->function->parameters);
    if (node->kind == NODE_DECLARE || node->kind == NODE_VARIABLE)
        collect_from(data, (VariableList){&node->variable, 1, 1});
}

// The restrict pointers of a kernel and of all that it calls. One may be listed more than once.
static VariableList restricted_in(const Module *module, const Function *kernel) {
    Collector collector = {.arena = module->arena};
    collect_from(&collector, kernel->parameters);
    walk_with_callees(module, kernel->body, collect_restricted, &collector);
    return collector.found;
}

static bool has_restrict(const Module *module) {
    LIST_EACH (variable, module->variables)
        if ((*variable)->is_restrict) return true;
    return false;
}

static bool overlaps_earlier_launch(const Request *request) {
    return request->assumptions && request->assumptions->overlap != OVERLAP_NONE;
}

static void revoke_unfollowed(const Survey *survey, VariableList restricted) {
    LIST_EACH (variable, restricted) {
        // A bounds check is about to put each address through a selection of its own.
        bool is_lost = survey->compilation->request->checks || (*variable)->space != SPACE_LOCAL;
        // The user's promise does not cover the end of the launch before.
        is_lost |= overlaps_earlier_launch(survey->compilation->request);
        Origins origins = survey->pointers->of_variable[(*variable)->id];
        is_lost |=
            survey->compilation->request->assumptions && origins & survey->accesses.read & survey->accesses.written;
        if (is_lost || why_unfollowed(survey, origins)) (*variable)->is_restrict = false;
    }
}

static Origins restricted_parameters(const Function *kernel) {
    Origins restricted = 0;
    for (uint32_t i = 0; i < kernel->parameters.count && i < MAX_ASSUMED_PARAMETERS; i++)
        if (kernel->parameters.items[i]->is_restrict) restricted |= ORIGIN(i);
    return restricted;
}

// Whether no harm comes if all that the kernel reads is taken to be restrict.
static bool may_spread(const Survey *survey) {
    Accesses accesses = survey->accesses;
    accesses.written |= accesses.read & ORIGIN_LOCAL; // by its initialiser
    Origins plain = ~(survey->joins.indirect | survey->joins.escaped);
    Origins apart = restricted_parameters(survey->kernel) | ((ORIGIN_LOCAL | ORIGIN_SHARED) & plain);
    bool is_alone = !objection_to_all(survey) && !accesses.exchanged &&
                    !(survey->kernel->effects & (EFFECT_BARRIER | EFFECT_WARP | EFFECT_ASYNC));
    if (is_alone && !(accesses.written & ~apart)) return true;
    // Any other pointer that is written may point into a variable.
    if (!(accesses.written & ~apart & ~ORIGIN_MODULE)) apart |= ORIGIN_MODULE & plain;
    return !(accesses.read & ~apart);
}

static void revoke_written(const Survey *survey, VariableList restricted) {
    LIST_EACH (variable, restricted)
        if (survey->pointers->of_variable[(*variable)->id] & survey->accesses.written) (*variable)->is_restrict = false;
}

void pass_restrict(Compilation *compilation) {
    const Module *module = compilation->module;
    if (!compilation->request->assumptions && !has_restrict(module)) return;
    Pointers pointers = pointers_of(module, uses_in_module(module));
    LIST_EACH (function, module->functions) {
        if (!(*function)->is_kernel) continue;
        Survey survey = survey_of(compilation, &pointers, *function);
        revoke_unfollowed(&survey, restricted_in(module, *function));
        Origins granted = compilation->request->assumptions ? grant(&survey) : 0;
        if (!may_spread(&survey)) revoke_written(&survey, restricted_in(module, *function));
        note_granted(&survey, granted);
    }
}

static void withdraw_note(Compilation *compilation) {
    LIST_EACH (note, compilation->artifact.notes)
        if (starts_with(*note, GRANTED))
            *note = "no restrict: NVRTC would read memory that may change as if it were read-only";
}

typedef struct {
    const Pointers *pointers;
    Origins origins;
} Promises;

static void note_ldg(void *data, Node *node) {
    Promises *promises = data;
    if (node->kind == NODE_BUILTIN && node->builtin == BUILTIN___ldg)
        promises->origins |= pointer_origins(promises->pointers, ARGUMENT(node, 0));
}

static StringList changing_symbols(Compilation *compilation) {
    StringList symbols = {0};
    LIST_EACH (variable, compilation->artifact.variables)
        if (!variable->is_read_only) LIST_ADD(compilation->arena, symbols, variable->symbol);
    return symbols;
}

// NVRTC may join a restrict pointer's load with another's, and make that one load read-only. If it then works out which
// of the two is chosen, the PTX shows only the other pointer.
static bool has_unsound_load(Compilation *compilation, const Pointers *pointers, const Signature *signature,
                             VariableList declared) {
    const Function *kernel = compilation->module->functions.items[signature->function];
    Accesses accesses = tree_accesses(pointers, kernel->body);
    ReadOnlyLoads loads = ptx_trace_read_only_loads(compilation->arena, compilation->ptx, signature->symbol, kernel,
                                                    accesses.read & ORIGIN_UNKNOWN, changing_symbols(compilation));
    Origins restricted = restricted_parameters(kernel), unchanging = restricted & ~accesses.written;
    if (loads.mixed & ~unchanging) return true;
    // Inline PTX may have such loads of its own.
    if (kernel->effects & EFFECT_ASSEMBLY) return false;
    Promises promises = {pointers, 0};
    walk_with_callees(compilation->module, kernel->body, note_ldg, &promises);
    LIST_EACH (variable, declared) promises.origins |= pointers->of_variable[(*variable)->id] & ~accesses.written;
    // The code may reach a variable of the module through a pointer that it loads.
    if (promises.origins & (ORIGIN_MODULE | ORIGIN_UNKNOWN)) promises.origins |= ORIGIN_UNKNOWN;
    bool writes_freely = accesses.written & ~(restricted | ORIGIN_LOCAL | ORIGIN_SHARED);
    Origins changing = accesses.written | (writes_freely ? ~restricted : 0);
    return loads.alone & changing & ~promises.origins;
}

bool restrict_audit(Compilation *compilation) {
    const Module *module = compilation->module;
    if (!has_restrict(module)) return false;
    Pointers pointers = pointers_of(module, uses_in_module(module));
    bool has_revoked = false;
    LIST_EACH (signature, compilation->artifact.kernels) {
        const Function *kernel = module->functions.items[signature->function];
        VariableList restricted = restricted_in(module, kernel);
        if (!restricted.count || !has_unsound_load(compilation, &pointers, signature, restricted)) continue;
        LIST_EACH (variable, restricted) (*variable)->is_restrict = false;
        has_revoked = true;
    }
    if (has_revoked) withdraw_note(compilation);
    return has_revoked;
}
