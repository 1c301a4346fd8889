// Users keep these bytes, so each field is spelled out here, and nothing is shared with the cache's format. A change
// needs a new version, with this one still read.
#include "base/error.h"
#include "base/stamp.h"
#include "grammar/builtins.h"
#include "runtime/bundle/bundle.h"

#include <string.h>

#define MAGIC "kjitbndl"
// Version 2 adds the source's standard, and 3 the linked sources and the later options. A bundle is written in the
// oldest version that can hold it.
enum { FIRST_VERSION = 1, VERSION_WITH_STANDARD = 2, VERSION_WITH_LINKING = 3, VERSION = 3 };

typedef struct {
    char magic[8];
    uint64_t version;
    Hash checksum;
} Header;

#define SOURCE_NUMBERS(X) \
    X(is_file) X(cuda_version) X(lowering) X(fmad) X(max_registers) X(fast_math) X(line_info) X(allows_missing_includes)
#define KERNEL_NUMBERS(X) X(max_threads) X(may_wait) X(steps_back)
#define PARAMETER_NUMBERS(X) \
    X(kind) X(type) X(size) X(offset) X(target_size) X(target_alignment) X(target_is_const) X(rank)
#define VARIABLE_NUMBERS(X) X(size) X(is_constant) X(is_read_only)
#define WRITE(field) pack_number(out, (uint64_t)item->field);
#define READ(field) item.field = (__typeof__(item.field))unpack_number(in);

static void write_texts(Buffer *out, const NamedTextList *texts) {
    pack_number(out, texts->count);
    LIST_EACH (item, *texts) pack_string(out, item->name), pack_bytes(out, item->text);
}

static NamedText read_text(Reader *in) {
    const char *name = unpack_string(in);
    return (NamedText){name, unpack_bytes(in)};
}

static NamedTextList read_texts(Reader *in, Arena *arena) {
    NamedTextList texts = {0};
    for (uint32_t left = unpack_count(in); left; left--) LIST_ADD(arena, texts, read_text(in));
    return texts;
}

static void write_source(Buffer *out, const Request *item) {
    pack_string(out, item->source.name), pack_bytes(out, item->source.text);
    write_texts(out, &item->headers), write_texts(out, &item->files);
    pack_strings(out, item->include_dirs), pack_strings(out, item->defines), pack_strings(out, item->kernels);
    SOURCE_NUMBERS(WRITE)
}

static Request read_source(Reader *in, Arena *arena) {
    Request item = {.source = read_text(in), .sees_no_files = true, .directory = "/", .timeout_ms = DEFAULT_TIMEOUT_MS};
    item.headers = read_texts(in, arena), item.files = read_texts(in, arena);
    item.include_dirs = unpack_strings(in, arena), item.defines = unpack_strings(in, arena),
    item.kernels = unpack_strings(in, arena);
    SOURCE_NUMBERS(READ)
    return item;
}

#define OPTION_NUMBERS(X) X(ftz) X(prec_div) X(prec_sqrt) X(debug) X(is_native)

bool has_later_options(const Request *item) {
    return item->undefines.count || item->pre_includes.count || item->ptxas_options.count || item->ftz ||
           item->prec_div || item->prec_sqrt || item->debug || item->is_native;
}

static void write_later_options(Buffer *out, const Request *item) {
    pack_strings(out, item->undefines), pack_strings(out, item->pre_includes), pack_strings(out, item->ptxas_options);
    OPTION_NUMBERS(WRITE)
}

static Request read_later_options(Reader *in, Arena *arena, Request item) {
    item.undefines = unpack_strings(in, arena);
    item.pre_includes = unpack_strings(in, arena);
    item.ptxas_options = unpack_strings(in, arena);
    OPTION_NUMBERS(READ)
    return item;
}

static void write_linked(Buffer *out, const Request *request) {
    pack_number(out, request->linked.count);
    LIST_EACH (item, request->linked) {
        pack_string(out, item->source.name), pack_bytes(out, item->source.text);
        WRITE(is_file)
    }
}

