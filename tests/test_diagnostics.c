// Diagnostics as records: in the API, and as the command's JSON.
#include "tests/harness.h"

// Whatever reads a place or a severity out of the text goes wrong on this name.
#define ODD_NAME "a: error: b:3:4\n\"c\\.kj"
#define WARNS "#warning one: error: two:5:6\n__global__ void k(int *p) {}"
#define FAILS_TO_COMPILE "__global__ void k(int *p) {\n\toops;\n}"
#define UNDECLARED "use of undeclared identifier 'oops'"

static void assert_record(const kjit_diagnostic *found, kjit_severity severity, const char *file, unsigned line,
                          const char *message) {
    ck_assert_ptr_nonnull(found);
    ck_assert_int_eq(found->severity, severity);
    ck_assert_pstr_eq(found->file, file);
    ck_assert_uint_eq(found->line, line);
    ck_assert_msg(starts_with(found->message, message), "the message is: %s", found->message);
}

TEST(a_failed_compile_gives_its_records) {
    ck_assert_ptr_null(kjit_error_diagnostic(0));
    ck_assert(!compile_text(FAILS_TO_COMPILE, KJIT_EMIT_IR, OPTIONS(.name = ODD_NAME)));
    const kjit_diagnostic *error = kjit_error_diagnostic(0);
    assert_record(error, KJIT_SEVERITY_ERROR, ODD_NAME, 2, UNDECLARED);
    ck_assert_uint_eq(error->column, 2);
    ck_assert_str_eq(error->excerpt, "\toops;\n\t^\n");
    ck_assert_ptr_null(kjit_error_diagnostic(1));
    ck_assert_str_eq(kjit_error_message(), ODD_NAME ":2:2: error: " UNDECLARED "\n\toops;\n\t^\n");
    ck_assert_str_eq(kjit_severity_name(error->severity), "error");
    ck_assert_ptr_null(kjit_severity_name((kjit_severity)3));
}

TEST(a_failure_outside_the_source_is_one_record) {
    kjit_output *output;
    ck_assert_int_eq(kjit_compile_file(&output, open_on("none"), ODD_NAME, KJIT_EMIT_IR, NULL), KJIT_ERROR_NOT_FOUND);
    assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, NULL, 0, "cannot read " ODD_NAME ": No such file");
    ck_assert_str_eq(kjit_error_diagnostic(0)->message, kjit_error_message());
    ck_assert_ptr_null(kjit_error_diagnostic(1));
    ck_assert(!compile_text(WARNS, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_11")));
    assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, NULL, 0, "NVRTC ");
    ck_assert(!compile_text("\177ELF", KJIT_EMIT_IR, OPTIONS(.name = ODD_NAME)));
    assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, ODD_NAME, 0, "this is not a kernel's source");
}

TEST(a_failure_leaves_a_record_even_with_no_memory) {
    bool was_reached = true;
    for (size_t nth = 1; was_reached; nth++) {
        allocation_to_fail = allocation_count + nth;
        kjit_status status = kjit_open(NULL, NULL);
        was_reached = allocation_count >= allocation_to_fail;
        allocation_to_fail = 0;
        ck_assert_int_eq(status, KJIT_ERROR_ARGUMENT);
        const char *expected = was_reached ? "out of host memory" : "kjit_open: 'context' is NULL";
        assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, NULL, 0, expected);
        ck_assert_str_eq(kjit_error_message(), expected);
        ck_assert_ptr_null(kjit_error_diagnostic(1));
    }
}

DEVICE_TEST(warnings_are_records_from_the_cache_too) {
    for (int round = 0; round < 2; round++) {
        kjit_module *module;
        OK(kjit_module_from_source(&module, device_context(), WARNS, OPTIONS(.name = ODD_NAME)));
        const kjit_compile_info *info = kjit_module_info(module);
        ck_assert_int_eq(info->from_cache, round);
        ck_assert_uint_eq(info->diagnostic_count, 1);
        assert_record(info->diagnostics[0], KJIT_SEVERITY_WARNING, ODD_NAME, 1, "one: error: two:5:6");
        ck_assert_str_eq(info->warnings,
                         ODD_NAME ":1:2: warning: one: error: two:5:6\n#warning one: error: two:5:6\n ^\n");
        kjit_module_free(module);
    }
}

