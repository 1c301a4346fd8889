// Gathers consecutive launches that can run as one kernel, and says what that kernel may assume.
#include "base/error.h"
#include "runtime/launch/graph/plan.h"

enum { MOST_FUSED_BYTES = PORTABLE_PARAMETER_BYTES / 2, SLOT_ALIGNMENT = 16, CACHE_LINE = 128 };

static const ParameterList *facts_of(const Task *task) { return &task->step->kernel->signature->facts; }

static const Ownership *ownership_of(const Task *task, unsigned pointer) {
    static const Ownership unknown;
    const Footprint *footprint = &task->survey->footprints.items[pointer];
    return footprint->is_known ? &footprint->ownership : &unknown;
}

// Whether each byte that both touch, and that one of them writes, belongs to the same thread in both.
static bool threads_keep_to_themselves(const Task *a, const Task *b) {
    for (uint64_t left = a->pointers; left; left &= left - 1) {
        for (uint64_t right = b->pointers; right; right &= right - 1) {
            unsigned i = (unsigned)__builtin_ctzll(left), j = (unsigned)__builtin_ctzll(right);
            if (!pointers_conflict(a, i, b, j)) continue;
            int64_t shift = (int64_t)(b->addresses[j] - a->addresses[i]);
            Ownership both = ownership_union(ownership_of(a, i), ownership_of(b, j), shift);
            if (!ownership_is_exclusive(&both)) return false;
        }
    }
    return !variables_conflict(a, b);
}

static bool share_memory(const Task *a, const Task *b) {
    for (uint64_t left = a->pointers; left; left &= left - 1)
        for (uint64_t right = b->pointers; right; right &= right - 1)
            if (extents_overlap(a->extents[__builtin_ctzll(left)], b->extents[__builtin_ctzll(right)])) return true;
    return false;
}

static uint32_t parameter_bytes(const Task *task) {
    uint32_t bytes = 0;
    LIST_EACH (fact, *facts_of(task)) bytes += (uint32_t)round_up(fact->size, SLOT_ALIGNMENT);
    return bytes;
}

static const char *objection_to_kinds(const Task *first, const Task *task) {
    if (first->why_ordered || task->why_ordered || first->may_signal || task->may_signal)
        return "one of them keeps its place";
    const Assumptions *a = &first->assumptions, *b = &task->assumptions;
    if (memcmp(a->grid, b->grid, sizeof a->grid) != 0 || memcmp(a->block, b->block, sizeof a->block) != 0)
        return "their grids or blocks differ";
    const Conduct *ahead = &first->survey->conduct, *own = &task->survey->conduct;
    if (!ahead->fusion_class || !own->fusion_class)
        return "the threads of one work together, or NVRTC chooses how it rounds";
    if (ahead->fusion_class != own->fusion_class ||
        first->step->kernel->module->context != task->step->kernel->module->context)
        return "they were compiled with other options";
    if (own->has_variables) return "it uses a variable of its module";
    return first->step->failed_to_fuse || task->step->failed_to_fuse ? "the fused kernel could not be made" : NULL;
}

static const char *objection_to_fusing(const Plan *plan, const Group *group, const Task *task) {
    const char *objection = objection_to_kinds(&plan->tasks[group->first], task);
    if (objection) return objection;
    bool is_related = false;
    EACH_TASK_OF (member, plan, group) {
        if (!threads_keep_to_themselves(member, task)) return "a thread may touch what another thread wrote or read";
        if (member->survey->conduct.is_heavy && task->survey->conduct.is_heavy)
            return "each has a long loop, which is scheduled better alone";
        is_related |= share_memory(member, task);
    }
    // Small launches cost more to start than to run.
    if (!is_related && task->assumptions.is_dense) return "they are large and share no memory";
    if (group->count == MOST_FUSED || group->parameter_count + facts_of(task)->count > MAX_ASSUMED_PARAMETERS ||
        group->parameter_bytes + parameter_bytes(task) > MOST_FUSED_BYTES)
        return "the fused kernel would have too many parts or parameters";
    return NULL;
}

// An equal pointer of an earlier part's lends its parameter, so that what one stores is seen to be what the next loads.
static uint8_t slot_for(const Plan *plan, Group *group, const Task *task, unsigned fact) {
    for (uint32_t at = group->first; task->pointers & ORIGIN(fact) && &plan->tasks[at] != task;
         at = plan->tasks[at].next) {
        const Task *member = &plan->tasks[at];
        for (uint64_t left = member->pointers; left; left &= left - 1) {
            unsigned i = (unsigned)__builtin_ctzll(left);
            if (member->addresses[i] == task->addresses[fact] &&
                facts_of(member)->items[i].target_size == facts_of(task)->items[fact].target_size)
                return member->slots[i];
        }
    }
    return (uint8_t)group->parameter_count++;
}

