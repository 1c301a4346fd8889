// Arrays that cover several of the driver's ranges.
#include "tests/real_driver.h"

#include <sys/mman.h>

#define PIECE ((size_t)2 << 20)
#define INTS (PIECE / sizeof(int))

// x[at] is y[0], which a variant that takes them to be apart would read too early.
// The goto keeps it from having footprints, so that the driver is asked about its pointers.
#define TWICE "__global__ void k(const int *x, int *y, int at) { goto on; on: y[0] = 1; y[0] += x[at] + 1; }"

static void map_piece(char *address) {
    enum { PINNED = 1, ON_DEVICE = 1, READ_AND_WRITE = 3 };
    int properties[8] = {PINNED, 0, ON_DEVICE}, access[] = {ON_DEVICE, 0, READ_AND_WRITE};
    uint64_t memory;
    CU(cuMemCreate, &memory, PIECE, properties, 0ULL);
    CU(cuMemMap, address, PIECE, (size_t)0, memory, 0ULL);
    CU(cuMemSetAccess, address, PIECE, access, (size_t)1);
    CU(cuMemRelease, memory);
}

static char *reserve(size_t bytes, char *wanted) {
    char *address;
    CU(cuMemAddressReserve, &address, bytes, (size_t)0, wanted, 0ULL);
    ck_assert(!wanted || address == wanted);
    return address;
}

// Each of these gives two adjacent pieces.
static char *in_two_reservations(void) {
    char *room = reserve(64 * PIECE, NULL);
    CU(cuMemAddressFree, room, 64 * PIECE);
    reserve(16 * PIECE, room);
    char *seam = reserve(16 * PIECE, room + 16 * PIECE);
    map_piece(seam - PIECE);
    map_piece(seam);
    return seam - PIECE;
}

static char *in_one_reservation(void) {
    char *start = reserve(4 * PIECE, NULL);
    map_piece(start);
    map_piece(start + PIECE);
    return start;
}

