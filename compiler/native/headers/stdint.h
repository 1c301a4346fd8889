#pragma once
#include <cuda/std/cstdint>
using cuda::std::int8_t, cuda::std::int16_t, cuda::std::int32_t, cuda::std::int64_t;
using cuda::std::int_fast8_t, cuda::std::int_fast16_t, cuda::std::int_fast32_t, cuda::std::int_fast64_t;
using cuda::std::int_least8_t, cuda::std::int_least16_t, cuda::std::int_least32_t, cuda::std::int_least64_t;
using cuda::std::intptr_t, cuda::std::uintptr_t, cuda::std::intmax_t, cuda::std::uintmax_t;
using cuda::std::uint8_t, cuda::std::uint16_t, cuda::std::uint32_t, cuda::std::uint64_t;
using cuda::std::uint_fast8_t, cuda::std::uint_fast16_t, cuda::std::uint_fast32_t, cuda::std::uint_fast64_t;
using cuda::std::uint_least8_t, cuda::std::uint_least16_t, cuda::std::uint_least32_t, cuda::std::uint_least64_t;
