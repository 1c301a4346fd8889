// A knob may choose what is included, so each combination has to be parsed. The answer goes in the
// disk cache, which drops it when one of the files changes, as it would a kernel.
#include "runtime/tune/includes.h"

#include "base/error.h"
#include "runtime/cache/cache.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/linking.h"
#include "runtime/tune/knobs.h"

#include <string.h>

typedef struct {
    kjit_context *context;
    const kjit_tune_options *options;
    Bytes source;
    Request request; // with no knob applied
    Arena *arena;
    size_t combination;
    uint32_t source_index;
    DependencySet dependencies;
    bool is_uncacheable;
    Hash hash;
} Scan;

static kjit_status parse_combination(kjit_output *scratch, void *data) {
    Scan *scan = data;
    Combination combination = combination_at(&scratch->arena, scan->options, scan->combination);
    Request request = scan->request;
    request.defines = combination.defines;
    request.kernels = (StringList){&combination.kernel, 1, 1};
    if (request.linked.count) request = object_request(&request, scan->source_index);
    Reply reply = {.is_uncacheable = true};
    kjit_status status = compile_in_helper(scratch, scan->context, &request, &reply);
    if (status != KJIT_OK && status != KJIT_ERROR_COMPILE) return status;
    scan->is_uncacheable |= reply.is_uncacheable;
    // Running out of memory must free this scratch too.
    jmp_buf *outer = scan->arena->out_of_memory;
    scan->arena->out_of_memory = scratch->arena.out_of_memory;
    LIST_EACH (dependency, reply.dependencies) {
        dependency_record(&scan->dependencies, scan->arena, *dependency);
        if (dependency->kind != DEPENDENCY_READ) continue;
        Hash parts[] = {scan->hash, {.low = scan->combination}, dependency->content};
        scan->hash = hash_bytes(KEY_OF(parts));
    }
    scan->arena->out_of_memory = outer;
    return KJIT_OK;
}

// Returns false if the answer must go without the cache.
static bool key_of(const Scan *scan, Hash *key) {
    const kjit_tune_options *options = scan->options;
    if (options->compile->no_cache || !cache_key(scan->context, &scan->request, key)) return false;
    Buffer material = {0};
    pack_hash(&material, *key);
    pack_string(&material, options->kernel);
    for (size_t i = 0; i < options->knob_count; i++) {
        const kjit_knob *knob = &options->knobs[i];
        pack_string(&material, knob->name);
        pack_number(&material, knob->value_count);
        for (size_t j = 0; j < knob->value_count; j++) pack_string(&material, knob->values[j]);
    }
    bool is_whole = !material.failed;
    *key = hash_bytes(buffer_bytes(&material));
    buffer_free(&material);
    return is_whole;
}

static kjit_status scan_combinations(kjit_output *scratch, void *data) {
    Scan *scan = data;
    kjit_context *context = scan->context;
    const kjit_tune_options *options = scan->options;
    // Neither goal runs NVRTC, and each has the macros that the device's code will.
    Goal goal = context->device->info.kind == KJIT_DEVICE_CPU ? GOAL_INTERPRET : GOAL_IR;
    // Only NVRTC knows what a native source includes.
    if (options->compile->native && goal == GOAL_IR) goal = GOAL_PTX;
    scan->arena = &scratch->arena;
    TRY(make_request(&scan->request, scan->arena, context, goal, options->compile));
    set_source(&scan->request, scan->arena, options->path, scan->source);
    TRY(read_linked_sources(&scan->request, scratch, options->compile));

    Hash key;
    Bytes known;
    bool may_cache = key_of(scan, &key);
    if (may_cache && cache_lookup(context, key, &scratch->storage, &known) && known.size == sizeof scan->hash) {
        memcpy(&scan->hash, known.data, known.size);
        return KJIT_OK;
    }
    TRY(toolchain_require(context->toolchain, goal != GOAL_INTERPRET));
    LIST_EACH (linked, scan->request.linked) {
        Hash parts[] = {scan->hash, hash_bytes(linked->source.text)};
        scan->hash = hash_bytes(KEY_OF(parts));
    }
    for (; scan->combination < combination_count(options); scan->combination++)
        for (scan->source_index = 0; scan->source_index <= scan->request.linked.count; scan->source_index++)
            TRY(output_make(NULL, parse_combination, scan));
    Reply answer = {.artifact = KEY_OF(scan->hash),
                    .dependencies = scan->dependencies.list,
                    .is_uncacheable = scan->is_uncacheable || scan->dependencies.has_changed};
    if (may_cache) cache_store(context, key, &answer);
    return KJIT_OK;
}

kjit_status hash_includes(Hash *hash, kjit_context *context, const kjit_tune_options *options, Bytes source) {
    Scan scan = {.context = context, .options = options, .source = source};
    TRY(output_make(NULL, scan_combinations, &scan));
    *hash = scan.hash;
    return KJIT_OK;
}