static char *in_two_registrations(void) {
    char *start = mmap(NULL, 3 * PIECE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CU(cuMemHostRegister_v2, start, PIECE, 0);
    CU(cuMemHostRegister_v2, start + PIECE, PIECE, 0);
    return start;
}

static char *in_a_pool(void) {
    char *start;
    CU(cuMemAllocAsync, &start, 2 * PIECE, NULL);
    return start;
}

static char *(*const makers[])(void) = {in_two_reservations, in_one_reservation, in_two_registrations, in_a_pool};

static int *two_pieces(void) {
    use_primary_context();
    return (int *)makers[test_round]();
}

static kjit_buffer *wrapped(void *memory, size_t bytes) {
    kjit_buffer *buffer;
    OK(kjit_buffer_wrap(&buffer, device_context(), memory, bytes, NULL));
    return buffer;
}

static const char *launch_eagerly(const int *x, int *y, int at) {
    static char explanation[2048];
    kjit_kernel *kernel = kernel_of(TWICE, "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, at));
    kjit_kernel_explain(kernel, explanation, sizeof explanation);
    return explanation;
}

TEST_ROUNDS(pointers_into_two_pieces_of_an_array_may_overlap, NEEDS_GPU, NULL, COUNT_OF(makers)) {
    int *array = two_pieces(), found;
    kjit_buffer *buffer = wrapped(array, 2 * PIECE);
    OK(kjit_buffer_fill(buffer, 0, 2 * PIECE, "", 1));
    HAS(launch_eagerly(array, array + INTS + 8, INTS + 8), "`y` may overlap `x`");
    OK(kjit_buffer_read(buffer, PIECE + 8 * sizeof(int), sizeof found, &found));
    ck_assert_int_eq(found, 3);
    kjit_buffer_free(buffer);
}

CPU_TEST(pointers_into_two_wrapped_halves_of_an_array_may_overlap) {
    static int array[512];
    kjit_buffer *low = wrapped(array, sizeof array / 2), *high = wrapped(array + 256, sizeof array / 2);
    HAS(launch_eagerly(array, array + 400, 400), "`y` may overlap `x`");
    ck_assert_int_eq(array[400], 3);
    kjit_buffer_free(low);
    kjit_buffer_free(high);
}

GPU_TEST(the_end_of_an_allocation_meets_it_whichever_parameter_it_is) {
    enum { COUNT = 128 };
    int *low = kjit_array_data(array_of(KJIT_I32, COUNT, NULL)),
        *high = kjit_array_data(array_of(KJIT_I32, COUNT, NULL));
    ck_assert_ptr_eq(low + COUNT, high);
    HAS(launch_eagerly(high, low, -COUNT), "`y` may overlap `x`");
    HAS(launch_eagerly(low, high, 0), "    restrict: `x`\n");
    HAS(launch_eagerly(low + 1, high, -1), "`y` may overlap `x`");
}

GPU_TEST(allocations_from_a_pool_and_managed_ones_are_apart) {
    int *managed;
    use_primary_context();
    CU(cuMemAllocManaged, &managed, sizeof(int), 1);
    HAS(launch_eagerly((int *)in_a_pool(), (int *)in_a_pool(), 0), "    restrict: `x`\n");
    HAS(launch_eagerly(managed, (int *)in_a_pool(), 0), "    restrict: `x`\n");
    OK(kjit_synchronize(device_context()));
}

TEST_ROUNDS(pieces_are_wrapped_filled_and_copied_whole, NEEDS_GPU, NULL, COUNT_OF(makers)) {
    int *array = two_pieces(), found[8];
    kjit_buffer *buffer;
    FAILS(kjit_buffer_wrap(&buffer, device_context(), array, (size_t)1 << 44, NULL), KJIT_ERROR_ARGUMENT,
          "leave their buffer");
    // The seam is in the middle of the buffer's third pattern.
    buffer = wrapped(array + INTS - 10, 80);
    OK(kjit_buffer_fill(buffer, 0, 80, (int[]){1, 2, 3, 4}, 16));
    OK(kjit_buffer_write(buffer, 36, 8, (int[]){8, 9}));
    OK(kjit_buffer_read(buffer, 24, sizeof found, found));
    SAME_BYTES(found, ((int[]){3, 4, 1, 8, 9, 4, 1, 2}), sizeof found);

    kjit_array *strided;
    kjit_array_options options = {.size = sizeof options, .buffer = buffer, .offset = 12, .strides = &(int64_t){12}};
    OK(kjit_array_shaped(&strided, NULL, KJIT_I32, 1, &(int64_t){5}, &options));
    OK(kjit_array_to_host(strided, 5, found));
    SAME_BYTES(found, ((int[]){4, 3, 8, 1, 4}), 5 * sizeof(int));
    kjit_array_free(strided);
    kjit_buffer_free(buffer);
}

TEST_ROUNDS(tuning_restores_every_piece, NEEDS_GPU, NULL, COUNT_OF(makers)) {
    int *array = two_pieces(), found;
    kjit_buffer *buffer = wrapped(array, 2 * PIECE);
    kjit_tuning *tuning;
    kjit_tune_options options = {
        .size = sizeof options, .source = "__global__ void k(int *a, int at) { a[at]++; }", .kernel = "k"};
    kjit_config config = kjit_grid(1, 1);
    OK(kjit_buffer_fill(buffer, 0, 2 * PIECE, &(int){5}, sizeof(int)));
    OK(kjit_tune(&tuning, device_context(), &options, &config,
                 (kjit_arg[]){kjit_arg_pointer(array), kjit_arg_int(INTS)}, 2));
    OK(kjit_buffer_read(buffer, PIECE, sizeof found, &found));
    ck_assert_int_eq(found, 5);
    kjit_tuning_free(tuning);
    kjit_buffer_free(buffer);
}
