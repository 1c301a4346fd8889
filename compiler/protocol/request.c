#include "compiler/protocol/request.h"

#include "base/map.h"

static bool is_on(kjit_switch chosen, bool by_default) { return chosen ? chosen == KJIT_SWITCH_ON : by_default; }

Precision request_precision(const Request *request) {
    bool is_fast = request->fast_math;
    return (Precision){.fast_math = is_fast,
                       .ftz = is_on(request->ftz, is_fast),
                       .prec_div = is_on(request->prec_div, !is_fast),
                       .prec_sqrt = is_on(request->prec_sqrt, !is_fast)};
}

const char *request_why_no_variants(const Request *request) {
    Precision precision = request_precision(request);
    if (request->is_native) return "it is native";
    if (request->debug) return "it is compiled for a debugger";
    // NVRTC folds constants exactly, so binding a value could change the bits. Only fast maths allows that.
    if (!precision.fast_math && (precision.ftz || !precision.prec_div || !precision.prec_sqrt))
        return "with ftz, or without prec-div or prec-sqrt, a variant might give other bits";
    return "";
}

static void pack_named(Buffer *bytes, NamedText text) {
    pack_string(bytes, text.name);
    pack_bytes(bytes, text.text);
}

static NamedText unpack_named(Reader *in) {
    const char *name = unpack_string(in);
    return (NamedText){name, unpack_bytes(in)};
}

static void pack_fused(Buffer *bytes, const FusedKernel *fused) {
    pack_named(bytes, (NamedText){fused->kernel, fused->ir});
    pack_bytes(bytes, (Bytes){(const char *)fused->slots, fused->slot_count});
}

static FusedKernel unpack_fused(Reader *in) {
    NamedText named = unpack_named(in);
    Bytes slots = unpack_bytes(in);
    if (slots.size > MAX_ASSUMED_PARAMETERS) in->failed = true;
    return (FusedKernel){named.name, named.text, (const uint8_t *)slots.data, (uint32_t)slots.size};
}

static void pack_linking(Buffer *bytes, const Request *request) {
    pack_number(bytes, request->linked.count);
    LIST_EACH (linked, request->linked) {
        pack_named(bytes, linked->source);
        pack_number(bytes, linked->is_file);
    }
    pack_number(bytes, request->is_object);
    pack_number(bytes, request->objects.count);
    LIST_EACH (object, request->objects) pack_named(bytes, *object);
}

static void unpack_linking(Reader *in, Arena *arena, Request *request) {
    for (uint32_t left = unpack_count(in); left; left--) {
        LinkedSource linked = {.source = unpack_named(in)};
        linked.is_file = unpack_number(in);
        LIST_ADD(arena, request->linked, linked);
    }
    request->is_object = unpack_number(in);
    for (uint32_t left = unpack_count(in); left; left--) LIST_ADD(arena, request->objects, unpack_named(in));
}

// clang-format off
#define NUMBERS(X)                                                                                          \
    X(goal) X(prefers_ptx) X(is_file) X(sees_no_files) X(cuda_version) X(lowering) X(fmad) X(max_registers) \
    X(fast_math) X(line_info) X(checks) X(allows_missing_includes) X(is_instance) X(spelled_instances)   \
    X(standard) X(ftz) X(prec_div) X(prec_sqrt) X(debug) X(is_native)
// clang-format on
#define NUMBERS_OUTSIDE_KEY(X) X(arch_is_device) X(driver_version) X(timeout_ms)

void request_pack_key(const Request *request, Buffer *bytes) {
    pack_named(bytes, request->source);
    pack_strings(bytes, request->include_dirs);
    pack_strings(bytes, request->defines);
    pack_strings(bytes, request->kernels);
    pack_strings(bytes, request->undefines);
    pack_strings(bytes, request->pre_includes);
    pack_strings(bytes, request->ptxas_options);
    pack_number(bytes, request->headers.count);
    LIST_EACH (header, request->headers) pack_named(bytes, *header);
    pack_number(bytes, request->files.count);
    LIST_EACH (file, request->files) pack_named(bytes, *file);
    pack_string(bytes, request->arch);
    pack_string(bytes, request->prefix);
    pack_bytes(bytes, request->assumptions ? KEY_OF(*request->assumptions) : bytes_of(""));
    pack_bytes(bytes, request->ir);
    pack_number(bytes, request->fused.count);
    LIST_EACH (fused, request->fused) pack_fused(bytes, fused);
    pack_linking(bytes, request);
#define PACK(field) pack_number(bytes, (uint64_t)request->field);
    NUMBERS(PACK)
}

void request_pack(const Request *request, Buffer *bytes) {
    request_pack_key(request, bytes);
    pack_string(bytes, request->directory);
    pack_string(bytes, request->precompiled);
    NUMBERS_OUTSIDE_KEY(PACK)
}

bool request_unpack(Request *request, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    *request = (Request){.source = unpack_named(&in)};
    request->include_dirs = unpack_strings(&in, arena);
    request->defines = unpack_strings(&in, arena);
    request->kernels = unpack_strings(&in, arena);
    request->undefines = unpack_strings(&in, arena);
    request->pre_includes = unpack_strings(&in, arena);
    request->ptxas_options = unpack_strings(&in, arena);
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->headers, unpack_named(&in));
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->files, unpack_named(&in));
    request->arch = unpack_string(&in);
    request->prefix = unpack_string(&in);
    Bytes assumptions = unpack_bytes(&in);
    if (assumptions.size == sizeof(Assumptions))
        request->assumptions = (const Assumptions *)arena_copy(arena, assumptions.data, assumptions.size);
    request->ir = unpack_bytes(&in);
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->fused, unpack_fused(&in));
    unpack_linking(&in, arena, request);
#define UNPACK(field) request->field = (__typeof__(request->field))unpack_number(&in);
    NUMBERS(UNPACK)
    request->directory = unpack_string(&in);
    request->precompiled = unpack_string(&in);
    NUMBERS_OUTSIDE_KEY(UNPACK)
    return !in.failed && request->goal < GOAL_COUNT;
}
