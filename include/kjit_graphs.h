/* Updating a graph, and seeing what kjit has made of it. Include kjit.h, whose rules hold here. */
#ifndef KJIT_GRAPHS_H
#define KJIT_GRAPHS_H

/* Gives a launch other sizes or arguments, for the replays that follow. `launch` counts the capture's calls of
 * kjit_launch from 0. With no `config` it keeps its sizes, and a config's stream is ignored. */
KJIT_API kjit_status kjit_graph_update(kjit_graph *graph, size_t launch, const kjit_config *config,
                                       const kjit_arg *args, size_t count);

typedef struct {
    kjit_graph *graph;
    size_t launch;
} kjit_graph_launch_;

static inline kjit_status kjit_update_by_value_(kjit_graph_launch_ which, kjit_config config, const kjit_arg *args,
                                                size_t count) {
    return kjit_graph_update(which.graph, which.launch, &config, args, count);
}

/* Says what kjit has made of the graph, and why not more. Like snprintf, it returns the length of the whole text. */
KJIT_API size_t kjit_graph_explain(kjit_graph *graph, char *text, size_t size);

typedef struct {
    size_t size;
    unsigned launches;    /* that kjit captured */
    unsigned kernels;     /* that run in their place, which are fewer where launches are fused */
    unsigned specialized; /* those of the kernels that are variants */
    unsigned overlapped;  /* those that may start before the one ahead of them has ended */
    unsigned depth;       /* the longest run of nodes that wait for each other; zero until the graph has been read */
    unsigned pending;     /* 1 while something is still to be compiled, loaded or timed */
    uint64_t replays, verified_replays, unverified_replays;
} kjit_graph_counts;

/* Of the form in which the graph runs now. */
KJIT_API kjit_status kjit_graph_count(kjit_graph_counts *counts, kjit_graph *graph);

#endif
