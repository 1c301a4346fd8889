// Reads a captured graph's nodes and edges, and finds kjit's launches among them.
#include "base/error.h"
#include "runtime/launch/graph/plan.h"

#include <stdlib.h>

static int by_address(const void *a, const void *b) {
    uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

static int by_end(const void *a, const void *b) {
    const Edge *left = a, *right = b;
    return left->to != right->to ? (int)left->to - (int)right->to : (int)left->from - (int)right->from;
}

static uint32_t index_in(const GraphShape *shape, void *node) {
    void **found = (void **)bsearch((void *)&node, (void *)shape->nodes, shape->node_count, sizeof node, by_address);
    return found ? (uint32_t)(found - shape->nodes) : NO_TASK;
}

static kjit_status make_room(Topology *topology, size_t nodes, size_t edges) {
    if (nodes > MAX_NODES) return FAIL(KJIT_ERROR_UNAVAILABLE, "it has more than %d nodes", MAX_NODES);
    topology->nodes = calloc(nodes + 1, sizeof(CapturedNode));
    topology->edges.items = calloc(edges + 1, sizeof(Edge));
    return topology->nodes && topology->edges.items ? KJIT_OK : FAIL_NO_MEMORY();
}

static bool all_edges_rise(Edges edges, const uint32_t *levels) {
    LIST_EACH (edge, edges)
        if (levels[edge->to] <= levels[edge->from]) return false;
    return true;
}

// Numbers the nodes so that each comes after those that it waits for. The driver lists edges nearly in that order, so
// this takes few rounds.
static void number_nodes(const GraphShape *shape, Edges edges, uint32_t *levels, uint32_t *numbers) {
    uint32_t deepest = 0, next = 0;
    while (!all_edges_rise(edges, levels)) deepest = edges_levels(edges, levels);
    for (uint32_t level = 0; level <= deepest; level++)
        for (size_t i = 0; i < shape->node_count; i++)
            if (levels[i] == level) numbers[i] = next++;
}

static kjit_status adopt_shape(Topology *topology, const kjit_graph *graph, GraphShape *shape) {
    TRY(make_room(topology, shape->node_count, shape->edge_count));
    uint32_t *levels = calloc(2 * shape->node_count + 1, sizeof *levels);
    if (!levels) return FAIL_NO_MEMORY();
    uint32_t *numbers = levels + shape->node_count;
    Edges *edges = &topology->edges;
    qsort((void *)shape->nodes, shape->node_count, sizeof(void *), by_address);
    for (size_t i = 0; i < shape->edge_count; i++)
        edges->items[edges->count++] = (Edge){index_in(shape, shape->from[i]), index_in(shape, shape->to[i])};
    number_nodes(shape, *edges, levels, numbers);
    LIST_EACH (edge, *edges) *edge = (Edge){numbers[edge->from], numbers[edge->to]};
    qsort(edges->items, edges->count, sizeof(Edge), by_end);
    topology->count = (uint32_t)shape->node_count;
    for (size_t i = 0; i < shape->node_count; i++) topology->nodes[numbers[i]].handle = shape->nodes[i];
    for (Step *step = graph->first; step; step = step->next) {
        uint32_t index = index_in(shape, step->node);
        if (index != NO_TASK) topology->nodes[numbers[index]].step = step;
    }
    free(levels);
    return KJIT_OK;
}

// A device that keeps no graph runs the steps as they were recorded, whichever streams they were on.
static kjit_status chain_steps(Topology *topology, const kjit_graph *graph) {
    size_t count = 0;
    for (const Step *step = graph->first; step; step = step->next) count++;
    TRY(make_room(topology, count, count));
    for (Step *step = graph->first; step; step = step->next) {
        if (step->kernel && !step->config.grid.x) continue;
        if (topology->count)
            topology->edges.items[topology->edges.count++] = (Edge){topology->count - 1, topology->count};
        topology->nodes[topology->count++].step = step;
    }
    return KJIT_OK;
}

static kjit_status find_chains(Topology *topology) {
    uint32_t *successors = calloc(2 * (size_t)topology->count + 1, sizeof *successors);
    if (!successors) return FAIL_NO_MEMORY();
    uint32_t *predecessors = successors + topology->count;
    LIST_EACH (edge, topology->edges) {
        successors[edge->from]++;
        predecessors[edge->to]++;
    }
    for (uint32_t i = 0; i < topology->count; i++) topology->nodes[i].chain = NO_TASK;
    LIST_EACH (edge, topology->edges)
        if (successors[edge->from] == 1 && predecessors[edge->to] == 1) topology->nodes[edge->to].chain = edge->from;
    free(successors);
    return KJIT_OK;
}

kjit_status topology_read(Topology *topology, const kjit_graph *graph) {
    Device *device = graph->context->device;
    GraphShape shape = {0};
    kjit_status status =
        graph->handle ? device->operations->graph_read(device, graph->handle, &shape) : chain_steps(topology, graph);
    if (status == KJIT_OK && graph->handle) status = adopt_shape(topology, graph, &shape);
    free((void *)shape.nodes);
    return status == KJIT_OK ? find_chains(topology) : status;
}

void topology_free(Topology *topology) {
    free(topology->nodes);
    free(topology->edges.items);
    *topology = (Topology){0};
}
