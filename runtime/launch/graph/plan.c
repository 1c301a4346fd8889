// Describes a graph's launches, and decides which of their values are worth binding.
#include "runtime/launch/graph/plan.h"

#include "base/error.h"

#include <stdlib.h>

// A kernel that has more values of an integer in one graph, as of a time step, would get too many variants.
enum { MOST_VALUES = 16 };

static const char *why_kept(const Step *step, bool keeps_moved) {
    if (!step || !step->kernel) return "it is a copy, a fill or another library's work";
    const Specialiser *specialiser = step->kernel->specialiser;
    if (!specialiser) return "its kernel gets no variants";
    if (specialiser->mode == KJIT_SPECIALIZE_OFF) return "specialising is off";
    if (step->config.cluster.x || step->kernel->info.needs_cluster) return "it has clusters";
    if (step->config.overlaps) return "the program lets it overlap";
    if (step->kernel->info.cooperative || step->config.cooperative) return "it is cooperative";
    return keeps_moved && step->has_moved ? "updates keep changing what its pointers overlap" : NULL;
}

static kjit_status describe(Task *task) {
    Launch launch;
    Arguments arguments;
    kjit_kernel *kernel = task->step->kernel;
    TRY(step_plan(&launch, &arguments, task->step));
    assume_everything(&task->assumptions, kernel, &launch, arguments.given, &kernel->device->info);
    pthread_mutex_lock(&kernel->specialiser->lock);
    task->passing = (task->step->passing & ~kernel->specialiser->always_bound) | kernel->specialiser->never_bound;
    pthread_mutex_unlock(&kernel->specialiser->lock);
    return KJIT_OK;
}

static bool have_same_value(const Task *a, const Task *b, uint64_t fact) {
    const Assumptions *left = &a->assumptions, *right = &b->assumptions;
    if (fact != UPDATED_SHAPE)
        return left->of_parameter[__builtin_ctzll(fact)] == right->of_parameter[__builtin_ctzll(fact)];
    return memcmp(left->grid, right->grid, sizeof left->grid) == 0 && left->shared_words == right->shared_words &&
           memcmp(left->block, right->block, sizeof left->block) == 0;
}

static bool launches(const Task *task, const kjit_kernel *kernel) {
    return !task->why_kept && task->step->kernel == kernel;
}

static bool has_many_values(const Task *first, const Task *end, uint64_t fact) {
    const Task *examples[MOST_VALUES];
    unsigned count = 0;
    for (const Task *task = first; task < end; task++) {
        bool is_new = launches(task, first->step->kernel);
        for (unsigned i = 0; is_new && i < count; i++) is_new = !have_same_value(task, examples[i], fact);
        if (is_new && count == MOST_VALUES) return true;
        if (is_new) examples[count++] = task;
    }
    return false;
}

// For all the launches of the kernel that `first` is the first to launch.
static void forget_passing_values(Task *first, const Task *end) {
    const kjit_kernel *kernel = first->step->kernel;
    uint64_t numerous = 0;
    for (uint64_t left = kernel->specialiser->integers | UPDATED_SHAPE; left; left &= left - 1)
        if (has_many_values(first, end, left & -left)) numerous |= left & -left;
    for (Task *task = first; task < end; task++) {
        if (!launches(task, kernel)) continue;
        Assumptions *assumptions = &task->assumptions;
        task->passing |= numerous;
        task->step->unbound = task->passing;
        assume_unbound(assumptions, task->passing & ~UPDATED_SHAPE);
        if (task->passing & UPDATED_SHAPE) assume_no_grid(assumptions);
    }
}

static kjit_status describe_all(Plan *plan, bool keeps_moved) {
    Task *end = plan->tasks + plan->topology->count;
    for (Task *task = plan->tasks; task < end; task++) {
        task->step = plan->topology->nodes[task - plan->tasks].step;
        task->why_ordered = task->why_kept = why_kept(task->step, keeps_moved);
        if (!task->why_kept) TRY(describe(task));
    }
    for (Task *task = plan->tasks; task < end; task++) {
        if (task->why_kept) continue;
        const Task *first = plan->tasks;
        while (!launches(first, task->step->kernel)) first++;
        if (first == task) forget_passing_values(task, end);
    }
    return KJIT_OK;
}

kjit_status plan_new(Plan **plan, const Topology *topology, bool keeps_moved) {
    Plan *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    made->topology = topology;
    made->tasks = calloc(topology->count + 1, sizeof(Task));
    made->groups = calloc(topology->count + 1, sizeof(Group));
    made->choices = calloc(topology->count + 1, sizeof(Choice));
    kjit_status status =
        made->tasks && made->groups && made->choices ? describe_all(made, keeps_moved) : FAIL_NO_MEMORY();
    if (status == KJIT_OK)
        *plan = made;
    else
        plan_free(made);
    return status;
}

bool plan_survey(Plan *plan, bool waits) {
    bool is_done = true;
    for (Task *task = plan->tasks; task < plan->tasks + plan->topology->count; task++) {
        if (task->why_kept || task->survey || !task->assumptions.grid[0]) continue;
        Specialiser *specialiser = task->step->kernel->specialiser;
        pthread_mutex_lock(&specialiser->lock);
        if (survey_ask(specialiser, &task->assumptions, waits))
            is_done = false;
        else
            task->survey = survey_result(specialiser, &task->assumptions);
        pthread_mutex_unlock(&specialiser->lock);
    }
    return is_done;
}

kjit_status plan_arrange(Plan *plan) {
    for (Task *task = plan->tasks; task < plan->tasks + plan->topology->count; task++)
        if (!task->why_kept) TRY(task_find_reach(task));
    plan_group(plan);
    memset(plan->choices, 0, plan->group_count * sizeof(Choice));
    TRY(plan_order(plan, IN_ORDER));
    return plan_order(plan, SIDE_BY_SIDE);
}

bool plans_agree(const Plan *a, const Plan *b) {
    for (uint32_t i = 0; i < a->topology->count; i++) {
        const Task *left = &a->tasks[i], *right = &b->tasks[i];
        if (left->group != right->group || memcmp(left->slots, right->slots, sizeof left->slots) != 0) return false;
        if (!left->why_kept != !right->why_kept || !left->why_ordered != !right->why_ordered) return false;
    }
    for (uint32_t i = 0; i < a->group_count; i++) {
        const Group *left = &a->groups[i], *right = &b->groups[i];
        if (left->unfinished != right->unfinished) return false;
        if (memcmp(&left->assumptions, &right->assumptions, sizeof(Assumptions)) != 0) return false;
    }
    return edges_equal(a->edges[IN_ORDER], b->edges[IN_ORDER]) &&
           edges_equal(a->edges[SIDE_BY_SIDE], b->edges[SIDE_BY_SIDE]);
}

void plan_free(Plan *plan) {
    if (!plan) return;
    for (int order = 0; order < ORDER_COUNT; order++) free(plan->edges[order].items);
    free(plan->tasks);
    free(plan->groups);
    free(plan->choices);
    free(plan);
}
