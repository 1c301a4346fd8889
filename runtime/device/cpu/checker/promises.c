// A slice or a span stands for part of an allocation. A checked launch holds each access to the part that its pointer
// came from, wherever the source shows which that is.
#include "runtime/device/cpu/machine.h"

#include <inttypes.h>

static Origins origins_at(const Pointers *pointers, const Node *node) {
    Origins origins = place_origins(pointers, node);
    for (uint32_t i = 0; node->kind == NODE_BUILTIN && i < node->children.count; i++) {
        const Node *argument = ARGUMENT(node, i);
        if (argument->type->kind == TYPE_POINTER) origins |= pointer_origins(pointers, argument);
        // A struct argument is read from wherever it lies.
        if (argument->type->kind == TYPE_RECORD && argument->kind != NODE_AGGREGATE) origins |= ORIGIN_UNKNOWN;
    }
    return origins;
}

void promise_check(Thread thread, uint64_t address, uint64_t size, AccessKind kind) {
    const Run *run = run_of(thread.warp);
    VariableList parameters = run->kernel->function->parameters;
    Origins origins = origins_at(&run->program->pointers, thread.op->node);
    if (address >> TAG_SHIFT != TAG_GLOBAL || origins & (ORIGIN_MODULE | ORIGIN_UNKNOWN)) return;
    uint32_t blamed = UINT32_MAX;
    int64_t offset = 0;
    for (uint32_t i = 0; i < parameters.count && i < MAX_ASSUMED_PARAMETERS; i++) {
        if (!(origins & ORIGIN(i)) || parameters.items[i]->type->kind != TYPE_POINTER) continue;
        uint64_t start, extent = run->launch->extents[i];
        memcpy(&start, run->launch->arguments[i], sizeof start);
        if (extent == UNKNOWN_EXTENT || (size <= extent && address - start <= extent - size)) return;
        if (blamed == UINT32_MAX || imaxabs((int64_t)(address - start)) < imaxabs(offset))
            blamed = i, offset = (int64_t)(address - start);
    }
    if (blamed == UINT32_MAX) return;
    Buffer text = report_begin(thread);
    buffer_printf(&text,
                  "out-of-bounds %s of %" PRIu64 " byte%s at byte %" PRId64 " of the parameter '%s', which has %" PRIu64
                  " bytes",
                  kind & WRITES ? "write" : "read", size, size == 1 ? "" : "s", offset, parameters.items[blamed]->name,
                  run->launch->extents[blamed]);
    report_fail(thread, &text);
}

// For a struct that is about to be copied, since the copy knows only where it goes.
void op_check_promise(Warp *warp, const Op *op) {
    EACH_LANE (lane, warp->active) {
        uint64_t address = op_address(warp, op, lane);
        promise_check((Thread){warp, op, lane}, address, op->size, ACCESS_READ);
        if (address >> TAG_SHIFT != TAG_LOCAL) memory_check_alignment((Thread){warp, op, lane}, address);
    }
}
