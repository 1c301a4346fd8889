// Which candidate won a trial, kept in the cache for that GPU, so that the next process and `eager` start with it.
#include "runtime/cache/cache.h"
#include "runtime/launch/variants/specialiser.h"

#include <string.h>

typedef struct {
    int32_t winner;
    float gain;
} Verdict;

// Launches whose grid is not bound are timed only roughly, so they leave no verdict.
static bool verdict_key(const Specialiser *s, const Assumptions *assumptions, Hash *key) {
    const kjit_kernel *kernel = s->kernel;
    const kjit_device_info *device = &kernel->device->info;
    if (device->kind != KJIT_DEVICE_GPU || kernel->module->first->output->no_cache) return false;
    if (!assumptions->grid[0] || assumptions->schedule) return false;
    Assumptions wanted = {0};
    memcpy(&wanted, assumptions, s->key_size);
    Buffer material = {0};
    bool is_whole = variant_request(&material, kernel, &wanted, GOAL_LOAD) == KJIT_OK;
    pack_string(&material, device->name);
    pack_hash(&material, kernel->module->context->compiler_identity);
    is_whole &= !material.failed;
    *key = hash_bytes(buffer_bytes(&material));
    buffer_free(&material);
    return is_whole && !cache_folder_objection(kernel->module->context->cache);
}

void verdict_store(const Specialiser *s, const Assumptions *assumptions, int winner, float gain) {
    Hash key;
    Verdict verdict = {winner, gain};
    if (verdict_key(s, assumptions, &key))
        cache_store(s->kernel->module->context, key, &(Reply){.artifact = {(const char *)&verdict, sizeof verdict}});
}

void verdict_recall(const Specialiser *s, Tuple *tuple, const Assumptions *assumptions) {
    Hash key;
    Buffer storage = {0};
    Bytes stored;
    Verdict verdict = {0};
    tuple->has_verdict = verdict_key(s, assumptions, &key) &&
                         cache_lookup(s->kernel->module->context, key, &storage, &stored) &&
                         stored.size == sizeof verdict;
    if (tuple->has_verdict) memcpy(&verdict, stored.data, sizeof verdict);
    tuple->gain = verdict.gain;
    for (int candidate = GENERAL + 1; tuple->has_verdict && candidate < CANDIDATES; candidate++)
        tuple->is_dropped[candidate] = candidate != verdict.winner;
    buffer_free(&storage);
}
