// Usage: bench [--untimed] [SECTION...], from the root of the repository. The section "plain" draws its chart in the
// file $CHART. --untimed applies to "everyday", "kindred" and "modes". $ONLY_PROGRAM picks one row of the
// section "programs" or "tuned".
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(Bench *bench);
} sections[] = {{"compile", bench_compile}, {"launch", bench_launch},     {"runtime", bench_runtime},
                {"service", bench_service}, {"samples", bench_samples},   {"plain", bench_plain},
                {"more", bench_more},       {"everyday", bench_everyday}, {"kindred", bench_kindred},
                {"modes", bench_modes},     {"programs", bench_programs}, {"tuned", bench_tuned},
                {"bounds", bench_bounds},   {"once", bench_plain_once}};

int main(int argc, char **argv) {
    static Bench bench;
    static char scratch[] = "/tmp/kjit-bench-XXXXXX";
    setvbuf(stdout, NULL, _IOLBF, 0);
    bench.program = argv[0];
    bench.is_untimed = argc > 1 && strcmp(argv[1], "--untimed") == 0;
    bench.chart = getenv("CHART");
    bench.only_program = getenv("ONLY_PROGRAM");
    bench.scratch = mkdtemp(scratch);
    if (!bench.scratch) give_up("cannot make a scratch folder");
    setenv("KJIT_CACHE_DIR", arena_printf(&bench.arena, "%s/cache", scratch), 1);
    must(kjit_open(&bench.context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu:0"}));
    must_cuda(cuDevicePrimaryCtxRetain(&bench.cuda, 0));
    must_cuda(cuCtxSetCurrent(bench.cuda));
    const kjit_device_info *device = kjit_context_device(bench.context);
    printf("%s, driver for CUDA %d.%d; medians\n", device->name, device->driver_version / 1000,
           device->driver_version % 1000 / 10);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        bool is_wanted = argc == 1 && sections[i].run != bench_plain_once;
        for (int word = 1; word < argc; word++) is_wanted |= strcmp(argv[word], sections[i].name) == 0;
        if (is_wanted) sections[i].run(&bench);
    }
    kjit_close(bench.context);
    return !capture(&bench.arena, arena_printf(&bench.arena, "rm -r %s", scratch));
}