TEST(a_bundle_says_which_error_left_its_instances_out) {
    static const char *const archs[] = {"sm_80", "sm_90"};
    const char *source = WARNS "\ntemplate <int N> __global__ void t(int *p) {"
                               "__shared__ int s[N]; s[*p] = 1; __syncthreads(); *p = s[0]; }\n"
                               "template __global__ void t<1000000>(int *);";
    kjit_output *bundle;
    OK(kjit_bundle_source(&bundle, open_on("none"), source, archs, 2, OPTIONS(.name = ODD_NAME)));
    const kjit_compile_info *info = kjit_output_info(bundle);
    ck_assert_uint_eq(info->diagnostic_count, 3);
    assert_record(info->diagnostics[0], KJIT_SEVERITY_WARNING, ODD_NAME, 1, "one: error");
    for (size_t i = 0; i < COUNT_OF(archs); i++)
        assert_record(
            info->diagnostics[1 + i], KJIT_SEVERITY_WARNING, ODD_NAME, 0,
            TEXT("the template instances are left out for %s, since one does not compile: NVRTC refused", archs[i]));
    kjit_output_free(bundle);
}

CPU_TEST(a_bundles_path_goes_before_the_text_and_leaves_the_records_alone) {
    const char *source = write_text("k.kj", "__global__ void k() {\nstatic_assert(__CUDA_ARCH__ == 750); }");
    const char *path = TEXT("%s/k.kjb", scratch_dir);
    kjit_module *module;
    SUCCEEDS(shell("kjit bundle %s --arch sm_75 -o %s", source, path));
    FAILS(kjit_module_from_bundle_file(&module, device_context(), path), KJIT_ERROR_COMPILE,
          TEXT("%s: %s:2:15: error: static assertion failed", path, source));
    assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, source, 2, "static assertion failed");
}

static kjit_status launch_checked(const char *source, unsigned threads) {
    kjit_module *module;
    kjit_config config = kjit_grid(1, threads);
    kjit_arg p = kjit_arg_array(array_of(KJIT_I32, 1, NULL));
    OK(kjit_module_from_source(&module, device_context(), source, OPTIONS(.name = ODD_NAME, .check = true)));
    kjit_status status = kjit_launch_named(module, "k", &config, &p, 1);
    kjit_module_free(module);
    return status;
}

DEVICE_TEST(a_failed_check_is_a_record) {
    FAILS(launch_checked("__global__ void k(int *p) {\np[1] = 1; }", 1), KJIT_ERROR_CHECK, ODD_NAME ":2:");
    assert_record(kjit_error_diagnostic(0), KJIT_SEVERITY_ERROR, ODD_NAME, 2, "");
    HAS(kjit_error_diagnostic(0)->message, "write of 4 bytes");
    LACKS(kjit_error_diagnostic(0)->message, "error");
}

CPU_TEST(the_warnings_of_a_check_are_records) {
    OK(launch_checked("__global__ void k(int *p) {\n*p = 1; }", 64));
    assert_record(kjit_check_diagnostic(0), KJIT_SEVERITY_WARNING, ODD_NAME, 2, "block (0, 0, 0), thread (");
    ck_assert(starts_with(kjit_check_warnings(), ODD_NAME ":2:"));
    ck_assert_ptr_null(kjit_check_diagnostic(1));
    OK(launch_checked("__global__ void k(int *p) {}", 64));
    ck_assert_ptr_null(kjit_check_diagnostic(0));
}

// Runs in the test's folder, with the source as "$f". Python reads standard error, strictly as UTF-8,
// and gives a line for each object, with what is not ASCII escaped.
static const char *json_of(const char *name, const char *source, const char *arguments) {
    write_text("name", name);
    write_text(name, source);
    write_text("read.py", "import json\n"
                          "for d in json.loads(open('json', 'rb').read().decode()):\n"
                          "    print(ascii(d['file']), d['line'], d['severity'], ascii(d['message']))\n");
    return SUCCEEDS(
        shell("cd %s && f=$(cat name) && { kjit %s >out 2>json; python3 read.py; }", scratch_dir, arguments));
}

