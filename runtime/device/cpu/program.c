// Builds a program: gives the module's variables their memory, and lowers each function.
#include "base/error.h"
#include "compiler/ir/constant.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/walk.h"
#include "runtime/device/cpu/lowerer.h"

#include <stdlib.h>

// Lowering recurses as deeply as the source nests, and the caller's stack may be small.
enum { BUILDER_STACK_BYTES = 32 << 20, CONSTANT_LIMIT = 64 << 10 };

static uint64_t allocate(Lowerer *l, uint64_t size, uint64_t alignment, const char *name, bool is_constant) {
    Program *program = l->program;
    LIST_ADD(l->arena, program->allocations, 0);
    uint64_t address = program->allocations.items[program->allocations.count - 1] =
        heap_allocate(program->heap, size, alignment, name, is_constant);
    if (!address) longjmp(*l->arena->out_of_memory, 1);
    return address;
}

// Equal strings share their memory, as on a GPU, since a pass may have copied one.
uint64_t string_address(Lowerer *l, const Node *string) {
    LIST_EACH (known, l->strings)
        if (known->text.size == string->text.size && memcmp(known->text.data, string->text.data, known->text.size) == 0)
            return known->address;
    uint64_t address = allocate(l, string->type->size, 1, "(a string)", true);
    memcpy(host_pointer(address), string->text.data, string->text.size);
    LIST_ADD(l->arena, l->strings, ((PlacedString){string->text, address}));
    return address;
}

static uint64_t static_address(void *data, const Node *object) {
    Lowerer *l = data;
    return object->kind == NODE_STRING ? string_address(l, object) : l->program->addresses[object->variable->id];
}

static void place_variables(Lowerer *l) {
    Program *program = l->program;
    LIST_EACH (function, program->module->functions)
        if ((*function)->effects & EFFECT_CLUSTER) program->sees_clusters = true;
    uint64_t constant_bytes_used = 0;
    program->addresses = ARENA_ARRAY(l->arena, uint64_t, program->module->variables.count);
    LIST_ADD(l->arena, program->shared, ((Object){.name = "(dynamic)"}));
    LIST_EACH (each, program->module->variables) {
        const Variable *variable = *each;
        uint64_t *address = &program->addresses[variable->id];
        if (variable->space == SPACE_CONSTANT && (constant_bytes_used += variable->type->size) > CONSTANT_LIMIT)
            refuse(l, &(Node){.position = variable->position},
                   "the __constant__ variables need more than CUDA's 64 KiB");
        if (variable->space >= SPACE_GLOBAL)
            *address = allocate(l, variable->type->size, variable->alignment, variable->name,
                                variable->space == SPACE_CONSTANT || variable->qualifiers & QUALIFIER_CONST);
        if (variable->space == SPACE_DYNAMIC_SHARED) program->shared.items[DYNAMIC_SHARED].name = variable->name;
        if (variable->space == SPACE_SHARED)
            LIST_ADD(l->arena, program->shared,
                     ((Object){variable->name, 0, variable->type->size, variable->alignment, false}));
        if (variable->space == SPACE_SHARED || variable->space == SPACE_DYNAMIC_SHARED)
            *address = object_address(TAG_SHARED,
                                      variable->space == SPACE_SHARED ? program->shared.count - 1 : DYNAMIC_SHARED);
    }
}

// Storage that is shared with the rest of the module already has its value.
static void share_and_initialize(Lowerer *l, const Artifact *artifact, uint64_t *addresses) {
    Program *program = l->program;
    for (uint32_t n = 0; n < artifact->variables.count; n++) {
        uint32_t id = artifact->variables.items[n].id;
        if (id >= program->module->variables.count) continue;
        if (addresses[n]) program->addresses[id] = addresses[n], program->module->variables.items[id]->initial = NULL;
        addresses[n] = program->addresses[id];
    }
    LIST_EACH (variable, program->module->variables)
        if ((*variable)->initial)
            constant_bytes((*variable)->initial, (unsigned char *)host_pointer(program->addresses[(*variable)->id]),
                           static_address, l);
}

typedef struct {
    Lowerer *l;
    Routine *kernel;
    bool *visited;
} SharedLayout;

