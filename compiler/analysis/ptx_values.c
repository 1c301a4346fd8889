#include "compiler/analysis/ptx_values.h"

#include <string.h>

typedef LIST(const char *) Names;

bool ptx_varies(const PtxValues *values, const char *name) {
    return starts_with(name, "%tid") || starts_with(name, "%lane") || map_get(&values->varying, bytes_of(name));
}

// ptxas knows that some results are the same for a whole warp, whatever their operands.
static void note_if_varying(PtxValues *values, const char *opcode, const char *result, Names operands) {
    if (starts_with(opcode, "shfl") || starts_with(opcode, "vote") || starts_with(opcode, "redux")) return;
    LIST_EACH (operand, operands)
        if (ptx_varies(values, *operand)) map_put(values->arena, &values->varying, bytes_of(result), values);
}

static const char *source_of(const PtxValues *values, const char *name) {
    const char *source = map_get(&values->sources, bytes_of(name));
    return source ? source : name;
}

static const char *expression_of(const PtxValues *values, const char *opcode, Names operands) {
    const char *expression = opcode;
    LIST_EACH (operand, operands)
        expression = arena_printf(values->arena, "%s %s", expression, source_of(values, *operand));
    return expression;
}

// NVVM may compute or load a value again for each use, and ptxas then merges the two. It also sees through a copy.
static void note_source(PtxValues *values, const char *opcode, const char *result, Names operands) {
    if (map_get(&values->sources, bytes_of(result))) return;
    const char *source = result;
    if (starts_with(opcode, "mov.") && operands.count == 1) {
        // Two counters that start from one constant are not the same value.
        if (*operands.items[0] == '%') source = source_of(values, operands.items[0]);
    } else {
        Bytes expression = bytes_of(expression_of(values, opcode, operands));
        if (!map_get(&values->sources, expression)) map_put(values->arena, &values->sources, expression, result);
        source = map_get(&values->sources, expression);
    }
    map_put(values->arena, &values->sources, bytes_of(result), source);
}

void ptx_read_value(PtxValues *values, const char *opcode, char *operands) {
    static const char separators[] = " \t,[]{}+|!";
    char *rest;
    bool has_result = operands[strspn(operands, " \t")] == '%';
    if (!has_result) return;
    const char *result = strtok_r(operands, separators, &rest);
    Names *names = ARENA_NEW(values->arena, Names);
    for (const char *name; (name = strtok_r(NULL, separators, &rest));) LIST_ADD(values->arena, *names, name);
    note_if_varying(values, opcode, result, *names);
    note_source(values, opcode, result, *names);
    if (starts_with(opcode, "setp.") && names->count >= 2)
        map_put(values->arena, &values->comparisons, bytes_of(result), names);
}

// Constants are left out, since `n < 1` also decides `n < 2`.
const char *ptx_subject_of(const PtxValues *values, const char *predicate) {
    const Names *compared = map_get(&values->comparisons, bytes_of(predicate));
    if (!compared) return source_of(values, predicate);
    const char *sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = *compared->items[i] == '%' ? source_of(values, compared->items[i]) : "";
    bool is_swapped = strcmp(sides[0], sides[1]) > 0;
    return arena_printf(values->arena, "%s %s", sides[is_swapped], sides[!is_swapped]);
}
