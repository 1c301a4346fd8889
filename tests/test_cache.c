#include "tests/harness.h"

#include <stdlib.h>

#define KERNEL "#include \"value.h\"\n__global__ void k(int *p) { *p = VALUE; }\n"

// Compiles in a new context, as a later run would, and returns whether the cache served it.
static bool is_hit(const char *path, const kjit_compile_options *options, const char *expected) {
    kjit_output *output;
    OK(kjit_compile_file(&output, open_on("none"), path, KJIT_EMIT_IR, options));
    HAS(kjit_output_data(output), expected);
    bool from_cache = kjit_output_info(output)->from_cache;
    kjit_output_free(output);
    return from_cache;
}

TEST(editing_a_header_is_a_miss) {
    const char *path = write_text("k.kj", KERNEL);
    write_text("value.h", "#include \"deep/inner.h\"\n");
    const char *inner = write_text("deep/inner.h", "#define VALUE 111\n");
    ck_assert(!is_hit(path, NULL, "111"));
    ck_assert(is_hit(path, NULL, "111"));
    SUCCEEDS(shell("cp -p %s %s.old && echo '#define VALUE 222' >%s && touch -r %s.old %s", inner, inner, inner, inner,
                   inner));
    ck_assert(!is_hit(path, NULL, "222"));
    write_text("deep/inner.h", "#define VALUE 111\n");
    ck_assert(is_hit(path, NULL, "111"));
}

TEST(a_header_that_appears_earlier_on_the_path_is_a_miss) {
    const char *path = write_text("source/k.kj", "#include <stdint.h>\n" KERNEL);
    const char *const folders[] = {TEXT("%s/first", scratch_dir), TEXT("%s/second", scratch_dir)};
    const kjit_compile_options *options = OPTIONS(.include_dirs = folders, .include_dir_count = 2);
    write_text("second/value.h", "#define VALUE 111\n");
    ck_assert(!is_hit(path, options, "111"));
    ck_assert(is_hit(path, options, "111"));
    write_text("first/value.h", "#define VALUE 222\n");
    ck_assert(!is_hit(path, options, "222"));
    write_text("source/value.h", "#ifndef VALUE\n#define VALUE 333\n#endif\n");
    ck_assert(!is_hit(path, options, "333"));
    write_text("second/stdint.h", "#define VALUE 444\n");
    ck_assert(!is_hit(path, options, "444"));
    ck_assert(is_hit(path, options, "444"));
}

TEST(options_are_part_of_the_key) {
    const char *path = write_text("k.kj", "__global__ void k(int *p) { *p = __CUDA_ARCH__; }");
    const kjit_compile_options *each[] = {NULL,
                                          OPTIONS(.arch = "sm_90"),
                                          OPTIONS(.lowering = KJIT_LOWER_CG),
                                          OPTIONS(.cuda_version = 11080),
                                          OPTIONS(.fast_math = true),
                                          OPTIONS(.fmad = KJIT_FMAD_OFF),
                                          OPTIONS(.defines = (const char *[]){"A"}, .define_count = 1),
                                          OPTIONS(.headers = &(kjit_header){"a.h", ""}, .header_count = 1)};
    for (size_t i = 0; i < 2 * COUNT_OF(each); i++)
        ck_assert_int_eq(is_hit(path, each[i % COUNT_OF(each)], i % COUNT_OF(each) == 1 ? "900" : "750"),
                         i >= COUNT_OF(each));
    ck_assert(!is_hit(path, OPTIONS(.no_cache = true), "750"));
}

TEST(the_time_is_not_cached_and_a_probe_is_repeated) {
    const char *timed = write_text("t.kj", "__global__ void k(int *p) { *p = __TIME__[7]; }");
    const char *probing = write_text(
        "p.kj", "__global__ void k(int *p) {\n#if __has_include(\"extra.h\")\n*p = 222;\n#else\n*p = 111;\n#endif\n}");
    for (int run = 0; run < 2; run++) {
        ck_assert(!is_hit(timed, NULL, "string"));
        ck_assert_int_eq(is_hit(probing, NULL, "111"), run);
    }
    write_text("extra.h", "");
    ck_assert(!is_hit(probing, NULL, "222"));
}

TEST(a_damaged_entry_is_replaced) {
    static const char *const damage[] = {"truncate -s 50 $f", ": >$f", "printf X | dd of=$f bs=1 seek=70 conv=notrunc",
                                         "cp /bin/sh $f"};
    const char *path = write_text("k.kj", "__global__ void k(int *p) { *p = 111; }");
    ck_assert(!is_hit(path, NULL, "111"));
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        SUCCEEDS(shell("f=$(find $KJIT_CACHE_DIR -name '*.kjit'); %s", damage[i]));
        ck_assert(!is_hit(path, NULL, "111"));
        ck_assert(is_hit(path, NULL, "111"));
    }
}

TEST(a_hit_starts_no_compiler_and_repeats_the_warnings) {
    const char *path = write_text("k.kj", "#warning careful\n__global__ void k() {}");
    const char *first = SUCCEEDS(shell("kjit %s", path));
    Outcome second = shell("LD_DEBUG=files LD_DEBUG_OUTPUT=%s/loaded kjit %s", scratch_dir, path);
    ck_assert_str_eq(SUCCEEDS(second), first);
    HAS(second.err, "k.kj:1:2: warning: careful");
    const char *loaded = SUCCEEDS(shell("cat %s/loaded.*", scratch_dir));
    HAS(loaded, "libc.so");
    LACKS(loaded, "libclang");
    LACKS(loaded, "libnvrtc");
}

TEST(a_folder_that_anyone_can_write_is_not_used) {
    const char *path = write_text("k.kj", "__global__ void k(int *p) { *p = 111; }");
    ck_assert(!is_hit(path, NULL, "111"));
    ck_assert_str_eq(SUCCEEDS(shell("stat -c %%a $KJIT_CACHE_DIR; chmod 777 $KJIT_CACHE_DIR")), "700\n");
    ck_assert(!is_hit(path, NULL, "111"));
    HAS(SUCCEEDS(shell("kjit cache stats")), "any user can write");
    setenv("KJIT_CACHE_DIR", "/proc/nowhere", 1);
    ck_assert(!is_hit(path, NULL, "111"));
}

TEST(verify_and_clear_touch_only_kjits_files) {
    SUCCEEDS(shell("kjit samples/saxpy.kj && kjit samples/histogram.kj"));
    const char *foreign = write_text("cache/00/notes.txt", "mine");
    HAS(SUCCEEDS(shell("kjit cache stats")), "files:   2\n");
    HAS(SUCCEEDS(shell("truncate -s 99 $(find $KJIT_CACHE_DIR -name '*.kjit' | head -1); kjit cache verify")),
        "removed: 1 damaged\nfiles:   1\n");
    HAS(SUCCEEDS(shell("kjit cache clear")), "removed: 1\nfiles:   0\n");
    ck_assert_str_eq(read_text(foreign), "mine");
}
