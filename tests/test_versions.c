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

TEST(each_nvrtc_has_its_own_entries) {
    HAS(SUCCEEDS(shell("%s kjit samples/saxpy.kj", nvrtc_of("11.8"))), "release 11.8");
    HAS(SUCCEEDS(shell("%s kjit samples/saxpy.kj", nvrtc_of("12.4"))), "release 12.4");
}
