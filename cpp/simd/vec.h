// The vector types of the instruction set that this file is being compiled for, CVSVM_SET.
// Only *.simd.cpp files include it; see dispatch.h.
//
// Nothing is fused unless it is written with `fma`, so a value is the same whichever loop
// computes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "simd/dispatch.h"

#if defined(CVSVM_SET_plain)
#include "simd/plain.h"
#elif defined(CVSVM_SET_neon)
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#define CVSVM_INLINE inline __attribute__((always_inline))
#define CVSVM_UNROLL _Pragma("GCC unroll 16")
#define CVSVM_NOINLINE __attribute__((noinline))
#define CVSVM_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#else
#define CVSVM_INLINE __forceinline
#define CVSVM_NOINLINE __declspec(noinline)
#define CVSVM_UNROLL
#define CVSVM_PREFETCH(address)
#endif

namespace cvsvm {
namespace {

using std::size_t;

constexpr InstructionSet kThisSet = InstructionSet::CVSVM_SET;
constexpr size_t kLanes = kThisSet == InstructionSet::avx512 ? 16
                          : kThisSet == InstructionSet::avx2 ? 8
                                                             : 4;
constexpr size_t kDoubleLanes = kLanes / 2;
constexpr size_t kRegisters =
    kThisSet == InstructionSet::avx512 || kThisSet == InstructionSet::neon ? 32 : 16;

#ifndef CVSVM_SET_plain
template <class T, size_t N>
struct Extension {
    typedef T Type __attribute__((vector_size(sizeof(T) * N)));
};
template <class T, size_t N>
using Vector = typename Extension<T, N>::Type;

template <class Mask, class V>
CVSVM_INLINE V select(Mask mask, V yes, V no) {
    return mask ? yes : no;
}

template <class To, class V>
CVSVM_INLINE auto convert_lanes(V from) {
    return __builtin_convertvector(from, Vector<To, sizeof from / sizeof from[0]>);
}
#endif

using Floats = Vector<float, kLanes>;
using FloatBits = Vector<std::uint32_t, kLanes>;
using Doubles = Vector<double, kDoubleLanes>;
using DoubleBits = Vector<std::uint64_t, kDoubleLanes>;
using HalfFloats = Vector<float, kDoubleLanes>;

template <class To, class From>
CVSVM_INLINE To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

// The pointer, in a register of its own. Left to itself, the compiler derives it afresh at each
// use.
template <class T>
CVSVM_INLINE T* opaque(T* pointer) {
#if defined(__GNUC__) || defined(__clang__)
    asm("" : "+r"(pointer));
#endif
    return pointer;
}

template <class V>
CVSVM_INLINE V load_as(const void* from) {
    V v;
    std::memcpy(&v, from, sizeof v);
    return v;
}
CVSVM_INLINE Floats load(const float* from) { return load_as<Floats>(from); }
CVSVM_INLINE Doubles load(const double* from) { return load_as<Doubles>(from); }

template <class T, class V>
CVSVM_INLINE void store(T* to, V v) {
#ifdef CVSVM_SET_plain
    std::memcpy(to, &v, sizeof v);
#else
    // Unlike memcpy, a typed store tells the compiler that no pointer or count has changed.
    typedef V Unaligned __attribute__((aligned(sizeof(T))));
    *reinterpret_cast<Unaligned*>(to) = v;
#endif
}

CVSVM_INLINE Floats splat(float value) { return value - Floats{}; }
CVSVM_INLINE Doubles splat(double value) { return value - Doubles{}; }

// Both give `b` if either argument is NaN.
template <class V>
CVSVM_INLINE V max(V a, V b) {
    return select(a > b, a, b);
}
template <class V>
CVSVM_INLINE V min(V a, V b) {
    return select(a < b, a, b);
}

// fma(a, b, c) is a * b + c, rounded once where the processor can. load_wide makes floats doubles.
#if defined(CVSVM_SET_avx512)
CVSVM_INLINE Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
CVSVM_INLINE Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
CVSVM_INLINE Doubles widen(HalfFloats v) { return _mm512_maskz_cvtps_pd(0xFF, v); }
#elif defined(CVSVM_SET_avx2)
CVSVM_INLINE Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
CVSVM_INLINE Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
CVSVM_INLINE Doubles widen(HalfFloats v) { return _mm256_cvtps_pd(v); }
CVSVM_INLINE Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
CVSVM_INLINE Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
#elif defined(CVSVM_SET_neon)
CVSVM_INLINE Floats fma(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
CVSVM_INLINE Doubles fma(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
CVSVM_INLINE Doubles widen(HalfFloats v) { return vcvt_f64_f32(v); }
#else
template <class V>
CVSVM_INLINE V fma(V a, V b, V c) {
    return a * b + c;
}
CVSVM_INLINE Doubles widen(HalfFloats v) { return convert_lanes<double>(v); }
#endif

CVSVM_INLINE Doubles load_wide(const float* from) { return widen(load_as<HalfFloats>(from)); }
CVSVM_INLINE HalfFloats narrow(Doubles v) { return convert_lanes<float>(v); }

// A bit for each lane, set if it exceeds `threshold`.
#if defined(CVSVM_SET_avx512)
CVSVM_INLINE unsigned lanes_above(Floats v, float threshold) {
    return _mm512_cmp_ps_mask(v, splat(threshold), _CMP_GT_OQ);
}
CVSVM_INLINE unsigned lanes_above(Doubles v, double threshold) {
    return _mm512_cmp_pd_mask(v, splat(threshold), _CMP_GT_OQ);
}
#elif defined(CVSVM_SET_avx2)
CVSVM_INLINE unsigned lanes_above(Floats v, float threshold) {
    return _mm256_movemask_ps(bit_cast<Floats>(v > threshold));
}
CVSVM_INLINE unsigned lanes_above(Doubles v, double threshold) {
    return _mm256_movemask_pd(bit_cast<Doubles>(v > threshold));
}
#else
template <class V, class T>
CVSVM_INLINE unsigned lanes_above(V v, T threshold) {
    const auto mask = v > threshold;
    unsigned bits = 0;
    CVSVM_UNROLL
    for (size_t i = 0; i < sizeof(V) / sizeof(T); ++i) bits |= mask[i] & 1u << i;
    return bits;
}
#endif

// Combines the N lanes of `v`, half against half.
template <class T, size_t N, class Combine>
CVSVM_INLINE T fold(Vector<T, N> v, Combine combine) {
    if constexpr (N == 1) {
        return v[0];
    } else if constexpr (N == 2) {
        return combine(v, Vector<T, 2>{v[1], v[0]})[0];
    } else {
        Vector<T, N / 2> halves[2];
        std::memcpy(halves, &v, sizeof v);
        return fold<T, N / 2>(combine(halves[0], halves[1]), combine);
    }
}

template <class T>
constexpr size_t kLanesOf = sizeof(Floats) / sizeof(T);

template <class T>
using Lanes = Vector<T, kLanesOf<T>>;

template <class T>
CVSVM_INLINE T sum_of(Lanes<T> v) {
    return fold<T, kLanesOf<T>>(v, [](auto a, auto b) { return a + b; });
}
template <class T>
CVSVM_INLINE T max_of(Lanes<T> v) {
    return fold<T, kLanesOf<T>>(v, [](auto a, auto b) { return max(a, b); });
}

// 0, 1, 2, ...
template <class T>
CVSVM_INLINE Lanes<T> lane_numbers() {
    Lanes<T> v{};
    for (size_t i = 0; i < kLanesOf<T>; ++i) v[i] = static_cast<T>(i);
    return v;
}

}  // namespace
}  // namespace cvsvm
