// Elementary functions of vectors.
#pragma once

#include "simd/vec.h"

namespace cvsvm {
namespace {

constexpr double kLn2 = 0.693147180559945309;
constexpr double kLog2E = 1.442695040888963407;

// c[0] + c[1] x + c[2] x^2 + ...
template <class V, class T, size_t N>
CVSVM_INLINE V polynomial(V x, const T (&c)[N]) {
    V sum = splat(c[N - 1]);
    CVSVM_UNROLL
    for (size_t i = 2; i <= N; ++i) sum = fma(sum, x, splat(c[N - i]));
    return sum;
}

// 2^(x rate) for an exponent below 128, within an ulp. NaN gives 0, and so does any exponent below
// -100, which keeps slow subnormal numbers out of all that is computed from the result.
// Each stage is taken for all N vectors in turn, so that their long chains of operations overlap.
template <size_t N>
CVSVM_INLINE void exp2_each(Floats (&x)[N], Floats rate) {
    constexpr float kFit[] = {1.0f,           0.693147206f,   0.240226485f,   0.0555032904f,
                              0.00961837325f, 0.00133998483f, 0.000153707048f};  // On [-1/2, 1/2].
    constexpr float kRounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
    Floats whole[N], power[N];
    CVSVM_UNROLL
    for (size_t v = 0; v < N; ++v) whole[v] = fma(x[v], rate, splat(kRounder));
    CVSVM_UNROLL
    for (size_t v = 0; v < N; ++v)
        x[v] = fma(x[v], rate, kRounder - whole[v]), power[v] = splat(kFit[6]);
    CVSVM_UNROLL
    for (size_t i = 1; i <= 6; ++i) {
        CVSVM_UNROLL
        for (size_t v = 0; v < N; ++v) power[v] = fma(power[v], x[v], splat(kFit[6 - i]));
    }
    CVSVM_UNROLL
    for (size_t v = 0; v < N; ++v) {
        const auto scaled = bit_cast<FloatBits>(power[v]) + (bit_cast<FloatBits>(whole[v]) << 23u);
        x[v] = select(whole[v] > kRounder - 100, bit_cast<Floats>(scaled), Floats{});
    }
}

CVSVM_INLINE Floats exp2(Floats x, Floats rate) {
    Floats one[] = {x};
    exp2_each(one, rate);
    return one[0];
}

// e^x to about 1e-11, which almost always rounds to the nearest float. NaN stays NaN.
CVSVM_INLINE Doubles exp(Doubles x) {
    constexpr double kTaylor[] = {1.0,       1.0,       1.0 / 2,    1.0 / 6,     1.0 / 24,
                                  1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880};
    constexpr double kRounder = 0x1.8p52 + 1023;
    x = min(splat(700.0), max(splat(-700.0), x));
    const Doubles whole = fma(x, splat(kLog2E), splat(kRounder));
    const Doubles power = polynomial(fma(whole - kRounder, splat(-kLn2), x), kTaylor);
    return power * bit_cast<Doubles>(bit_cast<DoubleBits>(whole) << std::uint64_t{52});
}

// ln x to about 1e-11, for a positive normal x.
CVSVM_INLINE Doubles log(Doubles x) {
    constexpr double kArtanh[] = {2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13};
    constexpr std::uint64_t kMantissaBits = 52;
    const auto bits = bit_cast<DoubleBits>(x);
    const auto exponent = bit_cast<DoubleBits>(x * 1.414213562373095) >> kMantissaBits;
    const auto m = bit_cast<Doubles>(bits - ((exponent - std::uint64_t{1023}) << kMantissaBits));
    const auto k = bit_cast<Doubles>(exponent | bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
    const Doubles s = (m - 1.0) / (m + 1.0);  // x = m 2^k, with m within a factor sqrt(2) of 1.
    return fma(k, splat(kLn2), s * polynomial(s * s, kArtanh));
}

// Within three ulps, also near zero.
CVSVM_INLINE Floats tanh(Floats x) {
    constexpr float kFit[] = {
        1.0f,         -0.333333275f,  0.133329867f, -0.0539017559f,
        0.021309747f, -0.00666624267f};  // tanh(x) / x in powers of x^2, on [0, 1/2].
    const Floats size = max(-x, x);
    const Floats e = exp2(size, splat(static_cast<float>(-2 * kLog2E)));
    const Floats large = (1.0f - e) / (1.0f + e);
    return select(size > 0.5f, select(x < 0.0f, -large, large), x * polynomial(x * x, kFit));
}

// 1 / sqrt(x) within 4%, for ranking: halving the bits of a float roughly halves its logarithm.
CVSVM_INLINE Floats rough_inverse_root(Floats x) {
    return bit_cast<Floats>(0x5F376000u - (bit_cast<FloatBits>(x) >> 1u));
}

}  // namespace
}  // namespace cvsvm