#define ODD_IN_PYTHON "'a: error: b:3:4\\n\"c\\\\.kj'"
#define ONE_THREAD " k --grid 1 --block 1 --json"

CPU_TEST(every_command_that_compiles_gives_json) {
    static const char *const commands[] = {"\"$f\" --json",
                                           "bundle \"$f\" --arch sm_80,sm_90 -o k.kjb --json",
                                           "header \"$f\" --json",
                                           "inspect \"$f\" --json",
                                           "run \"$f\"" ONE_THREAD " --device cpu p=0",
                                           "specialize \"$f\"" ONE_THREAD,
                                           "tune \"$f\"" ONE_THREAD " --device cpu p=0"};
    const char *error = ODD_IN_PYTHON " 2 error \"" UNDECLARED "\"\n";
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        ck_assert_str_eq(json_of(ODD_NAME, FAILS_TO_COMPILE, commands[i]), error);
        const char *warned = json_of(ODD_NAME, WARNS, commands[i]);
        ck_assert_msg(starts_with(warned, ODD_IN_PYTHON " 1 warning 'one: error: two:5:6'\n"), "%s", warned);
        LACKS(warned, " error '");
    }
    ck_assert_str_eq(json_of(ODD_NAME, FAILS_TO_COMPILE, "cache fill \"$f\" --arch sm_90 --json"), error);
}

CPU_TEST(what_a_run_says_is_json_too) {
    const char *stores = "__global__ void k(int *p) {\np[N] = 1; }";
    const char *run = "run \"$f\" k --device cpu --grid 1 --block 2 --json p=0";
    const char *timed = json_of(ODD_NAME, stores, TEXT("%s -DN=0 --check --time --explain", run));
    HAS(timed, ODD_IN_PYTHON " 2 warning 'block (0, 0, 0), thread (1, 0, 0): stores of the same value");
    HAS(timed, "'kjit' 0 note 'k has no variant");
    HAS(timed, " runs'\n");
    HAS(json_of(ODD_NAME, stores, TEXT("%s -DN=9 --check", run)), ODD_IN_PYTHON " 2 error \"block (0, 0, 0)");
    const char *tuned = json_of(ODD_NAME, stores, "tune \"$f\"" ONE_THREAD " --device cpu p=0 --try N=8,9 --check");
    HAS(tuned, "'kjit' 0 note '[2/2] block=1,1,1 N=9 rejected: a: error: b:3:4\\n\"c");
    HAS(tuned, "\n" ODD_IN_PYTHON " 2 error \"block (0, 0, 0)");
}

TEST(the_commands_own_failures_are_json) {
    ck_assert_str_eq(json_of("k.kj", WARNS, "k.kj '--x: note: y' --json"),
                     "'kjit' 0 error \"unknown flag '--x: note: y'; see --help\"\n");
    ck_assert_str_eq(json_of("k.kj", WARNS, "k.kj --json -Werror"),
                     "'k.kj' 1 warning 'one: error: two:5:6'\n"
                     "'kjit' 0 error 'there were warnings, and -Werror is set'\n");
    ck_assert_str_eq(json_of(ODD_NAME, "", "\"$f.absent\" --json"),
                     "'kjit' 0 error 'cannot read a: error: b:3:4\\n\"c\\\\.kj.absent: No such file or directory'\n");
    ck_assert_str_eq(shell("kjit absent.kj -Xcompiler --json").err,
                     "kjit: error: cannot read absent.kj: No such file or directory\n");
}

TEST(json_is_valid_for_any_bytes) {
    static const char *const cases[][2] = {
        {"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80", "\\xe9\\u20ac\\U0001f600"},
        {"\x01\x7f\xff\x80\xe2\x82", "\\x01\\x7f\\xff\\x80\\xe2\\x82"},
        {"\xc0\xaf\xe0\x80\xaf\xf0\x80\x80\xaf", "\\xc0\\xaf\\xe0\\x80\\xaf\\xf0\\x80\\x80\\xaf"}, // overlong
        {"\xed\xa0\x80\xf4\x90\x80\x80", "\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80"}, // a surrogate, and past Unicode
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(json_of(cases[i][0], FAILS_TO_COMPILE, "\"$f\" --json"),
                         TEXT("'%s' 2 error \"" UNDECLARED "\"\n", cases[i][1]));
}
