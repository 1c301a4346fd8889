// The one argument of each of the solver's kernels. Both the host and the kernels include this.
#ifndef BENCH_PROGRAMS_SOLVER_H
#define BENCH_PROGRAMS_SOLVER_H

enum { SOLVER_BLOCK = 256 };

typedef struct {
    double *x, *r, *p, *ap; // the solution, the residual, the direction, and the matrix times that
    double *partials;       // a dot product's sum for each block
    double *rr, *alpha, *beta;
    int width, height, n, partial_count;
} Solver;

#endif
