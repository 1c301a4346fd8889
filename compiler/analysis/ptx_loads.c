// Each register gets the origins of all that is ever computed into it, whatever the order of the instructions.
#include "compiler/analysis/ptx_loads.h"

#include "compiler/analysis/joins.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Origins *into;
    const Origins *from;
} Flow;

typedef struct {
    Arena *arena;
    const Function *kernel;
    const char *parameter_prefix;
    bool loads_pointers;
    const StringList *changing_symbols; // NULL if any may change
    Map registers;
    LIST(Flow) flows;
    LIST(const Origins *) addresses; // of the read-only loads
} Tracer;

static const char separators[] = " \t,{}[]()+-|!";

// No such load is from local memory, so that origin can stand for a symbol that never changes.
#define ORIGIN_FIXED_SYMBOL ORIGIN_LOCAL

static Origins origin_of_symbol(const Tracer *tracer, const char *name) {
    if (!tracer->changing_symbols) return ORIGIN_MODULE;
    LIST_EACH (symbol, *tracer->changing_symbols)
        if (strcmp(*symbol, name) == 0) return ORIGIN_MODULE;
    return ORIGIN_FIXED_SYMBOL;
}

static Origins *register_named(Tracer *tracer, const char *name) {
    Origins *origins = map_get(&tracer->registers, bytes_of(name));
    if (origins) return origins;
    origins = ARENA_NEW(tracer->arena, Origins);
    bool is_symbol = name[0] != '%' && !isdigit((unsigned char)name[0]);
    *origins = is_symbol ? origin_of_symbol(tracer, name) : 0;
    map_put(tracer->arena, &tracer->registers, bytes_of(name), origins);
    return origins;
}

static Origins loaded_origins(const Tracer *tracer, const char *opcode, const char *address) {
    if (!ends_with(opcode, "64") || ends_with(opcode, "f64")) return 0;
    bool is_parameter = starts_with(address, tracer->parameter_prefix);
    if (is_parameter) {
        unsigned long index = strtoul(address + strlen(tracer->parameter_prefix), NULL, 10);
        if (index < tracer->kernel->parameters.count &&
            tracer->kernel->parameters.items[index]->type->kind == TYPE_POINTER)
            return index < MAX_ASSUMED_PARAMETERS ? ORIGIN(index) : ORIGIN_UNKNOWN;
    }
    // NVRTC and kjit keep pointers of their own in local and constant memory.
    bool is_users_data = is_parameter || starts_with(opcode, "ld.global");
    return is_users_data && !tracer->loads_pointers ? 0 : ORIGIN_UNKNOWN;
}

// Such as `@%p1 ld.global.nc.v2.u32 {%r1, %r2}, [%rd3+8]`. It is cut up in place.
static void read_instruction(Tracer *tracer, char *text) {
    text += strspn(text, " \t{");
    if (*text == '@') text += strcspn(text, " \t");
    char *rest;
    const char *opcode = strtok_r(text, " \t", &rest);
    if (!opcode || !islower((unsigned char)opcode[0]) || starts_with(opcode, "setp")) return;
    rest += strspn(rest, " \t");
    char *results = rest, *operands = strchr(results, *results == '{' ? '}' : ',');
    if (!operands || (*results != '%' && *results != '{')) return;
    *operands++ = '\0';

    Origins *value = ARENA_NEW(tracer->arena, Origins);
    const char *operand = strtok_r(operands, separators, &rest);
    if (operand && starts_with(opcode, "ld.")) {
        *value = loaded_origins(tracer, opcode, operand);
        if (strstr(opcode, ".nc.")) LIST_ADD(tracer->arena, tracer->addresses, register_named(tracer, operand));
    } else if (!starts_with(opcode, "atom.")) {
        for (; operand; operand = strtok_r(NULL, separators, &rest))
            LIST_ADD(tracer->arena, tracer->flows, ((Flow){value, register_named(tracer, operand)}));
    }
    for (char *result = strtok_r(results, separators, &rest); result; result = strtok_r(NULL, separators, &rest))
        LIST_ADD(tracer->arena, tracer->flows, ((Flow){register_named(tracer, result), value}));
}

static void settle(Tracer *tracer) {
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH (flow, tracer->flows) {
            changed |= (*flow->from & ~*flow->into) != 0;
            *flow->into |= *flow->from;
        }
    }
}

// Each kernel runs from its `.entry` to the next function.
static char *copy_kernel(Arena *arena, const char *ptx, const char *symbol) {
    const char *start = strstr(ptx, arena_printf(arena, ".entry %s(", symbol));
    if (!start) return NULL;
    const char *end = strstr(start + 1, ".entry ");
    char *text = arena_copy(arena, start, end ? (size_t)(end - start) : strlen(start));
    char *function = strstr(text, ".func ");
    if (function) *function = '\0';
    return text;
}

static ReadOnlyLoads trace_loads(Tracer tracer, char *text, const char *symbol) {
    char *rest;
    tracer.parameter_prefix = arena_printf(tracer.arena, "%s_param_", symbol);
    for (char *line = strtok_r(text, ";\n", &rest); line; line = strtok_r(NULL, ";\n", &rest))
        read_instruction(&tracer, line);
    settle(&tracer);
    ReadOnlyLoads found = {0};
    LIST_EACH (address, tracer.addresses) {
        Origins origins = **address ? **address : ORIGIN_UNKNOWN;
        if (origins_are_several(origins))
            found.mixed |= origins & ORIGIN_FIXED_SYMBOL ? (origins & ~ORIGIN_FIXED_SYMBOL) | ORIGIN_MODULE : origins;
        else
            found.alone |= origins & ~ORIGIN_FIXED_SYMBOL;
    }
    return found;
}

static size_t count_read_only_loads(const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, ".nc.")); text++) count++;
    return count;
}

Origins ptx_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel) {
    char *text = copy_kernel(arena, ptx, symbol);
    if (!text || count_read_only_loads(text) != count_read_only_loads(ptx)) return ORIGIN_UNKNOWN;
    ReadOnlyLoads loads = trace_loads((Tracer){arena, kernel, .loads_pointers = false}, text, symbol);
    return loads.mixed | loads.alone;
}

ReadOnlyLoads ptx_trace_read_only_loads(Arena *arena, const char *ptx, const char *symbol, const Function *kernel,
                                        bool loads_pointers, StringList changing_symbols) {
    char *text = copy_kernel(arena, ptx, symbol);
    Tracer tracer = {arena, kernel, .loads_pointers = loads_pointers, .changing_symbols = &changing_symbols};
    return text ? trace_loads(tracer, text, symbol) : (ReadOnlyLoads){.mixed = ORIGIN_UNKNOWN};
}
