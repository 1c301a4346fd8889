// A whole program: its memory, and the launches of the step that it repeats. kjit and nvcc's build share all of it.
#ifndef BENCH_PROGRAMS_PROGRAM_H
#define BENCH_PROGRAMS_PROGRAM_H

#include "bench/bench.h"

enum { MOST_KERNELS = 16 };

// The arguments are kept ready in both forms, so that neither side is timed making them.
typedef struct {
    int kernel; // an index of the program's names
    kjit_config config;
    const kjit_arg *args;
    size_t count;
    void **values; // as cuLaunchKernel takes them
} Launch;

// What is compared with nvcc's. The two fuse different multiplies and adds, so the last bits may differ.
typedef struct {
    const char *name;
    const void *address;
    kjit_type type; // KJIT_U8, KJIT_F32 or KJIT_F64
    size_t count;
    double tolerance; // as a share of the largest element
} Result;

typedef struct {
    Bench *bench;
    const char *title, *step_name;
    const char *path; // of the kernels, which are extern "C"
    const char *const *kernel_names;
    int kernel_count;
    int steps; // in one run
    LIST(Launch) launches;
    LIST(kjit_array *) inputs, state;
    // Writes what a run starts from, where that is not zero. If the run is to be compared with the other side's, no
    // choice in it may turn on rounding. Optional.
    void (*start)(const void *data, bool is_compared);
    const void *data;
    Result result;
} Program;

// Device memory that the kernels only read.
void *program_input(Program *program, const void *host, size_t bytes);
// Device memory that they write.
void *program_state(Program *program, size_t bytes);
// Appends a launch to the step. A floating argument must be for a float, and a struct must outlast the program.
void program_add_launch(Program *program, int kernel, kjit_config config, const kjit_arg *args, size_t count);
#define ADD_LAUNCH(program, kernel, config, ...)                                 \
    program_add_launch(program, kernel, config, (const kjit_arg[]){__VA_ARGS__}, \
                       COUNT_OF(((const kjit_arg[]){__VA_ARGS__})))
// Puts the state back to where a run starts, and waits for that.
void program_reset(const Program *program, bool is_compared);
void program_free(Program *program);

void *host_bytes(size_t bytes);

// Each fills in a program that has only its `bench`.
void build_decoder(Program *program);
void build_solver(Program *program);
void build_pipeline(Program *program);

#endif
