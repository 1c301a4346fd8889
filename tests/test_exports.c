// The names that the libraries add to a program.
#include "tests/harness.h"

// The list is written by hand, so it is held to the headers, and the libraries to it.
TEST(the_libraries_export_what_the_headers_declare_and_no_more) {
    const char *listed = read_text("packaging/symbols.txt");
    const char *declared = "cat include/*.h | grep -v '^#' | grep -Pzo 'KJIT_API[^(;]*\\b\\Kkjit_\\w+(?=\\()'";
    const char *names = "awk 'NF == 3 { print $3 }' | LC_ALL=C sort";
    HAS(listed, "\nkjit_open\n");
    ck_assert_str_eq(SUCCEEDS(shell("%s | tr '\\0' '\\n' | LC_ALL=C sort", declared)), listed);
    ck_assert_str_eq(SUCCEEDS(shell("nm -D --defined-only %s/libkjit.so | %s", build_dir, names)), listed);
    ck_assert_str_eq(SUCCEEDS(shell("nm -g --defined-only %s/libkjit.a | %s", build_dir, names)), listed);
}
