// Listing the places in an array where a vector loop finds what it is looking for.
#pragma once

#include "simd/vec.h"

namespace cvsvm {
namespace {

// For each byte, the numbers of its set bits and how many there are.
struct SetBits {
    std::int32_t numbers[256][8] = {};
    std::uint8_t count[256] = {};

    constexpr SetBits() {
        for (int byte = 0; byte < 256; ++byte) {
            for (int bit = 0; bit < 8; ++bit) {
                if (byte >> bit & 1) numbers[byte][count[byte]++] = bit;
            }
        }
    }
};
constexpr SetBits kSetBits;

// Lists the places where `values_at` exceeds `threshold`, without a branch, and returns how many.
// The size is a multiple of kPadding, and `places` needs room for all.
template <class T, class Values>
CVSVM_INLINE size_t list_above(T threshold, size_t size, std::int32_t* places, Values values_at) {
    size_t count = 0;
    for (size_t first = 0; first < size; first += kPadding) {
        unsigned bits = 0;
        CVSVM_UNROLL
        for (size_t t = 0; t < kPadding; t += kLanesOf<T>)
            bits |= lanes_above(values_at(first + t), threshold) << t;
        CVSVM_UNROLL
        for (size_t t = 0; t < kPadding; t += 8) {
            const unsigned byte = bits >> t & 0xFF;
            CVSVM_UNROLL
            for (size_t k = 0; k < 8; k += 4) {
                using Four = Vector<std::int32_t, 4>;
                store(places + count + k, load_as<Four>(kSetBits.numbers[byte] + k) +
                                              static_cast<std::int32_t>(first + t));
            }
            count += kSetBits.count[byte];
        }
    }
    return count;
}

}  // namespace
}  // namespace cvsvm
