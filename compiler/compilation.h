// The state of one compile, inside the helper process.
#ifndef COMPILER_COMPILATION_H
#define COMPILER_COMPILATION_H

#include "base/map.h"
#include "compiler/ir/ir.h"
#include "compiler/protocol/artifact.h"
#include "compiler/protocol/protocol.h"
#include "compiler/protocol/request.h"

typedef struct Nvrtc Nvrtc;

typedef struct {
    Bytes text;
    int line_shift; // from the number that a #line gave a line, to its place in the text
} FileText;

typedef struct {
    const Request *request;
    Nvrtc *nvrtc;
    Arena *arena;
    Target target;
    const char *arch; // as NVRTC is told, such as "sm_90a"
    bool wants_ptx;

    Module *module;
    LIST(FileText) file_texts; // one for each of the module's files
    Buffer cuda;
    bool cuda_has_includes;
    const char *ptx, *ptxas_report;
    Buffer code, packed_ir;
    bool must_keep_loops;       // since the general kernel's bits depend on NVRTC's unrolling them
    Map offset_suspects;        // the kernels for which NVRTC may have made a wrong offset
    Map reconvergence_suspects; // those in which ptxas may leave a warp apart
    Artifact artifact;

    DependencySet dependencies;
    bool is_uncacheable;
    uint64_t nvrtc_microseconds;

    Buffer packed_diagnostics; // a list of base/diagnostic.h
    unsigned error_count;
    kjit_status status;
    jmp_buf stop;
    // Runs when the compile ends, however it ends.
    void (*release)(void *resource);
    void *resource;
} Compilation;

// These look at a path, and make the result depend on what is there. Each returns whether a file is.
bool depend_on_presence(Compilation *compilation, const char *path);
bool depend_on_content(Compilation *compilation, const char *path);

Bytes source_line(const Compilation *compilation, Position position);
// Adds a diagnostic, with the line as its excerpt. One that is NOWHERE is about the whole source.
void report(Compilation *compilation, kjit_severity severity, Position position, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// A mistake of the user's. The compile stops at the end of the stage.
#define REPORT_ERROR(compilation, ...) \
    ((compilation)->error_count++, report(compilation, KJIT_SEVERITY_ERROR, __VA_ARGS__))
void compilation_forget_diagnostics(Compilation *compilation);
__attribute__((noreturn)) void compilation_stop(Compilation *compilation, kjit_status status);
// A mistake of the user's that stops the compile at once.
#define REFUSE(compilation, ...) \
    (REPORT_ERROR(compilation, __VA_ARGS__), compilation_stop(compilation, KJIT_ERROR_COMPILE))
// A failure that is not in the source.
__attribute__((noreturn, format(printf, 3, 4))) void compilation_give_up(Compilation *compilation, kjit_status status,
                                                                         const char *format, ...);
#define GIVE_UP compilation_give_up

#define NOWHERE ((Position){0})

#endif
