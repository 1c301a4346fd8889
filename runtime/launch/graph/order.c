// Finds which groups must wait for which. Only an order that the capture had is ever kept, and none is added.
#include "base/error.h"
#include "runtime/launch/graph/plan.h"

#include <stdlib.h>

// Each is a set of groups for each group.
typedef struct {
    const Plan *plan;
    size_t words;
    uint64_t *ancestors; // in the capture
    uint64_t *nearest;   // the kept nodes from which a path leads to it through launches that kjit replaces
    uint64_t *finished;  // those that the edges so far make it wait for
    Buffer edges;
} Orderer;

static uint64_t *row(const Orderer *o, uint64_t *sets, uint32_t group) { return sets + group * o->words; }
static bool has(const uint64_t *set, uint32_t group) { return set[group / 64] >> group % 64 & 1; }
static void add(uint64_t *set, uint32_t group) { set[group / 64] |= (uint64_t)1 << group % 64; }

static void inherit(const Orderer *o, uint64_t *sets, Edge edge) {
    for (size_t i = 0; i < o->words; i++) row(o, sets, edge.to)[i] |= row(o, sets, edge.from)[i];
}

static bool is_kept(const Orderer *o, uint32_t group) { return first_task(o->plan, group)->why_kept; }

static void add_edge(Orderer *o, Edge edge) {
    buffer_add(&o->edges, &edge, sizeof edge);
    inherit(o, o->finished, edge);
    // An edge between two kept nodes stays as it is, and may be one that lets them overlap.
    if (!is_kept(o, edge.from) || !is_kept(o, edge.to)) add(row(o, o->finished, edge.to), edge.from);
}

static void follow_captured_edge(Orderer *o, Edge edge) {
    inherit(o, o->ancestors, edge);
    add(row(o, o->ancestors, edge.to), edge.from);
    if (!is_kept(o, edge.from)) return inherit(o, o->nearest, edge);
    add(row(o, o->nearest, edge.to), edge.from);
    if (is_kept(o, edge.to)) add_edge(o, edge);
}

static bool groups_conflict(const Plan *plan, Edge edge) {
    EACH_TASK_OF (a, plan, &plan->groups[edge.from])
        EACH_TASK_OF (b, plan, &plan->groups[edge.to])
            if (tasks_conflict(a, b)) return true;
    return false;
}

static bool is_needed(const Orderer *o, Edge edge, Order order) {
    if (!has(row(o, o->ancestors, edge.to), edge.from) || has(row(o, o->finished, edge.to), edge.from)) return false;
    if (is_kept(o, edge.from)) return !is_kept(o, edge.to) && has(row(o, o->nearest, edge.to), edge.from);
    return order == IN_ORDER || groups_conflict(o->plan, edge);
}

static void find_edges(Orderer *o, Order order) {
    const Plan *plan = o->plan;
    const Edge *captured = plan->topology->edges.items, *end = captured + plan->topology->edges.count;
    for (uint32_t group = 0; group < plan->group_count; group++) {
        for (; captured < end && captured->to <= plan->groups[group].first; captured++)
            if (captured->to == plan->groups[group].first)
                follow_captured_edge(o, (Edge){plan->tasks[captured->from].group, group});
        // The latest come first, since waiting for them may cover the rest.
        for (uint32_t earlier = group; earlier--;)
            if (is_needed(o, (Edge){earlier, group}, order)) add_edge(o, (Edge){earlier, group});
    }
}

kjit_status plan_order(Plan *plan, Order order) {
    Orderer o = {.plan = plan, .words = plan->group_count / 64 + 1};
    size_t size = o.words * plan->group_count;
    o.ancestors = calloc(3 * size + 1, sizeof(uint64_t));
    if (!o.ancestors) return FAIL_NO_MEMORY();
    o.nearest = o.ancestors + size;
    o.finished = o.nearest + size;
    find_edges(&o, order);
    free(o.ancestors);
    free(plan->edges[order].items);
    plan->edges[order] = (Edges){(Edge *)o.edges.data, (uint32_t)(o.edges.size / sizeof(Edge))};
    return o.edges.failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

uint32_t edges_levels(Edges edges, uint32_t *levels) {
    uint32_t deepest = 0;
    LIST_EACH (edge, edges) {
        if (levels[edge->to] <= levels[edge->from]) levels[edge->to] = levels[edge->from] + 1;
        if (levels[edge->to] > deepest) deepest = levels[edge->to];
    }
    return deepest;
}
