// kjit builds a symmetric matrix, cuSOLVER finds its eigenvalues in place on the same stream, and kjit checks them.
#include "../sample.h"

#include <cusolverDn.h>

enum { N = 200 };

static void check_solver(cusolverStatus_t status) {
    if (status == CUSOLVER_STATUS_SUCCESS) return;
    fprintf(stderr, "cuSOLVER failed with status %d\n", status);
    exit(1);
}

typedef struct {
    kjit_context *context;
    cusolverDnHandle_t solver;
    double *matrix, *values;
    int *failure;
    kjit_buffer *work;
    void *host_work;
} Problem;

#define VECTORS_FROM_LOWER CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER

static void solve_with_older_api(Problem *p) {
    int count;
    check_solver(cusolverDnDsyevd_bufferSize(p->solver, VECTORS_FROM_LOWER, N, p->matrix, N, p->values, &count));
    check(kjit_buffer_new(&p->work, p->context, count * sizeof(double), NULL));
    check_solver(cusolverDnDsyevd(p->solver, VECTORS_FROM_LOWER, N, p->matrix, N, p->values, kjit_buffer_data(p->work),
                                  count, p->failure));
}

static void solve(Problem *p) {
#if CUSOLVER_VERSION >= 11000 // which came with CUDA 11.1
    size_t bytes, host_bytes;
    check_solver(cusolverDnXsyevd_bufferSize(p->solver, NULL, VECTORS_FROM_LOWER, N, CUDA_R_64F, p->matrix, N,
                                             CUDA_R_64F, p->values, CUDA_R_64F, &bytes, &host_bytes));
    check(kjit_buffer_new(&p->work, p->context, bytes, NULL));
    p->host_work = host_memory(host_bytes + 1, 1);
    check_solver(cusolverDnXsyevd(p->solver, NULL, VECTORS_FROM_LOWER, N, CUDA_R_64F, p->matrix, N, CUDA_R_64F,
                                  p->values, CUDA_R_64F, kjit_buffer_data(p->work), bytes, p->host_work, host_bytes,
                                  p->failure));
#else
    solve_with_older_api(p);
#endif
}

int main(int argc, char **argv) {
    // Like every user of the CUDA runtime, cuSOLVER works in the primary context.
    kjit_context *context;
    check(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu:0"}));
    kjit_module *module;
    kjit_kernel *build, *residual;
    kjit_array *matrix, *values, *errors, *norms, *failure;
    kjit_config config = kjit_grid(N, N);
    check(kjit_stream_new(&config.stream, context));
    check(kjit_module_from_file(&module, context, beside_program("eigen.kj"), NULL));
    check(kjit_kernel_find(&build, module, "build"));
    check(kjit_kernel_find(&residual, module, "residual"));
    check(kjit_array_shaped(&matrix, context, KJIT_F64, 2, (int64_t[]){N, N},
                            &(kjit_array_options){.size = sizeof(kjit_array_options), .is_fortran = true}));
    check(kjit_array_new(&values, context, KJIT_F64, N));
    check(kjit_array_new(&errors, context, KJIT_F64, N));
    check(kjit_array_new(&norms, context, KJIT_F64, N));
    check(kjit_array_new(&failure, context, KJIT_I32, 1));
    Problem problem = {.context = context,
                       .matrix = kjit_array_data(matrix),
                       .values = kjit_array_data(values),
                       .failure = kjit_array_data(failure)};
    check_solver(cusolverDnCreate(&problem.solver));
    check_solver(cusolverDnSetStream(problem.solver, kjit_stream_handle(config.stream)));

    check(KJIT_LAUNCH(build, config, matrix));
    (argc > 1 && strcmp(argv[1], "--older-api") == 0 ? solve_with_older_api : solve)(&problem);
    check(KJIT_LAUNCH(residual, config, matrix, values, errors, norms));

    double host_errors[N], host_norms[N];
    int wrong;
    check(kjit_array_to_host(errors, N, host_errors));
    check(kjit_array_to_host(norms, N, host_norms));
    check(kjit_array_to_host(failure, 1, &wrong));
    for (int k = 0; k < N; k++)
        wrong |= !(host_errors[k] < 1e-20 && host_norms[k] > 1 - 1e-10 && host_norms[k] < 1 + 1e-10);
    int status = conclude("eigen", context, module, wrong != 0);
    check_solver(cusolverDnDestroy(problem.solver));
    free(problem.host_work);
    kjit_buffer_free(problem.work);
    kjit_array *arrays[] = {matrix, values, errors, norms, failure};
    for (int i = 0; i < 5; i++) kjit_array_free(arrays[i]);
    kjit_stream_free(config.stream);
    kjit_kernel_free(build);
    kjit_kernel_free(residual);
    kjit_module_free(module);
    kjit_close(context);
    return status;
}
