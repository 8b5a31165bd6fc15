// A stand-in for the vector extensions of GCC and Clang, made of plain arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cvsvm {
namespace {

template <std::size_t Bytes>
struct MaskLane {
    using Type = std::int32_t;
};
template <>
struct MaskLane<8> {
    using Type = std::int64_t;
};

template <class T, std::size_t N>
struct Vector {
    using Mask = Vector<typename MaskLane<sizeof(T)>::Type, N>;

    T lanes[N];

    T& operator[](std::size_t i) { return lanes[i]; }
    T operator[](std::size_t i) const { return lanes[i]; }

#define CVSVM_LANEWISE(Result, op, sign)                                        \
    friend Result operator op(Vector a, Vector b) {                             \
        Result result;                                                          \
        for (std::size_t i = 0; i < N; ++i) result[i] = sign(a[i] op b[i]);     \
        return result;                                                          \
    }                                                                           \
    friend Result operator op(Vector a, T b) { return a op Vector::filled(b); } \
    friend Result operator op(T a, Vector b) { return Vector::filled(a) op b; }

    CVSVM_LANEWISE(Vector, +, +)
    CVSVM_LANEWISE(Vector, -, +)
    CVSVM_LANEWISE(Vector, *, +)
    CVSVM_LANEWISE(Vector, /, +)
    CVSVM_LANEWISE(Vector, &, +)
    CVSVM_LANEWISE(Vector, |, +)
    CVSVM_LANEWISE(Vector, <<, +)
    CVSVM_LANEWISE(Vector, >>, +)
    CVSVM_LANEWISE(Mask, <, -)
    CVSVM_LANEWISE(Mask, >, -)
    CVSVM_LANEWISE(Mask, ==, -)
#undef CVSVM_LANEWISE

    friend Vector operator-(Vector a) { return a * T(-1); }

    static Vector filled(T value) {
        Vector result;
        for (T& lane : result.lanes) lane = value;
        return result;
    }
};

// By bits, since a branch on each lane would be unpredictable.
template <class Mask, class V>
V select(Mask mask, V yes, V no) {
    Mask a, b;
    std::memcpy(&a, &yes, sizeof a);
    std::memcpy(&b, &no, sizeof b);
    for (std::size_t i = 0; i < sizeof a / sizeof a[0]; ++i)
        a[i] = (a[i] & mask[i]) | (b[i] & ~mask[i]);
    std::memcpy(&yes, &a, sizeof a);
    return yes;
}

template <class To, class From, std::size_t N>
Vector<To, N> convert_lanes(Vector<From, N> from) {
    Vector<To, N> to;
    for (std::size_t i = 0; i < N; ++i) to[i] = static_cast<To>(from[i]);
    return to;
}

}  // namespace
}  // namespace cvsvm
