// Integer intrinsics. Arguments arrive extended by their sign, and results are cut to their type.
#include "runtime/device/cpu/meaning.h"

static unsigned width_of(const Call *call) { return 8 * (unsigned)argument_type(call, 0)->size; }
static Value bits_of(const Call *call) { return width_of(call) == 32 ? (uint32_t)call->x[0] : call->x[0]; }
static int64_t distance(int64_t a, int64_t b) { return a > b ? a - b : b - a; }

// Part `index` of a word that is cut into parts of `width` bits.
static int64_t part(Value word, unsigned index, unsigned width, bool is_signed) {
    Value high = word << (64 - width * (index + 1));
    return is_signed ? (int64_t)high >> (64 - width) : (int64_t)(high >> (64 - width));
}

static Value reverse(const Call *call) {
    Value reversed = 0;
    for (unsigned bit = 0; bit < width_of(call); bit++) reversed = reversed << 1 | (call->x[0] >> bit & 1);
    return reversed;
}

static Value permute(const Call *call) {
    Value bytes = call->x[1] << 32 | call->x[0], result = 0;
    for (unsigned i = 0; i < 4; i++) result |= (bytes >> 8 * (call->x[2] >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

static Value funnel(const Call *call) {
    bool goes_left = call->variant & 1, clamps = call->variant & 2;
    Value both = call->x[1] << 32 | call->x[0], shift = !clamps ? call->x[2] % 32 : call->x[2] < 32 ? call->x[2] : 32;
    return goes_left ? both << shift >> 32 : both >> shift;
}

uint32_t find_nth_set_bit(uint32_t mask, uint32_t base, int32_t nth) {
    int64_t left = nth, step = left < 0 ? -1 : 1;
    if (!left) return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    for (int64_t bit = base; bit >= 0 && bit < 32; bit += step)
        if (mask >> bit & 1 && !(left -= step)) return (uint32_t)bit;
    return UINT32_MAX;
}

LANE_FUNCTION(nth_set_bit, find_nth_set_bit((uint32_t)x[0], (uint32_t)x[1], (int32_t)x[2]))

static Value word_argument(const Call *call, unsigned index) {
    uint32_t word = (uint32_t)call->x[index];
    if (argument_type(call, index)->kind == TYPE_RECORD)
        memcpy(&word, memory_access(call->thread, call->x[index], sizeof word, 1, ACCESS_READ, NULL), sizeof word);
    return word;
}

// The variant is 4 for four bytes, or else which two bytes meet the two halves.
static Value dot_product(const Call *call) {
    bool is_signed = type_is_signed(result_type(call)), is_bytes = call->variant == 4;
    Value sum = call->x[2];
    for (unsigned i = 0; i < (is_bytes ? 4 : 2); i++)
        sum += (Value)(part(word_argument(call, 0), i, is_bytes ? 8 : 16, is_signed) *
                       part(word_argument(call, 1), i + call->variant % 4, 8, is_signed));
    return sum;
}

enum {
    ABS,
    NEGATE,
    ADD,
    SUBTRACT,
    HALF_SUM,
    AVERAGE,
    DISTANCE,
    TOTAL_DISTANCE,
    MAX,
    MIN,
    EQ,
    NE,
    GE,
    GT,
    LE,
    LT,
    OPERATIONS
};
enum { SIGNED = OPERATIONS, SATURATES = SIGNED << 1, GIVES_MASK = SIGNED << 2, HALVES = SIGNED << 3 };

static int64_t packed_part(int operation, int64_t a, int64_t b) {
    const int64_t results[OPERATIONS] = {
        [ABS] = distance(a, 0),
        [NEGATE] = -a,
        [ADD] = a + b,
        [SUBTRACT] = a - b,
        [HALF_SUM] = (a + b) >> 1,
        [AVERAGE] = (a + b + (a + b >= 0)) >> 1,
        [DISTANCE] = distance(a, b),
        [TOTAL_DISTANCE] = distance(a, b),
        [MAX] = a > b ? a : b,
        [MIN] = a < b ? a : b,
        [EQ] = a == b,
        [NE] = a != b,
        [GE] = a >= b,
        [GT] = a > b,
        [LE] = a <= b,
        [LT] = a < b,
    };
    return results[operation];
}

static Value packed(const Call *call) {
    int operation = call->variant % OPERATIONS;
    unsigned width = call->variant & HALVES ? 16 : 8;
    bool is_signed = call->variant & SIGNED;
    int64_t most = (1 << (width - is_signed)) - 1, least = is_signed ? ~most : 0;
    Value word = 0;
    for (unsigned i = 0; i < 32 / width; i++) {
        int64_t result = packed_part(operation, part(call->x[0], i, width, is_signed),
                                     operation > NEGATE ? part(call->x[1], i, width, is_signed) : 0);
        if (call->variant & SATURATES) result = result > most ? most : result < least ? least : result;
        if (call->variant & GIVES_MASK) result = -result;
        word += operation == TOTAL_DISTANCE ? (Value)result : ((Value)result & ((1u << width) - 1)) << width * i;
    }
    return word;
}

// The DPX intrinsics take MAX or MIN, SIGNED and HALVES, and these.
enum { OF_THREE = HALVES << 1, ADDS = HALVES << 2, RELU = HALVES << 3, SETS_FLAGS = HALVES << 4 };

static int64_t dpx_part(const Call *call, unsigned index, unsigned width) {
    int operation = call->variant % OPERATIONS;
    bool is_signed = call->variant & SIGNED;
    int64_t a = part(call->x[0], index, width, is_signed), b = part(call->x[1], index, width, is_signed);
    int64_t result = call->variant & ADDS ? part((Value)(a + b), 0, width, is_signed) : packed_part(operation, a, b);
    if (call->variant & (OF_THREE | ADDS))
        result = packed_part(operation, result, part(call->x[2], index, width, is_signed));
    if (call->variant & SETS_FLAGS) {
        unsigned flag = call->thread.op->argument_count - 1 - index;
        memory_store(call->thread, call->x[flag], argument_type(call, flag)->target, result == a);
    }
    return call->variant & RELU && result < 0 ? 0 : result;
}

static Value dpx(const Call *call) {
    if (!(call->variant & HALVES)) return (Value)dpx_part(call, 0, 32);
    // The high flag is stored first, which shows if both have one address.
    Value high = (uint16_t)dpx_part(call, 1, 16);
    return high << 16 | (uint16_t)dpx_part(call, 0, 16);
}

LANE_FUNCTION(count_ones, __builtin_popcountll(x[0]))
LANE_FUNCTION(leading_zeros, x[0] ? (unsigned)__builtin_clzll(bits_of(call)) - (64 - width_of(call)) : width_of(call))
LANE_FUNCTION(first_set, __builtin_ffsll((long long)x[0]))
LANE_FUNCTION(product_24, part(x[0], 0, 24, call->variant) * part(x[1], 0, 24, call->variant))
LANE_FUNCTION(high_32, x[0] * x[1] >> 32)
LANE_FUNCTION(signed_high_64, (__int128)(int64_t)x[0] * (int64_t)x[1] >> 64)
LANE_FUNCTION(unsigned_high_64, (unsigned __int128)x[0] * x[1] >> 64)
LANE_FUNCTION(half_sum, (x[0] + x[1] + (Value)call->variant) >> 1)
LANE_FUNCTION(add_distance, (Value)distance((int64_t)x[0], (int64_t)x[1]) + x[2])

// clang-format off
#define ROW(id, function, which) LANE_ROW(id, function, which),
#define PACKED(name, which) ROW(name##2, packed, (which) | HALVES) ROW(name##4, packed, which)
#define BOTH_SIGNS(name, which) PACKED(name##s, (which) | SIGNED) PACKED(name##u, which)
#define ORDERING(name, which) BOTH_SIGNS(__vcmp##name, (which) | GIVES_MASK) BOTH_SIGNS(__vset##name, which)
#define DPX_SIGNED(name, end, which) ROW(name##_s32##end, dpx, (which) | SIGNED) ROW(name##_s16x2##end, dpx, (which) | SIGNED | HALVES)
#define DPX(name, which) DPX_SIGNED(name, , which) ROW(name##_u32, dpx, which) ROW(name##_u16x2, dpx, (which) | HALVES)
#define DPX_RELU(name, which) DPX_SIGNED(name, _relu, (which) | RELU)

const Meaning integer_meanings[] = {
    ROW(__popc, count_ones, 0) ROW(__popcll, count_ones, 0) ROW(__clz, leading_zeros, 0) ROW(__clzll, leading_zeros, 0)
    ROW(__ffs, first_set, 0) ROW(__ffsll, first_set, 0) ROW(__fns, nth_set_bit, 0)
    ROW(__brev, reverse, 0) ROW(__brevll, reverse, 0) ROW(__byte_perm, permute, 0)
    ROW(__funnelshift_r, funnel, 0) ROW(__funnelshift_l, funnel, 1) ROW(__funnelshift_rc, funnel, 2) ROW(__funnelshift_lc, funnel, 3)
    ROW(__mul24, product_24, true) ROW(__umul24, product_24, false) ROW(__mulhi, high_32, 0) ROW(__umulhi, high_32, 0)
    ROW(__mul64hi, signed_high_64, 0) ROW(__umul64hi, unsigned_high_64, 0)
    ROW(__hadd, half_sum, 0) ROW(__uhadd, half_sum, 0) ROW(__rhadd, half_sum, 1) ROW(__urhadd, half_sum, 1)
    ROW(__sad, add_distance, 0) ROW(__usad, add_distance, 0)
    ROW(__dp4a, dot_product, 4) ROW(__dp2a_lo, dot_product, 0) ROW(__dp2a_hi, dot_product, 2)
    PACKED(__vabs, ABS | SIGNED) PACKED(__vabsss, ABS | SIGNED | SATURATES)
    PACKED(__vneg, NEGATE | SIGNED) PACKED(__vnegss, NEGATE | SIGNED | SATURATES)
    PACKED(__vadd, ADD) PACKED(__vaddss, ADD | SIGNED | SATURATES) PACKED(__vaddus, ADD | SATURATES)
    PACKED(__vsub, SUBTRACT) PACKED(__vsubss, SUBTRACT | SIGNED | SATURATES) PACKED(__vsubus, SUBTRACT | SATURATES)
    PACKED(__vhaddu, HALF_SUM) BOTH_SIGNS(__vavg, AVERAGE) BOTH_SIGNS(__vabsdiff, DISTANCE) BOTH_SIGNS(__vsad, TOTAL_DISTANCE)
    BOTH_SIGNS(__vmax, MAX) BOTH_SIGNS(__vmin, MIN)
    PACKED(__vcmpeq, EQ | GIVES_MASK) PACKED(__vcmpne, NE | GIVES_MASK) PACKED(__vseteq, EQ) PACKED(__vsetne, NE)
    ORDERING(ge, GE) ORDERING(gt, GT) ORDERING(le, LE) ORDERING(lt, LT)
    DPX(__vimax3, MAX | OF_THREE) DPX(__viaddmax, MAX | ADDS) DPX(__vibmax, MAX | SETS_FLAGS)
    DPX(__vimin3, MIN | OF_THREE) DPX(__viaddmin, MIN | ADDS) DPX(__vibmin, MIN | SETS_FLAGS)
    DPX_RELU(__vimax, MAX) DPX_RELU(__vimax3, MAX | OF_THREE) DPX_RELU(__viaddmax, MAX | ADDS)
    DPX_RELU(__vimin, MIN) DPX_RELU(__vimin3, MIN | OF_THREE) DPX_RELU(__viaddmin, MIN | ADDS)
    {0},
};
// clang-format on
