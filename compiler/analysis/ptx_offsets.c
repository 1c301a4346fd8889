#include "compiler/analysis/ptx_offsets.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// 2^31 elements of one byte, and 2^32 elements of 64 KiB.
static bool is_huge(const char *number) {
    int64_t value = strtoll(number, NULL, 10);
    return value >= (int64_t)1 << 31 && value <= (int64_t)1 << 48;
}

// The addend of each of these is its last operand.
static bool adds_huge_constant(const char *ptx, const char *opcode) {
    for (const char *at = ptx; (at = strstr(at, opcode)); at++) {
        const char *comma = memrchr(at, ',', strcspn(at, ";"));
        if (comma && is_huge(comma + 1)) return true;
    }
    return false;
}

bool ptx_has_huge_offset(const char *ptx) {
    // As in `[%rd3+8]`.
    for (const char *at = ptx; (at = strchr(at, '+')); at++)
        if (is_huge(at + 1)) return true;
    return adds_huge_constant(ptx, "add.s64") || adds_huge_constant(ptx, "mad.wide.") ||
           adds_huge_constant(ptx, "mad.lo.s64");
}
