// Occupancy with no GPU, from the limits of each compute capability in the CUDA Programming Guide.
#include "cli/cli.h"

enum { WARP = 32, PARTITIONS = 4, PARTITION_REGISTERS = 16384, REGISTER_UNIT = 256 };

static const struct {
    int arch;
    unsigned warps, blocks, shared_kib;
} limits[] = {
    {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},
    {87, 48, 16, 164},  {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
};

static unsigned fewer(unsigned a, unsigned b) { return a < b ? a : b; }

double occupancy_on(int arch, unsigned block_threads, unsigned registers, unsigned shared_bytes) {
    unsigned warps = round_up(block_threads, WARP) / WARP;
    // From sm_80 on, each block has 1 KiB more, for the driver.
    unsigned shared = arch >= 80 ? round_up(shared_bytes + 1024, 128) : round_up(shared_bytes, 256);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i].arch != arch) continue;
        unsigned blocks = fewer(limits[i].blocks, limits[i].warps / warps);
        if (registers)
            blocks =
                fewer(blocks, PARTITION_REGISTERS / round_up(registers * WARP, REGISTER_UNIT) * PARTITIONS / warps);
        if (shared) blocks = fewer(blocks, limits[i].shared_kib * 1024 / shared);
        return (double)(blocks * warps) / limits[i].warps;
    }
    return -1;
}
