/* kjit compiles GPU kernels at run time and launches them.
 *
 *     kjit_open(&ctx, NULL);
 *     kjit_module_from_file(&module, ctx, "saxpy.kj", NULL);
 *     kjit_kernel_find(&saxpy, module, "saxpy");
 *     kjit_array_from_host(&x, ctx, KJIT_F32, n, host_x);
 *     kjit_array_from_host(&y, ctx, KJIT_F32, n, host_y);
 *     KJIT_LAUNCH(saxpy, kjit_cover(n), 2.0f, x, y, n);
 *     kjit_array_to_host(y, n, host_y);
 *
 * What holds for every function:
 * - It is thread-safe. It never prints (a kernel's printf, $KJIT_LOG and $KJIT_PROFILE aside), exits or installs a
 *   signal handler, and it leaves the calling thread's current CUDA context as it found it.
 * - If it can fail it returns a status, and kjit_error_message() gives the cause. A handle that it was to create is
 *   then NULL.
 * - Each handle has one free function, for which NULL is harmless. Handles may be freed in any order, since children
 *   keep their parents alive, and also after their CUDA context has been reset.
 * - It never ruins a graph capture, kjit's or the program's. What cannot be done during one is KJIT_ERROR_ARGUMENT.
 * - An options pointer may be NULL. An options struct starts with its own size, and zero in a field means the default:
 *
 *     kjit_compile_options options = {.size = sizeof options, .lowering = KJIT_LOWER_CG};
 */
#ifndef KJIT_H
#define KJIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KJIT_VERSION "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

#define KJIT_API __attribute__((visibility("default")))

/* ---- Errors ---- */

typedef enum {
    KJIT_OK = 0,
    KJIT_ERROR_ARGUMENT = 1,    /* the call, or an argument of a launch, is wrong */
    KJIT_ERROR_COMPILE = 2,     /* the source is at fault; the message holds the diagnostics */
    KJIT_ERROR_NOT_FOUND = 3,   /* no such file, kernel, variable or feature */
    KJIT_ERROR_LAUNCH = 4,      /* the device cannot run this grid, block or shared size */
    KJIT_ERROR_UNAVAILABLE = 5, /* the machine lacks a driver, a GPU, a compiler or a capability, or CUDA was reset */
    KJIT_ERROR_MEMORY = 6,      /* out of host or device memory */
    KJIT_ERROR_FAULT = 7,       /* a kernel made a bad access, trapped or failed an assertion; a GPU stays so */
    KJIT_ERROR_DRIVER = 8,      /* any other error from the CUDA driver */
    KJIT_ERROR_IO = 9,          /* a file could not be read or written */
    KJIT_ERROR_INTERNAL = 10,   /* a bug in kjit */
    KJIT_ERROR_CHECK = 11       /* a checked or verified launch found a mistake; the context stays usable */
} kjit_status;

/* The message of the calling thread's last failed call, valid until its next one. Never NULL. */
KJIT_API const char *kjit_error_message(void);

/* The warnings of the calling thread's last verified launch, or checked one on the CPU device, or "". */
KJIT_API const char *kjit_check_warnings(void);

typedef enum { KJIT_SEVERITY_ERROR = 0, KJIT_SEVERITY_WARNING = 1, KJIT_SEVERITY_NOTE = 2 } kjit_severity;

/* "error", "warning" or "note", and NULL for a value that is no severity. */
KJIT_API const char *kjit_severity_name(kjit_severity severity);

/* One of the records that a message or a text of warnings is made from. It may gain fields at its end. */
typedef struct {
    kjit_severity severity; /* a note tells more of the diagnostic before it */
    const char *file;       /* as #line has it, so it may not exist; NULL for what is not about a source */
    unsigned line, column;  /* they count from 1, the column in bytes; 0 for what has no place in the file */
    const char *message;    /* with no place or severity in front; it may have several lines */
    const char *excerpt;    /* the source's line and a caret, each with its newline, or "" */
} kjit_diagnostic;

/* Each diagnostic of kjit_error_message() in turn, then NULL. Every failed call leaves at least one error. They are
 * valid for as long as the message. */
