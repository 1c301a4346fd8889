#include "compiler/protocol/artifact.h"

#define PARAMETER_NUMBERS(X) \
    X(kind) X(type) X(size) X(offset) X(target_size) X(target_alignment) X(target_is_const) X(rank)

#define VARIABLE_NUMBERS(X) X(id) X(size) X(is_constant) X(is_read_only)
#define PACK_VARIABLE(field) pack_number(bytes, variable->field);
#define UNPACK_VARIABLE(field) variable.field = (__typeof__(variable.field))unpack_number(&in);

#define OWNERSHIP_NUMBERS(X) \
    X(strides[0]) X(strides[1]) X(strides[2]) X(counts[0]) X(counts[1]) X(counts[2]) X(first) X(width) X(period)
#define PACK_OWNERSHIP(field) pack_number(bytes, (uint64_t)footprint->ownership.field);
#define UNPACK_OWNERSHIP(field) footprint.ownership.field = (int64_t)unpack_number(&in);

#define CONDUCT_NUMBERS(X) X(is_known) X(read) X(written) X(fusion_class) X(has_variables) X(is_heavy)
#define PACK_CONDUCT(field) pack_number(bytes, artifact->conduct.field);
#define UNPACK_CONDUCT(field) artifact->conduct.field = unpack_number(&in);

static void pack_parameters(ParameterList list, uint32_t first, Buffer *bytes) {
    pack_number(bytes, list.count > first ? list.count - first : 0);
    for (uint32_t i = first; i < list.count; i++) {
        const kjit_parameter_info *parameter = &list.items[i];
        pack_string(bytes, parameter->name);
        pack_string(bytes, parameter->type_name);
#define PACK(field) pack_number(bytes, parameter->field);
        PARAMETER_NUMBERS(PACK)
    }
}

static void unpack_parameters(ParameterList *list, uint32_t most, Reader *in, Arena *arena) {
    for (uint32_t left = unpack_below(in, most + 1); left && !in->failed; left--) {
        kjit_parameter_info parameter = {.name = unpack_string(in)};
        parameter.type_name = unpack_string(in);
#define UNPACK(field) parameter.field = (__typeof__(parameter.field))unpack_number(in);
        PARAMETER_NUMBERS(UNPACK)
        LIST_ADD(arena, *list, parameter);
    }
}

void facts_pack(const Signature *kernel, Buffer *bytes) {
    pack_number(bytes, kernel->sizes);
    pack_parameters(kernel->members, 0, bytes);
    pack_parameters(kernel->facts, kernel->parameters.count, bytes);
}

void facts_unpack(Signature *kernel, Reader *in, Arena *arena) {
    uint32_t declared = kernel->parameters.count;
    kernel->sizes = unpack_number(in);
    unpack_parameters(&kernel->members, MAX_MEMBERS, in, arena);
    LIST_EACH (parameter, kernel->parameters) LIST_ADD(arena, kernel->facts, *parameter);
    unpack_parameters(&kernel->facts, declared < MAX_ASSUMED_PARAMETERS ? MAX_ASSUMED_PARAMETERS - declared : 0, in,
                      arena);
}

static void pack_signature(const Signature *kernel, Buffer *bytes) {
    pack_string(bytes, kernel->name);
    pack_string(bytes, kernel->symbol);
    pack_number(bytes, kernel->function);
    pack_number(bytes, kernel->effects);
    pack_number(bytes, kernel->features);
    pack_number(bytes, kernel->max_threads);
    pack_number(bytes, kernel->may_wait);
    pack_number(bytes, kernel->steps_back);
    pack_parameters(kernel->parameters, 0, bytes);
    facts_pack(kernel, bytes);
}

static void pack_check_site(const CheckSite *site, Buffer *bytes) {
    pack_string(bytes, site->place.file);
    pack_number(bytes, site->place.line);
    pack_number(bytes, site->place.column);
    pack_string(bytes, site->access);
}

void artifact_pack(const Artifact *artifact, Buffer *bytes) {
    pack_bytes(bytes, artifact->code);
    pack_number(bytes, (uint64_t)artifact->least_driver);
    pack_number(bytes, artifact->is_for_older_arch);
    pack_bytes(bytes, artifact->ir);
    pack_bytes(bytes, artifact->warnings);
    pack_number(bytes, artifact->checks);
    pack_number(bytes, artifact->is_native);
    pack_string(bytes, artifact->why_no_variants);
    pack_number(bytes, artifact->check_sites.count);
    LIST_EACH (site, artifact->check_sites) pack_check_site(site, bytes);
    pack_strings(bytes, artifact->check_objects);
    pack_number(bytes, artifact->lanes);
    pack_number(bytes, artifact->blocks);
    pack_number(bytes, artifact->threads);
    pack_number(bytes, artifact->footprints.count);
    LIST_EACH (footprint, artifact->footprints) {
        pack_number(bytes, footprint->is_known);
        pack_number(bytes, (uint64_t)footprint->start);
        pack_number(bytes, (uint64_t)footprint->end);
        OWNERSHIP_NUMBERS(PACK_OWNERSHIP)
    }
    CONDUCT_NUMBERS(PACK_CONDUCT)
    pack_strings(bytes, artifact->notes);
    pack_string(bytes, artifact->why_unrepeatable);
    pack_strings(bytes, artifact->includes);
    pack_number(bytes, artifact->kernels.count);
    LIST_EACH (kernel, artifact->kernels) pack_signature(kernel, bytes);
    pack_number(bytes, artifact->variables.count);
    LIST_EACH (variable, artifact->variables) {
        pack_string(bytes, variable->name);
        pack_string(bytes, variable->symbol);
        pack_string(bytes, variable->link);
        VARIABLE_NUMBERS(PACK_VARIABLE)
    }
}

