// The power in the POLY kernel, for the two *.simd.cpp files that compute tiles.
#pragma once

#include "simd/math.h"

namespace cvsvm {
namespace {

CVSVM_INLINE bool is_whole(double degree) {
    return degree < 0x1p31 && degree == static_cast<int>(degree);
}

// By squaring, from the low bit up.
template <class V>
CVSVM_INLINE V whole_power(V base, int degree) {
    V result = base * 0 + 1;
    for (; degree > 1; degree >>= 1) {
        if (degree & 1) result = result * base;
        base = base * base;
    }
    return result * base;
}

// NaN for a negative base.
CVSVM_INLINE Doubles fractional_power(Doubles base, double degree) {
    const Doubles not_a_number = splat(bit_cast<double>(~std::uint64_t{0}));
    const Doubles otherwise = select(base == 0.0, Doubles{}, not_a_number);
    return select(base > 0.0, exp(log(base) * degree), otherwise);
}

}  // namespace
}  // namespace cvsvm