KJIT_API const kjit_diagnostic *kjit_error_diagnostic(size_t index);
/* Likewise for kjit_check_warnings(). */
KJIT_API const kjit_diagnostic *kjit_check_diagnostic(size_t index);

/* The version of the library in use, such as "0.2.0". */
KJIT_API const char *kjit_version(void);

/* ---- Contexts ---- */

/* One device, with the compiler and the cache that serve it. */
typedef struct kjit_context kjit_context;

/* When a kernel is compiled again for what its launches reveal. Every such variant gives the same results. */
typedef enum {
    KJIT_SPECIALIZE_DEFAULT = 0,
    KJIT_SPECIALIZE_AUTO = 1,  /* in the background, once a launch recurs; the CPU device is left alone */
    KJIT_SPECIALIZE_EAGER = 2, /* before a launch, which waits for it */
    KJIT_SPECIALIZE_OFF = 3,
    /* Like eager, but each launch first waits for its stream, and runs its variants and the general kernel on copies of
     * the memory. If they differ, the general kernel makes the launch, which returns KJIT_ERROR_CHECK. If they cannot
     * be compared, it makes the launch too, and kjit_check_warnings says why. */
    KJIT_SPECIALIZE_VERIFY = 4
} kjit_specialize;

typedef struct {
    size_t size;
    /* "gpu" is the device of the thread's current CUDA context, which is adopted, or else the primary context of GPU
     * 0. "gpu:N" is the primary context of GPU N. "cpu" interprets kernels on the host. "auto" is "gpu" if the machine
     * has one, else "cpu"; a broken driver is still an error. "none" can only compile. "dry" is "cpu", except that it
     * loads any kernel, to describe it or emit its variants, and launches none. Default: $KJIT_DEVICE, else
     * "gpu". */
    const char *device;
    /* Default: $KJIT_CACHE_DIR, else kjit in $XDG_CACHE_HOME or ~/.cache. */
    const char *cache_dir;
    /* libnvrtc.so, or its folder. Default: $KJIT_NVRTC, else the usual places. */
    const char *nvrtc;
    /* Receives a line for each compile and cache event, on the thread that caused it. */
    void (*log)(void *log_data, const char *line);
    void *log_data;
    /* Default: $KJIT_SPECIALIZE, which is auto, eager, off or verify, else auto. */
    kjit_specialize specialize;
    /* The cache's size, past which the entries that were used longest ago go. Default: $KJIT_CACHE_SIZE, else 1 GiB. */
    uint64_t cache_bytes;
    /* Times every launch, for kjit_profile_take. $KJIT_PROFILE does so too, and prints the table at the end. */
    bool profile;
} kjit_options;

KJIT_API kjit_status kjit_open(kjit_context **context, const kjit_options *options);
KJIT_API void kjit_close(kjit_context *context);

/* Waits for all the work that is queued on the device, and completes the frees that captures had put off. */
KJIT_API kjit_status kjit_synchronize(kjit_context *context);

typedef enum { KJIT_DEVICE_NONE = 0, KJIT_DEVICE_GPU = 1, KJIT_DEVICE_CPU = 2 } kjit_device_kind;

typedef struct {
    kjit_device_kind kind;
    const char *name;
    int ordinal;
    int arch;                /* 90 for sm_90 */
    int driver_version;      /* 1000 * major + 10 * minor, as are all CUDA versions here */
    int multiprocessors;     /* in a green context, its share */
    size_t max_shared_bytes; /* a block's, static and dynamic together */
    size_t memory_bytes;
    bool cooperative_launch;
    size_t resident_threads; /* the most that run at once */
    bool memory_pools, managed_memory;
} kjit_device_info;

/* Like every info struct, it belongs to the handle and may gain fields at its end. */
KJIT_API const kjit_device_info *kjit_context_device(const kjit_context *context);

/* These open no context. With no driver, or one that sees no GPU, the count is zero. */
KJIT_API kjit_status kjit_gpu_count(int *count);
KJIT_API kjit_status kjit_gpu_describe(const kjit_device_info **info, int ordinal);

/* ---- Compiling ---- */

typedef enum {
    KJIT_LOWER_DIRECT = 0, /* inline PTX and NVRTC's built-in functions: needs no header, and compiles fast */
    KJIT_LOWER_CG = 1      /* calls to NVIDIA's <cooperative_groups.h> */
} kjit_lowering;

