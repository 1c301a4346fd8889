#include "tests/harness.h"

#include <stdlib.h>

#define BUFFER(...) (&(kjit_buffer_options){.size = sizeof(kjit_buffer_options), __VA_ARGS__})
#define WRAP(...) (&(kjit_wrap_options){.size = sizeof(kjit_wrap_options), __VA_ARGS__})

static kjit_buffer *buffer_of(size_t bytes, const kjit_buffer_options *options) {
    kjit_buffer *buffer;
    OK(kjit_buffer_new(&buffer, device_context(), bytes, options));
    return buffer;
}

static kjit_array *ints_in(kjit_buffer *buffer, int64_t count) {
    kjit_array *array;
    OK(kjit_array_shaped(&array, NULL, KJIT_I32, 1, &count,
                         &(kjit_array_options){.size = sizeof(kjit_array_options), .buffer = buffer}));
    return array;
}

DEVICE_TEST(bytes_move_between_any_two_kinds_of_memory) {
    static const unsigned char pattern[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    kjit_stream *stream;
    OK(kjit_stream_new(&stream, device_context()));
    for (int round = 0; round < 45; round++) {
        kjit_memory_kind from_kind = 1 + round % 3, to_kind = 1 + round / 3 % 3;
        size_t width = (size_t)1 << round / 9, alignment = (size_t)256 << round % 11;
        kjit_buffer *from = buffer_of(96, BUFFER(.kind = from_kind)),
                    *to = buffer_of(80, BUFFER(.kind = to_kind, .alignment = alignment));
        const kjit_buffer_info *info = kjit_buffer_describe(to);
        ck_assert(info->bytes == 80 && info->kind == to_kind && info->context == device_context());
        unsigned char found[80], wanted[80] = {0};
        OK(kjit_buffer_write(to, 0, 80, wanted));
        OK(round % 2 ? kjit_buffer_fill_on(stream, from, 16, 64, pattern, width)
                     : kjit_buffer_fill(from, 16, 64, pattern, width));
        OK(round % 4 == 1 ? kjit_buffer_copy_on(stream, to, 3, from, 16, 64) : kjit_buffer_copy(to, 3, from, 16, 64));
        OK(kjit_buffer_read(to, 0, 80, found));
        for (size_t i = 0; i < 64; i++) wanted[3 + i] = pattern[i % width];
        SAME_BYTES(found, wanted, 80);
        ck_assert_uint_eq((uintptr_t)kjit_buffer_data(to) % alignment, 0);
        if (to_kind != KJIT_MEMORY_DEVICE) SAME_BYTES(kjit_buffer_data(to), wanted, 80);
        kjit_buffer_free(from), kjit_buffer_free(to);
    }
    kjit_stream_free(stream);
}

DEVICE_TEST(a_wrong_use_of_a_buffer_is_named) {
    kjit_buffer *buffer = buffer_of(64, NULL), *other;
    char host[8] = {0};
    FAILS(kjit_buffer_new(&other, device_context(), 8, BUFFER(.alignment = 48)), KJIT_ERROR_ARGUMENT, "power of two");
    FAILS(kjit_buffer_new(&other, device_context(), (size_t)-1, NULL), KJIT_ERROR_ARGUMENT, "negative");
    FAILS(kjit_buffer_new(&other, device_context(), 8, BUFFER(.kind = KJIT_MEMORY_PINNED, .is_stream_ordered = true)),
          KJIT_ERROR_ARGUMENT, "not pinned");
    FAILS(kjit_buffer_read(buffer, 60, 8, host), KJIT_ERROR_ARGUMENT,
          "8 bytes at offset 60 leave the buffer, which has 64");
    FAILS(kjit_buffer_write(buffer, SIZE_MAX, 8, host), KJIT_ERROR_ARGUMENT, "leave the buffer");
    FAILS(kjit_buffer_fill(buffer, 0, 6, host, 3), KJIT_ERROR_ARGUMENT, "pattern");
    FAILS(kjit_buffer_fill(buffer, 2, 8, host, 4), KJIT_ERROR_ARGUMENT, "pattern");
    FAILS(kjit_buffer_copy(buffer, 0, buffer, 8, 16), KJIT_ERROR_ARGUMENT, "overlap");
    kjit_buffer_free(buffer);
}

DEVICE_TEST(running_out_of_memory_gives_both_sizes_and_harms_nothing) {
    kjit_buffer *buffer;
    FAILS(kjit_buffer_new(&buffer, device_context(), (size_t)1 << 50, NULL), KJIT_ERROR_MEMORY,
          "1125899906842624 bytes were asked for");
    HAS(kjit_error_message(), "are free");
    FAILS(kjit_buffer_new(&buffer, device_context(), (size_t)1 << 50, BUFFER(.is_stream_ordered = true)),
          KJIT_ERROR_MEMORY, "are free");
    int found;
    OK(kjit_array_to_host(array_of(KJIT_I32, 1, &(int){7}), 1, &found));
    ck_assert_int_eq(found, 7);
}

#define SLOW_STORE                                                                                                    \
    "__global__ void k(volatile int *out, int value, int rounds) { for (int i = 0; i < rounds; i++) out[1] = out[1] " \
    "+ 1; *out = value; }"

static int slow_rounds(void) { return kjit_context_device(device_context())->kind == KJIT_DEVICE_GPU ? 20000 : 1; }

DEVICE_TEST(stream_ordered_memory_is_reused_only_after_its_work) {
    enum { ROUNDS = 8 };
    kjit_kernel *kernel = kernel_of(SLOW_STORE, "k");
    kjit_config config = kjit_grid(1, 1);
    kjit_stream *owner;
    kjit_pool *pool;
    kjit_buffer *results = buffer_of(ROUNDS * sizeof(int), NULL);
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(kjit_stream_new(&owner, device_context()));
    OK(kjit_pool_new(&pool, device_context()));
    for (int round = 0; round < ROUNDS; round++) {
        kjit_buffer *buffer =
            buffer_of(8, BUFFER(.is_stream_ordered = true, .stream = owner, .pool = round < ROUNDS / 2 ? NULL : pool));
        if (round == ROUNDS - 1) kjit_pool_free(pool);
        kjit_array *array = ints_in(buffer, 2);
        OK(kjit_buffer_fill_on(owner, buffer, 0, 8, "", 1));
        OK(kjit_stream_fork(owner, &config.stream, 1));
        OK(KJIT_LAUNCH(kernel, config, array, 100 + round, slow_rounds()));
        OK(kjit_buffer_copy_on(config.stream, results, round * sizeof(int), buffer, 0, sizeof(int)));
        kjit_array_free(array);
        kjit_buffer_free_on(owner, buffer);
    }
    int found[ROUNDS];
    OK(kjit_buffer_read(results, 0, sizeof found, found));
    for (int round = 0; round < ROUNDS; round++) ck_assert_int_eq(found[round], 100 + round);
    kjit_buffer_free(results);
    kjit_stream_free(owner), kjit_stream_free(config.stream);
}

// The library loads its driver once, so this runs in a process that has not yet.
TEST(a_device_without_pools_says_so) {
    const char *program =
        write_text("pools.c", "#include <kjit.h>\n#include <stdio.h>\n"
                              "int main(void) { kjit_context *c; kjit_pool *p; kjit_buffer *b; kjit_open(&c, NULL);\n"
                              "kjit_buffer_options o = {.size = sizeof o, .is_stream_ordered = true};\n"
                              "printf(\"%d %d \", kjit_pool_new(&p, c), kjit_buffer_new(&b, c, 8, &o));\n"
                              "puts(kjit_error_message()); kjit_close(c); }\n");
    const char *sanitizers = strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "";
    SUCCEEDS(shell("cc %s -Iinclude %s -o %s/pools -L%s -lkjit -Wl,-rpath,%s", sanitizers, program, scratch_dir,
                   build_dir, build_dir));
    HAS(SUCCEEDS(shell("FAKE_POOLS=0 KJIT_DEVICE=gpu LD_LIBRARY_PATH=%s/fake %s/pools", build_dir, scratch_dir)),
        "5 5 stream-ordered allocation needs memory pools");
}

typedef struct {
    int releases, seen;
    const volatile int *memory;
} Owner;

static void release_owner(void *data) {
    Owner *owner = data;
    owner->releases++;
    owner->seen = owner->memory ? *owner->memory : 0;
}

DEVICE_TEST(an_owner_is_released_once_after_its_last_view_and_its_work) {
    kjit_buffer *real = buffer_of(16, BUFFER(.kind = KJIT_MEMORY_PINNED)), *wrapped;
    Owner owner = {.memory = memset(kjit_buffer_data(real), 0, 16)};
    OK(kjit_buffer_wrap(&wrapped, device_context(), kjit_buffer_data(real), 16,
                        WRAP(.release = release_owner, .owner = &owner)));
    kjit_array *array = ints_in(wrapped, 4), *view;
    OK(kjit_array_slice(&view, array, 0, 2));
    kjit_buffer_free(wrapped), kjit_array_free(array);
    kjit_config config = kjit_grid(1, 1);
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(KJIT_LAUNCH(kernel_of(SLOW_STORE, "k"), config, view, 42, slow_rounds()));
    kjit_stream_free(config.stream);
    ck_assert_int_eq(owner.releases, 0);
    kjit_array_free(view);
    ck_assert(owner.releases == 1 && owner.seen == 42);
    kjit_buffer_free(real);
}

GPU_TEST(memory_of_the_wrong_kind_is_wrapped_only_as_a_copy) {
    kjit_buffer *managed = buffer_of(4, BUFFER(.kind = KJIT_MEMORY_MANAGED)), *wrapped;
    int *pointer = kjit_buffer_data(managed), found, plain = 9;
    Owner owner = {0};
    *pointer = 5;
    FAILS(kjit_buffer_wrap(&wrapped, device_context(), pointer, 4,
                           WRAP(.kind = KJIT_MEMORY_DEVICE, .release = release_owner, .owner = &owner)),
          KJIT_ERROR_ARGUMENT, "to managed memory, not to device memory");
    FAILS(kjit_buffer_wrap(&wrapped, device_context(), &plain, 4, NULL), KJIT_ERROR_ARGUMENT, "plain host memory");
    FAILS(kjit_buffer_wrap(&wrapped, NULL, &plain, 4, NULL), KJIT_ERROR_ARGUMENT, "cannot be discovered");
    FAILS(kjit_buffer_wrap(&wrapped, NULL, pointer, 1 << 30, NULL), KJIT_ERROR_ARGUMENT, "leave their buffer");
    ck_assert_int_eq(owner.releases, 0);
    OK(kjit_buffer_wrap(&wrapped, device_context(), pointer, 4,
                        WRAP(.kind = KJIT_MEMORY_DEVICE, .copies = true, .release = release_owner, .owner = &owner)));
    *pointer = 6;
    OK(kjit_buffer_read(wrapped, 0, 4, &found));
    kjit_buffer_free(wrapped);
    ck_assert(found == 5 && owner.releases == 1);

    OK(kjit_buffer_wrap(&wrapped, NULL, pointer, 4, NULL));
    const kjit_buffer_info *info = kjit_buffer_describe(wrapped);
    ck_assert(info->kind == KJIT_MEMORY_MANAGED && kjit_context_device(info->context)->kind == KJIT_DEVICE_GPU);
    kjit_buffer_free(wrapped), kjit_buffer_free(managed);
}

CPU_TEST(a_kernel_reaches_wrapped_host_memory_and_no_further) {
    int host[4] = {0};
    kjit_buffer *wrapped;
    OK(kjit_buffer_wrap(&wrapped, device_context(), host, 2 * sizeof(int), NULL));
    kjit_kernel *kernel = kernel_of("__global__ void k(int *a, int i) { a[i] = 7; }", "k");
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), host, 1));
    ck_assert_int_eq(KJIT_LAUNCH(kernel, kjit_grid(1, 1), host, 2), KJIT_ERROR_FAULT);
    kjit_buffer_free(wrapped);
    ck_assert_int_ne(KJIT_LAUNCH(kernel, kjit_grid(1, 1), host, 0), KJIT_OK);
    SAME_BYTES(host, ((int[]){0, 7, 0, 0}), sizeof host);
}
