// A GPU's graphs: their capture, and copies of them with other nodes and edges.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

#include <stdlib.h>

// The nodes of the one that runs are known by those of its source, so both are kept.
typedef struct {
    void *source, *runnable;
} Graph;

// The relaxed mode leaves other threads, and other libraries, free to allocate meanwhile.
static int begin_capture(const Gpu *gpu, void *stream) {
    int result = use_uncaptured_stream(gpu, &stream);
    return result ? result : cu.StreamBeginCapture(stream, CAPTURE_MODE_RELAXED);
}

static kjit_status gpu_capture_begin(Device *device, void *stream) {
    return ON_GPU(device, "beginning a capture", begin_capture(gpu_of(device), stream));
}

// Another thread may have queued work on the stream since, so the node is looked at.
void *captured_node(void *stream, const void *entry) {
    int status;
    void **nodes = NULL;
    size_t count = 0;
    KernelNode found = {0};
    if (cu.StreamGetCaptureInfo(stream, &status, NULL, NULL, (void **)&nodes, &count) || count != 1) return NULL;
    return cu.GraphKernelNodeGetParams(nodes[0], &found) == CUDA_OK && found.function == entry ? nodes[0] : NULL;
}

static int destroy(const Graph *graph) {
    if (graph->runnable) cu.GraphExecDestroy(graph->runnable);
    return graph->source ? cu.GraphDestroy(graph->source) : CUDA_OK;
}

static void gpu_graph_free(Device *device, void *graph) {
    IN_CONTEXT(device, destroy(graph));
    free(graph);
}

static int instantiate(Graph *graph) { return cu.GraphInstantiate(&graph->runnable, graph->source, NULL, NULL, 0); }

// Moves the graph to the heap, or destroys it if `status` is a failure.
static kjit_status keep(Device *device, kjit_status status, const Graph *made, void **graph) {
    Graph *kept = status == KJIT_OK ? malloc(sizeof *kept) : NULL;
    if (kept) *kept = *made;
    if (!kept) IN_CONTEXT(device, destroy(made));
    *graph = kept;
    return kept || status != KJIT_OK ? status : FAIL_NO_MEMORY();
}

static kjit_status gpu_capture_end(Device *device, void *stream, void **graph) {
    Graph made = {0};
    kjit_status status = ON_GPU(device, "ending a capture", cu.StreamEndCapture(stream, &made.source));
    if (status == KJIT_OK) status = ON_GPU(device, "ending a capture", instantiate(&made));
    return keep(device, status, &made, graph);
}

static int launch_graph(const Gpu *gpu, const Graph *graph, void *stream) {
    int result = use_uncaptured_stream(gpu, &stream);
    return result ? result : cu.GraphLaunch(graph->runnable, stream);
}

static kjit_status gpu_graph_launch(Device *device, void *graph, void *stream) {
    return ON_GPU(device, "launching a graph", launch_graph(gpu_of(device), graph, stream));
}

// The older call refuses a graph in which another library has made a programmatic edge.
static int get_edges(void *source, void **from, void **to, EdgeData *data, size_t *count) {
    return cu.GraphGetEdgesWithData ? cu.GraphGetEdgesWithData(source, from, to, data, count)
                                    : cu.GraphGetEdges(source, from, to, count);
}

static int read_shape(void *source, GraphShape *shape) {
    int result = cu.GraphGetNodes(source, NULL, &shape->node_count);
    if (!result) result = get_edges(source, NULL, NULL, NULL, &shape->edge_count);
    if (result) return result;
    size_t edges = shape->edge_count;
    shape->nodes = (void **)calloc(shape->node_count + 2 * edges + 1, sizeof(void *));
    EdgeData *data = calloc(edges + 1, sizeof *data);
    if (shape->nodes && data) {
        shape->from = shape->nodes + shape->node_count;
        shape->to = shape->from + edges;
        if (shape->node_count) result = cu.GraphGetNodes(source, shape->nodes, &shape->node_count);
        if (!result && edges) result = get_edges(source, shape->from, shape->to, data, &shape->edge_count);
    } else {
        result = CUDA_OUT_OF_MEMORY;
    }
    free(data);
    return result;
}

static kjit_status gpu_graph_read(Device *device, void *graph, GraphShape *shape) {
    // A node that is added by hand would get all of the device's multiprocessors.
    if (gpu_of(device)->is_green) return FAIL(KJIT_ERROR_UNAVAILABLE, "it is in a green context");
    return ON_GPU(device, "reading the graph", read_shape(((Graph *)graph)->source, shape));
}

static KernelNode kernel_node(void *entry, const Launch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block;
    return (KernelNode){.function = entry,
                        .grid = {grid[0], grid[1], grid[2]},
                        .block = {block[0], block[1], block[2]},
                        .shared_bytes = launch->shared_bytes,
                        .arguments = launch->arguments};
}

static kjit_status gpu_graph_copy(Device *device, void *graph, void **copy) {
    Graph made = {0};
    kjit_status status = ON_GPU(device, "copying the graph", cu.GraphClone(&made.source, ((Graph *)graph)->source));
    return keep(device, status, &made, copy);
}

static kjit_status gpu_graph_find(Device *device, void *copy, void *original, void **node) {
    return ON_GPU(device, "finding a node", cu.GraphNodeFindInClone(node, original, ((Graph *)copy)->source));
}

static kjit_status gpu_graph_remove(Device *device, void *node) {
    return ON_GPU(device, "removing a node", cu.GraphDestroyNode(node));
}

static kjit_status gpu_graph_add_launch(Device *device, void *copy, void *entry, const Launch *launch, void **node) {
    KernelNode wanted = kernel_node(entry, launch);
    return ON_GPU(device, "adding a node", cu.GraphAddKernelNode(node, ((Graph *)copy)->source, NULL, 0, &wanted));
}

static kjit_status gpu_graph_add_edge(Device *device, void *copy, void *from, void *to, bool overlaps) {
    static const EdgeData programmatic = {.from_port = PORT_PROGRAMMATIC, .type = DEPENDENCY_PROGRAMMATIC};
    void *source = ((Graph *)copy)->source;
    return ON_GPU(device, "adding an edge",
                  overlaps && cu.GraphAddDependenciesWithData
                      ? cu.GraphAddDependenciesWithData(source, &from, &to, &programmatic, 1)
                      : cu.GraphAddDependencies(source, &from, &to, 1));
}

static kjit_status gpu_graph_finish(Device *device, void *copy) {
    return ON_GPU(device, "instantiating the graph", instantiate(copy));
}

static kjit_status gpu_graph_set_launch(Device *device, void *graph, void *node, void *entry, const Launch *launch) {
    KernelNode wanted = kernel_node(entry, launch);
    return ON_GPU(device, "updating a graph",
                  cu.GraphExecKernelNodeSetParams(((Graph *)graph)->runnable, node, &wanted));
}

void gpu_add_graphs(DeviceOperations *operations) {
    operations->capture_begin = gpu_capture_begin;
    operations->capture_end = gpu_capture_end;
    operations->graph_launch = gpu_graph_launch;
    operations->graph_free = gpu_graph_free;
    operations->graph_read = gpu_graph_read;
    operations->graph_copy = gpu_graph_copy;
    operations->graph_find = gpu_graph_find;
    operations->graph_remove = gpu_graph_remove;
    operations->graph_add_launch = gpu_graph_add_launch;
    operations->graph_add_edge = gpu_graph_add_edge;
    operations->graph_finish = gpu_graph_finish;
    operations->graph_set_launch = gpu_graph_set_launch;
}