typedef enum {
    KJIT_FMAD_KJIT = 0, /* kjit chooses which multiplies and adds to fuse, the same way on every device */
    KJIT_FMAD_OFF = 1,  /* none is fused */
    KJIT_FMAD_NVRTC = 2 /* NVRTC chooses */
} kjit_fmad;

/* The C++ that a source is read as. */
typedef enum { KJIT_STANDARD_CXX17 = 0, KJIT_STANDARD_CXX20 = 1 } kjit_standard;

typedef enum { KJIT_SWITCH_DEFAULT = 0, KJIT_SWITCH_ON = 1, KJIT_SWITCH_OFF = 2 } kjit_switch;

typedef struct {
    const char *name; /* as #include spells it */
    const char *text;
} kjit_header;

typedef struct {
    const char *name; /* the path of the file to read, or with a text, what diagnostics call that */
    const char *text; /* NULL for a file */
} kjit_source;

typedef struct {
    size_t size;
    const char *name; /* what diagnostics call a source given as a string */
    const char *const *include_dirs;
    size_t include_dir_count;
    const char *const *defines; /* "NAME" or "NAME=VALUE" */
    size_t define_count;
    const kjit_header *headers; /* searched before include_dirs */
    size_t header_count;
    const char *const *kernels; /* compile only these, named as for kjit_kernel_find; default: all */
    size_t kernel_count;
    const char *arch; /* such as "sm_90"; default: the device's, else sm_75 */
    int cuda_version; /* refuse what this older CUDA lacks, such as 11060; default: NVRTC's version */
    kjit_lowering lowering;
    kjit_fmad fmad;
    unsigned max_registers;
    unsigned timeout_ms; /* default: 60 seconds */
    bool fast_math;
    bool line_info;
    bool no_cache;
    bool allow_missing_includes; /* even where a later #if might have depended on one */
    bool check;                  /* each launch looks for the kernel's mistakes, and waits for it to end */
    /* These are aligned to stay out of the padding of earlier releases' structs. */
    bool no_file_includes __attribute__((aligned(8))); /* the source sees only `headers` and kjit's own */
    /* A module starts with the template instances that the source spells out, as compiled output and bundles do. */
    bool spelled_instances __attribute__((aligned(8)));
    const char *prefix; /* of the names in KJIT_EMIT_DECLARATIONS; default: from the source's name */
    kjit_standard standard;
    /* Further sources, linked with the first. Each is parsed with these options, and cached by itself. */
    const kjit_source *sources;
    size_t source_count;
    const char *const *undefines; /* macros to remove, after `defines` */
    size_t undefine_count;
    const char *const *pre_includes; /* files that are included before the source */
    size_t pre_include_count;
    const char *const *ptxas_options; /* each is one word, such as "-O2"; the report of "-v" goes into the notes */
    size_t ptxas_option_count;
    /* NVRTC's options of these names, which override what `fast_math` implies. Without `fast_math`, a kernel that
     * flushes denormals or approximates either operation gets no variants. The CPU device ignores them. */
    kjit_switch ftz, prec_div, prec_sqrt;
    bool debug; /* as nvcc's -G, for cuda-gdb; the kernels get no variants */
    /* NVRTC gets the source as it is, with NVIDIA's headers. That gives up variants, the CPU device and `check`. */
    bool native;
} kjit_compile_options;

typedef enum {
    KJIT_EMIT_PTX = 0,
    KJIT_EMIT_CUBIN = 1,
    KJIT_EMIT_CUDA = 2,
    KJIT_EMIT_IR = 3,
    KJIT_EMIT_DECLARATIONS = 4 /* the C that `kjit header` builds on */
} kjit_emit;

typedef struct {
    const char *warnings; /* "" if there were none */
    bool from_cache;
    double nvrtc_ms; /* 0 when served from the cache */
    double total_ms;
    /* For a variant, a line for each thing that was done or could not be. For a cubin, ptxas's report. Else "". */
    const char *notes;
    const char *const *includes; /* the files that were read, besides the first source */
    size_t include_count;
    const kjit_diagnostic *const *diagnostics; /* those that `warnings` is made from */
    size_t diagnostic_count;
} kjit_compile_info;

