#include "cli/npy.h"
#include "tests/harness.h"

#include <stdlib.h>
#include <string.h>

static Bytes file_of(int version, const char *header, const void *data, size_t size) {
    uint32_t length = (uint32_t)strlen(header);
    size_t start = version == 1 ? 10 : 12;
    char *file = arena_alloc(&test_arena, start + length + size + 1);
    stpcpy(file, "\x93NUMPY")[0] = (char)version;
    memcpy(file + 8, &length, start - 8);
    memcpy(stpcpy(file + start, header), data, size);
    return (Bytes){file, start + length + size};
}

TEST(reads_fortran_order_and_either_byte_order) {
    static const unsigned char big_endian[] = {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 6};
    for (int version = 1; version <= 3; version++) {
        HostArray array;
        char problem[NPY_PROBLEM_SIZE];
        ck_assert(npy_read(file_of(version, "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n", big_endian,
                                   sizeof big_endian),
                           &array, problem));
        ck_assert(array.type == KJIT_I16 && array.rank == 2 && array.count == 6);
        SAME_BYTES(array.data, ((int16_t[]){1, 2, 3, 4, 5, 262}), 12);
        free(array.data);
    }
}

TEST(writes_what_numpy_would) {
    Buffer file = {0};
    npy_write(
        &(HostArray){.type = KJIT_F32, .count = 2, .data = (unsigned char *)(float[]){1, 2}, .shape = {2}, .rank = 1},
        &file);
    ck_assert_uint_eq(file.size, 128 + 8);
    SAME_BYTES(file.data, "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }  ", 69);
    SAME_BYTES(file.data + 127, "\n\0\0\x80\x3f\0\0\0\x40", 9);
    buffer_free(&file);
}

TEST(names_what_is_wrong_with_a_file) {
    static const char *const rows[][2] = {
        {"{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "'|O' is not supported"},
        {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "a record"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (3,)}", "has 2 of its 3 elements"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", "malformed"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "overflows"},
        {"{'descr': '<f4', 'shape': (1,)}", "fortran_order"},
    };
    HostArray array;
    char problem[NPY_PROBLEM_SIZE];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ck_assert(!npy_read(file_of(1, rows[i][0], "12345678", 8), &array, problem));
        HAS(problem, rows[i][1]);
    }
    ck_assert(!npy_read(bytes_of("PK\3\4 and so on"), &array, problem));
    HAS(problem, ".npz");
}
