// libFuzzer's target for the readers that kjit has of its own. $FUZZ_READER picks one.
#include "cli/npy.h"
#include "compiler/ir/serialise.h"
#include "compiler/protocol/artifact.h"
#include "runtime/bundle/bundle.h"
#include "runtime/cache/cache.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

static kjit_context *context;

// The seeds are the cache's files, whose header no mutation would get past.
static Bytes without_header(Bytes file) {
    size_t header = cache_file_size((Bytes){0});
    return file.size < header ? file : (Bytes){file.data + header, file.size - header};
}

static void read_artifact(Bytes packed) {
    Arena arena = {0};
    Artifact artifact;
    Buffer warnings = {0};
    if (artifact_unpack(&artifact, &arena, packed)) {
        module_unpack(&arena, artifact.ir);
        diagnostics_print(&warnings, artifact.warnings);
    }
    buffer_free(&warnings);
    arena_free(&arena);
}

static void read_ir(Bytes input) {
    Reader in = reader_of(without_header(input));
    unpack_number(&in), unpack_hash(&in);
    read_artifact(unpack_bytes(&in));
}

static void read_entry(Bytes input) {
    Buffer storage = {0};
    Bytes packed;
    if (cache_file_write(context->cache, (Hash){0}, without_header(input)) != 0) abort();
    if (cache_lookup(context, (Hash){0}, &storage, &packed)) read_artifact(packed);
    buffer_free(&storage);
}

// The checksum is put right, and each target is then checked as loading it would.
static void read_bundle(Bytes input) {
    enum { CHECKSUM = 16, BODY = 32 };
    Arena arena = {0};
    Bundle bundle = {0};
    char *file = malloc(input.size);
    memcpy(file, input.data, input.size);
    if (input.size >= BODY)
        memcpy(file + CHECKSUM, (Hash[]){hash_bytes((Bytes){file + BODY, input.size - BODY})}, sizeof(Hash));
    if (bundle_read(&bundle, &arena, (Bytes){file, input.size}) != KJIT_OK) bundle.targets.count = 0;
    LIST_EACH (target, bundle.targets) {
        Buffer packed = {0};
        artifact_pack(&target->artifact, &packed);
        read_artifact(buffer_bytes(&packed));
        buffer_free(&packed);
    }
    free(file);
    arena_free(&arena);
}

static void read_npy(Bytes input) {
    HostArray array;
    char problem[NPY_PROBLEM_SIZE];
    if (npy_read(input, &array, problem)) free(array.data);
}

// What is accepted must lie in its buffer, so copying it out is safe.
static void read_descriptor(Bytes input) {
    static char memory[256], copy[4096];
    struct {
        uint8_t version, rank, stride_count, offset;
        char typestr[4];
        int64_t shape[4], strides[4];
    } given = {3, 2, 2, 64, "<i4", {2, 3, 1, 1}, {-12, 4}};
    for (size_t i = 0; i < input.size && i < sizeof given; i++)
        ((unsigned char *)&given)[i] ^= (unsigned char)input.data[i];
    given.typestr[3] = '\0';
    kjit_array_interface interface = {.size = sizeof interface,
                                      .version = given.version,
                                      .data = memory + given.offset,
                                      .typestr = given.typestr,
                                      .shape = given.shape,
                                      .rank = given.rank % 5,
                                      .strides = given.stride_count ? given.strides : NULL,
                                      .stride_count = given.stride_count % 5,
                                      .buffer = memory,
                                      .buffer_bytes = sizeof memory};
    DLManagedTensor tensor = {
        .dl_tensor = {
            memory, {kDLCPU, 0}, given.rank % 5, {given.version % 8, given.offset, 1}, given.shape, given.strides, 0}};
    kjit_array *array;
    if (kjit_array_from_interface(&array, context, &interface, NULL) == KJIT_OK &&
        kjit_array_count(array) <= sizeof copy / 16 &&
        kjit_array_to_host(array, kjit_array_count(array), copy) != KJIT_OK)
        abort();
    kjit_array_free(array);
    kjit_array_from_dlpack_legacy(&array, context, &tensor);
    kjit_array_free(array);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *name;
        void (*read)(Bytes input);
    } readers[] = {{"ir", read_ir},
                   {"entry", read_entry},
                   {"bundle", read_bundle},
                   {"npy", read_npy},
                   {"descriptor", read_descriptor}};
    const char *chosen = getenv("FUZZ_READER");
    if (!context && kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "cpu"}) != KJIT_OK)
        abort();
    for (size_t i = 0; chosen && i < COUNT_OF(readers); i++)
        if (strcmp(chosen, readers[i].name) == 0) return readers[i].read((Bytes){(const char *)data, size}), 0;
    abort();
}
