// Chooses the module's kernels among those of all the sources, and names them. Overloads are told apart by their
// parameters, as in `k(int *)`, and static kernels by their sources, as in `a.cu:k`.
#include "base/nearest.h"
#include "compiler/link/linker.h"

typedef struct {
    Input *input;
    const ObjectKernel *kernel;
} Candidate;
typedef LIST(Candidate) CandidateList;

static const Symbol *symbol_of(Candidate candidate) {
    uint32_t id = candidate.kernel->function;
    return id == NO_ID ? NULL : candidate.input->symbols[SYMBOL_FUNCTION][id];
}

// Several sources may hold one instance of a template, and one source may spell it in several ways.
static bool is_listed(CandidateList list, Candidate candidate) {
    const Symbol *symbol = symbol_of(candidate);
    LIST_EACH (each, list) {
        const Symbol *other = symbol_of(*each);
        if (!symbol || !other) continue;
        if (symbol == other || (symbol->mangled[0] && strcmp(symbol->mangled, other->mangled) == 0)) return true;
    }
    return false;
}

static CandidateList candidates_of(Linker *linker, unsigned kinds) {
    CandidateList list = {0};
    LIST_EACH (input, linker->inputs) {
        LIST_EACH (kernel, input->object.kernels) {
            Candidate candidate = {input, kernel};
            if (kinds >> kernel->kind & 1 && !is_listed(list, candidate)) LIST_ADD(linker->arena, list, candidate);
        }
    }
    return list;
}

static const char *unique_name(Linker *linker, CandidateList list, const Candidate *candidate) {
    const ObjectKernel *kernel = candidate->kernel;
    bool needs_signature = false, needs_source = false;
    LIST_EACH (other, list) {
        if (other == candidate || strcmp(other->kernel->name, kernel->name) != 0) continue;
        bool is_overload = strcmp(other->kernel->signature, kernel->signature) != 0;
        needs_signature |= is_overload;
        needs_source |= !is_overload;
    }
    return arena_printf(linker->arena, "%s%s%s%s", needs_source ? candidate->input->name : "", needs_source ? ":" : "",
                        kernel->name, needs_signature ? kernel->signature : "");
}

static void add_kernel(Linker *linker, Candidate candidate, const char *name) {
    if (candidate.kernel->refusal.size) pass_on_refusal(linker, candidate.kernel->refusal, NULL, NOWHERE);
    Function *function = link_function(linker, candidate.input, candidate.kernel->function, NOWHERE);
    LIST_EACH (other, linker->module->functions)
        if (*other != function && strcmp((*other)->name, name) == 0)
            name = arena_printf(linker->arena, "%s#%u", name, function->id);
    function->name = name;
}

static _Noreturn void refuse_template(Linker *linker, Candidate generic) {
    REFUSE(linker->compilation, linked_position(generic.input, generic.kernel->position),
           "the kernel '%s' is a template; give its arguments, for %s", generic.kernel->name,
           generic.kernel->signature);
}

// A kernel whose declaration does not compile may be the one that is missing.
static void refuse_unlisted_kernels(Linker *linker) {
    LIST_EACH (input, linker->inputs) {
        if (input->object.refusal.size) pass_on_refusal(linker, input->object.refusal, NULL, NOWHERE);
        if (input->object.template_refusal.size) pass_on_refusal(linker, input->object.template_refusal, NULL, NOWHERE);
    }
}

static void add_all(Linker *linker) {
    LIST_EACH (input, linker->inputs)
        if (input->object.refusal.size) pass_on_refusal(linker, input->object.refusal, NULL, NOWHERE);
    CandidateList kernels = candidates_of(linker, 1 << KERNEL_PLAIN | 1 << KERNEL_INSTANCE);
    LIST_EACH (candidate, kernels) add_kernel(linker, *candidate, unique_name(linker, kernels, candidate));
    CandidateList templates = candidates_of(linker, 1 << KERNEL_TEMPLATE);
    // A module may hold only templates, since its kernels are named later.
    if (kernels.count || (templates.count && linker->compilation->request->goal >= GOAL_LOAD)) return;
    refuse_unlisted_kernels(linker);
    if (templates.count) refuse_template(linker, templates.items[0]);
    REFUSE(linker->compilation, NOWHERE, "there is no kernel: no function of any source is declared __global__");
}

static bool answers_to(Candidate candidate, const char *name) {
    const char *within = name_within(name, candidate.input->name);
    return strcmp(kernel_name_start(within ? within : name), candidate.kernel->name) == 0;
}

static CandidateList answering_to(Linker *linker, KernelKind kind, const char *name) {
    CandidateList list = {0};
    LIST_EACH (input, linker->inputs) {
        LIST_EACH (kernel, input->object.kernels) {
            Candidate candidate = {input, kernel};
            if (kernel->kind == kind && answers_to(candidate, name) && !is_listed(list, candidate))
                LIST_ADD(linker->arena, list, candidate);
        }
    }
    return list;
}

static _Noreturn void refuse_name(Linker *linker, const char *name) {
    CandidateList templates = answering_to(linker, KERNEL_TEMPLATE, name);
    if (templates.count) refuse_template(linker, templates.items[0]);
    Nearest nearest = {.typed = name};
    const char *known = "";
    CandidateList all = candidates_of(linker, 1 << KERNEL_PLAIN | 1 << KERNEL_TEMPLATE);
    LIST_EACH (each, all) {
        const char *shown = each->kernel->kind == KERNEL_TEMPLATE ? each->kernel->signature : each->kernel->name;
        nearest_consider(&nearest, shown);
        known = arena_printf(linker->arena, "%s%s%s", known, known[0] ? ", " : "", shown);
    }
    REPORT_ERROR(linker->compilation, NOWHERE, "there is no kernel named '%s' (the sources have: %s)%s", name,
                 known[0] ? known : "none", nearest_hint(&nearest));
    refuse_unlisted_kernels(linker);
    compilation_stop(linker->compilation, KJIT_ERROR_NOT_FOUND);
}

static _Noreturn void refuse_ambiguity(Linker *linker, CandidateList found) {
    const char *choices = "";
    LIST_EACH (each, found)
        choices = arena_printf(linker->arena, "%s%s'%s'", choices, choices[0] ? " or " : "",
                               unique_name(linker, found, each));
    Candidate first = found.items[0], second = found.items[1];
    REPORT_ERROR(linker->compilation, linked_position(second.input, second.kernel->position),
                 "two kernels are named '%s'; choose one: %s", first.kernel->name, choices);
    STOP_WITH_NOTE(linker, linked_position(first.input, first.kernel->position), "the other is here");
}

// A source may fail to make what another can. If all fail, the last was asked because it has such a kernel.
static CandidateList made_for(Linker *linker, const char *name) {
    CandidateList asked = answering_to(linker, KERNEL_ASKED, name), made = {0};
    LIST_EACH (each, asked)
        if (!each->kernel->refusal.size) LIST_ADD(linker->arena, made, *each);
    if (asked.count && !made.count) LIST_ADD(linker->arena, made, asked.items[asked.count - 1]);
    return made;
}

static void add_named(Linker *linker, const char *name) {
    CandidateList found = made_for(linker, name);
    if (!found.count) found = answering_to(linker, KERNEL_PLAIN, name);
    if (!found.count) refuse_name(linker, name);
    if (found.count > 1) refuse_ambiguity(linker, found);
    add_kernel(linker, found.items[0], name);
}

void link_kernels(Linker *linker) {
    StringList names = linker->compilation->request->kernels;
    LIST_EACH (name, names) add_named(linker, kernel_name_start(*name));
    if (!names.count) add_all(linker);
}
