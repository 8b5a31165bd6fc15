// The powers of ten that a double holds exactly.
#pragma once

#include <cstdint>

namespace cvsvm::text {

inline constexpr int kMaxExactPower = 22;

// value * 10^exponent, rounded once. Requires |exponent| <= kMaxExactPower.
inline double times_power_of_ten(double value, std::int64_t exponent) {
    static constexpr double kPowers[kMaxExactPower + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? value / kPowers[-exponent] : value * kPowers[exponent];
}

}  // namespace cvsvm::text