/* Compiled code that is not loaded on a device. */
typedef struct kjit_output kjit_output;

KJIT_API kjit_status kjit_compile_file(kjit_output **output, kjit_context *context, const char *path, kjit_emit emit,
                                       const kjit_compile_options *options);
KJIT_API kjit_status kjit_compile_source(kjit_output **output, kjit_context *context, const char *source,
                                         kjit_emit emit, const kjit_compile_options *options);
/* The bytes are followed by a NUL that the size does not count. */
KJIT_API const char *kjit_output_data(const kjit_output *output);
KJIT_API size_t kjit_output_size(const kjit_output *output);
KJIT_API const kjit_compile_info *kjit_output_info(const kjit_output *output);
KJIT_API void kjit_output_free(kjit_output *output);

/* Whether a kernel compiled with these options may use a feature, such as "memcpy_async". An unknown name is
 * KJIT_ERROR_NOT_FOUND. Kernels ask with `#if KJIT_HAS(memcpy_async)`. */
KJIT_API kjit_status kjit_feature_available(bool *available, kjit_context *context, const char *feature,
                                            const kjit_compile_options *options);
/* As that, but one that is not available is KJIT_ERROR_UNAVAILABLE, and the message says what it needs. */
KJIT_API kjit_status kjit_feature_require(kjit_context *context, const char *feature,
                                          const kjit_compile_options *options);
/* The name of each feature in turn, then NULL. */
KJIT_API const char *kjit_feature_name(size_t index);

typedef struct {
    const char *nvrtc_path;
    int nvrtc_version;
    const char *clang_version;
    const char *helper_path;
} kjit_compiler_info;

/* Starts the compiler if it is not running, which also takes that wait off the first compile. */
KJIT_API kjit_status kjit_context_compiler(const kjit_compiler_info **info, kjit_context *context);

/* ---- The disk cache ---- */

typedef enum {
    KJIT_CACHE_STATS = 0,  /* counts the files */
    KJIT_CACHE_VERIFY = 1, /* also reads each, and removes the damaged ones */
    KJIT_CACHE_CLEAR = 2   /* removes kjit's files, and no others */
} kjit_cache_action;

typedef struct {
    size_t size;
    const char *dir;       /* belongs to the context */
    const char *objection; /* why the folder is not used, or NULL */
    uint64_t files, bytes, removed;
    uint64_t limit; /* in bytes */
} kjit_cache_report;

/* Stores what kjit_module_from_file, with the same path and options, will need on a GPU of options->arch. It needs no
 * GPU. */
KJIT_API kjit_status kjit_cache_fill(kjit_context *context, const char *path, const kjit_compile_options *options);

/* The caller sets report->size. */
KJIT_API kjit_status kjit_cache_inspect(kjit_cache_report *report, kjit_context *context, kjit_cache_action action);

/* ---- Modules and kernels ---- */

/* The kernels and variables of a source and those linked with it, loaded on the context's device. */
typedef struct kjit_module kjit_module;
typedef struct kjit_kernel kjit_kernel;

KJIT_API kjit_status kjit_module_from_file(kjit_module **module, kjit_context *context, const char *path,
                                           const kjit_compile_options *options);
KJIT_API kjit_status kjit_module_from_source(kjit_module **module, kjit_context *context, const char *source,
                                             const kjit_compile_options *options);
/* Loads PTX or a cubin that was made elsewhere, and needs no compiler. The bytes are copied. Only the sizes of the
 * parameters are checked, and what little PTX says of their types. */
KJIT_API kjit_status kjit_module_from_code(kjit_module **module, kjit_context *context, const void *code, size_t size);
KJIT_API const kjit_compile_info *kjit_module_info(const kjit_module *module);
/* The name of each kernel in turn, then NULL. */
KJIT_API const char *kjit_module_kernel_name(const kjit_module *module, size_t index);
/* Safe while its kernels are queued: unloading waits for them, or is put off until after a capture. */
KJIT_API void kjit_module_free(kjit_module *module);

/* Copy `size` bytes at `offset` of a __device__ or __constant__ variable, such as "table" or "ns::count". They wait for
 * the work that is queued on the device. Where linked sources each have a static one, say whose: "lib.cu:count". */