// A launch writes its arguments where these say, so they are checked here.
static bool parameter_is_sound(const kjit_parameter_info *parameter) {
    if (parameter->size > MAX_PARAMETER_BYTES || parameter->offset > MAX_PARAMETER_BYTES - parameter->size)
        return false;
    if (!kjit_type_size(parameter->type) || !parameter->target_alignment) return false;
    if (parameter->kind == KJIT_PARAMETER_SCALAR) return parameter->size == kjit_type_size(parameter->type);
    return parameter->kind == KJIT_PARAMETER_STRUCT || parameter->kind == KJIT_PARAMETER_OPAQUE ||
           (parameter->kind == (parameter->rank ? KJIT_PARAMETER_ARRAY : KJIT_PARAMETER_POINTER) &&
            parameter->size == 8);
}

static bool signature_is_sound(const Signature *kernel) {
    uint32_t declared = kernel->parameters.count;
    LIST_EACH (member, kernel->members)
        if (!parameter_is_sound(member)) return false;
    for (uint32_t i = 0; i < kernel->facts.count; i++) {
        const kjit_parameter_info *fact = &kernel->facts.items[i];
        if (!parameter_is_sound(fact) || (i >= declared && !parameter_points(fact) && !is_integer_parameter(fact)))
            return false;
        if (fact->rank && (i >= declared || fact->rank > (declared - i - 1) / 2 || declared > MAX_EXPANDED_PARAMETERS))
            return false;
    }
    return true;
}

static Signature unpack_signature(Reader *in, Arena *arena) {
    Signature kernel = {.name = unpack_string(in)};
    kernel.symbol = unpack_string(in);
    kernel.function = unpack_below(in, UINT32_MAX);
    kernel.effects = unpack_below(in, UINT32_MAX);
    kernel.features = unpack_number(in);
    kernel.max_threads = unpack_below(in, UINT32_MAX);
    kernel.may_wait = unpack_number(in);
    kernel.steps_back = unpack_number(in);
    unpack_parameters(&kernel.parameters, MAX_PARAMETERS, in, arena);
    facts_unpack(&kernel, in, arena);
    if (!signature_is_sound(&kernel)) in->failed = true;
    return kernel;
}

static CheckSite unpack_check_site(Reader *in) {
    CheckSite site = {.place.file = unpack_string(in)};
    site.place.line = (unsigned)unpack_number(in);
    site.place.column = (unsigned)unpack_number(in);
    site.access = unpack_string(in);
    return site;
}

bool artifact_unpack(Artifact *artifact, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    *artifact = (Artifact){.code = unpack_bytes(&in)};
    artifact->least_driver = (int)unpack_below(&in, INT32_MAX);
    artifact->is_for_older_arch = unpack_number(&in);
    artifact->ir = unpack_bytes(&in);
    artifact->warnings = unpack_bytes(&in);
    artifact->checks = unpack_number(&in);
    artifact->is_native = unpack_number(&in);
    artifact->why_no_variants = unpack_string(&in);
    for (uint32_t left = unpack_count(&in); left && !in.failed; left--)
        LIST_ADD(arena, artifact->check_sites, unpack_check_site(&in));
    artifact->check_objects = unpack_strings(&in, arena);
    artifact->lanes = unpack_below(&in, WIDEST_ACCESS + 1);
    artifact->blocks = unpack_below(&in, UINT32_MAX);
    artifact->threads = unpack_below(&in, UINT32_MAX);
    for (uint32_t left = unpack_count(&in); left; left--) {
        Footprint footprint = {.is_known = unpack_number(&in)};
        footprint.start = (int64_t)unpack_number(&in);
        footprint.end = (int64_t)unpack_number(&in);
        OWNERSHIP_NUMBERS(UNPACK_OWNERSHIP)
        LIST_ADD(arena, artifact->footprints, footprint);
    }
    CONDUCT_NUMBERS(UNPACK_CONDUCT)
    artifact->notes = unpack_strings(&in, arena);
    artifact->why_unrepeatable = unpack_string(&in);
    artifact->includes = unpack_strings(&in, arena);
    for (uint32_t left = unpack_count(&in); left && !in.failed; left--)
        LIST_ADD(arena, artifact->kernels, unpack_signature(&in, arena));
    for (uint32_t left = unpack_count(&in); left; left--) {
        Exported variable = {.name = unpack_string(&in)};
        variable.symbol = unpack_string(&in);
        variable.link = unpack_string(&in);
        VARIABLE_NUMBERS(UNPACK_VARIABLE)
        LIST_ADD(arena, artifact->variables, variable);
    }
    return !in.failed && in.at == in.end;
}
