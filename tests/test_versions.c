// Older NVRTCs, from NVIDIA's own packages, which hold none of the toolkit's headers.
#include "tests/harness.h"

#include <stdlib.h>

static const char *nvrtc_of(const char *version) {
    return TEXT("KJIT_NVRTC=build/deps/nvrtc-%s/nvidia/cuda_nvrtc/lib", version);
}

TEST_WITH(older_nvrtcs_compile_the_cases, NEEDS_NOTHING, "tests/cases/*.cu") {
    static const char *const versions[] = {"11.8", "12.0", "12.4"};
    static const int archs[] = {70, 80, 90};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        for (size_t j = 0; j < COUNT_OF(archs); j++) {
            Outcome outcome = shell("%s kjit %s --arch sm_%d --emit cubin", nvrtc_of(versions[i]), test_file, archs[j]);
            if (archs[j] == 70 && outcome.status)
                HAS(outcome.err, "sm_80 or newer");
            else
                HAS(SUCCEEDS(outcome), "ELF");
        }
}

static Outcome run_with(const char *nvrtc, const char *faults) {
    return shell("%s %s FAKE_LAUNCH=0 KJIT_LOG=1 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run samples/saxpy.kj "
                 "saxpy --device gpu --grid 1 --block 1 a=2 x=3 y=4 n=1",
                 nvrtc, faults, build_dir);
}

TEST(nvrtc_and_the_driver_are_matched_or_the_mismatch_is_named) {
    HAS(run_with(nvrtc_of("12.0"), "FAKE_VERSION=11080").err, "cannot load code from NVRTC 12.0; update the driver");
    // Within a major version a cubin loads on an older driver, but PTX does not.
    SUCCEEDS(run_with(nvrtc_of("12.4"), "FAKE_VERSION=12000"));
    SUCCEEDS(run_with(nvrtc_of("11.8"), "FAKE_VERSION=11030 FAKE_ARCH=70"));
    HAS(run_with(nvrtc_of("12.4"), "FAKE_VERSION=12000 FAKE_ARCH=120").err, "cannot load code from NVRTC 12.4");
    SUCCEEDS(run_with(nvrtc_of("12.4"), "FAKE_VERSION=13000 FAKE_ARCH=120"));
    HAS(shell("%s kjit samples/saxpy.kj --arch sm_120", nvrtc_of("12.4")).err, "NVRTC 12.4 cannot compile for sm_120");
    HAS(shell("KJIT_NVRTC=%s kjit samples/saxpy.kj", scratch_dir).err, "kjit looked in:");
}

// NVRTC 13 comes first in the search, then 12, then 11. Only its name matters for the first.
TEST(the_newest_nvrtc_that_knows_the_gpu_is_chosen) {
    static const struct {
        int arch;
        const char *chosen;
    } rows[] = {{75, "libnvrtc.so.13"}, {70, "NVRTC:     12.4"}, {50, "NVRTC:     12.4"}, {37, "NVRTC:     11.8"}};
    write_text("newest/libnvrtc.so.13", "");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        HAS(shell("unset KJIT_NVRTC CUDA_HOME CUDA_PATH CONDA_PREFIX VIRTUAL_ENV; lib=nvidia/cuda_nvrtc/lib\n"
                  "export LD_LIBRARY_PATH=%s/fake:%s/newest:build/deps/nvrtc-12.4/$lib:build/deps/nvrtc-11.8/$lib\n"
                  "FAKE_VERSION=13000 FAKE_ARCH=%d kjit doctor",
                  build_dir, scratch_dir, rows[i].arch)
                .out,
            rows[i].chosen);
}

// The script is given a kjit that only prints a report.
TEST(make_fetches_the_nvrtc_that_suits_the_gpu_and_the_driver) {
    static const struct {
        int driver, arch, found;
        const char *package;
    } rows[] = {{13, 90, 0, "nvidia-cuda-nvrtc==13"},
                {13, 70, 0, "nvrtc-cu12"},
                {13, 70, 13, "nvrtc-cu12"},
                {12, 90, 13, "nvrtc-cu12"},
                {11, 70, 0, "nvrtc-cu11"},
                {12, 37, 12, "nvrtc-cu11"},
                {13, 70, 12, NULL},
                {13, 75, 13, NULL}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *report =
            shell("KJIT_NVRTC=/nowhere FAKE_VERSION=%d040 FAKE_ARCH=%d LD_LIBRARY_PATH=%s/fake kjit doctor",
                  rows[i].driver, rows[i].arch, build_dir)
                .out;
        if (rows[i].found)
            report =
                TEXT("%.*sNVRTC:     %d.0, /lib\n", (int)(strstr(report, "compiler:") - report), report, rows[i].found);
        const char *kjit = write_text("kjit", TEXT("#!/bin/sh\ncat %s\n", write_text("report", report)));
        Outcome outcome = shell("chmod +x %s && KJIT_NVRTC= FETCH=0 tools/deps.sh %s/deps nvrtc", kjit, scratch_dir);
        if (rows[i].package)
            HAS(outcome.err, rows[i].package);
        else
            ck_assert_str_eq(SUCCEEDS(outcome), "");
    }
}

TEST(each_nvrtc_has_its_own_entries) {
    HAS(SUCCEEDS(shell("%s kjit samples/saxpy.kj", nvrtc_of("11.8"))), "release 11.8");
    HAS(SUCCEEDS(shell("%s kjit samples/saxpy.kj", nvrtc_of("12.4"))), "release 12.4");
}
