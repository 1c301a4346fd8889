#include "compiler/analysis/ptx_sums.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Sum a, b, c;
    uint64_t ones; // as wide as the operands
} Operands;

static const struct {
    const char *name;
    Range range;
    unsigned traits;
} special_registers[] = {
    // These three come first, in the order of the axes.
    {"%ctaid.x", {0, INT32_MAX - 1}, OF_BLOCK},
    {"%ctaid.y", {0, UINT16_MAX - 1}, 0},
    {"%ctaid.z", {0, UINT16_MAX - 1}, 0},
    {"%nctaid.x", {1, INT32_MAX}, 0},
    {"%nctaid.y", {1, UINT16_MAX}, 0},
    {"%nctaid.z", {1, UINT16_MAX}, 0},
    {"%tid.x", {0, MAX_BLOCK - 1}, 0},
    {"%tid.y", {0, MAX_BLOCK - 1}, 0},
    {"%tid.z", {0, MAX_BLOCK - 1}, 0},
    {"%ntid.x", {1, MAX_BLOCK}, 0},
    {"%ntid.y", {1, MAX_BLOCK}, 0},
    {"%ntid.z", {1, MAX_BLOCK}, 0},
};

static Range exactly(__int128 value) { return (Range){value, value}; }
static Sum sum_of(Leaf *leaf) { return (Sum){{{leaf, 1}}, 1, 0}; }

static Sum new_leaf(Arena *arena, Range range, unsigned traits) {
    Leaf *leaf = ARENA_NEW(arena, Leaf);
    *leaf = (Leaf){.range = range, .traits = traits};
    return sum_of(leaf);
}

static Sum guess(Arena *arena, unsigned traits) { return new_leaf(arena, (Range){0, UINT16_MAX}, traits | IS_GUESS); }

static unsigned traits_of(Sum sum) {
    unsigned traits = 0;
    for (uint32_t i = 0; i < sum.count; i++) traits |= sum.terms[i].leaf->traits;
    return traits;
}

Range range_of_sum(Sum sum) {
    Range range = exactly(sum.constant);
    for (uint32_t i = 0; i < sum.count; i++) {
        Range term = range_of_operation(OP_MULTIPLY, sum.terms[i].leaf->range, exactly(sum.terms[i].weight));
        range = range_of_operation(OP_ADD, range, term);
    }
    return range;
}

static Range unsigned_range(Sum sum, uint64_t ones) {
    if (!sum.count) return exactly((uint64_t)sum.constant & ones);
    Range range = range_of_sum(sum);
    bool fits = range.least >= 0 && range.most <= ones && !(traits_of(sum) & IS_GUESS);
    return fits ? range : (Range){0, ones};
}

static Sum result_leaf(const Operands *o, Range range, unsigned traits) {
    // A long chain of operations would overflow.
    if (range.least < -(__int128)UINT64_MAX || range.most > UINT64_MAX) range = (Range){0, UINT64_MAX};
    unsigned inherited = (traits_of(o->a) | traits_of(o->b)) & (OF_BLOCK | IS_NARROWED);
    return new_leaf(o->arena, range, inherited | traits);
}

