// Finds a variant for each group. A graph's launches cannot be timed one by one, so each gets the winner of an earlier
// trial, or else the cost model's first choice.
#include "runtime/launch/graph/plan.h"

typedef struct {
    Plan *plan;
    const Group *group;
    Choice *choice;
    Specialiser *specialiser; // of its first kernel, which keeps its variants
    bool waits;
} Chooser;

static Variant *ask_to_fuse(const Chooser *c, const Assumptions *wanted) {
    FusedKernel kernels[MOST_FUSED];
    uint32_t count = 0;
    EACH_TASK_OF (task, c->plan, c->group) {
        const kjit_kernel *kernel = task->step->kernel;
        kernels[count++] = (FusedKernel){kernel->info.name, kernel->part->output->artifact.ir, task->slots,
                                         kernel->signature->facts.count};
    }
    CompileJob *job = compile_job_to_fuse(c->specialiser->kernel, wanted, kernels, count);
    return job ? variant_for_fusion(c->specialiser, wanted, job, c->waits) : NULL;
}

static Variant *ask_for(const Chooser *c, Overlap overlap) {
    Assumptions wanted = c->group->assumptions;
    if (!assume_candidate(&wanted, c->specialiser->kernel, c->choice->candidate)) return NULL;
    wanted.overlap = (uint8_t)overlap;
    for (uint64_t left = overlap ? c->group->unfinished : 0; left; left &= left - 1)
        wanted.of_parameter[__builtin_ctzll(left)] |= ORIGIN_UNKNOWN;
    return c->group->count > 1 ? ask_to_fuse(c, &wanted) : variant_for(c->specialiser, &wanted, c->waits);
}

static bool suits_group(const Variant *variant, const Plan *plan, const Group *group) {
    Launch launch;
    Arguments arguments;
    return step_plan(&launch, &arguments, plan->tasks[group->first].step) == KJIT_OK && variant_suits(variant, &launch);
}

// Returns whether it is known by now. One that will not do is forgotten.
static bool settle(const Chooser *c, Overlap overlap) {
    Variant **variant = &c->choice->variants[overlap];
    if (!c->choice->is_asked_for[overlap]) *variant = ask_for(c, overlap);
    c->choice->is_asked_for[overlap] = true;
    if (*variant && !variant_settle(c->specialiser, *variant, c->waits)) return false;
    if (*variant && !suits_group(*variant, c->plan, c->group)) *variant = NULL;
    return true;
}

static void start(const Chooser *c) {
    Tuple tuple = {0};
    if (c->group->count == 1) verdict_recall(c->specialiser, &tuple, &c->group->assumptions);
    memcpy(c->choice->is_dropped, tuple.is_dropped, sizeof tuple.is_dropped);
    c->choice->is_dropped[IN_WARPS] |= !tuple.has_verdict;
    c->choice->candidate = CANDIDATES - 1;
    c->choice->has_started = true;
}

static bool choose(const Chooser *c, bool overlaps) {
    Choice *choice = c->choice;
    if (!choice->has_started) start(c);
    for (; choice->candidate > GENERAL; choice->candidate--) {
        if (choice->is_dropped[choice->candidate]) continue;
        if (!settle(c, OVERLAP_NONE)) return false;
        if (choice->variants[OVERLAP_NONE]) break;
        choice->is_asked_for[OVERLAP_NONE] = false;
    }
    if (!overlaps || c->plan->tasks[c->group->first].why_ordered) return true;
    // The general kernel cannot wait for another launch, and the plain variant is the nearest thing that can.
    Choice plain = *choice;
    Chooser overlapping = *c;
    overlapping.choice = &plain;
    if (plain.candidate == GENERAL) plain.candidate = PLAIN;
    // Signalling early slows a grid of many blocks.
    bool is_done = settle(&overlapping, OVERLAP_LATE);
    is_done &= c->group->assumptions.is_dense || settle(&overlapping, OVERLAP_EARLY);
    plain.candidate = choice->candidate;
    *choice = plain;
    return is_done;
}

ChoiceStatus plan_choose(Plan *plan, bool overlaps, bool waits) {
    bool is_done = true, needs_regrouping = false;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        const Task *first = first_task(plan, i);
        if (first->why_kept) continue;
        Chooser c = {plan, &plan->groups[i], &plan->choices[i], first->step->kernel->specialiser, waits};
        pthread_mutex_lock(&c.specialiser->lock);
        is_done &= choose(&c, overlaps);
        pthread_mutex_unlock(&c.specialiser->lock);
        if (c.group->count == 1 || c.choice->candidate > GENERAL) continue;
        EACH_TASK_OF (task, plan, c.group) task->step->failed_to_fuse = true;
        needs_regrouping = true;
    }
    return needs_regrouping ? CHOICES_NEED_REGROUPING : is_done ? CHOICES_MADE : CHOICES_PENDING;
}

bool plan_has_news(Plan *plan) {
    bool is_waiting = false, has_news = false;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        const Task *first = first_task(plan, i);
        if (first->why_kept) continue;
        const kjit_kernel *kernel = first->step->kernel;
        pthread_mutex_lock(&kernel->specialiser->lock);
        for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++) {
            const Variant *variant = plan->choices[i].variants[overlap];
            if (!variant || variant->is_settled) continue;
            has_news |= variant->job->is_done;
            is_waiting = true;
            background_want(kernel->module->context->background, variant->job, SHORTEST_LAUNCH_MS);
        }
        pthread_mutex_unlock(&kernel->specialiser->lock);
    }
    return has_news || !is_waiting;
}

Variant *chosen_variant(const Plan *plan, uint32_t group, Overlap overlap) {
    Variant *const *variants = plan->choices[group].variants;
    while (overlap > OVERLAP_NONE && !variants[overlap]) overlap--;
    return variants[overlap];
}

bool choices_suit(const Plan *plan, const Choice *choices) {
    for (uint32_t i = 0; i < plan->group_count; i++)
        for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++)
            if (choices[i].variants[overlap] && !suits_group(choices[i].variants[overlap], plan, &plan->groups[i]))
                return false;
    return true;
}
