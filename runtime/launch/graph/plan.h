// What kjit makes of a graph: which launches it fuses, which variants run them, and what waits for what.
#ifndef RUNTIME_LAUNCH_GRAPH_PLAN_H
#define RUNTIME_LAUNCH_GRAPH_PLAN_H

#include "runtime/launch/graph/graph.h"
#include "runtime/launch/variants/specialiser.h"

// Ordering takes time and memory that grow with the square of the number of nodes.
enum { MAX_NODES = 4096, MOST_FUSED = 16 };
#define NO_TASK UINT32_MAX

typedef struct {
    uint32_t from, to;
} Edge;

// They are sorted by `to`, which is always the higher.
typedef struct {
    Edge *items;
    uint32_t count;
} Edges;

typedef struct {
    void *handle;
    Step *step;     // NULL for another library's work, and on a GPU for a copy or a fill
    uint32_t chain; // its only predecessor, if it is that one's only successor; else NO_TASK
} CapturedNode;

// The graph as it was captured, with each node after those that it waits for.
typedef struct {
    CapturedNode *nodes;
    uint32_t count;
    Edges edges;
} Topology;

// A captured node, with its present arguments.
typedef struct {
    Step *step;
    const char *why_kept;    // as it was captured; NULL if kjit may replace it
    const char *why_ordered; // against all other work; NULL if all that it touches is known
    const char *why_unfused; // with the launch before it
    bool may_signal;         // to something outside the graph, so it keeps its place too
    Assumptions assumptions; // with its grid, even where a size is not bound
    uint64_t passing;        // the integers that are not bound, and perhaps UPDATED_SHAPE
    const Artifact *survey;
    Origins pointers, read, written;
    uint64_t addresses[MAX_ASSUMED_PARAMETERS];
    Extent extents[MAX_ASSUMED_PARAMETERS];
    uint32_t group, next;                  // the next task of that group, or NO_TASK
    uint8_t slots[MAX_ASSUMED_PARAMETERS]; // by fact, the group's parameter
} Task;

// The tasks that run as one node. Most have just one.
typedef struct {
    uint32_t first, last, count;
    uint32_t parameter_count, parameter_bytes;
    Assumptions assumptions;
    Origins unfinished; // the pointers to what some launch of the graph writes
} Group;

// How far the search for a group's variants has come.
typedef struct {
    bool has_started;
    int candidate;
    bool is_dropped[CANDIDATES];
    bool is_asked_for[OVERLAP_COUNT];
    Variant *variants[OVERLAP_COUNT]; // with none, the general kernel runs
} Choice;

typedef enum { IN_ORDER, SIDE_BY_SIDE, ORDER_COUNT } Order;

typedef struct {
    const Topology *topology;
    Task *tasks; // by captured node
    Group *groups;
    Choice *choices; // by group
    uint32_t group_count;
    Edges edges[ORDER_COUNT]; // between groups
} Plan;

#define EACH_TASK_OF(task, plan, group)                     \
    for (Task *task = &(plan)->tasks[(group)->first]; task; \
         task = task->next == NO_TASK ? NULL : &(plan)->tasks[task->next])

static inline Task *first_task(const Plan *plan, uint32_t group) { return &plan->tasks[plan->groups[group].first]; }
static inline bool edges_equal(Edges a, Edges b) {
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof(Edge)) == 0);
}
static inline kjit_status step_plan(Launch *launch, Arguments *arguments, const Step *step) {
    return launch_plan(launch, arguments, step->kernel, &step->config, step->args, step->count);
}

// topology.c. The caller frees it, whatever this returns.
kjit_status topology_read(Topology *topology, const kjit_graph *graph);
void topology_free(Topology *topology);

// plan.c. A plan starts with its tasks, and can be arranged once their surveys are done. With `keeps_moved`, a launch
// whose pointers have been updated is kept as it is.
kjit_status plan_new(Plan **plan, const Topology *topology, bool keeps_moved);
bool plan_survey(Plan *plan, bool waits);
kjit_status plan_arrange(Plan *plan);
// Whether the nodes and edges that were made for one would serve the other.
bool plans_agree(const Plan *a, const Plan *b);
void plan_free(Plan *plan);

// conflicts.c. Fills in what a task touches, from its survey.
kjit_status task_find_reach(Task *task);
bool pointers_conflict(const Task *a, unsigned pointer, const Task *b, unsigned other);
bool variables_conflict(const Task *a, const Task *b);
// Whether the order of the two could matter.
bool tasks_conflict(const Task *a, const Task *b);

// groups.c
void plan_group(Plan *plan);
// The group's launch, before any variant reshapes it.
kjit_status group_plan(Launch *launch, Arguments *arguments, const Plan *plan, const Group *group);

// order.c. The fewest edges that keep in the captured order all groups, or all that conflict.
kjit_status plan_order(Plan *plan, Order order);
// Gives each group the length of the longest run of edges that ends in it, and returns the highest.
uint32_t edges_levels(Edges edges, uint32_t *levels);

// choices.c. Has the groups' variants compiled, and loads them. With `overlaps`, it asks for those that overlap too.
typedef enum { CHOICES_PENDING, CHOICES_MADE, CHOICES_NEED_REGROUPING } ChoiceStatus;
ChoiceStatus plan_choose(Plan *plan, bool overlaps, bool waits);
// Whether there is news for plan_choose. If not, it tells the compiler's queue that a replay has gone without.
bool plan_has_news(Plan *plan);
Variant *chosen_variant(const Plan *plan, uint32_t group, Overlap overlap);
// Whether each variant can still take its group's launch.
bool choices_suit(const Plan *plan, const Choice *choices);

#endif