KJIT_API kjit_status kjit_variable_write(kjit_module *module, const char *name, size_t offset, size_t size,
                                         const void *host);
KJIT_API kjit_status kjit_variable_read(kjit_module *module, const char *name, size_t offset, size_t size, void *host);
KJIT_API kjit_status kjit_variable_size(size_t *size, kjit_module *module, const char *name);

/* An overloaded kernel is named with its parameters' types, as in "scale(float *, int)". A leading & or :: is ignored.
 * A name with template arguments, such as "gemm<float, 128>", or with types that the module spells otherwise, is
 * compiled when first asked for. It shares the module's variables. */
KJIT_API kjit_status kjit_kernel_find(kjit_kernel **kernel, kjit_module *module, const char *name);
KJIT_API void kjit_kernel_free(kjit_kernel *kernel);

typedef enum {
    KJIT_UNTYPED = 0, /* void, or a struct whose members differ in type */
    KJIT_BOOL = 1,
    KJIT_I8 = 2,
    KJIT_U8 = 3,
    KJIT_I16 = 4,
    KJIT_U16 = 5,
    KJIT_I32 = 6,
    KJIT_U32 = 7,
    KJIT_I64 = 8,
    KJIT_U64 = 9,
    KJIT_F32 = 10,
    KJIT_F64 = 11,
    KJIT_F16 = 12,
    KJIT_BF16 = 13,
    KJIT_C64 = 14, /* two floats, as a kernel's float2 or cuComplex */
    KJIT_C128 = 15
} kjit_type;

/* The size of an element in bytes: 1 for KJIT_UNTYPED, and 0 for a value that is no type. */
KJIT_API size_t kjit_type_size(kjit_type type);
/* As C spells it, such as "unsigned int". */
KJIT_API const char *kjit_type_name(kjit_type type);

typedef enum {
    KJIT_PARAMETER_SCALAR = 0,
    KJIT_PARAMETER_POINTER = 1,
    KJIT_PARAMETER_STRUCT = 2,
    KJIT_PARAMETER_ARRAY = 3, /* a kjit::array, whose elements are described as a pointer's target is */
    /* In code that kjit did not parse, one of which only the size is known. If it has a `type`, it is an integer of
     * either sign, or a pointer. */
    KJIT_PARAMETER_OPAQUE = 4
} kjit_parameter_kind;

typedef struct {
    const char *name;
    const char *type_name;
    kjit_parameter_kind kind;
    kjit_type type; /* of the scalar; or of all that the struct, or the pointer's target, is made of */
    size_t size, offset;
    size_t target_size, target_alignment; /* a pointer's; 0 and 1 for void */
    bool target_is_const;
    size_t rank; /* an array's */
} kjit_parameter_info;

typedef struct {
    const char *name;
    const char *symbol; /* its name in the PTX or cubin */
    size_t parameter_count;
    bool cooperative; /* it uses the grid group; in clusters, it may not synchronise that */
    int max_block_threads;
    int registers;
    size_t static_shared_bytes, local_bytes;
    /* Bit i stands for kjit_feature_name(i). All three are zero for code that comes compiled in a bundle. */
    uint64_t features;
    int least_cuda_version, least_arch;
    unsigned cluster[3]; /* from __cluster_dims__, or zeros */
    bool needs_cluster;  /* it has __cluster_dims__; if that gives no size, each launch must */
} kjit_kernel_info;

KJIT_API const kjit_kernel_info *kjit_kernel_describe(const kjit_kernel *kernel);
/* NULL past the last one. */
KJIT_API const kjit_parameter_info *kjit_kernel_parameter(const kjit_kernel *kernel, size_t index);
/* The members of its struct parameters, in order, with names such as "job.rows[2].count". An offset counts from the
 * same place as a parameter's does. An array of numbers, or a union, is one member of the kind KJIT_PARAMETER_STRUCT.
 * Bit-fields, anonymous unions, volatile members and all after the 256th are left out, and a bundle that is used with
 * no compiler may list none. NULL past the last one. */
