// Gives a graph's launch other arguments. The forms get them when they are next launched.
#include "base/error.h"
#include "runtime/launch/graph/optimiser.h"

#include <stdlib.h>

typedef struct {
    Launch launch;
    Arguments arguments;
} Planned;

static bool has_same_shape(const Launch *a, const Launch *b) {
    return memcmp(a->grid, b->grid, sizeof a->grid) == 0 && memcmp(a->block, b->block, sizeof a->block) == 0 &&
           a->shared_bytes == b->shared_bytes;
}

static bool stand_for_same_bytes(const kjit_arg *a, const kjit_arg *b) {
    return argument_start(a) == argument_start(b) && argument_extent(a) == argument_extent(b);
}

// Returns whether the plan may have counted on something that has changed.
static bool note_changes(Step *step, const Planned *old, const Planned *new) {
    const ParameterList *facts = &step->kernel->signature->facts;
    uint64_t changed = has_same_shape(&old->launch, &new->launch) ? 0 : UPDATED_SHAPE;
    bool has_moved = false;
    for (uint32_t i = 0; step->kernel->specialiser && i < facts->count; i++) {
        bool differs = memcmp(old->arguments.each[i], new->arguments.each[i], facts->items[i].size) != 0;
        if (parameter_points(&facts->items[i]))
            has_moved |= differs || !stand_for_same_bytes(&old->arguments.given[i], &new->arguments.given[i]);
        else if (differs && is_integer_parameter(&facts->items[i]))
            changed |= ORIGIN(i);
    }
    bool matters = has_moved || changed & (~step->unbound | UPDATED_SHAPE);
    step->passing |= changed & step->changed;
    step->changed |= changed;
    step->has_moved |= has_moved;
    return matters;
}

// Leaves the old arguments in `fresh`.
static kjit_status exchange(Optimiser *o, Step *step, Step *fresh, Planned *old, Planned *new) {
    TRY(step_plan(&old->launch, &old->arguments, step));
    TRY(step_plan(&new->launch, &new->arguments, fresh));
    if (old->launch.grid[0] && new->launch.grid[0] &&
        (memcmp(old->launch.cluster, new->launch.cluster, sizeof old->launch.cluster) != 0 ||
         old->launch.overlaps != new->launch.overlaps))
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: an update cannot change a launch's cluster, or whether it overlaps",
                    old->launch.name);
    if (!old->launch.grid[0] || !new->launch.grid[0])
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "%s: a graph has no node for an empty grid, so an update cannot make or fill one",
                    old->launch.name);
    if (o->graph->handle && !step->node)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "%s: other work was queued on the stream during this launch, so its node is not known",
                    old->launch.name);
    o->is_stale |= note_changes(step, old, new);
    kjit_arg *args = step->args;
    step->args = fresh->args;
    fresh->args = args;
    step->config = fresh->config;
    step->version = ++o->version;
    o->graph->latest_stream = NULL;
    return KJIT_OK;
}

static kjit_status update(Optimiser *o, Step *step, const kjit_config *config, const kjit_arg *args, size_t count,
                          Step **spare, Planned plans[2]) {
    kjit_config chosen = step->config;
    if (config) TRY(OPTIONS_READ(&chosen, config, kjit_config));
    chosen.size = sizeof chosen;
    chosen.stream = NULL;
    TRY(launch_plan(&plans->launch, &plans->arguments, step->kernel, &chosen, args, count));
    *spare = step_of_launch(step->kernel, &chosen, args, count);
    return *spare ? exchange(o, step, *spare, &plans[0], &plans[1]) : FAIL_NO_MEMORY();
}

kjit_status kjit_graph_update(kjit_graph *graph, size_t launch, const kjit_config *config, const kjit_arg *args,
                              size_t count) {
    REQUIRE(graph);
    Optimiser *o = graph->optimiser;
    Step *spare = NULL;
    if (launch >= o->launch_count)
        return FAIL(KJIT_ERROR_ARGUMENT, "the graph has no launch %zu: it has %u, which are numbered from 0", launch,
                    o->launch_count);
    // They are too large for a small stack.
    Planned *plans = malloc(2 * sizeof *plans);
    if (!plans) return FAIL_NO_MEMORY();
    graph_lock(graph);
    kjit_status status = update(o, o->launches[launch], config, args, count, &spare, plans);
    graph_unlock(graph);
    free(plans);
    // Freeing an array may run the program's release callback.
    if (spare) step_free(spare);
    return status;
}
