// Changes around a source that must reach its result, and those that need not cost a compile.
#include "tests/harness.h"

#include <unistd.h>

#define KERNEL "__global__ void k(int *p) { *p = VALUE; }\n"

// Runs the shell commands in the test's folder, and then kjit there. It must agree with a fresh
// compile, and hit the next time.
static void assert_after(const char *commands, const char *arguments, const char *expected, bool is_hit) {
    const char *run = TEXT("KJIT_LOG=1 kjit %s", arguments);
    Outcome first = shell("cd %s && %s && %s", scratch_dir, commands, run);
    HAS(SUCCEEDS(first), expected);
    HAS(first.err, is_hit ? "cache hit" : "compiled for");
    ck_assert_str_eq(SUCCEEDS(shell("cd %s && %s --no-cache", scratch_dir, run)), first.out);
    HAS(shell("cd %s && %s", scratch_dir, run).err, "cache hit");
}

#define RUN "run k.kj k --device cpu --grid 1 --block 1 p=0 --print p"

TEST(which_paths_share_a_file_matters_and_inode_numbers_do_not) {
    write_text("a/p.h", "#pragma once\n+111\n");
    write_text("k.kj", "__global__ void k(int *p) { *p = 0\n#include \"a/p.h\"\n#include \"b/p.h\"\n; }");
    assert_after("mkdir b && ln -s ../a/p.h b/p.h", RUN, "111", false);
    assert_after("rm b/p.h && cp a/p.h b", RUN, "222", false);
    assert_after("ln -f a/p.h b/p.h", RUN, "111", true);
    assert_after("mv b old && cp -r a b", RUN, "222", true);
    assert_after("rm -r b && ln -s a b", RUN, "111", true);
}

TEST(links_and_folders_on_the_search_path_are_followed_anew) {
    write_text("k.kj", "#include <value.h>\n" KERNEL);
    write_text("one/deep/value.h", "#include \"../outer.h\"\n");
    write_text("two/deep/value.h", "#include \"../outer.h\"\n");
    write_text("one/outer.h", "#define VALUE 111\n");
    write_text("two/outer.h", "#define VALUE 222\n");
    const char *run = RUN " -I first -I second";
    assert_after("ln -s one/deep second", run, "111", false);
    assert_after("ln -sfn two/deep second", run, "222", false);
    assert_after("mkdir -p first/value.h", run, "222", true);
    assert_after("rm -r first && ln -s one/deep first", run, "111", false);
}

TEST(a_relative_folder_is_found_from_where_the_host_is_now) {
    static const char *const values[] = {"111", "222", "111"}, *const folder = "inc";
    const kjit_compile_options *options = OPTIONS(.include_dirs = &folder, .include_dir_count = 1);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        write_text(TEXT("%s/inc/value.h", values[i]), TEXT("#define VALUE %s\n", values[i]));
        ck_assert_int_eq(chdir(TEXT("%s/%s", scratch_dir, values[i])), 0);
        HAS(compile_text("#include <value.h>\n" KERNEL, KJIT_EMIT_IR, options), values[i]);
    }
}

TEST(a_skipped_header_that_appears_is_a_miss) {
    const char *path = write_text("k.kj", "#include <host.h>\n__global__ void k() {}");
    SUCCEEDS(shell("kjit %s -I %s", path, scratch_dir));
    write_text("host.h", "#error it is there\n");
    HAS(shell("kjit %s -I %s", path, scratch_dir).err, "it is there");
}

// The toolkit's own folder is left off the search path.
TEST(a_folder_that_stops_being_the_toolkits_is_a_miss) {
    write_text("k.kj", "#include <value.h>\n" KERNEL);
    write_text("first/value.h", "#define VALUE 111\n");
    write_text("second/value.h", "#define VALUE 222\n");
    const char *run = RUN " -I first -I second";
    assert_after("touch first/cuda_runtime_api.h first/device_launch_parameters.h", run, "222", false);
    assert_after("rm first/device_launch_parameters.h", run, "111", false);
}

TEST(line_information_names_the_folder_that_it_was_asked_from) {
    write_text("one/k.kj", "#define VALUE 1\n" KERNEL);
    write_text("two/k.kj", "#define VALUE 1\n" KERNEL);
    HAS(SUCCEEDS(shell("cd %s/one && kjit k.kj --line-info", scratch_dir)), "k.kj");
    LACKS(SUCCEEDS(shell("cd %s/two && kjit k.kj --line-info", scratch_dir)), "one/k.kj");
}

TEST(the_environment_gives_the_compilers_no_options) {
    const char *path = write_text("k.kj", "__global__ void k(float *p) { *p = p[1] / p[2]; }");
    const char *plain = SUCCEEDS(shell("kjit %s --no-cache", path));
    HAS(plain, "div.rn.f32");
    ck_assert_str_eq(SUCCEEDS(shell("NVRTC_APPEND_FLAGS=--prec-div=false SOURCE_DATE_EPOCH=no kjit %s", path)), plain);
}

// The toolkit is a copy made of links, but for NVRTC, whose real place says where the headers are.
TEST_WITH(editing_the_toolkits_headers_is_a_miss, NEEDS_TOOLKIT, NULL) {
    const kjit_compiler_info *compiler;
    OK(kjit_context_compiler(&compiler, device_context()));
    const char *folder = TEXT("$(dirname %s)", compiler->nvrtc_path);
    if (!machine_has(TEXT("test -e %s/../include/cooperative_groups.h", folder), "NVIDIA's headers beside NVRTC"))
        return;
    SUCCEEDS(shell("cd %s && mkdir lib && cp %s lib && ln -s %s/libnvrtc-builtins.so.* lib && cp -rsL %s/../include .",
                   scratch_dir, compiler->nvrtc_path, folder, folder));
    const char *compile =
        TEXT("KJIT_LOG=1 KJIT_NVRTC=%s/lib kjit samples/reduce.kj --lower cg --arch sm_90", scratch_dir);
    SUCCEEDS(shell("%s", compile));
    HAS(shell("%s", compile).err, "cache hit");
    write_text("include/cooperative_groups/details/sync.h", "#error edited\n");
    HAS(shell("%s", compile).err, "edited");
}

// The pipe holds the compile between two inclusions of the header.
TEST(a_header_saved_during_a_compile_is_read_once) {
    write_text("k.kj", "#include \"value.h\"\n#include \"gate.h\"\n#undef VALUE\n#include \"value.h\"\n" KERNEL);
    write_text("value.h", "#define VALUE 111\n");
    const char *editor = "{ echo '#define VALUE 222' >value.h; } >gate.h";
    Outcome racing = shell("cd %s && mkfifo gate.h && { (%s) & kjit " RUN "; }", scratch_dir, editor);
    ck_assert_str_eq(racing.out, "111\n");
    assert_after("rm gate.h && : >gate.h", RUN, "222", false);
}

TEST(a_header_that_holds_host_code_is_cached) {
    write_text("k.kj", "#include \"value.h\"\n" KERNEL);
    const char *header = "printf '#include <absent.h>\\nvoid host() { absent(); }\\n#define VALUE %s\\n'";
    assert_after(TEXT("%s 111 >value.h", header), RUN, "111", false);
    assert_after(TEXT("%s 222 >value.h", header), RUN, "222", false);
}