KJIT_API const kjit_parameter_info *kjit_kernel_member(const kjit_kernel *kernel, size_t index);
/* How many blocks of this size the whole device can hold at once, which is the largest cooperative grid. */
KJIT_API kjit_status kjit_kernel_resident_blocks(unsigned *blocks, kjit_kernel *kernel, unsigned block_threads,
                                                 size_t shared_bytes);

#include "kjit_streams.h"

#include "kjit_memory.h"

/* ---- Launching ---- */

/* A y or z of zero counts as one, so that {256} is a whole size. */
typedef struct {
    uint64_t x, y, z;
} kjit_dim;

/* Start from kjit_grid, kjit_grid3 or kjit_cover, then set the other fields as needed. */
typedef struct {
    size_t size;
    kjit_dim grid, block;
    size_t shared_bytes; /* dynamic; more than 48 KiB is opted into automatically */
    kjit_stream *stream;
    bool cover; /* `grid` counts threads rather than blocks, and a zero `block` is chosen by occupancy */
    /* The blocks in a cluster, which must divide the grid; `cover` rounds the grid up to that. Default: the kernel's
     * __cluster_dims__, else no clusters. */
    kjit_dim cluster;
    /* The launch may start before the kernel ahead of it in the stream has ended (programmatic dependent launch). It
     * must then call cudaGridDependencySynchronize before it touches what that one does. Before sm_90 it waits. */
    bool overlaps;
    /* All the blocks run at once. kjit sees for itself that a kernel needs this, unless that is native or compiled. */
    bool cooperative;
} kjit_config;

static inline kjit_dim kjit_xyz(uint64_t x, uint64_t y, uint64_t z) {
    kjit_dim dim = {y && z ? x : 0, y, z}; /* an empty extent in any direction is an empty size */
    return dim;
}

/* A grid with no blocks does nothing, and succeeds. */
static inline kjit_config kjit_grid3(kjit_dim grid, kjit_dim block) {
    kjit_config config = {sizeof(kjit_config), grid, block, 0, NULL, false, {0, 0, 0}, false, false};
    return config;
}

static inline kjit_config kjit_grid(uint64_t blocks, uint64_t block_threads) {
    return kjit_grid3(kjit_xyz(blocks, 1, 1), kjit_xyz(block_threads, 1, 1));
}

/* At least `threads` threads along x. The kernel must ignore those past its data. */
static inline kjit_config kjit_cover(uint64_t threads) {
    kjit_config config = kjit_grid(threads, 0);
    config.cover = true;
    return config;
}

typedef enum {
    KJIT_ARG_INT = 1,
    KJIT_ARG_UINT = 2,
    KJIT_ARG_FLOAT = 3,
    KJIT_ARG_ARRAY = 4,
    KJIT_ARG_POINTER = 5,
    KJIT_ARG_STRUCT = 6,
    KJIT_ARG_SPAN = 7,
    KJIT_ARG_TEXTURE = 8,
    KJIT_ARG_SURFACE = 9
} kjit_arg_kind;

/* A tagged argument, made by the functions below. */
typedef struct {
    kjit_arg_kind kind;
    kjit_type type; /* what a pointer points to, where that is known */
    size_t size;    /* a struct's or a span's, in bytes */
    union {
        int64_t i;
        uint64_t u;
        double f;
        kjit_array *array;
        kjit_texture *texture;
        const volatile void *pointer;
    } as;
} kjit_arg;

#define KJIT_DEFINE_ARG_(name, tag, member, value_type) \
    static inline kjit_arg name(value_type value) {     \
        kjit_arg arg = {tag, KJIT_UNTYPED, 0, {0}};     \
        arg.as.member = value;                          \
        return arg;                                     \
    }
KJIT_DEFINE_ARG_(kjit_arg_int, KJIT_ARG_INT, i, int64_t)
KJIT_DEFINE_ARG_(kjit_arg_uint, KJIT_ARG_UINT, u, uint64_t)
KJIT_DEFINE_ARG_(kjit_arg_float, KJIT_ARG_FLOAT, f, double)
KJIT_DEFINE_ARG_(kjit_arg_array, KJIT_ARG_ARRAY, array, kjit_array *)
/* For a cudaTextureObject_t and a cudaSurfaceObject_t. An object that was made with CUDA is passed as an integer. */
KJIT_DEFINE_ARG_(kjit_arg_texture, KJIT_ARG_TEXTURE, texture, kjit_texture *)
KJIT_DEFINE_ARG_(kjit_arg_surface, KJIT_ARG_SURFACE, texture, kjit_texture *)
/* A raw device address. It stands for its whole allocation, unless kjit can work out which part the launch touches. */
KJIT_DEFINE_ARG_(kjit_arg_pointer, KJIT_ARG_POINTER, pointer, const volatile void *)