static void read_linked(Reader *in, Arena *arena, Request *request) {
    for (uint32_t left = unpack_count(in); left; left--) {
        LinkedSource item = {.source = read_text(in)};
        READ(is_file)
        LIST_ADD(arena, request->linked, item);
    }
}

static void write_parameter(Buffer *out, const kjit_parameter_info *item) {
    pack_string(out, item->name), pack_string(out, item->type_name);
    PARAMETER_NUMBERS(WRITE)
}

static kjit_parameter_info read_parameter(Reader *in) {
    kjit_parameter_info item = {.name = unpack_string(in)};
    item.type_name = unpack_string(in);
    PARAMETER_NUMBERS(READ)
    return item;
}

// The first release takes any number but zero for a cooperative kernel, so the third needed no new version.
typedef enum { IGNORES_GRID, MAY_SYNCHRONISE_GRID, ONLY_READS_GRID } GridUse;

static GridUse grid_use(unsigned effects) {
    if (!(effects & EFFECT_COOPERATIVE)) return IGNORES_GRID;
    return effects & EFFECT_GRID_BARRIER ? MAY_SYNCHRONISE_GRID : ONLY_READS_GRID;
}

static void write_kernel(Buffer *out, const Signature *item) {
    pack_string(out, item->name), pack_string(out, item->symbol);
    pack_number(out, grid_use(item->effects));
    KERNEL_NUMBERS(WRITE)
    pack_number(out, item->parameters.count);
    LIST_EACH (parameter, item->parameters) write_parameter(out, parameter);
}

static Signature read_kernel(Reader *in, Arena *arena) {
    Signature item = {.name = unpack_string(in)};
    item.symbol = unpack_string(in);
    uint64_t use = unpack_number(in);
    if (use != IGNORES_GRID) item.effects = EFFECT_COOPERATIVE | (use == ONLY_READS_GRID ? 0 : EFFECT_GRID_BARRIER);
    KERNEL_NUMBERS(READ)
    for (uint32_t left = unpack_count(in); left; left--) LIST_ADD(arena, item.parameters, read_parameter(in));
    return item;
}

// What only the same build reads, since only that makes variants of this code.
static void write_private(Buffer *out, const Artifact *artifact) {
    Buffer bytes = {0};
    pack_bytes(&bytes, artifact->ir);
    LIST_EACH (kernel, artifact->kernels) {
        pack_number(&bytes, kernel->effects);
        facts_pack(kernel, &bytes);
    }
    pack_bytes(out, buffer_bytes(&bytes));
    out->failed |= bytes.failed;
    buffer_free(&bytes);
}

static bool read_private(Artifact *artifact, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    artifact->ir = unpack_bytes(&in);
    LIST_EACH (kernel, artifact->kernels) {
        kernel->effects = unpack_below(&in, UINT32_MAX);
        facts_unpack(kernel, &in, arena);
    }
    return !in.failed && in.at == in.end;
}

static void write_target(Buffer *out, const BundleTarget *target) {
    const Artifact *artifact = &target->artifact;
    pack_string(out, target->arch), pack_number(out, target->is_ptx), pack_number(out, (uint64_t)target->nvrtc_version);
    pack_bytes(out, artifact->code);
    write_private(out, artifact);
    pack_number(out, artifact->kernels.count);
    LIST_EACH (kernel, artifact->kernels) write_kernel(out, kernel);
    pack_number(out, artifact->variables.count);
    LIST_EACH (item, artifact->variables) {
        pack_string(out, item->name), pack_string(out, item->symbol);
        VARIABLE_NUMBERS(WRITE)
    }
}