static void lay_out_shared(void *data, Node *node) {
    SharedLayout *layout = data;
    const Program *program = layout->l->program;
    if (node->kind == NODE_CALL && !layout->visited[node->function->id]) {
        layout->visited[node->function->id] = true;
        walk(node->function->body, lay_out_shared, layout);
    }
    if (node->kind != NODE_VARIABLE || node->variable->space != SPACE_SHARED) return;
    Routine *kernel = layout->kernel;
    uint32_t *offset = &kernel->shared_offsets[object_of(program->addresses[node->variable->id])];
    if (*offset != UINT32_MAX) return;
    *offset = (uint32_t)round_up(kernel->shared_bytes, node->variable->alignment);
    if (*offset + node->type->size > STATIC_SHARED_LIMIT)
        refuse(layout->l, &(Node){.position = node->variable->position},
               "the kernel's static shared memory needs more than CUDA's 48 KiB; use extern __shared__");
    kernel->shared_bytes = *offset + (uint32_t)node->type->size;
}

static void inherit_gpu_only(void *data, Node *node) {
    Routine *kernel = data;
    if (node->kind == NODE_CALL && !kernel->gpu_only)
        kernel->gpu_only = kernel->program->routines[node->function->id].gpu_only;
}

static void build(Lowerer *l, const Artifact *artifact, uint64_t *addresses) {
    Program *program = l->program;
    const Module *module = program->module;
    l->homes = ARENA_ARRAY(l->arena, Home, module->variables.count);
    program->routines = ARENA_ARRAY(l->arena, Routine, module->functions.count);
    if (program->checks) program->pointers = pointers_of(module, uses_in_module(module));
    place_variables(l);
    share_and_initialize(l, artifact, addresses);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Routine *routine = &program->routines[i];
        routine->program = program;
        routine->function = module->functions.items[i];
        if (program->has_code) lower_routine(l, routine);
        if (!routine->function->is_kernel) continue;
        routine->shared_offsets = memset(ARENA_ARRAY(l->arena, uint32_t, program->shared.count), 0xff,
                                         program->shared.count * sizeof(uint32_t));
        walk(routine->function->body, lay_out_shared,
             &(SharedLayout){l, routine, ARENA_ARRAY(l->arena, bool, module->functions.count)});
        routine->shared_offsets[DYNAMIC_SHARED] = (uint32_t)round_up(routine->shared_bytes, 16);
    }
    for (Routine *routine = program->routines; routine < program->routines + module->functions.count; routine++)
        if (routine->function->is_kernel) walk_with_callees(module, routine->function->body, inherit_gpu_only, routine);
    if (program->checks) find_tested_reads(program);
    program->constants = ARENA_ARRAY(l->arena, Register, program->literals.count) + program->literals.count;
    for (uint32_t i = 0; i < program->literals.count; i++)
        for (unsigned lane = 0; lane < LANES; lane++)
            (program->constants - 1 - i)[0][lane] = program->literals.items[i];
}

typedef struct {
    Lowerer lowerer;
    const Artifact *artifact;
    uint64_t *addresses;
    kjit_status status;
} Builder;

static void *run_builder(void *data) {
    Builder *builder = data;
    Lowerer *l = &builder->lowerer;
    jmp_buf out_of_memory;
    l->arena->out_of_memory = &out_of_memory;
    builder->status = KJIT_ERROR_MEMORY;
    if (setjmp(out_of_memory)) return NULL;
    l->program->module = module_unpack(l->arena, builder->artifact->ir);
    builder->status = KJIT_ERROR_INTERNAL;
    if (!l->program->module) return NULL;
    builder->status = KJIT_ERROR_MEMORY;
    if (setjmp(l->refused))
        builder->status = KJIT_ERROR_COMPILE;
    else
        build(l, builder->artifact, builder->addresses), builder->status = KJIT_OK;
    return NULL;
}

kjit_status program_build(Program **program, Heap *heap, const Artifact *artifact, uint64_t *addresses, bool has_code) {
    Program *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    made->heap = heap;
    made->has_code = has_code;
    made->checks = artifact->checks;
    Builder builder = {{.program = made, .arena = &made->arena}, artifact, addresses, KJIT_ERROR_MEMORY};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BUILDER_STACK_BYTES);
    if (pthread_create(&thread, &attributes, run_builder, &builder) == 0) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    made->arena.out_of_memory = NULL;
    if (builder.status == KJIT_OK) return *program = made, KJIT_OK;
    if (builder.status == KJIT_ERROR_COMPILE)
        error_set_at(source_place(made->module, builder.lowerer.refused_at), "%s", builder.lowerer.refusal);
    else
        error_set("%s", builder.status == KJIT_ERROR_MEMORY ? "out of host memory" : "the compiled IR is damaged");
    program_free(made);
    return builder.status;
}

void program_free(Program *program) {
    LIST_EACH (address, program->allocations)
        if (*address) heap_release(program->heap, *address);
    arena_free(&program->arena);
    free(program);
}