static inline kjit_arg kjit_arg_typed_pointer(const volatile void *pointer, kjit_type type) {
    kjit_arg arg = kjit_arg_pointer(pointer);
    arg.type = type;
    return arg;
}

/* A device address, with a promise that the kernel reaches only the `bytes` from there on through it. Arguments that
 * share an allocation can then be seen not to overlap. A checked launch verifies the promise. */
static inline kjit_arg kjit_arg_span(const volatile void *pointer, size_t bytes) {
    kjit_arg arg = kjit_arg_pointer(pointer);
    arg.kind = KJIT_ARG_SPAN;
    arg.size = bytes;
    return arg;
}

/* The launch copies the bytes. */
static inline kjit_arg kjit_arg_struct(const void *bytes, size_t size) {
    kjit_arg arg = kjit_arg_pointer(bytes);
    arg.kind = KJIT_ARG_STRUCT;
    arg.size = size;
    return arg;
}

/* Checks the arguments against the kernel's signature, queues the kernel and returns without waiting.
 *
 * A number is accepted wherever its value fits, except a floating one for an integer. An array or typed pointer must
 * have the element type that the parameter's target is made of, and that target's alignment. */
KJIT_API kjit_status kjit_launch(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count);

/* Checks a value for kjit_kernel_member(kernel, index) as a launch would for a parameter, and stores it in `bytes`,
 * which are the `size` bytes of the struct parameter that holds the member. An array is stored as by kjit_array_data.
 */
KJIT_API kjit_status kjit_member_store(void *bytes, size_t size, const kjit_kernel *kernel, size_t index,
                                       const kjit_arg *value);

static inline kjit_status kjit_launch_by_value_(kjit_kernel *kernel, kjit_config config, const kjit_arg *args,
                                                size_t count) {
    return kjit_launch(kernel, &config, args, count);
}

#include "kjit_bundles.h"

/* ---- Specialising ---- */

/* Overrides the context's choice for this kernel. A module that is compiled with `check` is never specialised. */
KJIT_API kjit_status kjit_kernel_specialize(kjit_kernel *kernel, kjit_specialize mode);

typedef enum {
    KJIT_BIND_RECURRING = 0, /* a value is built into the code once it is seen to recur */
    KJIT_BIND_ALWAYS = 1,    /* from its first launch */
    KJIT_BIND_NEVER = 2
} kjit_binding;

/* For an integer parameter, for a member such as "job.n", or for all the integers in a struct. Launches still pass the
 * values. */
KJIT_API kjit_status kjit_kernel_bind(kjit_kernel *kernel, const char *parameter, kjit_binding binding);

/* Forces a schedule, such as "axes=0,1 tile=4,8 block=16,8", in place of the cost model's. kjit_kernel_explain numbers
 * the axes, and says why if the kernel cannot take it. NULL lets kjit choose again. */
KJIT_API kjit_status kjit_kernel_schedule(kjit_kernel *kernel, const char *schedule);

/* Compiles and loads the variants for this launch now, without launching: before a graph is captured, say. */
KJIT_API kjit_status kjit_kernel_prepare(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                                         size_t count);

static inline kjit_status kjit_prepare_by_value_(kjit_kernel *kernel, kjit_config config, const kjit_arg *args,
                                                 size_t count) {
    return kjit_kernel_prepare(kernel, &config, args, count);
}

/* Waits until nothing that the context's launches and graphs ask for is left to compile. The next launches then load
 * and time those variants. Raw pointers into one allocation take two such rounds: the first finds their footprints. */
KJIT_API kjit_status kjit_wait_for_variants(kjit_context *context);