static BundleTarget read_target(Reader *in, Arena *arena, bool is_own) {
    BundleTarget target = {.arch = unpack_string(in), .artifact.lanes = 1};
    Artifact *artifact = &target.artifact;
    target.is_ptx = unpack_number(in), target.nvrtc_version = (int)unpack_below(in, INT32_MAX);
    artifact->code = unpack_bytes(in);
    Bytes private = unpack_bytes(in);
    for (uint32_t left = unpack_count(in); left && !in->failed; left--)
        LIST_ADD(arena, artifact->kernels, read_kernel(in, arena));
    for (uint32_t left = unpack_count(in); left; left--) {
        Exported item = {.name = unpack_string(in)};
        item.symbol = unpack_string(in);
        VARIABLE_NUMBERS(READ)
        LIST_ADD(arena, artifact->variables, item);
    }
    if (is_own && !read_private(artifact, arena, private)) in->failed = true;
    return target;
}

void bundle_write(const Bundle *bundle, Buffer *bytes) {
    Header header = {.version = bundle->source.standard ? VERSION_WITH_STANDARD : FIRST_VERSION};
    if (bundle->source.linked.count || has_later_options(&bundle->source)) header.version = VERSION_WITH_LINKING;
    memcpy(header.magic, MAGIC, sizeof header.magic);
    buffer_add(bytes, &header, sizeof header);
    pack_string(bytes, bundle->stamp);
    write_source(bytes, &bundle->source);
    if (header.version >= VERSION_WITH_STANDARD) pack_number(bytes, bundle->source.standard);
    if (header.version >= VERSION_WITH_LINKING) write_linked(bytes, &bundle->source);
    if (header.version >= VERSION_WITH_LINKING) write_later_options(bytes, &bundle->source);
    pack_number(bytes, bundle->targets.count);
    LIST_EACH (target, bundle->targets) write_target(bytes, target);
    if (bytes->failed) return;
    header.checksum = hash_bytes((Bytes){bytes->data + sizeof header, bytes->size - sizeof header});
    memcpy(bytes->data, &header, sizeof header);
}

kjit_status bundle_read(Bundle *bundle, Arena *arena, Bytes bytes) {
    Header header = {0};
    memcpy(&header, bytes.data, bytes.size < sizeof header ? bytes.size : sizeof header);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return FAIL(KJIT_ERROR_ARGUMENT, "this is not a kjit bundle");
    if (header.version > VERSION)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "the bundle's format is version %llu, and kjit " KJIT_VERSION " reads up to %d; update kjit",
                    (unsigned long long)header.version, VERSION);
    Bytes body =
        bytes.size < sizeof header ? bytes_of("") : (Bytes){bytes.data + sizeof header, bytes.size - sizeof header};
    if (!header.version || !hash_equal(header.checksum, hash_bytes(body)))
        return FAIL(KJIT_ERROR_ARGUMENT, "the bundle is damaged or cut short: its checksum is wrong");
    Reader in = reader_of(body);
    *bundle = (Bundle){.stamp = unpack_string(&in)};
    bundle->source = read_source(&in, arena);
    if (header.version >= VERSION_WITH_STANDARD)
        bundle->source.standard = (kjit_standard)unpack_below(&in, KJIT_STANDARD_CXX20 + 1);
    if (header.version >= VERSION_WITH_LINKING) read_linked(&in, arena, &bundle->source);
    if (header.version >= VERSION_WITH_LINKING) bundle->source = read_later_options(&in, arena, bundle->source);
    for (uint32_t left = unpack_count(&in); left && !in.failed; left--)
        LIST_ADD(arena, bundle->targets, read_target(&in, arena, strcmp(bundle->stamp, build_stamp) == 0));
    LIST_EACH (target, bundle->targets) {
        target->artifact.is_native = bundle->source.is_native;
        target->artifact.why_no_variants = request_why_no_variants(&bundle->source);
    }
    return in.failed || in.at != in.end ? FAIL(KJIT_ERROR_ARGUMENT, "the bundle is damaged: its parts do not add up")
                                        : KJIT_OK;
}
