// What each launch of a graph reads and writes, and so which launches must stay in order.
#include "base/error.h"
#include "runtime/launch/graph/plan.h"

static const char *why_reach_is_unknown(const Task *task) {
    const Artifact *survey = task->survey;
    if (!task->assumptions.grid[0]) return "its grid changes";
    if (!survey) return "its footprints could not be worked out";
    if (!survey->conduct.is_known || survey->footprints.count != task->step->kernel->signature->facts.count)
        return survey->notes.count ? survey->notes.items[survey->notes.count - 1] : "it has no footprints";
    if ((survey->conduct.read | survey->conduct.written) & ORIGIN_UNKNOWN)
        return "it follows a pointer from memory, a struct or an integer";
    return NULL;
}

// Something outside the graph may be waiting for such a flag, as a sign that all the earlier work is done.
static bool may_be_flag(const Task *task, const Launch *launch, unsigned pointer) {
    Extent extent = task->extents[pointer];
    return task->written & ORIGIN(pointer) && launch_blocks(launch) == 1 &&
           extent.end - extent.start <= sizeof(uint64_t);
}

static bool is_private(Device *device, uint64_t address) {
    return !device->operations->is_private || device->operations->is_private(device, address);
}

static bool may_step_back(const Task *task, const kjit_arg *args, unsigned pointer) {
    const kjit_kernel *kernel = task->step->kernel;
    bool has_negative = task->passing & kernel->specialiser->integers;
    for (uint64_t left = kernel->specialiser->integers; left; left &= left - 1)
        has_negative |= args[__builtin_ctzll(left)].as.i < 0;
    return has_negative || kernel->signature->steps_back & ORIGIN(pointer);
}

kjit_status task_find_reach(Task *task) {
    Launch launch;
    Arguments arguments;
    const kjit_kernel *kernel = task->step->kernel;
    TRY(step_plan(&launch, &arguments, task->step));
    task->why_ordered = why_reach_is_unknown(task);
    bool is_surveyed = !task->why_ordered;
    task->read = is_surveyed ? task->survey->conduct.read : 0;
    task->written = is_surveyed ? task->survey->conduct.written : 0;
    for (unsigned i = 0; i < kernel->signature->facts.count; i++) {
        if (!parameter_points(&kernel->signature->facts.items[i])) continue;
        task->pointers |= ORIGIN(i);
        memcpy(&task->addresses[i], launch.arguments[i], sizeof(uint64_t));
        const Footprint *footprint = is_surveyed ? &task->survey->footprints.items[i] : NULL;
        task->extents[i] = pointer_extent(kernel->device, &arguments.given[i], task->addresses[i], footprint,
                                          may_step_back(task, arguments.given, i));
        if (!((task->read | task->written) & ORIGIN(i))) continue;
        if (!task->addresses[i] && !footprint->is_known) task->why_ordered = "it may add an address to a null pointer";
        if (!task->addresses[i]) continue;
        task->may_signal |= may_be_flag(task, &launch, i);
        if (!is_private(kernel->device, task->addresses[i]))
            task->why_ordered = "it uses pinned or managed memory, or memory that was mapped by hand";
    }
    return KJIT_OK;
}

bool pointers_conflict(const Task *a, unsigned pointer, const Task *b, unsigned other) {
    if (!((a->read | a->written) & ORIGIN(pointer)) || !((b->read | b->written) & ORIGIN(other))) return false;
    return (a->written & ORIGIN(pointer) || b->written & ORIGIN(other)) &&
           extents_overlap(a->extents[pointer], b->extents[other]);
}

// A kernel that uses one of its module's variables is taken to use them all.
static bool meets_variables_of(const Task *user, const Task *other) {
    if (!((user->read | user->written) & ORIGIN_MODULE)) return false;
    Origins rivals = other->written | (user->written & ORIGIN_MODULE ? other->read : 0);
    if (rivals & ORIGIN_MODULE && user->step->kernel->module == other->step->kernel->module) return true;
    for (uint64_t left = rivals & other->pointers; left; left &= left - 1)
        if (overlaps_variables(user->step->kernel, other->extents[__builtin_ctzll(left)])) return true;
    return false;
}

bool variables_conflict(const Task *a, const Task *b) { return meets_variables_of(a, b) || meets_variables_of(b, a); }

bool tasks_conflict(const Task *a, const Task *b) {
    if (a->why_ordered || b->why_ordered || a->may_signal || b->may_signal) return true;
    for (uint64_t left = a->pointers; left; left &= left - 1)
        for (uint64_t right = b->pointers; right; right &= right - 1)
            if (pointers_conflict(a, (unsigned)__builtin_ctzll(left), b, (unsigned)__builtin_ctzll(right))) return true;
    return variables_conflict(a, b);
}
