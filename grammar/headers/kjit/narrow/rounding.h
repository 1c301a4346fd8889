// Part of ../narrow.h.
#define __CONVERSIONS(mode, way) \
    __FUNCTION __ONE __NAMED(__float2, _##mode)(float __a) { return __NAMED(__ushort_as_, )(__kjit_narrow<4 * __FORMAT + way>(__a)); } \
    __CONVERSION(short, short, mode, (short)max(-32768, min(32767, __float2int_##mode(__a)))) \
    __CONVERSION(ushort, unsigned short, mode, (unsigned short)min(65535u, __float2uint_##mode(__a))) \
    __CONVERSION(int, int, mode, __float2int_##mode(__a)) __CONVERSION(uint, unsigned, mode, __float2uint_##mode(__a)) \
    __CONVERSION(ll, long long, mode, __float2ll_##mode(__a)) __CONVERSION(ull, unsigned long long, mode, __float2ull_##mode(__a))
#define __CONVERSION(name, type, mode, result) \
    __FUNCTION type __NAMED(__, 2##name##_##mode)(__ONE __a) { return result; } \
    __FUNCTION __ONE __NAMED(__##name##2, _##mode)(type __a) { return __NAMED(__float2, _##mode)(__kjit_odd_float(__a)); }
// For the prelude to declare: __float2int_rn __float2int_rz __float2int_ru __float2int_rd __float2uint_rn __float2uint_rz
// __float2uint_ru __float2uint_rd __float2ll_rn __float2ll_rz __float2ll_ru __float2ll_rd __float2ull_rn __float2ull_rz
// __float2ull_ru __float2ull_rd
__CONVERSIONS(rn, 0) __CONVERSIONS(rz, 1) __CONVERSIONS(ru, 2) __CONVERSIONS(rd, 3)
