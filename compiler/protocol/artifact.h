// What a successful compile produces, and what a cache entry holds.
#ifndef COMPILER_PROTOCOL_ARTIFACT_H
#define COMPILER_PROTOCOL_ARTIFACT_H

#include "base/arena.h"
#include "base/diagnostic.h"
#include "compiler/protocol/assumptions.h"
#include "compiler/protocol/ownership.h"
#include "kjit.h"

// Every target takes this many bytes of parameters, and those with the feature large_parameters take the most.
enum { PORTABLE_PARAMETER_BYTES = 4096, MAX_PARAMETER_BYTES = 32764 };
enum { MAX_PARAMETERS = 1024, MAX_EXPANDED_PARAMETERS = 256 };

enum { MAX_MEMBERS = 256 };

typedef LIST(kjit_parameter_info) ParameterList;

typedef struct {
    const char *name, *symbol;
    uint32_t function; // its id in the IR
    unsigned effects;
    uint64_t features;        // a bit for each that it uses
    unsigned max_threads;     // from __launch_bounds__, or 0
    bool may_wait;            // for the host, or for a kernel on another stream
    uint64_t steps_back;      // a bit for each pointer among the facts that may be used to reach what lies before it
    uint64_t sizes;           // a bit for each integer among them that acts as a size, and is not mere data
    ParameterList parameters; // as the code takes them: a kjit::array is followed by its extents and strides
    ParameterList members;    // of its structs, for the user
    // What its variants take, and may assume things of: the parameters, and then the integers and pointers that it
    // reads from its structs. Each of those has the offset that it has in the general kernel's arguments.
    ParameterList facts;
} Signature;

static inline bool parameter_points(const kjit_parameter_info *parameter) {
    return parameter->kind == KJIT_PARAMETER_POINTER || parameter->kind == KJIT_PARAMETER_ARRAY;
}

static inline bool is_integer_parameter(const kjit_parameter_info *parameter) {
    return parameter->kind == KJIT_PARAMETER_SCALAR && parameter->type <= KJIT_U64;
}

// A global or constant variable. In an instance, code may reach it through the pointer named `link`.
typedef struct {
    const char *name, *symbol, *link;
    uint32_t id; // in the IR
    uint64_t size;
    bool is_constant, is_read_only;
} Exported;

typedef struct {
    SourcePlace place;
    const char *access; // such as "read of 4 bytes", or "" where an index is checked
} CheckSite;

// The bytes that a launch can touch through one pointer, counted from where that points.
typedef struct {
    bool is_known;
    int64_t start, end;
    Ownership ownership;
} Footprint;

// What else a graph must know of a launch to move it or to fuse it.
typedef struct {
    bool is_known;
    Origins read, written;
    uint64_t fusion_class; // only launches of one class can be fused, and none of class zero
    bool has_variables;    // of its module, even constant ones
    bool is_heavy;         // each thread makes many accesses
} Conduct;

typedef struct {
    Bytes code;
    int least_driver;       // that can load the code
    bool is_for_older_arch; // than was asked for, since NVRTC does not know that one
    Bytes ir;
    Bytes warnings; // a list of base/diagnostic.h
    bool checks;
    bool is_native;              // kjit has not parsed it, so it has no IR
    const char *why_no_variants; // or ""
    // What the numbers in a BoundsReport stand for.
    LIST(CheckSite) check_sites;
    StringList check_objects;
    uint32_t lanes;             // the launched threads that each of its own stands for; 0 if it was not worth compiling
    uint32_t blocks, threads;   // along x, with which a scheduled variant is launched; else zero
    LIST(Footprint) footprints; // by parameter, if they were asked for and the kernel has a normal form
    Conduct conduct;            // likewise
    StringList includes;
    StringList notes;             // what was done to a variant, or why not
    const char *why_unrepeatable; // of a variant: what keeps it from being compared with the general kernel, or ""
    LIST(Signature) kernels;
    LIST(Exported) variables;
} Artifact;

// A cubin loads on any driver of its major version, and PTX only on one that is as new as the NVRTC that wrote it.
static inline int least_driver_for(int nvrtc_version, bool is_ptx) {
    return is_ptx ? nvrtc_version : nvrtc_version / 1000 * 1000;
}

// A kernel with bounds checks takes, after its own arguments, the address of one of these and then the extent of each
// pointer parameter in bytes, or UNKNOWN_EXTENT.
typedef struct {
    uint32_t site, object; // site 0 is no report
    uint32_t block[3], thread[3];
    int64_t offset;
    uint64_t extent;
} BoundsReport;

#define UNKNOWN_EXTENT UINT64_MAX

// The members, the facts that follow the parameters, and the sizes. Reading needs the parameters, and checks nothing.
void facts_pack(const Signature *kernel, Buffer *bytes);
void facts_unpack(Signature *kernel, Reader *in, Arena *arena);

void artifact_pack(const Artifact *artifact, Buffer *bytes);
// The artifact points into `bytes`.
bool artifact_unpack(Artifact *artifact, Arena *arena, Bytes bytes);

#endif