/* The code of the variant for this launch, with its notes in kjit_output_info. Nothing is launched, and no memory is
 * read. On the CPU device it is the variant that an H100 would get, for `arch` or else sm_90. */
KJIT_API kjit_status kjit_kernel_emit(kjit_output **output, kjit_kernel *kernel, const kjit_config *config,
                                      const kjit_arg *args, size_t count, kjit_emit emit);

typedef struct {
    size_t size;
    unsigned compiled; /* the variants that are loaded, dropped ones too */
    unsigned pending; /* those being compiled, and one more while the latest launch's are still to be loaded or timed */
    uint64_t launches, specialized_launches;         /* while the mode was not off */
    double longest_load_ms;                          /* the most that loading a variant has held up a launch */
    uint64_t verified_launches, unverified_launches; /* those that agreed, and those that could not be compared */
} kjit_variant_counts;

/* The caller sets counts->size. */
KJIT_API kjit_status kjit_kernel_variants(kjit_variant_counts *counts, kjit_kernel *kernel);

/* Says what was done for each recurring launch and, where something was not, why. Like snprintf, it writes at most
 * `size` bytes and returns the length of the whole text. */
KJIT_API size_t kjit_kernel_explain(kjit_kernel *kernel, char *text, size_t size);

/* ---- Tuning ---- */

/* A name and the values to try for it. Where the name is a word of the kernel's name, as TILE is of "gemm<TILE>", the
 * value replaces it there. Otherwise it is defined as a macro. */
typedef struct {
    const char *name;
    const char *const *values;
    size_t value_count;
} kjit_knob;

/* One configuration. */
typedef struct {
    size_t number, total;      /* it counts from 1 */
    const char *const *values; /* one for each knob */
    kjit_module *module;       /* for setting variables; NULL if it did not compile */
    kjit_kernel *kernel;
    kjit_config config;
    double ms;
    const char *rejection; /* why it cannot be used, or NULL */
    bool is_remembered;    /* it was the best of an earlier search */
} kjit_trial;

typedef struct {
    size_t size;
    const char *path, *source; /* exactly one */
    const char *kernel;
    const kjit_compile_options *compile;
    const kjit_knob *knobs;
    size_t knob_count;
    /* Each is tried in place of the config's block. Default: that block or, for a kjit_cover with none, common ones. */
    const kjit_dim *blocks;
    size_t block_count;
    /* Called before a configuration runs, to fit trial->config to its values. Optional, as is `progress`. */
    void (*configure)(void *data, kjit_trial *trial);
    void (*progress)(void *data, const kjit_trial *trial);
    void *data;
    const char *const
        *outputs; /* the parameters to compare, where others are scratch; default: all that are not const */
    size_t output_count;
    /* Floats may differ from the reference by this much of the largest in their array. Default: 1e-4; negative: not at
     * all. */
    double tolerance;
    const char *problem; /* whatever else tells one problem from another, such as what `configure` depends on */
    bool retune;         /* search even if a result is remembered */
} kjit_tune_options;

typedef struct kjit_tuning kjit_tuning;

/* Tries every combination on the given arguments, which are restored after each run. The first one that runs is the
 * reference, and any whose output differs is rejected. The fastest is remembered for this device, source and problem
 * size. */
KJIT_API kjit_status kjit_tune(kjit_tuning **tuning, kjit_context *context, const kjit_tune_options *options,
                               const kjit_config *config, const kjit_arg *args, size_t count);
/* Its kernel and config are ready to launch, and belong to the tuning. */
KJIT_API const kjit_trial *kjit_tuning_best(const kjit_tuning *tuning);
KJIT_API void kjit_tuning_free(kjit_tuning *tuning);

#include "kjit_graphs.h"

#include "kjit_profile.h"

#ifdef __cplusplus
}
#endif

/* KJIT_LAUNCH(kernel, config, arguments...) is kjit_launch with up to 64 arguments, each tagged by its type: numbers,
 * complex ones, enums, arrays, device pointers, NULL and structs. It evaluates each once, and needs C11 or C++11.
 * KJIT_PREPARE is the same for kjit_kernel_prepare, and KJIT_UPDATE(graph, launch, config, arguments...) for
 * kjit_graph_update. */
#include "kjit_launch.h"

#endif
