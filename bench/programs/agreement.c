#include "bench/programs/agreement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static kjit_array *copy_of(Bench *bench, kjit_array *words) {
    kjit_array *copy;
    size_t count = kjit_array_count(words);
    must(kjit_array_new(&copy, bench->context, KJIT_U32, count));
    must(kjit_buffer_copy(kjit_array_describe(copy)->buffer, 0, kjit_array_describe(words)->buffer, 0, count * 4));
    return copy;
}

bool graph_agrees_with_launches(const Side *graph, const Side *direct) {
    const Program *program = graph->program;
    Bench *bench = program->bench;
    kjit_array **expected = ARENA_ARRAY(&bench->arena, kjit_array *, program->state.count);
    side_run(direct, false);
    for (size_t i = 0; i < program->state.count; i++) expected[i] = copy_of(bench, program->state.items[i]);
    side_run(graph, false);
    size_t differences = 0;
    for (size_t i = 0; i < program->state.count; i++) {
        differences += count_differences(bench, program->state.items[i], expected[i], 0);
        kjit_array_free(expected[i]);
    }
    if (differences)
        printf("WRONG: kjit's graph and its direct launches differ in %zu words\n", differences);
    else
        puts("kjit's graph and its direct launches leave the same bits in every array");
    return !differences;
}

static void *result_of(const Side *side) {
    const Result *result = &side->program->result;
    size_t bytes = result->count * kjit_type_size(result->type);
    void *host = host_bytes(bytes);
    side_run(side, true);
    must_cuda(cuMemcpyDtoH(host, (CUdeviceptr)result->address, bytes));
    return host;
}

static double element(const void *elements, kjit_type type, size_t index) {
    if (type == KJIT_U8) return ((const uint8_t *)elements)[index];
    if (type == KJIT_F32) return ((const float *)elements)[index];
    return ((const double *)elements)[index];
}

// The largest difference, as a share of the largest element. It is not finite if an element is not, or all are zero.
static double relative_error(const Result *result, const void *found, const void *expected) {
    double worst = 0, largest = 0;
    for (size_t i = 0; i < result->count; i++) {
        double reference = element(expected, result->type, i);
        double difference = fabs(element(found, result->type, i) - reference);
        if (!isfinite(difference)) return difference;
        if (difference > worst) worst = difference;
        if (fabs(reference) > largest) largest = fabs(reference);
    }
    return worst / largest;
}

bool kjit_agrees_with_nvcc(const Side *kjit, const Side *nvcc) {
    const Result *result = &kjit->program->result;
    void *found = result_of(kjit);
    void *expected = result_of(nvcc);
    double error = relative_error(result, found, expected);
    bool agrees = error <= result->tolerance;
    if (!agrees) printf("WRONG: ");
    printf("kjit and nvcc differ in %s by %.2g of the largest, and may by %.2g\n", result->name, error,
           result->tolerance);
    free(found);
    free(expected);
    return agrees;
}
