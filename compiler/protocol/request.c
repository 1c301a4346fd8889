#include "compiler/protocol/request.h"

#include "base/map.h"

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

// clang-format off
#define NUMBERS(X)                                                                                          \
    X(goal) X(prefers_ptx) X(is_file) X(sees_no_files) X(cuda_version) X(lowering) X(fmad) X(max_registers) \
    X(fast_math) X(line_info) X(checks) X(allows_missing_includes) X(is_instance) X(spelled_instances)   \
    X(standard)
// clang-format on
#define NUMBERS_OUTSIDE_KEY(X) X(arch_is_device) X(driver_version) X(timeout_ms)

void request_pack_key(const Request *request, Buffer *bytes) {
    pack_named(bytes, request->source);
    pack_strings(bytes, request->include_dirs);
    pack_strings(bytes, request->defines);
    pack_strings(bytes, request->kernels);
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
#define PACK(field) pack_number(bytes, (uint64_t)request->field);
    NUMBERS(PACK)
}

void request_pack(const Request *request, Buffer *bytes) {
    request_pack_key(request, bytes);
    pack_string(bytes, request->directory);
    NUMBERS_OUTSIDE_KEY(PACK)
}

bool request_unpack(Request *request, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    *request = (Request){.source = unpack_named(&in)};
    request->include_dirs = unpack_strings(&in, arena);
    request->defines = unpack_strings(&in, arena);
    request->kernels = unpack_strings(&in, arena);
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->headers, unpack_named(&in));
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->files, unpack_named(&in));
    request->arch = unpack_string(&in);
    request->prefix = unpack_string(&in);
    Bytes assumptions = unpack_bytes(&in);
    if (assumptions.size == sizeof(Assumptions))
        request->assumptions = (const Assumptions *)arena_copy(arena, assumptions.data, assumptions.size);
    request->ir = unpack_bytes(&in);
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, request->fused, unpack_fused(&in));
#define UNPACK(field) request->field = (__typeof__(request->field))unpack_number(&in);
    NUMBERS(UNPACK)
    request->directory = unpack_string(&in);
    NUMBERS_OUTSIDE_KEY(UNPACK)
    return !in.failed && request->goal < GOAL_COUNT;
}