static int64_t wrapping_product(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
static int64_t wrapping_sum(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }

static Sum scaled(Sum sum, int64_t factor) {
    for (uint32_t i = 0; i < sum.count; i++) sum.terms[i].weight = wrapping_product(sum.terms[i].weight, factor);
    sum.constant = wrapping_product(sum.constant, factor);
    return sum;
}

static Sum plus(const Operands *o, Sum a, Sum b) {
    Sum sum = a;
    sum.constant = wrapping_sum(a.constant, b.constant);
    for (const Term *term = b.terms; term < b.terms + b.count; term++) {
        uint32_t at = 0;
        while (at < sum.count && sum.terms[at].leaf != term->leaf) at++;
        if (at == MOST_TERMS) return result_leaf(o, range_of_operation(OP_ADD, range_of_sum(a), range_of_sum(b)), 0);
        if (at == sum.count) sum.terms[sum.count++] = (Term){term->leaf, 0};
        sum.terms[at].weight = wrapping_sum(sum.terms[at].weight, term->weight);
    }
    return sum;
}

// The greatest power of two that divides each term, up to 2^31.
static int64_t step_of(Sum sum) {
    uint64_t bits = (uint64_t)1 << 31;
    for (uint32_t i = 0; i < sum.count; i++) bits |= (uint64_t)sum.terms[i].weight;
    return (int64_t)(bits & -bits);
}

// The same for the whole sum.
static int64_t factor_of(Sum sum) {
    uint64_t bits = (uint64_t)step_of(sum) | (uint64_t)sum.constant;
    return (int64_t)(bits & -bits);
}

static int64_t shared_factor(Sum a, Sum b) { return factor_of(a) < factor_of(b) ? factor_of(a) : factor_of(b); }
static int64_t greater_factor(Sum a, Sum b) { return factor_of(a) > factor_of(b) ? factor_of(a) : factor_of(b); }

// A value that is known to be a multiple of `factor` keeps that as its weight.
static Sum multiple(const Operands *o, Range range, int64_t factor, unsigned traits) {
    return scaled(result_leaf(o, (Range){range.least / factor, range.most / factor}, traits), factor);
}

static Sum wider(Sum a, Sum b) {
    Range of_a = range_of_sum(a), of_b = range_of_sum(b);
    return of_a.most - of_a.least > of_b.most - of_b.least ? a : b;
}

static Range operate(Operator op, const Operands *o) {
    return range_of_operation(op, unsigned_range(o->a, o->ones), unsigned_range(o->b, o->ones));
}

static Sum made_from(Sum result, Sum operand) {
    if (operand.count) result.terms[0].leaf->source = operand.terms[0].leaf;
    return result;
}

static bool is_made_from(const Leaf *leaf, Sum operand) {
    while (leaf && leaf != operand.terms[0].leaf) leaf = leaf->source;
    return leaf;
}

static Sum on_bits(Operator op, const Operands *o, int64_t factor, unsigned traits) {
    Range range = operate(op, o);
    Sum sum = multiple(o, range.least >= 0 && range.most <= o->ones ? range : (Range){0, o->ones}, factor, traits);
    bool cuts = (op == OP_SHIFT_RIGHT || op == OP_BIT_AND) && o->a.count == 1 && !o->b.count;
    return cuts ? made_from(sum, o->a) : sum;
}

// Extends `o->a` with zeros.
static Sum widen(const Operands *o) {
    Range range = unsigned_range(o->a, o->ones);
    if (!o->a.count) return (Sum){.constant = (int64_t)range.least};
    int64_t step = step_of(o->a);
    bool may_wrap = step > 1 && range.most > INT32_MAX;
    Range exact = range_of_sum(o->a);
    bool is_known = o->ones == UINT32_MAX && exact.least >= INT32_MIN && exact.most <= UINT32_MAX;
    unsigned traits = (traits_of(o->a) & IS_MASKED) | (may_wrap ? MAY_WRAP : 0) | (is_known ? IS_WIDENED : 0);
    Sum sum = made_from(multiple(o, range, step, traits), o->a);
    sum.constant = o->a.constant & (step - 1);
    if (is_known)
        sum.terms[0].leaf->unwrapped = (Range){(exact.least - sum.constant) / step, (exact.most - sum.constant) / step};
    return sum;
}

static Sum copy(const Operands *o) { return o->a; }
static Sum load(const Operands *o) { return new_leaf(o->arena, (Range){0, o->ones}, 0); }
static Sum choose(const Operands *o) { return wider(o->a, o->b); }
static Sum add(const Operands *o) { return plus(o, o->a, o->b); }
static Sum negate(const Operands *o) { return scaled(o->a, -1); }
static Sum complement(const Operands *o) { return plus(o, negate(o), (Sum){.constant = -1}); }
static Sum divide(const Operands *o) { return on_bits(OP_DIVIDE, o, 1, 0); }
static Sum reduce(const Operands *o) { return on_bits(OP_REMAINDER, o, 1, 0); }
static Sum flip(const Operands *o) { return on_bits(OP_BIT_XOR, o, shared_factor(o->a, o->b), 0); }
static Sum shift_right(const Operands *o) { return on_bits(OP_SHIFT_RIGHT, o, 1, o->b.constant == 32 ? IS_HIGH : 0); }

static Sum multiply_wide(const Operands *o) {
    if (!o->b.count) return scaled(widen(o), (int64_t)((uint64_t)o->b.constant & o->ones));
    return multiple(o, operate(OP_MULTIPLY, o), greater_factor(o->a, o->b), 0);
}

// A division by 7 has `x - high(x * c)`, which rises with x.
static Sum subtract(const Operands *o) {
    bool is_high = o->b.count == 1 && o->b.terms[0].weight == 1 && traits_of(o->b) & IS_HIGH;
    bool divides = is_high && o->a.count && is_made_from(o->b.terms[0].leaf, o->a);
    __int128 most = unsigned_range(o->a, o->ones).most - range_of_sum(o->b).most;
    return divides && most > 0 ? result_leaf(o, (Range){0, most}, 0) : plus(o, o->a, scaled(o->b, -1));
}

static Sum multiply(const Operands *o) {
    if (!o->a.count) return scaled(o->b, o->a.constant);
    if (!o->b.count) return scaled(o->a, o->b.constant);
    Range range = range_of_operation(OP_MULTIPLY, range_of_sum(o->a), range_of_sum(o->b));
    return multiple(o, range, greater_factor(o->a, o->b), (traits_of(o->a) | traits_of(o->b)) & IS_GUESS);
}

// An assumption about blockIdx.x may be what lets it fit in 16 bits.
static Sum shorten(const Operands *o) {
    return multiple(o, unsigned_range(o->a, UINT16_MAX), factor_of(o->a), traits_of(o->a) & OF_BLOCK ? IS_NARROWED : 0);
}

static Sum extend_sign(const Operands *o) {
    __int128 half = o->ones / 2 + 1;
    return result_leaf(o, (Range){-half, half - 1}, 0);
}

// `(signed char)x * 2` becomes `x << 24 >> 23`.
static Sum shift_signed(const Operands *o) {
    __int128 half = o->ones / 2 + 1;
    if (o->b.count || unsigned_range(o->a, o->ones).most < half) return shift_right(o);
    int count = (int)(o->b.constant & 63);
    int64_t factor = factor_of(o->a) >> count;
    return multiple(o, (Range){-half >> count, (half - 1) >> count}, factor ? factor : 1, 0);
}

static Sum multiply_add(const Operands *o) { return plus(o, multiply(o), o->c); }
static Sum multiply_wide_add(const Operands *o) { return plus(o, multiply_wide(o), o->c); }

static Sum multiply_high(const Operands *o) {
    Range range = range_of_operation(OP_SHIFT_RIGHT, operate(OP_MULTIPLY, o), exactly(32));
    return made_from(result_leaf(o, range, IS_HIGH), o->a);
}

static Sum shift_left(const Operands *o) {
    if (o->b.count) return on_bits(OP_SHIFT_LEFT, o, factor_of(o->a), 0);
    return scaled(o->a, (int64_t)((uint64_t)1 << (o->b.constant & 63)));
}

// `blockIdx.x & ~3` becomes `blockIdx.x & 28` in a grid of 24. Of `threadIdx.x * 2 & ~3`, NVRTC knows only the mask.
static Sum mask(const Operands *o) {
    uint64_t bits = (uint64_t)o->b.constant;
    bool has_gap = bits & (bits + 1);
    bool is_needless = bits > unsigned_range(o->a, o->ones).most;
    bool may_be_cut = has_gap && o->b.constant > 0 && traits_of(o->a) & OF_BLOCK;
    unsigned traits = (has_gap || is_needless ? IS_MASKED : 0) | (may_be_cut ? IS_NARROWED : 0);
    return on_bits(OP_BIT_AND, o, greater_factor(o->a, o->b), traits);
}

// `(x & 0xffffffff) * 4` becomes `x * 4 & 0x3fffffffc`.
static Sum masked(const Operands *o) {
    if (o->b.count || o->b.constant <= UINT32_MAX) return o->a;
    Sum sum = o->a;
    int shift = 32 - __builtin_clzll((uint64_t)o->b.constant);
    for (uint32_t i = 0; i < sum.count; i++) sum.terms[i].weight >>= shift;
    sum.constant >>= shift;
    return sum;
}

typedef struct {
    const char *opcode; // its start
    Sum (*result)(const Operands *o);
    Sum (*widened)(const Operands *o); // what it extends from 32 bits with zeros, if anything
} Meaning;

static const Meaning meanings[] = {
    {"mov.", copy, NULL},
    {"ld.", load, NULL},
    {"cvt.u16.u", shorten, NULL},
    {"cvt.u32.u64", copy, NULL},
    {"cvt.s64.s32", copy, NULL},
    {"cvt.u64.u32", widen, copy},
    {"cvt.u", widen, NULL},
    {"selp.", choose, NULL},
    {"add.", add, NULL},
    {"or.", add, NULL}, // where no bit carries
    {"neg.", negate, NULL},
    {"not.", complement, NULL},
    {"sub.", subtract, NULL},
    {"mul.lo.", multiply, NULL},
    {"mul.wide.s32", multiply, NULL},
    {"mul.wide.u32", multiply_wide, copy},
    {"mul.wide.u16", multiply_wide, NULL},
    {"mul.hi.u32", multiply_high, NULL},
    {"mad.lo.", multiply_add, NULL},
    {"mad.wide.u32", multiply_wide_add, copy},
    {"shl.", shift_left, NULL},
    {"shr.s", shift_signed, NULL},
    {"shr.", shift_right, NULL},
    {"div.", divide, NULL},
    {"rem.", reduce, NULL},
    {"and.b64", mask, masked},
    {"and.", mask, NULL},
    {"xor.", flip, NULL},
};

static uint64_t ones_of(const char *opcode) {
    if (ends_with(opcode, "64")) return UINT64_MAX;
    if (ends_with(opcode, "32")) return UINT32_MAX;
    if (ends_with(opcode, "16")) return UINT16_MAX;
    return ends_with(opcode, "8") ? UINT8_MAX : 0;
}

static const Meaning *meaning_of(const char *opcode) {
    static const Meaning of_sign_extension = {"", extend_sign, NULL};
    bool converts = starts_with(opcode, "ld.") || starts_with(opcode, "cvt.");
    if (converts && (ends_with(opcode, "s8") || ends_with(opcode, "s16"))) return &of_sign_extension;
    if (!ones_of(opcode)) return NULL;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (starts_with(opcode, meanings[i].opcode)) return &meanings[i];
    return NULL;
}

// Takes the next operand from the instruction.
static Sum read_operand(Arena *arena, const Map *registers, char **rest) {
    const char *name = strtok_r(NULL, " \t,", rest);
    if (!name) return (Sum){0};
    if (isdigit((unsigned char)name[*name == '-'])) return (Sum){.constant = strtoll(name, NULL, 0)};
    const Sum *sum = map_get(registers, bytes_of(name));
    return sum ? *sum : guess(arena, 0);
}

// A register that is set in several places keeps its widest range.
static void set_register(Arena *arena, Map *registers, const char *name, Sum sum) {
    const Sum *before = map_get(registers, bytes_of(name));
    Sum *kept = ARENA_NEW(arena, Sum);
    *kept = before ? wider(*before, sum) : sum;
    map_put(arena, registers, bytes_of(name), kept);
}

Map ptx_first_registers(Arena *arena, const uint32_t grid[3]) {
    Map registers = {0};
    for (size_t i = 0; i < COUNT_OF(special_registers); i++) {
        Range range = special_registers[i].range;
        if (i < 3 && grid[i]) range.most = grid[i] - 1;
        set_register(arena, &registers, special_registers[i].name, new_leaf(arena, range, special_registers[i].traits));
    }
    return registers;
}

// Such as `[%rd6+12]`, or nothing if the instruction has none.
static Sum read_address(const Map *registers, const char *text) {
    const char *bracket = strchr(text, '[');
    if (!bracket) return (Sum){0};
    Bytes name = {bracket + 1, strcspn(bracket + 1, "+]")};
    const Sum *base = map_get(registers, name);
    Sum address = base ? *base : (Sum){0};
    const char *after = bracket + 1 + name.size;
    if (*after == '+') address.constant = wrapping_sum(address.constant, strtoll(after + 1, NULL, 0));
    return address;
}

InstructionSums ptx_read_instruction(Arena *arena, Map *registers, char *text) {
    InstructionSums sums = {.address = read_address(registers, text)};
    char *rest;
    const char *opcode = strtok_r(text, " \t", &rest);
    const char *result = opcode ? strtok_r(NULL, " \t,", &rest) : NULL;
    if (!result) return sums;
    sums.size = __builtin_popcountll(ones_of(opcode)) / 8;
    if (!starts_with(result, "%r")) return sums;
    Operands o = {arena, .ones = ones_of(opcode)};
    o.a = read_operand(arena, registers, &rest);
    o.b = read_operand(arena, registers, &rest);
    o.c = read_operand(arena, registers, &rest);
    const Meaning *meaning = meaning_of(opcode);
    bool narrows = strstr(opcode, "16") && traits_of(o.a) & OF_BLOCK;
    Sum sum = meaning ? meaning->result(&o) : guess(arena, narrows ? OF_BLOCK | IS_NARROWED : 0);
    set_register(arena, registers, result, sum);
    if (meaning && meaning->widened) sums.widened = meaning->widened(&o);
    if (strcmp(opcode, "add.s64") == 0) sums.added = sum;
    return sums;
}
