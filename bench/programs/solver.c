// Conjugate gradients in doubles, whose kernels all take one struct. The scalars never leave the device.
#include "bench/programs/solver.h"
#include "bench/programs/program.h"

#include <stdlib.h>

enum { WIDTH = 1024, HEIGHT = 1024, UNKNOWNS = WIDTH * HEIGHT, ITERATIONS = 200, DOT_BLOCKS = 1024 };
enum { TILE_WIDTH = 32, TILE_HEIGHT = 8 };
enum { APPLY_LAPLACIAN, DOT_P_AP, FIND_ALPHA, UPDATE_SOLUTION, DOT_R_R, FIND_BETA, UPDATE_DIRECTION, KERNELS };

static const char *const kernel_names[KERNELS] = {"apply_laplacian", "dot_p_ap",  "find_alpha",      "update_solution",
                                                  "dot_r_r",         "find_beta", "update_direction"};
static const size_t vector_bytes = UNKNOWNS * sizeof(double);

typedef struct {
    Solver solver;
    const double *b; // the right-hand side
    double bb;
} Problem;

// The first guess is zero, so the residual and the direction are the right-hand side.
static void write_first_residual(const void *data, bool is_compared) {
    const Problem *problem = data;
    (void)is_compared;
    must_cuda(cuMemcpyDtoD((CUdeviceptr)problem->solver.r, (CUdeviceptr)problem->b, vector_bytes));
    must_cuda(cuMemcpyDtoD((CUdeviceptr)problem->solver.p, (CUdeviceptr)problem->b, vector_bytes));
    must_cuda(cuMemcpyHtoD((CUdeviceptr)problem->solver.rr, &problem->bb, sizeof problem->bb));
}

static void scatter_sources(Program *program, Problem *problem) {
    double *host = host_bytes(vector_bytes);
    uint32_t bits = 1;
    for (int i = 0; i < UNKNOWNS; i++) {
        bits = bits * 1664525 + 1013904223;
        host[i] = (int32_t)bits * 0x1p-31;
        problem->bb += host[i] * host[i];
    }
    problem->b = program_input(program, host, vector_bytes);
    free(host);
}

static Solver new_solver(Program *program) {
    Solver solver = {.width = WIDTH, .height = HEIGHT, .n = UNKNOWNS, .partial_count = DOT_BLOCKS};
    solver.x = program_state(program, vector_bytes);
    solver.r = program_state(program, vector_bytes);
    solver.p = program_state(program, vector_bytes);
    solver.ap = program_state(program, vector_bytes);
    solver.partials = program_state(program, DOT_BLOCKS * sizeof(double));
    solver.rr = program_state(program, sizeof(double));
    solver.alpha = program_state(program, sizeof(double));
    solver.beta = program_state(program, sizeof(double));
    return solver;
}

static void add_iteration(Program *program, const Solver *solver) {
    kjit_arg arg = kjit_arg_struct(solver, sizeof *solver);
    kjit_dim tiles = kjit_xyz(WIDTH / TILE_WIDTH, HEIGHT / TILE_HEIGHT, 1);
    kjit_config by_tile = kjit_grid3(tiles, kjit_xyz(TILE_WIDTH, TILE_HEIGHT, 1));
    kjit_config by_element = kjit_grid(UNKNOWNS / SOLVER_BLOCK, SOLVER_BLOCK);
    kjit_config by_partial = kjit_grid(DOT_BLOCKS, SOLVER_BLOCK);
    kjit_config one_block = kjit_grid(1, SOLVER_BLOCK);
    ADD_LAUNCH(program, APPLY_LAPLACIAN, by_tile, arg);
    ADD_LAUNCH(program, DOT_P_AP, by_partial, arg);
    ADD_LAUNCH(program, FIND_ALPHA, one_block, arg);
    ADD_LAUNCH(program, UPDATE_SOLUTION, by_element, arg);
    ADD_LAUNCH(program, DOT_R_R, by_partial, arg);
    ADD_LAUNCH(program, FIND_BETA, one_block, arg);
    ADD_LAUNCH(program, UPDATE_DIRECTION, by_element, arg);
}

void build_solver(Program *program) {
    Arena *arena = &program->bench->arena;
    Problem *problem = ARENA_NEW(arena, Problem);
    scatter_sources(program, problem);
    problem->solver = new_solver(program);
    add_iteration(program, &problem->solver);

    program->title = arena_printf(arena, "Conjugate gradients on %d x %d doubles", WIDTH, HEIGHT);
    program->step_name = "iteration";
    program->steps = ITERATIONS;
    program->path = "bench/programs/solver.cu";
    program->kernel_names = kernel_names;
    program->kernel_count = KERNELS;
    program->start = write_first_residual;
    program->data = problem;
    program->result = (Result){"the solution", problem->solver.x, KJIT_F64, UNKNOWNS, 1e-9};
}
