// The public calls that show what has become of a graph.
#include "base/error.h"
#include "runtime/launch/graph/optimiser.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static kjit_status count_depth(Edges edges, uint32_t nodes, unsigned *depth) {
    uint32_t *levels = calloc(nodes + 1, sizeof *levels);
    if (!levels) return FAIL_NO_MEMORY();
    *depth = nodes ? edges_levels(edges, levels) + 1 : 0;
    free(levels);
    return KJIT_OK;
}

static kjit_status count_nodes(const Optimiser *o, kjit_graph_counts *counts) {
    const Plan *plan = o->plan;
    for (uint32_t i = 0; i < o->launch_count; i++) counts->kernels += o->launches[i]->config.grid.x != 0;
    if (o->chosen == FORM_CAPTURED) return count_depth(o->topology.edges, o->topology.count, &counts->depth);
    Edges edges = edges_of(plan, o->chosen);
    for (uint32_t group = 0; group < plan->group_count; group++) {
        counts->kernels -= plan->groups[group].count - 1;
        counts->specialized += chosen_variant(plan, group, form_info[o->chosen].overlap) != NULL;
    }
    LIST_EACH (edge, edges) counts->overlapped += edge_overlaps(plan, o->chosen, edge);
    return count_depth(edges, plan->group_count, &counts->depth);
}

kjit_status kjit_graph_count(kjit_graph_counts *counts, kjit_graph *graph) {
    REQUIRE(counts);
    REQUIRE(graph);
    const Optimiser *o = graph->optimiser;
    graph_lock(graph);
    kjit_graph_counts found = {.launches = o->launch_count,
                               .pending = o->stage != STAGE_SETTLED || (o->is_stale && o->plan),
                               .replays = o->replays,
                               .verified_replays = o->verified_replays,
                               .unverified_replays = o->unverified_replays};
    kjit_status status = count_nodes(o, &found);
    graph_unlock(graph);
    return status == KJIT_OK ? REPORT_WRITE(counts, &found, kjit_graph_counts) : status;
}

static void name_task(Buffer *out, const Task *task) {
    if (task->step && task->step->kernel)
        buffer_printf(out, "launch %u, %s", task->step->number, task->step->kernel->info.name);
    else
        buffer_text(out, "other work");
}

static void explain_waits(Buffer *out, const Optimiser *o, FormId id, uint32_t group) {
    LIST_EACH (edge, edges_of(o->plan, id)) {
        if (edge->to != group) continue;
        buffer_text(out, edge_overlaps(o->plan, id, edge) ? "    overlaps the end of " : "    waits for ");
        name_task(out, &o->plan->tasks[o->plan->groups[edge->from].last]);
        buffer_text(out, "\n");
    }
}

static void explain_group(Buffer *out, const Optimiser *o, FormId id, uint32_t index) {
    const Group *group = &o->plan->groups[index];
    const Task *first = first_task(o->plan, index);
    EACH_TASK_OF (task, o->plan, group) {
        buffer_text(out, task == first ? "  " : "; ");
        name_task(out, task);
    }
    if (first->why_kept)
        buffer_printf(out, ": left as captured, since %s\n", first->why_kept);
    else if (o->plan->choices[index].candidate == GENERAL)
        buffer_text(out, ": the general kernel\n");
    else
        buffer_printf(out, ": %sthe %s variant\n", group->count > 1 ? "fused, as " : "",
                      candidate_name(o->plan->choices[index].candidate));
    if (first->why_ordered && !first->why_kept) buffer_printf(out, "    keeps its place: %s\n", first->why_ordered);
    if (first->may_signal) buffer_text(out, "    keeps its place: it may be setting a flag\n");
    if (first->why_unfused) buffer_printf(out, "    not fused with the launch before: %s\n", first->why_unfused);
    explain_waits(out, o, id, index);
}

static void explain_form(Buffer *out, const Optimiser *o) {
    static const char *const progress[] = {[STAGE_NEW] = ", until it has been replayed three times",
                                           [STAGE_SURVEYING] = ", while its footprints are worked out",
                                           [STAGE_COMPILING] = ", while its variants are compiled",
                                           [STAGE_TIMING] = ", while its forms are timed",
                                           [STAGE_SETTLED] = ""};
    buffer_printf(out, "a graph of %u launch%s runs %s%s%s%s\n", o->launch_count, o->launch_count == 1 ? "" : "es",
                  form_info[o->chosen].name, progress[o->stage], o->why_left[0] ? ": " : "", o->why_left);
}

void graph_report_outcome(const Optimiser *o) {
    Buffer reasons = {0};
    float ms = o->stage == STAGE_SETTLED ? o->forms[o->chosen].ms : 0;
    explain_form(&reasons, o);
    account_count(o->account, 0, ms > 0 ? o->forms[FORM_CAPTURED].ms / ms : 0, buffer_string(&reasons));
    buffer_free(&reasons);
}

static void explain_graph(Buffer *out, const Optimiser *o) {
    explain_form(out, o);
    for (FormId id = FORM_CAPTURED; id < FORM_COUNT; id++)
        if (o->forms[id].ms > 0) buffer_printf(out, "  %s: %.4f ms\n", form_info[id].name, o->forms[id].ms);
    if (o->plan && o->stage > STAGE_COMPILING) {
        if (o->chosen == FORM_CAPTURED) buffer_text(out, "what was tried:\n");
        FormId shown = o->chosen == FORM_CAPTURED ? FORM_SIDE_BY_SIDE : o->chosen;
        for (uint32_t group = 0; group < o->plan->group_count; group++) explain_group(out, o, shown, group);
    }
    if (o->verified_replays)
        buffer_printf(out, "verified against the captured graph: %" PRIu64 " replays\n", o->verified_replays);
    if (o->unverified_replays)
        buffer_printf(out, "could not be compared: %" PRIu64 " replays; %s\n", o->unverified_replays,
                      o->why_unverified);
}

size_t kjit_graph_explain(kjit_graph *graph, char *text, size_t size) {
    Buffer out = {0};
    if (graph) {
        graph_lock(graph);
        explain_graph(&out, graph->optimiser);
        graph_unlock(graph);
    }
    int length = snprintf(text, text ? size : 0, "%s", buffer_string(&out));
    buffer_free(&out);
    return (size_t)length;
}