static void join(Plan *plan, Group *group, uint32_t index) {
    Task *task = &plan->tasks[index];
    if (group->count++) plan->tasks[group->last].next = index;
    group->last = index;
    task->group = (uint32_t)(group - plan->groups);
    task->next = NO_TASK;
    if (task->why_kept) return;
    for (unsigned i = 0; i < facts_of(task)->count; i++) task->slots[i] = slot_for(plan, group, task, i);
    group->parameter_bytes += parameter_bytes(task);
}

static Extent hull(Extent a, Extent b) {
    if (a.start == a.end || b.start == b.end) return a.start == a.end ? b : a;
    return (Extent){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

// A load brings in a whole line of the cache.
static bool is_written_in(const Plan *plan, Extent extent) {
    extent.start -= extent.start % CACHE_LINE;
    if (extent.end <= UINT64_MAX - CACHE_LINE) extent.end = round_up(extent.end, CACHE_LINE);
    for (const Task *task = plan->tasks; task < plan->tasks + plan->topology->count; task++) {
        if (task->why_ordered) continue;
        if (task->written & ORIGIN_MODULE && overlaps_variables(task->step->kernel, extent)) return true;
        for (uint64_t left = task->written & task->pointers; left; left &= left - 1)
            if (extents_overlap(extent, task->extents[__builtin_ctzll(left)])) return true;
    }
    return false;
}

static void assume_of_pointers(const Plan *plan, Group *group, Origins pointers, const Extent *extents) {
    for (uint64_t left = pointers; left; left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctzll(left);
        uint64_t *overlapped = &group->assumptions.of_parameter[i];
        if (overlaps_variables(plan->tasks[group->first].step->kernel, extents[i])) *overlapped |= ORIGIN_MODULE;
        for (uint64_t others = pointers & ~ORIGIN(i); others; others &= others - 1)
            if (extents_overlap(extents[i], extents[__builtin_ctzll(others)])) *overlapped |= others & -others;
        if (is_written_in(plan, extents[i])) group->unfinished |= ORIGIN(i);
    }
}

static void assume_for(const Plan *plan, Group *group) {
    Assumptions *assumptions = &group->assumptions;
    Extent extents[MAX_ASSUMED_PARAMETERS] = {0};
    Origins pointers = 0;
    memcpy(assumptions, &plan->tasks[group->first].assumptions, assumptions_size(0));
    assumptions->bound = assumptions->aligned = 0;
    EACH_TASK_OF (task, plan, group) {
        if (task->passing & task->step->kernel->specialiser->sizes) assume_no_grid(assumptions);
        for (unsigned i = 0; i < facts_of(task)->count; i++) {
            unsigned slot = task->slots[i];
            if (task->assumptions.bound & ORIGIN(i)) {
                assumptions->bound |= ORIGIN(slot);
                assumptions->of_parameter[slot] = task->assumptions.of_parameter[i];
            }
            if (task->assumptions.aligned & ORIGIN(i)) assumptions->aligned |= ORIGIN(slot);
            if (task->pointers & ORIGIN(i)) pointers |= ORIGIN(slot);
            extents[slot] = hull(extents[slot], task->extents[i]);
        }
    }
    assume_of_pointers(plan, group, pointers, extents);
}

void plan_group(Plan *plan) {
    plan->group_count = 0;
    for (uint32_t i = 0; i < plan->topology->count; i++) {
        Task *task = &plan->tasks[i];
        uint32_t before = plan->topology->nodes[i].chain;
        bool follows_launch = !task->why_kept && before != NO_TASK && !plan->tasks[before].why_kept;
        uint32_t group = follows_launch ? plan->tasks[before].group : 0;
        task->why_unfused = follows_launch ? objection_to_fusing(plan, &plan->groups[group], task) : NULL;
        if (!follows_launch || task->why_unfused) {
            group = plan->group_count++;
            plan->groups[group] = (Group){.first = i};
        }
        join(plan, &plan->groups[group], i);
    }
    for (uint32_t i = 0; i < plan->group_count; i++)
        if (!first_task(plan, i)->why_kept) assume_for(plan, &plan->groups[i]);
}

kjit_status group_plan(Launch *launch, Arguments *arguments, const Plan *plan, const Group *group) {
    if (group->count == 1) return step_plan(launch, arguments, plan->tasks[group->first].step);
    Arguments own;
    unsigned char *room = arguments->bytes;
    EACH_TASK_OF (task, plan, group) {
        TRY(step_plan(launch, &own, task->step));
        for (unsigned i = 0; i < facts_of(task)->count; i++) {
            size_t size = facts_of(task)->items[i].size;
            arguments->each[task->slots[i]] = memcpy(room, own.each[i], size);
            room += round_up(size, SLOT_ALIGNMENT);
        }
    }
    launch->arguments = arguments->each;
    launch->shared_bytes = 0;
    return KJIT_OK;
}
