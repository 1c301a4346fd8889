// What the library asks of the compiler.
#ifndef COMPILER_PROTOCOL_REQUEST_H
#define COMPILER_PROTOCOL_REQUEST_H

#include "base/arena.h"
#include "base/buffer.h"
#include "compiler/protocol/assumptions.h"
#include "grammar/macros.h"
#include "kjit.h"

#include <string.h>

// The CPU device needs no NVRTC, and offers what this version of CUDA does.
enum { MAX_SOURCE_BYTES = 16 << 20, CPU_CUDA_VERSION = 13000 };

typedef enum {
    GOAL_PTX = KJIT_EMIT_PTX,
    GOAL_CUBIN = KJIT_EMIT_CUBIN,
    GOAL_CUDA = KJIT_EMIT_CUDA,
    GOAL_IR = KJIT_EMIT_IR,
    GOAL_DECLARATIONS = KJIT_EMIT_DECLARATIONS,
    GOAL_LOAD,      // whatever the device can load: a cubin, or PTX for a GPU newer than NVRTC
    GOAL_INTERPRET, // the IR alone, for the CPU device
    GOAL_VERSIONS,  // compile nothing
    GOAL_COUNT
} Goal;

typedef struct {
    const char *name;
    Bytes text;
} NamedText;
typedef LIST(NamedText) NamedTextList;

typedef struct {
    NamedText source;
    bool is_file;
} LinkedSource;

// One of the kernels that are to be fused.
typedef struct {
    const char *kernel;
    Bytes ir;
    // For each of its facts, the fused kernel's parameter. They are numbered as they first appear.
    const uint8_t *slots;
    uint32_t slot_count;
} FusedKernel;

typedef struct {
    Goal goal;
    NamedText source;
    bool is_file; // the name is a path, beside which quoted includes are looked for
    StringList include_dirs, defines, kernels;
    StringList undefines, pre_includes, ptxas_options;
    NamedTextList headers;
    NamedTextList files; // a bundle's, which stand in for those at their paths
    const char *arch;
    const char *prefix; // of the names in declarations; NULL or "" for the default
    int cuda_version;
    kjit_lowering lowering;
    kjit_fmad fmad;
    kjit_standard standard;
    unsigned max_registers;
    bool fast_math, line_info, checks, allows_missing_includes, sees_no_files;
    kjit_switch ftz, prec_div, prec_sqrt;
    bool debug, is_native;
    bool prefers_ptx;       // to load
    bool spelled_instances; // a module holds them from the start
    bool is_instance;       // it joins a module, whose variables it must share
    // For a variant of the one kernel named. It starts from the module's packed IR if there is one, else from the
    // source.
    const Assumptions *assumptions;
    Bytes ir;
    // If there are any, the variant is of a new kernel with that name, which runs these in turn.
    LIST(FusedKernel) fused;
    // The library has each source of several compiled to an object, and then has the objects linked.
    LIST(LinkedSource) linked; // those after the first
    bool is_object;
    NamedTextList objects; // which stand in for the sources, and have their names
    // These can make a compile fail, but do not change its result, and are no part of the cache key.
    bool arch_is_device; // the user did not choose the architecture, so an older one may stand in
    int driver_version;
    const char *directory; // which the cache does add to the key of code with line information
    unsigned timeout_ms;
    const char *precompiled; // where a native compile keeps its precompiled header; NULL or "" for nowhere
} Request;

Precision request_precision(const Request *request);
// Why the kernels get no variants, or "" if they may.
const char *request_why_no_variants(const Request *request);

// `&k` and `::k` name the kernel `k`, as they do for NVRTC.
static inline const char *kernel_name_start(const char *name) {
    name += strspn(name, "& ");
    return starts_with(name, "::") ? name + 2 + strspn(name + 2, " ") : name;
}

// `lib.cu:k` names the kernel `k` of that source. Returns NULL if the name has no such start.
static inline const char *name_within(const char *name, const char *source) {
    size_t length = strlen(source);
    return starts_with(name, source) && name[length] == ':' && name[length + 1] != ':' ? name + length + 1 : NULL;
}

// Packs all that the result depends on, apart from included files and the compilers.
void request_pack_key(const Request *request, Buffer *bytes);
void request_pack(const Request *request, Buffer *bytes);
bool request_unpack(Request *request, Arena *arena, Bytes bytes);

#endif
